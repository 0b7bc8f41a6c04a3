#include "cli/checking_view.h"

#include "compiler/support/json.h"
#include "oracle/lane_table.h"
#include "reports/text/markup.h"

enum { LONGEST_SHOWN_REPRODUCER = 4000 };

static Colour colour_of(Verdict verdict) {
    return verdict_is_failure(verdict) ? COLOUR_BAD
           : verdict == VERDICT_AGREE  ? COLOUR_GOOD
                                       : COLOUR_DOUBTFUL;
}

static json_t *report_as_result(const Report *report) {
    json_t *lanes = json_object();
    json_t *result = json_pack("{s:o, s:s, s:o}", "program", json_from_text(report->name),
                               "verdict", verdict_name(report->verdict), "lanes", lanes);
    for (uint32_t index = 0; index < report->outcomes.count; index++) {
        const Outcome *outcome = &report->outcomes.items[index];
        json_t *described = outcome_to_json(outcome);
        json_object_del(described, "lane");
        json_object_set_new(text_is(outcome->lane, EXPECTATION_LANE) ? result : lanes,
                            outcome->lane.bytes, described);
    }
    if (report->finding_id.length) {
        json_object_set_new(result, "finding", json_from_text(report->finding_id));
    }
    if (report->error.length) {
        json_object_set_new(result, "error", json_from_text(report->error));
    }
    return result;
}

static void describe_report(const Report *report, Buffer *out) {
    buffer_append_coloured(out, colour_of(report->verdict), verdict_name(report->verdict));
    Buffer rest = {.arena = out->arena};
    buffer_format(&rest, ": %s", report->name.bytes);
    if (report->finding_id.length) {
        buffer_format(&rest, " (finding %s)", report->finding_id.bytes);
    } else if (report->verdict == VERDICT_INCONCLUSIVE && report->outcomes.count) {
        buffer_format(&rest, " (the reference ran %s)",
                      outcome_summary(out->arena, &report->outcomes.items[0]).bytes);
    }
    buffer_append_indented(out, buffer_text(&rest), 0);
    if (verdict_is_failure(report->verdict)) {
        lane_table_render(&report->expected, &report->outcomes, out);
    }
}

void show_job(void *context, JobKind kind, const Report *report) {
    Checking *checking = context;
    if (kind != JOB_FILE) {
        return;
    }
    arena_reset(&checking->scratch);
    Buffer out = {.arena = &checking->scratch};
    Buffer diagnostics = {.arena = &checking->scratch};
    if (checking->json) {
        buffer_append_json(&out, report_as_result(report), JSON_COMPACT);
    } else if (report->verdict < VERDICT_EMPTY) {
        describe_report(report, &out);
    }
    buffer_append_indented(&diagnostics, report->warnings, 0);
    buffer_append_indented(&diagnostics, report->error, 0);
    console_write(&checking->console, stdout, buffer_text(&out));
    console_write(&checking->console, stderr, buffer_text(&diagnostics));
}

void describe_finding(const Finding *finding, const char *label, bool is_news, Buffer *out) {
    is_news &= !finding->is_dialect;
    buffer_append_coloured(out, is_news ? COLOUR_BAD : COLOUR_DOUBTFUL,
                           finding->is_dialect ? "dialect" : label);
    buffer_append_indented(out,
                           text_format(out->arena, " finding %.*s: %s in %.*s, from %.*s",
                                       TEXT_ARGUMENTS(finding->id), verdict_name(finding->verdict),
                                       TEXT_ARGUMENTS(finding->stage),
                                       TEXT_ARGUMENTS(finding->program)),
                           0);
    if (is_news && stage_kind_named(finding->stage) != STAGE_EXPECTATION &&
        finding->reproducer.length <= LONGEST_SHOWN_REPRODUCER) {
        buffer_append_indented(out, finding->reproducer, 4);
        lane_table_render(&finding->expected, &finding->outcomes, out);
    }
}

void describe_seen_finding(const SeenFinding *seen, Buffer *out) {
    describe_finding(&seen->finding, finding_status_name(seen->status),
                     seen->status != STATUS_KNOWN, out);
}

void append_verdict_counts(Buffer *out, const Tally *tally) {
    buffer_append_string(out, as_count(out->arena, tally->programs, "program"));
    const char *separator = ": ";
    for (Verdict verdict = VERDICT_COUNT; verdict-- > 0;) {
        if (tally->verdicts[verdict]) {
            buffer_format(out, "%s%s %s", separator,
                          as_grouped(out->arena, tally->verdicts[verdict]), verdict_name(verdict));
            separator = ", ";
        }
    }
}

bool show_progress(void *context, const Batch *batch) {
    Checking *checking = context;
    if (console_wants_status(&checking->console, batch->seconds)) {
        Arena *arena = &checking->scratch;
        arena_reset(arena);
        uint64_t seconds = (uint64_t)batch->seconds;
        Buffer line = {.arena = arena};
        buffer_format(&line, "%ju:%02u:%02u  %s/s  %s  ", (uintmax_t)(seconds / 3600),
                      (unsigned)(seconds / 60 % 60), (unsigned)(seconds % 60),
                      as_grouped(arena, (uint64_t)((double)batch->tally.programs / batch->seconds)),
                      as_count(arena, count_findings(batch), "finding"));
        const Campaign *campaign = batch->work->campaign;
        if (campaign && campaign->seconds > 0 && batch->seconds > campaign->seconds + 1) {
            buffer_append_string(&line, "time is up, finishing a reduction  ");
        }
        append_verdict_counts(&line, &batch->tally);
        console_status(&checking->console, batch->seconds, buffer_text(&line));
    }
    return !stdout_is_lost();
}

Text describe_refusals(Arena *arena, const Batch *batch) {
    const Tally *tally = &batch->tally;
    const CheckSettings *settings = &batch->work->settings;
    Buffer out = {.arena = arena};
    for (LaneSet lanes = settings->lanes; lanes; lanes &= lanes - 1) {
        uint32_t lane = first_lane(lanes);
        const char *name = settings->table.lanes[lane].name;
        uint64_t refused = tally->lane_refusals[lane];
        if (refused) {
            buffer_format(&out, "%s refused %s of %s%s\n", name, as_grouped(arena, refused),
                          as_count(arena, tally->lane_runs[lane], "program"),
                          refused < tally->lane_runs[lane] ? ""
                                                           : ", so nothing was compared with it");
        }
        if (tally->lane_skips[lane]) {
            buffer_format(&out, "steering kept %s from %s\n",
                          as_count(arena, tally->lane_skips[lane], "program"), name);
        }
    }
    return buffer_text(&out);
}

void show_refusals(Checking *checking) {
    console_write(&checking->console, stderr,
                  describe_refusals(&checking->scratch, &checking->batch));
}
