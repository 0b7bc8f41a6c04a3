#include "fuzz/gate.h"

#include <libgen.h>
#include <unistd.h>

#include "cli/campaign_options.h"
#include "cli/checking_view.h"
#include "cli/settings.h"
#include "compiler/support/file.h"
#include "oracle/workers/interrupt.h"
#include "reports/text/markup.h"

#define DEFAULT_BASELINE "hakodiff-baseline.json"

enum {
    SLICE_SEED = 1,
    SLICE_PROGRAMS = 5000,
    SLICE_PROGRAMS_WITH_EXTERNAL = 300, /* each costs a process */
    BISECT_SKIP = 125,
    BISECT_ABORT = 128,
};

static void note_job(void *context, JobKind kind, const Report *report) {
    Checking *checking = context;
    gate_note_job(checking->command_state, kind, report);
    show_job(checking, kind, report);
}

/* Reducing every further hit of a common bug would take minutes, and change no decision. */
static bool is_decided(void *context, const Batch *batch) {
    const Checking *checking = context;
    return gate_is_blocked(checking->command_state, batch);
}

static bool load_baseline(const Invocation *invocation, Gate *gate) {
    const char *path = option_value(invocation, "baseline", DEFAULT_BASELINE);
    bool may_be_missing =
        !option_given(invocation, "baseline") || option_given(invocation, "update-baseline");
    Text error;
    if ((may_be_missing && access(path, F_OK) != 0) ||
        baseline_read(invocation->arena, path, &gate->baseline, &error)) {
        return true;
    }
    complain(EXIT_BAD_INPUT, "%s", error.bytes);
    return false;
}

static int write_with_folders(Arena *arena, const char *path, Text content) {
    Text error;
    return file_make_folders(arena, dirname(arena_copy(arena, path, strlen(path) + 1)), &error)
               ? write_result(arena, path, content)
               : complain(status_of_write_error(), "%s", error.bytes);
}

static int write_report(const Invocation *invocation, const char *option, const GateReport *report,
                        void (*render)(const GateReport *report, Buffer *out)) {
    if (!option_given(invocation, option)) {
        return EXIT_CLEAN;
    }
    Buffer text = {.arena = invocation->arena};
    render(report, &text);
    return write_with_folders(text.arena, option_value(invocation, option, NULL),
                              buffer_text(&text));
}

static int update_baseline(Checking *checking, Gate *gate) {
    const Invocation *invocation = checking->invocation;
    gate->baseline = gate_new_baseline(gate, &checking->batch);
    Buffer text = {.arena = invocation->arena};
    baseline_write(&gate->baseline, &text);
    return write_with_folders(text.arena, option_value(invocation, "baseline", DEFAULT_BASELINE),
                              buffer_text(&text));
}

static void show_decision(Checking *checking, const GateReport *report) {
    FILE *stream = checking->json ? stderr : stdout;
    Buffer out = {.arena = checking->invocation->arena};
    for (uint32_t index = 0; index < report->findings.count; index++) {
        const GateFinding *found = &report->findings.items[index];
        describe_finding(&found->finding, found->in_baseline ? "baseline" : "blocking",
                         !found->in_baseline, &out);
    }
    for (uint32_t index = 0; index < report->stale_baseline_ids.count; index++) {
        buffer_format(&out, "baseline finding %s is fixed; --update-baseline drops it\n",
                      report->stale_baseline_ids.items[index].bytes);
    }
    append_verdict_counts(&out, &checking->batch.tally);
    buffer_format(&out, "; %s replayed\ngate ",
                  as_count(out.arena, checking->work.replays.count, "reproducer"));
    buffer_append_coloured(&out, report->passed ? COLOUR_GOOD : COLOUR_BAD,
                           report->passed ? "passed" : "failed");
    buffer_format(&out, ": %s\n", report->reason.bytes);
    console_write(&checking->console, stream, buffer_text(&out));
}

