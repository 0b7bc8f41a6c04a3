/* The engines' targets, run without an engine. */
#include <stdlib.h>

#include "corpus/discover.h"
#include "fuzz/engines/board.h"
#include "fuzz/engines/seeds.h"
#include "fuzz/engines/targets/piece_mutator.h"
#include "tests/unit/testing.h"

enum { SEEDS = 4, MUTANTS = 40 };

static Work work;
static Breadcrumb breadcrumb;
static const Child self = {.breadcrumb = &breadcrumb};
static const Job job = {.self = &self};
static Worker worker = {.work = &work};

static int use_default_settings(void **state) {
    (void)state;
    setenv(TARGET_VARIABLE, "source", true);
    return board_attach(&work) == NULL;
}

static bool is_accepted(const Target *target, Text input) {
    Tally counted = {0};
    worker_begin(&worker, &job);
    const Outcome *failure = target_run(target, &worker, input, &counted);
    if (failure) {
        fail_msg("%s fails on %.*s: %.*s", target->name, TEXT_ARGUMENTS(input),
                 TEXT_ARGUMENTS(failure->message));
    }
    assert_int_equal(counted.programs, 1);
    return counted.verdicts[VERDICT_INVALID] == 0;
}

static void each_target_accepts_its_seeds_and_some_of_their_mutants(void **state) {
    (void)state;
    Arena arena = {0};
    TextList programs = {0};
    Text error;
    assert_true(
        discover_programs(&arena, TEXT(PROJECT_ROOT "/corpus/programs/passes"), &programs, &error));
    work.settings.timeout = 600;
    for (uint32_t index = 0; index < TARGET_COUNT; index++) {
        const Target *target = targets[index];
        TextList seeds = make_seeds(&arena, target, &work.settings, programs, SEEDS);
        assert_true(seeds.count > 0);
        for (uint32_t seed = 0; seed < seeds.count; seed++) {
            assert_true(is_accepted(target, seeds.items[seed]));
        }
        Random random = {index};
        uint32_t accepted = 0;
        for (uint32_t tried = 0; tried < MUTANTS; tried++) {
            Buffer mutant = {.arena = &arena};
            accepted += mutate_pieces(VECTOR_LAST(&seeds), &random, &mutant) &&
                        is_accepted(target, buffer_text(&mutant));
        }
        assert_true(accepted > 0);
        assert_true(target == &generator_target || !is_accepted(target, TEXT("} \x01")));
    }
    arena_destroy(&arena);
}

static void an_import_cannot_leave_its_folder(void **state) {
    (void)state;
    assert_true(is_accepted(&modules_target, TEXT("using \"a.hako\"\nprint(1)")));
    assert_false(is_accepted(&modules_target, TEXT("print(\"/a\")")));
    assert_false(is_accepted(&modules_target, TEXT("print(\"..\")")));
    assert_false(is_accepted(&modules_target, TEXT("print(\"\\n\")")));
}

static void the_dictionary_holds_words_that_seeds_share(void **state) {
    (void)state;
    Arena arena = {0};
    Text seeds[] = {TEXT("abc own"), TEXT("abc abc")};
    Text dictionary = make_dictionary(&arena, &fixtures_target, (TextList){seeds, 2});
    assert_string_equal(dictionary.bytes, "\"\\x61\\x62\\x63\"\n");
    arena_destroy(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_target_accepts_its_seeds_and_some_of_their_mutants),
        cmocka_unit_test(an_import_cannot_leave_its_folder),
        cmocka_unit_test(the_dictionary_holds_words_that_seeds_share),
    };
    return cmocka_run_group_tests(tests, use_default_settings, NULL);
}
