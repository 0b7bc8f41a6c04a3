/* Reduction of a divergence. A candidate first has only to fail the same way in the culprit's lane,
 * which is cheap. If the result then gets another blame, it has drifted to another bug, and the
 * reduction is done again with every candidate blamed. */
#include <math.h>

#include "oracle/reduce/reduce_layout.h"
#include "oracle/triage/specialist.h"

enum {
    SPARE_STEPS = 2000, /* a candidate may run longer than the original, but not for ever */
    STEP_MULTIPLE = 2,
    TIME_MULTIPLE = 10,
    /* Effort is counted, in the reference's steps, so that the result is the same everywhere. */
    EFFORT_PER_BYTE = 20,
    EFFORT_PER_PROCESS = 200 * 1000,
    EFFORT_PER_TIMEOUT = 5 * 1000 * 1000,
    MOST_EFFORT = 1000 * 1000 * 1000,
};

typedef struct {
    const Divergence *original;
    ShrinkOptions options;
    Trial trial;
    Arena arena; /* of one candidate */
    uint64_t effort;
    bool any_error_will_do; /* the culprit has the right one, on the wrong line */
    bool needs_main_box;
    bool blames_each;
    QuirkPlaces layout;
    TextList traits;  /* for a specialist: of the last that diverged */
    bool doubts_part; /* as the blame of one of those did, so that it may change */
    bool given_up;
} Shrinker;

static bool ends_alike(const Shrinker *shrinker, const Outcome *was, const Outcome *now) {
    if (now->ending == was->ending && now->error == was->error) {
        return true;
    }
    return !shrinker->options.keep_error &&
           (now->ending == ENDING_EXIT ||
            (now->error == ERROR_TYPE && shrinker->any_error_will_do));
}

/* Of another compiler, the status may be all that says so. */
static bool is_rejection(const Outcome *outcome) {
    return outcome->status == STATUS_COMPILE_ERROR && outcome->output.length == 0;
}

/* When the reference is wrong the culprit is right, and a replay could never see it finish. */
static bool has_become_endless(const Divergence *original, const Outcome *was, const Outcome *now) {
    return original->stage.kind == STAGE_REFERENCE && ending_is_spent_budget(now->ending) &&
           !ending_is_spent_budget(was->ending);
}

static bool fails_alike(const Shrinker *shrinker, const Judgement *judgement) {
    const Divergence *original = shrinker->original;
    const Outcome *was = judgement_outcome(&original->judgement, original->culprit);
    const Outcome *now = judgement_outcome(judgement, original->culprit);
    return now && now->verdict == was->verdict && !has_become_endless(original, was, now) &&
           text_equals(now->stage, was->stage) && text_equals(now->code, was->code) &&
           is_rejection(now) == is_rejection(was) &&
           only_line_differs(judgement, original->culprit) == shrinker->any_error_will_do &&
           ends_alike(shrinker, &original->judgement.reference, &judgement->reference);
}

static bool blamed_alike(const Shrinker *shrinker, Divergence *candidate) {
    const Divergence *original = shrinker->original;
    divergence_blame(candidate);
    return candidate->judgement.verdict == original->judgement.verdict &&
           candidate->stage.kind == original->stage.kind &&
           (candidate->part == original->part || shrinker->doubts_part) &&
           candidate->stage.pass == original->stage.pass;
}

/* The reference runs the tree only if it did so for the original: else both sides parse. */
static Subject subject_for(const Shrinker *shrinker, const Candidate *candidate) {
    const Subject *original = &shrinker->original->subject;
    Subject subject = {.input = {.source = candidate->source}};
    if (!candidate->tree) {
        subject.input = original->input;
        subject.input.path = TEXT("");
        subject.input.source = candidate->source;
    } else if (original->tree.root) {
        subject.tree = (GivenTree){candidate->compilation, candidate->tree};
    }
    return subject;
}

/* Under a specialist each candidate is blamed, and the next may only have fewer traits. */
static bool specialist_accepts(Shrinker *shrinker, Divergence *candidate) {
    const ShrinkOptions *options = &shrinker->options;
    if (!blamed_alike(shrinker, candidate) ||
        specialist_for(shrinker->original)->drifts(candidate, shrinker->traits)) {
        return false;
    }
    shrinker->doubts_part |= candidate->part_is_doubtful;
    Arena *arena = shrinker->original->arena;
    shrinker->traits = (TextList){0};
    for (uint32_t index = 0; index < candidate->traits.count; index++) {
        VECTOR_PUSH(arena, &shrinker->traits, text_copy(arena, candidate->traits.items[index]));
    }
    shrinker->given_up = options->gives_up && options->gives_up(options->context, candidate);
    return true;
}

