/* Blame and signatures, as far as they go with a compiler that is right. */
#include <stdlib.h>

#include "compiler/syntax/parser.h"
#include "fuzz/batch/steering.h"
#include "fuzz/generator/test_case.h"
#include "oracle/triage/divergence.h"
#include "tests/unit/testing.h"

typedef struct {
    CheckSettings settings;
    Breadcrumb breadcrumb;
    Checker checker;
    Compilation compilation;
    Divergence divergence;
} Bench;

static int set_up(void **state) {
    Bench *bench = *state = memory_allocate(sizeof *bench);
    bench->settings = (CheckSettings){.lanes = NINE_LANES,
                                      .compile = {true, mir_default_pipeline()},
                                      .budget = generated_program_budget};
    lanes_begin(&bench->settings.table);
    bench->checker = (Checker){&bench->settings, &bench->breadcrumb};
    return 0;
}

static int tear_down(void **state) {
    Bench *bench = *state;
    checker_destroy(&bench->checker);
    compilation_destroy(&bench->compilation);
    free(bench);
    return 0;
}

static Node *parsed(Bench *bench, const char *source) {
    Node *tree = parse_program(&bench->compilation, TEXT(""), text_of(source));
    assert_non_null(tree);
    return tree;
}

static Divergence *judge(Bench *bench, Text source, const Node *tree) {
    Divergence *divergence = &bench->divergence;
    *divergence = (Divergence){&bench->checker,
                               &bench->compilation.arena,
                               {.input = {.source = source}, .tree = {&bench->compilation, tree}},
                               default_trial(&bench->settings)};
    divergence->judgement =
        checker_check(&bench->checker, divergence->arena, &divergence->subject, &divergence->trial);
    return divergence;
}

static Verdict verdict_in(const Divergence *divergence, Lane lane) {
    return checker_probe(divergence->checker, divergence->arena, &divergence->subject,
                         &divergence->trial, &divergence->judgement, &lane)
        .verdict;
}

static Text signature(Bench *bench, StageKind stage, const char *source, bool reduced) {
    Divergence divergence = {&bench->checker, &bench->compilation.arena,
                             .judgement = {.verdict = VERDICT_WRONG}, .culprit = LANE_STRUCTURED_VM,
                             .stage = {stage}};
    return signature_of(&divergence, parsed(bench, source), reduced);
}

static void text_that_is_not_its_tree_is_blamed_on_syntax(void **state) {
    Divergence *divergence =
        judge(*state, TEXT("print(1 + 2 * 3)"), parsed(*state, "print((1 + 2) * 3)"));
    assert_int_equal(divergence->judgement.verdict, VERDICT_WRONG);
    divergence_blame(divergence);
    assert_text_equal(stage_name(divergence->arena, divergence->stage), "syntax");
}

/* If one of these failed on a right compiler, it would take the blame for every other stage. */
static void the_probes_find_no_fault_in_generated_programs(void **state) {
    enum { PROGRAMS = 100 };
    Bench *bench = *state;
    for (uint64_t index = 0; index < PROGRAMS; index++) {
        compilation_reset(&bench->compilation);
        Choices choices = choices_for_program(5, index);
        TestCase test_case =
            generate_test_case(&bench->compilation, &choices, &(GeneratorOptions){0});
        Divergence *divergence = judge(bench, test_case.source, test_case.tree);
        if (divergence->judgement.verdict != VERDICT_AGREE) {
            continue;
        }
        for (Route route = 0; route < ROUTE_COUNT; route++) {
            Lane evaluated = {"evaluated", TELLS_ERROR_LINE, ENGINE_JOIN_IR, route};
            assert_int_equal(verdict_in(divergence, evaluated), VERDICT_AGREE);
            evaluated.engine = ENGINE_MIR;
            assert_int_equal(verdict_in(divergence, evaluated), VERDICT_AGREE);
        }
        Lane optimised = {"evaluated", TELLS_ERROR_LINE, ENGINE_MIR, ROUTE_NORMALIZED, ALL_PASSES};
        assert_int_equal(verdict_in(divergence, optimised), VERDICT_AGREE);
    }
}

static void the_evaluator_catches_a_false_type_that_nothing_relies_on(void **state) {
    Bench *bench = *state;
    Divergence *divergence = judge(bench, TEXT("print([7][1])"), NULL);
    MirModule *module = (MirModule *)build_mir(&bench->checker.build, ROUTE_STRUCTURED, 0);
    const MirFunction *script = module->functions.items[0];
    for (MirValueId value = 0; value < script->instructions.count; value++) {
        if (mir_is_box_call(mir_instruction(script, value), SELECTOR_GET_INDEX)) {
            mir_instruction(script, value)->type.kinds = KINDS_INT;
        }
    }
    Lane lane = bench->settings.table.lanes[LANE_STRUCTURED_VM];
    assert_int_equal(verdict_in(divergence, lane), VERDICT_AGREE);
    lane.engine = ENGINE_MIR;
    assert_int_equal(verdict_in(divergence, lane), VERDICT_CRASH);
}

static void a_signature_names_only_the_most_telling_constructs(void **state) {
    assert_text_equal(signature(*state, STAGE_VM, "print(0 <= 1)", true), "1|wrong|vm||le");
    assert_text_equal(signature(*state, STAGE_VM, "if 0 <= [1][0] % 2 {}", true),
                      "1|wrong|vm||mod");
    assert_text_equal(signature(*state, STAGE_STRUCTURED, "loop { if 1 { break } }", true),
                      "1|wrong|structured||break,loop");
    assert_text_equal(signature(*state, STAGE_STRUCTURED, "loop { if 1 { break } continue }", true),
                      "1|wrong|structured||continue,loop");
}

static void a_signature_holds_what_its_stage_can_see(void **state) {
    const char *source = "print(null ?? [].size())";
    assert_text_equal(signature(*state, STAGE_STRUCTURED, source, true),
                      "1|wrong|structured||coalesce,length");
    assert_text_equal(signature(*state, STAGE_UASM, source, true), "1|wrong|uasm||length");
    assert_text_equal(signature(*state, STAGE_NORMALIZE, source, true),
                      "1|wrong|normalize||branch");
}

static void steering_thins_out_only_look_alikes_and_never_all(void **state) {
    enum { PROGRAMS = 10000 };
    Steering steering = {0};
    steering_learn(&steering, signature(*state, STAGE_VM, "print(1 % 2)", true), 0);
    Text alike = signature(*state, STAGE_VM, "if 1 { print(1 % 2 * 3) }", false);
    Text other_constructs = signature(*state, STAGE_VM, "print(2 * 3)", false);
    Text other_stage = signature(*state, STAGE_UASM, "print(1 % 2)", false);
    uint32_t reduced = 0;
    for (uint32_t index = 0; index < PROGRAMS; index++) {
        reduced += !steering_skips(&steering, alike, STAGE_VM);
        assert_false(steering_skips(&steering, other_constructs, STAGE_VM));
        assert_false(steering_skips(&steering, other_stage, STAGE_UASM));
    }
    assert_in_range(reduced, PROGRAMS / 100, PROGRAMS / 10);
    arena_destroy(&steering.arena);
}

#define BENCH_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(text_that_is_not_its_tree_is_blamed_on_syntax),
        BENCH_TEST(the_probes_find_no_fault_in_generated_programs),
        BENCH_TEST(the_evaluator_catches_a_false_type_that_nothing_relies_on),
        BENCH_TEST(a_signature_names_only_the_most_telling_constructs),
        BENCH_TEST(a_signature_holds_what_its_stage_can_see),
        BENCH_TEST(steering_thins_out_only_look_alikes_and_never_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
