/* The VM on unoptimised MIR: what it compiles to, its moves, its budgets and its barriers. */
#include <inttypes.h>

#include "compiler/vm/vm.h"
#include "tests/unit/join_testing.h"

static Compilation compilation;
static Runtime *runtime;
static Output output;

static MirModule *lower(const char *source) {
    return join_to_mir(lower_text(&compilation, text_of(source), true));
}

static RunResult run_bytecode(Bytecode *bytecode, uint64_t steps, bool stress) {
    output = (Output){.buffer.arena = &compilation.arena, .limit = UNLIMITED};
    RunRequest request = {{steps, 1024 * 1024, UNLIMITED}, &output, .gc_stress = stress};
    return vm_run(runtime, bytecode, &request);
}

static RunResult run(const char *source, uint64_t steps) {
    return run_bytecode(bytecode_compile(lower(source)), steps, false);
}

static void assert_prints(const char *source, const char *expected) {
    assert_int_equal(run(source, UNLIMITED).ending, RUN_EXITED);
    assert_text_equal(buffer_text(&output.buffer), expected);
}

static Text listing(const char *source) {
    Buffer buffer = {.arena = &compilation.arena};
    bytecode_print(bytecode_compile(lower(source)), &buffer);
    return buffer_text(&buffer);
}

TEST(a_loop_needs_no_move_and_no_jump) {
    Text code = listing("local a = [0] local i = 0 loop(i < 9) { a.set(0, a.get(0) + i) i += 1 }");
    assert_text_contains(code, "GET_K");
    assert_text_contains(code, "SET ");
    assert_false(text_contains(code, TEXT("MOVE")));
    assert_false(text_contains(code, TEXT("JUMP")));
    assert_false(text_contains(code, TEXT("GENERIC")));
}

TEST(phis_are_assigned_all_at_once) {
    assert_prints("local a = 1 local b = 2 local c = 3 local d = 4 local e = 5 local f = 6\n"
                  "for i in 0..5 { f = a local t = a a = b b = c c = t t = d d = e e = t }\n"
                  "print([a, b, c, d, e, f])",
                  "[3, 1, 2, 5, 4, 2]\n");
}

TEST(an_exit_does_not_see_the_back_edges_moves) {
    assert_prints("local i = 0 local before = 0\n"
                  "loop { before = i i += 1 if i >= 3 { break } } print(before)",
                  "2\n");
}

TEST(division_by_a_constant_matches_division_by_a_variable) {
    const int64_t divisors[] = {1, 2, 3, 7, 8, 641, 1000003, 1 << 30, INT32_MAX, INT64_MAX};
    for (size_t index = 0; index < COUNT_OF(divisors); index++) {
        int64_t divisor = divisors[index];
        Text source = text_format(
            &compilation.arena,
            "local d = [%" PRId64 "][0] local wrong = 0\n"
            "for shift in 0..64 { for near in -2..3 { for sign in -1..2 {\n"
            "  local n = sign * (d << shift) + near + (sign == 0 ? 1 << shift : 0)\n"
            "  if n / %" PRId64 " != n / d || n %% %" PRId64 " != n %% d { wrong += 1 }\n"
            "} } } print(wrong)",
            divisor, divisor, divisor);
        assert_prints(source.bytes, "0\n");
    }
}

TEST(caches_follow_boxes_that_gain_fields) {
    assert_prints("box A { get(i) { return me.x } } box B { get(i) { return me.y } }\n"
                  "local all = [new A(), new B(), [7], new A()]\n"
                  "all[1].y = 2 all[1].x = 9 all[3].z = 8 all[3].x = 3\n"
                  "for i in 0..4 { print(all[i].get(0)) }",
                  "null\n2\n7\n3\n");
}

TEST(depth_is_exact_and_has_the_calls_line) {
    RunResult result = run("function f(n) { if n == 0 { return 0 }\n"
                           "return f(n - 1) }\n"
                           "print(f(1022)) print(f(1023))",
                           UNLIMITED);
    assert_text_equal(buffer_text(&output.buffer), "0\n");
    assert_int_equal(result.error, ERROR_DEPTH);
    assert_int_equal(result.span.line, 2);
}

TEST(endless_garbage_runs_in_constant_memory) {
    RunResult result = run("box B {} local kept = new B() local i = 0\n"
                           "loop { kept.last = [kept, %{\"k\" => \"v\" + i}] i += 1 }",
                           3000000);
    assert_int_equal(result.ending, RUN_OUT_OF_STEPS);
    assert_in_range(result.peak_memory, 1, 2 * 1024 * 1024);
}

TEST(endless_growth_meets_the_memory_budget) {
    assert_int_equal(run("local a = [] loop { a = [a] }", UNLIMITED).ending, RUN_OUT_OF_MEMORY);
}

/* The loop's register for the Array is reused before the next safepoint, so only the box holds it.
 */
static const char stores_in_an_old_box[] = "box B {} local b = new B()\n"
                                           "for i in 0..50 { print(b.x) b.x = [i] print(i + 1) }";

TEST(a_second_run_repeats_the_first) {
    Bytecode *bytecode = bytecode_compile(lower(stores_in_an_old_box));
    RunResult first = run_bytecode(bytecode, UNLIMITED, true);
    Text printed = buffer_text(&output.buffer);
    RunResult second = run_bytecode(bytecode, UNLIMITED, true);
    assert_int_equal(second.ending, RUN_EXITED);
    assert_text_equal(buffer_text(&output.buffer), printed.bytes);
    assert_int_equal(first.steps, second.steps);
    assert_int_equal(first.peak_memory, second.peak_memory);
}

TEST(a_missing_barrier_is_a_fault_under_stress) {
    MirModule *module = lower(stores_in_an_old_box);
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        MirFunction *function = module->functions.items[id];
        for (MirValueId value = 0; value < function->instructions.count; value++) {
            MirInstruction *instruction = mir_instruction(function, value);
            if (instruction->opcode == MIR_BARRIER) {
                instruction->operands[1] = instruction->operands[0];
            }
        }
    }
    assert_int_equal(run_bytecode(bytecode_compile(module), UNLIMITED, true).ending, RUN_FAULT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_needs_no_move_and_no_jump),
        cmocka_unit_test(phis_are_assigned_all_at_once),
        cmocka_unit_test(an_exit_does_not_see_the_back_edges_moves),
        cmocka_unit_test(division_by_a_constant_matches_division_by_a_variable),
        cmocka_unit_test(caches_follow_boxes_that_gain_fields),
        cmocka_unit_test(depth_is_exact_and_has_the_calls_line),
        cmocka_unit_test(endless_garbage_runs_in_constant_memory),
        cmocka_unit_test(endless_growth_meets_the_memory_budget),
        cmocka_unit_test(a_second_run_repeats_the_first),
        cmocka_unit_test(a_missing_barrier_is_a_fault_under_stress),
    };
    runtime = runtime_create();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    runtime_destroy(runtime);
    compilation_destroy(&compilation);
    return failures;
}
