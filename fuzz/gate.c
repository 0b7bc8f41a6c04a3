#include "fuzz/gate.h"

#include <stdlib.h>

#include "oracle/lane_table.h"
#include "oracle/lanes/stage.h"

static const Finding *in_baseline(const Gate *gate, Text id) {
    for (uint32_t index = 0; index < gate->baseline.count; index++) {
        if (text_equals(gate->baseline.items[index].id, id)) {
            return &gate->baseline.items[index];
        }
    }
    return NULL;
}

static const GateFinding *reproducing(const Gate *gate, Text id) {
    for (uint32_t index = 0; index < gate->report.findings.count; index++) {
        if (text_equals(gate->report.findings.items[index].finding.id, id)) {
            return &gate->report.findings.items[index];
        }
    }
    return NULL;
}

static GateFinding as_gate_finding(const Gate *gate, const Finding *finding) {
    return (GateFinding){*finding, in_baseline(gate, finding->id) != NULL};
}

static uint32_t count_blocking(const Gate *gate, const Batch *batch) {
    uint32_t blocking = 0;
    for (uint32_t index = 0; index < batch->findings.count; index++) {
        GateFinding found = as_gate_finding(gate, &batch->findings.items[index].finding);
        blocking += blocks_merge(&found);
    }
    return blocking;
}

bool gate_is_blocked(const Gate *gate, const Batch *batch) {
    return count_blocking(gate, batch) > 0;
}

static bool was_seen(const Batch *batch, Text id) {
    for (uint32_t index = 0; index < batch->findings.count; index++) {
        if (text_equals(batch->findings.items[index].finding.id, id)) {
            return true;
        }
    }
    return false;
}

static bool is_fixed(const Gate *gate, const Batch *batch, Text id) {
    for (uint32_t index = 0; index < gate->fixed_ids.count; index++) {
        if (text_equals(gate->fixed_ids.items[index], id)) {
            return !was_seen(batch, id);
        }
    }
    return false;
}

void gate_note_job(Gate *gate, JobKind kind, const Report *report) {
    Arena *arena = gate->arena;
    Buffer detail = {.arena = arena};
    buffer_append_indented(&detail, report->error, 0);
    if (verdict_is_failure(report->verdict)) {
        lane_table_render(&report->expected, &report->outcomes, &detail);
    }
    if (report->replayed_id.length && !report->reproduces) {
        VECTOR_PUSH(arena, &gate->fixed_ids, text_copy(arena, report->replayed_id));
    }
    bool unjudged = report->verdict == VERDICT_INVALID || report->verdict == VERDICT_INCONCLUSIVE;
    VECTOR_PUSH(arena, &gate->report.cases,
                (GateCase){.group = kind == JOB_FILE ? TEXT("programs") : TEXT("reproducers"),
                           .name = text_copy(arena, report->name),
                           .verdict = report->verdict,
                           .fails = kind == JOB_FILE && unjudged,
                           .finding_id = text_copy(arena, report->reproduces ? report->replayed_id
                                                                             : report->finding_id),
                           .detail = buffer_text(&detail)});
}

static int compare_findings(const void *left, const void *right) {
    return text_compare(((const GateFinding *)left)->finding.id,
                        ((const GateFinding *)right)->finding.id);
}

static void collect_findings(Gate *gate, const Batch *batch) {
    GateReport *report = &gate->report;
    for (uint32_t index = 0; index < batch->findings.count; index++) {
        VECTOR_PUSH(gate->arena, &report->findings,
                    as_gate_finding(gate, &batch->findings.items[index].finding));
    }
    if (report->findings.count) {
        qsort(report->findings.items, report->findings.count, sizeof(GateFinding),
              compare_findings);
    }
    for (uint32_t index = 0; index < gate->baseline.count; index++) {
        if (is_fixed(gate, batch, gate->baseline.items[index].id)) {
            VECTOR_PUSH(gate->arena, &report->stale_baseline_ids, gate->baseline.items[index].id);
        }
    }
}

/* A case for each finding that has none yet, as when only the slice of fuzzing shows it; or else
 * one for the slice. */
