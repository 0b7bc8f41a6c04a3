/* Writes version 0, in the forms that upstream's reader takes where it has one. What the format
 * lacks goes in keys that upstream skips, or in calls under names that it rejects; docs/mir-json.md
 * lists both. */
#include <float.h>
#include <math.h>

#include "compiler/mir/json.h"
#include "compiler/mir/json/classical.h"
#include "compiler/mir/json/helpers.h"
#include "compiler/mir/types.h"

typedef struct {
    const MirModule *module;
    Arena *arena;
    const Symbol **names; /* by function */
    MirFunctionId helpers[HELPER_COUNT];
    const MirFunction *function;
    uint32_t *numbers; /* by value; the format wants the parameters to be 0 to N - 1 */
    bool *is_used;     /* by value */
    uint32_t next_number;
    json_t **incoming; /* by Phi */
    json_t *instructions;
} Writer;

static json_t *name_of(const Symbol *symbol) {
    return json_from_text(symbol->text);
}

static json_t *number_of(const Writer *writer, MirValueId value) {
    return json_integer(writer->numbers[value]);
}

static json_t *operands_of(const Writer *writer, const MirInstruction *instruction,
                           uint32_t first) {
    json_t *list = json_array();
    for (uint32_t index = first; index < instruction->operand_count; index++) {
        json_array_append_new(list, number_of(writer, instruction->operands[index]));
    }
    return list;
}

/* Adds an instruction, and sets its "dst" to `result` unless that is NO_ID. */
static json_t *add(Writer *writer, uint32_t result, json_t *instruction) {
    if (result != NO_ID) {
        json_object_set_new(instruction, "dst", json_integer(result));
    }
    json_array_append_new(writer->instructions, instruction);
    return instruction;
}

static json_t *add_const(Writer *writer, uint32_t result, json_t *type, json_t *payload) {
    return add(writer, result,
               json_pack("{ss s{so so}}", "op", "const", "value", "type", type, "value", payload));
}

static void add_binary(Writer *writer, uint32_t result, Operator operation, uint32_t left,
                       uint32_t right) {
    add(writer, result,
        json_pack("{ss ss si si}", "op", operator_compares(operation) ? "compare" : "binop",
                  "operation", operator_spelling(operation), "lhs", left, "rhs", right));
}

/* JSON has no infinity and no NaN, so they are computed. */
static void add_real(Writer *writer, uint32_t result, double real) {
    if (isfinite(real)) {
        add_const(writer, result, json_string("f64"), json_real(real));
        return;
    }
    uint32_t half = writer->next_number++;
    add_real(writer, half, isnan(real) ? INFINITY : copysign(DBL_MAX, real));
    add_binary(writer, result, isnan(real) ? OPERATOR_SUBTRACT : OPERATOR_ADD, half, half);
}

static json_t *add_new_box(Writer *writer, uint32_t result, json_t *name) {
    return add(writer, result, json_pack("{ss so s[]}", "op", "newbox", "type", name, "args"));
}

static json_t *add_instance(Writer *writer, uint32_t result, MirBoxId box) {
    json_t *json = add_new_box(writer, result, name_of(writer->module->boxes.items[box].name));
    json_object_set_new(json, "box_index", json_integer(box));
    return json;
}

static json_t *add_string(Writer *writer, uint32_t result, Text string) {
    return add_const(writer, result,
                     json_pack("{ss ss}", "kind", "handle", "box_type", "StringBox"),
                     json_from_text(string));
}

/* Upstream has no value for a static box, so it sees the instance's text in its place. */
static void add_static_instance(Writer *writer, uint32_t result, MirBoxId box) {
    Text text =
        text_format(writer->arena, "%s()", writer->module->boxes.items[box].name->text.bytes);
    json_object_set_new(add_string(writer, result, text), "box_index", json_integer(box));
}

static void write_constant(Writer *writer, uint32_t result, MirConstant constant) {
    switch (constant.kind) {
    case KIND_BOOL:
        add_const(writer, result, json_string("bool"), json_boolean(constant.integer));
        break;
    case KIND_INT:
        add_const(writer, result, json_string("i64"), json_integer(constant.integer));
        break;
    case KIND_FLOAT:
        add_real(writer, result, constant.real);
        break;
    case KIND_STRING:
        add_string(writer, result, constant.string->text);
        break;
    case KIND_INSTANCE:
        add_static_instance(writer, result, constant.static_box);
        break;
    default:
        add_const(writer, result, json_string("void"), json_integer(0));
    }
}

