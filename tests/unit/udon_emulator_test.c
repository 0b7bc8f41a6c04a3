/* The emulator's instructions, externs and budgets. Each program runs twice: decoded, and one
 * instruction at a time under a trace, and the two must agree. */
#include <math.h>

#include "compiler/support/random.h"
#include "compiler/udon/assembler.h"
#include "oracle/udon/externs/table.h"
#include "oracle/udon/net/text.h"
#include "tests/unit/testing.h"

#define LOG " EXTERN, \"UnityEngineDebug.__Log__SystemObject__SystemVoid\" "
#define NEW_ARRAY " EXTERN, \"SystemObjectArray.__ctor__SystemInt32__SystemObjectArray\" "

static Compilation compilation;
static UdonMachine *machine;

static UdonProgram *assemble(Compilation *owner, const char *data, const char *code,
                             const UdonProgram *library) {
    Text text = text_format(&owner->arena, ".data_start %s .data_end .code_start %s %s\n.code_end",
                            data, owner == &compilation ? ".export _start _start:" : "", code);
    UdonProgram *program = udon_assemble(owner, (UdonSource){text, UDON_NO_FILE}, library);
    assert_text_equal(owner->error.message, "");
    return program;
}

/* What it printed, followed by the name of the fault or of the spent budget. */
static Text run_once(const UdonProgram *program, bool traced, uint64_t *steps) {
    static const char *const endings[] = {[RUN_EXITED] = "",
                                          [RUN_OUT_OF_STEPS] = "steps",
                                          [RUN_OUT_OF_MEMORY] = "memory",
                                          [RUN_OUT_OF_OUTPUT] = "output"};
    Output output = {{.arena = &compilation.arena}, .limit = 1000};
    Output trace = {{.arena = &compilation.arena}};
    udon_machine_set_side_outputs(machine, NULL, traced ? &trace : NULL);
    assert_true(udon_machine_load(machine, &compilation, program));
    RunResult result = udon_machine_run(
        machine, TEXT("_start"), &(RunRequest){{200000, 1000000}, &output, .gc_stress = traced});
    buffer_append_string(&output.buffer, result.fault ? result.fault : endings[result.ending]);
    *steps = result.ending == RUN_OUT_OF_MEMORY ? 0 : result.steps;
    return buffer_text(&output.buffer);
}

static Text run(const UdonProgram *program) {
    uint64_t steps = 0;
    uint64_t traced_steps = 0;
    Text outcome = run_once(program, false, &steps);
    assert_true(text_equals(run_once(program, true, &traced_steps), outcome));
    assert_int_equal(steps, traced_steps);
    return outcome;
}

