/* Lists of findings and of runs. A list reads the cached standings and not the observations, so its
 * cost does not grow with the age of the database. */
#include "reports/history.h"

#include <stdlib.h>

#include "reports/database/rows.h"

#define MOMENT_OF(run)                                                                             \
    run ".id, datetime(" run ".started / 1000000, 'unixepoch'), " run ".commit_id"

/* A user names a run by its label, or by the start of its id or its commit. */
#define RUN_IS_NAMED(name)                                                                         \
    "(label = " name " OR commit_id = " name " OR length(" name ") >= 4 AND "                      \
    "(instr(id, " name ") = 1 OR instr(commit_id, " name ") = 1))"

/* Takes the first five parameters, which RUN_FILTER_VALUES gives. */
#define RUN_IS_CHOSEN                                                                              \
    "(?1 = '' OR branch = ?1) AND datetime(started / 1000000, 'unixepoch') >= ?2 AND "             \
    "substr(datetime(started / 1000000, 'unixepoch'), 1, length(?3)) <= ?3 AND "                   \
    "instr(commit_id, ?4) = 1 AND (?5 = '' OR " RUN_IS_NAMED("?5") ")"
#define RUN_FILTER_VALUES(filter)                                                                  \
    sql_text((filter)->branch), sql_text((filter)->since), sql_text((filter)->until),              \
        sql_text((filter)->commit), sql_text((filter)->run)

/* Takes the branch as the first parameter. */
#define SELECT_SUMMARIES                                                                           \
    "SELECT " FINDING_COLUMNS ", status, standing.branch, hits, first_run, last_run, "             \
    "(SELECT text FROM annotation WHERE annotation.finding = number AND kind = 'duplicate' "       \
    "ORDER BY created DESC, text DESC LIMIT 1) "                                                   \
    "FROM standing CROSS JOIN finding ON number = standing.finding "                               \
    "WHERE iif(?1 = '', is_latest, standing.branch = ?1) "

/* Many findings share few runs, so each run is looked up once. */
typedef struct {
    Arena *arena;
    VECTOR(Moment) moments;
    IdMap by_run;
} MomentCache;

static Moment row_moment(Query *query, Arena *arena) {
    Moment moment = {.run = row_text(query, arena)};
    moment.time = row_text(query, arena);
    moment.commit = row_text(query, arena);
    return moment;
}

static Moment moment_of_run(Store *store, MomentCache *cache, int64_t run) {
    uint32_t index = id_map_get(&cache->by_run, (uint64_t)run);
    if (index < cache->moments.count) {
        return cache->moments.items[index];
    }
    Moment moment = {0};
    Query query =
        QUERY(store, "SELECT " MOMENT_OF("run") " FROM run WHERE number = ?", sql_integer(run));
    while (query_next(&query)) {
        moment = row_moment(&query, cache->arena);
    }
    id_map_set(cache->arena, &cache->by_run, (uint64_t)run, cache->moments.count);
    VECTOR_PUSH(cache->arena, &cache->moments, moment);
    return moment;
}

static FindingStatus row_status(Query *query) {
    Text name = row_borrow(query);
    FindingStatus status = STATUS_NEW;
    while (status < STATUS_REGRESSED && !text_is(name, finding_status_name(status))) {
        status++;
    }
    return status;
}

static FindingSummary row_summary(Query *query, MomentCache *cache) {
    FindingSummary summary;
    row_finding(query, cache->arena, &summary.finding);
    summary.status = row_status(query);
    summary.branch = row_text(query, cache->arena);
    summary.hits = (uint64_t)row_integer(query);
    summary.first_seen = moment_of_run(query->store, cache, row_integer(query));
    summary.last_seen = moment_of_run(query->store, cache, row_integer(query));
    summary.duplicate_of = row_text(query, cache->arena);
    return summary;
}

static bool allows(Text list, Text value) {
    bool allowed = list.length == 0;
    for (Text item; !allowed && text_next_piece(&list, ',', &item);) {
        allowed = text_starts_with(value, item) &&
                  (value.length == item.length || value.bytes[item.length] == ':');
    }
    return allowed;
}

static bool passes_filter(const HistoryFilter *filter, const FindingSummary *summary) {
    const Finding *finding = &summary->finding;
    bool has_lane = filter->lanes.length == 0;
    for (uint32_t index = 0; !has_lane && index < finding->lanes.count; index++) {
        has_lane = allows(filter->lanes, finding->lanes.items[index]);
    }
    return has_lane && allows(filter->statuses, text_of(finding_status_name(summary->status))) &&
           allows(filter->stages, finding->stage) &&
           allows(filter->verdicts, text_of(verdict_name(finding->verdict)));
}

