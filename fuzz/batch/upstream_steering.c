#include "fuzz/batch/upstream_steering.h"

#include "oracle/hakorune/modes.h"
#include "oracle/hakorune/traits.h"

/* How many tries teach a lesson, and the share of them, in hundredths, that must be wasted. */
enum { FEATURE_TRIES = 12, FEATURE_WASTE = 90, LOOK_TRIES = 2, LOOK_WASTE = 60 };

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

/* Of n that could be skipped, about sqrt(n) are let through. */
static bool skips(TrackRecord *record, uint64_t least_tries, uint64_t least_waste) {
    bool skipped = record->tried >= least_tries &&
                   record->wasted * 100 >= record->tried * least_waste &&
                   record->skipped < record->tried * record->tried;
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
    steering->looks.count = 0;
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

/* The traits only dwindle during a reduction, so it goes through few looks, and each once. */
bool upstream_steering_gives_up(void *context, const Divergence *divergence) {
    UpstreamSteering *steering = context;
    uint64_t look = combine(text_hash(divergence->code), divergence->part);
    for (uint32_t index = 0; index < divergence->traits.count; index++) {
        look = combine(look, text_hash(divergence->traits.items[index]));
    }
    if (steering->looks.count == 0 || VECTOR_LAST(&steering->looks) != look) {
        VECTOR_PUSH(&steering->arena, &steering->looks, look);
        steering->abandoned |= skips(record_of(steering, look), LOOK_TRIES, LOOK_WASTE);
    }
    return steering->abandoned;
}

void upstream_steering_learn(UpstreamSteering *steering, const Judgement *judgement, bool is_news) {
    /* The look at which a reduction was given up has not been tried again. */
    for (uint32_t index = 0; index + steering->abandoned < steering->looks.count; index++) {
        note_try(record_of(steering, steering->looks.items[index]), !is_news);
    }
    LaneSet wasted = judgement->refusing | (is_news ? 0 : judgement->failing);
    for (LaneSet lanes = judgement->ran & ~BUILT_IN_LANES; lanes; lanes &= lanes - 1) {
        uint32_t lane = first_lane(lanes);
        for (uint32_t index = 0; index < steering->features.count; index++) {
            note_try(record_of(steering, combine(steering->features.items[index], lane)),
                     (wasted & LANE_BIT(lane)) != 0);
        }
    }
}