static int run_gate(Checking *checking, Gate *gate) {
    static const int statuses[] = {[GATE_PASSED] = EXIT_CLEAN,
                                   [GATE_DIVERGED] = EXIT_DIVERGENCE,
                                   [GATE_BAD_INPUT] = EXIT_BAD_INPUT,
                                   [GATE_INCONCLUSIVE] = EXIT_INCONCLUSIVE};
    const Invocation *invocation = checking->invocation;
    bool updates = option_given(invocation, "update-baseline");
    checking->command_state = gate;
    checking->batch.listener.job_done = note_job;
    checking->batch.listener.has_seen_enough = updates ? NULL : is_decided;
    checking->work.steers = false;
    work_add_replays(invocation->arena, &checking->work, gate->baseline);
    int status = checking_run(checking);
    if (status || interrupt_signal() || stdout_is_lost()) {
        return EXIT_HARNESS_FAILED;
    }
    status = updates ? update_baseline(checking, gate) : EXIT_CLEAN;
    status = graver_status(status, statuses[gate_decide(gate, &checking->batch)]);
    gate->report.refusals = describe_refusals(invocation->arena, &checking->batch);
    show_refusals(checking);
    show_decision(checking, &gate->report);
    status =
        graver_status(status, write_report(invocation, "junit", &gate->report, gate_report_junit));
    return graver_status(status,
                         write_report(invocation, "markdown", &gate->report, gate_report_markdown));
}

static bool prepare(const Invocation *invocation, Checking *checking, Compilation *corpus,
                    Campaign *slice) {
    Text default_path = TEXT("corpus");
    if (checking_prepare(checking, invocation)) {
        return false;
    }
    LaneSet lanes = checking->work.settings.lanes;
    if (lanes == LANE_BIT(LANE_REF)) {
        complain(EXIT_BAD_INPUT, "there is nothing to compare with: add a lane");
        return false;
    }
    if (invocation->operands.count == 0 && access(default_path.bytes, F_OK) != 0) {
        complain(EXIT_BAD_INPUT, "there is no folder 'corpus' here: give the programs to check");
        return false;
    }
    *slice =
        (Campaign){.seed = SLICE_SEED,
                   .end = lanes & ~BUILT_IN_LANES ? SLICE_PROGRAMS_WITH_EXTERNAL : SLICE_PROGRAMS};
    checking->work.campaign = slice;
    return read_campaign(invocation, corpus, slice) &&
           discover_operands(invocation,
                             invocation->operands.count ? invocation->operands
                                                        : (TextList){&default_path, 1},
                             &checking->work.files);
}

static int gate(const Invocation *invocation) {
    Checking checking;
    Compilation corpus = {0};
    Campaign slice;
    Gate state = {.arena = invocation->arena};
    int status =
        prepare(invocation, &checking, &corpus, &slice) && load_baseline(invocation, &state)
            ? checking_open(&checking)
            : EXIT_BAD_INPUT;
    bool started = status == EXIT_CLEAN;
    status = started ? run_gate(&checking, &state) : status;
    checking_close(&checking);
    compilation_destroy(&corpus);
    die_if_interrupted();
    if (option_given(invocation, "bisect") && status > EXIT_DIVERGENCE) {
        return started ? BISECT_SKIP : BISECT_ABORT;
    }
    return status;
}

/* A mistyped option must not mark every commit as bad. */
static int misuse_status(const TextList *words) {
    for (uint32_t index = 0; index < words->count; index++) {
        if (text_is(words->items[index], "--bisect")) {
            return BISECT_ABORT;
        }
    }
    return EXIT_BAD_INPUT;
}

static const OptionSpec gate_options[] = {
    {"baseline", 0, "FILE", "the findings that are tolerated (default " DEFAULT_BASELINE ")"},
    {"update-baseline", 0, NULL, "rewrite that file to hold what reproduces now"},
    {"junit", 0, "FILE", "write the results as JUnit XML"},
    {"markdown", 0, "FILE", "write a summary as Markdown"},
    {"bisect", 0, NULL, "exit as git bisect run expects: 0 good, 1 bad, 125 cannot tell"},
    {0}};

const Command gate_command = {
    .name = "gate",
    .operands = "[PATH...]",
    .most_operands = NO_ID,
    .summary = "decide whether a change may merge",
    .examples = "hakodiff gate\n"
                "hakodiff gate tests --baseline known.json --junit gate.xml --markdown gate.md\n"
                "hakodiff gate --base ./old-hakodiff\n",
    .options = {gate_options, campaign_options, lane_options, compile_options, database_options,
                run_record_options, json_options},
    .run = gate,
    .misuse_status = misuse_status,
};
