/* What one run of `check`, `fuzz` or `gate` has to do. Its jobs are numbered: the given files, then
 * the stored reproducers, then the campaign's programs. */
#pragma once

#include "fuzz/campaign.h"
#include "oracle/checker.h"
#include "oracle/workers/pool.h"
#include "reports/store.h"

typedef struct {
    CheckSettings settings;
    bool alternates_lanes; /* a generated program gets four of the eight, unless it is a suspect */
    uint32_t worker_count;

    TextList files;
    Text entry; /* these two apply to each file; see Input */
    Text arguments;
    FindingList replays;
    const Campaign *campaign; /* or NULL */
    Budget generated_budget;  /* in place of the settings', for its programs */

    bool steers;         /* some programs that look like a known finding are not reduced */
    bool wants_outcomes; /* of files that agree, too */

    /* For a campaign that a fuzzing engine drives: what takes the place of worker_do_job. */
    void (*do_job)(void *worker, const Job *job);
    const struct EngineCampaign *engine_campaign;
} Work;

typedef enum { JOB_FILE, JOB_REPLAY, JOB_GENERATED } JobKind;

/* The kind of job `*number`, which becomes its number among the jobs of that kind. */
static inline JobKind job_kind(const Work *work, uint64_t *number) {
    if (*number < work->files.count) {
        return JOB_FILE;
    }
    *number -= work->files.count;
    if (*number < work->replays.count) {
        return JOB_REPLAY;
    }
    *number -= work->replays.count;
    return JOB_GENERATED;
}
