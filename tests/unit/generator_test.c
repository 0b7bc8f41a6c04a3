/* The generator and the mutators, judged by the front end and the reference on seeded programs. */
#include "compiler/syntax/entry.h"
#include "compiler/syntax/parser.h"
#include "compiler/syntax/resolve.h"
#include "fuzz/generator/test_case.h"
#include "oracle/reference/reference.h"
#include "tests/unit/testing.h"

enum { PROGRAM_COUNT = 2000 };

static Compilation compilation;
static Runtime *runtime;

typedef struct {
    RunResult result;
    Text output;
} Run;

static Run run(const Node *program) {
    Output output = {.buffer.arena = &compilation.arena, .limit = 1 << 20};
    RunRequest request = {.budget = {200000, 1 << 24, output.limit}, .output = &output};
    RunResult result = reference_run(runtime, &compilation, program, &request);
    return (Run){result, buffer_text(&output.buffer)};
}

static bool ends(Run outcome) {
    return outcome.result.ending == RUN_EXITED || outcome.result.ending == RUN_ERROR;
}

static void assert_same_run(Run left, Run right) {
    assert_text_equal(left.output, right.output.bytes);
    assert_int_equal(left.result.ending, right.result.ending);
    assert_int_equal(left.result.status, right.result.status);
    assert_int_equal(left.result.error, right.result.error);
}

static TestCase generate(uint64_t index, GeneratorOptions options) {
    compilation_reset(&compilation);
    Choices choices = choices_for_program(7, index);
    return generate_test_case(&compilation, &choices, &options);
}

/* NULL after a compile error. */
static Node *compile(Text source) {
    Node *program = parse_program(&compilation, TEXT(""), source);
    return program && resolve_program(&compilation, program) ? program : NULL;
}

/* Checks all that a TestCase promises. An injected error counts as a normal end. */
static Run check(TestCase test_case) {
    Node *parsed = compile(test_case.source);
    if ((parsed == NULL) != (test_case.injected_error != NULL)) {
        fail_msg("%s: %s", parsed ? test_case.injected_error : compilation.error.message.bytes,
                 test_case.source.bytes);
    }
    if (!parsed) {
        return (Run){0};
    }
    Run outcome = run(test_case.tree);
    if (ends(outcome)) {
        Run reparsed = run(parsed);
        assert_same_run(outcome, reparsed);
        assert_int_equal(outcome.result.span.line, reparsed.result.span.line);
    }
    if (ends(outcome) && test_case.equivalent) {
        assert_same_run(outcome, run(test_case.equivalent));
    }
    return outcome;
}

static void count_kinds(const Node *node, uint32_t *counts) {
    counts[node->kind]++;
    for (uint32_t index = 0; index < node->children.count; index++) {
        count_kinds(node_child(node, index), counts);
    }
}

TEST(programs_are_valid_end_and_span_the_language) {
    uint32_t errors[ERROR_KIND_COUNT] = {0};
    uint32_t kinds[NODE_KIND_COUNT] = {0};
    uint32_t unfinished = 0;
    uint32_t rewritten = 0;
    uint32_t broken = 0;
    for (uint32_t index = 0; index < PROGRAM_COUNT; index++) {
        TestCase test_case = generate(index, (GeneratorOptions){0});
        Run outcome = check(test_case);
        errors[outcome.result.error]++;
        unfinished += !ends(outcome);
        rewritten += test_case.equivalent != NULL;
        broken += test_case.injected_error != NULL;
        if (test_case.tree) {
            count_kinds(test_case.tree, kinds);
        }
    }
    assert_in_range(unfinished, 0, PROGRAM_COUNT / 200);
    assert_in_range(errors[ERROR_NONE], PROGRAM_COUNT * 3 / 4, PROGRAM_COUNT * 19 / 20);
    assert_true(rewritten > 0 && broken > 0);
    for (ErrorKind error = 0; error < ERROR_KIND_COUNT; error++) {
        assert_true(errors[error] > 0);
    }
    for (NodeKind kind = 0; kind < NODE_KIND_COUNT; kind++) {
        assert_true(kinds[kind] > 0);
    }
}

TEST(a_program_depends_only_on_its_seed_and_index) {
    Arena kept = {0};
    Text first = text_copy(&kept, generate(5, (GeneratorOptions){0}).source);
    assert_false(text_equals(first, generate(6, (GeneratorOptions){0}).source));
    assert_text_equal(generate(5, (GeneratorOptions){0}).source, first.bytes);
    arena_destroy(&kept);
}

