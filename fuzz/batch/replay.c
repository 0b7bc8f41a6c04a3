/* The job of replaying a stored reproducer. It is compared with the outcome stored beside it, so a
 * fault that the reference shares cannot close its own finding. */
#include "fuzz/batch/worker.h"
#include "oracle/triage/specialist.h"

/* Of the finding's lanes, those that this run has. */
static LaneSet lanes_to_replay(const Work *work, const Finding *finding, bool *has_all) {
    const CheckSettings *settings = &work->settings;
    LaneSet available = settings->lanes | settings->sampled_lanes | LANE_BIT(LANE_REF);
    LaneSet lanes = 0;
    *has_all = true;
    for (uint32_t index = 0; index < finding->lanes.count; index++) {
        uint32_t lane = lanes_find(&settings->table, finding->lanes.items[index]);
        if (lane != NO_ID && available & LANE_BIT(lane)) {
            lanes |= LANE_BIT(lane);
        } else if (!text_is(finding->lanes.items[index], EXPECTATION_LANE)) {
            *has_all = false;
        }
    }
    return lanes;
}

bool can_replay(const Work *work, const Finding *finding) {
    bool has_all = false;
    Text settings = work->settings.compile_options;
    return lanes_to_replay(work, finding, &has_all) &&
           format_of_name(finding->suffix) != FORMAT_COUNT &&
           text_starts_with(finding->options, settings) &&
           text_starts_with(text_slice(finding->options, settings.length, finding->options.length),
                            TEXT("--lanes")) &&
           !text_contains(finding->options, TEXT(" --entry "));
}

/* Replay has no generator's tree, so the reference failing on the text is any front-end fault. */
static bool is_same_bug(const Divergence *divergence, const Finding *finding) {
    StageKind stored = stage_kind_named(finding->stage);
    if (divergence->culprit == LANE_REF && (stored == STAGE_SYNTAX || stored == STAGE_REFERENCE)) {
        return true;
    }
    return divergence->judgement.verdict == finding->verdict &&
           text_equals(stage_name(divergence->arena, divergence->stage), finding->stage);
}

/* In these stages two opinions met with no third, so the stored outcome may be the wrong one. So
 * may that of imported MIR, which comes from a lane under test. */
static bool reference_may_have_erred(const Finding *finding, const Judgement *judgement) {
    if (format_is_mir(format_of_name(finding->suffix))) {
        return judgement->failing & LANE_BIT(LANE_NORMALIZED_VM) &&
               text_equals(finding->expected.lane, judgement->reference.lane);
    }
    StageKind stage = stage_kind_named(finding->stage);
    return judgement->failing & LANE_BIT(LANE_REF) && text_is(finding->expected.lane, "ref") &&
           (stage == STAGE_REFERENCE || stage == STAGE_STRUCTURED || stage == STAGE_UASM);
}

bool replay_finding(Worker *worker, const Finding *finding, Report *report) {
    Outcome standard = finding->expected;
    standard.lane = TEXT(STANDARD_LANE);
    Subject subject = {
        .input = {.source = finding->reproducer, .format = format_of_name(finding->suffix)},
        .standard = standard.ending <= ENDING_COMPILE_ERROR ? &standard : NULL};
    bool has_all = false;
    Trial trial = default_trial(&worker->work->settings);
    trial.lanes = lanes_to_replay(worker->work, finding, &has_all);
    trial.stressed |= text_contains(finding->options, TEXT(" --gc-stress")) ? COMPILED_LANES : 0;
    /* One that never ended would only use up the larger budget. */
    trial.budget = subject.standard ? trial.budget : worker->work->generated_budget;
    Divergence divergence = worker_judge(worker, &subject, &trial);
    const Judgement *judgement = &divergence.judgement;
    if (reference_may_have_erred(finding, judgement)) {
        subject.standard = NULL;
        Divergence afresh = worker_judge(worker, &subject, &trial);
        divergence = afresh.judgement.verdict == VERDICT_AGREE ? afresh : divergence;
    }
    report->name = finding->id;
    report->verdict = judgement->verdict;
    if (!verdict_is_failure(judgement->verdict)) {
        bool is_fixed = has_all && !judgement->refusing && judgement->verdict >= VERDICT_EMPTY;
        report->replayed_id = is_fixed ? finding->id : TEXT("");
        return true;
    }
    report->expected = judgement->expected;
    report->outcomes = judgement->outcomes;
    divergence_blame(&divergence);
    if (is_same_bug(&divergence, finding)) {
        report->replayed_id = finding->id;
        report->reproduces = true;
        steering_learn(&worker->steering, finding->signature, finding->reproducer.length);
        if (specialist_for(&divergence)) {
            upstream_steering_note_result(&worker->upstream, &divergence, finding->signature);
        }
    } else {
        report->name =
            text_format(&worker->arena, "the reproducer of %.*s", TEXT_ARGUMENTS(finding->id));
        worker_file_finding(worker, &divergence, report);
    }
    return true;
}
