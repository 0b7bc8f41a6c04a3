/* Each rule of the two JoinIRs fires when a sound module is damaged in the way that it forbids. */
#include "compiler/normal/normalized.h"
#include "tests/unit/join_testing.h"

static const char source[] = "function f(n) {\n"
                             "    local i = 0  local sum = 0\n"
                             "    loop(i < n) {\n"
                             "        local seen = f(0)\n"
                             "        if i == 3 { break }\n"
                             "        sum = sum + i  i = i + 1\n"
                             "    }\n"
                             "    if n > 1 { i = 1  sum = 2 }\n"
                             "    return sum\n"
                             "}\n";

/* The Jumps of `f`, and some of its Normalized functions. */
enum { JUMP_INTO_LOOP, JUMP_FROM_HEADER, JUMP_BY_BREAK, JUMP_BACK };
enum { FUNCTION_STEP = JP_ENTRY + 1, FUNCTION_BODY };

static Compilation compilation;
static JoinModule *module;
static JoinFunction *function;
static JoinLoop *loop;
static NormalModule *normalized;
static JpFunction *pieces;

static int build(__attribute__((unused)) void **state) {
    module = lower_text(&compilation, text_of(source), true);
    function = module->functions.items[0];
    loop = function->loops.items[0];
    normalized = normalize(module);
    pieces = normalized->families[0].functions;
    return !normal_verify(normalized, module);
}

static int release(__attribute__((unused)) void **state) {
    compilation_destroy(&compilation);
    compilation = (Compilation){0};
    return 0;
}

static JoinJump *jump_at(uint32_t occurrence) {
    return &find_join_instruction(function, JOIN_JUMP, occurrence)->jump;
}

static void expect_structured(const char *rule, const char *place) {
    assert_breaks_rule(&compilation, join_verify(module), rule, place);
}

static void expect_normalized(const char *rule, const char *place) {
    assert_breaks_rule(&compilation, normal_verify(normalized, module), rule, place);
}

TEST(value_of_the_loop_used_after_it) {
    find_join_instruction(function, JOIN_RET, 0)->returned =
        jump_at(JUMP_BACK)->arguments.items[0].value;
    expect_structured("S1", "in f, k_exit#1, line 9");
}

TEST(value_defined_twice) {
    find_join_instruction(function, JOIN_COMPUTE, 1)->operation.result = 0;
    expect_structured("S1", "in f, entry, line 2");
}

TEST(jump_with_a_missing_argument) {
    jump_at(JUMP_BY_BREAK)->arguments.count--;
    expect_structured("S2", "in f, loop_step#0, line 5");
}

TEST(jump_to_nowhere) {
    jump_at(JUMP_BACK)->target = function->points.count;
    expect_structured("S2", "not in scope");
}

TEST(call_with_another_arity) {
    find_join_instruction(function, JOIN_COMPUTE, 4)->operation.operand_count = 0;
    expect_structured("S2", "line 4");
}

TEST(body_without_an_end) {
    function->instructions.count--;
    expect_structured("S3", "no Ret or Jump");
}

TEST(code_after_the_end) {
    jump_at(JUMP_BY_BREAK)->test.value = NO_ID;
    expect_structured("S3", "line 6");
}

TEST(overlapping_regions) {
    function->points.items[loop->exit].region_start = function->points.items[loop->step].definition;
    expect_structured("S3", "overlaps");
}

TEST(carriers_in_another_order) {
    JoinBinding *arguments = jump_at(JUMP_BACK)->arguments.items;
    JoinBinding first = arguments[0];
    arguments[0] = arguments[1];
    arguments[1] = first;
    expect_structured("S5", "in f, loop_step#0, line 3");
}

TEST(exit_bound_to_another_value) {
    loop->exit_bindings.items[0].exit_value = loop->exit_bindings.items[1].exit_value;
    expect_structured("S6", "ExitBinding of sum");
}

