/* Which functions `start` can reach, and how deep they run. A method call that may have an instance
 * as its receiver is taken to reach the method of that name in every box. */
#pragma once

#include "compiler/mir/mir.h"

typedef struct {
    bool is_reached;
    bool is_method;      /* a method call may reach it */
    uint32_t call_count; /* Calls of it in reached functions */
    uint32_t most_depth; /* at which it runs; LIMIT_CALL_DEPTH if recursion may lead to it */
} MirCallNode;

typedef struct {
    /* A node for each function, and after those one for each Symbol, as the name of a method. */
    MirCallNode *nodes;
    IdList postorder; /* of reached nodes: callees first, but for recursion */
} MirCallGraph;

MirCallGraph mir_call_graph(Arena *arena, const MirModule *module);
