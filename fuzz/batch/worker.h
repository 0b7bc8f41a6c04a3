/* The side of a batch that runs in a worker: judge a program, and make a finding of a failure. */
#pragma once

#include "fuzz/batch/report.h"
#include "fuzz/batch/steering.h"
#include "fuzz/batch/tally.h"
#include "fuzz/batch/upstream_steering.h"
#include "fuzz/batch/work.h"
#include "oracle/triage/divergence.h"
#include "oracle/workers/pool.h"

/* The caller sets `work`; the rest start zeroed. */
typedef struct {
    const Work *work;
    Checker checker;
    Steering steering;
    UpstreamSteering upstream;
    /* These last for one job. */
    const Job *job;
    Arena arena;
    Compilation generated;
    Compilation reduced;
} Worker;

/* Forgets the last program. */
void worker_begin(Worker *worker, const Job *job);
/* For PoolPlan.work, with a Worker as context. */
void worker_do_job(void *context, const Job *job);

/* Each returns whether the supervisor needs `report`. */
bool check_file(Worker *worker, Text path, Report *report);
bool replay_finding(Worker *worker, const Finding *finding, Report *report);
bool check_generated(Worker *worker, uint64_t index, Report *report);

/* The two halves of check_generated. `index` chooses the lanes. The caller names the report. */
Divergence judge_test_case(Worker *worker, const TestCase *test_case, uint64_t index,
                           Tally *counted);
void investigate_test_case(Worker *worker, const TestCase *test_case, const Divergence *suspect,
                           uint64_t index, Report *report);

/* Whether `work` runs the lanes, under the settings, that could show `finding` again. */
bool can_replay(const Work *work, const Finding *finding);

/* Judges `subject`. If an earlier worker died on this job and the crash
 * does not come again, that death stands as its lane's outcome. */
Divergence worker_judge(Worker *worker, const Subject *subject, const Trial *trial);
/* Shrinks a blamed failure, unless steering skips it, and puts its finding in `report`. */
void worker_file_finding(Worker *worker, Divergence *divergence, Report *report);
