/* The UASM back end, from source to outcome. */
#include "oracle/uasm_engine.h"

#include <math.h>

#include "compiler/mir/builder.h"
#include "compiler/runtime/float_text.h"
#include "compiler/support/random.h"
#include "compiler/syntax/parser.h"
#include "compiler/udon/emit/emit.h"
#include "oracle/reference/reference.h"
#include "tests/unit/join_testing.h"

static Compilation compilation;
static UasmEngine *engine;
static Output output;

static RunRequest new_request(Budget budget) {
    output = (Output){.buffer = {&compilation.arena}, .limit = UNLIMITED};
    return (RunRequest){budget, &output};
}

static RunResult run_module(const MirModule *module, UasmRoute route, Budget budget) {
    RunRequest request = new_request(budget);
    return uasm_engine_run(engine, module, route, &request);
}

static MirModule *compile(const char *source) {
    compilation_reset(&compilation);
    return join_to_mir(lower_text(&compilation, text_of(source), true));
}

static const Budget no_limit = {UNLIMITED, UNLIMITED, UNLIMITED};

/* Both routes must do as the reference does, within the budget that its costs give them. */
static void assert_matches_reference(const char *source) {
    MirModule *module = compile(source);
    Runtime *runtime = runtime_create();
    RunRequest request = new_request(no_limit);
    const Node *tree = parse_program(&compilation, TEXT(""), text_of(source));
    RunResult expected = reference_run(runtime, &compilation, tree, &request);
    runtime_destroy(runtime);
    Text printed = buffer_text(&output.buffer);
    for (UasmRoute route = UASM_LINKED; route <= UASM_FULL_TEXT; route++) {
        RunResult result =
            run_module(module, route, uasm_budget(expected.steps, expected.peak_memory));
        assert_int_equal(result.ending, expected.ending);
        assert_text_equal(buffer_text(&output.buffer), printed.bytes);
        assert_int_equal(result.status, expected.status);
        assert_int_equal(result.error, expected.error);
        assert_int_equal(result.span.line, expected.span.line);
    }
}

static void assert_all_match(const char *const *sources, size_t count) {
    for (size_t index = 0; index < count; index++) {
        assert_matches_reference(sources[index]);
    }
}

TEST(each_error_has_its_kind_and_line) {
    static const char *const sources[] = {
        "print(1)\nprint(1 + null)\nprint(2)",
        "local zero = 0\nloop {\nprint(1 % zero)\n}",
        "local a = [1]\n\na[2] = 0",
        "box B {}\nlocal b = new B()\nb.missing()",
        "box B { m(x) {} }\nlocal b = [new B()]\nb[0].m()",
        "\n[1].indexOf(1, 0)",
        "\n[1].find(1, 0)",
        "function f(n) {\nif n > 1020 { print(n) }\nreturn 1 + f(n + 1)\n}\nf(0)",
    };
    assert_all_match(sources, COUNT_OF(sources));
}

TEST(recursion_keeps_live_values_and_swapped_arguments) {
    assert_matches_reference("function f(a, b, n) {\n"
                             "  if n == 0 { return a }\n"
                             "  return a + f(b, a, n - 1) + b + f(a, b, n - 1)\n"
                             "}\n"
                             "print(f('x', 'y', 4))\n"
                             "local a = 1 local b = 2 local c = 3\n"
                             "for i in 0..4 { local t = a a = b b = c c = t }\n"
                             "return a * 100 + b * 10 + c");
}

TEST(strings_count_and_order_code_points) {
    assert_matches_reference(
        "local s = 'a😀b𝄞' local m = %{'😀' => 1, '～' => 2, 'z' => 3, '😁' => 4}\n"
        "print([s.length(), s.charAt(1), s.substring(1, 3), s.indexOf('𝄞'), s.indexOf('', 4),\n"
        "  s.lastIndexOf('b'), s.split(''), s.replace('', '-'), s.toUpper().length(),\n"
        "  '～' < '😀', s.substring(2, 3) == 'b', m.keys(), m.keys()[3].length(), "
        "s.endsWith('𝄞')])\n"
        "for i in 0..300 { s = s + i }\n"
        "local left = s + 'L' local right = s + '😀R'\n"
        "print([left.substring(790), right.substring(790), left == s + 'L', left < right])");
}

TEST(ints_equal_floats_only_exactly) {
    assert_matches_reference("local least = -9223372036854775807 - 1\n"
                             "print([9007199254740993 == 9007199254740992.0, 2.0 == 2, 2.5 == 2,\n"
                             "  9223372036854775807 == 9223372036854775808.0, 0 == 1.0 % 0.0,\n"
                             "  least == -9223372036854775808.0, least / -1, least % -1,\n"
                             "  least.toString().toInteger(), '9223372036854775808'.toInteger()])");
}

TEST(fields_past_the_direct_ones_are_kept) {
    Arena arena = {0};
    Buffer source = {&arena};
    buffer_append_string(&source, "box B {} local b = new B()\n");
    for (int field = 0; field < 50; field++) {
        buffer_format(&source, "print(b.f%d) b.f%d = %d print(b.f%d)\n", field, field, field,
                      field / 2);
    }
    assert_matches_reference(buffer_text(&source).bytes);
    arena_destroy(&arena);
}

