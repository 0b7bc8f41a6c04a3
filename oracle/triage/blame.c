/* Blame walks back from the lane that failed. Each probe changes one thing about that lane; where
 * the failure goes away, the stage that was swapped out is the guilty one. */
#include "oracle/triage/divergence.h"

static bool fails_on(const Divergence *divergence, const Subject *subject, Lane lane) {
    Outcome outcome = checker_probe(divergence->checker, divergence->arena, subject,
                                    &divergence->trial, &divergence->judgement, &lane);
    return verdict_is_failure(outcome.verdict);
}

static bool fails(const Divergence *divergence, Lane lane) {
    return fails_on(divergence, &divergence->subject, lane);
}

static Lane with_engine(Lane lane, Engine engine) {
    lane.engine = engine;
    return lane;
}

static Lane with_passes(Lane lane, uint32_t passes) {
    lane.passes = passes;
    return lane;
}

/* The fewest passes after which `lane` fails, given that it is right with none. */
static uint32_t bisect_passes(const Divergence *divergence, Lane lane) {
    uint32_t right = 0;
    uint32_t wrong = divergence->checker->settings->compile.pipeline.count;
    while (wrong - right > 1) {
        uint32_t middle = right + (wrong - right) / 2;
        *(fails(divergence, with_passes(lane, middle)) ? &wrong : &right) = middle;
    }
    return wrong;
}

static void blame_pass(Divergence *divergence, Lane lane) {
    divergence->passes = bisect_passes(divergence, lane);
    const MirPipeline *pipeline = &divergence->checker->settings->compile.pipeline;
    divergence->stage = (Stage){STAGE_PASS, pipeline->passes[divergence->passes - 1]};
}

/* For a lane that fails unoptimised, on both engines. */
static StageKind blame_lowering(const Divergence *divergence, Lane lane) {
    Subject parsed = divergence->subject;
    parsed.tree = (GivenTree){0};
    if (divergence->subject.tree.root &&
        fails_on(divergence, &parsed, with_engine(lane, ENGINE_REFERENCE))) {
        return STAGE_SYNTAX;
    }
    if (fails(divergence, with_engine(lane, ENGINE_STRUCTURED))) {
        return STAGE_STRUCTURED;
    }
    Lane direct = lane;
    direct.route = ROUTE_STRUCTURED;
    return lane.route == ROUTE_NORMALIZED && !fails(divergence, direct) ? STAGE_NORMALIZE
                                                                        : STAGE_TO_MIR;
}

static void blame_by_probes(Divergence *divergence, Lane lane) {
    StageKind *stage = &divergence->stage.kind;
    Via via = lane.via;
    lane.via = VIA_NOTHING;
    if (via != VIA_NOTHING && !fails(divergence, lane)) {
        *stage = via == VIA_UASM_TEXT ? STAGE_UASM : STAGE_INTERCHANGE;
    } else if (!fails(divergence,
                      with_engine(lane, lane.engine == ENGINE_VM ? ENGINE_UASM : ENGINE_VM))) {
        *stage = lane.engine == ENGINE_VM ? STAGE_VM : STAGE_UASM;
    } else if (lane.passes && divergence->checker->settings->compile.pipeline.count &&
               !fails(divergence, with_passes(lane, 0))) {
        blame_pass(divergence, lane);
    } else if (format_is_mir(divergence->subject.input.format)) {
        *stage = STAGE_INTERCHANGE;
    } else {
        *stage = blame_lowering(divergence, with_passes(lane, 0));
    }
}

void divergence_blame(Divergence *divergence) {
    divergence->culprit = judgement_culprit(&divergence->judgement);
    divergence->stage = (Stage){.kind = STAGE_EXPECTATION};
    divergence->code = TEXT("");
    if (divergence->culprit == NO_ID) {
        return;
    }
    const Lane *lane = &divergence->checker->settings->table.lanes[divergence->culprit];
    const Outcome *outcome = judgement_outcome(&divergence->judgement, divergence->culprit);
    StageKind stopped_in = stage_kind_named(outcome->stage);
    bool died_running =
        outcome->ending >= ENDING_CRASH && (stopped_in == STAGE_VM || stopped_in == STAGE_UASM);
    divergence->code = outcome->code;
    checker_begin(divergence->checker, &divergence->subject);
    if (lane->engine == ENGINE_EXTERNAL) {
        divergence->stage.kind = STAGE_EXTERNAL;
    } else if (stopped_in == STAGE_PASS) {
        blame_pass(divergence, *lane);
        divergence->stage.pass = stage_pass_named(outcome->stage);
    } else if (stopped_in != STAGE_COUNT && !died_running) {
        divergence->stage.kind = stopped_in;
    } else if (lane->engine == ENGINE_REFERENCE) {
        divergence->stage.kind = divergence->subject.tree.root ? STAGE_REFERENCE : STAGE_SYNTAX;
    } else {
        blame_by_probes(divergence, *lane);
    }
}
