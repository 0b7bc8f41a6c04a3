/* Walks a finding's observations in order of commit time, then run time, with one small state
 * machine for each branch. */
#include "reports/database/standing.h"

typedef struct {
    int64_t run;
    bool seen;
    int64_t hits;
    int64_t started;
    Text branch;
    Text occasion;
} Observation;

typedef struct {
    Text name;
    FindingStatus status;
    int64_t since_run;
} Branch;

typedef struct {
    Arena *arena;
    VECTOR(Branch) branches;
    Text first_occasion;
    int64_t first_run; /* 0 until it is seen */
    int64_t last_run;
    int64_t hits;
    uint32_t latest_branch;
    int64_t latest_start;
} Standing;

const char *finding_status_name(FindingStatus status) {
    static const char *const names[] = {"new", "known", "fixed", "regressed"};
    return names[status];
}

static uint32_t branch_index(const Standing *standing, Text name) {
    uint32_t index = 0;
    while (index < standing->branches.count &&
           !text_equals(standing->branches.items[index].name, name)) {
        index++;
    }
    return index;
}

static FindingStatus next_status(const Standing *standing, FindingStatus status,
                                 const Observation *observation) {
    if (!observation->seen) {
        return STATUS_FIXED;
    }
    if (status == STATUS_FIXED || status == STATUS_REGRESSED) {
        return STATUS_REGRESSED;
    }
    return text_equals(observation->occasion, standing->first_occasion) ? status : STATUS_KNOWN;
}

static void observe(Standing *standing, const Observation *observation) {
    if (!standing->first_run) {
        if (!observation->seen) {
            return; /* a commit from before the bug did not fix it */
        }
        standing->first_run = observation->run;
        standing->first_occasion = text_copy(standing->arena, observation->occasion);
    }
    if (observation->seen) {
        standing->last_run = observation->run;
        standing->hits += observation->hits;
    }
    uint32_t index = branch_index(standing, observation->branch);
    if (index == standing->branches.count) {
        Text name = text_copy(standing->arena, observation->branch);
        VECTOR_PUSH(standing->arena, &standing->branches,
                    (Branch){name, STATUS_NEW, observation->run});
    }
    Branch *branch = &standing->branches.items[index];
    FindingStatus status = next_status(standing, branch->status, observation);
    if (status != branch->status && status != STATUS_KNOWN) {
        branch->since_run = observation->run;
    }
    branch->status = status;
    if (observation->started >= standing->latest_start) {
        standing->latest_start = observation->started;
        standing->latest_branch = index;
    }
}

static void derive(Store *store, int64_t finding, Standing *standing) {
    Query query = QUERY(store,
                        "SELECT run, seen, hits, started, branch, occasion FROM observation "
                        "JOIN run ON number = run WHERE finding = ? ORDER BY position",
                        sql_integer(finding));
    while (query_next(&query)) {
        Observation observation;
        observation.run = row_integer(&query);
        observation.seen = row_integer(&query);
        observation.hits = row_integer(&query);
        observation.started = row_integer(&query);
        observation.branch = row_borrow(&query);
        observation.occasion = row_borrow(&query);
        observe(standing, &observation);
    }
}

FindingStatus standing_refresh(Store *store, int64_t finding) {
    ArenaMark mark = arena_mark(&store->scratch);
    Standing standing = {.arena = &store->scratch};
    derive(store, finding, &standing);
    FindingStatus current = STATUS_FIXED;
    for (uint32_t index = 0; index < standing.branches.count; index++) {
        const Branch *branch = &standing.branches.items[index];
        EXECUTE(store, "INSERT OR REPLACE INTO standing VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                sql_integer(finding), sql_text(branch->name),
                sql_text(text_of(finding_status_name(branch->status))),
                sql_integer(branch->since_run), sql_integer(index == standing.latest_branch),
                sql_integer(standing.first_run), sql_integer(standing.last_run),
                sql_integer(standing.hits));
        if (text_equals(branch->name, store->branch)) {
            current = branch->status;
        }
    }
    arena_rewind(&store->scratch, mark);
    return current;
}
