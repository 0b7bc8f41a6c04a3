/* The runtime by itself: Float text, Strings, Maps, budgets and the collector. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/runtime/array.h"
#include "compiler/runtime/float_text.h"
#include "compiler/runtime/map.h"
#include "compiler/support/random.h"
#include "tests/unit/testing.h"

enum { MEGABYTE = 1024 * 1024 };

typedef struct {
    Compilation compilation;
    Runtime *runtime;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = memory_allocate(sizeof *fixture);
    fixture->runtime = runtime_create();
    *state = fixture;
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    runtime_destroy(fixture->runtime);
    compilation_destroy(&fixture->compilation);
    free(fixture);
    return 0;
}

static Runtime *begin(void **state, uint64_t steps, uint64_t memory, bool stress) {
    Fixture *fixture = *state;
    RunRequest request = {.budget = {steps, memory, UNLIMITED}, .gc_stress = stress};
    runtime_begin(fixture->runtime, &fixture->compilation, &request, true);
    return fixture->runtime;
}

static Value add(Runtime *runtime, Value left, Value right) {
    Value sum;
    assert_true(runtime_binary(runtime, OPERATOR_ADD, left, right, &sum));
    return sum;
}

static void assert_float_text(double value, const char *expected) {
    Buffer buffer = {0};
    buffer_append_float(&buffer, value);
    assert_text_equal(buffer_text(&buffer), expected);
    buffer_destroy(&buffer);
}

TEST(floats_have_their_known_texts) {
    assert_float_text(0.0, "0");
    assert_float_text(-0.0, "-0");
    assert_float_text(1e-8, "0.00000001");
    assert_float_text(0.1 + 0.2, "0.30000000000000004");
    assert_float_text(123456789012345678.0, "123456789012345680");
    assert_float_text(1e23, "100000000000000000000000");
    /* The closest 16 digits, ...801, lie outside the narrow interval below this power of two. */
    assert_float_text(0x1p-44, "0.00000000000005684341886080802");
    assert_float_text(0x1p50 + 0.25, "1125899906842624.2");
    assert_float_text(-INFINITY, "-inf");
    assert_float_text(-NAN, "NaN");
}

/* The text reads back, and does not once its last digit is rounded away in either direction. */
static void assert_shortest(double value) {
    Buffer buffer = {0};
    buffer_append_float(&buffer, value);
    Text text = buffer_text(&buffer);
    assert_true(strtod(text.bytes, NULL) == value);
    size_t last = text.length - 1;
    int exponent = 0;
    for (; text.bytes[last] == '0'; last--) {
        exponent++;
    }
    const char *point = strchr(text.bytes, '.');
    exponent -= point ? (int)(text.bytes + last - point) : 0;
    unsigned long long shorter = 0;
    for (size_t index = 0; index < last; index++) {
        shorter = text.bytes[index] == '.' ? shorter : shorter * 10 + (text.bytes[index] - '0');
    }
    for (unsigned up = 0; shorter && up < 2; up++) {
        char candidate[64];
        snprintf(candidate, sizeof candidate, "%llue%d", shorter + up, exponent + 1);
        assert_true(strtod(candidate, NULL) != value);
    }
    buffer_destroy(&buffer);
}

TEST(float_texts_are_the_shortest) {
    for (int exponent = -1073; exponent < 1024; exponent++) {
        assert_shortest(ldexp(1, exponent));
        assert_shortest(nextafter(ldexp(1, exponent), 0));
    }
    Random random = {1};
    for (int round = 0; round < 5000; round++) {
        assert_shortest(
            ldexp((double)(random_next(&random) | 1), (int)random_below(&random, 200) - 150));
        assert_shortest((random_below(&random, 1000000) + 1) / 1000.0);
    }
}

TEST(appending_and_indexing_cost_what_they_touch) {
    enum { ROUNDS = 50000 };
    Runtime *runtime = begin(state, ROUNDS * 60, UNLIMITED, false);
    Value piece = runtime_new_string(runtime, TEXT("aé日😀"));
    Value text = piece;
    for (int64_t round = 1; round < ROUNDS; round++) {
        text = add(runtime, text, piece);
        int64_t position = round / 2 * 4 + 2;
        String *character = string_slice(runtime, as_string(text), position, position + 1);
        assert_text_equal(string_text(character), "日");
    }
    assert_int_equal(as_string(text)->length, ROUNDS * 4);
}

TEST(two_appends_to_one_string_stay_apart) {
    Runtime *runtime = begin(state, UNLIMITED, UNLIMITED, false);
    Value stem = runtime_new_string(runtime, TEXT(""));
    for (int round = 0; round < 100; round++) {
        stem = add(runtime, stem, value_int(0));
    }
    Value first = add(runtime, stem, value_int(1));
    Value second = add(runtime, stem, value_int(2));
    assert_true(text_ends_with(runtime_string_text(first), TEXT("01")));
    assert_true(text_ends_with(runtime_string_text(second), TEXT("02")));
    assert_int_equal(runtime_string_text(stem).length, 100);
}

TEST(a_map_follows_its_model_whatever_the_kind_of_key) {
    enum { KEYS = 300 };
    Runtime *runtime = begin(state, UNLIMITED, UNLIMITED, false);
    Map *map = as_map(runtime_new_map(runtime));
    int64_t model[KEYS] = {0};
    Random random = {2};
    for (int64_t round = 1; round < 20000; round++) {
        uint32_t slot = random_below(&random, KEYS);
        int64_t number = (int64_t)slot / 2 - 50;
        Value text = add(runtime, runtime_new_string(runtime, slot % 2 ? TEXT("0") : TEXT("")),
                         value_int(number));
        Value spellings[] = {text, value_int(number), value_float((double)number)};
        Value key = spellings[slot % 2 ? 0 : random_below(&random, 3)];
        const MapEntry *found = map_lookup(runtime, map, key);
        assert_int_equal(found ? entry_value(found).integer : 0, model[slot]);
        model[slot] = random_below(&random, 2) ? round : 0;
        if (model[slot]) {
            assert_true(map_set(runtime, map, key, value_int(round)));
        } else {
            map_remove(runtime, map, key);
        }
    }
}

