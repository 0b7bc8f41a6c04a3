/* What a program's output cannot show: the kind and line of an error, and the budgets. */
#include "compiler/syntax/parser.h"
#include "compiler/syntax/resolve.h"
#include "oracle/reference/reference.h"
#include "oracle/stack.h"
#include "tests/unit/testing.h"

static Compilation compilation;
static const Budget ample = {UNLIMITED, UNLIMITED, UNLIMITED};

static RunResult run(const char *source, Budget budget) {
    compilation_reset(&compilation);
    Node *tree = parse_program(&compilation, TEXT(""), text_of(source));
    assert_non_null(tree);
    assert_non_null(resolve_program(&compilation, tree));
    Output output = {.buffer.arena = &compilation.arena, .limit = budget.output};
    Runtime *runtime = runtime_create();
    RunResult result = reference_run(runtime, &compilation, tree, &(RunRequest){budget, &output});
    runtime_destroy(runtime);
    return result;
}

TEST(an_error_has_its_kind_and_the_line_of_what_failed) {
    /* Each fails on its second line. */
    static const struct {
        const char *source;
        ErrorKind kind;
    } cases[] = {
        {"1\n/\n0", ERROR_DIV_ZERO},
        {"true\n&&\nnull", ERROR_TYPE},
        {"null\n?\n1 : 2", ERROR_TYPE},
        {"if false {} else\nif\nnull {}", ERROR_TYPE},
        {"\nfor\ni in 0..1.0 {}", ERROR_TYPE},
        {"match 1 { 1\nif\nnull => 1, _ => 2 }", ERROR_TYPE},
        {"local a = []\na[\n1] = 0", ERROR_BOUNDS},
        {"local a = [null] a[0]\n+=\n1", ERROR_TYPE},
        {"1.\nf\n+= 1", ERROR_TYPE},
        {"Nope.f(\n1 / 0\n)", ERROR_DIV_ZERO},
        {"Nope.\nf(\n1)", ERROR_NO_METHOD},
        {"env.\nset(\n1)", ERROR_ARITY},
        {"env.\nset(\n1, null)", ERROR_TYPE},
        {"new ConsoleBox().\nlog(\n)", ERROR_ARITY},
        {"\nnew\nArrayBox(1)", ERROR_ARITY},
        {"box B { f: T = 1 / 0 }\nnew\nB(1)", ERROR_ARITY},
        {"box B { f: T =\nnew\nB() } new B()", ERROR_DEPTH},
        {"box B { p: T => me.\np\n} new B().p", ERROR_DEPTH},
        {"box B { f() { from B.\nbirth(\n1) } } new B().f()", ERROR_ARITY},
        {"{\n1 / 0\n} cleanup { null.f() }", ERROR_DIV_ZERO},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        RunResult result = run(cases[index].source, ample);
        if (result.ending != RUN_ERROR || result.error != cases[index].kind ||
            result.span.line != 2) {
            fail_msg("%s at line %u in:\n%s", error_kind_name(result.error), result.span.line,
                     cases[index].source);
        }
    }
}

TEST(each_budget_ends_a_run) {
    enum { SMALL = 1 << 20 };
    assert_int_equal(run("loop {}", (Budget){SMALL, UNLIMITED, UNLIMITED}).ending,
                     RUN_OUT_OF_STEPS);
    assert_int_equal(run("local a loop { a = [a] }", (Budget){UNLIMITED, SMALL, UNLIMITED}).ending,
                     RUN_OUT_OF_MEMORY);
    assert_int_equal(run("loop { print(1) }", (Budget){UNLIMITED, UNLIMITED, SMALL}).ending,
                     RUN_OUT_OF_OUTPUT);
    assert_int_equal(
        run("for i in 0..200000 { [i] }", (Budget){UNLIMITED, SMALL, UNLIMITED}).ending,
        RUN_EXITED);
}

TEST(deep_calls_in_deep_trees_stop_before_the_stack_overflows) {
    Buffer source = {0};
    buffer_append_string(&source, "function f() { return ");
    buffer_append_repeated(&source, '[', 3900);
    buffer_append_string(&source, "f()");
    buffer_append_repeated(&source, ']', 3900);
    buffer_append_string(&source, " } f()");
    assert_int_equal(run(buffer_text(&source).bytes, ample).ending, RUN_OUT_OF_MEMORY);
    buffer_destroy(&source);
}

TEST(a_run_without_a_statement_says_so) {
    assert_true(run("box B { f() { print(1) } }", ample).ran_nothing);
    assert_true(run("static box Main { main() {} } print(1)", ample).ran_nothing);
    assert_false(run("local x", ample).ran_nothing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_has_its_kind_and_the_line_of_what_failed),
        cmocka_unit_test(each_budget_ends_a_run),
        cmocka_unit_test(deep_calls_in_deep_trees_stop_before_the_stack_overflows),
        cmocka_unit_test(a_run_without_a_statement_says_so),
    };
    stack_reserve();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    compilation_destroy(&compilation);
    return failures;
}
