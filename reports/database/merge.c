/* Each table merges by a rule that is commutative and idempotent: a union of rows, with the later
 * copy of a run, the better reproducer and the larger count. Statuses are then derived afresh. */
#include "reports/merge.h"

#include "compiler/support/json.h"
#include "reports/database/rows.h"
#include "reports/database/standing.h"

#define RUN_FACTS                                                                                  \
    "id, branch, commit_id, commit_time, started, command, label, campaign, seed, shard, "         \
    "shard_count, options, lanes"
#define RUN_TOTALS                                                                                 \
    "revision, finished, programs, source_bytes, skipped, seconds, cpu_seconds, next_index, "      \
    "verdicts, features"

/* Runs `insert` on the target with each row that `select` gives on the source. */
static void copy_rows(Store *target, const char *insert, Store *source, const char *select) {
    Query rows = query_start(source, select, NULL, 0);
    while (query_next(&rows)) {
        Query write = query_start(target, insert, NULL, 0);
        for (int column = 0; write.statement && column < sqlite3_column_count(rows.statement);
             column++) {
            sqlite3_bind_value(write.statement, column + 1,
                               sqlite3_column_value(rows.statement, column));
        }
        query_finish(write);
    }
}

static void merge_runs(Store *target, Store *source) {
    copy_rows(target,
              "INSERT INTO run (" RUN_FACTS ", " RUN_TOTALS ") "
              "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
              "ON CONFLICT DO UPDATE SET (" RUN_TOTALS ") = "
              "(?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, ?22, ?23) WHERE ?14 > revision",
              source, "SELECT " RUN_FACTS ", " RUN_TOTALS " FROM run ORDER BY started");
}

/* Returns their numbers in the target. */
static IdList merge_findings(Store *target, Store *source, Arena *arena) {
    IdList numbers = {0};
    Query rows = query_start(source,
                             "SELECT " FINDING_COLUMNS ", " EVIDENCE_COLUMNS
                             ", generation, recorded FROM finding "
                             "JOIN evidence ON evidence.finding = number",
                             NULL, 0);
    while (query_next(&rows)) {
        Finding finding;
        row_finding(&rows, &target->scratch, &finding);
        row_evidence(&rows, &target->scratch, &finding);
        int64_t generation = row_integer(&rows);
        if (!source->failed) {
            int64_t number = finding_save(target, &finding, generation, row_borrow(&rows));
            VECTOR_PUSH(arena, &numbers, (uint32_t)number);
        }
        arena_reset(&target->scratch);
    }
    return numbers;
}

static void merge_observations(Store *target, Store *source) {
    copy_rows(target,
              "INSERT INTO observation VALUES ((SELECT number FROM run WHERE id = ?), "
              "(SELECT number FROM finding WHERE id = ?), ?, ?) ON CONFLICT DO UPDATE "
              "SET seen = max(seen, excluded.seen), hits = max(hits, excluded.hits)",
              source, "SELECT run, finding, seen, hits FROM sightings");
}

static void merge_annotations(Store *target, Store *source) {
    copy_rows(target,
              "INSERT INTO annotation VALUES ((SELECT number FROM finding WHERE id = ?), ?, ?, ?) "
              "ON CONFLICT DO NOTHING",
              source,
              "SELECT id, created, kind, text FROM annotation "
              "JOIN finding ON number = annotation.finding");
}

static MergeCounts count_rows(Store *store) {
    return (MergeCounts){
        (uint64_t)query_finish(query_start(store, "SELECT count(*) FROM run", NULL, 0)),
        (uint64_t)query_finish(query_start(store, "SELECT count(*) FROM finding", NULL, 0)),
        (uint64_t)query_finish(query_start(store, "SELECT count(*) FROM annotation", NULL, 0))};
}

bool store_merge(Store *target, Store *source, Arena *arena, TextList *run_ids,
                 MergeCounts *added) {
    store_hold_snapshot(source); /* its campaign may still be running */
    transaction_begin(target, COMMIT_DURABLE);
    MergeCounts before = count_rows(target);
    merge_runs(target, source);
    IdList findings = merge_findings(target, source, arena);
    merge_observations(target, source);
    merge_annotations(target, source);
    for (uint32_t index = 0; index < findings.count; index++) {
        standing_refresh(target, findings.items[index]);
    }
    MergeCounts after = count_rows(target);
    *added = (MergeCounts){after.runs - before.runs, after.findings - before.findings,
                           after.annotations - before.annotations};
    Query runs = query_start(
        source, "SELECT id FROM run WHERE shard_count > 1 ORDER BY started DESC LIMIT 1", NULL, 0);
    while (query_next(&runs)) {
        VECTOR_PUSH(arena, run_ids, row_text(&runs, arena));
    }
    target->failed |= source->failed;
    return transaction_end(target);
}

static void find_lost_shards(Store *store, Text occasion, Arena *arena, CampaignShards *campaign) {
    Query shards = QUERY(store,
                         "WITH RECURSIVE wanted (shard) AS "
                         "(SELECT 0 UNION ALL SELECT shard + 1 FROM wanted WHERE shard + 1 < ?), "
                         "present AS (SELECT shard, max(finished) AS finished FROM run "
                         "WHERE occasion = ? GROUP BY shard) "
                         "SELECT shard, finished IS NULL FROM wanted LEFT JOIN present "
                         "USING (shard) WHERE finished IS NOT 1 ORDER BY shard",
                         sql_integer(campaign->shard_count), sql_text(occasion));
    while (query_next(&shards)) {
        uint32_t shard = (uint32_t)row_integer(&shards);
        IdList *list = row_integer(&shards) ? &campaign->missing : &campaign->unfinished;
        VECTOR_PUSH(arena, list, shard);
    }
}

bool store_list_shards(Store *store, const TextList *run_ids, Arena *arena,
                       CampaignList *campaigns) {
    json_t *ids = json_array();
    for (uint32_t index = 0; index < run_ids->count; index++) {
        json_array_append_new(ids, json_from_text(run_ids->items[index]));
    }
    Query query = QUERY(store,
                        "SELECT seed, commit_id, shard_count, occasion FROM run "
                        "WHERE shard_count > 1 AND id IN (SELECT value FROM json_each(?)) "
                        "GROUP BY occasion ORDER BY min(started)",
                        sql_json(store, ids));
    while (query_next(&query)) {
        CampaignShards campaign = {.seed = row_text(&query, arena)};
        campaign.commit = row_text(&query, arena);
        campaign.shard_count = (uint32_t)row_integer(&query);
        find_lost_shards(store, row_borrow(&query), arena, &campaign);
        VECTOR_PUSH(arena, campaigns, campaign);
    }
    return !store->failed;
}
