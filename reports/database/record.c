/* Records a run as it goes. Each call is one short transaction, so that several campaigns can
 * share a file and a killed one loses nothing that it reported. */
#include <inttypes.h>
#include <stdlib.h>

#include "compiler/support/json.h"
#include "reports/database/rows.h"
#include "reports/database/standing.h"

static SqlValue sql_seed(Arena *arena, uint64_t seed) {
    return sql_text(text_format(arena, "%" PRIu64, seed));
}

static void set_member(json_t *object, Text key, json_t *value) {
    json_object_setn_new(object, key.bytes, key.length, value);
}

bool store_begin_run(Store *store, const RunDescription *run) {
    uint64_t id = 0;
    sqlite3_randomness(sizeof id, &id);
    store->run_id = text_format(&store->arena, "%016" PRIx64, id);
    store->branch = text_copy(&store->arena, run->branch);
    json_t *lanes = json_object();
    for (uint32_t index = 0; index < run->lanes.count; index++) {
        const RunLane *lane = &run->lanes.items[index];
        set_member(lanes, lane->name, json_from_text(lane->binary_hash));
    }
    transaction_begin(store, COMMIT_QUICK);
    store->run = EXECUTE(
        store,
        "INSERT INTO run (id, branch, commit_id, commit_time, started, command, label, campaign, "
        "seed, shard, shard_count, options, lanes) "
        "VALUES (?, ?, ?, nullif(?, 0) * 1000000, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING number",
        sql_text(store->run_id), sql_text(run->branch), sql_text(run->commit),
        sql_integer(run->commit_time), sql_integer(microseconds_now()), sql_text(run->command),
        sql_text(run->label), sql_text(run->campaign), sql_seed(&store->scratch, run->seed),
        sql_integer(run->shard), sql_integer(run->shard_count), sql_text(run->options),
        sql_json(store, lanes));
    return transaction_end(store);
}

/* Within one run, a sighting outweighs a replay that passed. */
static FindingStatus observe(Store *store, int64_t finding, bool seen, uint64_t hits) {
    EXECUTE(store,
            "INSERT INTO observation VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE "
            "SET seen = max(seen, excluded.seen), hits = hits + excluded.hits",
            sql_integer(store->run), sql_integer(finding), sql_integer(seen),
            sql_integer((int64_t)hits));
    FindingStatus status = standing_refresh(store, finding);
    /* Seen at a commit from before its fix. */
    return seen && status == STATUS_FIXED ? STATUS_KNOWN : status;
}

bool store_add_finding(Store *store, const Finding *finding, FindingStatus *status) {
    transaction_begin(store, COMMIT_DURABLE);
    Text recorded =
        text_format(&store->scratch, "%020" PRId64 " %s", microseconds_now(), store->run_id.bytes);
    /* The reproducer of a fixed finding passes, so one that fails replaces it, even if longer. */
    int64_t generation = EXECUTE(store,
                                 "SELECT generation + EXISTS (SELECT 1 FROM standing WHERE "
                                 "standing.finding = number AND branch = ? AND status = 'fixed') "
                                 "FROM finding WHERE id = ?",
                                 sql_text(store->branch), sql_text(finding->id));
    *status = observe(store, finding_save(store, finding, generation, recorded), true, 1);
    return transaction_end(store);
}

bool store_add_hits(Store *store, Text id, uint64_t hits) {
    transaction_begin(store, COMMIT_QUICK);
    if (hits) {
        observe(store, finding_number(store, id), true, hits);
    }
    return transaction_end(store);
}

bool store_add_replay(Store *store, Text id, bool reproduces, FindingStatus *status) {
    transaction_begin(store, COMMIT_QUICK);
    *status = observe(store, finding_number(store, id), reproduces, 0);
    return transaction_end(store);
}

bool store_update_run(Store *store, const RunTotals *totals, bool finished) {
    json_t *verdicts = json_object();
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (totals->verdicts[verdict]) {
            json_object_set_new(verdicts, verdict_name(verdict),
                                json_integer((json_int_t)totals->verdicts[verdict]));
        }
    }
    json_t *features = json_object();
    for (uint32_t index = 0; index < totals->features.count; index++) {
        const FeatureCount *feature = &totals->features.items[index];
        set_member(features, feature->name, json_integer((json_int_t)feature->programs));
    }
    transaction_begin(store, COMMIT_QUICK);
    EXECUTE(store,
            "UPDATE run SET revision = revision + 1, finished = ?, programs = ?, source_bytes = ?, "
            "skipped = ?, seconds = ?, cpu_seconds = ?, next_index = ?, verdicts = ?, features = ? "
            "WHERE number = ?",
            sql_integer(finished), sql_integer((int64_t)totals->programs),
            sql_integer((int64_t)totals->source_bytes), sql_integer((int64_t)totals->skipped),
            sql_real(totals->seconds), sql_real(totals->cpu_seconds),
            sql_integer((int64_t)totals->next_index), sql_json(store, verdicts),
            sql_json(store, features), sql_integer(store->run));
    return transaction_end(store);
}

bool store_load_reproducers(Store *store, Arena *arena, FindingList *findings) {
    Query query = query_start(store,
                              "SELECT " FINDING_COLUMNS ", expected, outcomes FROM finding "
                              "JOIN evidence ON evidence.finding = number ORDER BY id",
                              NULL, 0);
    while (query_next(&query)) {
        Finding finding;
        row_finding(&query, arena, &finding);
        row_outcomes(&query, arena, &finding);
        VECTOR_PUSH(arena, findings, finding);
    }
    return !store->failed;
}

bool store_find_campaign(Store *store, const RunDescription *run, bool match_seed, bool *found,
                         uint64_t *seed, uint64_t *next_index) {
    /* A run that was killed before its first update says nothing of how far the campaign got. */
    Query query =
        QUERY(store,
              "SELECT seed, max(next_index) FROM run WHERE campaign = ? AND shard = ? "
              "AND shard_count = ? AND (NOT ? OR seed = ?) "
              "GROUP BY seed ORDER BY max(started) DESC LIMIT 1",
              sql_text(run->campaign), sql_integer(run->shard), sql_integer(run->shard_count),
              sql_integer(match_seed), sql_seed(&store->scratch, run->seed));
    *found = query_next(&query);
    if (*found) {
        *seed = strtoull(row_borrow(&query).bytes, NULL, 10);
        *next_index = (uint64_t)row_integer(&query);
        query_stop(&query);
    }
    return !store->failed;
}
