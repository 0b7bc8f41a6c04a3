#include "oracle/checker.h"

#include "oracle/attempt.h"
#include "oracle/compare.h"
#include "oracle/external/external.h"

enum {
    VM_BASE_STEPS = 10000,
    VM_STEP_MULTIPLE = 8,
    VM_BASE_MEMORY = 16 << 20,
    VM_MEMORY_MULTIPLE = 8,
    EXTERNAL_BASE_STEPS = 500,
    EXTERNAL_STEP_MULTIPLE = 4,
    EXTERNAL_BASE_MEMORY = 1 << 30,
    /* Room for a lane to show what it prints beyond the reference. */
    EXTRA_OUTPUT = 4096,
    /* A suspected hang is run again with this many times the budget. */
    PATIENCE = 10,
    /* When the reference did not finish no lane will, so they only go this far with it. */
    UNFINISHED_MEMORY = 1 << 20,
    UNFINISHED_STEPS = 1000000,
    UNFINISHED_UASM_STEPS = 30000,
};

const Budget given_program_budget = {.steps = 2000000000, .memory = 1 << 30, .output = 16 << 20};
const Budget generated_program_budget = {.steps = 1000000, .memory = 32 << 20, .output = 1 << 20};

void checker_destroy(Checker *checker) {
    compilation_destroy(&checker->compilation);
    engines_destroy(&checker->engines);
    buffer_destroy(&checker->output);
}

Trial default_trial(const CheckSettings *settings) {
    return (Trial){settings->lanes, settings->gc_stress ? BUILT_IN_LANES : 0, settings->budget,
                   settings->timeout};
}

void checker_begin(Checker *checker, const Subject *subject) {
    compilation_reset(&checker->compilation);
    checker->build = (Build){&checker->compilation, &subject->input, &checker->settings->compile,
                             checker->breadcrumb};
}

static uint64_t scaled(uint64_t base, uint64_t amount, uint64_t multiple) {
    return amount < (UNLIMITED - base) / multiple ? base + amount * multiple : UNLIMITED;
}

static bool reference_finished(const Judgement *judgement) {
    return judgement->reference.ending <= ENDING_COMPILE_ERROR;
}

static Budget budget_for(const Lane *lane, const Judgement *judgement) {
    uint64_t steps = judgement->steps;
    uint64_t unfinished = lane->engine == ENGINE_UASM ? UNFINISHED_UASM_STEPS : UNFINISHED_STEPS;
    if (!reference_finished(judgement) && steps > unfinished) {
        steps = unfinished;
    }
    uint64_t memory = judgement->memory;
    if (!reference_finished(judgement) && memory > UNFINISHED_MEMORY) {
        memory = UNFINISHED_MEMORY;
    }
    Budget budget = {scaled(VM_BASE_STEPS, steps, VM_STEP_MULTIPLE),
                     scaled(lane->engine == ENGINE_EXTERNAL ? EXTERNAL_BASE_MEMORY : VM_BASE_MEMORY,
                            memory, VM_MEMORY_MULTIPLE)};
    if (lane->engine == ENGINE_UASM) {
        budget = uasm_budget(steps, memory);
    } else if (lane->engine == ENGINE_EXTERNAL) {
        budget.steps = scaled(EXTERNAL_BASE_STEPS, steps, EXTERNAL_STEP_MULTIPLE);
    }
    budget.output = judgement->expected.output.length + EXTRA_OUTPUT;
    return budget;
}

static Verdict verdict_on(const Judgement *judgement, const Lane *lane, const Outcome *outcome) {
    /* The watchdog stops a built-in lane only when it is stuck, whatever the reference did. */
    if (outcome->ending == ENDING_TIMEOUT && lane->engine != ENGINE_EXTERNAL) {
        return VERDICT_HANG;
    }
    return compare_outcomes(&judgement->expected, outcome, lane->precision);
}

static Outcome judge_lane(Checker *checker, Arena *arena, const Trial *trial, Attempt attempt) {
    attempt.budget = budget_for(attempt.lane, attempt.so_far);
    Outcome outcome = attempt_lane(checker, arena, &attempt).outcome;
    outcome.verdict = verdict_on(attempt.so_far, attempt.lane, &outcome);
    /* Once another lane has failed as gravely, making sure would change no verdict. */
    if (outcome.verdict == VERDICT_HANG && outcome.ending != ENDING_TIMEOUT &&
        attempt.so_far->verdict > VERDICT_HANG && !trial->hasty &&
        attempt.lane->engine != ENGINE_EXTERNAL) {
        attempt.budget.steps = scaled(0, attempt.budget.steps, PATIENCE);
        attempt.budget.memory = scaled(0, attempt.budget.memory, PATIENCE);
        outcome = attempt_lane(checker, arena, &attempt).outcome;
        outcome.verdict = verdict_on(attempt.so_far, attempt.lane, &outcome);
    }
    return outcome;
}

Outcome checker_probe(Checker *checker, Arena *arena, const Subject *subject, const Trial *trial,
                      const Judgement *judgement, const Lane *lane) {
    return judge_lane(checker, arena, trial,
                      (Attempt){.subject = subject,
                                .lane = lane,
                                .timeout = trial->timeout,
                                .gc_stress = trial->stressed && lane->engine == ENGINE_VM,
                                .so_far = judgement});
}

static void add_outcome(Arena *arena, Judgement *judgement, const Outcome *outcome) {
    VECTOR_PUSH(arena, &judgement->outcomes, *outcome);
    judgement->verdict =
        outcome->verdict < judgement->verdict ? outcome->verdict : judgement->verdict;
}