static json_t *add_box_call(Writer *writer, uint32_t result, uint32_t receiver, json_t *method,
                            json_t *arguments) {
    return add(writer, result,
               json_pack("{ss si so so}", "op", "boxcall", "box", receiver, "method", method,
                         "args", arguments));
}

static json_t *write_call(Writer *writer, uint32_t result, MirFunctionId callee,
                          const MirInstruction *call) {
    return add(writer, result,
               json_pack("{ss s{ss so} so}", "op", "call", "callee", "type", "Global", "name",
                         name_of(writer->names[callee]), "args", operands_of(writer, call, 0)));
}

static json_t *write_box_call(Writer *writer, uint32_t result, const MirInstruction *call) {
    uint32_t receiver = writer->numbers[call->operands[0]];
    if (call->operation == SELECTOR_GET_FIELD) {
        return add(writer, result,
                   json_pack("{ss si so}", "op", "field_get", "box", receiver, "field",
                             name_of(call->name)));
    }
    if (call->operation == SELECTOR_SET_FIELD) {
        return add(writer, result,
                   json_pack("{ss si so so}", "op", "field_set", "box", receiver, "field",
                             name_of(call->name), "value", number_of(writer, call->operands[1])));
    }
    json_t *method = call->operation == SELECTOR_METHOD
                         ? name_of(call->name)
                         : json_string(mir_selectors[call->operation].name);
    return add_box_call(writer, result, receiver, method, operands_of(writer, call, 1));
}

static json_t *write_extern_call(Writer *writer, MirValueId value, const MirInstruction *call) {
    uint32_t result = writer->numbers[value];
    if (call->operation == EXTERN_NEW_BOX) {
        return add_instance(writer, result, call->new_box);
    }
    if (call->operation == EXTERN_NEW_ARRAY || call->operation == EXTERN_NEW_MAP) {
        json_t *json = add_new_box(
            writer, result, json_string(call->operation == EXTERN_NEW_MAP ? "MapBox" : "ArrayBox"));
        for (uint32_t index = 0; index < call->operand_count; index++) {
            add_box_call(writer, NO_ID, result, json_string("push"),
                         json_pack("[o]", number_of(writer, call->operands[index])));
        }
        return json;
    }
    if (call->operation == EXTERN_ARGUMENTS) {
        json_t *json = add_new_box(writer, result, json_string("ArrayBox"));
        json_object_set_new(json, ARGUMENTS_KEY, json_true());
        return json;
    }
    bool raises = call->operation == EXTERN_RAISE;
    return add(writer, writer->is_used[value] ? result : NO_ID,
               json_pack("{ss ss so ss* so*}", "op", "externcall", "func",
                         call->operation == EXTERN_PRINT ? "nyash.console.log"
                                                         : mir_externs[call->operation].name,
                         "args", operands_of(writer, call, 0), "error",
                         raises ? error_kind_name(call->raise.kind) : NULL, "message",
                         raises && call->raise.message ? name_of(call->raise.message) : NULL));
}

static json_t *write_type_op(Writer *writer, uint32_t result, const MirInstruction *type_op) {
    static const char *const names[] = {"Void",     "Bool",     "Integer", "Float",
                                        "String",   "ArrayBox", "MapBox",  ANY_INSTANCE_NAME,
                                        FUTURE_NAME};
    MirType tested = type_op->tested;
    const Symbol *box = tested.kinds & KINDS_INSTANCE && tested.box != NO_ID
                            ? writer->module->boxes.items[tested.box].name
                            : NULL;
    Buffer target = {.arena = writer->arena};
    for (ValueKind kind = 0; kind < KIND_COUNT; kind++) {
        bool names_box = kind == KIND_INSTANCE && box && !kinds_named(box->text);
        if (tested.kinds >> kind & 1) {
            buffer_format(&target, "%s%s", target.length ? "|" : "",
                          names_box ? box->text.bytes : names[kind]);
        }
    }
    return add(writer, result,
               json_pack("{ss ss so so so*}", "op", "typeop", "operation",
                         type_op->operation == TYPE_OP_CAST ? "cast" : "check", "src",
                         number_of(writer, type_op->operands[0]), "target_type",
                         json_from_text(buffer_text(&target)), "box_index",
                         box ? json_integer(tested.box) : NULL));
}

