/* The job of checking one given file. */
#include "fuzz/batch/worker.h"

enum { SAMPLE_ONE_IN = 16 };

static Text render_warnings(Worker *worker) {
    const Compilation *compilation = &worker->checker.compilation;
    Buffer warnings = {.arena = &worker->arena};
    for (uint32_t index = 0; index < compilation->warnings.count; index++) {
        diagnostic_render(compilation, &compilation->warnings.items[index], &warnings);
    }
    return buffer_text(&warnings);
}

/* A sampled lane is shown only when it fails, so that each program lists the same lanes. */
static OutcomeList shown_outcomes(Worker *worker, const Judgement *judgement) {
    const CheckSettings *settings = &worker->work->settings;
    OutcomeList shown = {0};
    for (uint32_t index = 0; index < judgement->outcomes.count; index++) {
        uint32_t lane = lanes_find(&settings->table, judgement->outcomes.items[index].lane);
        if (lane == NO_ID || LANE_BIT(lane) & (~settings->sampled_lanes | judgement->failing)) {
            VECTOR_PUSH(&worker->arena, &shown, judgement->outcomes.items[index]);
        }
    }
    return shown;
}

bool check_file(Worker *worker, Text path, Report *report) {
    const Work *work = worker->work;
    Tally *tally = worker->job->tally;
    Subject subject = {.input = {.path = path, .entry = work->entry, .arguments = work->arguments}};
    report->name = path;
    /* An expectation is of the program's own entry. */
    if (!input_load(&worker->arena, &subject.input, &report->error) ||
        (work->arguments.length == 0 &&
         !expectation_load(&worker->arena, &subject.input, &subject.expectation, &report->error))) {
        report->verdict = VERDICT_INVALID;
        report->error = text_format(&worker->arena, "hakodiff: %s\n", report->error.bytes);
        tally->programs++;
        tally->verdicts[VERDICT_INVALID]++;
        return true;
    }
    Trial trial = default_trial(&work->settings);
    if (text_hash(subject.input.source) % SAMPLE_ONE_IN == 0) {
        trial.lanes |= work->settings.sampled_lanes & LANE_BIT(LANE_VIA_UASM_TEXT);
    }
    Divergence divergence = worker_judge(worker, &subject, &trial);
    const Judgement *judgement = &divergence.judgement;
    Tally counted = {.comparisons = judgement->outcomes.count - 1};
    tally_program(&counted, &worker->checker, &subject, judgement);
    report->verdict = judgement->verdict;
    report->warnings = render_warnings(worker);
    if (work->wants_outcomes || judgement->verdict < VERDICT_EMPTY) {
        report->expected = judgement->expected;
        report->outcomes = shown_outcomes(worker, judgement);
    }
    if (judgement->verdict == VERDICT_INVALID) {
        report->error = judgement->reference.message;
    } else if (verdict_is_failure(judgement->verdict)) {
        divergence_blame(&divergence);
        worker_file_finding(worker, &divergence, report);
    } else if (judgement->verdict >= VERDICT_EMPTY) {
        /* A wrong expectation is fixed by changing a file, which a stored copy cannot show. */
        report->replayed_id = signature_id(
            &worker->arena, expectation_signature(&worker->arena, subject.input.source));
    }
    /* Last, as a worker that dies on the way does the job again. */
    tally_add(tally, &counted);
    return true;
}
