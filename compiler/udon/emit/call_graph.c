/* Cycles are Tarjan's strongly connected components, found without recursion. */
#include "compiler/udon/emit/call_graph.h"

#include "compiler/support/limits.h"

uint32_t call_graph_callee(const CallGraph *graph, const MirFunction *function,
                           const MirInstruction *instruction) {
    if (instruction->opcode == MIR_CALL) {
        return instruction->callee;
    }
    if (mir_is_box_call(instruction, SELECTOR_METHOD) &&
        mir_instruction(function, instruction->operands[0])->type.kinds & KINDS_INSTANCE) {
        return id_map_get(&graph->node_of_name, instruction->name->id);
    }
    return NO_ID;
}

static void add_method_names(Arena *arena, CallGraph *graph, const MirModule *module) {
    for (MirBoxId box = 0; box < module->boxes.count; box++) {
        for (uint32_t index = 0; index < module->boxes.items[box].methods.count; index++) {
            MirMethod method = module->boxes.items[box].methods.items[index];
            uint32_t id = id_map_get(&graph->node_of_name, method.name->id);
            if (id == NO_ID) {
                id = graph->nodes.count;
                id_map_set(arena, &graph->node_of_name, method.name->id, id);
                VECTOR_PUSH(arena, &graph->nodes, (CallNode){0});
            }
            CallNode *node = &graph->nodes.items[id];
            VECTOR_PUSH(arena, &node->callees, method.function);
            VECTOR_PUSH(arena, &node->implementations, (Implementation){box, method.function});
        }
    }
}

/* Returns the most that one activation of the function adds to the depth. */
static uint32_t add_calls(Arena *arena, CallGraph *graph, const MirFunction *function,
                          CallNode *node) {
    node->loops = mir_loops(arena, function, &node->flow);
    uint32_t most_inlined = 0;
    for (uint32_t position = 0; position < node->flow.count; position++) {
        MirBlockId block = node->flow.order[position];
        IdList values = mir_block(function, block)->instructions;
        for (uint32_t index = 0; index < values.count; index++) {
            const MirInstruction *instruction = mir_instruction(function, values.items[index]);
            if (instruction->inlined_depth > most_inlined) {
                most_inlined = instruction->inlined_depth;
            }
            uint32_t callee = call_graph_callee(graph, function, instruction);
            if (callee != NO_ID) {
                VECTOR_PUSH(arena, &node->callees, callee);
                if (node->loops.innermost[block] != NO_ID) {
                    VECTOR_PUSH(arena, &node->callees_in_loops, callee);
                }
            }
        }
    }
    return most_inlined + 1;
}

typedef struct {
    uint32_t order; /* from 1, once it is reached */
    uint32_t lowest;
    uint32_t next_callee;
    uint32_t parent;
} Visit;

/* Returns the nodes, each cycle after all that it calls. */
static IdList find_cycles(Arena *arena, CallGraph *graph) {
    CallNode *nodes = graph->nodes.items;
    Visit *visits = ARENA_ARRAY(arena, Visit, graph->nodes.count);
    IdList open = {0};
    IdList finished = {0};
    uint32_t reached = 0;
    for (uint32_t root = 0; root < graph->nodes.count; root++) {
        visits[root].parent = NO_ID;
        for (uint32_t id = visits[root].order ? NO_ID : root; id != NO_ID;) {
            Visit *visit = &visits[id];
            if (!visit->order) {
                visit->order = visit->lowest = ++reached;
                nodes[id].cycle = NO_ID;
                VECTOR_PUSH(arena, &open, id);
            }
            if (visit->next_callee == nodes[id].callees.count) {
                while (visit->lowest == visit->order && nodes[id].cycle == NO_ID) {
                    VECTOR_PUSH(arena, &finished, VECTOR_POP(&open));
                    nodes[VECTOR_LAST(&finished)].cycle = id;
                }
                id = visit->parent;
                continue;
            }
            uint32_t callee = nodes[id].callees.items[visit->next_callee];
            if (!visits[callee].order) {
                visits[callee].parent = id;
                id = callee;
                continue;
            }
            if (nodes[callee].cycle == NO_ID && visits[callee].lowest < visit->lowest) {
                visit->lowest = visits[callee].lowest;
            }
            visit->next_callee++;
        }
    }
    return finished;
}

CallGraph call_graph_build(Arena *arena, const MirModule *module) {
    CallGraph graph = {0};
    graph.nodes.items = ARENA_ARRAY(arena, CallNode, module->functions.count);
    graph.nodes.count = graph.nodes.capacity = module->functions.count;
    add_method_names(arena, &graph, module);
    uint64_t depth_without_recursion = 0;
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        graph.nodes.items[id].flow = *mir_current_flow(module, module->functions.items[id]);
        depth_without_recursion +=
            add_calls(arena, &graph, module->functions.items[id], &graph.nodes.items[id]);
    }
    graph.may_run_too_deep = depth_without_recursion >= LIMIT_CALL_DEPTH;
    for (IdList order = find_cycles(arena, &graph); order.count;) {
        uint32_t id = VECTOR_POP(&order);
        CallNode *node = &graph.nodes.items[id];
        for (uint32_t index = 0; index < node->callees.count; index++) {
            if (call_may_recurse(&graph, id, node->callees.items[index])) {
                node->is_hot = graph.may_run_too_deep = true;
            }
        }
        IdList often = node->is_hot ? node->callees : node->callees_in_loops;
        for (uint32_t index = 0; index < often.count; index++) {
            graph.nodes.items[often.items[index]].is_hot = true;
        }
    }
    return graph;
}
