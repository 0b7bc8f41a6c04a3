/* Rules M1 to M5 and M10, on the file as it is written and in its own numbers. A block that the
 * entry does not reach must be well formed, but owes nothing to dominance or to Phis. */
#include <stdio.h>

#include "compiler/mir/json/classical.h"

typedef struct {
    uint32_t block;
    uint32_t position;                       /* from 1; a parameter's is 0 */
    const ClassicalInstruction *instruction; /* NULL for a parameter */
} Definition;

typedef struct {
    ClassicalFile *file;
    ClassicalFunction *function;
    uint32_t block;
    VECTOR(Definition) definitions;
    IdMap definition_index; /* by value */
    IdMap edges;            /* the set of id_pair(from, to) */
} Judge;

static PRINTF_LIKE(3, 4) bool broken(const Judge *judge, const char *rule, const char *format,
                                     ...) {
    va_list arguments;
    va_start(arguments, format);
    Text cause = text_format_list(judge->file->arena, format, arguments);
    va_end(arguments);
    return report_invariant(judge->file->compilation, rule, judge->file->span,
                            "in %s, block %u: %s", judge->function->name->text.bytes,
                            judge->function->blocks.items[judge->block].number, cause.bytes);
}

static bool define(Judge *judge, uint32_t value, Definition definition) {
    if (id_map_get(&judge->definition_index, value) != NO_ID) {
        return broken(judge, "M1", "value %u is defined more than once", value);
    }
    id_map_set(judge->file->arena, &judge->definition_index, value, judge->definitions.count);
    VECTOR_PUSH(judge->file->arena, &judge->definitions, definition);
    return true;
}

static const Definition *definition_of(const Judge *judge, uint32_t value) {
    uint32_t index = id_map_get(&judge->definition_index, value);
    return index < judge->definitions.count ? &judge->definitions.items[index] : NULL;
}

static bool judge_layout(Judge *judge, ClassicalBlock *block) {
    const ClassicalInstruction *instructions = block->instructions.items;
    uint32_t count = block->instructions.count;
    if (id_map_get(&judge->function->block_index, block->number) != NO_ID) {
        return broken(judge, "M5", "two blocks have this number");
    }
    id_map_set(judge->file->arena, &judge->function->block_index, block->number, judge->block);
    if (count == 0 || instructions[count - 1].op < CLASSICAL_BRANCH) {
        return broken(judge, "M3", "it does not end in a terminator");
    }
    for (uint32_t at = 0; at < count; at++) {
        uint32_t result = instructions[at].result;
        if (at + 1 < count && instructions[at].op >= CLASSICAL_BRANCH) {
            return broken(judge, "M3", "instruction %u is a terminator, but not the last", at);
        }
        if (instructions[at].op == CLASSICAL_PHI && at &&
            instructions[at - 1].op != CLASSICAL_PHI) {
            return broken(judge, "M3", "the Phi of value %u follows another instruction", result);
        }
        if (result != NO_ID &&
            !define(judge, result, (Definition){judge->block, at + 1, &instructions[at]})) {
            return false;
        }
    }
    return true;
}

static bool judge_edges(Judge *judge, ClassicalBlock *block) {
    const IdList *targets = &VECTOR_LAST(&block->instructions).blocks;
    MirBlock *from = mir_block(&judge->function->graph, judge->block);
    for (uint32_t index = 0; index < targets->count; index++) {
        uint32_t target = id_map_get(&judge->function->block_index, targets->items[index]);
        if (target == NO_ID) {
            return broken(judge, "M5", "its target, block %u, does not exist",
                          targets->items[index]);
        }
        if (target == 0) {
            return broken(judge, "M3", "it leads to the entry, which must have no predecessor");
        }
        from->successors[from->successor_count++] = target;
        VECTOR_PUSH(judge->file->arena, &mir_block(&judge->function->graph, target)->predecessors,
                    judge->block);
        id_map_set(judge->file->arena, &judge->edges, id_pair(judge->block, target), 0);
    }
    return true;
}

/* The use is at `position` in `block`; the input of a Phi is at the end of its predecessor. */
static bool judge_use(const Judge *judge, uint32_t value, uint32_t block, uint32_t position) {
    const MirFlow *flow = &judge->function->flow;
    const Definition *definition = definition_of(judge, value);
    if (!mir_is_reachable(flow, block)) {
        return true;
    }
    if (!definition) {
        return broken(judge, "M2", "value %u is used, but never defined", value);
    }
    const ClassicalBlock *blocks = judge->function->blocks.items;
    if (definition->block == block) {
        return definition->position < position ||
               broken(judge, "M2", "value %u is used before its definition", value);
    }
    return (mir_is_reachable(flow, definition->block) &&
            mir_dominates(flow, definition->block, block)) ||
           broken(judge, "M2",
                  "value %u, defined in block %u, is not defined on every path to block %u", value,
                  blocks[definition->block].number, blocks[block].number);
}

