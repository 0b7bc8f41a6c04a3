/* The supervisor's side of `check`, `fuzz` and `gate`: it runs the work in a pool, records what the
 * workers report, and tells a listener. Only this process writes to the database. */
#pragma once

#include "fuzz/batch/report.h"
#include "fuzz/batch/tally.h"
#include "fuzz/batch/work.h"

/* A finding that this run hit, or whose reproducer still fails. */
typedef struct {
    Finding finding; /* with the shortest reproducer seen */
    FindingStatus status;
    uint64_t hits;
    uint64_t unrecorded_hits;
    uint64_t job; /* that gave the reproducer */
} SeenFinding;

typedef struct Batch Batch;

/* Any of these may be NULL. A finding is in the database before it is announced. */
typedef struct {
    void *context;
    /* For each file and replay, in their order; the report's job is its number among those. */
    void (*job_done)(void *context, JobKind kind, const Report *report);
    void (*finding_seen)(void *context, const SeenFinding *seen); /* once for each */
    /* Several times a second. Returning false cancels the run. */
    bool (*progress)(void *context, const Batch *batch);
    /* After the files and replays, and after each of the campaign's rounds. True ends the run. */
    bool (*has_seen_enough)(void *context, const Batch *batch);
} BatchListener;

/* The caller sets the first five; the rest start zeroed. */
struct Batch {
    Arena *arena;
    Work *work;
    Store *store; /* NULL records nothing */
    const StoreError *store_error;
    BatchListener listener;

    Tally tally;
    double seconds;
    double cpu_seconds;
    uint64_t next_index; /* from which the campaign would resume */
    VECTOR(SeenFinding) findings;
    Text failure; /* of the harness itself */
};

/* Adds to the work each of `findings` that it can replay and does not yet hold. */
void work_add_replays(Arena *arena, Work *work, FindingList findings);

/* Replays the store's reproducers too. The store's run must have begun. */
void batch_run(Batch *batch);

RunTotals batch_totals(Arena *arena, const Batch *batch);
/* The findings that count: not those of dialect. */
uint32_t count_findings(const Batch *batch);
/* If so, nothing was compared with it. */
bool a_compiler_refused_all(const Batch *batch);
