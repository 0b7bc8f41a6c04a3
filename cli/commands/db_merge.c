/* `db merge`: merges other databases into this one, and says which shards are lost. */
#include "cli/database.h"
#include "compiler/support/json.h"
#include "reports/finding_report.h"
#include "reports/merge.h"
#include "reports/text/markup.h"

static json_t *shards_json(const IdList *shards) {
    json_t *array = json_array();
    for (uint32_t index = 0; index < shards->count; index++) {
        json_array_append_new(array, json_integer(shards->items[index]));
    }
    return array;
}

static void print_shards(Buffer *out, const IdList *shards, uint32_t count, const char *state) {
    for (uint32_t index = 0; index < shards->count; index++) {
        buffer_format(out, "  shard %u/%u is %s\n", shards->items[index], count, state);
    }
}

static void print_campaign(DatabaseJob *job, const CampaignShards *campaign) {
    if (option_given(job->invocation, "json")) {
        job_print_json(
            job, json_pack("{s:o, s:o, s:i, s:o, s:o}", "seed", json_from_text(campaign->seed),
                           "commit", json_from_text(campaign->commit), "shard_count",
                           campaign->shard_count, "missing", shards_json(&campaign->missing),
                           "unfinished", shards_json(&campaign->unfinished)));
        return;
    }
    buffer_format(&job->out, "campaign with seed %s%s%s: %u of %u shards finished\n",
                  as_line(job->arena, campaign->seed), campaign->commit.length ? " at " : "",
                  as_line(job->arena, commit_abbreviate(campaign->commit)),
                  campaign->shard_count - campaign->missing.count - campaign->unfinished.count,
                  campaign->shard_count);
    print_shards(&job->out, &campaign->missing, campaign->shard_count, "missing");
    print_shards(&job->out, &campaign->unfinished, campaign->shard_count, "unfinished");
}

static bool merge_file(DatabaseJob *job, Text path, TextList *run_ids) {
    Store *source = store_open(path.bytes, STORE_READ, &job->error);
    MergeCounts added;
    bool merged = source && store_merge(job->store, source, job->arena, run_ids, &added);
    store_close(source);
    if (merged && option_given(job->invocation, "json")) {
        job_print_json(job,
                       json_pack("{s:o, s:I, s:I, s:I}", "file", json_from_text(path), "runs",
                                 (json_int_t)added.runs, "findings", (json_int_t)added.findings,
                                 "annotations", (json_int_t)added.annotations));
    } else if (merged) {
        buffer_format(&job->out, "%s: added %s, %s and %s\n", as_line(job->arena, path),
                      as_count(job->arena, added.runs, "run"),
                      as_count(job->arena, added.findings, "finding"),
                      as_count(job->arena, added.annotations, "annotation"));
    }
    return merged;
}

static int merge_all(DatabaseJob *job) {
    const TextList *paths = &job->invocation->operands;
    TextList run_ids = {0};
    for (uint32_t index = 0; index < paths->count; index++) {
        if (!merge_file(job, paths->items[index], &run_ids)) {
            return complain_of_store(&job->error);
        }
    }
    CampaignList campaigns = {0};
    if (!store_list_shards(job->store, &run_ids, job->arena, &campaigns)) {
        return complain_of_store(&job->error);
    }
    for (uint32_t index = 0; index < campaigns.count; index++) {
        print_campaign(job, &campaigns.items[index]);
    }
    return EXIT_CLEAN;
}

/* Every file is opened first, so that a mistyped name changes nothing. */
static int run_merge(const Invocation *invocation) {
    for (uint32_t index = 0; index < invocation->operands.count; index++) {
        StoreError error;
        Store *source = store_open(invocation->operands.items[index].bytes, STORE_READ, &error);
        if (!source) {
            return complain_of_store(&error);
        }
        store_close(source);
    }
    return with_database(invocation, STORE_WRITE, merge_all);
}

const Command db_merge_command = {
    .name = "db merge",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = NO_ID,
    .summary = "merge other results databases into this one",
    .examples = "hakodiff db merge shards/*.db --db history.db\n",
    .options = {json_options, database_options},
    .run = run_merge,
};