static bool judge_phi(Judge *judge, const ClassicalInstruction *phi) {
    ClassicalFunction *function = judge->function;
    for (uint32_t index = 0; index < phi->operands.count; index++) {
        uint32_t number = phi->blocks.items[index];
        uint32_t source = id_map_get(&function->block_index, number);
        if (id_map_get(&judge->edges, id_pair(source, judge->block)) == NO_ID) {
            return broken(judge, "M4",
                          "the Phi of value %u has an input from block %u, which is no predecessor",
                          phi->result, number);
        }
        if (id_map_get(&function->phi_inputs, id_pair(phi->result, source)) != NO_ID) {
            return broken(judge, "M4", "the Phi of value %u has two inputs from block %u",
                          phi->result, number);
        }
        id_map_set(judge->file->arena, &function->phi_inputs, id_pair(phi->result, source),
                   phi->operands.items[index]);
        if (!judge_use(judge, phi->operands.items[index], source, NO_ID)) {
            return false;
        }
    }
    const IdList *predecessors = &mir_block(&function->graph, judge->block)->predecessors;
    for (uint32_t index = 0; index < predecessors->count; index++) {
        uint32_t source = predecessors->items[index];
        if (mir_is_reachable(&function->flow, source) &&
            id_map_get(&function->phi_inputs, id_pair(phi->result, source)) == NO_ID) {
            return broken(judge, "M4", "the Phi of value %u has no input from block %u",
                          phi->result, function->blocks.items[source].number);
        }
    }
    return judge->block != 0 ||
           broken(judge, "M4", "the entry has the Phi of value %u", phi->result);
}

/* Upstream writes a Bool as an i64, and says so only in the function's notes. */
static bool is_noted_as_bool(const Judge *judge, uint32_t value) {
    char key[16];
    snprintf(key, sizeof key, "%u", value);
    const json_t *types =
        json_object_get(json_object_get(judge->function->json, "metadata"), "value_types");
    return text_is(json_text(json_object_get(types, key)), "i1");
}

static bool judge_constant(const Judge *judge, ClassicalInstruction *instruction) {
    const json_t *typed = json_object_get(instruction->json, "value");
    const json_t *type = json_object_get(typed, "type");
    const json_t *payload = json_object_get(typed, "value");
    const char *key = json_object_get(type, "box_type") ? "box_type" : "kind";
    Text name = json_text(json_is_object(type) ? json_object_get(type, key) : type);
    int64_t integer = json_is_true(payload) ? 1 : json_integer_value(payload);
    bool is_bit = json_is_boolean(payload) || (json_is_integer(payload) && (uint64_t)integer <= 1);
    MirConstant *constant = &instruction->constant;
    if ((text_is(name, "i64") || text_is(name, "int")) && json_is_integer(payload)) {
        bool is_bool = is_bit && is_noted_as_bool(judge, instruction->result);
        *constant = (MirConstant){is_bool ? KIND_BOOL : KIND_INT, .integer = integer};
    } else if ((text_is(name, "bool") || text_is(name, "i1")) && is_bit) {
        *constant = (MirConstant){KIND_BOOL, .integer = integer};
    } else if ((text_is(name, "f64") || text_is(name, "float")) && json_is_number(payload)) {
        *constant = (MirConstant){KIND_FLOAT, .real = json_number_value(payload)};
    } else if ((text_is(name, "StringBox") || text_is(name, "string")) && json_is_string(payload)) {
        *constant = (MirConstant){KIND_STRING,
                                  .string = intern(judge->file->compilation, json_text(payload))};
    } else if (!text_is(name, "void") && !text_is(name, "null")) {
        return broken(judge, "M10", "the payload of value %u does not fit its type, \"%.*s\"",
                      instruction->result, TEXT_ARGUMENTS(name));
    }
    return true;
}

static uint32_t find_callee(const ClassicalFile *file, const ClassicalInstruction *call) {
    Text name = call->text;
    if (call->box_name.length) {
        return classical_find_method(file, call->box_name, name, call->operands.count);
    }
    uint32_t callee = classical_find_function(file, name);
    if (callee == NO_ID && text_starts_with(name, TEXT("main."))) {
        name = text_format(file->arena, "M%s", name.bytes + 1);
        callee = classical_find_function(file, name);
    }
    return callee != NO_ID ? callee
                           : classical_find_function(file, text_format(file->arena, "%.*s/%u",
                                                                       TEXT_ARGUMENTS(name),
                                                                       call->operands.count));
}

/* Version 0 writes a call of the environment as it does a call of a function. */
static bool names_extern(Text name) {
    return text_is(name, "print") || text_starts_with(name, TEXT("env.")) ||
           text_starts_with(name, TEXT("nyash."));
}

