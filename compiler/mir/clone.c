/* A deep copy of a module. Ids stay as they are. */
#include "compiler/mir/edit.h"
#include "compiler/mir/optimise.h"

#define UNSHARE_VECTOR(arena, vector)                                                              \
    ((vector)->items =                                                                             \
         arena_copy(arena, (vector)->items, (vector)->count * sizeof *(vector)->items),            \
     (vector)->capacity = (vector)->count)

static MirFunction *clone_function(Arena *arena, const MirFunction *original) {
    MirFunction *function = arena_copy(arena, original, sizeof *function);
    UNSHARE_VECTOR(arena, &function->instructions);
    UNSHARE_VECTOR(arena, &function->blocks);
    for (MirValueId value = 0; value < function->instructions.count; value++) {
        if (mir_instruction(function, value)->block != NO_ID) {
            mir_unshare(arena, mir_instruction(function, value));
        }
    }
    for (MirBlockId block = 0; block < function->blocks.count; block++) {
        UNSHARE_VECTOR(arena, &mir_block(function, block)->instructions);
        UNSHARE_VECTOR(arena, &mir_block(function, block)->predecessors);
    }
    return function;
}

MirModule *mir_clone(const MirModule *module) {
    Arena *arena = mir_arena(module);
    MirModule *clone = arena_copy(arena, module, sizeof *clone);
    UNSHARE_VECTOR(arena, &clone->functions);
    UNSHARE_VECTOR(arena, &clone->boxes);
    for (MirFunctionId id = 0; id < clone->functions.count; id++) {
        clone->functions.items[id] = clone_function(arena, clone->functions.items[id]);
    }
    for (MirBoxId box = 0; box < clone->boxes.count; box++) {
        UNSHARE_VECTOR(arena, &clone->boxes.items[box].methods);
    }
    return clone;
}