TEST(instructions) {
    static const char *const cases[][3] = {
        {"", "PUSH, \"a\" PUSH, \"b\" POP NOP ANNOTATION, 0" LOG, "a\n"},
        {"", "POP", "StackUnderflow"},
        {"", "PUSH, \"left on the stack\"", ""},
        {"", "JUMP, 2", "InvalidJump"},
        {"", "JUMP, 0xFFFFFFFF", ""},
        {"", "JUMP, 0x0C JUMP, 0x30", "InvalidInstruction"},
        {"", "JUMP, _start", "steps"},
        {"", "PUSH, \"x\"" LOG "PUSH, \"x\" JUMP_IF_FALSE, 0", "x\nHeapTypeMismatchException"},
        {"o: %SystemObject, null", "PUSH, o JUMP_IF_FALSE, end POP end: PUSH, o" LOG, "Null\n"},
        {"i: %SystemInt32, 8", "JUMP_INDIRECT, i", "HeapTypeMismatchException"},
        {"i: %SystemInt32, 8", "PUSH, \"s\" PUSH, i COPY PUSH, i" LOG, "s\n"},
        /* A call as UdonSharp makes it, with the return address waiting on the stack. */
        {"back: %SystemUInt32, 16 r: %SystemUInt32, null",
         "PUSH, back JUMP, f PUSH, \"2\"" LOG "JUMP, 0xFFFFFFFC f: PUSH, \"1\"" LOG
         "PUSH, r COPY JUMP_INDIRECT, r",
         "1\n2\n"},
        {"", "PUSH, \"first\" JUMP, call PUSH, \"skipped\" call:" LOG, "first\n"},
        {"e: %SystemString, \"UnityEngineDebug.__Log__SystemObject__SystemVoid\"",
         "PUSH, \"x\" EXTERN, e PUSH, e EXTERN, e", "x\nSystem.Delegate\n"},
        {"t: %UnityEngineTransform, this", "PUSH, t" LOG, "UnityEngine.Transform\n"},
        /* Garbage is reclaimed, so here the steps run out, though the total is over the memory. */
        {"n: %SystemInt32, 5000 a: %SystemObject, null", "PUSH, n PUSH, a" NEW_ARRAY "JUMP, _start",
         "steps"},
        {"n: %SystemInt32, 2000000000", "PUSH, n PUSH, n" NEW_ARRAY, "memory"},
        {"n: %SystemInt32, 5000 z: %SystemInt32, 0 a: %SystemObject, null b: %SystemObject, null",
         "PUSH, n PUSH, a" NEW_ARRAY "PUSH, a PUSH, z PUSH, b EXTERN, "
         "\"SystemObjectArray.__Set__SystemInt32_SystemObject__"
         "SystemVoid\" PUSH, a PUSH, b COPY JUMP, _start",
         "memory"},
        {"d: %SystemObject, null",
         "PUSH, d EXTERN, \"SystemObject.__ctor____SystemObject\" PUSH, d PUSH, d EXTERN, "
         "\"SystemString.__get_Length__SystemInt32\"",
         "HeapTypeMismatchException"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        compilation_reset(&compilation);
        assert_text_equal(run(assemble(&compilation, cases[index][0], cases[index][1], NULL)),
                          cases[index][2]);
    }
}

TEST(a_library_is_linked_and_reset) {
    Compilation owner = {0};
    const UdonProgram *library =
        assemble(&owner,
                 "held: %SystemString, \"fresh\" log: %SystemString, "
                 "\"UnityEngineDebug.__Log__SystemObject__SystemVoid\" back: %SystemUInt32, null",
                 "show: PUSH, held" LOG "PUSH, back COPY JUMP_INDIRECT, back", NULL);
    for (int round = 0; round < 3; round++) {
        compilation_reset(&compilation);
        Text data = text_format(&compilation.arena,
                                ".export mine mine: %%SystemInt32, %d r: %%SystemUInt32, %u", round,
                                udon_end_address(library) + 16);
        const UdonProgram *program = assemble(
            &compilation, data.bytes,
            "PUSH, r JUMP, show PUSH, mine PUSH, held COPY PUSH, held EXTERN, log", library);
        assert_text_equal(run(program),
                          text_format(&compilation.arena, "fresh\n%d\n", round).bytes);
        UdonConstant value;
        assert_true(udon_machine_read(machine, TEXT("mine"), &value));
        assert_int_equal(value.integer, round);
        assert_false(udon_machine_read(machine, TEXT("r"), &value));
    }
    compilation_destroy(&owner);
}

#define I32(number)                                                                                \
    { UDON_CONSTANT_I32, .integer = (number) }
#define I64(number)                                                                                \
    { UDON_CONSTANT_I64, .integer = (number) }
#define F32(number)                                                                                \
    { UDON_CONSTANT_F32, .real = (number) }
#define F64(number)                                                                                \
    { UDON_CONSTANT_F64, .real = (number) }
#define STRING(literal)                                                                            \
    {                                                                                              \
        UDON_CONSTANT_STRING, .text = { literal, sizeof(literal) - 1 }                             \
    }
#define NOTHING                                                                                    \
    { UDON_CONSTANT_NULL }

static NetExternCache externs;

/* The operands are the variables v0, v1 and so on. */
static void append_call(Buffer *code, const NetExtern *target) {
    for (uint32_t index = 0; index < net_operand_count(target); index++) {
        buffer_format(code, " PUSH, v%u", index);
    }
    buffer_format(code, " EXTERN, \"%s\"", target->signature.bytes);
}

TEST(externs_behave_as_dot_net_does) {
    static const struct {
        const char *signature;
        UdonConstant inputs[4];
        const char *outcome;
    } cases[] = {
        {"SystemInt32.__op_Division__SystemInt32_SystemInt32__SystemInt32",
         {I32(INT32_MIN), I32(-1)},
         "OverflowException"},
        {"SystemInt32.__op_Remainder__SystemInt32_SystemInt32__SystemInt32",
         {I32(-7), I32(2)},
         "-1"},
        {"SystemInt64.__op_Addition__SystemInt64_SystemInt64__SystemInt64",
         {I64(1), I32(1)},
         "HeapTypeMismatchException"},
        {"SystemInt64.__op_Addition__SystemInt64_SystemInt64__SystemInt64", {I64(1), NOTHING}, "1"},
        {"SystemInt64.__op_RightShift__SystemInt64_SystemInt32__SystemInt64",
         {I64(-8), I32(65)},
         "-4"},
        {"SystemInt64.__GetHashCode__SystemInt32", {I64(0x300000005)}, "6"},
        {"SystemInt32.__GetHashCode__SystemInt32", {I32(-5)}, "-5"},
        {"SystemSingle.__GetHashCode__SystemInt32", {F32(1)}, "1065353216"},
        {"SystemConvert.__ToDecimal__SystemDouble__SystemDecimal", {F64(0.1 + 0.2)}, "0.3"},
        {"SystemConvert.__ToDecimal__SystemSingle__SystemDecimal",
         {F32(1e30F)},
         "OverflowException"},
        {"SystemDecimal.__get_MinValue__SystemDecimal",
         {NOTHING},
         "-79228162514264337593543950335"},
        {"UnityEngineMathf.__GammaToLinearSpace__SystemSingle__SystemSingle",
         {F32(0.5)},
         "0.2140411"},
        {"UnityEngineMathf.__Gamma__SystemSingle_SystemSingle_SystemSingle__SystemSingle",
         {F32(-1), F32(2), F32(2)},
         "-0.5"},
        {"SystemInt16.__get_MinValue__SystemInt16", {NOTHING}, "-32768"},
        {"SystemUInt64.__get_MaxValue__SystemUInt64", {NOTHING}, "18446744073709551615"},
        {"SystemMath.__Abs__SystemInt64__SystemInt64", {I64(INT64_MIN)}, "OverflowException"},
        {"SystemMath.__Max__SystemDouble_SystemDouble__SystemDouble", {F64(NAN), F64(1)}, "NaN"},
        {"SystemMath.__DivRem__SystemInt64_SystemInt64_SystemInt64Ref__SystemInt64",
         {I64(-7), I64(2)},
         "-3\n-1"},
        {"SystemConvert.__ToInt32__SystemDouble__SystemInt32", {F64(2.5)}, "2"},
        {"SystemConvert.__ToInt64__SystemDouble__SystemInt64", {F64(0x1p63)}, "OverflowException"},
        {"SystemConvert.__ToInt32__SystemDouble__SystemInt32", {F64(NAN)}, "OverflowException"},
        {"SystemConvert.__ToUInt32__SystemInt32__SystemUInt32", {I32(-1)}, "OverflowException"},
        {"SystemConvert.__ToString__SystemInt32_SystemInt32__SystemString",
         {I32(-2), I32(16)},
         "fffffffe"},
        {"SystemInt64.__Parse__SystemString__SystemInt64", {STRING(" -12 ")}, "-12"},
        {"SystemInt64.__Parse__SystemString__SystemInt64", {STRING("1.0")}, "FormatException"},
        {"SystemInt32.__TryParse__SystemString_SystemInt32Ref__SystemBoolean",
         {STRING("2147483648"), I32(5)},
         "False\n0"},
        {"SystemDouble.__Parse__SystemString__SystemDouble", {STRING("1,5")}, "15"},
        {"SystemDouble.__Parse__SystemString__SystemDouble",
         {STRING("1e999")},
         "OverflowException"},
        {"SystemSingle.__ToString__SystemString", {F32(1234568.5)}, "1234569"},
        {"SystemSingle.__ToString__SystemString", {F32(16777216)}, "1.677722E+07"},
        {"SystemDouble.__ToString__SystemString", {F64(1e15)}, "1E+15"},
        {"SystemDouble.__ToString__SystemString", {F64(0.0001)}, "0.0001"},
        {"SystemDouble.__ToString__SystemString", {F64(0.00001)}, "1E-05"},
        {"SystemDouble.__ToString__SystemString", {F64(-0.0)}, "0"},
        {"SystemDouble.__ToString__SystemString__SystemString",
         {F64(0.1 + 0.2), STRING("R")},
         "0.30000000000000004"},
        {"SystemDouble.__ToString__SystemString__SystemString",
         {F64(0.1), STRING("E16")},
         "1.0000000000000001E-001"},
        {"SystemDouble.__ToString__SystemString__SystemString",
         {F64(-999.996), STRING("N2")},
         "-1,000.00"},
        {"SystemString.__Format__SystemString_SystemObject_SystemObject__SystemString",
         {STRING("{{{1,4:D3}|{0,-5:0.0#}|"), F64(2), I32(7)},
         "{ 007|2.0  |"},
        {"SystemString.__get_Length__SystemInt32", {STRING("a😀")}, "3"},
        {"SystemString.__get_Length__SystemInt32", {NOTHING}, "NullReferenceException"},
        {"SystemString.__Substring__SystemInt32_SystemInt32__SystemString",
         {STRING("abc"), I32(2), I32(2)},
         "ArgumentOutOfRangeException"},
        {"SystemString.__IndexOf__SystemString__SystemInt32",
         {STRING("cafe\u0301"), STRING("é")},
         "3"},
        {"SystemString.__Contains__SystemString__SystemBoolean",
         {STRING("cafe\u0301"), STRING("é")},
         "False"},
        {"SystemString.__LastIndexOf__SystemString__SystemInt32",
         {STRING("abab"), STRING("ab")},
         "2"},
        {"SystemString.__Compare__SystemString_SystemString__SystemInt32",
         {STRING("a"), STRING("B")},
         "-1"},
        {"SystemString.__CompareOrdinal__SystemString_SystemString__SystemInt32",
         {STRING("a"), STRING("B")},
         "31"},
        {"SystemString.__Replace__SystemString_SystemString__SystemString",
         {STRING("a"), STRING(""), STRING("b")},
         "ArgumentException"},
        {"SystemString.__Trim__SystemString", {STRING("\u3000x\u00a0")}, "x"},
        {"SystemObject.__Equals__SystemObject_SystemObject__SystemBoolean",
         {I32(1), I64(1)},
         "False"},
        {"SystemObject.__Equals__SystemObject_SystemObject__SystemBoolean",
         {F64(NAN), F64(-NAN)},
         "True"},
        {"SystemType.__GetType__SystemString__SystemType", {STRING("System.Nothing")}, "Null"},
        {"SystemBitConverter.__DoubleToInt64Bits__SystemDouble__SystemInt64",
         {F64(-0.0)},
         "-9223372036854775808"},
        {"SystemObjectArray.__ctor__SystemInt32__SystemObjectArray",
         {I32(-1)},
         "OverflowException"},
        {"SystemObjectArray.__ctor__SystemInt32__SystemObjectArray", {I32(1)}, "System.Object[]"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        compilation_reset(&compilation);
        const NetExtern *target = net_find_extern(&externs, text_of(cases[index].signature));
        assert_non_null(target);
        Buffer code = {.arena = &compilation.arena};
        append_call(&code, target);
        buffer_format(&code, " PUSH, v%u" LOG, target->input_count);
        if (target->out_parameter != NO_ID) {
            buffer_format(&code, "PUSH, v%u" LOG, target->out_parameter);
        }
        UdonProgram *program = assemble(&compilation,
                                        "v0: %SystemObject, null v1: %SystemObject, null v2: "
                                        "%SystemObject, null v3: %SystemObject, null",
                                        buffer_text(&code).bytes, NULL);
        for (uint32_t slot = 0; slot < 4; slot++) {
            program->variables.items[slot].value = cases[index].inputs[slot];
        }
        Text outcome = run(program);
        outcome.length -= text_ends_with(outcome, TEXT("\n"));
        assert_text_equal(outcome, cases[index].outcome);
    }
}

#define DECIMAL "SystemDecimal"
#define PARSE_DECIMAL " EXTERN, \"" DECIMAL ".__Parse__SystemString__" DECIMAL "\""
#define OF_TWO(name) DECIMAL ".__" name "__" DECIMAL "_" DECIMAL "__" DECIMAL
#define MOST_DECIMAL "79228162514264337593543950335"

TEST(decimals_keep_their_scale_and_round_to_even) {
    static const char *const cases[][4] = {
        {OF_TWO("op_Addition"), "0.10", "0.2", "0.30\n"},
        {OF_TWO("op_Addition"), MOST_DECIMAL, "0.49", MOST_DECIMAL "\n"},
        {OF_TWO("op_Addition"), MOST_DECIMAL, "0.5", "OverflowException"},
        {OF_TWO("op_Subtraction"), "1", "1,000.001", "-999.001\n"},
        {OF_TWO("op_Multiply"), "0.0000000000000000000000000005", "0.5",
         "0.0000000000000000000000000002\n"},
        {OF_TWO("op_Multiply"), MOST_DECIMAL, "-0.5", "-39614081257132168796771975168\n"},
        {OF_TWO("op_Division"), "2", "3", "0.6666666666666666666666666667\n"},
        {OF_TWO("op_Division"), "100", "3", "33.333333333333333333333333333\n"},
        {OF_TWO("op_Division"), "1", "0.008", "125\n"},
        {OF_TWO("op_Division"), "1", "0.0", "DivideByZeroException"},
        {OF_TWO("op_Modulus"), "-7", "0.30", "-0.10\n"},
        {DECIMAL ".__op_Equality__" DECIMAL "_" DECIMAL "__SystemBoolean", "1.0", "1", "True\n"},
        {DECIMAL ".__Compare__" DECIMAL "_" DECIMAL "__SystemInt32", "-2", "-1.5", "-1\n"},
        {"SystemMath.__Floor__" DECIMAL "__" DECIMAL, "0", "-1.01", "-2\n"},
        {"SystemConvert.__ToInt32__" DECIMAL "__SystemInt32", "0", "3.5", "4\n"},
        {DECIMAL ".__op_Explicit__" DECIMAL "__SystemInt32", "0", "3.9", "3\n"},
        {DECIMAL ".__ToByte__" DECIMAL "__SystemByte", "0", "256", "OverflowException"},
        {DECIMAL ".__ToByte__" DECIMAL "__SystemByte", "0", "1e2", "FormatException"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        compilation_reset(&compilation);
        Text code =
            text_format(&compilation.arena,
                        "PUSH, \"%s\" PUSH, a" PARSE_DECIMAL " PUSH, \"%s\" PUSH, b" PARSE_DECIMAL
                        " PUSH, a PUSH, b PUSH, a EXTERN, \"%s\" PUSH, a" LOG,
                        cases[index][1], cases[index][2], cases[index][0]);
        const char *data = "a: %SystemDecimal, null b: %SystemDecimal, null";
        assert_text_equal(run(assemble(&compilation, data, code.bytes, NULL)), cases[index][3]);
    }
}

TEST(a_ref_parameter_is_read_and_written) {
    compilation_reset(&compilation);
    const UdonProgram *program = assemble(
        &compilation,
        "zero: %SystemSingle, 0 two: %SystemSingle, 2 speed: %SystemSingle, 5 r: %SystemSingle, 0",
        /* No time passes, so the speed stays. */
        "PUSH, zero PUSH, two PUSH, speed PUSH, two PUSH, two PUSH, zero PUSH, r EXTERN, "
        "\"UnityEngineMathf.__SmoothDamp__SystemSingle_SystemSingle_SystemSingleRef_SystemSingle_"
        "SystemSingle_SystemSingle__SystemSingle\" PUSH, speed" LOG
        /* Now it overshoots, and stops at the target. */
        "PUSH, zero PUSH, two PUSH, speed PUSH, two PUSH, two PUSH, two PUSH, r EXTERN, "
        "\"UnityEngineMathf.__SmoothDamp__SystemSingle_SystemSingle_SystemSingleRef_SystemSingle_"
        "SystemSingle_SystemSingle__SystemSingle\" PUSH, r" LOG "PUSH, speed" LOG,
        NULL);
    assert_text_equal(run(program), "5\n2\n0\n");
}

#define TOKEN "VRCSDK3DataDataToken"
#define DICTIONARY " EXTERN, \"VRCSDK3DataDataDictionary."
#define KEY(name)                                                                                  \
    "PUSH, \"" name "\" PUSH, k EXTERN, \"" TOKEN ".__ctor__SystemString__" TOKEN                  \
    "\" PUSH, d PUSH, k "
#define PUT(name) KEY(name) "PUSH, k" DICTIONARY "__Add__" TOKEN "_" TOKEN "__SystemVoid\" "

TEST(a_dictionary_reuses_freed_places) {
    compilation_reset(&compilation);
    const UdonProgram *program = assemble(
        &compilation,
        "d: %SystemObject, null zero: %SystemInt32, 0 k: %SystemObject, null r: %SystemObject, "
        "null",
        "PUSH, d" DICTIONARY "__ctor____VRCSDK3DataDataDictionary\"" PUT("a") PUT("b") PUT("c")
            KEY("a") "PUSH, r" DICTIONARY "__Remove__" TOKEN "__SystemBoolean\"" PUT("d") PUT("e")
                PUT("f") "PUSH, d PUSH, r" DICTIONARY "__GetKeys__VRCSDK3DataDataList\""
                         "PUSH, r PUSH, r EXTERN, \"VRCSDK3DataDataList.__ToArray__" TOKEN "Array\""
                         "PUSH, r PUSH, r EXTERN, \"" TOKEN "Array.__Clone__SystemObject\""
                         "PUSH, r PUSH, zero PUSH, r EXTERN, \"" TOKEN
                         "Array.__Get__SystemInt32__" TOKEN
                         "\" PUSH, r" LOG KEY("a") "PUSH, k PUSH, r" DICTIONARY
                                                   "__TryGetValue__" TOKEN "_" TOKEN
                                                   "Ref__SystemBoolean\" PUSH, k" LOG PUT("b"),
        NULL);
    assert_text_equal(run(program), "d\nKeyDoesNotExist\nArgumentException");
}

TEST(base64_goes_there_and_back) {
    compilation_reset(&compilation);
    const UdonProgram *program =
        assemble(&compilation, "r: %SystemObject, null",
                 "PUSH, \"aGFr byE=\" PUSH, r EXTERN, "
                 "\"SystemConvert.__FromBase64String__SystemString__SystemByteArray\" "
                 "PUSH, r PUSH, r EXTERN, "
                 "\"SystemConvert.__ToBase64String__SystemByteArray__SystemString\" PUSH, r" LOG,
                 NULL);
    assert_text_equal(run(program), "aGFrbyE=\n");
}

static UdonConstant random_constant(Random *random, NetType type) {
    static const int64_t integers[] = {0,  1,  2,      3,         4,         -1,
                                       16, 65, 0xD800, INT32_MIN, INT32_MAX, INT64_MIN};
    static const double reals[] = {0, -0.0, 0.5, -2.5, 1e30, NAN, INFINITY};
    static const char *const strings[] = {"",        "a",  "12",          " a,é😀a ",
                                          "{0,3:x}", "F3", "System.Int32"};
    int64_t integer = integers[random_below(random, COUNT_OF(integers))];
    if (net_is_real(type)) {
        return (UdonConstant){type - NET_BOOLEAN,
                              .real = reals[random_below(random, COUNT_OF(reals))]};
    }
    if (type < NET_SINGLE) {
        return (UdonConstant){type - NET_BOOLEAN, .integer = type == NET_BOOLEAN
                                                                 ? integer & 1
                                                                 : net_wrap(type, integer).integer};
    }
    Text name = text_copy(&compilation.arena, text_of(net_type_name(type, NET_UDON_NAME).text));
    if (net_is_enum(type) || type == NET_TYPE) {
        return (UdonConstant){type == NET_TYPE ? UDON_CONSTANT_TYPE : UDON_CONSTANT_ENUM,
                              .integer = integer & 5, name};
    }
    return (type == NET_STRING || type == NET_OBJECT) && integer != -1
               ? (UdonConstant){UDON_CONSTANT_STRING,
                                .text = text_of(strings[random_below(random, COUNT_OF(strings))])}
               : (UdonConstant){UDON_CONSTANT_NULL};
}

/* Makes an instance in the variable, for the types that no constant has. */
static void append_construction(Buffer *code, NetType type, uint32_t variable) {
    NetTypeName name =
        net_type_name(type == NET_ARRAY ? NET_ARRAY_OF + NET_INT32 : type, NET_UDON_NAME);
    if (net_is_array(type) || type == NET_ARRAY) {
        buffer_format(code, " PUSH, three PUSH, v%u EXTERN, \"%s.__ctor__SystemInt32__%s\"",
                      variable, name.text, name.text);
    } else if (type >= NET_BUILDER && type <= NET_DICTIONARY) {
        buffer_format(code, " PUSH, v%u EXTERN, \"%s.__ctor____%s\"", variable, name.text,
                      name.text);
    }
}

/* This is what checks the externs that are done in place against their definitions. */
TEST(every_extern_survives_edge_values) {
    Buffer list = {0};
    udon_list_externs(&list);
    Random random = {1};
    Text rest = buffer_text(&list);
    for (Text signature; text_next_piece(&rest, '\n', &signature);) {
        const NetExtern *target = net_find_extern(&externs, signature);
        assert_non_null(target);
        for (int round = 0; round < 25; round++) {
            compilation_reset(&compilation);
            Buffer data = {.arena = &compilation.arena};
            Buffer code = {.arena = &compilation.arena};
            for (uint32_t index = 0; index <= target->input_count; index++) {
                buffer_format(&data, "v%u: %%SystemObject, null ", index);
                append_construction(
                    &code, index < target->input_count ? target->inputs[index] : NET_NULL, index);
            }
            buffer_append_string(&data, "three: %SystemInt32, 3");
            append_call(&code, target);
            if (target->result == NET_BOOLEAN && round % 2) {
                buffer_format(&code, " PUSH, v%u JUMP_IF_FALSE, 0xFFFFFFFC", target->input_count);
            }
            buffer_format(&code, " PUSH, v%u" LOG, target->input_count);
            UdonProgram *program =
                assemble(&compilation, buffer_text(&data).bytes, buffer_text(&code).bytes, NULL);
            for (uint32_t index = 0; index < target->input_count; index++) {
                program->variables.items[index].value =
                    random_constant(&random, target->inputs[index]);
            }
            assert_false(text_contains(run(program), TEXT("HeapTypeMismatch")));
        }
    }
    buffer_destroy(&list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions),
        cmocka_unit_test(a_library_is_linked_and_reset),
        cmocka_unit_test(externs_behave_as_dot_net_does),
        cmocka_unit_test(decimals_keep_their_scale_and_round_to_even),
        cmocka_unit_test(a_ref_parameter_is_read_and_written),
        cmocka_unit_test(a_dictionary_reuses_freed_places),
        cmocka_unit_test(base64_goes_there_and_back),
        cmocka_unit_test(every_extern_survives_edge_values),
    };
    machine = udon_machine_create();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    udon_machine_destroy(machine);
    arena_destroy(&externs.arena);
    compilation_destroy(&compilation);
    return failures;
}
