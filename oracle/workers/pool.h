/* Long-lived workers under a supervisor. Jobs are numbered, and a worker takes the next number
 * from shared memory, so a job that has nothing to report costs no system call.
 *
 * When a worker dies, a new one repeats its job, and is told how the last one died. It then runs
 * each lane in a process of its own, so that the crash becomes one lane's outcome. */
#pragma once

#include "oracle/workers/child.h"

typedef struct Pool Pool;

#define NO_JOB UINT64_MAX

typedef struct {
    uint64_t number;
    const Outcome *death; /* of the worker that first had this job, or NULL */
    const Child *self;    /* for its breadcrumb, and to send messages */
    void *tally;          /* the worker's counters, which the supervisor can read */
} Job;

typedef struct {
    uint32_t worker_count;
    uint64_t job_count;
    size_t tally_size;

    /* Called in a worker, with its own copy of `worker_context`. */
    void *worker_context;
    void (*work)(void *worker_context, const Job *job);

    /* Called in the supervisor. */
    void *context;
    void (*receive)(void *context, json_t *message);
    /* The job killed a second worker; with NO_JOB, a worker died after its last. */
    void (*abandon)(void *context, uint64_t job, const Outcome *death);
    void (*tick)(void *context, Pool *pool); /* several times a second, and once at the end */

    /* If set, the jobs run in ever larger rounds, and this says after each whether to go on. So
     * which jobs are done does not depend on the number of workers or their timing. */
    bool (*wants_another_round)(void *context);
    uint64_t first_round; /* its number of jobs */
} PoolPlan;

/* Returns when the jobs are done, or the pool is stopped or interrupted. No worker outlives it.
 * False, with errno, if a worker could not be started. */
bool pool_run(const PoolPlan *plan);

/* Lets the running jobs finish, and starts no more. */
void pool_drain(Pool *pool);
/* Ends the running jobs too. */
void pool_cancel(Pool *pool);

const void *pool_tally(const Pool *pool, uint32_t worker);
/* Every job below this is done, and its messages have been received. */
uint64_t pool_finished_below(const Pool *pool);
/* Of the supervisor and all its workers, living and dead. */
double pool_cpu_seconds(const Pool *pool);
