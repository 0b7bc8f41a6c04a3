#include "oracle/workers/pool.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "oracle/workers/interrupt.h"

enum { TICK_MILLISECONDS = 50, CACHE_LINE = 64 };
enum { ROUND_GROWTH = 4, ROUND_WAIT_MILLISECONDS = 5 };

/* Shared with one worker. */
typedef struct {
    _Alignas(CACHE_LINE) Breadcrumb breadcrumb;
    _Atomic uint64_t job; /* the one it has, or while it takes another, the last */
    _Atomic bool working;
    _Atomic bool repeating;
} Slot;

typedef struct {
    _Atomic uint64_t next_job;
    _Atomic uint64_t round_end; /* jobs from here on must wait */
    _Atomic bool draining;
    Slot slots[];
} Board;

struct Pool {
    const PoolPlan *plan;
    Arena arena;
    Board *board;
    char *tallies;
    size_t tally_stride;
    Child *workers;
    uint32_t living;
    uint64_t finished_below;
    uint64_t round_size;
    bool cancelled;
    int failure; /* an errno */
};

/* False if the job's round will never start. */
static bool await_round(const Board *board, uint64_t job) {
    while (job >= board->round_end) {
        if (board->draining) {
            return false;
        }
        usleep(ROUND_WAIT_MILLISECONDS * 1000);
    }
    return true;
}

static _Noreturn void be_worker(const Pool *pool, uint32_t worker, const Outcome *death) {
    const PoolPlan *plan = pool->plan;
    Slot *slot = &pool->board->slots[worker];
    Job job = {slot->job, death, &pool->workers[worker],
               pool->tallies + worker * pool->tally_stride};
    if (death && await_round(pool->board, job.number)) {
        plan->work(plan->worker_context, &job);
    }
    job.death = NULL;
    slot->working = slot->repeating = false;
    while (!pool->board->draining &&
           (job.number = atomic_fetch_add(&pool->board->next_job, 1)) < plan->job_count) {
        slot->job = job.number;
        slot->working = true;
        if (await_round(pool->board, job.number)) {
            plan->work(plan->worker_context, &job);
        }
        slot->working = false;
    }
    slot->job = NO_JOB;
    exit(0); /* not _exit: the leak checker and coverage counters report here */
}

static void start_worker(Pool *pool, uint32_t worker, const Outcome *death) {
    Slot *slot = &pool->board->slots[worker];
    slot->repeating = slot->working = death != NULL;
    if (!child_fork(&pool->workers[worker], &slot->breadcrumb)) {
        pool->failure = errno;
        pool_cancel(pool);
        return;
    }
    if (pool->workers[worker].pid == 0) {
        be_worker(pool, worker, death);
    }
    pool->living++;
}

static void bury_worker(Pool *pool, uint32_t worker) {
    Child *child = &pool->workers[worker];
    Slot *slot = &pool->board->slots[worker];
    int status = child_reap(child);
    pool->living--;
    bool retired = slot->job == NO_JOB;
    if (pool->cancelled || interrupt_signal() || (retired && status == 0)) {
        return;
    }
    Outcome death = breadcrumb_outcome(&pool->arena, &slot->breadcrumb, status, child->timed_out);
    bool can_repeat = slot->working && !slot->repeating;
    if (!can_repeat) {
        pool->plan->abandon(pool->plan->context, slot->job, &death);
    }
    if (!retired) {
        start_worker(pool, worker, can_repeat ? &death : NULL);
    }
    arena_reset(&pool->arena);
}

static uint64_t lowest_unfinished(const Pool *pool) {
    uint64_t lowest = pool->board->next_job;
    lowest = lowest < pool->plan->job_count ? lowest : pool->plan->job_count;
    for (uint32_t worker = 0; worker < pool->plan->worker_count; worker++) {
        uint64_t job = pool->board->slots[worker].job;
        lowest = job < lowest ? job : lowest;
    }
    return lowest < pool->board->round_end ? lowest : pool->board->round_end;
}

