/* The gate's summary for a pull request. What blocks the merge comes first, and long lists and
 * texts are cut, as GitHub drops a job summary over 1 MiB. */
#include "oracle/lane_table.h"
#include "oracle/lanes/stage.h"
#include "reports/finding_report.h"
#include "reports/gate_report.h"
#include "reports/text/markup.h"

enum { MOST_IN_FULL = 10, MOST_LISTED = 100, BLOCK_BYTES = 4000 };

typedef struct {
    Arena *arena;
    Buffer *out;
    const char *title;
    uint32_t most;
    uint32_t count;
} Section;

/* Writes the heading before the first entry. False once the section is full. */
static bool section_admit(Section *section) {
    if (section->count++ == 0) {
        buffer_format(section->out, "\n### %s\n\n", section->title);
    }
    return section->count <= section->most;
}

static void section_end(const Section *section) {
    if (section->count > section->most) {
        buffer_format(section->out, "\nAnd %u more.\n", section->count - section->most);
    }
}

static const char *advice_on(Arena *arena, const Finding *finding) {
    if (stage_kind_named(finding->stage) == STAGE_EXPECTATION) {
        return "Every lane agrees, but not with its `.out` or `.exit` file.";
    }
    return text_format(arena, "Save it as %s, and run %s.",
                       as_code_span(arena, finding_file_name(arena, finding)),
                       as_code_span(arena, finding_command(arena, finding, "")))
        .bytes;
}

static void append_blocking_findings(Section section, const GateReport *report) {
    Arena *arena = section.arena;
    for (uint32_t index = 0; index < report->findings.count; index++) {
        const Finding *finding = &report->findings.items[index].finding;
        if (blocks_merge(&report->findings.items[index]) && section_admit(&section)) {
            Buffer lanes = {.arena = arena};
            lane_table_render(&finding->expected, &finding->outcomes, &lanes);
            buffer_format(section.out, "#### %s: %s\n\nFound in %s. %s\n\n%s%s",
                          as_code_span(arena, finding->id),
                          as_code_span(arena, finding_title(arena, finding)),
                          as_code_span(arena, finding->program), advice_on(arena, finding),
                          as_code_block(arena, finding->reproducer, BLOCK_BYTES),
                          as_code_block(arena, buffer_text(&lanes), BLOCK_BYTES));
        }
    }
    section_end(&section);
}

static void append_failed_cases(Section section, const GateReport *report) {
    for (uint32_t index = 0; index < report->cases.count; index++) {
        const GateCase *item = &report->cases.items[index];
        /* A case that is named after its finding adds nothing to the section above. */
        if (!item->fails || text_equals(item->name, item->finding_id) || !section_admit(&section)) {
            continue;
        }
        buffer_format(section.out, "- %s: %s", as_code_span(section.arena, item->name),
                      verdict_name(item->verdict));
        if (item->finding_id.length) {
            buffer_format(section.out, ", finding %s\n",
                          as_code_span(section.arena, item->finding_id));
        } else {
            buffer_format(section.out, "\n\n%s",
                          as_code_block(section.arena, item->detail, BLOCK_BYTES / 4));
        }
    }
    section_end(&section);
}

static void append_accepted_findings(Section section, const GateReport *report) {
    for (uint32_t index = 0; index < report->findings.count; index++) {
        const GateFinding *item = &report->findings.items[index];
        if (!blocks_merge(item) && section_admit(&section)) {
            buffer_format(section.out, "- %s: %s, %s\n",
                          as_code_span(section.arena, item->finding.id),
                          as_code_span(section.arena, finding_title(section.arena, &item->finding)),
                          item->in_baseline ? "in the baseline" : "a difference of dialect");
        }
    }
    section_end(&section);
}

static void append_stale_entries(Section section, const TextList *ids) {
    for (uint32_t index = 0; index < ids->count; index++) {
        if (section_admit(&section)) {
            buffer_format(section.out, "- %s\n", as_code_span(section.arena, ids->items[index]));
        }
    }
    section_end(&section);
}

static void append_verdicts(Arena *arena, const RunTotals *totals, Buffer *out) {
    buffer_append_string(out, "| Verdict | Programs |\n|---|--:|\n");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (totals->verdicts[verdict]) {
            buffer_format(out, "| %s | %s |\n", verdict_name(verdict),
                          as_grouped(arena, totals->verdicts[verdict]));
        }
    }
    buffer_format(out, "| **all** | %s |\n", as_grouped(arena, totals->programs));
}

void gate_report_markdown(const GateReport *report, Buffer *out) {
    Arena arena = {0};
    buffer_format(out, "## hakodiff gate: %s\n\n%s\n\n", report->passed ? "passed" : "failed",
                  as_code_span(&arena, report->reason));
    append_verdicts(&arena, &report->totals, out);
    if (report->refusals.length) {
        buffer_format(out, "\nA lane is not compared on a program that it refuses:\n\n%s",
                      as_code_block(&arena, report->refusals, BLOCK_BYTES));
    }
    append_blocking_findings((Section){&arena, out, "Findings not in the baseline", MOST_IN_FULL},
                             report);
    append_failed_cases((Section){&arena, out, "Failed cases", MOST_LISTED}, report);
    append_accepted_findings((Section){&arena, out, "Accepted findings", MOST_LISTED}, report);
    append_stale_entries(
        (Section){&arena, out, "Baseline entries that no longer reproduce", MOST_LISTED},
        &report->stale_baseline_ids);
    arena_destroy(&arena);
}
