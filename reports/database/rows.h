/* How findings and observations are laid out in rows, for the code that records, merges and reads
 * them. */
#pragma once

#include "reports/database/sql.h"

#define FINDING_COLUMNS                                                                            \
    "finding.id, signature, verdict, stage, finding.lanes, is_dialect, program, suffix, "          \
    "finding.options, reproducer"
#define EVIDENCE_COLUMNS "expected, outcomes, original, ir_before, ir_after, mir"

/* These read the columns above, in that order. */
void row_finding(Query *query, Arena *arena, Finding *finding);
void row_outcomes(Query *query, Arena *arena, Finding *finding); /* the first two of the evidence */
void row_evidence(Query *query, Arena *arena, Finding *finding);

/* Files `finding` unless the stored one is better: it is of a later generation, or else its
 * reproducer is shorter, or sorts first, or is the same and was `recorded` later. That order is
 * total, so merges commute. Returns the finding's number. */
int64_t finding_save(Store *store, const Finding *finding, int64_t generation, Text recorded);
/* Fails if there is no finding with exactly this id. */
int64_t finding_number(Store *store, Text id);