/* Asking the reference alone first saves starting a process, which may never end. */
static bool is_worth_a_process(const Shrinker *shrinker, const Divergence *candidate) {
    Trial alone = candidate->trial;
    alone.lanes = 0;
    Judgement judgement =
        checker_check(candidate->checker, candidate->arena, &candidate->subject, &alone);
    return ends_alike(shrinker, &shrinker->original->judgement.reference, &judgement.reference);
}

static bool diverges(Shrinker *shrinker, const Candidate *candidate) {
    arena_reset(&shrinker->arena);
    Checker *checker = shrinker->original->checker;
    Divergence trying = {checker, &shrinker->arena, subject_for(shrinker, candidate),
                         shrinker->trial};
    const Specialist *specialist = specialist_for(shrinker->original);
    if ((shrinker->original->stage.kind == STAGE_EXTERNAL &&
         !is_worth_a_process(shrinker, &trying)) ||
        (specialist && !specialist->admits(&trying, shrinker->traits))) {
        return false;
    }
    trying.judgement = checker_check(checker, trying.arena, &trying.subject, &trying.trial);
    const Outcome *outcome = judgement_outcome(&trying.judgement, shrinker->original->culprit);
    shrinker->effort += trying.judgement.steps + candidate->source.length * EFFORT_PER_BYTE;
    if (checker->isolated || shrinker->original->stage.kind == STAGE_EXTERNAL) {
        shrinker->effort +=
            outcome && outcome->ending == ENDING_TIMEOUT ? EFFORT_PER_TIMEOUT : EFFORT_PER_PROCESS;
    }
    return fails_alike(shrinker, &trying.judgement) &&
           (specialist ? specialist_accepts(shrinker, &trying)
                       : !shrinker->blames_each || blamed_alike(shrinker, &trying));
}

static CandidateVerdict test_candidate(void *context, const Candidate *candidate) {
    Shrinker *shrinker = context;
    if (shrinker->effort > MOST_EFFORT || shrinker->given_up ||
        (shrinker->options.interrupted && shrinker->options.interrupted())) {
        return CANDIDATE_STOP;
    }
    return diverges(shrinker, candidate) ? CANDIDATE_INTERESTING : CANDIDATE_DULL;
}

static CandidateVerdict test_in_layout(void *context, const Candidate *candidate) {
    Shrinker *shrinker = context;
    Candidate printed =
        print_with_quirks(candidate->compilation, candidate->tree, shrinker->layout);
    return test_candidate(shrinker, &printed);
}

/* NULL when there is none: for MIR, or when the front end is what fails. */
static Node *tree_of(const Divergence *divergence, Compilation *result) {
    if (divergence->subject.tree.root) {
        return node_clone(result, divergence->subject.tree.root);
    }
    Checker *checker = divergence->checker;
    checker_begin(checker, &divergence->subject);
    bool parses = !format_is_mir(divergence->subject.input.format) &&
                  stage_kind_named(divergence->judgement.reference.stage) != STAGE_SYNTAX &&
                  build_program(&checker->build);
    return parses ? node_clone(result, checker->build.program->tree) : NULL;
}

/* Tries the tree in the canonical format, then the text as it is, then the tree in other layouts.
 */
static Candidate reduce_somehow(Shrinker *shrinker, Compilation *result, Text *layout) {
    const Divergence *original = shrinker->original;
    Reduction reduction = {.test = test_candidate,
                           .context = shrinker,
                           .valid_only = true,
                           .canonical = true,
                           .keep_main_box = shrinker->needs_main_box,
                           .evaluation_steps =
                               original->checker->isolated ? 0 : shrinker->trial.budget.steps};
    Node *tree = tree_of(original, result);
    Candidate canonical = tree ? print_with_quirks(result, tree, (QuirkPlaces){0}) : (Candidate){0};
    if (tree && diverges(shrinker, &canonical)) {
        return print_with_quirks(result, reduce_tree(result, tree, &reduction), (QuirkPlaces){0});
    }
    Candidate as_given = {.source = original->subject.input.source};
    if (!format_is_json(original->subject.input.format) && diverges(shrinker, &as_given)) {
        *layout = tree ? TEXT("layout") : TEXT("");
        return (Candidate){.source = reduce_text(original->arena, as_given.source, &reduction)};
    }
    if (!tree || !find_quirks(result, tree, &reduction, &shrinker->layout)) {
        return (Candidate){0};
    }
    Reduction in_layout = reduction;
    in_layout.test = test_in_layout;
    tree = reduce_tree(result, tree, &in_layout);
    reduce_quirks(result, tree, &reduction, &shrinker->layout);
    *layout = quirk_names(original->arena, shrinker->layout.quirks);
    return print_with_quirks(result, tree, shrinker->layout);
}

