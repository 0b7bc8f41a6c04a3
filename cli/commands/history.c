/* `history`: findings over time, the list of runs, and what changed between two runs. */
#include "cli/history_filter.h"
#include "compiler/support/json.h"
#include "reports/finding_report.h"
#include "reports/text/markup.h"
#include "reports/text/table.h"

static Text date_and_commit(Arena *arena, Moment moment) {
    Text commit = commit_abbreviate(moment.commit);
    return text_format(arena, "%.*s %.*s", DATE_LENGTH, moment.time.bytes, TEXT_ARGUMENTS(commit));
}

static Text lanes_and_marks(Arena *arena, const FindingSummary *summary) {
    Text text = lanes_in_brief(arena, &summary->finding.lanes);
    if (summary->finding.is_dialect) {
        text = text_format(arena, "%s (dialect)", text.bytes);
    }
    if (summary->duplicate_of.length) {
        text = text_format(arena, "%s (duplicate of %s)", text.bytes, summary->duplicate_of.bytes);
    }
    return text;
}

#define FINDING_HEADINGS "ID,STATUS,BRANCH,VERDICT,STAGE,HITS,FIRST SEEN,LAST SEEN,LANES"

static void add_finding_cells(Table *table, const FindingSummary *summary) {
    table_add_cell(table, summary->finding.id);
    table_add_cell(table, text_of(finding_status_name(summary->status)));
    table_add_cell(table, summary->branch);
    table_add_cell(table, text_of(verdict_name(summary->finding.verdict)));
    table_add_cell(table, summary->finding.stage);
    table_add_cell(table, text_of(as_grouped(table->arena, summary->hits)));
    table_add_cell(table, date_and_commit(table->arena, summary->first_seen));
    table_add_cell(table, date_and_commit(table->arena, summary->last_seen));
    table_add_cell(table, lanes_and_marks(table->arena, summary));
}

static void print_summary_json(DatabaseJob *job, const FindingSummary *summary,
                               const char *change) {
    finding_summary_json(summary, change, &job->out);
    job_flush(job);
}

static void print_table(DatabaseJob *job, const Table *table, const char *when_empty) {
    if (table->cells.count > table->widths.count) {
        table_render(table, &job->out);
    } else if (!option_given(job->invocation, "json")) {
        buffer_format(&job->out, "%s\n", when_empty);
    }
}

static bool list_findings(DatabaseJob *job, const HistoryFilter *filter, uint32_t limit) {
    SummaryList list = {0};
    if (!history_findings(job->store, filter, job->arena, &list)) {
        return false;
    }
    bool as_json = option_given(job->invocation, "json");
    Table table = table_with_columns(job->arena, FINDING_HEADINGS);
    for (uint32_t index = 0; index < list.count && index < limit; index++) {
        if (as_json) {
            print_summary_json(job, &list.items[index], "");
        } else {
            add_finding_cells(&table, &list.items[index]);
        }
    }
    print_table(job, &table, "No findings.");
    return true;
}

/* NULL if neither run saw the finding. */
static const char *change_between(Sighting before, Sighting after) {
    if (after == SIGHTING_SEEN) {
        return before == SIGHTING_SEEN ? "stayed" : "appeared";
    }
    if (before == SIGHTING_SEEN) {
        return after == SIGHTING_PASSED ? "went" : "unchecked";
    }
    return NULL;
}

static bool compare_runs(DatabaseJob *job, const HistoryFilter *filter, uint32_t limit) {
    SummaryList list = {0};
    if (!history_findings(job->store, filter, job->arena, &list)) {
        return false;
    }
    const Text *runs = job->invocation->operands.items;
    Sighting *before = ARENA_ARRAY(job->arena, Sighting, list.count);
    Sighting *after = ARENA_ARRAY(job->arena, Sighting, list.count);
    if (!history_sightings(job->store, name_of_run(job, runs[0]), &list, before) ||
        !history_sightings(job->store, name_of_run(job, runs[1]), &list, after)) {
        return false;
    }
    Table table = table_with_columns(job->arena, "CHANGE," FINDING_HEADINGS);
    for (uint32_t index = 0; index < list.count && limit; index++) {
        const char *change = change_between(before[index], after[index]);
        if (!change) {
            continue;
        }
        limit--;
        if (option_given(job->invocation, "json")) {
            print_summary_json(job, &list.items[index], change);
        } else {
            table_add_cell(&table, text_of(change));
            add_finding_cells(&table, &list.items[index]);
        }
    }
    print_table(job, &table, "Neither run saw a finding.");
    return true;
}

