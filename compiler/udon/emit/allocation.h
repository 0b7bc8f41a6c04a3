/* Gives the values of one function their heap slots, which are numbered from 0 here. */
#pragma once

#include "compiler/udon/emit/call_graph.h"

/* The place of a value that the next instruction takes straight from the library's `result`. */
#define IN_RESULT (NO_ID - 1)

typedef struct {
    uint32_t slot_count;
    /* By value. */
    uint32_t *place; /* a slot or IN_RESULT; NO_ID for a Const and for what nothing uses */
    IdList *saved;   /* for a call that may recurse, the slots that are live across it */
} Allocation;

Allocation allocate_slots(Arena *arena, const MirModule *module, const CallGraph *graph,
                          MirFunctionId id);
