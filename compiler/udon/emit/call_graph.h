/* Which calls can come back to their caller, and which functions may run often. */
#pragma once

#include "compiler/mir/analysis/loops.h"
#include "compiler/support/id_map.h"

typedef struct {
    MirBoxId box;
    MirFunctionId function;
} Implementation;

/* A function, or a method name, which stands for a call to each method of that name. */
typedef struct {
    IdList callees;
    IdList callees_in_loops;
    uint32_t cycle; /* nodes that reach each other share one */
    bool is_hot;    /* it recurses, or is reached from a loop or from a node that recurses */
    /* For a function. */
    MirFlow flow;
    MirLoops loops;
    /* For a name, in order of box. */
    VECTOR(Implementation) implementations;
} CallNode;

typedef struct {
    VECTOR(CallNode) nodes; /* the functions first, by id */
    IdMap node_of_name;
    bool may_run_too_deep;
} CallGraph;

CallGraph call_graph_build(Arena *arena, const MirModule *module);

/* The node that an instruction may call, or NO_ID if it runs no user code. */
uint32_t call_graph_callee(const CallGraph *graph, const MirFunction *function,
                           const MirInstruction *instruction);

static inline bool call_may_recurse(const CallGraph *graph, MirFunctionId caller, uint32_t callee) {
    return callee != NO_ID && graph->nodes.items[callee].cycle == graph->nodes.items[caller].cycle;
}
