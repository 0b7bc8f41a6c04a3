/* The job of generating one program and checking it. */
#include "compiler/syntax/printer.h"
#include "fuzz/batch/worker.h"
#include "oracle/compare.h"
#include "oracle/hakorune/modes.h"
#include "oracle/reduce/reducer.h"

/* Each half has both routes, both engines and both levels of optimisation. */
static const LaneSet FIRST_HALF = LANE_BIT(LANE_STRUCTURED_VM) |
                                  LANE_BIT(LANE_STRUCTURED_UASM_OPT) |
                                  LANE_BIT(LANE_NORMALIZED_VM_OPT) | LANE_BIT(LANE_NORMALIZED_UASM);
static const LaneSet VM_LANES = LANE_BIT(LANE_STRUCTURED_VM) | LANE_BIT(LANE_STRUCTURED_VM_OPT) |
                                LANE_BIT(LANE_NORMALIZED_VM) | LANE_BIT(LANE_NORMALIZED_VM_OPT);

enum { SAMPLE_ONE_IN = 251 }; /* a prime, so that each shard gets its share */

/* Program JSON refuses nearly every program, for one of these. A sample of the rest is too thin. */
static bool may_fit_program_json(const Node *node) {
    bool stores = (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE) &&
                  node_child(node, 0)->kind != NODE_NAME;
    bool fits = !stores && node->kind != NODE_FOR && node->kind != NODE_INDEX;
    for (uint32_t index = 0; fits && index < node->children.count; index++) {
        fits = may_fit_program_json(node_child(node, index));
    }
    return fits;
}

static Trial trial_for(const Work *work, const Node *tree, uint64_t index) {
    Trial trial = default_trial(&work->settings);
    trial.budget = work->generated_budget;
    /* By parity of bits: neighbours differ, and yet every shard sees both halves. */
    if (work->alternates_lanes) {
        trial.lanes &= __builtin_parityll(index) ? ~FIRST_HALF : FIRST_HALF | ~NINE_LANES;
    }
    LaneSet vm_lanes = trial.lanes & VM_LANES;
    LaneSet all_but_first = vm_lanes & (vm_lanes - 1);
    LaneSet choice = all_but_first && __builtin_parityll(index / 2) ? all_but_first : vm_lanes;
    trial.stressed |= choice & -choice;
    uint64_t sampled = LANE_VIA_UASM_TEXT + index % SAMPLE_ONE_IN;
    trial.lanes |=
        sampled < BUILT_IN_LANE_COUNT ? LANE_BIT(sampled) & work->settings.sampled_lanes : 0;
    if (tree && may_fit_program_json(tree)) {
        trial.lanes |= LANE_BIT(LANE_VIA_PROGRAM_JSON) & work->settings.sampled_lanes;
    }
    return trial;
}

static Subject subject_of(Compilation *compilation, const TestCase *test_case) {
    static const Outcome must_not_compile = {.lane = {STANDARD_LANE, sizeof STANDARD_LANE - 1},
                                             .ending = ENDING_COMPILE_ERROR,
                                             .status = STATUS_COMPILE_ERROR};
    return (Subject){.input = {.source = test_case->source},
                     .tree = {compilation, test_case->tree},
                     .standard = test_case->injected_error ? &must_not_compile : NULL};
}

/* What the program before the rewrite gives, if the rewritten one gives something else. */
static const Outcome *broken_equivalence(Worker *worker, const TestCase *test_case,
                                         const Divergence *rewritten) {
    Subject before = {.tree = {&worker->generated, test_case->equivalent}};
    Trial trial = {.budget = rewritten->trial.budget, .timeout = rewritten->trial.timeout};
    Outcome outcome = checker_check(&worker->checker, &worker->arena, &before, &trial).reference;
    const Outcome *after = &rewritten->judgement.reference;
    if (ending_is_spent_budget(after->ending) ||
        compare_outcomes(&outcome, after, TELLS_ERROR_KIND) != VERDICT_WRONG) {
        return NULL;
    }
    outcome.lane = TEXT(STANDARD_LANE);
    outcome.line = after->line;
    return arena_copy(&worker->arena, &outcome, sizeof outcome);
}

/* A suspect gets every lane, and collector stress only if it needs that to fail. */
static Divergence examine_suspect(Worker *worker, const Divergence *suspect) {
    LaneSet upstream = hakorune_lanes(&worker->work->settings.table);
    if (suspect->judgement.failing && !(suspect->judgement.failing & ~upstream)) {
        return *suspect; /* its specialist runs what more it needs */
    }
    Trial trial = default_trial(&worker->work->settings);
    trial.budget = suspect->trial.budget;
    trial.lanes |= suspect->judgement.failing;
    Divergence full = worker_judge(worker, &suspect->subject, &trial);
    if (!verdict_is_failure(full.judgement.verdict)) {
        trial.stressed = COMPILED_LANES;
        full = worker_judge(worker, &suspect->subject, &trial);
    }
    return verdict_is_failure(full.judgement.verdict) ? full : *suspect;
}