static void write_instruction(Writer *writer, MirValueId value) {
    const MirInstruction *instruction = mir_instruction(writer->function, value);
    uint32_t result = writer->numbers[value];
    json_t *json = NULL;
    switch (instruction->opcode) {
    case MIR_CONST:
        write_constant(writer, result, instruction->constant);
        break;
    case MIR_BINOP:
    case MIR_COMPARE:
        add_binary(writer, result, instruction->operation,
                   writer->numbers[instruction->operands[0]],
                   writer->numbers[instruction->operands[1]]);
        break;
    case MIR_PHI:
        if (instruction->block != 0) {
            add(writer, result,
                json_pack("{ss so}", "op", "phi", "incoming", writer->incoming[value]));
        }
        break;
    case MIR_CALL:
        json = write_call(writer, result, instruction->callee, instruction);
        break;
    case MIR_BOX_CALL:
    case MIR_EXTERN_CALL:
        if (mir_helper_for(instruction) != NO_ID) {
            json = write_call(writer, result, writer->helpers[mir_helper_for(instruction)],
                              instruction);
        } else if (instruction->opcode == MIR_BOX_CALL) {
            json = write_box_call(writer, result, instruction);
        } else {
            json = write_extern_call(writer, value, instruction);
        }
        break;
    case MIR_TYPE_OP:
        write_type_op(writer, result, instruction);
        break;
    default:
        break;
    }
    if (json && instruction->inlined_depth) {
        json_object_set_new(json, "inlined_depth", json_integer(instruction->inlined_depth));
    }
}

/* Upstream assigns a block's Phis one after another, so an input that is one of them is copied. */
static void write_phi_inputs(Writer *writer, const MirEdge *edge, uint32_t source) {
    const MirValueId *phis = mir_block(writer->function, edge->target)->instructions.items;
    for (uint32_t index = 0; index < edge->args.values.count; index++) {
        MirValueId value = edge->args.values.items[index];
        const MirInstruction *input = mir_instruction(writer->function, value);
        uint32_t number = writer->numbers[value];
        if (input->opcode == MIR_PHI && input->block == edge->target && value != phis[index]) {
            add(writer, writer->next_number, json_pack("{ss si}", "op", "copy", "src", number));
            number = writer->next_number++;
        }
        json_array_append_new(writer->incoming[phis[index]], json_pack("[ii]", number, source));
    }
}

static void begin_block(Writer *writer, json_t *blocks, uint32_t number) {
    writer->instructions = json_array();
    json_array_append_new(blocks,
                          json_pack("{si so}", "id", number, "instructions", writer->instructions));
}

static void write_jump(Writer *writer, const MirEdge *edge, uint32_t source) {
    write_phi_inputs(writer, edge, source);
    add(writer, NO_ID, json_pack("{ss si}", "op", "jump", "target", edge->target));
}

static void write_terminator(Writer *writer, json_t *blocks, MirBlockId block) {
    const MirInstruction *terminator = mir_terminator(writer->function, block);
    MirEdges edges = mir_out_edges(writer->function, block);
    if (edges.count == 0) {
        add(writer, NO_ID,
            json_pack("{ss so}", "op", "ret", "value", number_of(writer, terminator->operands[0])));
        return;
    }
    if (edges.count == 1) {
        write_jump(writer, &edges.items[0], block);
        return;
    }
    /* A Phi cannot tell two edges from one block apart, so the second gets a block of its own. */
    bool splits = edges.items[0].target == edges.items[1].target;
    uint32_t else_block = splits ? writer->function->blocks.count + block : edges.items[1].target;
    write_phi_inputs(writer, &edges.items[0], block);
    if (!splits) {
        write_phi_inputs(writer, &edges.items[1], block);
    }
    add(writer, NO_ID,
        json_pack("{ss so si si}", "op", "branch", "cond",
                  number_of(writer, terminator->operands[0]), "then", edges.items[0].target, "else",
                  else_block));
    if (splits) {
        begin_block(writer, blocks, else_block);
        write_jump(writer, &edges.items[1], else_block);
    }
}