static json_t *run_json(const RunSummary *run) {
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:i, s:i, s:b, s:I, s:f, s:I}", "id",
                     json_from_text(run->moment.run), "started", json_from_text(run->moment.time),
                     "command", json_from_text(run->command), "label", json_from_text(run->label),
                     "branch", json_from_text(run->branch), "commit",
                     json_from_text(run->moment.commit), "seed", json_from_text(run->seed), "shard",
                     run->shard, "shard_count", run->shard_count, "finished", run->finished,
                     "programs", (json_int_t)run->programs, "seconds", run->seconds, "findings",
                     (json_int_t)run->findings);
}

static bool list_runs(DatabaseJob *job, const HistoryFilter *filter, uint32_t limit) {
    RunList runs = {0};
    if (!history_runs(job->store, filter, limit, job->arena, &runs)) {
        return false;
    }
    Table table = table_with_columns(job->arena, RUN_HEADINGS);
    for (uint32_t index = 0; index < runs.count; index++) {
        if (option_given(job->invocation, "json")) {
            job_print_json(job, run_json(&runs.items[index]));
            continue;
        }
        TextList cells = run_cells(job->arena, &runs.items[index]);
        for (uint32_t cell = 0; cell < cells.count; cell++) {
            table_add_cell(&table, cells.items[cell]);
        }
    }
    print_table(job, &table, "No runs.");
    return true;
}

static int answer(DatabaseJob *job) {
    const Invocation *invocation = job->invocation;
    HistoryFilter filter;
    uint64_t limit = UINT32_MAX;
    if (!read_history_filter(job, &filter) ||
        !option_number(invocation, "limit", 1, UINT32_MAX, &limit)) {
        return EXIT_BAD_INPUT;
    }
    bool answered =
        option_given(invocation, "compare") ? compare_runs(job, &filter, (uint32_t)limit)
        : option_given(invocation, "runs")  ? list_runs(job, &filter, (uint32_t)limit)
                                            : list_findings(job, &filter, (uint32_t)limit);
    return answered ? EXIT_CLEAN : complain_of_store(&job->error);
}

static int run_history(const Invocation *invocation) {
    bool compares = option_given(invocation, "compare");
    if (invocation->operands.count != (compares ? 2 : 0)) {
        return complain(EXIT_BAD_INPUT, "to compare runs, give --compare and two of them");
    }
    if (compares && option_given(invocation, "runs")) {
        return complain(EXIT_BAD_INPUT, "give --compare or --runs, not both");
    }
    return with_database(invocation, STORE_READ, answer);
}

static const OptionSpec history_options[] = {
    {"status", 0, "S,...", "only new, known, fixed or regressed findings"},
    {"lane", 0, "L,...", "only findings in one of these lanes"},
    {"stage", 0, "S,...", "only findings blamed on one of these; 'pass' means any pass"},
    {"verdict", 0, "V,...", "only findings with one of these verdicts"},
    {"since", 0, "WHEN", "only those seen since a UTC date, a time, or an age such as 7d"},
    {"until", 0, "WHEN", "only those seen up to and including then"},
    {"commit", 0, "COMMIT", "only those seen at this commit"},
    {"run", 0, "RUN", "only those seen in the runs with this id, label or commit"},
    {"branch", 0, "NAME", "the history of this branch (default: the last to check each finding)"},
    {"limit", 'n', "N", "print at most N"},
    {"runs", 0, NULL, "list runs, newest first, and not findings"},
    {"compare", 0, NULL, "show what changed between two runs, each an id, a label or a commit"},
    {0}};

const Command history_command = {
    .name = "history",
    .operands = "[RUN RUN]",
    .most_operands = 2,
    .summary = "list findings and runs over time",
    .examples = "hakodiff history --status new,regressed\n"
                "hakodiff history --stage pass --since 7d --branch main\n"
                "hakodiff history --runs\n"
                "hakodiff history --compare v1.2 HEAD\n",
    .options = {history_options, json_options, database_options},
    .run = run_history,
};
