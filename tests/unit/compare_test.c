#include "oracle/compare.h"
#include "oracle/finding.h"
#include "oracle/lane_table.h"
#include "tests/unit/testing.h"

static Outcome ended(Ending ending, const char *output) {
    return (Outcome){.ending = ending, .output = text_of(output)};
}

static Verdict verdict_on(Outcome expected, Outcome outcome) {
    return compare_outcomes(&expected, &outcome, TELLS_ERROR_LINE);
}

TEST(output_and_status_must_match) {
    Outcome expected = ended(ENDING_EXIT, "a\nb\n");
    Outcome other_status = expected;
    other_status.status = 3;
    assert_int_equal(verdict_on(expected, expected), VERDICT_AGREE);
    assert_int_equal(verdict_on(expected, other_status), VERDICT_WRONG);
    assert_int_equal(verdict_on(expected, ended(ENDING_EXIT, "a\n")), VERDICT_WRONG);
    assert_int_equal(verdict_on(expected, ended(ENDING_EXIT, "a\nb\nc\n")), VERDICT_WRONG);
    assert_int_equal(verdict_on(expected, ended(ENDING_CRASH, "a\nb\n")), VERDICT_CRASH);
    assert_int_equal(verdict_on(expected, ended(ENDING_INVARIANT, "")), VERDICT_INVARIANT);
    assert_int_equal(verdict_on(expected, ended(ENDING_COMPILE_ERROR, "")), VERDICT_REFUSED);
}

TEST(an_error_is_compared_as_far_as_the_lane_can_tell) {
    Outcome expected = {.ending = ENDING_ERROR, .status = 1, .error = ERROR_TYPE, .line = 4};
    /* Each differs from `expected` in what only the next precision tells. */
    const Outcome others[] = {
        [TELLS_STATUS] = {.ending = ENDING_EXIT, .status = 1},
        [TELLS_ERROR] = {.ending = ENDING_ERROR, .status = 1, .error = ERROR_ARITY, .line = 4},
        [TELLS_ERROR_KIND] = {.ending = ENDING_ERROR, .status = 1, .error = ERROR_TYPE, .line = 5},
    };
    for (Precision precision = 0; precision < COUNT_OF(others); precision++) {
        assert_int_equal(compare_outcomes(&expected, &others[precision], precision), VERDICT_AGREE);
        assert_int_equal(compare_outcomes(&expected, &others[precision], precision + 1),
                         VERDICT_WRONG);
    }
}

TEST(a_spent_budget_is_a_hang_unless_the_output_is_already_wrong) {
    Outcome expected = ended(ENDING_EXIT, "a\nb\n");
    assert_int_equal(verdict_on(expected, ended(ENDING_OUT_OF_STEPS, "a\n")), VERDICT_HANG);
    assert_int_equal(verdict_on(expected, ended(ENDING_OUT_OF_MEMORY, "a\nb\n")), VERDICT_HANG);
    assert_int_equal(verdict_on(expected, ended(ENDING_OUT_OF_STEPS, "x\n")), VERDICT_WRONG);
}

TEST(an_unfinished_reference_still_has_its_output_compared) {
    Outcome expected = ended(ENDING_OUT_OF_STEPS, "a\nb\n");
    assert_int_equal(verdict_on(expected, ended(ENDING_OUT_OF_STEPS, "a\n")), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_on(expected, ended(ENDING_EXIT, "a\nb\nc\n")), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_on(expected, ended(ENDING_EXIT, "a\n")), VERDICT_WRONG);
    assert_int_equal(verdict_on(expected, ended(ENDING_OUT_OF_STEPS, "a\nx\n")), VERDICT_WRONG);
}

TEST(the_table_names_the_first_differing_line_and_hides_escapes) {
    Outcome expected = ended(ENDING_EXIT, "a\nb\n");
    Outcome outcome = ended(ENDING_EXIT, "a\n\033[2J\xFF\n");
    expected.lane = TEXT("ref");
    outcome.lane = TEXT("other");
    outcome.verdict = VERDICT_WRONG;
    Buffer table = {0};
    lane_table_render(&expected, &(OutcomeList){&outcome, 1}, &table);
    assert_text_equal(
        buffer_text(&table),
        "  ref    expected   exit 0\n"
        "  other  wrong      exit 0; output line 2 is \"\\x1b[2J\\xff\", not \"b\"\n");
    buffer_destroy(&table);
}

TEST(any_bytes_survive_json) {
    Outcome outcome = {TEXT("lane"),
                       ENDING_ERROR,
                       1,
                       ERROR_DEPTH,
                       7,
                       2,
                       TEXT("\xFF\0\n"),
                       .verdict = VERDICT_WRONG};
    Arena arena = {0};
    json_t *json = outcome_to_json(&outcome);
    Outcome back;
    assert_true(outcome_from_json(&arena, json, &back));
    assert_int_equal(verdict_on(outcome, back), VERDICT_AGREE);
    json_decref(json);
    arena_destroy(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_and_status_must_match),
        cmocka_unit_test(an_error_is_compared_as_far_as_the_lane_can_tell),
        cmocka_unit_test(a_spent_budget_is_a_hang_unless_the_output_is_already_wrong),
        cmocka_unit_test(an_unfinished_reference_still_has_its_output_compared),
        cmocka_unit_test(the_table_names_the_first_differing_line_and_hides_escapes),
        cmocka_unit_test(any_bytes_survive_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