static TestCase generate_from(const char *bytes, size_t length) {
    compilation_reset(&compilation);
    Choices choices = {.bytes = {bytes, length}};
    return generate_test_case(&compilation, &choices, &(GeneratorOptions){0});
}

TEST(any_bytes_give_a_valid_program) {
    char bytes[1024];
    for (int value = 0; value < 256; value++) {
        memset(bytes, value, sizeof bytes);
        check(generate_from(bytes, sizeof bytes));
    }
    Random random = {1};
    for (size_t length = 0; length < sizeof bytes; length += 3) {
        for (size_t index = 0; index < length; index++) {
            bytes[index] = (char)random_next(&random);
        }
        check(generate_from(bytes, length));
    }
    assert_in_range(generate_from("", 0).token_count, 1, 80);
}

TEST(upstream_programs_are_small_and_never_fail) {
    for (uint32_t index = 0; index < PROGRAM_COUNT; index++) {
        TestCase test_case = generate(index, (GeneratorOptions){.upstream_dialect = true});
        assert_null(test_case.injected_error);
        assert_in_range(test_case.token_count, 10, 1500);
        assert_int_equal(check(test_case).result.ending, RUN_EXITED);
        assert_false(text_contains(test_case.source, TEXT("charAt")));
    }
}

static const char scanner[] = "static box Main {\n"
                              "  skip(text, start) {\n"
                              "    me.s = text\n"
                              "    local p = start\n"
                              "    loop(p < me.s.length()) {\n"
                              "      if me.s.substring(p, p + 1) != '~' { break }\n"
                              "      p = p + 1\n"
                              "    }\n"
                              "    return p\n"
                              "  }\n"
                              "  main() { print('scanner') print(me.skip('~~a', 0)) return 0 }\n"
                              "}\n";

TEST(corpus_programs_are_mutated_and_spliced) {
    Compilation home = {0};
    const Node *corpus[] = {
        parse_program(&home, TEXT(""), text_of(scanner)),
        parse_program(&home, TEXT(""),
                      TEXT("local n1 = 3 while n1 { print('script') n1 -= 1 } print(n1)")),
    };
    uint32_t spliced = 0;
    uint32_t mutated = 0;
    uint32_t unfinished = 0;
    for (uint32_t index = 0; index < PROGRAM_COUNT; index++) {
        Run outcome = check(generate(index, (GeneratorOptions){corpus, COUNT_OF(corpus)}));
        bool has_scanner = text_contains(outcome.output, TEXT("scanner"));
        bool has_script = text_contains(outcome.output, TEXT("script"));
        spliced += has_scanner && has_script;
        mutated += has_scanner && !has_script && !text_is(outcome.output, "scanner\n2\n");
        unfinished += !ends(outcome);
    }
    assert_true(spliced > 20 && mutated > 20);
    assert_in_range(unfinished, 0, PROGRAM_COUNT / 100);
    compilation_destroy(&home);
}

TEST(arguments_fit_the_uses_and_literals_of_the_method) {
    enum { CALLS = 300 };
    uint32_t fitting = 0;
    uint32_t with_literal = 0;
    uint32_t beyond_ascii = 0;
    for (uint32_t index = 0; index < CALLS; index++) {
        compilation_reset(&compilation);
        Node *program = compile(text_of(scanner));
        const Node *method = tree_find_entry(&compilation, program, TEXT("Main.skip"));
        Choices choices = choices_for_program(7, index);
        NodeList arguments = generate_arguments(&compilation, &choices, program, method);
        assert_int_equal(arguments.count, 2);
        if (arguments.items[0]->kind == NODE_STRING && arguments.items[1]->kind == NODE_INT) {
            fitting++;
            with_literal += text_contains(arguments.items[0]->name->text, TEXT("~"));
            beyond_ascii += text_contains(arguments.items[0]->name->text, TEXT("\xF0"));
        }
    }
    assert_in_range(fitting, CALLS * 4 / 5, CALLS - 1);
    assert_true(with_literal > CALLS / 4 && beyond_ascii > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_are_valid_end_and_span_the_language),
        cmocka_unit_test(a_program_depends_only_on_its_seed_and_index),
        cmocka_unit_test(any_bytes_give_a_valid_program),
        cmocka_unit_test(upstream_programs_are_small_and_never_fail),
        cmocka_unit_test(corpus_programs_are_mutated_and_spliced),
        cmocka_unit_test(arguments_fit_the_uses_and_literals_of_the_method),
    };
    runtime = runtime_create();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    runtime_destroy(runtime);
    compilation_destroy(&compilation);
    return failures;
}
