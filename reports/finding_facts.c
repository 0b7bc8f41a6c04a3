/* What is said of a finding, worded once for every format. */
#include "compiler/support/memory.h"
#include "oracle/lanes/lane.h"
#include "oracle/lanes/stage.h"
#include "reports/finding_report.h"
#include "reports/text/markup.h"

enum { HASH_DIGITS = 40, SHORT_HASH_DIGITS = 10 };

Text commit_abbreviate(Text commit) {
    return commit.length >= HASH_DIGITS ? text_clip(commit, SHORT_HASH_DIGITS) : commit;
}

Text finding_title(Arena *arena, const Finding *finding) {
    return text_format(arena, "%s in %.*s", verdict_name(finding->verdict),
                       TEXT_ARGUMENTS(finding->stage));
}

bool finding_has_safe_names(const Finding *finding) {
    return finding->id.length &&
           strspn(finding->id.bytes, "0123456789abcdef") == finding->id.length &&
           strspn(finding->suffix.bytes, ".abcdefghijklmnopqrstuvwxyz") == finding->suffix.length;
}

Text finding_file_name(Arena *arena, const Finding *finding) {
    return text_format(arena, "%.*s%.*s", TEXT_ARGUMENTS(finding->id),
                       TEXT_ARGUMENTS(finding->suffix));
}

Text finding_command(Arena *arena, const Finding *finding, const char *folder) {
    bool needs_engine = text_contains(finding->options, TEXT("--engine ")) &&
                        !text_contains(finding->options, TEXT("--lanes "));
    return text_format(arena, "hakodiff %s %s%s%s%.*s --no-db", needs_engine ? "fuzz" : "check",
                       folder, finding_file_name(arena, finding).bytes,
                       finding->options.length ? " " : "", TEXT_ARGUMENTS(finding->options));
}

static Text moment_describe(Arena *arena, Moment moment, Text commit) {
    return text_format(arena, "%s UTC%s%.*s", moment.time.bytes, commit.length ? " at " : "",
                       TEXT_ARGUMENTS(commit));
}

static Text moment_in_brief(Arena *arena, Moment moment) {
    return moment_describe(arena, moment, commit_abbreviate(moment.commit));
}

static Text moment_in_full(Arena *arena, Moment moment) {
    return text_format(arena, "%s, in run %s", moment_describe(arena, moment, moment.commit).bytes,
                       moment.run.bytes);
}

Text period_describe(Arena *arena, const Period *period) {
    Buffer line = {.arena = arena};
    buffer_format(&line, "%s%s%s in %s, %s", period->branch.bytes,
                  period->branch.length ? ": " : "", period->seen ? "seen" : "passed",
                  as_count(arena, period->runs, "run"),
                  moment_in_brief(arena, period->first).bytes);
    if (period->runs > 1) {
        buffer_format(&line, " to %s", moment_in_brief(arena, period->last).bytes);
    }
    return buffer_text(&line);
}

static Text statuses_describe(Arena *arena, const FindingRecord *record) {
    TextList parts = {0};
    for (uint32_t index = 0; index < record->branches.count; index++) {
        const BranchStatus *branch = &record->branches.items[index];
        VECTOR_PUSH(arena, &parts,
                    text_format(arena, "%s%s%s", finding_status_name(branch->status),
                                branch->branch.length ? " on " : "", branch->branch.bytes));
    }
    return text_join(arena, &parts, ", ");
}

/* Its commit, or without one its time. */
static Text moment_name(Moment moment) {
    return moment.commit.length ? commit_abbreviate(moment.commit) : moment.time;
}

/* NULL unless the branch has at least two periods; the one before it is then the branch's too. */
static const Period *latest_turn(const FindingRecord *record, Text branch) {
    for (uint32_t index = record->periods.count; index-- > 1;) {
        const Period *period = &record->periods.items[index];
        if (text_equals(period->branch, branch)) {
            return text_equals(period[-1].branch, branch) ? period : NULL;
        }
    }
    return NULL;
}

