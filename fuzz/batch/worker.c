#include "fuzz/batch/worker.h"

#include "oracle/hakorune/modes.h"
#include "oracle/triage/specialist.h"

static void keep_unrepeated_death(const Worker *worker, Judgement *judgement) {
    const Outcome *death = worker->job->death;
    /* With no frames, something outside ended the worker. */
    if (!death || death->code.length == 0 || verdict_is_failure(judgement->verdict)) {
        return;
    }
    uint32_t lane = lanes_find(&worker->work->settings.table, death->lane);
    const Outcome *outcome = lane == NO_ID ? NULL : judgement_outcome(judgement, lane);
    if (outcome) {
        Outcome *replaced = &judgement->outcomes.items[outcome - judgement->outcomes.items];
        *replaced = *death;
        replaced->verdict = judgement->verdict = VERDICT_CRASH;
        judgement->failing |= LANE_BIT(lane);
    }
}

/* Counted as refusals, a full disk or a missing binary would let a gate pass. */
static void report_lanes_not_started(const Worker *worker, const Judgement *judgement) {
    for (LaneSet lanes = judgement->ran & ~BUILT_IN_LANES; lanes; lanes &= lanes - 1) {
        const Outcome *outcome = judgement_outcome(judgement, first_lane(lanes));
        if (text_is(outcome->code, EXTERNAL_NOT_STARTED)) {
            child_send(worker->job->self, report_to_json(&(Report){.failure = outcome->message}));
        }
    }
}

Divergence worker_judge(Worker *worker, const Subject *subject, const Trial *trial) {
    Divergence divergence = {&worker->checker, &worker->arena, *subject, *trial};
    divergence.judgement = checker_check(&worker->checker, &worker->arena, subject, trial);
    keep_unrepeated_death(worker, &divergence.judgement);
    report_lanes_not_started(worker, &divergence.judgement);
    return divergence;
}

static bool expectation_fails(const Judgement *judgement) {
    const Outcome *last = &VECTOR_LAST(&judgement->outcomes);
    return text_is(last->lane, EXPECTATION_LANE) && verdict_is_failure(last->verdict);
}

/* Another compiler's bug explains no failure but its own. Whatever else fails on the program is a
 * finding too, or a baseline that tolerates the first would hide it. */
static void send_further_finding(Worker *worker, Divergence *first, Text name) {
    if (first->culprit == NO_ID || LANE_BIT(first->culprit) & BUILT_IN_LANES ||
        first->subject.standard) {
        return;
    }
    LaneSet blamed = specialist_for(first) ? hakorune_lanes(&worker->work->settings.table)
                                           : LANE_BIT(first->culprit);
    if (!(first->judgement.failing & ~blamed) && !expectation_fails(&first->judgement)) {
        return;
    }
    Trial trial = first->trial;
    trial.lanes &= ~blamed;
    Divergence further = worker_judge(worker, &first->subject, &trial);
    Report report = {.job = worker->job->number, .name = name, .is_further = true};
    if (verdict_is_failure(further.judgement.verdict)) {
        divergence_blame(&further);
        worker_file_finding(worker, &further, &report);
    }
    if (report.finding_id.length) {
        child_send(worker->job->self, report_to_json(&report));
    }
    /* Or the first would not count as fixed until the other compilers are. */
    first->trial.lanes &= ~(further.judgement.failing & ~BUILT_IN_LANES);
    compilation_reset(&worker->reduced);
    checker_begin(&worker->checker, &first->subject);
}

void worker_file_finding(Worker *worker, Divergence *divergence, Report *report) {
    send_further_finding(worker, divergence, report->name);
    Text original = divergence->subject.input.source;
    divergence_follow_trip(divergence);
    const Node *tree = divergence->subject.tree.root;
    ShrinkOptions options = {0};
    if (worker->work->steers && specialist_for(divergence)) {
        options = (ShrinkOptions){.gives_up = tree ? upstream_steering_gives_up : NULL,
                                  .context = &worker->upstream};
    } else if (worker->work->steers) {
        Text unreduced = signature_of(divergence, tree, false);
        if (!signature_needs_program(divergence) && steering_knows(&worker->steering, unreduced)) {
            report->finding_id = signature_id(&worker->arena, unreduced);
            return;
        }
        if (tree && steering_skips(&worker->steering, unreduced, divergence->stage.kind)) {
            ((Tally *)worker->job->tally)->skipped++;
            return;
        }
    }
    divergence_shrink(divergence, &worker->reduced, options);
    if (options.gives_up && worker->upstream.abandoned) {
        ((Tally *)worker->job->tally)->skipped++;
        return;
    }
    Finding *finding = ARENA_NEW(&worker->arena, Finding);
    *finding = divergence_to_finding(divergence, report->name, original);
    report->finding_id = finding->id;
    if (options.gives_up) {
        upstream_steering_note_result(&worker->upstream, divergence, finding->signature);
    }
    if (steering_learn(&worker->steering, finding->signature, finding->reproducer.length) ||
        !worker->work->steers) {
        divergence_add_dumps(divergence, finding);
        report->finding = finding;
    }
}

void worker_begin(Worker *worker, const Job *job) {
    arena_reset(&worker->arena);
    compilation_reset(&worker->generated);
    compilation_reset(&worker->reduced);
    worker->job = job;
    worker->checker.settings = &worker->work->settings;
    worker->checker.breadcrumb = job->self->breadcrumb;
    worker->checker.isolated = job->death != NULL;
}

/* Examining a death costs a process for each lane, and for a hang the watchdog's wait as well. */
static bool died_of_known_bug(Worker *worker, Report *report) {
    const Outcome *death = worker->job->death;
    if (!death || !worker->work->steers) {
        return false;
    }
    Text signature = signature_of_death(&worker->arena, death);
    if (!steering_knows(&worker->steering, signature)) {
        return false;
    }
    report->finding_id = signature_id(&worker->arena, signature);
    Tally *tally = worker->job->tally;
    tally->programs++;
    tally->verdicts[death->ending == ENDING_TIMEOUT ? VERDICT_HANG : VERDICT_CRASH]++;
    return true;
}

void worker_do_job(void *context, const Job *job) {
    Worker *worker = context;
    const Work *work = worker->work;
    worker_begin(worker, job);
    Report report = {.job = job->number};
    uint64_t number = job->number;
    JobKind kind = job_kind(work, &number);
    if (kind == JOB_FILE ? check_file(worker, work->files.items[number], &report)
        : kind == JOB_REPLAY
            ? replay_finding(worker, &work->replays.items[number], &report)
            : died_of_known_bug(worker, &report) ||
                  check_generated(worker, campaign_index(work->campaign, number), &report)) {
        child_send(job->self, report_to_json(&report));
    }
}
