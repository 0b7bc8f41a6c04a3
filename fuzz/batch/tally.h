/* What a run has counted. Each worker keeps its own, in memory that the supervisor can read. */
#pragma once

#include "oracle/checker.h"
#include "reports/store.h"

enum { LOOP_PATTERN_LIMIT = 6 }; /* patterns count from 1 */

/* Nothing but counters, so that two can be added as arrays. */
typedef struct {
    uint64_t programs; /* given or generated; replays are not counted */
    uint64_t source_bytes;
    uint64_t tokens; /* of generated programs */
    uint64_t verdicts[VERDICT_COUNT];
    uint64_t endings[ENDING_COUNT]; /* of the reference */
    uint64_t skipped;               /* by steering */
    uint64_t comparisons;           /* of a given file's reference with anything else */
    uint64_t lane_runs[MOST_LANES];
    uint64_t lane_refusals[MOST_LANES];
    uint64_t lane_skips[MOST_LANES]; /* by steering */
    /* Programs that have each of these. */
    uint64_t constructs[NODE_KIND_COUNT];
    uint64_t operators[OPERATOR_COUNT];
    uint64_t shapes[SHAPE_COUNT];
    uint64_t patterns[LOOP_PATTERN_LIMIT];
} Tally;

/* Counts the program that `checker` has just judged. */
void tally_program(Tally *tally, const Checker *checker, const Subject *subject,
                   const Judgement *judgement);
/* Adds one to the counter of each member of `set`. */
void count_members(uint64_t *counters, uint64_t set);
void tally_add(Tally *sum, const Tally *part);
RunTotals tally_totals(Arena *arena, const Tally *tally);