/* These cost the most for each step of the reference. */
TEST(costly_programs_fit_their_budget) {
    static const char *const sources[] = {
        "local x = 1.0 for i in 0..1060 { x = x / 2.0 }\n"
        "local m = %{} for i in 0..100 { m.has(x) m.has(x) m.has(x) }",
        "local x = 0.1 + 0.2 for i in 0..1000 { 'a'.contains(x) }",
        "for i in 0..3000 { ''.toUpper().toLower().toUpper() }",
        "local s = '😀' for i in 0..20000 { s = s + 'é' s.charAt(i) s.endsWith('x') }\n"
        "print(s.indexOf('x'))",
        "local s = '' local n = 0 for i in 0..20000 {\n"
        "  s = s + i n += s.indexOf('1', i) + s.lastIndexOf('0') if s < '01' { n += 1 } }\n"
        "print([n, s.indexOf('19998'), s.lastIndexOf('0123'), s.contains('x')])",
        "local m = %{'😀' => 0} for i in 0..5000 { m[i] = i } print(m.values().length())",
        "local a = [] for i in 0..20000 { a = [a] } a.push(a) print(a.toString().length())",
    };
    assert_all_match(sources, COUNT_OF(sources));
}

TEST(an_endless_loop_spends_its_budget) {
    RunResult result = run_module(compile("loop {}"), UASM_LINKED, uasm_budget(100, 1000));
    assert_int_equal(result.ending, RUN_OUT_OF_STEPS);
    assert_in_range(result.steps, 1, 1000 * 1000);
}

static double sample_float(Random *random, int index) {
    uint64_t bits = random_next(random);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    switch (index % 5) {
    case 0:
        return value;
    case 1: /* a power of two, or its neighbour */
        return nextafter(ldexp(1, (int)random_below(random, 2098) - 1074),
                         bits & 1 ? 0 : ldexp(1, 1023));
    case 2:
        return ldexp(1, index / 5 % 2098 - 1074);
    case 3: /* a decimal of a few digits */
        return (double)(bits >> random_below(random, 64)) *
               pow(10, (int)random_below(random, 60) - 40);
    default: /* exact ties between two last digits are among these */
        return ldexp((double)(bits >> 11), (int)random_below(random, 16) - 8);
    }
}

TEST(float_text_is_the_runtimes) {
    static const double edges[] = {0.0,      -0.0,      1e23,
                                   5e-324,   1e-323,    1.7976931348623157e308,
                                   1e15,     1e-22,     2.2250738585072014e-308,
                                   INFINITY, -INFINITY, NAN};
    compilation_reset(&compilation);
    MirModule *module = mir_new_module(&compilation);
    module->start = mir_add_function(module, intern(&compilation, TEXT("f")), 0, false, (Span){1});
    MirBuilder builder = mir_begin_function(module, module->start);
    Buffer expected = {&compilation.arena};
    Random random = {1};
    MirValueId constant = NO_ID;
    for (int index = 0; index < 5 * 2098; index++) {
        double value = index < (int)COUNT_OF(edges) ? edges[index] : sample_float(&random, index);
        constant = mir_build_const(&builder, (MirConstant){KIND_FLOAT, .real = value});
        mir_build_extern_call(&builder, EXTERN_PRINT, &constant, 1);
        buffer_append_float(&expected, value);
        buffer_append_byte(&expected, '\n');
    }
    mir_build_return(&builder, constant, NULL);
    assert_int_equal(run_module(module, UASM_LINKED, no_limit).ending, RUN_EXITED);
    Text printed = buffer_text(&output.buffer);
    Text rest = buffer_text(&expected);
    for (Text line, wanted; text_next_piece(&rest, '\n', &wanted);) {
        assert_true(text_next_piece(&printed, '\n', &line));
        assert_text_equal(line, text_copy(&compilation.arena, wanted).bytes);
    }
}

TEST(a_patch_of_the_wrong_type_or_value_breaks_m10) {
    SupportLibrary *library = support_library_create();
    for (int changes_type = 0; changes_type <= 1; changes_type++) {
        UasmText emitted = uasm_emit_whole(library, compile("print(true)"));
        assert_true(uasm_verify_patches(&compilation, &emitted));
        UdonConstant *patch = &emitted.patches.items[0].value;
        assert_int_equal(patch->type, UDON_CONSTANT_BOOL);
        *patch = changes_type ? (UdonConstant){UDON_CONSTANT_I64, .integer = 1}
                              : (UdonConstant){UDON_CONSTANT_BOOL, .integer = 0};
        assert_breaks_rule(&compilation, uasm_verify_patches(&compilation, &emitted), "M10",
                           "bool");
    }
    support_library_destroy(library);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_error_has_its_kind_and_line),
        cmocka_unit_test(recursion_keeps_live_values_and_swapped_arguments),
        cmocka_unit_test(strings_count_and_order_code_points),
        cmocka_unit_test(ints_equal_floats_only_exactly),
        cmocka_unit_test(fields_past_the_direct_ones_are_kept),
        cmocka_unit_test(costly_programs_fit_their_budget),
        cmocka_unit_test(an_endless_loop_spends_its_budget),
        cmocka_unit_test(float_text_is_the_runtimes),
        cmocka_unit_test(a_patch_of_the_wrong_type_or_value_breaks_m10),
    };
    engine = uasm_engine_create();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    uasm_engine_destroy(engine);
    compilation_destroy(&compilation);
    return failures;
}