static int compare_summaries(const void *left_item, const void *right_item) {
    static const int urgency[] = {
        [STATUS_REGRESSED] = 0, [STATUS_NEW] = 1, [STATUS_KNOWN] = 2, [STATUS_FIXED] = 3};
    const FindingSummary *left = left_item;
    const FindingSummary *right = right_item;
    int order = urgency[left->status] - urgency[right->status];
    order = order ? order : text_compare(right->last_seen.time, left->last_seen.time);
    return order ? order : text_compare(left->finding.id, right->finding.id);
}

static bool require_run(Store *store, Text name) {
    return EXECUTE(store, "SELECT count(*) FROM run WHERE " RUN_IS_NAMED("?1"), sql_text(name)) ||
           store_refuse(store, "no run has the id, label or commit '%.*s'", TEXT_ARGUMENTS(name));
}

bool history_findings(Store *store, const HistoryFilter *filter, Arena *arena, SummaryList *list) {
    if (filter->run.length && !require_run(store, filter->run)) {
        return false;
    }
    /* Runs are numbered roughly in order of time, so the range spares most of the index. */
    Query query =
        QUERY(store,
              "WITH chosen AS MATERIALIZED (SELECT number FROM run WHERE " RUN_IS_CHOSEN
              ") " SELECT_SUMMARIES "AND (?2 || ?3 || ?4 || ?5 = '' OR EXISTS ("
              "SELECT 1 FROM observation WHERE observation.finding = standing.finding AND seen AND "
              "run BETWEEN (SELECT min(number) FROM chosen) AND (SELECT max(number) FROM chosen) "
              "AND +run IN chosen))",
              RUN_FILTER_VALUES(filter));
    MomentCache cache = {.arena = arena};
    /* Summaries are large, so growing the list would cost more than reading it. */
    uint32_t most =
        (uint32_t)query_finish(query_start(store, "SELECT count(*) FROM finding", NULL, 0));
    VECTOR_RESERVE(arena, list, most);
    while (query_next(&query)) {
        FindingSummary summary = row_summary(&query, &cache);
        if (!store->failed && passes_filter(filter, &summary)) {
            VECTOR_PUSH(arena, list, summary);
        }
    }
    if (list->count) {
        qsort(list->items, list->count, sizeof *list->items, compare_summaries);
    }
    return !store->failed;
}

bool history_sightings(Store *store, Text run, const SummaryList *list, Sighting *sightings) {
    require_run(store, run);
    IdMap by_id = {0};
    Query query = QUERY(store,
                        "SELECT finding.id, max(seen) FROM observation "
                        "JOIN finding ON finding.number = observation.finding WHERE run IN "
                        "(SELECT number FROM run WHERE " RUN_IS_NAMED("?1") ") GROUP BY 1",
                        sql_text(run));
    while (query_next(&query)) {
        uint64_t key = text_hash(row_borrow(&query));
        id_map_set(&store->scratch, &by_id, key,
                   row_integer(&query) ? SIGHTING_SEEN : SIGHTING_PASSED);
    }
    for (uint32_t index = 0; index < list->count; index++) {
        uint32_t sighting = id_map_get(&by_id, text_hash(list->items[index].finding.id));
        sightings[index] = sighting == NO_ID ? SIGHTING_NOT_CHECKED : (Sighting)sighting;
    }
    return !store->failed;
}

bool history_resolve(Store *store, Text prefix, Arena *arena, Text *id) {
    Query query = QUERY(
        store, "SELECT id FROM finding WHERE id >= lower(?1) AND id < lower(?1) || 'g' LIMIT 2",
        sql_text(prefix));
    if (prefix.length == 0 || !query_next(&query)) {
        return store_refuse(store, "%s has no finding '%.*s'", store->path, TEXT_ARGUMENTS(prefix));
    }
    *id = row_text(&query, arena);
    if (query_next(&query)) {
        store_refuse(store, "'%.*s' is ambiguous: both %s and %s start with it",
                     TEXT_ARGUMENTS(prefix), id->bytes, row_borrow(&query).bytes);
        query_stop(&query);
    }
    return !store->failed;
}

