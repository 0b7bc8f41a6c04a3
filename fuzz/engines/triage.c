/* From an input that stopped an engine to a finding. A failure in a lane is reduced and blamed like
 * any other program's. One outside the lanes, such as the death of a parser, is reduced as text. */
#include <stdlib.h>

#include "compiler/support/file.h"
#include "compiler/support/json.h"
#include "compiler/support/memory.h"
#include "fuzz/engines/board.h"
#include "fuzz/engines/engine_campaign.h"
#include "oracle/external/scratch.h"
#include "oracle/reduce/reducer.h"

enum { MOST_CANDIDATES = 3000, SIGNATURE_FRAMES = 2, LONGEST_REPORT = 4000 };

#define TARGET_OPTION " --target "

typedef struct {
    const EngineCampaign *campaign;
    Worker *worker;
    const Target *target;
    Text input;
    Scratch scratch;
} Probe;

static json_t *run_in_child(void *context, Breadcrumb *breadcrumb) {
    const Probe *probe = context;
    Worker *worker = probe->worker;
    /* What a target leaves behind when it dies then goes with our folder. */
    setenv("TMPDIR", probe->scratch.path.bytes, true);
    worker->checker.breadcrumb = breadcrumb;
    worker->checker.isolated = false;
    const Outcome *failure = target_run(probe->target, worker, probe->input, &(Tally){0});
    return failure ? outcome_to_json(failure) : json_null();
}

/* The verdict is `agree` if the input does not fail. */
static Outcome run_here(Arena *arena, Probe probe) {
    Outcome outcome = {.verdict = VERDICT_AGREE};
    Text error;
    if (!scratch_open(arena, &probe.scratch, &error)) {
        return outcome;
    }
    json_t *reply = run_isolated(arena, run_in_child, &probe, &outcome);
    scratch_close(&probe.scratch);
    if (!reply) {
        outcome.verdict = outcome.ending == ENDING_TIMEOUT ? VERDICT_HANG : VERDICT_CRASH;
    } else if (!json_is_null(reply)) {
        outcome_from_json(arena, reply, &outcome);
    }
    json_decref(reply);
    return outcome;
}

/* From the line that names the error to where its first stack leaves the target. */
static Text excerpt_of(Arena *arena, Text log) {
    Buffer excerpt = {.arena = arena};
    bool is_sanitizer = text_contains(log, TEXT("Sanitizer: "));
    for (Text line; is_sanitizer && text_next_piece(&log, '\n', &line);) {
        if (excerpt.length > LONGEST_REPORT || text_contains(line, TEXT(" in target_run ")) ||
            (line.length == 0 && text_contains(buffer_text(&excerpt), TEXT(" #0 ")))) {
            break;
        }
        if (excerpt.length || text_contains(line, TEXT("Sanitizer: ")) ||
            text_contains(line, TEXT("runtime error: "))) {
            buffer_format(&excerpt, "%.*s\n", TEXT_ARGUMENTS(line));
        }
    }
    return buffer_text(&excerpt);
}

static bool is_past(void *deadline) {
    return monotonic_seconds() > *(const double *)deadline;
}

/* What a sanitizer says of the input, with files and lines; empty if none objects. Naming frames is
 * too slow for a reduction, so this runs libFuzzer's target, which also looks for leaks. */
static Text sanitizer_report(Arena *arena, Probe probe) {
    Text error;
    Text path;
    Text log = TEXT("");
    if (!scratch_open(arena, &probe.scratch, &error)) {
        return log;
    }
    const char *folder = probe.scratch.path.bytes;
    double deadline = monotonic_seconds() + probe.worker->work->settings.timeout;
    Text words[] = {engine_program(arena, &libfuzzer_engine, probe.campaign->home), TEXT("input")};
    Text environment[] = {text_format(arena, TARGET_VARIABLE "=%s", probe.target->name),
                          text_format(arena, "TMPDIR=%s", folder), TEXT("ASAN_OPTIONS="),
                          TEXT("UBSAN_OPTIONS=print_stacktrace=1")};
    Launch launch = {{words, COUNT_OF(words)},
                     {environment, COUNT_OF(environment)},
                     folder,
                     text_format(arena, "%s/log", folder).bytes,
                     is_past,
                     &deadline};
    if (scratch_write(arena, &probe.scratch, "input", probe.input, &path, &error) &&
        launch_run(arena, &launch) == LAUNCH_FAILED) {
        file_read(arena, launch.log, &log, &error);
    }
    scratch_close(&probe.scratch);
    return excerpt_of(arena, log);
}

