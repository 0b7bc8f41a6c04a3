/* Totals and trends over all runs, for the report's first page. */
#include "reports/database/sql.h"
#include "reports/history.h"

static void read_totals(Store *store, Text branch, HistoryOverview *overview) {
    Query query = QUERY(
        store, "SELECT count(*), sum(programs), sum(cpu_seconds) FROM run WHERE ? IN ('', branch)",
        sql_text(branch));
    while (query_next(&query)) {
        overview->runs = (uint64_t)row_integer(&query);
        overview->programs = (uint64_t)row_integer(&query);
        overview->cpu_seconds = row_real(&query);
    }
}

static void count_findings(Store *store, Text occasion, TrendPoint *point) {
    Query query = QUERY(store,
                        "SELECT sum(is_first), sum(seen AND NOT is_first), sum(NOT seen) FROM ("
                        "SELECT max(seen) AS seen, max(run = first_run) AS is_first "
                        "FROM observation CROSS JOIN standing USING (finding) WHERE is_latest AND "
                        "run IN (SELECT number FROM run WHERE occasion = ?) GROUP BY finding)",
                        sql_text(occasion));
    while (query_next(&query)) {
        point->first_seen = (uint64_t)row_integer(&query);
        point->seen_again = (uint64_t)row_integer(&query);
        point->passed = (uint64_t)row_integer(&query);
    }
}

/* The rate is by CPU time, so that nights compare whatever their shards, workers and load. */
static void read_trend(Store *store, Text branch, uint32_t most_points, Arena *arena,
                       HistoryOverview *overview) {
    Query query = QUERY(store,
                        "WITH latest AS (SELECT occasion, command, min(started) AS started, "
                        "sum(programs) AS programs, sum(programs) / sum(cpu_seconds) AS rate "
                        "FROM run WHERE ? IN ('', branch) "
                        "GROUP BY occasion ORDER BY 3 DESC LIMIT ?) "
                        "SELECT datetime(started / 1000000, 'unixepoch'), command, programs, rate, "
                        "occasion FROM latest ORDER BY started",
                        sql_text(branch), sql_integer(most_points));
    while (query_next(&query)) {
        TrendPoint point = {.time = row_text(&query, arena)};
        point.command = row_text(&query, arena);
        point.programs = (uint64_t)row_integer(&query);
        point.programs_per_cpu_second = row_real(&query);
        count_findings(store, row_borrow(&query), &point);
        VECTOR_PUSH(arena, &overview->trend, point);
    }
}

static void read_features(Store *store, Text branch, Arena *arena, HistoryOverview *overview) {
    Query query = QUERY(store,
                        "SELECT key, sum(value) FROM run, json_each(features) "
                        "WHERE ? IN ('', branch) GROUP BY 1 ORDER BY 1",
                        sql_text(branch));
    while (query_next(&query)) {
        Text name = row_text(&query, arena);
        VECTOR_PUSH(arena, &overview->features,
                    (FeatureCount){name, (uint64_t)row_integer(&query)});
    }
}

bool history_overview(Store *store, Text branch, uint32_t most_points, Arena *arena,
                      HistoryOverview *overview) {
    *overview = (HistoryOverview){0};
    read_totals(store, branch, overview);
    read_trend(store, branch, most_points, arena, overview);
    read_features(store, branch, arena, overview);
    return !store->failed;
}
