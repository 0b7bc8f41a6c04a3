/* The results database: one SQLite file. Only a supervisor's process uses it. */
#pragma once

#include "oracle/finding.h"

typedef struct Store Store;

typedef struct {
    /* The file is missing, is not ours or is from a newer version, and was left untouched.
     * Otherwise the environment failed: a full disk, say. */
    bool is_bad_input;
    char message[512];
} StoreError;

typedef enum { STORE_READ, STORE_WRITE } StoreAccess; /* writing creates a missing file */

/* Returns NULL on failure. Every later call reports its failure through the same `error`. */
Store *store_open(const char *path, StoreAccess access, StoreError *error);
void store_close(Store *store);
/* From now until it is closed, a reader sees the file as it is at its next query. */
void store_hold_snapshot(Store *store);

typedef struct {
    Text name;
    Text binary_hash;
} RunLane;

typedef struct {
    Text command; /* "check", "fuzz" or "gate" */
    Text options; /* the command line, only ever shown */
    Text label;
    Text commit;
    int64_t commit_time; /* seconds since 1970; 0 when unknown */
    Text branch;
    /* For a campaign: what decides its programs, as one text; empty for other runs. */
    Text campaign;
    uint64_t seed;
    uint32_t shard; /* from 0 */
    uint32_t shard_count;
    VECTOR(RunLane) lanes;
} RunDescription;

typedef struct {
    Text name; /* such as "construct:match" or "shape:trim" */
    uint64_t programs;
} FeatureCount;

/* Programs that agree are counted, not stored. */
typedef struct {
    uint64_t programs;
    uint64_t source_bytes;
    uint64_t verdicts[VERDICT_COUNT];
    uint64_t skipped; /* by steering */
    double seconds;
    double cpu_seconds;
    uint64_t next_index; /* a campaign has finished all of its shard's programs below this */
    VECTOR(FeatureCount) features;
} RunTotals;

typedef enum { STATUS_NEW, STATUS_KNOWN, STATUS_FIXED, STATUS_REGRESSED } FindingStatus;

const char *finding_status_name(FindingStatus status);

/* A Store records one run at a time. Each of these calls commits before it returns. */
bool store_begin_run(Store *store, const RunDescription *run);
/* Files the finding if its id is new, keeps the shorter reproducer, and adds a sighting. `status`
 * is then the finding's status on the run's branch. */
bool store_add_finding(Store *store, const Finding *finding, FindingStatus *status);
/* More sightings of a finding that is already filed. */
bool store_add_hits(Store *store, Text id, uint64_t hits);
/* What replaying a stored reproducer showed. Leave out a replay that says nothing. */
bool store_add_replay(Store *store, Text id, bool reproduces, FindingStatus *status);
/* Replaces the run's totals. Called now and then, so that a killed campaign loses little. */
bool store_update_run(Store *store, const RunTotals *totals, bool finished);

typedef VECTOR(Finding) FindingList;

/* Every finding, by id, with what a replay needs: not the original program or the IR. */
bool store_load_reproducers(Store *store, Arena *arena, FindingList *findings);

/* The latest run with the same `campaign` and shard as `run`, and with its seed if `match_seed`.
 * Sets `found`, and if so `seed` and `next_index`. */
bool store_find_campaign(Store *store, const RunDescription *run, bool match_seed, bool *found,
                         uint64_t *seed, uint64_t *next_index);