typedef struct {
    Worker *worker;
    const Divergence *original;
    Arena arena;
} ArgumentSearch;

static CandidateVerdict test_arguments(void *context, const Candidate *candidate) {
    ArgumentSearch *search = context;
    const Divergence *original = search->original;
    arena_reset(&search->arena);
    TestCase call =
        campaign_call(search->worker->work->campaign, candidate->compilation, candidate->tree);
    Subject subject = subject_of(candidate->compilation, &call);
    Judgement judgement =
        checker_check(original->checker, &search->arena, &subject, &original->trial);
    return judgement.verdict == original->judgement.verdict &&
                   judgement.failing == original->judgement.failing &&
                   judgement.reference.ending == original->judgement.reference.ending
               ? CANDIDATE_INTERESTING
               : CANDIDATE_DULL;
}

/* The user's method stays as it is while its input shrinks; the finding's name then shows the call.
 */
static Text shrink_arguments(Worker *worker, Divergence *divergence, uint64_t index) {
    const Campaign *campaign = worker->work->campaign;
    Compilation *compilation = &worker->generated;
    ArgumentSearch search = {worker, divergence};
    Node *arguments = reduce_tree(compilation, campaign_arguments(campaign, compilation, index),
                                  &(Reduction){test_arguments, &search, .literals_only = true});
    arena_destroy(&search.arena);
    TestCase call = campaign_call(campaign, compilation, arguments);
    Subject subject = subject_of(compilation, &call);
    Divergence smaller = worker_judge(worker, &subject, &divergence->trial);
    *divergence = verdict_is_failure(smaller.judgement.verdict) ? smaller : *divergence;

    arguments->kind = NODE_CALL;
    arguments->name = intern(compilation, campaign->entry);
    Node *statement =
        node_add(compilation, node_new(compilation, NODE_EXPRESSION, (Span){0}), arguments);
    Buffer name = {.arena = &worker->arena};
    print_source(node_add(compilation, node_new(compilation, NODE_PROGRAM, (Span){0}), statement),
                 &(Layout){0}, &name);
    name.length -= text_ends_with(buffer_text(&name), TEXT("\n"));
    buffer_format(&name, " in %.*s", TEXT_ARGUMENTS(campaign->entry_path));
    return buffer_text(&name);
}

void investigate_test_case(Worker *worker, const TestCase *test_case, const Divergence *suspect,
                           uint64_t index, Report *report) {
    Divergence divergence = examine_suspect(worker, suspect);
    report->verdict = divergence.judgement.verdict;
    if (worker->work->campaign->entry_program) {
        report->name = shrink_arguments(worker, &divergence, index);
    }
    divergence_blame(&divergence);
    if (test_case->injected_error && divergence.code.length == 0) {
        divergence.code = text_format(&worker->arena, "accepts %s", test_case->injected_error);
    } else if (divergence.subject.standard && divergence.code.length == 0) {
        divergence.code = TEXT("a rewrite changes the result");
    }
    worker_file_finding(worker, &divergence, report);
}

Divergence judge_test_case(Worker *worker, const TestCase *test_case, uint64_t index,
                           Tally *counted) {
    Subject subject = subject_of(&worker->generated, test_case);
    Trial trial = trial_for(worker->work, test_case->tree, index);
    const LaneTable *table = &worker->work->settings.table;
    if (worker->work->steers && trial.lanes & hakorune_lanes(table) && test_case->tree) {
        LaneSet skipped =
            trial.lanes & upstream_steering_begin(&worker->upstream, table, test_case->tree);
        count_members(counted->lane_skips, skipped);
        trial.lanes &= ~skipped;
        trial.spares_repeats = true;
    }
    Divergence first = worker_judge(worker, &subject, &trial);
    counted->tokens += test_case->token_count;
    tally_program(counted, &worker->checker, &subject, &first.judgement);
    if (test_case->equivalent && first.judgement.verdict == VERDICT_AGREE) {
        first.subject.standard = broken_equivalence(worker, test_case, &first);
        if (first.subject.standard) {
            first = worker_judge(worker, &first.subject, &trial);
            counted->verdicts[VERDICT_AGREE]--;
            counted->verdicts[first.judgement.verdict]++;
        }
    }
    return first;
}

bool check_generated(Worker *worker, uint64_t index, Report *report) {
    const Campaign *campaign = worker->work->campaign;
    TestCase test_case = campaign_program(campaign, &worker->generated, index);
    Tally counted = {0};
    uint32_t known_before = worker->steering.known.count;
    Divergence first = judge_test_case(worker, &test_case, index, &counted);
    if (verdict_is_failure(first.judgement.verdict)) {
        report->name = campaign_program_name(&worker->arena, campaign, index);
        investigate_test_case(worker, &test_case, &first, index, report);
    }
    if (first.trial.spares_repeats) {
        upstream_steering_learn(&worker->upstream, &first.judgement,
                                worker->steering.known.count > known_before);
    }
    /* Last, as a worker that dies on the way does the job again. */
    tally_add(worker->job->tally, &counted);
    return report->finding_id.length > 0;
}
