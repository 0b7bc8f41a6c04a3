#include <stdlib.h>

#include "cli/campaign_options.h"
#include "cli/checking_view.h"
#include "cli/database.h"
#include "cli/engine_options.h"
#include "cli/settings.h"
#include "compiler/support/json.h"
#include "reports/text/markup.h"

static bool read_entry_campaign(const Invocation *invocation, Compilation *store,
                                Campaign *campaign) {
    if (option_given(invocation, "entry") != (invocation->operands.count == 1)) {
        complain(EXIT_BAD_INPUT,
                 "--entry Box.method and FILE go together; programs to mutate go after --corpus");
        return false;
    }
    if (invocation->operands.count == 0) {
        return true;
    }
    Input input = {.path = invocation->operands.items[0],
                   .entry = text_of(option_value(invocation, "entry", ""))};
    Text error;
    if (!input_load(invocation->arena, &input, &error)) {
        complain(EXIT_BAD_INPUT, "%s", error.bytes);
        return false;
    }
    if (campaign_load_entry(campaign, store, &input)) {
        return true;
    }
    Buffer message = {.arena = invocation->arena};
    diagnostic_render(store, &store->error, &message);
    fputs(buffer_text(&message).bytes, stderr);
    return false;
}

static int resume(Checking *checking, Campaign *campaign) {
    bool found = false;
    if (checking->store && !store_find_campaign(checking->store, &checking->run,
                                                option_given(checking->invocation, "seed"), &found,
                                                &checking->run.seed, &campaign->first)) {
        return complain_of_store(&checking->store_error);
    }
    if (!found) {
        fputs("there is no such campaign to resume, so it starts from the beginning\n", stderr);
    }
    campaign->seed = checking->run.seed;
    return EXIT_CLEAN;
}

static void show_finding(void *context, const SeenFinding *seen) {
    Checking *checking = context;
    arena_reset(&checking->scratch);
    Buffer out = {.arena = &checking->scratch};
    if (checking->json) {
        json_t *finding = finding_to_json(&seen->finding);
        json_object_set_new(finding, "status", json_string(finding_status_name(seen->status)));
        buffer_append_json(&out, finding, JSON_COMPACT);
    } else {
        describe_seen_finding(seen, &out);
    }
    console_write(&checking->console, stdout, buffer_text(&out));
}

