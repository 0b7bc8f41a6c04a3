#include "oracle/reduce/reducer.h"

#include "compiler/syntax/parser.h"
#include "compiler/syntax/printer.h"
#include "compiler/syntax/resolve.h"
#include "fuzz/generator/test_case.h"
#include "oracle/reduce/reduce_layout.h"
#include "tests/unit/testing.h"

enum { PROGRAMS = 15, MOST_TESTS = 1200 };

typedef struct {
    Random random;
    uint32_t tests;
    Compilation parsing;
} Fickle;

/* Accepting at random makes every kind of edit meet every kind of tree. */
static CandidateVerdict accept_at_random(void *context, const Candidate *candidate) {
    Fickle *fickle = context;
    compilation_reset(&fickle->parsing);
    Node *tree = parse_program(&fickle->parsing, TEXT(""), candidate->source);
    if (!tree || !resolve_program(&fickle->parsing, tree)) {
        fail_msg("%s:\n%s", fickle->parsing.error.message.bytes, candidate->source.bytes);
    }
    if (++fickle->tests > MOST_TESTS) {
        return CANDIDATE_STOP;
    }
    return random_below(&fickle->random, 30) == 0 ? CANDIDATE_INTERESTING : CANDIDATE_DULL;
}

TEST(every_candidate_compiles) {
    Fickle fickle = {0};
    for (uint64_t index = 0; index < PROGRAMS; index++) {
        Compilation compilation = {0};
        Choices choices = choices_for_program(11, index);
        TestCase test_case = generate_test_case(&compilation, &choices, &(GeneratorOptions){0});
        fickle.tests = 0;
        if (test_case.tree) {
            reduce_tree(&compilation, test_case.tree,
                        &(Reduction){accept_at_random, &fickle, .valid_only = true,
                                     .canonical = true, .evaluation_steps = 10000});
        }
        compilation_destroy(&compilation);
    }
    compilation_destroy(&fickle.parsing);
}

static CandidateVerdict holds_part(void *part, const Candidate *candidate) {
    return text_contains(candidate->source, *(Text *)part) ? CANDIDATE_INTERESTING : CANDIDATE_DULL;
}

static Text formatted(Compilation *compilation, Node *tree) {
    Buffer printed = {.arena = &compilation->arena};
    print_source(tree, &(Layout){0}, &printed);
    return buffer_text(&printed);
}

static void assert_reduces_to(const char *source, Text part, const char *expected) {
    Compilation compilation = {0};
    Node *tree = parse_program(&compilation, TEXT(""), text_of(source));
    tree = reduce_tree(&compilation, tree, &(Reduction){holds_part, &part, .valid_only = true});
    assert_text_equal(formatted(&compilation, tree), expected);
    compilation_destroy(&compilation);
}

TEST(different_programs_meet_in_one_form) {
    assert_reduces_to(
        "static box Main { main() { local x = 9 if x > 2 { return me.f(x % 4) } } f(y) { } }",
        TEXT("%"), "print(0 % 0)\n");
    assert_reduces_to("function g(a, b) { for i in 0..a { b.push([i % 2.5]) } } g(3, [])",
                      TEXT("%"), "print(0 % 0)\n");
}

static CandidateVerdict is_exactly(void *wanted, const Candidate *candidate) {
    return text_equals(candidate->source, *(Text *)wanted) ? CANDIDATE_INTERESTING : CANDIDATE_DULL;
}

static void assert_one_edit_gives(const char *source, const char *result) {
    Compilation compilation = {0};
    Text wanted = formatted(&compilation, parse_program(&compilation, TEXT(""), text_of(result)));
    Node *reduced =
        reduce_tree(&compilation, parse_program(&compilation, TEXT(""), text_of(source)),
                    &(Reduction){is_exactly, &wanted});
    assert_text_equal(formatted(&compilation, reduced), wanted.bytes);
    compilation_destroy(&compilation);
}

TEST(a_construct_goes_in_one_step) {
    assert_one_edit_gives("function main() { fini { print(1) } print(2) return 0 }",
                          "function main() { print(2) print(1) return 0 }");
    assert_one_edit_gives("loop(1) { { print(1) } cleanup { print(2) } }",
                          "loop(1) { print(1) print(2) }");
    assert_one_edit_gives("loop(1) { loop(2) { print(1) print(2) break } }",
                          "loop(1) { print(1) print(2) }");
    assert_one_edit_gives("loop(1) { local a = 1 break }", "{ local a = 1 }");
    assert_one_edit_gives("if 0 {} else { print(1) }", "if 1 { print(1) }");
    assert_one_edit_gives("if 1 < 2 {} else { print(1) }", "if 1 >= 2 { print(1) }");
}

static void assert_needs_quirks(Text part, const char *names, const char *expected) {
    Compilation compilation = {0};
    Node *tree = parse_program(&compilation, TEXT(""), TEXT("print(\"a\") print(\"b\") print(0)"));
    Reduction reduction = {holds_part, &part};
    QuirkPlaces places = {0};
    assert_int_equal(find_quirks(&compilation, tree, &reduction, &places), names != NULL);
    if (names) {
        reduce_quirks(&compilation, tree, &reduction, &places);
        assert_text_equal(quirk_names(&compilation.arena, places.quirks), names);
        assert_text_equal(print_with_quirks(&compilation, tree, places).source, expected);
    }
    compilation_destroy(&compilation);
}

TEST(only_the_quirks_that_matter_are_kept) {
    assert_needs_quirks(TEXT("'b'"), "single-quotes", "print(\"a\")\nprint('b')\nprint(0)\n");
    assert_needs_quirks(TEXT("'b');"), "semicolon,single-quotes",
                        "print(\"a\")\nprint('b');\nprint(0)\n");
    assert_needs_quirks(TEXT("'c'"), NULL, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_candidate_compiles),
        cmocka_unit_test(different_programs_meet_in_one_form),
        cmocka_unit_test(a_construct_goes_in_one_step),
        cmocka_unit_test(only_the_quirks_that_matter_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
