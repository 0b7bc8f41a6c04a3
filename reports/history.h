/* Questions to the results database. Answers live in the arena given; times are UTC, as
 * "2025-03-01 02:00:00". A failure is reported through the Store's error. */
#pragma once

#include "reports/store.h"

/* The run in which something happened. */
typedef struct {
    Text run;
    Text time;
    Text commit;
} Moment;

typedef struct {
    Finding finding; /* in a list: without its outcomes, original program and IR */
    FindingStatus status;
    Text branch; /* that `status` is of */
    uint64_t hits;
    Moment first_seen;
    Moment last_seen;
    Text duplicate_of;
} FindingSummary;

typedef VECTOR(FindingSummary) SummaryList;

/* An empty text allows anything. The first four are lists, separated by commas. */
typedef struct {
    Text statuses;
    Text lanes;
    Text stages; /* "pass" stands for every "pass:NAME" */
    Text verdicts;
    Text branch; /* by default, for each finding, the branch that looked at it last */
    /* These choose runs, and keep the findings that were seen in one of them. */
    Text since; /* a time, or the start of one */
    Text until; /* the same; inclusive */
    Text commit;
    Text run; /* a run's id, label or commit */
} HistoryFilter;

/* Regressed findings first, then new, known and fixed; within each, the last seen first. */
bool history_findings(Store *store, const HistoryFilter *filter, Arena *arena, SummaryList *list);

typedef enum { SIGHTING_NOT_CHECKED, SIGHTING_PASSED, SIGHTING_SEEN } Sighting;

/* What the runs with this id, label or commit made of each finding of `list`. Fails if none has. */
bool history_sightings(Store *store, Text run, const SummaryList *list, Sighting *sightings);

/* Consecutive runs of one branch that all saw a finding, or in all of which it passed. */
typedef struct {
    Text branch;
    bool seen;
    uint64_t runs;
    Moment first;
    Moment last;
} Period;

typedef struct {
    Text branch;
    FindingStatus status;
} BranchStatus;

typedef struct {
    Text time;
    Text text;
} Note;

typedef struct {
    FindingSummary summary;
    VECTOR(BranchStatus) branches;
    VECTOR(Period) periods; /* by branch, oldest first */
    VECTOR(Note) notes;
} FindingRecord;

/* The id that starts with `prefix`. Fails if there is none, or more than one. */
bool history_resolve(Store *store, Text prefix, Arena *arena, Text *id);
/* Everything about one finding. `branch` is as in a HistoryFilter. */
bool history_record(Store *store, Text id, Text branch, Arena *arena, FindingRecord *record);

bool history_add_note(Store *store, Text id, Text note);
/* An empty `original` takes the mark away. */
bool history_mark_duplicate(Store *store, Text id, Text original);

typedef struct {
    Moment moment;
    Text command;
    Text label;
    Text branch;
    Text seed; /* empty unless it is a campaign */
    uint32_t shard;
    uint32_t shard_count;
    bool finished;
    uint64_t programs;
    double seconds;
    uint64_t findings;
} RunSummary;

typedef VECTOR(RunSummary) RunList;

/* The newest `limit` of the runs that `filter` chooses, on its branch if it has one. */
bool history_runs(Store *store, const HistoryFilter *filter, uint32_t limit, Arena *arena,
                  RunList *runs);

/* Whether any run had a lane of this name. */
bool history_has_lane(Store *store, Text lane);

/* One run, or all the shards of a campaign. */
typedef struct {
    Text time;
    Text command;
    uint64_t programs;
    double programs_per_cpu_second;
    uint64_t first_seen; /* these three count findings */
    uint64_t seen_again;
    uint64_t passed;
} TrendPoint;

typedef struct {
    uint64_t runs;
    uint64_t programs;
    double cpu_seconds;
    VECTOR(TrendPoint) trend;      /* the latest, oldest first */
    VECTOR(FeatureCount) features; /* over all runs, by name */
} HistoryOverview;

/* Of the runs on `branch`, or of all if that is empty. */
bool history_overview(Store *store, Text branch, uint32_t most_points, Arena *arena,
                      HistoryOverview *overview);

/* Called with each row of a user's query, and first with `values` NULL. Each value is a JSON
 * number, string or null. Returns whether it wants more. */
typedef bool RowHandler(void *context, const TextList *columns, const json_t *values);

/* Runs one statement, which may only read this database. */
bool history_query(Store *store, const char *sql, RowHandler *handle, void *context);
