#include "oracle/workers/pool.h"

#include <stdlib.h>

#include "compiler/support/json.h"
#include "tests/unit/testing.h"

enum { JOBS = 200, CRASHES_ONCE = 7, HANGS_ONCE = 50, ALWAYS_CRASHES = 120 };

typedef struct {
    Arena arena;
    int reports[JOBS];
    Text deaths[JOBS];
    uint64_t abandoned;
    uint64_t tallied;
    uint64_t finished_below;
    int rounds;
} Record;

static void work(void *context, const Job *job) {
    Breadcrumb *breadcrumb = job->self->breadcrumb;
    breadcrumb_enter_lane(breadcrumb, "some-lane",
                          job->number == HANGS_ONCE && !job->death ? 0.01 : 600);
    breadcrumb->stage = (Stage){.kind = STAGE_NORMALIZE};
    if (job->number == ALWAYS_CRASHES || (job->number == CRASHES_ONCE && !job->death)) {
        abort();
    }
    while (job->number == HANGS_ONCE && !job->death) {
        monotonic_seconds();
    }
    Text death = job->death ? text_format(context, "%s: %s", job->death->lane.bytes,
                                          outcome_summary(context, job->death).bytes)
                            : TEXT("");
    *(uint64_t *)job->tally += 1;
    child_send(job->self, json_pack("[i, o]", (int)job->number, json_from_text(death)));
}

static void receive(void *context, json_t *message) {
    Record *record = context;
    json_int_t job = json_integer_value(json_array_get(message, 0));
    record->reports[job]++;
    record->deaths[job] = text_copy(&record->arena, json_text(json_array_get(message, 1)));
}

static void abandon(void *context, uint64_t job, const Outcome *death) {
    assert_int_equal(death->ending, ENDING_CRASH);
    ((Record *)context)->abandoned = job;
}

static void tick(void *context, Pool *pool) {
    Record *record = context;
    record->tallied =
        *(const uint64_t *)pool_tally(pool, 0) + *(const uint64_t *)pool_tally(pool, 1);
    record->finished_below = pool_finished_below(pool);
    for (uint64_t job = 0; job < record->finished_below; job++) {
        assert_true(record->reports[job] == 1 || job == ALWAYS_CRASHES);
    }
}

TEST(a_dead_worker_is_replaced_and_told_how_it_died) {
    Record record = {0};
    Arena worker_arena = {0};
    PoolPlan plan = {2,       JOBS,    sizeof(uint64_t), &worker_arena, work,
                     &record, receive, abandon,          tick};
    assert_true(pool_run(&plan));
    assert_int_equal(record.finished_below, JOBS);
    assert_int_equal(record.tallied, JOBS - 1);
    assert_int_equal(record.abandoned, ALWAYS_CRASHES);
    assert_text_equal(record.deaths[CRASHES_ONCE], "some-lane: crash in normalize");
    assert_text_equal(record.deaths[HANGS_ONCE], "some-lane: timeout in normalize");
    assert_text_equal(record.deaths[CRASHES_ONCE + 1], "");
    arena_destroy(&record.arena);
}

static bool wants_three_rounds(void *context) {
    return ++((Record *)context)->rounds < 3;
}

TEST(rounds_end_at_the_same_job_with_any_number_of_workers) {
    enum { FIRST_ROUND = 10, THREE_ROUNDS = FIRST_ROUND + 4 + 16 };
    for (uint32_t workers = 2; workers <= 8; workers += 6) {
        Record record = {0};
        Arena worker_arena = {0};
        PoolPlan plan = {workers, JOBS, sizeof(uint64_t),   &worker_arena, work, &record, receive,
                         abandon, tick, wants_three_rounds, FIRST_ROUND};
        assert_true(pool_run(&plan));
        assert_int_equal(record.finished_below, THREE_ROUNDS);
        for (int job = 0; job < JOBS; job++) {
            assert_int_equal(record.reports[job], job < THREE_ROUNDS);
        }
        arena_destroy(&record.arena);
    }
}

static json_t *halve(void *number, Breadcrumb *breadcrumb) {
    breadcrumb_enter_lane(breadcrumb, "halving", 600);
    if (*(int *)number % 2) {
        abort();
    }
    return json_integer(*(int *)number / 2);
}

TEST(an_isolated_crash_is_only_a_result) {
    Arena arena = {0};
    Outcome death = {0};
    json_t *half = run_isolated(&arena, halve, &(int){8}, &death);
    assert_int_equal(json_integer_value(half), 4);
    json_decref(half);
    assert_null(run_isolated(&arena, halve, &(int){7}, &death));
    assert_int_equal(death.ending, ENDING_CRASH);
    assert_text_equal(death.lane, "halving");
    arena_destroy(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dead_worker_is_replaced_and_told_how_it_died),
        cmocka_unit_test(rounds_end_at_the_same_job_with_any_number_of_workers),
        cmocka_unit_test(an_isolated_crash_is_only_a_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
