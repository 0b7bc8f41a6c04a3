/* The catalogue's entries agree with their reproducers, and take no more than they list. */
#include "oracle/hakorune/catalogue.h"

#include "compiler/support/memory.h"
#include "compiler/syntax/parser.h"
#include "compiler/syntax/resolve.h"
#include "oracle/hakorune/layout.h"
#include "oracle/hakorune/messages.h"
#include "oracle/hakorune/recipes.h"
#include "oracle/hakorune/triggers.h"
#include "tests/unit/testing.h"

/* With its triggers, and `recipes`, which only upstream could tell. */
static TextList traits_of_source(Arena *arena, Text source, const char *recipes) {
    Traits traits = traits_of(arena, &(Input){.source = source}, 100000);
    assert_false(traits_have(traits.words, TEXT("invalid")));
    Compilation compilation = {0};
    Node *tree = parse_program(&compilation, TEXT(""), source);
    assert_non_null(resolve_program(&compilation, tree));
    traits_add_triggers(&traits, tree);
    compilation_destroy(&compilation);
    for (Text rest = text_of(recipes), recipe; text_next_piece(&rest, ' ', &recipe);) {
        traits_add(&traits, text_copy(arena, recipe).bytes);
    }
    return traits.words;
}

/* The name of the first entry that fits, or "". */
static Text first_fit(Part part, const char *code, TextList traits, uint32_t unlisted) {
    const CatalogueEntry *entry = catalogue;
    while (entry->name && !catalogue_entry_fits(entry, part, text_of(code), traits, unlisted)) {
        entry++;
    }
    return text_of(entry->name ? entry->name : "");
}

static void assert_planned(const char *source, const char *recipe, Part part, const char *code,
                           const char *expected) {
    Arena arena = {0};
    assert_text_equal(first_fit(part, code, traits_of_source(&arena, text_of(source), recipe), 0),
                      expected);
    arena_destroy(&arena);
}

static void assert_named(const char *source, Part part, const char *code, const char *expected) {
    assert_planned(source, "", part, code, expected);
}

/* Given the first recipe and part that the entry names, and its symptom. */
static bool takes_its_reproducer(const CatalogueEntry *entry) {
    Arena arena = {0};
    const char *needed = strstr(entry->needs, RECIPE_PREFIX);
    Text recipe = text_copy(&arena, needed ? (Text){needed, strcspn(needed, " |")} : TEXT(""));
    TextList traits = traits_of_source(&arena, catalogue_reproducer(entry->name), recipe.bytes);
    bool takes = text_is(first_fit((Part)__builtin_ctz(entry->parts),
                                   entry->symptom ? entry->symptom : "wrong", traits, 0),
                         entry->name);
    arena_destroy(&arena);
    return takes;
}

TEST(each_reproducer_goes_to_its_own_bug) {
    for (const CatalogueEntry *bug = catalogue; bug->name; bug++) {
        Text source = catalogue_reproducer(bug->name);
        assert_true(text_starts_with(source, TEXT("// ")) && text_ends_with(source, TEXT("}\n")));
        bool is_taken = false;
        for (const CatalogueEntry *entry = catalogue; entry->name; entry++) {
            is_taken |= strcmp(entry->name, bug->name) == 0 && takes_its_reproducer(entry);
        }
        if (!is_taken) {
            fail_msg("%s", bug->name);
        }
    }
    assert_int_equal(catalogue_reproducer("swap").length, 0);
}

#define IN_LOOP(body) "  local a = 0 local b = 0 loop(b < 1) { " body " b = 1 } return a"
#define IN_ENDLESS(body)                                                                           \
    "  local a = 0 loop(true) { if a == 2 { break } " body " a = a + 1 } return a"

TEST(an_entry_takes_each_symptom_of_its_bug) {
    assert_named(IN_LOOP("local a = 1"), PART_LOWERING, "wrong", "shadow_leaks_out_of_loop");
    assert_named(IN_LOOP("if b { local a = 1 }"), PART_LOWERING, "undefined-value",
                 "shadow_leaks_out_of_loop");
    assert_named(IN_LOOP("local a = ~0"), PART_LOWERING, "wrong", "shadow_leaks_out_of_loop");
    assert_named(IN_ENDLESS("a = 'é'.length()"), PART_VM, "hang", "string_length_in_bytes");
    assert_named(IN_LOOP("local a = 1"), PART_PROGRAM_JSON, "wrong", "program_json_shadow_leaks");
    static const char inner_step[] = IN_LOOP("loop(b < 1) { b = 1 }");
    assert_named(IN_LOOP("if false { break }"), PART_OPTIMISER, "hang", "and_in_header_bad_phi");
    assert_named(IN_LOOP("if a { break }"), PART_OPTIMISER, "hang", "");
    assert_named(IN_LOOP("if [].length() { break }"), PART_OPTIMISER, "hang", "");
    assert_planned(inner_step, GENERIC_V0, PART_LOWERING, "wrong", "inner_loop_result_not_bound");
    assert_planned(inner_step, GENERIC_V0, PART_LOWERING, "hang", "inner_loop_result_not_bound");
    assert_planned(inner_step, GENERIC_V0, PART_LOWERING, "phi-input", "");
}