TEST(carrier_without_an_exit_binding) {
    loop->exit_bindings.count--;
    expect_structured("S6", "line 3");
}

TEST(break_test_ahead_of_a_call) {
    LoopStep call = loop->schedule.items[0];
    loop->schedule.items[0] = loop->schedule.items[1];
    loop->schedule.items[1] = call;
    expect_structured("S8", "statement 1 has an effect");
}

TEST(merges_with_one_destination) {
    JoinMerge *merges = find_join_instruction(function, JOIN_IF_MERGE, 0)->if_merge.merges.items;
    merges[1].result = merges[0].result;
    expect_structured("S9", "line 8");
}

TEST(nested_merge_without_a_test) {
    JoinInstruction *merge = find_join_instruction(function, JOIN_IF_MERGE, 0);
    merge->opcode = JOIN_NESTED_IF_MERGE;
    merge->if_merge.tests.count = 0;
    expect_structured("S9", "0 tests");
}

TEST(function_without_a_tail) {
    pieces[FUNCTION_STEP].length--;
    expect_normalized("N1", "in f, loop_step#2, line 3");
}

TEST(tail_in_the_middle) {
    pieces[JP_ENTRY].length++;
    pieces[JP_ENTRY].body[pieces[JP_ENTRY].length - 1] = *jp_tail(&pieces[FUNCTION_STEP]);
    expect_normalized("N1", "not its last");
}

TEST(short_env_on_an_else_arm) {
    jp_tail(&pieces[FUNCTION_STEP])->transfers[1].env.count--;
    expect_normalized("N2", "k_exit");
}

TEST(live_value_left_out_of_a_layout) {
    pieces[FUNCTION_BODY].env_layout.fields.count--;
    jp_tail(&pieces[FUNCTION_STEP])->transfers[0].env.count--;
    expect_normalized("N3", "in f, rest#3");
}

TEST(loop_step_called_as_a_continuation) {
    jp_tail(&pieces[JP_ENTRY])->opcode = JP_TAIL_CALL_KONT;
    expect_normalized("N4", "loop_step#2 is no continuation");
}

TEST(repeated_field) {
    uint32_t *fields = pieces[FUNCTION_STEP].env_layout.fields.items;
    fields[1] = fields[0];
    expect_normalized("N5", "field 1");
}

TEST(operation_with_a_missing_operand) {
    find_join_instruction(function, JOIN_COMPUTE, 2)->operation.operand_count--;
    expect_normalized("N5", "line 3");
}

TEST(dropped_call) {
    JpFunction *body = &pieces[FUNCTION_BODY];
    body->body[1] = body->body[0];
    body->body++;
    body->length--;
    expect_normalized("N6", "line 4");
}

#define DAMAGE(test) cmocka_unit_test_setup_teardown(test, build, release)

int main(void) {
    const struct CMUnitTest tests[] = {
        DAMAGE(value_of_the_loop_used_after_it),
        DAMAGE(value_defined_twice),
        DAMAGE(jump_with_a_missing_argument),
        DAMAGE(jump_to_nowhere),
        DAMAGE(call_with_another_arity),
        DAMAGE(body_without_an_end),
        DAMAGE(code_after_the_end),
        DAMAGE(overlapping_regions),
        DAMAGE(carriers_in_another_order),
        DAMAGE(exit_bound_to_another_value),
        DAMAGE(carrier_without_an_exit_binding),
        DAMAGE(break_test_ahead_of_a_call),
        DAMAGE(merges_with_one_destination),
        DAMAGE(nested_merge_without_a_test),
        DAMAGE(function_without_a_tail),
        DAMAGE(tail_in_the_middle),
        DAMAGE(short_env_on_an_else_arm),
        DAMAGE(live_value_left_out_of_a_layout),
        DAMAGE(loop_step_called_as_a_continuation),
        DAMAGE(repeated_field),
        DAMAGE(operation_with_a_missing_operand),
        DAMAGE(dropped_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