/* The innermost frames that have a source file of ours. */
static Text frames_in(Arena *arena, Text report) {
    Buffer frames = {.arena = arena};
    uint32_t count = 0;
    for (Text line; count < SIGNATURE_FRAMES && text_next_piece(&report, '\n', &line);) {
        const char *name = memmem(line.bytes, line.length, " in ", 4);
        if (name && text_contains(line, TEXT("  #")) && text_contains(line, TEXT(".c:"))) {
            name += 4;
            buffer_format(&frames, "%s%.*s", count++ ? " < " : "", (int)strcspn(name, " \n"), name);
        }
    }
    return buffer_text(&frames);
}

/* Sets `*is_reducible` unless only the engine's own target shows the failure. */
static Outcome examine(Arena *arena, Probe probe, bool *is_reducible) {
    Outcome outcome = run_here(arena, probe);
    *is_reducible = verdict_is_failure(outcome.verdict);
    Text report = *is_reducible ? TEXT("") : sanitizer_report(arena, probe);
    if (report.length) {
        outcome = (Outcome){.lane = text_of(probe.target->name),
                            .ending = ENDING_CRASH,
                            .status = STATUS_BROKEN,
                            .stage = stage_name(arena, (Stage){.kind = probe.target->stage}),
                            .code = frames_in(arena, report),
                            .message = report,
                            .verdict = VERDICT_CRASH};
    }
    return outcome;
}

typedef struct {
    Probe probe;
    const Outcome *original;
    uint32_t tried;
    Arena arena;
} Cutting;

static CandidateVerdict test_candidate(void *context, const Candidate *candidate) {
    Cutting *cutting = context;
    if (cutting->tried++ == MOST_CANDIDATES) {
        return CANDIDATE_STOP;
    }
    arena_reset(&cutting->arena);
    cutting->probe.input = candidate->source;
    Outcome outcome = run_here(&cutting->arena, cutting->probe);
    const Outcome *original = cutting->original;
    return outcome.verdict == original->verdict && text_equals(outcome.stage, original->stage) &&
                   text_equals(outcome.code, original->code)
               ? CANDIDATE_INTERESTING
               : CANDIDATE_DULL;
}

static Text reduce_input(Probe probe, const Outcome *failure) {
    Cutting cutting = {probe, failure};
    Text reduced = reduce_text(&probe.worker->arena, probe.input,
                               &(Reduction){.test = test_candidate, .context = &cutting});
    arena_destroy(&cutting.arena);
    return reduced;
}

/* `check` could not show it, and so must not call it fixed. */
static Text options_for_target(Probe probe) {
    return text_format(&probe.worker->arena, "%s--engine libfuzzer" TARGET_OPTION "%s",
                       probe.worker->work->settings.compile_options.bytes, probe.target->name);
}

const Target *target_of_finding(const Finding *finding) {
    for (uint32_t index = 0; index < TARGET_COUNT; index++) {
        Text name = text_of(targets[index]->name);
        Text options = finding->options;
        if (text_ends_with(options, name) &&
            text_ends_with(text_slice(options, 0, options.length - name.length),
                           TEXT(TARGET_OPTION))) {
            return targets[index];
        }
    }
    return NULL;
}

/* Only a sanitized build may show a crash that a sanitizer reports. */
static void add_sanitizer_report(Probe probe, Finding *finding) {
    probe.input = finding->reproducer;
    for (uint32_t index = 0; index < TARGET_COUNT; index++) {
        if (targets[index]->format == format_of_name(finding->suffix) && !targets[index]->suffix) {
            probe.target = targets[index];
        }
    }
    Text report = sanitizer_report(&probe.worker->arena, probe);
    for (uint32_t index = 0; report.length && index < finding->outcomes.count; index++) {
        Outcome *outcome = &finding->outcomes.items[index];
        outcome->message = outcome->verdict == VERDICT_CRASH ? report : outcome->message;
        finding->options = options_for_target(probe);
    }
}

