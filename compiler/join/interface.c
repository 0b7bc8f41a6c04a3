/* Starts a MIR module for either route. */
#include "compiler/join/interface.h"

MirModule *interface_declare(const JoinInterface *interface) {
    Arena *arena = &interface->compilation->arena;
    MirModule *module = mir_new_module(interface->compilation);
    for (uint32_t index = 0; index < interface->signatures.count; index++) {
        const JoinSignature *signature = &interface->signatures.items[index];
        mir_add_function(module, signature->name, signature->parameter_count,
                         signature->counts_depth, signature->span);
    }
    for (uint32_t index = 0; index < interface->boxes.count; index++) {
        MirBox box = interface->boxes.items[index];
        box.methods.items =
            arena_copy(arena, box.methods.items, box.methods.count * sizeof(MirMethod));
        box.methods.capacity = box.methods.count;
        VECTOR_PUSH(arena, &module->boxes, box);
    }
    module->start = interface->start;
    return module;
}
