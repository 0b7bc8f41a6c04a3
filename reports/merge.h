/* Merging results databases: in any order, any number of times, with the same history. */
#pragma once

#include "reports/store.h"

/* How many of each were not in the target before. */
typedef struct {
    uint64_t runs;
    uint64_t findings;
    uint64_t annotations;
} MergeCounts;

/* Adds all of `source` to `target`, or nothing. They must have been opened with the same
 * StoreError. `run_ids` gets the latest shard in `source`, which may hold earlier campaigns too. */
bool store_merge(Store *target, Store *source, Arena *arena, TextList *run_ids, MergeCounts *added);

typedef struct {
    Text seed;
    Text commit;
    uint32_t shard_count;
    IdList missing;
    IdList unfinished;
} CampaignShards;

typedef VECTOR(CampaignShards) CampaignList;

/* The state of each sharded campaign that one of these runs is part of. */
bool store_list_shards(Store *store, const TextList *run_ids, Arena *arena,
                       CampaignList *campaigns);
