/* Blame follows the lane that failed from the front, and names the first stage whose result is
 * already wrong. Each IR is judged by its evaluator. */
#include "oracle/compare.h"
#include "oracle/lanes/dump.h"
#include "oracle/triage/specialist.h"

static Outcome probe(const Divergence *divergence, const Subject *subject, Lane lane) {
    return checker_probe(divergence->checker, divergence->arena, subject, &divergence->trial,
                         &divergence->judgement, &lane);
}

static bool fails(const Divergence *divergence, Lane lane) {
    return verdict_is_failure(probe(divergence, &divergence->subject, lane).verdict);
}

static Lane with_engine(Lane lane, Engine engine) {
    lane.engine = engine;
    return lane;
}

static Lane with_passes(Lane lane, uint32_t passes) {
    lane.passes = passes;
    return lane;
}

static uint32_t pass_count(const Divergence *divergence) {
    return divergence->checker->settings->compile.pipeline.count;
}

static Text line_of(Text output, uint32_t number) {
    Text line = TEXT("");
    while (number-- > 0) {
        if (!text_next_piece(&output, '\n', &line)) {
            return TEXT("");
        }
    }
    return line;
}

/* Whether the other engine does the same where the lane first goes wrong. */
static bool engines_fail_alike(const Divergence *divergence, Lane lane) {
    Outcome own = probe(divergence, &divergence->subject, lane);
    Outcome other = probe(divergence, &divergence->subject,
                          with_engine(lane, lane.engine == ENGINE_VM ? ENGINE_UASM : ENGINE_VM));
    if (!verdict_is_failure(other.verdict)) {
        return false;
    }
    Text expected_line = {0};
    Text own_line = {0};
    uint32_t number = first_differing_line(divergence->judgement.expected.output, own.output,
                                           &expected_line, &own_line);
    return own_line.length ? text_equals(own_line, line_of(other.output, number))
                           : !verdict_is_failure(compare_outcomes(&own, &other, lane.precision));
}

static bool mir_is_wrong(const Divergence *divergence, Lane lane) {
    return fails(divergence, with_engine(lane, ENGINE_MIR));
}

/* Blames the first pass after which `lane` is wrong, given that it is after the last. */
static void bisect_passes(Divergence *divergence, Lane lane,
                          bool (*is_wrong)(const Divergence *, Lane)) {
    uint32_t right = 0;
    uint32_t wrong = pass_count(divergence);
    while (wrong - right > 1) {
        uint32_t middle = right + (wrong - right) / 2;
        *(is_wrong(divergence, with_passes(lane, middle)) ? &wrong : &right) = middle;
    }
    divergence->passes = wrong;
    divergence->stage =
        (Stage){STAGE_PASS, divergence->checker->settings->compile.pipeline.passes[wrong - 1]};
}

static bool does_not_compile(const Divergence *divergence, Lane lane) {
    Outcome outcome = probe(divergence, &divergence->subject, lane);
    return stage_kind_named(outcome.stage) == STAGE_PASS;
}

/* STAGE_COUNT if all is right up to the lane's form of JoinIR. */
static StageKind blame_front(const Divergence *divergence, Lane lane) {
    Subject parsed = divergence->subject;
    parsed.tree = (GivenTree){0};
    if (divergence->subject.tree.root &&
        verdict_is_failure(
            probe(divergence, &parsed, with_engine(lane, ENGINE_REFERENCE)).verdict)) {
        return STAGE_SYNTAX;
    }
    Lane evaluated = with_engine(lane, ENGINE_JOIN_IR);
    evaluated.route = ROUTE_STRUCTURED;
    if (fails(divergence, evaluated)) {
        return STAGE_STRUCTURED;
    }
    evaluated.route = lane.route;
    return lane.route == ROUTE_NORMALIZED && fails(divergence, evaluated) ? STAGE_NORMALIZE
                                                                          : STAGE_COUNT;
}