static void add_lane(const CheckSettings *settings, Arena *arena, Judgement *judgement,
                     uint32_t lane_id, const Outcome *outcome) {
    const Lane *lane = &settings->table.lanes[lane_id];
    judgement->ran |= LANE_BIT(lane_id);
    if (outcome->verdict == VERDICT_REFUSED && lane->may_refuse &&
        !(settings->strict && lane->engine == ENGINE_EXTERNAL)) {
        judgement->refusing |= LANE_BIT(lane_id);
        VECTOR_PUSH(arena, &judgement->outcomes, *outcome);
        return;
    }
    judgement->failing |= verdict_is_failure(outcome->verdict) ? LANE_BIT(lane_id) : 0;
    add_outcome(arena, judgement, outcome);
}

/* Imported MIR has no tree and only one route, so each lane that is left runs under one name. */
static LaneSet lanes_for_mir(LaneSet asked) {
    const LaneSet structured = LANE_BIT(LANE_NORMALIZED_VM) - LANE_BIT(LANE_STRUCTURED_VM);
    LaneSet normalized = (asked & structured) << (LANE_NORMALIZED_VM - LANE_STRUCTURED_VM);
    return (asked | normalized) & BUILT_IN_LANES &
           ~(structured | LANE_BIT(LANE_REF) | LANE_BIT(LANE_VIA_PROGRAM_JSON));
}

/* Returns whether the reference ran no statement. */
static bool run_reference(Checker *checker, Arena *arena, const Subject *subject,
                          const Trial *trial, uint32_t lane_id, Judgement *judgement) {
    const Lane *lane = &checker->settings->table.lanes[lane_id];
    Attempt attempt = {subject, lane, trial->budget, trial->timeout,
                       (trial->stressed & LANE_BIT(lane_id)) != 0};
    AttemptResult result = attempt_lane(checker, arena, &attempt);
    judgement->reference = result.outcome;
    judgement->expected = subject->standard ? *subject->standard : result.outcome;
    /* A step of the VM is a whole pass of a loop, and so worth many of the reference's. */
    judgement->steps = lane_id == LANE_REF ? result.steps : scaled(1000, result.steps, 1000);
    judgement->memory = result.memory;
    result.outcome.verdict = verdict_on(judgement, lane, &result.outcome);
    if (result.outcome.verdict == VERDICT_HANG && result.outcome.ending != ENDING_TIMEOUT) {
        result.outcome.verdict = VERDICT_INCONCLUSIVE;
    }
    judgement->expected.verdict =
        result.outcome.verdict == VERDICT_INCONCLUSIVE ? VERDICT_INCONCLUSIVE : VERDICT_AGREE;
    add_lane(checker->settings, arena, judgement, lane_id, &result.outcome);
    return result.ran_nothing;
}

static bool is_invalid(const Subject *subject, const Judgement *judgement) {
    return judgement->reference.ending == ENDING_COMPILE_ERROR && !subject->standard &&
           subject->expectation.status != STATUS_COMPILE_ERROR;
}

Judgement checker_check(Checker *checker, Arena *arena, const Subject *subject,
                        const Trial *trial) {
    const CheckSettings *settings = checker->settings;
    bool is_mir = format_is_mir(subject->input.format);
    uint32_t reference_lane = is_mir ? LANE_NORMALIZED_VM : LANE_REF;
    LaneSet lanes =
        (is_mir ? lanes_for_mir(trial->lanes) : trial->lanes) & ~LANE_BIT(reference_lane);
    Judgement judgement = {.verdict = VERDICT_AGREE};
    checker_begin(checker, subject);
    bool ran_nothing = run_reference(checker, arena, subject, trial, reference_lane, &judgement);
    if (is_invalid(subject, &judgement)) {
        judgement.verdict = judgement.outcomes.items[0].verdict = VERDICT_INVALID;
        return judgement;
    }
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = first_lane(lanes);
        const External *external = settings->table.lanes[lane].external;
        if (trial->spares_repeats && external &&
            external->builds_on & (judgement.failing | judgement.refusing)) {
            continue;
        }
        Outcome outcome = judge_lane(checker, arena, trial,
                                     (Attempt){.subject = subject,
                                               .lane = &settings->table.lanes[lane],
                                               .timeout = trial->timeout,
                                               .gc_stress = (trial->stressed & LANE_BIT(lane)) != 0,
                                               .so_far = &judgement});
        add_lane(settings, arena, &judgement, lane, &outcome);
    }
    if (subject->expectation.present) {
        Outcome stated = expectation_outcome(arena, &subject->expectation, &judgement.reference);
        stated.verdict = compare_outcomes(&judgement.expected, &stated, TELLS_STATUS);
        add_outcome(arena, &judgement, &stated);
    }
    if (ran_nothing && judgement.verdict == VERDICT_AGREE) {
        judgement.verdict = VERDICT_EMPTY;
    }
    return judgement;
}

const Outcome *judgement_outcome(const Judgement *judgement, uint32_t lane) {
    if (!(judgement->ran & LANE_BIT(lane))) {
        return NULL;
    }
    return &judgement->outcomes.items[__builtin_popcountll(judgement->ran & (LANE_BIT(lane) - 1))];
}

uint32_t judgement_culprit(const Judgement *judgement) {
    for (LaneSet lanes = judgement->failing; lanes; lanes &= lanes - 1) {
        if (judgement_outcome(judgement, first_lane(lanes))->verdict == judgement->verdict) {
            return first_lane(lanes);
        }
    }
    return NO_ID;
}
