#include "fuzz/batch/steering.h"

#include "oracle/triage/divergence.h"

/* Of n look-alikes, about sqrt(sampling * n) are reduced. A reduction in an external lane starts
 * hundreds of processes. */
enum { SAMPLING = 16, EXTERNAL_SAMPLING = 1 };

static KnownFinding *find(const Steering *steering, Text signature) {
    for (uint32_t index = 0; index < steering->known.count; index++) {
        if (text_equals(steering->known.items[index].signature, signature)) {
            return &steering->known.items[index];
        }
    }
    return NULL;
}

bool steering_learn(Steering *steering, Text signature, size_t reproducer_length) {
    KnownFinding *known = find(steering, signature);
    if (!known) {
        VECTOR_PUSH(&steering->arena, &steering->known,
                    (KnownFinding){text_copy(&steering->arena, signature), reproducer_length});
        return true;
    }
    bool shorter = reproducer_length < known->shortest;
    known->shortest = shorter ? reproducer_length : known->shortest;
    return shorter;
}

bool steering_knows(const Steering *steering, Text signature) {
    return find(steering, signature) != NULL;
}

bool steering_skips(Steering *steering, Text signature, StageKind stage) {
    uint64_t sampling = stage == STAGE_EXTERNAL ? EXTERNAL_SAMPLING : SAMPLING;
    for (uint32_t index = 0; index < steering->known.count; index++) {
        KnownFinding *known = &steering->known.items[index];
        if (signature_covers(signature, known->signature)) {
            bool skips = known->let_through * known->let_through > sampling * known->look_alikes++;
            known->let_through += !skips;
            return skips;
        }
    }
    return false;
}
