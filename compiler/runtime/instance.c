#include "compiler/runtime/instance.h"

static void reshape_box(Runtime *runtime, BoxClass *box, uint32_t slot_count) {
    Shape *shape = ARENA_NEW(&runtime->heap.arena, Shape);
    *shape = (Shape){box, slot_count};
    box->shape = shape;
}

BoxClass *runtime_define_box(Runtime *runtime, const Symbol *name, uint32_t id) {
    BoxClass *box = ARENA_NEW(&runtime->heap.arena, BoxClass);
    *box = (BoxClass){.name = name, .id = id};
    reshape_box(runtime, box, 0);
    return box;
}

Value runtime_new_instance(Runtime *runtime, BoxClass *box) {
    return value_object(KIND_INSTANCE, instance_new(runtime, box));
}

uint32_t runtime_box_id(Value instance) {
    return instance.object->box_id;
}

static uint32_t add_field(Runtime *runtime, BoxClass *box, const Symbol *name) {
    uint32_t slot = box->slots.count;
    id_map_set(&runtime->heap.arena, &box->slots, name->id, slot);
    if (slot == box->shape->slot_count) {
        /* Exact while instances embed their slots, and then with room to spare. */
        reshape_box(runtime, box, slot < INSTANCE_MOST_EMBEDDED ? slot + 1 : slot + slot / 2);
    }
    return slot;
}

static void take_latest_shape(Runtime *runtime, Instance *instance) {
    const Shape *shape = instance->shape->box->shape;
    size_t size = instance->shape->slot_count * sizeof(Value);
    size_t new_size = shape->slot_count * sizeof(Value);
    Value *slots = memset(block_new(runtime, new_size), 0, new_size);
    memcpy(slots, instance->slots, size);
    if (instance->slots != instance->embedded) {
        heap_release(&runtime->heap, instance->slots, size);
    }
    instance->slots = slots;
    instance->shape = shape;
}

uint32_t instance_slot(Runtime *runtime, Instance *instance, const Symbol *name, bool adds) {
    BoxClass *box = instance->shape->box;
    uint32_t slot = id_map_get(&box->slots, name->id);
    if (slot == NO_ID) {
        if (!adds) {
            return NO_ID;
        }
        slot = add_field(runtime, box, name);
    }
    /* Also when the slot is there already: one shape for the box keeps inline caches steady. */
    if (instance->shape != box->shape) {
        take_latest_shape(runtime, instance);
    }
    return slot;
}
