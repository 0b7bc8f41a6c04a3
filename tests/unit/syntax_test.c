/* The parser and name resolution: what they reject, where, and the shape of what they accept. */
#include "compiler/support/limits.h"
#include "compiler/syntax/parser.h"
#include "compiler/syntax/printer.h"
#include "compiler/syntax/resolve.h"
#include "oracle/stack.h"
#include "tests/unit/testing.h"

static Compilation compilation;

static Program *compile(Text source) {
    compilation_reset(&compilation);
    Node *tree = parse_program(&compilation, TEXT(""), source);
    return tree ? resolve_program(&compilation, tree) : NULL;
}

static Text rendered_error(Text source) {
    assert_null(compile(source));
    Buffer text = {.arena = &compilation.arena};
    diagnostic_render(&compilation, &compilation.error, &text);
    return buffer_text(&text);
}

TEST(errors_name_their_cause_and_place) {
    static const char *const cases[][2] = {
        {"print(1 +)", ":1:10: error: expected an expression, but found `)`"},
        {"if 1 {\n  print(1)", ":1:6: error: this bracket is never closed by a `}`"},
        {"print('a\\')", ":1:7: error: this string is never closed"},
        {"1\n/* /* *", ":2:1: error: this comment is never closed"},
        {"9223372036854775808", ":1:1: error: this integer is above"},
        {"\"é\" é", ":1:5: error: unexpected character U+00E9"},
        {"local a = [1 2]", ":1:14: error: expected `,` or `]`, but found a number"},
        {"local a\na.new", ":2:3: error: expected a name, but found the reserved word `new`"},
        {"1 + 2 = 3", ":1:7: error: only a variable, a field or an element can be assigned"},
        {"local a\na?.b = 1", ":2:6: error: only a variable"},
        {"1 |> 2", ":1:3: error: `|>` must be followed by a call"},
        {"match 1 { -1 => 2, _ => 3 }", ":1:11: error: expected a pattern"},
        {"match 1 { _ if 1 => 2 }", ":1:1: error: this `match` needs a `_` arm"},
        {"print(1) using a", ":1:10: error: an import takes a line of its own"},
        {"local x, y, x", ":1:13: error: `x` is already declared in this block"},
        {"local x = x", ":1:11: error: `x` is not declared"},
        {"{ local a } cleanup { a }", ":1:23: error: `a` is not declared"},
        {"box B {}\nprint(B)", ":2:7: error: `B` is not a static box"},
        {"env.a.b.c()", ":1:1: error: `env` is not declared"},
        {"while { break } {}", ":1:9: error: `break` is outside a loop"},
        {"box B { f: T = { return 1 } }", "`return` cannot leave a field's initial value"},
        {"box B { f() { g } }\nbox B {}", ":1:15: error: `g` is not declared"},
        {"print(f()?)",
         ":1:10: error: this `?` has no `a : b` after it; postfix `?` is unsupported"},
        {"throw 1", "`throw` is unsupported"},
        {"enum E {}", "`enum` is unsupported"},
        {"interface box I {}", "`interface` is unsupported"},
        {"import a", "`import` is unsupported"},
        {"outbox a", "`outbox` is unsupported"},
        {"global a = 1", "`global` is unsupported"},
        {"singleton box S {}", "`singleton` is unsupported"},
        {"box B { init { weak a } }", "`weak` is unsupported"},
        {"box B { static {} }", "a `static { }` block is unsupported"},
        {"box B { fini() {} }", "a `fini()` method is unsupported"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_text_contains(rendered_error(text_of(cases[index][0])), cases[index][1]);
    }
}

TEST(an_error_shows_its_line_with_a_caret) {
    assert_text_equal(rendered_error(TEXT("local a\r\n\tprint(a + b)\r\n")),
                      ":2:12: error: `b` is not declared\n"
                      "    \tprint(a + b)\n"
                      "    \t          ^\n");
}

TEST(the_tree_follows_precedence_and_line_breaks) {
    Program *program = compile(TEXT("1 + 2 << 3\n- 4\n['a']"));
    Buffer text = {.arena = &compilation.arena};
    print_tree(program->tree, &text);
    assert_text_equal(buffer_text(&text), "program @1\n"
                                          "  expression @2\n"
                                          "    binary - @2\n"
                                          "      binary + @1\n"
                                          "        int 1 @1\n"
                                          "        binary << @1\n"
                                          "          int 2 @1\n"
                                          "          int 3 @1\n"
                                          "      int 4 @2\n"
                                          "  expression @3\n"
                                          "    array @3\n"
                                          "      string \"a\" @3\n");
}

/* Compiles `opening` `count` times, `middle`, and `closing` as often. */
static bool nest(const char *opening, const char *middle, const char *closing, uint32_t count) {
    Buffer source = {0};
    for (uint32_t index = 0; index <= 2 * count; index++) {
        buffer_append_string(&source, index < count ? opening : index == count ? middle : closing);
    }
    bool compiled = compile(buffer_text(&source));
    buffer_destroy(&source);
    return compiled;
}

TEST(every_kind_of_nesting_is_limited) {
    static const char *const shapes[][3] = {
        {"(", "1", ")"},        {"[", "1", "]"},
        {"{", "", "}"},         {"-", "1", ""},
        {"", "1", "+1"},        {"", "1", ".a"},
        {"1?1:", "1", ""},      {"if 1 {} else ", "{}", ""},
        {"", "1", "|> exit()"}, {"match ", "1", " { _ => 1 }"},
    };
    for (size_t index = 0; index < COUNT_OF(shapes); index++) {
        const char *const *shape = shapes[index];
        assert_true(nest(shape[0], shape[1], shape[2], LIMIT_TREE_DEPTH - 10));
        assert_false(nest(shape[0], shape[1], shape[2], 20 * LIMIT_TREE_DEPTH));
        assert_text_contains(compilation.error.message, "deeper than the limit of 4000");
    }
}

TEST(resolving_twice_gives_the_same_variables) {
    compilation_reset(&compilation);
    Node *tree = parse_program(&compilation, TEXT(""), TEXT("function main(a) { local a = a a }"));
    for (int round = 0; round < 2; round++) {
        Program *program = resolve_program(&compilation, tree);
        const Routine *entry = &program->routines.items[program->entry];
        const Node *body = node_child(entry->node, 0);
        assert_int_equal(entry->variables.count, 2);
        assert_int_equal(node_child(node_child(body, 0), 0)->binding_index, 0);
        assert_int_equal(node_child(node_child(body, 1), 0)->binding_index, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_name_their_cause_and_place),
        cmocka_unit_test(an_error_shows_its_line_with_a_caret),
        cmocka_unit_test(the_tree_follows_precedence_and_line_breaks),
        cmocka_unit_test(every_kind_of_nesting_is_limited),
        cmocka_unit_test(resolving_twice_gives_the_same_variables),
    };
    stack_reserve();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    compilation_destroy(&compilation);
    return failures;
}