TEST(what_only_makes_or_shows_a_value_does_not_split_a_bug) {
    static const char *const programs[] = {
        IN_ENDLESS("if a { print(0) }"), IN_ENDLESS("if a { [].push(0) }"),
        IN_ENDLESS("if a { new MapBox().set(0, 0) } else { print(''.trim()) }"),
        "box A { f() {} }" IN_ENDLESS("if a { new A().f() }")};
    for (size_t index = 0; index < COUNT_OF(programs); index++) {
        assert_planned(programs[index], ENDLESS, PART_LOWERING, "hang",
                       "loop_true_second_if_hangs");
    }
}

TEST(another_trait_part_or_symptom_is_another_bug) {
    assert_named(IN_LOOP("a = b"), PART_VM, "wrong", "swap_in_loop");
    assert_named(IN_LOOP("a = b print(1 << a)"), PART_VM, "wrong", "");
    assert_named(IN_LOOP("a = b"), PART_OPTIMISER, "wrong", "");
    assert_named(IN_LOOP("a = 2"), PART_VM, "wrong", "");
    assert_named(IN_LOOP("a = 2"), PART_FAST_VM, "wrong", "");
    assert_named("static box Main { f() {} main() { me.f() } }", PART_LOWERING, "wrong", "");
    assert_named("print([0].get(0))", PART_MIR_JSON, "wrong", "");
    assert_named("return 1.toString()", PART_VM, "Unknown method 'toString'",
                 "to_string_unknown_method");
    assert_named("return 1.toString()", PART_VM, "wrong", "");
}

TEST(an_arm_may_rebind_a_variable_by_branching) {
    assert_named(" local a = 0 print(match 1 { 0 => a ? 0 : 1, _ => 0 })", PART_LOWERING, "wrong",
                 "match_arm_assignment_not_merged");
    assert_named(" local a = 0 print(match a ? 0 : 1 { 0 => a, _ => 0 })", PART_LOWERING, "wrong",
                 "");
}

TEST(a_copy_is_a_swap_unless_arithmetic_reads_a_select_or_a_call) {
    assert_named(IN_LOOP("a = { print(a) b }"), PART_VM, "wrong", "swap_in_loop");
    assert_named(IN_LOOP("a = { print(b) 1 }"), PART_VM, "wrong", "");
    assert_named(IN_LOOP("a = b print([a].get(0))"), PART_FAST_VM, "wrong", "swap_in_loop");
    assert_named(IN_LOOP("a = b print(1 + [a].get(0))"), PART_FAST_VM, "wrong",
                 "fast_stale_call_result");
    assert_named(IN_LOOP("if true { a = b } print(a)"), PART_FAST_VM, "wrong", "swap_in_loop");
    assert_named(IN_LOOP("if true { a = b } print(a + 1)"), PART_FAST_VM, "wrong",
                 "fast_stale_call_result");
}

TEST(another_recipe_is_another_bug) {
    static const char source[] = IN_LOOP("if true { if b { a = 1 } if a { break } }");
    assert_planned(source, GENERIC_V1, PART_LOWERING, "wrong", "assignment_before_break_lost");
    assert_planned(source, BREAK_TEMPLATE, PART_LOWERING, "wrong",
                   "break_arm_assigns_wrong_variable");
    assert_planned(source, WITH_JUMPS, PART_LOWERING, "wrong", "");
}

