/* Instances of user boxes. Fields are open: a box learns its slots as the program stores to them.
 */
#pragma once

#include "compiler/runtime/state.h"

enum { INSTANCE_MOST_EMBEDDED = 24 };

FAST_PATH Instance *instance_new(Runtime *runtime, const BoxClass *box) {
    const Shape *shape = box->shape;
    uint32_t count = shape->slot_count;
    size_t size = count * sizeof(Value);
    bool embeds = count <= INSTANCE_MOST_EMBEDDED;
    Instance *instance = object_new(runtime, KIND_INSTANCE, sizeof(Instance) + (embeds ? size : 0));
    instance->header.box_id = box->id;
    instance->shape = shape;
    instance->slots = embeds ? instance->embedded : block_new(runtime, size);
    for (uint32_t slot = 0; slot < count; slot++) {
        instance->slots[slot] = value_null();
    }
    return instance;
}

/* The slot of a field, which the instance then has; so its shape may change. A field that the box
 * has not seen is given one if `adds`, and is otherwise NO_ID. */
uint32_t instance_slot(Runtime *runtime, Instance *instance, const Symbol *name, bool adds);