static void read_periods(Store *store, int64_t finding, MomentCache *cache, FindingRecord *record) {
    Query query = QUERY(store,
                        "SELECT branch, seen, run FROM observation JOIN run ON number = run "
                        "WHERE finding = ? ORDER BY branch, position",
                        sql_integer(finding));
    while (query_next(&query)) {
        Text branch = row_borrow(&query);
        bool seen = row_integer(&query);
        Moment moment = moment_of_run(store, cache, row_integer(&query));
        if (record->periods.count == 0 || VECTOR_LAST(&record->periods).seen != seen ||
            !text_equals(VECTOR_LAST(&record->periods).branch, branch)) {
            VECTOR_PUSH(cache->arena, &record->periods,
                        (Period){text_copy(cache->arena, branch), seen, .first = moment});
        }
        VECTOR_LAST(&record->periods).runs++;
        VECTOR_LAST(&record->periods).last = moment;
    }
}

static void read_branches(Store *store, int64_t finding, Arena *arena, FindingRecord *record) {
    Query query = QUERY(store, "SELECT branch, status FROM standing WHERE finding = ? ORDER BY 1",
                        sql_integer(finding));
    while (query_next(&query)) {
        Text branch = row_text(&query, arena);
        VECTOR_PUSH(arena, &record->branches, (BranchStatus){branch, row_status(&query)});
    }
}

static void read_notes(Store *store, int64_t finding, Arena *arena, FindingRecord *record) {
    Query query = QUERY(store,
                        "SELECT datetime(created / 1000000, 'unixepoch'), text FROM annotation "
                        "WHERE finding = ? AND kind = 'note' ORDER BY created, text",
                        sql_integer(finding));
    while (query_next(&query)) {
        Text time = row_text(&query, arena);
        VECTOR_PUSH(arena, &record->notes, (Note){time, row_text(&query, arena)});
    }
}

bool history_record(Store *store, Text id, Text branch, Arena *arena, FindingRecord *record) {
    int64_t number = finding_number(store, id);
    Query query = QUERY(store, SELECT_SUMMARIES "AND standing.finding = ?2", sql_text(branch),
                        sql_integer(number));
    if (!query_next(&query)) {
        return store_refuse(store, "no run on the branch '%.*s' has checked %.*s",
                            TEXT_ARGUMENTS(branch), TEXT_ARGUMENTS(id));
    }
    MomentCache cache = {.arena = arena};
    *record = (FindingRecord){.summary = row_summary(&query, &cache)};
    query_stop(&query);
    query = QUERY(store, "SELECT " EVIDENCE_COLUMNS " FROM evidence WHERE finding = ?",
                  sql_integer(number));
    while (query_next(&query)) {
        row_evidence(&query, arena, &record->summary.finding);
    }
    read_branches(store, number, arena, record);
    read_periods(store, number, &cache, record);
    read_notes(store, number, arena, record);
    return !store->failed;
}

bool history_runs(Store *store, const HistoryFilter *filter, uint32_t limit, Arena *arena,
                  RunList *runs) {
    Query query =
        QUERY(store,
              "SELECT " MOMENT_OF(
                  "run") ", command, label, branch, iif(campaign = '', '', seed), "
                         "shard, shard_count, finished, programs, seconds, "
                         "(SELECT sum(seen) FROM observation WHERE observation.run = number) FROM "
                         "(SELECT * FROM run WHERE " RUN_IS_CHOSEN
                         " ORDER BY started DESC, id LIMIT ?6) AS run",
              RUN_FILTER_VALUES(filter), sql_integer(limit));
    while (query_next(&query)) {
        RunSummary run = {.moment = row_moment(&query, arena)};
        run.command = row_text(&query, arena);
        run.label = row_text(&query, arena);
        run.branch = row_text(&query, arena);
        run.seed = row_text(&query, arena);
        run.shard = (uint32_t)row_integer(&query);
        run.shard_count = (uint32_t)row_integer(&query);
        run.finished = row_integer(&query);
        run.programs = (uint64_t)row_integer(&query);
        run.seconds = row_real(&query);
        run.findings = (uint64_t)row_integer(&query);
        VECTOR_PUSH(arena, runs, run);
    }
    return !store->failed;
}

bool history_has_lane(Store *store, Text lane) {
    return EXECUTE(store, "SELECT EXISTS (SELECT 1 FROM run_lanes WHERE lane = ?)", sql_text(lane));
}
