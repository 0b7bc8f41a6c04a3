/* What lowering makes of loops and `if`s, as the dumps and both routes' MIR show it. */
#include <ctype.h>
#include <stdio.h>

#include "compiler/mir/verify.h"
#include "compiler/normal/normal.h"
#include "compiler/support/file.h"
#include "tests/unit/join_testing.h"

static Compilation compilation;

static JoinModule *lower_body(const char *body) {
    compilation_reset(&compilation);
    return lower_text(&compilation,
                      text_format(&compilation.arena, "function f(s, n, i, r) {\n%s\n}", body),
                      true);
}

static Text dump(const JoinModule *module) {
    Buffer out = {.arena = &compilation.arena};
    join_print(module, &out);
    return buffer_text(&out);
}

static Text explanation(const JoinModule *module, bool as_json) {
    Buffer out = {.arena = &compilation.arena};
    join_print_shapes(module, as_json, &out);
    return buffer_text(&out);
}

static Text read_shape_program(const char *name) {
    Text path =
        text_format(&compilation.arena, "%s/corpus/programs/shapes/%s.hako", PROJECT_ROOT, name);
    Text source = {0};
    Text error = {0};
    assert_true(file_read(&compilation.arena, path.bytes, &source, &error));
    return source;
}

static bool is_given_by_the_language(Text word) {
    static const char words[] = " static box local loop if else break return me print length "
                                "substring charAt indexOf get ";
    return text_contains(text_of(words),
                         text_format(&compilation.arena, " %.*s ", TEXT_ARGUMENTS(word)));
}

/* Each identifier becomes its hash. */
static Text rename_everything(Text source) {
    Buffer out = {.arena = &compilation.arena};
    bool in_string = false;
    for (size_t start = 0, end = 0; start < source.length; start = end) {
        while (end < source.length && (isalpha(source.bytes[end]) || source.bytes[end] == '_')) {
            end++;
        }
        bool is_word = end > start;
        end += !is_word;
        Text piece = text_slice(source, start, end);
        in_string ^= text_is(piece, "\"");
        if (is_word && !in_string && !is_given_by_the_language(piece)) {
            buffer_format(&out, "x%u", (unsigned)text_hash(piece));
        } else {
            buffer_append(&out, piece);
        }
    }
    return buffer_text(&out);
}

TEST(shapes_depend_on_structure_and_not_on_names) {
    static const struct {
        const char *program;
        LoopShape shape;
    } cases[] = {
        {"skip_whitespace", SHAPE_TRIM},
        {"trim_end_char_at", SHAPE_TRIM},
        {"parse_number", SHAPE_PARSE_NUMBER},
        {"atoi", SHAPE_ATOI},
        {"atof", SHAPE_ATOF},
        {"near_atoi_past_end", SHAPE_ATOI},
        {"near_trim_counts", SHAPE_GENERAL},
        {"general_misnamed", SHAPE_GENERAL},
        {"general_array_search", SHAPE_GENERAL},
    };
    for (size_t index = 0; index < 2 * COUNT_OF(cases); index++) {
        compilation_reset(&compilation);
        Text source = read_shape_program(cases[index / 2].program);
        if (index % 2) {
            source = rename_everything(source);
            assert_false(text_contains(source, TEXT("Main")));
        }
        const JoinModule *module = lower_text(&compilation, source, true);
        LoopShape shape = cases[index / 2].shape;
        assert_int_equal(join_loop_census(module).shapes, 1 << shape);
        assert_int_equal(text_contains(dump(module), TEXT("#scan_")), shape != SHAPE_GENERAL);
    }
}

