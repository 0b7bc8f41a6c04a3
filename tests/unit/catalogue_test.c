/* The catalogue's entries agree with their reproducers, and take no more than they list. */
#include "oracle/hakorune/catalogue.h"

#include "oracle/hakorune/layout.h"
#include "oracle/hakorune/traits.h"
#include "tests/unit/testing.h"

static TextList traits_of_source(Arena *arena, Text source) {
    return traits_of(arena, &(Input){.source = source}, 100000);
}

/* The first entry that fits, or "". */
static void assert_named(const char *source, Part part, const char *code, const char *expected) {
    Arena arena = {0};
    TextList traits = traits_of_source(&arena, text_of(source));
    assert_false(traits_have(traits, TEXT("invalid")));
    const CatalogueEntry *entry = catalogue;
    while (entry->name && !catalogue_entry_fits(entry, part, text_of(code), traits)) {
        entry++;
    }
    assert_text_equal(text_of(entry->name ? entry->name : ""), expected);
    arena_destroy(&arena);
}

TEST(each_reproducer_has_what_its_entry_needs) {
    Arena arena = {0};
    for (const CatalogueEntry *entry = catalogue; entry->name; entry++) {
        CatalogueEntry lenient = {entry->name, ~0U, entry->needs, "*"};
        Text source = catalogue_reproducer(entry->name);
        if (!text_starts_with(source, TEXT("// ")) || !text_ends_with(source, TEXT("}\n")) ||
            !catalogue_entry_fits(&lenient, PART_VM, TEXT(""), traits_of_source(&arena, source))) {
            fail_msg("%s", entry->name);
        }
    }
    assert_int_equal(catalogue_reproducer("swap").length, 0);
    arena_destroy(&arena);
}

#define IN_LOOP(body) "  local a = 0 local b = 0 loop(b < 1) { " body " b = 1 } return a"

TEST(an_entry_takes_each_symptom_of_its_bug) {
    assert_named(IN_LOOP("local a = 1"), PART_LOWERING, "wrong", "shadow_leaks_out_of_loop");
    assert_named(IN_LOOP("if b { local a = 1 }"), PART_LOWERING, "undefined-value",
                 "shadow_leaks_out_of_loop");
    assert_named(IN_LOOP("local a = 1"), PART_PROGRAM_JSON, "wrong", "program_json_shadow_leaks");
}

TEST(another_trait_part_or_symptom_is_another_bug) {
    assert_named(IN_LOOP("a = b"), PART_VM, "wrong", "swap_in_loop");
    assert_named(IN_LOOP("a = b print(1 << a)"), PART_VM, "wrong", "");
    assert_named(IN_LOOP("a = b"), PART_OPTIMISER, "wrong", "");
    assert_named(IN_LOOP("a = 2"), PART_VM, "wrong", "");
    assert_named(IN_LOOP("print(a && b)"), PART_LOWERING, "wrong", "short_circuit_lost_in_loop");
    assert_named("  local a = 1 local b = 0 loop(true && b < a) { a = 0 } return a", PART_LOWERING,
                 "wrong", "loop_bound_read_once");
    assert_named("return 1.toString()", PART_VM, "Unknown method 'toString'",
                 "to_string_unknown_method");
    assert_named("return 1.toString()", PART_VM, "wrong", "");
}

TEST(a_near_miss_gets_a_hint) {
    Arena arena = {0};
    TextList near = traits_of_source(&arena, TEXT(IN_LOOP("a = b print(1 << a)")));
    const CatalogueEntry *nearest = catalogue_nearest(PART_VM, TEXT("wrong"), near);
    assert_string_equal(nearest ? nearest->name : "", "swap_in_loop");
    assert_null(catalogue_nearest(PART_OPTIMISER, TEXT("wrong"), near));
    TextList far = traits_of_source(&arena, TEXT(IN_LOOP("a = b print(!(1 << a) ? 1.5 : 2)")));
    assert_null(catalogue_nearest(PART_VM, TEXT("wrong"), far));
    arena_destroy(&arena);
}

TEST(the_usual_layout_is_given_only_where_it_is_another) {
    Arena arena = {0};
    assert_text_equal(in_usual_layout(&arena, TEXT("print( 1 ) // one")), "print(1)\n");
    assert_text_equal(in_usual_layout(&arena, TEXT("print(1)\n")), "");
    assert_text_equal(in_usual_layout(&arena, TEXT("print(")), "");
    assert_text_equal(in_usual_layout(&arena, TEXT("using \"a.hako\"\nprint( 1 )")), "");
    arena_destroy(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_reproducer_has_what_its_entry_needs),
        cmocka_unit_test(an_entry_takes_each_symptom_of_its_bug),
        cmocka_unit_test(another_trait_part_or_symptom_is_another_bug),
        cmocka_unit_test(a_near_miss_gets_a_hint),
        cmocka_unit_test(the_usual_layout_is_given_only_where_it_is_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
