#include "cli/checking_view.h"
#include "cli/settings.h"
#include "oracle/workers/interrupt.h"
#include "reports/text/markup.h"

/* A known finding that only a replay shows is no news about the given programs. */
static bool is_old_news(const SeenFinding *seen) {
    return seen->hits == 0 && seen->status == STATUS_KNOWN;
}

static uint32_t count_old_news(const Batch *batch) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < batch->findings.count; index++) {
        const SeenFinding *seen = &batch->findings.items[index];
        count += !seen->finding.is_dialect && is_old_news(seen);
    }
    return count;
}

/* Under --json it goes to stderr: a regression fails the run even if each given program agrees. */
static void show_summary(Checking *checking) {
    const Batch *batch = &checking->batch;
    Buffer summary = {.arena = checking->invocation->arena};
    for (uint32_t index = 0; index < batch->findings.count; index++) {
        describe_seen_finding(&batch->findings.items[index], &summary);
    }
    if (count_old_news(batch)) {
        buffer_format(&summary, "still failing on replay: %s, which only gate and fuzz fail on\n",
                      as_count(summary.arena, count_old_news(batch), "known finding"));
    }
    append_verdict_counts(&summary, &batch->tally);
    buffer_format(&summary, " (%.2f s)%s\n", batch->seconds,
                  interrupt_signal() ? "; interrupted" : "");
    console_write(&checking->console, checking->json ? stderr : stdout, buffer_text(&summary));
}

static int conclude(Checking *checking) {
    const Tally *tally = &checking->batch.tally;
    show_summary(checking);
    show_refusals(checking);
    if (count_findings(&checking->batch) > count_old_news(&checking->batch)) {
        return EXIT_DIVERGENCE;
    }
    if (tally->verdicts[VERDICT_INVALID] || a_compiler_refused_all(&checking->batch)) {
        return EXIT_BAD_INPUT;
    }
    if (tally->programs && !tally->comparisons) {
        return complain(EXIT_BAD_INPUT,
                        "there was nothing to compare with: add a lane, or a .out file");
    }
    return tally->verdicts[VERDICT_INCONCLUSIVE] ? EXIT_INCONCLUSIVE : EXIT_CLEAN;
}

static int check(const Invocation *invocation) {
    Checking checking;
    Input call = {0};
    if (checking_prepare(&checking, invocation) || !read_entry(invocation, &call) ||
        !discover_operands(invocation, invocation->operands, &checking.work.files)) {
        return EXIT_BAD_INPUT;
    }
    checking.work.entry = call.entry;
    checking.work.arguments = call.arguments;
    int status = checking_open(&checking);
    if (status == EXIT_CLEAN) {
        int run_status = checking_run(&checking);
        status = conclude(&checking);
        status = run_status ? run_status : status;
    }
    checking_close(&checking);
    die_if_interrupted();
    return status;
}

const Command check_command = {
    .name = "check",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = NO_ID,
    .summary = "run files and folders through every lane, and record what differs",
    .examples = "hakodiff check corpus\n"
                "hakodiff check bug.hako --lanes structured-vm,normalized-vm --no-db\n"
                "hakodiff check corpus --external 'mine=./my-compiler --run {}'\n",
    .options = {lane_options, entry_options, compile_options, database_options, run_record_options,
                json_options},
    .run = check,
};