TEST(triggers_tell_apart_the_bugs_of_one_recipe) {
    static const char *const cases[][3] = {
        {IN_LOOP("print(a && b)"), "wrong", "short_circuit_lost_in_loop"},
        {IN_LOOP("if a || b { a = [] } else { break }"), "undefined-value",
         "or_in_loop_undefined_value"},
        {IN_LOOP("if a || b { print(0) }"), "wrong", ""},
        {IN_LOOP("print(!a)"), "wrong", "not_in_loop_ignores_truthiness"},
        {IN_LOOP("if !a { a = 1 }"), "wrong", "not_in_loop_ignores_truthiness"},
        {IN_LOOP("if b { if !a { a = 1 } }"), "wrong", "negated_if_in_loop_drops_assignment"},
        {IN_LOOP("if true { b = 1 a = 0 + b }"), "wrong", "if_in_loop_reads_old_value"},
        {IN_LOOP("if true { a = 0 + b b = 1 }"), "wrong", ""},
        {IN_LOOP("if a { a = 1 } else { break }"), "wrong", ""},
        {IN_LOOP("if a { a = 0 - '' }"), "wrong", "if_in_loop_runs_untaken_arm"},
        {IN_LOOP("if a { a = null + 0 }"), "wrong", "if_in_loop_runs_untaken_arm"},
        {IN_LOOP("if a { a = null + '' }"), "wrong", ""},
        {IN_LOOP("loop(true) { a = 1 if a { break } }"), "wrong", "loop_true_exit_reads_old_value"},
        {IN_LOOP("a = 1 if a { break } loop(true) { break }"), "wrong",
         "assignment_before_break_lost"},
        {IN_LOOP("loop(true) { if a { break } if b { print(0) } a = 1 }"), "hang",
         "loop_true_second_if_hangs"},
        {IN_LOOP("if b { print(0) } loop(true) { if a { break } a = 1 }"), "hang", ""},
        {IN_LOOP("if a { continue }"), "wrong", "continue_runs_last_assignment"},
        {"  local a = 0 loop(a < 1) { if true { a = 1 continue } } return a", "hang",
         "continue_update_lost"},
        {"  local a = 0 loop(a < 2) { if true { a = a + 1 } else { break } } return a", "wrong",
         "conditional_step_runs_twice"},
        {"  local a = 1 local b = 0 loop(true && b < a) { a = 0 } return a", "wrong",
         "loop_bound_read_once"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_planned(cases[index][0], GENERIC_V1, PART_LOWERING, cases[index][1],
                       cases[index][2]);
    }
}

static void assert_signature_names(const char *source, bool blames_lowering, const char *expected) {
    Arena arena = {0};
    TextList named =
        traits_to_name(&arena, traits_of_source(&arena, text_of(source), ""), blames_lowering);
    Buffer joined = {.arena = &arena};
    for (uint32_t index = 0; index < named.count; index++) {
        buffer_format(&joined, "%s ", named.items[index].bytes);
    }
    assert_text_equal(buffer_text(&joined), expected);
    arena_destroy(&arena);
}

TEST(a_plain_signature_names_the_weightiest_traits) {
    assert_signature_names(IN_LOOP("if a { [].push(1.5) }"), true, "float loop ");
    assert_signature_names(IN_LOOP("if a { [].push(1.5) }"), false, "array float loop push ");
    assert_signature_names(IN_LOOP("if a { [].push(0) }"), true, "loop loop-if ");
    assert_signature_names(IN_LOOP("[].push(0)"), true, "array loop push ");
    assert_signature_names(IN_LOOP("if a { print(0) }"), false, "loop loop-if ");
}

TEST(a_near_miss_has_one_trait_too_many) {
    Arena arena = {0};
    TextList near = traits_of_source(&arena, TEXT(IN_LOOP("a = b print(1 << a)")), "");
    assert_text_equal(first_fit(PART_VM, "wrong", near, 1), "swap_in_loop");
    assert_text_equal(first_fit(PART_OPTIMISER, "wrong", near, 1), "");
    assert_text_equal(first_fit(PART_PROGRAM_JSON, "unterminated block",
                                traits_of_source(&arena, TEXT("print(1 << 1)"), ""), 1),
                      "");
    TextList far = traits_of_source(&arena, TEXT(IN_LOOP("a = b print((1 << a) + 1.5)")), "");
    assert_text_equal(first_fit(PART_VM, "wrong", far, 1), "");
    arena_destroy(&arena);
}

TEST(recipes_are_read_from_the_trace) {
    Arena arena = {0};
    Text trace = TEXT("[DEBUG] other\n[DEBUG] [recipe:compose] route=generic_loop_v1 path=direct\n"
                      "[DEBUG] [recipe:compose] route=loop_break\nmore words");
    assert_text_equal(hakorune_recipes(&arena, trace), "generic_loop_v1\nloop_break\n");
    assert_text_equal(hakorune_recipes(&arena, TEXT("")), "");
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
        cmocka_unit_test(each_reproducer_goes_to_its_own_bug),
        cmocka_unit_test(what_only_makes_or_shows_a_value_does_not_split_a_bug),
        cmocka_unit_test(an_arm_may_rebind_a_variable_by_branching),
        cmocka_unit_test(a_copy_is_a_swap_unless_arithmetic_reads_a_select_or_a_call),
        cmocka_unit_test(another_recipe_is_another_bug),
        cmocka_unit_test(triggers_tell_apart_the_bugs_of_one_recipe),
        cmocka_unit_test(a_plain_signature_names_the_weightiest_traits),
        cmocka_unit_test(recipes_are_read_from_the_trace),
        cmocka_unit_test(an_entry_takes_each_symptom_of_its_bug),
        cmocka_unit_test(another_trait_part_or_symptom_is_another_bug),
        cmocka_unit_test(a_near_miss_has_one_trait_too_many),
        cmocka_unit_test(the_usual_layout_is_given_only_where_it_is_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
