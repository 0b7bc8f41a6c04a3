/* The pre-merge decision. It does not go by a finding's status: it fails on every finding that
 * reproduces now and is not in the baseline, so run twice on a bug it fails twice. */
#pragma once

#include "fuzz/batch/batch.h"
#include "reports/gate_report.h"

typedef enum {
    GATE_PASSED,
    GATE_DIVERGED,
    GATE_BAD_INPUT, /* an invalid program, or nothing checked */
    GATE_INCONCLUSIVE,
} GateDecision;

/* The caller sets the first two. */
typedef struct {
    Arena *arena;
    FindingList baseline;
    GateReport report;
    TextList fixed_ids; /* of the reproducers that now agree */
} Gate;

/* Notes the result of one file or replay. */
void gate_note_job(Gate *gate, JobKind kind, const Report *report);

/* Whether what the batch has found so far already fails the gate. */
bool gate_is_blocked(const Gate *gate, const Batch *batch);

/* Completes `gate->report`. */
GateDecision gate_decide(Gate *gate, const Batch *batch);

/* What reproduces now, and each old entry that this run could not show to be fixed. */
FindingList gate_new_baseline(const Gate *gate, const Batch *batch);