static bool judge_call(const Judge *judge, ClassicalInstruction *call) {
    const Definition *name = definition_of(judge, call->named_by);
    if (name && name->instruction && name->instruction->op == CLASSICAL_CONST) {
        call->text =
            json_text(json_object_get(json_object_get(name->instruction->json, "value"), "value"));
    }
    call->callee = find_callee(judge->file, call);
    if (call->callee == NO_ID && !call->box_name.length && names_extern(call->text)) {
        call->op = CLASSICAL_EXTERN_CALL;
        return true;
    }
    if (call->callee == NO_ID) {
        return broken(judge, "M10", "the file has no function %.*s%s%.*s for %u arguments",
                      TEXT_ARGUMENTS(call->box_name), call->box_name.length ? "." : "",
                      TEXT_ARGUMENTS(call->text), call->operands.count);
    }
    const ClassicalFunction *callee = &judge->file->functions.items[call->callee];
    return callee->parameters.count == call->operands.count ||
           broken(judge, "M10", "%s takes %u arguments, and is given %u", callee->name->text.bytes,
                  callee->parameters.count, call->operands.count);
}

static bool judge_values(Judge *judge, ClassicalBlock *block) {
    for (uint32_t at = 0; at < block->instructions.count; at++) {
        ClassicalInstruction *instruction = &block->instructions.items[at];
        ClassicalOp op = instruction->op;
        for (uint32_t index = 0; op != CLASSICAL_PHI && index < instruction->operands.count;
             index++) {
            if (!judge_use(judge, instruction->operands.items[index], judge->block, at + 1)) {
                return false;
            }
        }
        if ((op == CLASSICAL_PHI && !judge_phi(judge, instruction)) ||
            (op == CLASSICAL_CONST && !judge_constant(judge, instruction)) ||
            (op == CLASSICAL_CALL && !judge_call(judge, instruction))) {
            return false;
        }
    }
    return true;
}

static bool judge_blocks(Judge *judge, bool (*check)(Judge *, ClassicalBlock *)) {
    for (judge->block = 0; judge->block < judge->function->blocks.count; judge->block++) {
        if (!check(judge, &judge->function->blocks.items[judge->block])) {
            return false;
        }
    }
    return true;
}

static bool judge_function(ClassicalFile *file, ClassicalFunction *function) {
    Judge judge = {file, function};
    for (uint32_t index = 0; index < function->parameters.count; index++) {
        if (!define(&judge, function->parameters.items[index], (Definition){0})) {
            return false;
        }
    }
    function->graph.blocks.count = function->blocks.count;
    function->graph.blocks.items = ARENA_ARRAY(file->arena, MirBlock, function->blocks.count);
    if (!judge_blocks(&judge, judge_layout) || !judge_blocks(&judge, judge_edges)) {
        return false;
    }
    function->flow = mir_flow(file->arena, &function->graph);
    return judge_blocks(&judge, judge_values);
}

static bool lists_block(const json_t *blocks, uint32_t number) {
    for (size_t index = 0; index < json_array_size(blocks); index++) {
        if (json_integer_value(json_array_get(blocks, index)) == number) {
            return true;
        }
    }
    return false;
}

/* The writer's cache is a set: it has no order, and a shared target is in it once. */
static bool judge_cached_successors(const Judge *judge, const json_t *cached) {
    const IdList *targets =
        &VECTOR_LAST(&judge->function->blocks.items[judge->block].instructions).blocks;
    for (uint32_t index = 0; index < targets->count; index++) {
        if (!lists_block(cached, targets->items[index])) {
            return broken(judge, "M5", "its successors in \"cfg\" lack block %u",
                          targets->items[index]);
        }
    }
    return json_array_size(cached) <= targets->count ||
           broken(judge, "M5", "its successors in \"cfg\" are more than its terminator has");
}

/* `cfg` is optional, so only what it says of this function's blocks is judged. */
static bool judge_cached_graph(ClassicalFile *file, const json_t *graph) {
    uint32_t function = classical_find_function(file, json_text(json_object_get(graph, "name")));
    const json_t *blocks = json_object_get(graph, "blocks");
    for (size_t index = 0; function != NO_ID && index < json_array_size(blocks); index++) {
        const json_t *number = json_object_get(json_array_get(blocks, index), "id");
        const json_t *cached = json_object_get(json_array_get(blocks, index), "successors");
        Judge judge = {file, &file->functions.items[function]};
        judge.block = id_map_get(&judge.function->block_index, json_integer_value(number));
        if (json_is_integer(number) && json_is_array(cached) && judge.block != NO_ID &&
            !judge_cached_successors(&judge, cached)) {
            return false;
        }
    }
    return true;
}

bool classical_judge(ClassicalFile *file) {
    for (uint32_t index = 0; index < file->functions.count; index++) {
        if (!judge_function(file, &file->functions.items[index])) {
            return false;
        }
    }
    const json_t *graphs = json_object_get(json_object_get(file->root, "cfg"), "functions");
    for (size_t index = 0; index < json_array_size(graphs); index++) {
        if (!judge_cached_graph(file, json_array_get(graphs, index))) {
            return false;
        }
    }
    return true;
}
