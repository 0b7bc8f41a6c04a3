/* What the gate writes for a CI system, and the baseline file that it reads. */
#pragma once

#include "reports/store.h"

/* One given program, stored reproducer or further finding, or the slice of fuzzing. */
typedef struct {
    Text group; /* "programs", "reproducers", "findings" or "fuzzing" */
    Text name;
    Verdict verdict;
    bool fails;      /* the gate */
    Text finding_id; /* empty without a finding */
    Text detail;     /* plain text: the table of lanes, or a compile error */
} GateCase;

typedef struct {
    Finding finding;
    bool in_baseline;
} GateFinding;

static inline bool blocks_merge(const GateFinding *found) {
    return !found->in_baseline && !found->finding.is_dialect;
}

typedef struct {
    bool passed;
    Text reason; /* one line */
    VECTOR(GateCase) cases;
    VECTOR(GateFinding) findings; /* those that reproduce now */
    TextList stale_baseline_ids;  /* entries that no longer do */
    Text refusals;                /* plain text: how often each external lane refused */
    RunTotals totals;
} GateReport;

void gate_report_junit(const GateReport *report, Buffer *out);
void gate_report_markdown(const GateReport *report, Buffer *out);

/* The versioned baseline. An entry holds its reproducer and expected outcome, so it replays with
 * no database. Reading fails with a message that names the path and the cause. */
bool baseline_read(Arena *arena, const char *path, FindingList *findings, Text *error);
/* Sorted by id and laid out for review. */
void baseline_write(const FindingList *findings, Buffer *out);