TEST(a_map_keeps_its_keys_as_it_changes_form) {
    Runtime *runtime = begin(state, UNLIMITED, UNLIMITED, false);
    Map *map = as_map(runtime_new_map(runtime));
    for (int64_t key = 999; key >= 0; key--) {
        assert_true(map_set(runtime, map, value_int(key), value_int(key + 1)));
    }
    assert_false(map->is_hashed);
    map_remove(runtime, map, value_int(500));
    assert_null(map_lookup(runtime, map, value_int(500)));
    assert_null(map_lookup(runtime, map, value_int(-1)));
    assert_true(map_set(runtime, map, value_bool(true), value_null()));
    assert_true(map->is_hashed);
    for (int64_t key = 0; key < 1000; key++) {
        assert_int_equal(map_get(runtime, map, value_int(key)).integer, key == 500 ? 0 : key + 1);
    }
}

TEST(a_doubling_string_stops_at_the_memory_budget) {
    Runtime *runtime = begin(state, UNLIMITED, MEGABYTE, false);
    Value text = runtime_new_string(runtime, TEXT("ab"));
    while (runtime_binary(runtime, OPERATOR_ADD, text, text, &text)) {
        assert_in_range(runtime_string_text(text).length, 4, 2 * MEGABYTE);
    }
    assert_int_equal(runtime_result(runtime).ending, RUN_OUT_OF_MEMORY);
}

static RunEnding write_exponential_array(Runtime *runtime) {
    Value array = value_int(1);
    for (int level = 0; level < 60; level++) {
        array = runtime_new_array(runtime, (Value[]){array, array}, 2);
    }
    assert_false(runtime_text(runtime, array, &array));
    return runtime_result(runtime).ending;
}

TEST(an_exponential_text_stops_at_either_budget) {
    assert_int_equal(write_exponential_array(begin(state, 100000, UNLIMITED, false)),
                     RUN_OUT_OF_STEPS);
    assert_int_equal(write_exponential_array(begin(state, UNLIMITED, 100000, false)),
                     RUN_OUT_OF_MEMORY);
}

TEST(deep_and_cyclic_data_is_marked_and_written) {
    enum { DEPTH = 500000 };
    Runtime *runtime = begin(state, UNLIMITED, UNLIMITED, false);
    Value innermost = runtime_new_array(runtime, NULL, 0);
    Value outermost = innermost;
    for (int level = 1; level < DEPTH; level++) {
        outermost = runtime_new_array(runtime, &outermost, 1);
    }
    assert_true(array_push(runtime, as_array(innermost), outermost));
    assert_true(runtime_collect(runtime, &outermost, 1));
    Value text;
    assert_true(runtime_text(runtime, outermost, &text));
    assert_int_equal(runtime_string_text(text).length, DEPTH * 2 + strlen("[...]"));
}

static RunEnding store_in_old_map(Runtime *runtime, bool with_barrier) {
    Value map = runtime_new_map(runtime);
    assert_true(runtime_collect(runtime, &map, 1));
    Value young = runtime_new_array(runtime, NULL, 0);
    if (with_barrier) {
        write_barrier(runtime, map.object, young.object);
    }
    assert_true(runtime_set_index(runtime, map, runtime_new_string(runtime, TEXT("key")), young));
    for (int safepoint = 0; safepoint < 20 && runtime_collect(runtime, &map, 1); safepoint++) {
        assert_non_null(map_lookup(runtime, as_map(map), runtime_new_string(runtime, TEXT("key"))));
    }
    return runtime_result(runtime).ending;
}

TEST(stress_finds_a_missing_barrier) {
    assert_int_equal(store_in_old_map(begin(state, UNLIMITED, UNLIMITED, true), true), RUN_EXITED);
    assert_int_equal(store_in_old_map(begin(state, UNLIMITED, UNLIMITED, true), false), RUN_FAULT);
}

TEST(stress_finds_a_missing_root) {
    Runtime *runtime = begin(state, UNLIMITED, UNLIMITED, true);
    Value forgotten = runtime_new_string(runtime, TEXT("forgotten"));
    assert_true(runtime_collect(runtime, NULL, 0));
    assert_text_equal(runtime_string_text(forgotten), "<freed>");
    assert_false(runtime_print(runtime, forgotten));
    assert_int_equal(runtime_result(runtime).ending, RUN_FAULT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_have_their_known_texts),
        cmocka_unit_test(float_texts_are_the_shortest),
        cmocka_unit_test(appending_and_indexing_cost_what_they_touch),
        cmocka_unit_test(two_appends_to_one_string_stay_apart),
        cmocka_unit_test(a_map_follows_its_model_whatever_the_kind_of_key),
        cmocka_unit_test(a_map_keeps_its_keys_as_it_changes_form),
        cmocka_unit_test(a_doubling_string_stops_at_the_memory_budget),
        cmocka_unit_test(an_exponential_text_stops_at_either_budget),
        cmocka_unit_test(deep_and_cyclic_data_is_marked_and_written),
        cmocka_unit_test(stress_finds_a_missing_barrier),
        cmocka_unit_test(stress_finds_a_missing_root),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