/* Needs nothing that a compiler is likely to get wrong, but is not inside `Main.main`. */
static const char CONTROL_PROGRAM[] =
    "function f(a) {\n    return a\n}\n\nlocal b = f(1)\nprint(b)\n";

static Verdict verdict_of_culprit(const Divergence *divergence, const Subject *subject) {
    Trial trial = divergence->trial;
    trial.lanes = LANE_BIT(divergence->culprit);
    Judgement judgement = checker_check(divergence->checker, divergence->arena, subject, &trial);
    return judgement_outcome(&judgement, divergence->culprit)->verdict;
}

/* Another compiler may run only `Main.main`, and a reduction would then drift to that failure. */
static bool culprit_needs_main_box(const Divergence *divergence) {
    Subject control = {.input.source = text_of(CONTROL_PROGRAM)};
    return divergence->stage.kind == STAGE_EXTERNAL &&
           (specialist_for(divergence) ||
            verdict_of_culprit(divergence, &control) != VERDICT_AGREE);
}

/* Many candidates are endless, and waiting out the whole timeout for each would take hours. */
static double timeout_for_candidates(const Divergence *divergence) {
    bool timed_out =
        judgement_outcome(&divergence->judgement, divergence->culprit)->ending == ENDING_TIMEOUT;
    double brief = 1 + (double)divergence->judgement.steps / 1e6;
    if (divergence->stage.kind == STAGE_EXTERNAL && !specialist_for(divergence)) {
        Subject control = {.input.source = text_of(CONTROL_PROGRAM)};
        double start = monotonic_seconds();
        verdict_of_culprit(divergence, timed_out ? &control : &divergence->subject);
        brief += TIME_MULTIPLE * (monotonic_seconds() - start);
    } else if (!timed_out) {
        return divergence->trial.timeout;
    }
    return fmin(brief, divergence->trial.timeout);
}

static Trial trial_for_candidates(const Divergence *divergence) {
    Trial trial = divergence->trial;
    trial.lanes = LANE_BIT(divergence->culprit);
    trial.timeout = timeout_for_candidates(divergence);
    if (divergence->judgement.steps < trial.budget.steps / STEP_MULTIPLE) {
        trial.budget.steps = divergence->judgement.steps * STEP_MULTIPLE + SPARE_STEPS;
    }
    return trial;
}

static void shrink(Divergence *divergence, Compilation *result, ShrinkOptions options) {
    /* What is known of the right result holds for this program only. */
    if (divergence->culprit == NO_ID ||
        divergence->judgement.reference.ending == ENDING_COMPILE_ERROR ||
        (divergence->subject.standard && divergence->culprit == LANE_REF)) {
        return;
    }
    Shrinker shrinker = {divergence, options, trial_for_candidates(divergence),
                         .traits = divergence->traits, .doubts_part = divergence->part_is_doubtful};
    shrinker.needs_main_box = culprit_needs_main_box(divergence);
    shrinker.any_error_will_do = only_line_differs(&divergence->judgement, divergence->culprit);
    for (int round = 0; round < 2; round++) {
        shrinker.blames_each = round > 0;
        shrinker.trial.hasty = round == 0;
        Divergence smaller = {divergence->checker, divergence->arena, .trial = divergence->trial};
        Candidate best = reduce_somehow(&shrinker, result, &smaller.layout);
        if (!best.source.bytes || shrinker.given_up) {
            break;
        }
        /* Its other lanes may meet other bugs in the smaller program. */
        smaller.trial.lanes =
            specialist_for(divergence) ? shrinker.trial.lanes : smaller.trial.lanes;
        smaller.subject = subject_for(&shrinker, &best);
        smaller.judgement =
            checker_check(smaller.checker, smaller.arena, &smaller.subject, &smaller.trial);
        if (fails_alike(&shrinker, &smaller.judgement) && blamed_alike(&shrinker, &smaller)) {
            *divergence = smaller;
            break;
        }
    }
    arena_destroy(&shrinker.arena);
}

void divergence_shrink(Divergence *divergence, Compilation *result, ShrinkOptions options) {
    Divergence original = *divergence;
    shrink(divergence, result, options);
    const Specialist *specialist = specialist_for(divergence);
    if (specialist && !(options.interrupted && options.interrupted()) &&
        specialist->unmask(divergence, &original)) {
        *divergence = original;
        shrink(divergence, result, options);
    }
}
