/* What a finding keeps of a divergence. */
#include "compiler/support/escape.h"
#include "compiler/support/json.h"
#include "oracle/lanes/dump.h"
#include "oracle/triage/specialist.h"
#include "oracle/workers/child.h"

enum { LONGEST_DUMP = 256 * 1024 };

typedef struct {
    const Divergence *divergence;
    DumpForm form;
    Lane lane;
} DumpRequest;

static json_t *dump_in_child(void *context, Breadcrumb *breadcrumb) {
    const DumpRequest *request = context;
    Checker *checker = request->divergence->checker;
    Buffer text = {.arena = request->divergence->arena};
    checker_begin(checker, &request->divergence->subject);
    checker->build.breadcrumb = breadcrumb;
    checker->build.rejected = &text;
    breadcrumb_enter_lane(breadcrumb, request->lane.name, request->divergence->trial.timeout);
    dump_form(&checker->build, request->form, &request->lane, &text);
    return json_from_text(text.length <= LONGEST_DUMP ? buffer_text(&text) : TEXT(""));
}

/* In a child, as the compiler is known to be faulty on this program. Empty if it fails. */
static Text dump(const Divergence *divergence, DumpForm form, Lane lane, uint32_t passes) {
    lane.passes = passes;
    DumpRequest request = {divergence, form, lane};
    Outcome death;
    json_t *reply = run_isolated(divergence->arena, dump_in_child, &request, &death);
    Text text = text_copy(divergence->arena, json_text(reply));
    json_decref(reply);
    return text;
}

void divergence_add_dumps(const Divergence *divergence, Finding *finding) {
    if (specialist_for(divergence)) {
        return;
    }
    const Lane *lanes = divergence->checker->settings->table.lanes;
    bool compiles = divergence->culprit != NO_ID && divergence->culprit != LANE_REF &&
                    divergence->stage.kind != STAGE_EXTERNAL;
    Lane lane = lanes[compiles ? divergence->culprit : LANE_NORMALIZED_VM];
    StageKind stage = divergence->stage.kind;
    bool is_back_end = stage == STAGE_VM || stage == STAGE_UASM || stage == STAGE_PATCH;
    finding->mir = dump(divergence, DUMP_MIR, lane,
                        stage == STAGE_PASS ? divergence->passes
                        : is_back_end       ? lane.passes
                                            : 0);
    if (stage == STAGE_SYNTAX || stage == STAGE_STRUCTURED) {
        finding->ir_before = finding->reproducer;
        finding->ir_after =
            dump(divergence, stage == STAGE_SYNTAX ? DUMP_AST : DUMP_STRUCTURED, lane, 0);
    } else if (stage == STAGE_NORMALIZE) {
        finding->ir_before = dump(divergence, DUMP_STRUCTURED, lane, 0);
        finding->ir_after = dump(divergence, DUMP_NORMALIZED, lane, 0);
    } else if (stage == STAGE_TO_MIR) {
        finding->ir_before =
            dump(divergence, lane.route == ROUTE_STRUCTURED ? DUMP_STRUCTURED : DUMP_NORMALIZED,
                 lane, 0);
        finding->ir_after = finding->mir;
    } else if (stage == STAGE_PASS) {
        finding->ir_before = dump(divergence, DUMP_MIR, lane, divergence->passes - 1);
        finding->ir_after = finding->mir;
    } else if (is_back_end) {
        finding->ir_before = finding->mir;
        finding->ir_after =
            stage == STAGE_VM ? dump(divergence, DUMP_BYTECODE, lane, lane.passes) : TEXT("");
    }
}

Text divergence_options(const Divergence *divergence, LaneSet failing) {
    const CheckSettings *settings = divergence->checker->settings;
    const Input *input = &divergence->subject.input;
    Buffer options = {.arena = divergence->arena};
    buffer_append(&options, settings->compile_options);
    buffer_format(
        &options, "--lanes %s",
        lanes_names(divergence->arena, &settings->table, failing | LANE_BIT(LANE_REF)).bytes);
    if (divergence->trial.stressed) {
        buffer_append_string(&options, " --gc-stress");
    }
    if (failing & ~BUILT_IN_LANES) {
        buffer_append(&options, settings->external_options);
    }
    if (input->arguments.length) {
        buffer_append_string(&options, " --entry ");
        buffer_append_shell_word(&options, input->entry);
        buffer_append_string(&options, " --args ");
        buffer_append_shell_word(&options, input->arguments);
    }
    return buffer_text(&options);
}

static const Node *tree_for_signature(const Divergence *divergence) {
    Checker *checker = divergence->checker;
    if (divergence->subject.tree.root || !signature_needs_program(divergence)) {
        return divergence->subject.tree.root;
    }
    checker_begin(checker, &divergence->subject);
    bool parsed =
        divergence->judgement.reference.stage.length == 0 && build_program(&checker->build);
    return parsed ? checker->build.program->tree : NULL;
}

Finding divergence_to_finding(const Divergence *divergence, Text name, Text original) {
    Arena *arena = divergence->arena;
    const Judgement *judgement = &divergence->judgement;
    Finding finding = {.signature = signature_of(divergence, tree_for_signature(divergence), true),
                       .verdict = judgement->verdict,
                       .stage = stage_name(arena, divergence->stage),
                       .program = name,
                       .suffix = text_of(format_suffix(divergence->subject.input.format)),
                       .original = original,
                       .reproducer = divergence->subject.input.source,
                       .expected = judgement->expected,
                       .outcomes = judgement->outcomes,
                       .options = divergence_options(divergence, judgement->failing)};
    finding.id = signature_id(arena, finding.signature);
    for (uint32_t index = 0; index < judgement->outcomes.count; index++) {
        const Outcome *outcome = &judgement->outcomes.items[index];
        uint32_t lane = lanes_find(&divergence->checker->settings->table, outcome->lane);
        if (verdict_is_failure(outcome->verdict) &&
            (lane == NO_ID || judgement->failing & LANE_BIT(lane))) {
            VECTOR_PUSH(arena, &finding.lanes, outcome->lane);
        }
    }
    if (specialist_for(divergence)) {
        specialist_for(divergence)->add_evidence(divergence, &finding);
    }
    return finding;
}