static void end_round_if_done(Pool *pool) {
    const PoolPlan *plan = pool->plan;
    Board *board = pool->board;
    if (!plan->wants_another_round || board->draining || pool->finished_below < board->round_end ||
        board->round_end >= plan->job_count) {
        return;
    }
    if (plan->wants_another_round(plan->context)) {
        pool->round_size *= ROUND_GROWTH;
        board->round_end += pool->round_size;
    } else {
        pool_drain(pool);
    }
}

static void supervise(Pool *pool, struct pollfd *channels) {
    const PoolPlan *plan = pool->plan;
    for (uint32_t worker = 0; worker < plan->worker_count; worker++) {
        const Child *child = &pool->workers[worker];
        channels[worker] = (struct pollfd){child->pid ? child->channel : -1, POLLIN, 0};
    }
    poll(channels, plan->worker_count,
         plan->wants_another_round ? ROUND_WAIT_MILLISECONDS : TICK_MILLISECONDS);
    if (interrupt_signal()) {
        pool_cancel(pool);
    }
    /* Read before the pipes are, so that it never runs ahead of the messages. */
    uint64_t finished_below = lowest_unfinished(pool);
    for (uint32_t worker = 0; worker < plan->worker_count; worker++) {
        Child *child = &pool->workers[worker];
        if (!child->pid) {
            continue;
        }
        child_watch(child);
        if (!child_receive(child, plan->receive, plan->context)) {
            bury_worker(pool, worker);
        }
    }
    pool->finished_below = pool->living ? finished_below : lowest_unfinished(pool);
}

bool pool_run(const PoolPlan *plan) {
    size_t board_size = sizeof(Board) + plan->worker_count * sizeof(Slot);
    size_t tally_stride = (plan->tally_size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    size_t shared_size = board_size + plan->worker_count * tally_stride;
    Arena lasting = {0};
    Pool pool = {.plan = plan,
                 .board = shared_allocate(shared_size),
                 .tally_stride = tally_stride,
                 .round_size = 1,
                 .workers = ARENA_ARRAY(&lasting, Child, plan->worker_count)};
    pool.board->round_end = plan->wants_another_round ? plan->first_round : NO_JOB;
    pool.tallies = (char *)pool.board + board_size;
    struct pollfd *channels = ARENA_ARRAY(&lasting, struct pollfd, plan->worker_count);
    for (uint32_t worker = 0; worker < plan->worker_count && !pool.cancelled; worker++) {
        start_worker(&pool, worker, NULL);
    }
    while (pool.living) {
        supervise(&pool, channels);
        end_round_if_done(&pool);
        plan->tick(plan->context, &pool);
    }
    shared_release(pool.board, shared_size);
    arena_destroy(&pool.arena);
    arena_destroy(&lasting);
    errno = pool.failure;
    return !pool.failure;
}

void pool_drain(Pool *pool) {
    pool->board->draining = true;
}

void pool_cancel(Pool *pool) {
    pool_drain(pool);
    pool->cancelled = true;
    for (uint32_t worker = 0; worker < pool->plan->worker_count; worker++) {
        if (pool->workers[worker].pid > 0) {
            kill(pool->workers[worker].pid, SIGTERM);
        }
    }
}

const void *pool_tally(const Pool *pool, uint32_t worker) {
    return pool->tallies + worker * pool->tally_stride;
}

uint64_t pool_finished_below(const Pool *pool) {
    return pool->finished_below;
}

static double cpu_seconds_of(int who) {
    struct rusage usage = {0};
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

double pool_cpu_seconds(const Pool *pool) {
    double seconds = cpu_seconds_of(RUSAGE_SELF) + cpu_seconds_of(RUSAGE_CHILDREN);
    for (uint32_t worker = 0; worker < pool->plan->worker_count; worker++) {
        seconds += child_cpu_seconds(&pool->workers[worker]);
    }
    return seconds;
}