static void number_values(Writer *writer, const MirFlow *flow) {
    const MirFunction *function = writer->function;
    writer->numbers = ARENA_ARRAY(writer->arena, uint32_t, function->instructions.count);
    writer->is_used = ARENA_ARRAY(writer->arena, bool, function->instructions.count);
    writer->incoming = ARENA_ARRAY(writer->arena, json_t *, function->instructions.count);
    writer->next_number = 0;
    for (uint32_t position = 0; position < flow->count; position++) {
        const IdList *values = &mir_block(function, flow->order[position])->instructions;
        for (uint32_t at = 0; at < values->count; at++) {
            MirValueId value = values->items[at];
            const MirInstruction *instruction = mir_instruction(function, value);
            writer->numbers[value] = mir_gives_value(instruction) ? writer->next_number++ : NO_ID;
            writer->incoming[value] =
                position && instruction->opcode == MIR_PHI ? json_array() : NULL;
            MIR_FOR_EACH_USE(use, instruction) {
                writer->is_used[*use] = true;
            }
        }
    }
}

static json_t *write_function(Writer *writer, MirFunctionId id) {
    const MirFunction *function = writer->function = writer->module->functions.items[id];
    MirFlow flow = mir_flow(writer->arena, function);
    number_values(writer, &flow);
    json_t *parameters = json_array();
    for (uint32_t index = 0; index < function->parameter_count; index++) {
        json_array_append_new(parameters, json_integer(index));
    }
    json_t *blocks = json_array();
    for (uint32_t position = 0; position < flow.count; position++) {
        MirBlockId block = flow.order[position];
        const IdList *values = &mir_block(function, block)->instructions;
        begin_block(writer, blocks, block);
        for (uint32_t at = 0; at + 1 < values->count; at++) {
            write_instruction(writer, values->items[at]);
        }
        write_terminator(writer, blocks, block);
    }
    return json_pack("{so so so* so}", "name", name_of(writer->names[id]), "params", parameters,
                     "counts_depth", function->counts_depth ? NULL : json_false(), "blocks",
                     blocks);
}

/* `main` for the start, and `Box.method/N` for the rest. Readers would start at `Main.main/0`. */
static void name_functions(Writer *writer) {
    const MirModule *module = writer->module;
    SymbolTable taken = {0};
    symbol_intern(writer->arena, &taken, TEXT("Main.main/0"));
    writer->names = ARENA_ARRAY(writer->arena, const Symbol *, module->functions.count);
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        const MirFunction *function = module->functions.items[id];
        const char *own = function->name->text.bytes;
        int length = (int)strcspn(own, "/");
        uint32_t count =
            function->parameter_count - (function->parameter_count && strchr(own, '.'));
        Text name = id == module->start ? TEXT("main")
                                        : text_format(writer->arena, "%.*s/%u", length, own, count);
        for (uint32_t suffix = id; symbol_find(&taken, name); suffix++) {
            name = text_format(writer->arena, "%.*s_%u/%u", length, own, suffix, count);
        }
        writer->names[id] = symbol_intern(writer->arena, &taken, name);
    }
}

static json_t *write_box(const Writer *writer, const MirBox *box) {
    json_t *methods = json_array();
    for (uint32_t index = 0; index < box->methods.count; index++) {
        MirMethod method = box->methods.items[index];
        json_array_append_new(methods, json_pack("[oo]", name_of(method.name),
                                                 name_of(writer->names[method.function])));
    }
    return json_pack("{so sb so}", "name", name_of(box->name), "static", box->is_static, "methods",
                     methods);
}

bool mir_json_write(const MirModule *module, Buffer *out) {
    Arena arena = {0};
    Writer writer = {.arena = &arena};
    MirModule extended = mir_with_helpers(module, writer.helpers);
    writer.module = module = &extended;
    name_functions(&writer);
    json_t *functions = json_array();
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        json_array_append_new(functions, write_function(&writer, id));
    }
    json_t *boxes = json_array();
    json_t *declarations = json_array();
    for (MirBoxId id = 0; id < module->boxes.count; id++) {
        const MirBox *box = &module->boxes.items[id];
        json_array_append_new(boxes, write_box(&writer, box));
        json_array_append_new(declarations, json_pack("{so s[] s[]}", "name", name_of(box->name),
                                                      "fields", "field_decls"));
    }
    buffer_append_json(out,
                       json_pack("{so so s{si so}}", "functions", functions, "user_box_decls",
                                 declarations, EXTENSION_KEY, "version", EXTENSION_VERSION, "boxes",
                                 boxes),
                       JSON_INDENT(1));
    arena_destroy(&arena);
    return true;
}