static void add_remaining_cases(Gate *gate, const Batch *batch) {
    GateReport *report = &gate->report;
    uint32_t listed = report->cases.count;
    for (uint32_t index = 0; index < report->findings.count; index++) {
        const Finding *finding = &report->findings.items[index].finding;
        bool has_case = false;
        for (uint32_t at = 0; at < listed && !has_case; at++) {
            has_case = text_equals(report->cases.items[at].finding_id, finding->id);
        }
        if (!has_case) {
            Buffer detail = {.arena = gate->arena};
            buffer_append_indented(&detail, finding->reproducer, 0);
            lane_table_render(&finding->expected, &finding->outcomes, &detail);
            VECTOR_PUSH(gate->arena, &report->cases,
                        (GateCase){TEXT("findings"), finding->id, finding->verdict, false,
                                   finding->id, buffer_text(&detail)});
        }
    }
    const Campaign *campaign = batch->work->campaign;
    uint64_t generated = batch->tally.programs - batch->work->files.count;
    if (report->cases.count == listed && generated) {
        Text name = text_format(gate->arena, "%ju programs of seed %ju", (uintmax_t)generated,
                                (uintmax_t)campaign->seed);
        VECTOR_PUSH(gate->arena, &report->cases, (GateCase){TEXT("fuzzing"), name, VERDICT_AGREE});
    }
}

static GateDecision decide(Gate *gate, const Batch *batch) {
    GateReport *report = &gate->report;
    bool external_refused_all = a_compiler_refused_all(batch);
    uint32_t blocking = count_blocking(gate, batch);
    uint32_t files[VERDICT_COUNT] = {0};
    for (uint32_t index = 0; index < report->cases.count; index++) {
        GateCase *result = &report->cases.items[index];
        files[result->verdict] += text_is(result->group, "programs");
        const GateFinding *found = reproducing(gate, result->finding_id);
        result->fails |= found && blocks_merge(found);
    }
    if (blocking) {
        report->reason =
            text_format(gate->arena, "findings that are not in the baseline: %u", blocking);
        return GATE_DIVERGED;
    }
    if (files[VERDICT_INVALID]) {
        report->reason =
            text_format(gate->arena, "programs that do not compile: %u", files[VERDICT_INVALID]);
        return GATE_BAD_INPUT;
    }
    if (external_refused_all || files[VERDICT_EMPTY] == batch->work->files.count) {
        report->reason = external_refused_all
                             ? TEXT("an external compiler refused every program")
                             : TEXT("nothing was checked: no given program runs a statement");
        return GATE_BAD_INPUT;
    }
    if (files[VERDICT_INCONCLUSIVE]) {
        report->reason = text_format(gate->arena, "programs that are inconclusive: %u",
                                     files[VERDICT_INCONCLUSIVE]);
        return GATE_INCONCLUSIVE;
    }
    report->reason =
        report->findings.count ? TEXT("every finding is in the baseline") : TEXT("all lanes agree");
    return GATE_PASSED;
}

GateDecision gate_decide(Gate *gate, const Batch *batch) {
    collect_findings(gate, batch);
    add_remaining_cases(gate, batch);
    GateDecision decision = decide(gate, batch);
    gate->report.passed = decision == GATE_PASSED;
    gate->report.totals = batch_totals(gate->arena, batch);
    return decision;
}

FindingList gate_new_baseline(const Gate *gate, const Batch *batch) {
    FindingList entries = {0};
    for (uint32_t index = 0; index < gate->baseline.count; index++) {
        const Finding *entry = &gate->baseline.items[index];
        /* No replay can fix an expectation whose program was since edited or deleted. */
        if (stage_kind_named(entry->stage) == STAGE_EXPECTATION
                ? was_seen(batch, entry->id)
                : !is_fixed(gate, batch, entry->id)) {
            VECTOR_PUSH(gate->arena, &entries, *entry);
        }
    }
    for (uint32_t index = 0; index < batch->findings.count; index++) {
        GateFinding found = as_gate_finding(gate, &batch->findings.items[index].finding);
        if (blocks_merge(&found)) {
            VECTOR_PUSH(gate->arena, &entries, found.finding);
        }
    }
    return entries;
}