static double percent(uint64_t part, uint64_t whole) {
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void summarise_as_json(const Checking *checking, Buffer *out) {
    const Batch *batch = &checking->batch;
    const Tally *tally = &batch->tally;
    json_t *summary =
        json_pack("{s:o, s:f, s:f}", "seed", json_sprintf("%ju", (uintmax_t)checking->run.seed),
                  "seconds", batch->seconds, "cpu_seconds", batch->cpu_seconds);
    const struct {
        const char *key;
        uint64_t count;
    } counts[] = {{"programs", tally->programs},
                  {"source_bytes", tally->source_bytes},
                  {"tokens", tally->tokens},
                  {"normal", tally->endings[ENDING_EXIT]},
                  {"errors", tally->endings[ENDING_ERROR]},
                  {"compile_errors", tally->endings[ENDING_COMPILE_ERROR]},
                  {"inconclusive", tally->verdicts[VERDICT_INCONCLUSIVE]},
                  {"skipped", tally->skipped},
                  {"next_index", checking->work.engine_campaign ? 0 : batch->next_index},
                  {"findings", count_findings(batch)}};
    for (size_t index = 0; index < sizeof counts / sizeof *counts; index++) {
        json_object_set_new(summary, counts[index].key,
                            json_integer((json_int_t)counts[index].count));
    }
    buffer_append_json(out, summary, JSON_COMPACT | JSON_REAL_PRECISION(6));
}

static void summarise_endings(const Tally *tally, Buffer *out) {
    buffer_format(out,
                  "%.1f%% ended normally, %.1f%% in a run-time error, %.1f%% in an injected "
                  "compile error; %.2f%% inconclusive\n",
                  percent(tally->endings[ENDING_EXIT], tally->programs),
                  percent(tally->endings[ENDING_ERROR], tally->programs),
                  percent(tally->endings[ENDING_COMPILE_ERROR], tally->programs),
                  percent(tally->verdicts[VERDICT_INCONCLUSIVE], tally->programs));
}

static void summarise(const Checking *checking, Buffer *out) {
    const Batch *batch = &checking->batch;
    const Tally *tally = &batch->tally;
    append_verdict_counts(out, tally);
    buffer_format(out, " (%.1f s, seed %ju)\n", batch->seconds, (uintmax_t)checking->run.seed);
    /* Most of what an engine makes of a text does not compile, so the shares would mislead. */
    if (!checking->work.engine_campaign) {
        summarise_endings(tally, out);
    }
    if (tally->skipped) {
        buffer_format(out, "steering skipped %s like a known finding\n",
                      as_count(out->arena, tally->skipped, "program"));
    }
    buffer_format(out, "%s\n", as_count(out->arena, count_findings(batch), "finding"));
    for (uint32_t index = 0; index < batch->findings.count; index++) {
        const SeenFinding *seen = &batch->findings.items[index];
        buffer_format(out, "  %s  %-9s  %-9s  %s  (%s)\n", seen->finding.id.bytes,
                      seen->finding.is_dialect ? "dialect" : finding_status_name(seen->status),
                      verdict_name(seen->finding.verdict), seen->finding.stage.bytes,
                      as_count(out->arena, seen->hits, "hit"));
    }
}

static void announce(const Checking *checking, const Campaign *campaign,
                     const EngineCampaign *guided) {
    const Invocation *invocation = checking->invocation;
    if (campaign->shard_count > 1 && !option_given(invocation, "seed") &&
        !option_given(invocation, "resume")) {
        complain(EXIT_CLEAN, "give every shard the same --seed, or each is a campaign of its own");
    }
    const char *ending =
        campaign->seconds > 0 || campaign->end != UNLIMITED ? "" : "; Ctrl-C ends the campaign";
    if (!guided->engine) {
        fprintf(stderr, "seed %ju, from program %ju%s\n", (uintmax_t)campaign->seed,
                (uintmax_t)campaign->first, ending);
    } else if (checking->work.files.count == 0) {
        fprintf(stderr, "seed %ju, %s, with the inputs in %s%s\n", (uintmax_t)campaign->seed,
                checking->run.campaign.bytes, guided->corpus.bytes, ending);
    }
}

static int run_campaign(Checking *checking, Campaign *campaign, EngineCampaign *guided) {
    const Invocation *invocation = checking->invocation;
    checking->work.campaign = campaign;
    checking->batch.listener.finding_seen = show_finding;
    checking->run.campaign = campaign_identity(invocation->arena, campaign);
    checking->run.seed = campaign->seed;
    checking->run.shard = campaign->shard;
    checking->run.shard_count = campaign->shard_count;
    int status = checking_open(checking);
    if (status == EXIT_CLEAN && guided->engine) {
        status = start_engine_campaign(checking, campaign, guided);
    } else if (status == EXIT_CLEAN && option_given(invocation, "resume")) {
        status = resume(checking, campaign);
    }
    if (status != EXIT_CLEAN) {
        return status;
    }
    announce(checking, campaign, guided);
    status = checking_run(checking);
    show_refusals(checking);
    Buffer summary = {.arena = invocation->arena};
    (checking->json ? summarise_as_json : summarise)(checking, &summary);
    console_write(&checking->console, stdout, buffer_text(&summary));
    if (status != EXIT_CLEAN) {
        return status;
    }
    if (count_findings(&checking->batch)) {
        return EXIT_DIVERGENCE;
    }
    return a_compiler_refused_all(&checking->batch) ? EXIT_BAD_INPUT : EXIT_CLEAN;
}

static int read_options(Checking *checking, Compilation *inputs, Campaign *campaign,
                        EngineCampaign *guided) {
    const Invocation *invocation = checking->invocation;
    if (!option_seconds(invocation, "time", &campaign->seconds) ||
        !read_campaign_range(invocation, campaign)) {
        return EXIT_BAD_INPUT;
    }
    if (checking->work.settings.lanes == LANE_BIT(LANE_REF)) {
        return complain(EXIT_BAD_INPUT, "there is nothing to compare with: add a lane");
    }
    int status = read_engine_campaign(checking, guided);
    if (status || guided->engine) {
        return status;
    }
    return read_campaign(invocation, inputs, campaign) &&
                   read_entry_campaign(invocation, inputs, campaign)
               ? EXIT_CLEAN
               : EXIT_BAD_INPUT;
}

static int fuzz(const Invocation *invocation) {
    Checking checking;
    Compilation inputs = {0};
    Campaign campaign = {.seed = arc4random(), .end = UNLIMITED};
    EngineCampaign guided = {0};
    int status = checking_prepare(&checking, invocation);
    status = status ? status : read_options(&checking, &inputs, &campaign, &guided);
    if (status == EXIT_CLEAN) {
        status = run_campaign(&checking, &campaign, &guided);
    }
    checking_close(&checking);
    compilation_destroy(&inputs);
    return status;
}

static const OptionSpec fuzz_options[] = {
    {"time", 0, "DURATION", "stop after this long, such as 10m or 8h"},
    {"resume", 0, NULL, "go on from where the last such campaign in the database stopped"},
    {"entry", 0, "Box.method", "generate arguments for this method of FILE, and not programs"},
    {0}};

const Command fuzz_command = {
    .name = "fuzz",
    .operands = "[FILE]",
    .most_operands = 1,
    .summary = "generate programs, and shrink, blame and record those that diverge",
    .examples = "hakodiff fuzz --time 8h --corpus corpus\n"
                "hakodiff fuzz --seed 7 --count 1M --shard 3/16 --db shard-3.db\n"
                "hakodiff fuzz --time 1m --entry Main._atoi parser.hako\n"
                "hakodiff fuzz --time 1h --engine afl --target source,mir\n",
    .options = {fuzz_options, campaign_options, engine_options, lane_options, compile_options,
                database_options, run_record_options, json_options},
    .run = fuzz,
};