/* The range in which it came to have `status`, on each branch where it has. */
static Text turns_describe(Arena *arena, const FindingRecord *record, FindingStatus status) {
    TextList turns = {0};
    for (uint32_t index = 0; index < record->branches.count; index++) {
        Text branch = record->branches.items[index].branch;
        const Period *turn = latest_turn(record, branch);
        if (turn && record->branches.items[index].status == status) {
            Text before = moment_name(turn[-1].last);
            Text after = moment_name(turn->first);
            VECTOR_PUSH(arena, &turns,
                        text_format(arena, "after %.*s and by %.*s%s%s", TEXT_ARGUMENTS(before),
                                    TEXT_ARGUMENTS(after), branch.length ? " on " : "",
                                    branch.bytes));
        }
    }
    return text_join(arena, &turns, "; ");
}

FactList finding_facts(Arena *arena, const FindingRecord *record) {
    const FindingSummary *summary = &record->summary;
    const Finding *finding = &summary->finding;
    const Fact all[] = {
        {"Status", statuses_describe(arena, record)},
        {"Came back", turns_describe(arena, record, STATUS_REGRESSED)},
        {"Fixed", turns_describe(arena, record, STATUS_FIXED)},
        {"Duplicate of", summary->duplicate_of},
        {"Dialect", text_of(finding->is_dialect ? "differs by design; not a failure" : "")},
        {"Lanes", text_join(arena, &finding->lanes, ", ")},
        {"Hits", text_of(as_grouped(arena, summary->hits))},
        {"First seen", moment_in_full(arena, summary->first_seen)},
        {"Last seen", moment_in_full(arena, summary->last_seen)},
        {"Found in", finding->program},
        {"Signature", finding->signature},
    };
    FactList facts = {0};
    for (size_t index = 0; index < COUNT_OF(all); index++) {
        if (all[index].value.length) {
            VECTOR_PUSH(arena, &facts, all[index]);
        }
    }
    return facts;
}

Text lanes_in_brief(Arena *arena, const TextList *lanes) {
    if (lanes->count <= 2) {
        return text_join(arena, lanes, ", ");
    }
    return text_format(arena, "%.*s and %u more", TEXT_ARGUMENTS(lanes->items[0]),
                       lanes->count - 1);
}

TextList run_cells(Arena *arena, const RunSummary *run) {
    Buffer command = {.arena = arena};
    buffer_format(&command, "%s%s%s", run->command.bytes, run->seed.length ? " seed " : "",
                  run->seed.bytes);
    if (run->shard_count > 1) {
        buffer_format(&command, " shard %u/%u", run->shard, run->shard_count);
    }
    buffer_append_string(&command, run->finished ? "" : " (unfinished)");
    const Text cells[] = {run->moment.run,
                          run->moment.time,
                          buffer_text(&command),
                          run->branch,
                          commit_abbreviate(run->moment.commit),
                          text_of(as_grouped(arena, run->programs)),
                          text_format(arena, "%.1f", run->seconds),
                          text_of(as_grouped(arena, run->findings)),
                          run->label};
    return (TextList){arena_copy(arena, cells, sizeof cells), COUNT_OF(cells), COUNT_OF(cells)};
}

/* A finding about a program's own `.out` or `.exit` reproduces only with what those stated. */
static const Outcome *stated_outcome(const Finding *finding) {
    for (uint32_t index = 0; index < finding->outcomes.count; index++) {
        if (stage_kind_named(finding->stage) == STAGE_EXPECTATION &&
            text_is(finding->outcomes.items[index].lane, EXPECTATION_LANE)) {
            return &finding->outcomes.items[index];
        }
    }
    return &finding->expected;
}

TestFileList finding_as_test(Arena *arena, const Finding *finding, Text name) {
    TestFileList files = {0};
    const Outcome *expected = stated_outcome(finding);
    Text program =
        text_format(arena, "%.*s%.*s", TEXT_ARGUMENTS(name), TEXT_ARGUMENTS(finding->suffix));
    VECTOR_PUSH(arena, &files, (TestFile){program, finding->reproducer});
    /* An expectation is of the program's own entry, and of a run that ends. */
    if (text_contains(finding->options, TEXT(" --entry ")) ||
        expected->ending > ENDING_COMPILE_ERROR) {
        return files;
    }
    VECTOR_PUSH(arena, &files,
                (TestFile){text_format(arena, "%.*s.out", TEXT_ARGUMENTS(name)), expected->output});
    if (expected->status) {
        VECTOR_PUSH(arena, &files,
                    (TestFile){text_format(arena, "%.*s.exit", TEXT_ARGUMENTS(name)),
                               text_format(arena, "%d\n", expected->status)});
    }
    return files;
}
