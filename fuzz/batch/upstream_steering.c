#include "fuzz/batch/upstream_steering.h"

#include "oracle/hakorune/modes.h"
#include "oracle/hakorune/traits.h"

/* How many tries teach a lesson, and the share of them, in hundredths, that must be wasted. */
enum { FEATURE_TRIES = 12, FEATURE_WASTE = 90, RESEMBLANCE_TRIES = 2, RESEMBLANCE_WASTE = 75 };
/* With this many traits beyond a specimen's, or more, programs resemble it equally little. */
enum { MOST_SPARE_TRAITS = 4 };
enum { SKIPS_PER_TRY = 2 };

static uint64_t combine(uint64_t key, uint64_t more) {
    const uint64_t both[] = {key, more};
    return text_hash((Text){(const char *)both, sizeof both});
}

static TrackRecord *record_of(UpstreamSteering *steering, uint64_t key) {
    uint32_t place = id_map_get(&steering->places, key);
    if (place == NO_ID) {
        place = steering->records.count;
        id_map_set(&steering->arena, &steering->places, key, place);
        VECTOR_PUSH(&steering->arena, &steering->records, (TrackRecord){0});
    }
    return &steering->records.items[place];
}

/* Those that are let through grow as the root of those that could be skipped. */
static bool skips(TrackRecord *record, uint64_t least_tries, uint64_t least_waste) {
    bool skipped = record->tried >= least_tries &&
                   record->wasted * 100 >= record->tried * least_waste &&
                   record->skipped < SKIPS_PER_TRY * record->tried * record->tried;
    record->skipped += skipped;
    return skipped;
}

static void note_try(TrackRecord *record, bool wasted) {
    record->tried++;
    record->wasted += wasted;
}

/* Upstream plans a loop by the kinds of its condition and of its statements. */
static uint64_t outline_of(const Node *node) {
    uint64_t outline = node->kind;
    bool is_frame = node->kind == NODE_LOOP || node->kind == NODE_IF || node->kind == NODE_BLOCK;
    for (uint32_t index = 0; is_frame && index < node->children.count; index++) {
        outline = combine(outline, outline_of(node_child(node, index)));
    }
    return outline;
}

static void add_loop_features(UpstreamSteering *steering, const Node *node, uint64_t *kinds,
                              bool in_loop) {
    *kinds |= (uint64_t)in_loop << node->kind;
    if (node->kind == NODE_LOOP) {
        VECTOR_PUSH(&steering->arena, &steering->features, outline_of(node));
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        add_loop_features(steering, node_child(node, index), kinds,
                          in_loop || node->kind == NODE_LOOP);
    }
}

static void find_features(UpstreamSteering *steering, const Node *tree) {
    Arena arena = {0};
    Traits traits = {&arena};
    traits_add_structure(&traits, tree);
    for (uint32_t index = 0; index < traits.words.count; index++) {
        VECTOR_PUSH(&steering->arena, &steering->features, text_hash(traits.words.items[index]));
    }
    arena_destroy(&arena);
    uint64_t kinds_in_loops = 0;
    add_loop_features(steering, tree, &kinds_in_loops, false);
    for (; kinds_in_loops; kinds_in_loops &= kinds_in_loops - 1) {
        VECTOR_PUSH(&steering->arena, &steering->features, kinds_in_loops & -kinds_in_loops);
    }
}

static bool skips_lane(UpstreamSteering *steering, uint32_t lane) {
    for (uint32_t index = 0; index < steering->features.count; index++) {
        if (skips(record_of(steering, combine(steering->features.items[index], lane)),
                  FEATURE_TRIES, FEATURE_WASTE)) {
            return true;
        }
    }
    return false;
}

LaneSet upstream_steering_begin(UpstreamSteering *steering, const LaneTable *table,
                                const Node *tree) {
    steering->features.count = 0;
    steering->resemblances.count = 0;
    steering->abandoned = false;
    find_features(steering, tree);
    LaneSet skipped = 0;
    for (LaneSet lanes = hakorune_lanes(table); lanes; lanes &= lanes - 1) {
        uint32_t lane = first_lane(lanes);
        if (table->lanes[lane].external->builds_on & skipped || skips_lane(steering, lane)) {
            skipped |= LANE_BIT(lane);
        }
    }
    return skipped;
}

static uint64_t symptom_of(const Divergence *divergence) {
    return combine(text_hash(divergence->code), divergence->part);
}

static bool resembles(const Divergence *divergence, const Specimen *specimen) {
    return specimen->symptom == symptom_of(divergence) &&
           traits_include(divergence->traits, specimen->traits);
}

static bool has_gone_through(const UpstreamSteering *steering, uint64_t key) {
    for (uint32_t index = 0; index < steering->resemblances.count; index++) {
        if (steering->resemblances.items[index].key == key) {
            return true;
        }
    }
    return false;
}

bool upstream_steering_gives_up(void *context, const Divergence *divergence) {
    UpstreamSteering *steering = context;
    for (uint32_t index = 0; index < steering->specimens.count && !steering->abandoned; index++) {
        const Specimen *specimen = &steering->specimens.items[index];
        uint32_t spare = divergence->traits.count - specimen->traits.count;
        uint64_t key =
            combine(id_pair(index, spare < MOST_SPARE_TRAITS ? spare : MOST_SPARE_TRAITS),
                    specimen->finding);
        if (resembles(divergence, specimen) && !has_gone_through(steering, key)) {
            VECTOR_PUSH(&steering->arena, &steering->resemblances,
                        (Resemblance){key, specimen->finding});
            steering->abandoned =
                skips(record_of(steering, key), spare ? RESEMBLANCE_TRIES : 1, RESEMBLANCE_WASTE);
        }
    }
    return steering->abandoned;
}

void upstream_steering_note_result(UpstreamSteering *steering, const Divergence *reduced,
                                   Text signature) {
    uint64_t finding = text_hash(signature);
    for (uint32_t index = 0; index < steering->resemblances.count; index++) {
        const Resemblance *resemblance = &steering->resemblances.items[index];
        note_try(record_of(steering, resemblance->key), resemblance->finding == finding);
    }
    for (uint32_t index = 0; index < steering->specimens.count; index++) {
        const Specimen *specimen = &steering->specimens.items[index];
        if (specimen->finding == finding && resembles(reduced, specimen)) {
            return;
        }
    }
    VECTOR_PUSH(
        &steering->arena, &steering->specimens,
        (Specimen){symptom_of(reduced), traits_copy(&steering->arena, reduced->traits), finding});
}

void upstream_steering_learn(UpstreamSteering *steering, const Judgement *judgement, bool is_news) {
    LaneSet wasted = judgement->refusing | (is_news ? 0 : judgement->failing);
    for (LaneSet lanes = judgement->ran & ~BUILT_IN_LANES; lanes; lanes &= lanes - 1) {
        uint32_t lane = first_lane(lanes);
        for (uint32_t index = 0; index < steering->features.count; index++) {
            note_try(record_of(steering, combine(steering->features.items[index], lane)),
                     (wasted & LANE_BIT(lane)) != 0);
        }
    }
}