static void blame_by_probes(Divergence *divergence, Lane lane) {
    StageKind *stage = &divergence->stage.kind;
    Via via = lane.via;
    lane.via = VIA_NOTHING;
    if (via != VIA_NOTHING && !fails(divergence, lane)) {
        *stage = via == VIA_UASM_TEXT ? STAGE_UASM : STAGE_INTERCHANGE;
        return;
    }
    bool is_imported = format_is_mir(divergence->subject.input.format);
    *stage = is_imported ? STAGE_COUNT : blame_front(divergence, lane);
    if (*stage != STAGE_COUNT) {
        return;
    }
    Verdict unoptimised =
        probe(divergence, &divergence->subject, with_engine(with_passes(lane, 0), ENGINE_MIR))
            .verdict;
    if (is_imported && unoptimised == VERDICT_WRONG) {
        *stage = STAGE_VM; /* it stands in for the reference, and the evaluator disagrees with it */
    } else if (verdict_is_failure(unoptimised)) {
        *stage = is_imported ? STAGE_INTERCHANGE : STAGE_TO_MIR;
    } else if (lane.passes && pass_count(divergence) && mir_is_wrong(divergence, lane)) {
        bisect_passes(divergence, lane, mir_is_wrong);
    } else if (engines_fail_alike(divergence, lane)) {
        /* They share nothing. The reference and the evaluators share the runtime's generic code. */
        *stage = STAGE_REFERENCE;
    } else {
        *stage = lane.engine == ENGINE_VM ? STAGE_VM : STAGE_UASM;
    }
}

bool only_line_differs(const Judgement *judgement, uint32_t lane) {
    const Outcome *outcome = judgement_outcome(judgement, lane);
    return outcome->verdict == VERDICT_WRONG &&
           compare_outcomes(&judgement->expected, outcome, TELLS_ERROR_KIND) == VERDICT_AGREE;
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
    if (outcome->ending == ENDING_TIMEOUT && !died_running && lane->engine != ENGINE_EXTERNAL) {
        divergence->code = TEXT(COMPILER_HANG_CODE);
    }
    checker_begin(divergence->checker, &divergence->subject);
    if (lane->engine == ENGINE_EXTERNAL) {
        divergence->stage.kind = STAGE_EXTERNAL;
        if (specialist_for(divergence)) {
            specialist_for(divergence)->blame(divergence);
        }
    } else if (stopped_in == STAGE_PASS) {
        bisect_passes(divergence, *lane, does_not_compile);
        divergence->stage.pass = stage_pass_named(outcome->stage);
    } else if (stopped_in != STAGE_COUNT && !died_running) {
        divergence->stage.kind = stopped_in;
    } else if (lane->engine == ENGINE_REFERENCE) {
        divergence->stage.kind = divergence->subject.tree.root ? STAGE_REFERENCE : STAGE_SYNTAX;
    } else {
        blame_by_probes(divergence, *lane);
        /* Where an engine dies of IR that was already wrong is chance, and tells nothing. */
        if (died_running && divergence->stage.kind < STAGE_VM &&
            divergence->stage.kind >= STAGE_STRUCTURED) {
            divergence->code = TEXT("wrong-ir");
        }
        /* Lines are only passed along after Structured, so what raises the error tells nothing. */
        if (divergence->stage.kind > STAGE_STRUCTURED &&
            only_line_differs(&divergence->judgement, divergence->culprit)) {
            divergence->code = TEXT("line");
        }
    }
}

void divergence_follow_trip(Divergence *divergence) {
    if (divergence->culprit != LANE_VIA_PROGRAM_JSON ||
        divergence->stage.kind != STAGE_INTERCHANGE) {
        return;
    }
    Checker *checker = divergence->checker;
    Buffer json = {.arena = divergence->arena};
    checker_begin(checker, &divergence->subject);
    if (!dump_form(&checker->build, DUMP_PROGRAM_JSON,
                   &checker->settings->table.lanes[LANE_VIA_PROGRAM_JSON], &json)) {
        return;
    }
    Divergence read_back = {checker, divergence->arena, .trial = divergence->trial};
    read_back.subject.input = (Input){TEXT(""), buffer_text(&json), FORMAT_PROGRAM_JSON};
    read_back.trial.lanes = NINE_LANES;
    read_back.judgement =
        checker_check(checker, read_back.arena, &read_back.subject, &read_back.trial);
    if (verdict_is_failure(read_back.judgement.verdict)) {
        *divergence = read_back;
        divergence_blame(divergence);
    }
}
