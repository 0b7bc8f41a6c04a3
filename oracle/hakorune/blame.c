#include "oracle/hakorune/blame.h"

#include "compiler/mir/text.h"
#include "oracle/hakorune/layout.h"
#include "oracle/hakorune/messages.h"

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

static const Lane *culprit_lane(const Divergence *divergence) {
    return &divergence->checker->settings->table.lanes[divergence->culprit];
}

static Outcome probe(const Divergence *divergence, const Subject *subject, const Lane *lane) {
    checker_begin(divergence->checker, subject);
    return checker_probe(divergence->checker, divergence->arena, subject, &divergence->trial,
                         &divergence->judgement, lane);
}

Outcome outcome_in_mode(const Divergence *divergence, Mode mode) {
    const LaneTable *table = &divergence->checker->settings->table;
    Lane lane = hakorune_in_mode(divergence->arena, culprit_lane(divergence), mode);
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

bool misbehaves(Outcome outcome) {
    return outcome.verdict < VERDICT_REFUSED;
}

/* Our VM cannot confirm that it meets the very error that upstream's names. */
static bool names_its_error(Outcome outcome) {
    return outcome.code.length && !text_is(outcome.code, WRONG_STATUS);
}

/* Each side counts steps in its own way, so endless output is cut at different places. */
static bool print_alike(Outcome one, Outcome other) {
    return ending_is_spent_budget(one.ending) ? text_starts_with(one.output, other.output) ||
                                                    text_starts_with(other.output, one.output)
                                              : text_equals(one.output, other.output);
}

/* Each side words a fault in its own way, so the codes are not compared. */
static bool misbehave_alike(Outcome one, Outcome other) {
    return one.verdict == other.verdict &&
           (one.verdict != VERDICT_WRONG ||
            (one.ending == other.ending && print_alike(one, other)));
}

static Blame blame_by_mir(const Divergence *divergence, Outcome shown) {
    Outcome optimised = judge_emitted_mir(divergence, MODE_EMIT_OPTIMISED, NULL);
    if (!verdict_is_failure(optimised.verdict)) {
        return (Blame){PART_VM, false, shown};
    }
    Outcome lowered = judge_emitted_mir(divergence, MODE_EMIT_LOWERED, NULL);
    if (verdict_is_failure(lowered.verdict)) {
        return (Blame){misbehaves(lowered) ? PART_LOWERING : PART_UNKNOWN,
                       !misbehave_alike(lowered, shown) || names_its_error(shown), shown};
    }
    /* The optimiser may bring in externs that we cannot run. */
    bool needs_optimiser =
        misbehaves(optimised) || !misbehaves(outcome_in_mode(divergence, MODE_NO_OPTIMISER));
    return (Blame){needs_optimiser ? PART_OPTIMISER : PART_VM, !misbehave_alike(optimised, shown),
                   shown};
}

static Part blame_other_mode(const Divergence *divergence, Mode mode, Outcome shown) {
    if (mode == MODE_FAST_VM) {
        return PART_FAST_VM;
    }
    if (mode == MODE_NO_OPTIMISER) {
        return misbehaves(judge_emitted_mir(divergence, MODE_EMIT_LOWERED, NULL)) ? PART_LOWERING
                                                                                  : PART_VM;
    }
    /* Only this mode runs upstream's verifier, which also sees a fault on a path not taken. */
    Part part =
        shown.ending == ENDING_INVARIANT ? blame_by_mir(divergence, shown).part : PART_MIR_JSON;
    return part == PART_LOWERING || part == PART_OPTIMISER ? part : PART_MIR_JSON;
}

static bool is_right_in_usual_layout(const Divergence *divergence) {
    Subject usual = {.input = divergence->subject.input};
    usual.input.path = TEXT("");
    usual.input.source = in_usual_layout(divergence->arena, usual.input.source);
    if (!usual.input.source.length) {
        return false;
    }
    Lane lane = hakorune_in_mode(divergence->arena, culprit_lane(divergence), MODE_DEFAULT);
    Outcome outcome = probe(divergence, &usual, &lane);
    checker_begin(divergence->checker, &divergence->subject);
    return !verdict_is_failure(outcome.verdict);
}

Blame hakorune_blame(const Divergence *divergence) {
    Mode mode = hakorune_mode(culprit_lane(divergence));
    Outcome shown = outcome_in_mode(divergence, mode);
    Outcome by_default = mode == MODE_DEFAULT ? shown : outcome_in_mode(divergence, MODE_DEFAULT);
    /* It shares only the parser and the VM with the others. */
    if (mode == MODE_PROGRAM_JSON && !misbehave_alike(shown, by_default)) {
        return (Blame){PART_PROGRAM_JSON, verdict_is_failure(by_default.verdict), shown};
    }
    if (!verdict_is_failure(by_default.verdict)) {
        return (Blame){blame_other_mode(divergence, mode, shown), false, shown};
    }
    if (text_is(by_default.code, WRONG_BY_LAYOUT) ||
        (misbehaves(by_default) && is_right_in_usual_layout(divergence))) {
        return (Blame){PART_FRONT_END, false, by_default};
    }
    return by_default.verdict == VERDICT_REFUSED ? (Blame){PART_LOWERING, false, by_default}
                                                 : blame_by_mir(divergence, by_default);
}