/* The target is named, as the frames alone may be few or none. */
static Text signature_outside_lanes(Probe probe, Outcome failure) {
    Arena *arena = &probe.worker->arena;
    failure.code = text_format(arena, "%s: %.*s", probe.target->name, TEXT_ARGUMENTS(failure.code));
    return signature_of_death(arena, &failure);
}

static void file_outside_lanes(Probe probe, Outcome failure, bool is_reducible, Report *report) {
    const Target *target = probe.target;
    Arena *arena = &probe.worker->arena;
    Text signature = signature_outside_lanes(probe, failure);
    report->finding_id = signature_id(arena, signature);
    if (steering_knows(&probe.worker->steering, signature)) {
        return;
    }
    /* Each candidate that still hangs would cost a whole timeout. */
    is_reducible &= failure.ending != ENDING_TIMEOUT;
    Finding *finding = ARENA_NEW(arena, Finding);
    *finding = (Finding){
        .id = report->finding_id,
        .signature = signature,
        .verdict = failure.verdict,
        .stage = stage_name(arena, (Stage){.kind = target->stage}),
        .program = report->name,
        .suffix = text_of(target->suffix ? target->suffix : format_suffix(target->format)),
        .original = probe.input,
        .reproducer = is_reducible ? reduce_input(probe, &failure) : probe.input,
        .expected = {.lane = TEXT(STANDARD_LANE), .verdict = VERDICT_AGREE},
        .options = options_for_target(probe)};
    failure.lane = text_of(target->name);
    VECTOR_PUSH(arena, &finding->lanes, failure.lane);
    VECTOR_PUSH(arena, &finding->outcomes, failure);
    steering_learn(&probe.worker->steering, signature, finding->reproducer.length);
    report->finding = finding;
}

bool triage_input(const EngineCampaign *campaign, Worker *worker, const Target *target, Text input,
                  Report *report) {
    Probe probe = {campaign, worker, target, text_copy(&worker->arena, input)};
    bool is_reducible = false;
    Outcome failure = examine(&worker->arena, probe, &is_reducible);
    report->verdict = failure.verdict;
    if (!verdict_is_failure(failure.verdict)) {
        return false;
    }
    bool is_in_lane = lanes_find(&worker->work->settings.table, failure.lane) != NO_ID;
    worker->checker.isolated |= failure.ending == ENDING_CRASH || failure.ending == ENDING_TIMEOUT;
    if (!is_in_lane || !target->investigate ||
        !target->investigate(target, worker, probe.input, report)) {
        file_outside_lanes(probe, failure, is_reducible, report);
    }
    if (report->finding && report->finding->verdict == VERDICT_CRASH && is_reducible) {
        Finding *finding = arena_copy(&worker->arena, report->finding, sizeof *finding);
        add_sanitizer_report(probe, finding);
        report->finding = finding;
    }
    return true;
}

void replay_in_target(const EngineCampaign *campaign, Worker *worker, const Finding *finding,
                      Report *report) {
    Probe probe = {campaign, worker, target_of_finding(finding), finding->reproducer};
    bool is_reducible = false;
    report->name = finding->id;
    report->verdict = examine(&worker->arena, probe, &is_reducible).verdict;
    report->reproduces = report->verdict == finding->verdict;
    /* Bytes that are not UTF-8 were stored as U+FFFD, and fewer lanes may miss the fault. */
    bool is_fixed = !verdict_is_failure(report->verdict) && worker->work->alternates_lanes &&
                    !text_contains(finding->reproducer, TEXT("\uFFFD"));
    report->replayed_id = report->reproduces || is_fixed ? finding->id : TEXT("");
    if (report->reproduces) {
        steering_learn(&worker->steering, finding->signature, finding->reproducer.length);
    }
}
