#include "oracle/hakorune/blame.h"

#include "compiler/mir/text.h"

const char *part_name(Part part) {
#define AS_NAME(name, text, reason) text,
    static const char *const names[] = {PARTS(AS_NAME)};
    return names[part];
}

const char *part_reason(Part part) {
#define AS_REASON(name, text, reason) reason,
    static const char *const reasons[] = {PARTS(AS_REASON)};
    return reasons[part];
}

static Outcome probe(const Divergence *divergence, const Subject *subject, const Lane *lane) {
    checker_begin(divergence->checker, subject);
    return checker_probe(divergence->checker, divergence->arena, subject, &divergence->trial,
                         &divergence->judgement, lane);
}

Outcome outcome_in_mode(const Divergence *divergence, Mode mode) {
    const LaneTable *table = &divergence->checker->settings->table;
    Lane lane = hakorune_in_mode(divergence->arena, &table->lanes[divergence->culprit], mode);
    uint32_t listed = lanes_find(table, text_of(lane.name));
    const Outcome *known =
        listed == NO_ID ? NULL : judgement_outcome(&divergence->judgement, listed);
    return known ? *known : probe(divergence, &divergence->subject, &lane);
}

Outcome judge_emitted_mir(const Divergence *divergence, Mode mode, Buffer *text) {
    Checker *checker = divergence->checker;
    Outcome emitted = outcome_in_mode(divergence, mode);
    if (emitted.ending != ENDING_EXIT) {
        return emitted;
    }
    Subject mir = {
        .input = {.path = emitted.lane, .source = emitted.output, .format = FORMAT_MIR_JSON}};
    Lane our_vm = {emitted.lane.bytes, TELLS_ERROR, ENGINE_VM, ROUTE_STRUCTURED};
    Outcome outcome = probe(divergence, &mir, &our_vm);
    const MirModule *module = checker->build.routes[our_vm.route].module;
    if (text && module) {
        mir_print(module, text);
    }
    checker_begin(checker, &divergence->subject);
    return outcome;
}

static bool misbehaves(Outcome outcome) {
    return outcome.verdict < VERDICT_REFUSED;
}

static Part blame_by_mir(const Divergence *divergence) {
    Outcome optimised = judge_emitted_mir(divergence, MODE_EMIT_OPTIMISED, NULL);
    if (!verdict_is_failure(optimised.verdict)) {
        return PART_VM;
    }
    Outcome lowered = judge_emitted_mir(divergence, MODE_EMIT_LOWERED, NULL);
    if (misbehaves(lowered)) {
        return PART_LOWERING;
    }
    return misbehaves(optimised) && lowered.verdict != VERDICT_REFUSED ? PART_OPTIMISER
                                                                       : PART_UNKNOWN;
}

static Part blame_other_mode(const Divergence *divergence, Mode mode, const Outcome *shown) {
    if (mode == MODE_FAST_VM) {
        return PART_FAST_VM;
    }
    if (mode == MODE_NO_OPTIMISER) {
        return misbehaves(judge_emitted_mir(divergence, MODE_EMIT_LOWERED, NULL)) ? PART_LOWERING
                                                                                  : PART_VM;
    }
    /* Only this mode runs upstream's verifier, which also sees a fault on a path not taken. */
    Part part = shown->ending == ENDING_INVARIANT ? blame_by_mir(divergence) : PART_MIR_JSON;
    return part == PART_LOWERING || part == PART_OPTIMISER ? part : PART_MIR_JSON;
}

Part hakorune_blame(const Divergence *divergence, Outcome *shown) {
    Mode mode = hakorune_mode(&divergence->checker->settings->table.lanes[divergence->culprit]);
    *shown = outcome_in_mode(divergence, mode);
    if (mode == MODE_PROGRAM_JSON) {
        return PART_PROGRAM_JSON;
    }
    Outcome by_default = outcome_in_mode(divergence, MODE_DEFAULT);
    if (!verdict_is_failure(by_default.verdict)) {
        return blame_other_mode(divergence, mode, shown);
    }
    *shown = by_default;
    return by_default.verdict == VERDICT_REFUSED ? PART_LOWERING : blame_by_mir(divergence);
}
