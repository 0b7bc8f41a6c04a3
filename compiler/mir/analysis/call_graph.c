/* A method's name is a node between its callers and the methods that have it, which keeps the
 * graph linear in the size of the module. */
#include "compiler/mir/analysis/call_graph.h"

#include "compiler/mir/types.h"
#include "compiler/support/limits.h"

typedef struct {
    uint32_t target;
    uint32_t inlined_depth;
} CallEdge;

typedef struct {
    VECTOR(CallEdge) edges;
    uint32_t followed;
    bool is_measured;
} Caller;

static void add_calls(Arena *arena, const MirModule *module, const MirFunction *function,
                      Caller *caller) {
    for (MirValueId value = 0; value < function->instructions.count; value++) {
        const MirInstruction *call = mir_instruction(function, value);
        if (call->block == NO_ID) {
            continue;
        }
        if (call->opcode == MIR_CALL) {
            VECTOR_PUSH(arena, &caller->edges, (CallEdge){call->callee, call->inlined_depth});
        } else if (mir_is_box_call(call, SELECTOR_METHOD) &&
                   (mir_value_type(function, call->operands[0]).kinds & KINDS_INSTANCE)) {
            VECTOR_PUSH(arena, &caller->edges,
                        (CallEdge){module->functions.count + call->name->id, call->inlined_depth});
        }
    }
}

static void search(Arena *arena, const MirModule *module, MirCallGraph *graph, Caller *callers) {
    IdList path = {0};
    VECTOR_PUSH(arena, &path, module->start);
    graph->nodes[module->start].is_reached = true;
    while (path.count > 0) {
        uint32_t node = VECTOR_LAST(&path);
        Caller *caller = &callers[node];
        bool is_function = node < module->functions.count;
        if (is_function && caller->followed == 0) {
            add_calls(arena, module, module->functions.items[node], caller);
        }
        if (caller->followed == caller->edges.count) {
            VECTOR_PUSH(arena, &graph->postorder, VECTOR_POP(&path));
            continue;
        }
        uint32_t next = caller->edges.items[caller->followed++].target;
        graph->nodes[next].call_count += is_function;
        graph->nodes[next].is_method |= !is_function;
        if (!graph->nodes[next].is_reached) {
            graph->nodes[next].is_reached = true;
            VECTOR_PUSH(arena, &path, next);
        }
    }
}

/* Callers first. Returns whether an edge led back to a node already measured, which is recursion.
 */
static bool measure_depths(const MirModule *module, MirCallGraph *graph, Caller *callers) {
    bool recurses = false;
    for (uint32_t position = graph->postorder.count; position-- > 0;) {
        callers[graph->postorder.items[position]].is_measured = false;
    }
    for (uint32_t position = graph->postorder.count; position-- > 0;) {
        uint32_t node = graph->postorder.items[position];
        callers[node].is_measured = true;
        for (uint32_t index = 0; index < callers[node].edges.count; index++) {
            CallEdge edge = callers[node].edges.items[index];
            bool counts = edge.target < module->functions.count &&
                          module->functions.items[edge.target]->counts_depth;
            uint32_t depth = graph->nodes[node].most_depth + edge.inlined_depth + counts;
            recurses |= callers[edge.target].is_measured;
            if (callers[edge.target].is_measured || depth > LIMIT_CALL_DEPTH) {
                depth = LIMIT_CALL_DEPTH;
            }
            if (depth > graph->nodes[edge.target].most_depth) {
                graph->nodes[edge.target].most_depth = depth;
            }
        }
    }
    return recurses;
}

MirCallGraph mir_call_graph(Arena *arena, const MirModule *module) {
    uint32_t count = module->functions.count + module->compilation->symbols.count;
    MirCallGraph graph = {.nodes = ARENA_ARRAY(arena, MirCallNode, count)};
    Caller *callers = ARENA_ARRAY(arena, Caller, count);
    for (MirBoxId id = 0; id < module->boxes.count; id++) {
        const MirBox *box = &module->boxes.items[id];
        for (uint32_t index = 0; index < box->methods.count; index++) {
            MirMethod method = box->methods.items[index];
            VECTOR_PUSH(arena, &callers[module->functions.count + method.name->id].edges,
                        (CallEdge){method.function, 0});
        }
    }
    search(arena, module, &graph, callers);
    graph.nodes[module->start].most_depth = module->functions.items[module->start]->counts_depth;
    if (measure_depths(module, &graph, callers)) {
        measure_depths(module, &graph, callers); /* carries the limit on to what recursion calls */
    }
    return graph;
}