TEST(promotions_show_in_the_dump_unless_shapes_are_off) {
    static const char *const cases[][2] = {
        {"skip_whitespace", "unless is_ch_match."},
        {"trim_end_char_at", "#scan_backward"},
        {"parse_number", "unless is_digit_pos."},
        {"atoi", "digit_value."},
        {"atof", "#accumulate"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        compilation_reset(&compilation);
        Text source = read_shape_program(cases[index][0]);
        assert_text_contains(dump(lower_text(&compilation, source, true)), cases[index][1]);
        assert_false(
            text_contains(dump(lower_text(&compilation, source, false)), text_of(cases[index][1])));
    }
}

TEST(loops_are_explained) {
    static const char *const cases[][2] = {
        {"loop(i < n) { i += 1 }", "\"pattern\":1"},
        {"loop(i < n) { if s { break } i += 1 }", "\"pattern\":2"},
        {"loop(i < n) { if s { r = 1 } i += 1 }", "\"pattern\":3"},
        {"loop(i < n) { i += 1 if s { continue } if r { break } }", "\"pattern\":4"},
        {"loop(true) { if s { continue } break }", "\"pattern\":5"},
        {"loop(i < n) { loop(s) { break } i += 1 }", "\"line\":2,\"pattern\":1"},
        {"loop(i < n) { local t = 1 t = 2 r = r * 10 + i i += 1 }", "\"carriers\":[\"r\",\"i\"]"},
        {"loop(i < n) { r = r * 10 + i i += 1 }", "\"r\":\"NumberAccumulation\""},
        {"loop(i < n) { local t = s.get(i) if t { break } i += 1 }",
         "{\"i\":\"LoopParam\",\"n\":\"OuterLocal\",\"t\":\"LoopBodyLocal\"}"},
        {"loop(i < n) { local t = s.get(i) if r { break } i += 1 }", "\"init-first\""},
        {"loop(i < n) { local t = i if r { break } i += t }",
         "\"standard\",\"steps\":[\"HeaderCond\",\"BreakCheck\",\"BodyInit\",\"Updates\","
         "\"Tail\"]"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_text_contains(explanation(lower_body(cases[index][0]), true), cases[index][1]);
    }
}

TEST(other_spellings_of_trim_are_recognised) {
    static const char *const loops[] = {
        "loop(i < n && (s.charAt(i) == ' ' || s.charAt(i) == ';')) { i = i + 1 }",
        "loop(i < n) { if s.charAt(i) == ' ' || s.charAt(i) == 'ab' { i += 1 } else { break } }",
        "loop(i < n) { local c = s.charAt(i) if '0' <= c && c <= '9' { i += 1 } else { break } }",
        "while i > n { if s.substring(i - 1, i) == ' ' { i -= 1 continue } break }",
        "loop(i < n) { local on = 0 if s.charAt(i) == ' ' { on = 1 } if on != 1 { break } i += 1 }",
    };
    for (size_t index = 0; index < COUNT_OF(loops); index++) {
        assert_int_equal(join_loop_census(lower_body(loops[index])).shapes, 1 << SHAPE_TRIM);
    }
}

TEST(near_misses_say_why) {
    static const char *const cases[][2] = {
        {"if s.charAt(i) != ' ' { break } i += 2", "does not move by one"},
        {"if s.charAt(i) != '' { break } i += 1", "no string literal"},
        {"if s.substring(i, i + 2) != ' ' { break } i += 1", "exactly the character"},
        {"r += 1 if s.charAt(i) != ' ' { break } i += 1", "before a test"},
        {"if s.charAt(i) != ' ' { break } i += 1 n -= 1", "limit may change"},
        {"if s.charAt(i) != ' ' { break } i += 1 s = s + 'x'", "text that it reads may change"},
        {"if s.charAt(i) != ' ' { break } i += 1 r = r + s.charAt(i)", "after its index has moved"},
        {"if '01'.indexOf(s.charAt(i)) <= 0 { break } i += 1", "`indexOf(ch) < 0`"},
        {"if s.charAt(i) != ' ' { break } print(i) i += 1", "a statement is not"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        char body[128];
        snprintf(body, sizeof body, "loop(i < n) { %s }", cases[index][0]);
        assert_text_contains(explanation(lower_body(body), false), cases[index][1]);
    }
}

TEST(merges_are_formed_only_where_sound) {
    static const struct {
        const char *body;
        const char *form;
        bool is_formed;
    } cases[] = {
        {"return s ? n : 1", "select(", true},
        {"if s { r = n } else { r = 2 }", "select(", true},
        {"local t = 0 for k in 0..n { if s { t += k } }", "select(", true},
        {"local t = 0 for k in 0..n { if s { t += k } t = t + r }", "select(", false},
        {"if s { r = n + 1 }", "select(", false},
        {"local d = 0 if s { r = 1 / d }", "select(", false},
        {"if (n = s) { r = n }", "select(", false},
        {"if s { r = n i = 1 }", " IfMerge", true},
        {"if s { r = n i = r }", " IfMerge", false},
        {"if s { if n == 1 { r = 1 } }", "NestedIfMerge", true},
        {"if s { if n < 1 { r = 1 } }", "NestedIfMerge", false},
        {"if s { r.push(n) }", "ConditionalMethodCall", true},
        {"if s { r.push(n + 1) }", "ConditionalMethodCall", false},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Text text = dump(lower_body(cases[index].body));
        if (text_contains(text, text_of(cases[index].form)) != cases[index].is_formed) {
            fail_msg("%s gave\n%s", cases[index].body, text.bytes);
        }
    }
}

static uint32_t count_phis(const MirModule *module) {
    assert_true(mir_verify(module));
    const MirFunction *function = module->functions.items[0];
    uint32_t count = 0;
    for (MirBlockId block = 1; block < function->blocks.count; block++) {
        count += mir_phi_count(function, block);
    }
    return count;
}

TEST(both_routes_make_only_the_phis_that_are_needed) {
    static const struct {
        const char *body;
        uint32_t phi_count;
    } cases[] = {
        {"if s { print(n) } return n", 0},
        {"loop(i < n) { r = r + s  i += 1 } return r", 2},
        {"loop(i < n) { if s { break } i += 1 } return i", 1},
        {"loop(i < n) { i += 1 if s { break } } return i", 2},
        {"loop(i < n) { loop(r < s) { r += i } i += 1 } return r", 3},
        {"return s ? f(s, n, i, r) : n", 1},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const JoinModule *module = lower_body(cases[index].body);
        assert_int_equal(count_phis(join_to_mir(module)), cases[index].phi_count);
        assert_int_equal(count_phis(normal_to_mir(normalize(module))), cases[index].phi_count);
    }
}

TEST(normalized_functions_are_closed) {
    Buffer out = {0};
    normal_print(normalize(lower_body("loop(i < n) { i += 1 } return r")), &out);
    assert_text_contains(buffer_text(&out), "fn loop_step#2 EnvLayout(i.4, n.1, r.3)\n"
                                            "    Let v5 = lt(i.4, n.1)\n"
                                            "    If v5 then rest#3(n.1, r.3, i.4) "
                                            "else k_exit#4(i.4, r.3)\n");
    buffer_destroy(&out);
}

TEST(nested_cleanups_are_written_once) {
    enum { LEVELS = 20, MOST_INSTRUCTIONS_A_LEVEL = 40 };
    Buffer body = {0};
    buffer_append_string(&body, "loop(i) {");
    for (int level = 0; level < LEVELS; level++) {
        buffer_append_string(&body, " fini { print(s) } if s { break } if n { return 1 }");
    }
    buffer_append_string(&body, "}");
    const JoinModule *module = lower_body(buffer_text(&body).bytes);
    assert_in_range(module->functions.items[0]->instructions.count, LEVELS,
                    LEVELS * MOST_INSTRUCTIONS_A_LEVEL);
    buffer_destroy(&body);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_depend_on_structure_and_not_on_names),
        cmocka_unit_test(promotions_show_in_the_dump_unless_shapes_are_off),
        cmocka_unit_test(loops_are_explained),
        cmocka_unit_test(other_spellings_of_trim_are_recognised),
        cmocka_unit_test(near_misses_say_why),
        cmocka_unit_test(merges_are_formed_only_where_sound),
        cmocka_unit_test(both_routes_make_only_the_phis_that_are_needed),
        cmocka_unit_test(normalized_functions_are_closed),
        cmocka_unit_test(nested_cleanups_are_written_once),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    compilation_destroy(&compilation);
    return failures;
}
