/* Calls of the library, of functions and of methods. Udon has no frames: a function's slots are
 * global, so a call that may come back to its caller saves the live ones around it. */
#include <assert.h>

#include "compiler/support/memory.h"
#include "compiler/udon/emit/emitter.h"

typedef struct {
    const char *name;
    KindSet kinds;       /* that have it */
    const char *same_as; /* or NULL */
} BuiltinMethod;

enum {
    KINDS_COLLECTION = KINDS_ARRAY | KINDS_MAP,
    KINDS_SEQUENCE = KINDS_STRING | KINDS_ARRAY,
    KINDS_SIZED = KINDS_STRING | KINDS_COLLECTION,
};

/* The numbers of arguments are in the names of the library's entries. */
static const BuiltinMethod builtin_methods[] = {
    {"length", KINDS_SIZED},
    {"size", KINDS_SIZED, "length"},
    {"len", KINDS_SIZED, "length"},
    {"get", KINDS_COLLECTION},
    {"set", KINDS_COLLECTION},
    {"clear", KINDS_COLLECTION},
    {"indexOf", KINDS_SEQUENCE},
    {"contains", KINDS_SEQUENCE},
    {"substring", KINDS_STRING},
    {"charAt", KINDS_STRING},
    {"find", KINDS_STRING},
    {"lastIndexOf", KINDS_STRING},
    {"concat", KINDS_STRING},
    {"replace", KINDS_STRING},
    {"trim", KINDS_STRING},
    {"startsWith", KINDS_STRING},
    {"endsWith", KINDS_STRING},
    {"toUpper", KINDS_STRING},
    {"toLower", KINDS_STRING},
    {"split", KINDS_STRING},
    {"toInteger", KINDS_STRING},
    {"push", KINDS_ARRAY},
    {"pop", KINDS_ARRAY},
    {"join", KINDS_ARRAY},
    {"slice", KINDS_ARRAY},
    {"reverse", KINDS_ARRAY},
    {"has", KINDS_MAP},
    {"delete", KINDS_MAP},
    {"remove", KINDS_MAP, "delete"},
    {"keys", KINDS_MAP},
    {"values", KINDS_MAP},
    {"toString", KINDS_ANY & ~KINDS_NULL},
    {"is", KINDS_ANY},
    {"as", KINDS_ANY},
};

static const BuiltinMethod *find_builtin(const Symbol *name) {
    for (size_t index = 0; index < COUNT_OF(builtin_methods); index++) {
        const BuiltinMethod *method = &builtin_methods[index];
        if (method->name[0] == name->text.bytes[0] && text_is(name->text, method->name)) {
            return method;
        }
    }
    return NULL;
}

const Meaning *builtin_method(const Emitter *emitter, const Symbol *name, uint32_t operand_count) {
    const BuiltinMethod *method = find_builtin(name);
    if (!method || operand_count > MOST_PARAMETERS) {
        return NULL;
    }
    char entry[32];
    char *end = stpcpy(entry, method->same_as ? method->same_as : method->name);
    *end++ = '_';
    *end++ = (char)('0' + operand_count - 1);
    return support_library_find(emitter->library, (Text){entry, (size_t)(end - entry)});
}

const Meaning *library_name(const Emitter *emitter, const char *name) {
    const Meaning *meaning = support_library_find(emitter->library, text_of(name));
    assert(meaning);
    return meaning;
}

void emit_macro(Emitter *emitter, const char *name, const SlotId *arguments, SlotId result,
                LabelId otherwise) {
    uint32_t id = library_name(emitter, name)->callable;
    code_expand(emitter->code, &emitter->library->procedures.items[id].code, arguments, result,
                otherwise);
}

void emit_jump_and_return(Emitter *emitter, UasmStepKind kind, uint32_t target,
                          const Operand *operands, uint32_t count, Span span) {
    LabelId back = code_new_label(emitter->code);
    ProgramCode *program = &emitter->program;
    Span last = program->places.count ? VECTOR_LAST(&program->places).span : (Span){UINT32_MAX};
    if (last.line != span.line || last.file != span.file) {
        VECTOR_PUSH(emitter->arena, &program->places, (Place){back, span});
    }
    code_add(emitter->code, STEP_PUSH_ADDRESS, back);
    for (uint32_t index = 0; index < count; index++) {
        code_add(emitter->code, STEP_PUSH, operands[index].slot);
    }
    code_add(emitter->code, kind, target);
    code_add(emitter->code, STEP_LABEL, back);
}

static LabelId dispatcher_label(Emitter *emitter, const MirInstruction *call) {
    uint64_t key = id_pair(call->name->id, call->operand_count);
    LabelId label = id_map_get(&emitter->dispatcher_ids, key);
    if (label == NO_ID) {
        label = code_new_label(emitter->code);
        id_map_set(emitter->arena, &emitter->dispatcher_ids, key, label);
        uint32_t node = id_map_get(&emitter->graph.node_of_name, call->name->id);
        VECTOR_PUSH(emitter->arena, &emitter->dispatchers,
                    (Dispatcher){label, call->name, node, call->operand_count});
    }
    return label;
}

/* The stack holds addresses, and the callee may be this very function, which pops them into its
 * parameters. So an argument in another parameter's slot is first copied out of the way. */
static void shelter_arguments(Emitter *emitter, Operand *operands, uint32_t count) {
    const MirValueId *parameters = mir_block(emitter->function, 0)->instructions.items;
    for (uint32_t later = 1; later < count && count == emitter->function->parameter_count;
         later++) {
        for (uint32_t index = 0; index < later; index++) {
            if (operands[index].slot == value_target(emitter, parameters[later]) &&
                operands[index].slot != emitter->library->result) {
                code_copy(emitter->code, operands[index].slot, emitter_temporary(emitter, index));
                operands[index].slot = emitter_temporary(emitter, index);
            }
        }
    }
}

static void save_slots(Emitter *emitter, IdList saved) {
    if (FRAME_HEADER + saved.count > emitter->frame_size) {
        emitter->frame_size = FRAME_HEADER + saved.count;
    }
    for (uint32_t index = 0; index < saved.count; index++) {
        SlotId arguments[] = {index_operand(emitter, FRAME_HEADER + index).slot,
                              emitter->first_slot + saved.items[index]};
        emit_macro(emitter, "save", arguments, NO_ID, NO_ID);
    }
    emit_macro(emitter, "push_frame", NULL, NO_ID, NO_ID);
}

static void restore_slots(Emitter *emitter, IdList saved) {
    emit_macro(emitter, "pop_frame", NULL, NO_ID, NO_ID);
    for (uint32_t index = 0; index < saved.count; index++) {
        SlotId element = index_operand(emitter, FRAME_HEADER + index).slot;
        emit_macro(emitter, "restore", &element, emitter->first_slot + saved.items[index], NO_ID);
    }
}

void emit_deepen(Emitter *emitter, int calls) {
    if (calls && emitter->graph.may_run_too_deep) {
        SlotId amount = index_operand(emitter, calls).slot;
        emit_macro(emitter, "deepen", &amount, NO_ID, NO_ID);
    }
}

void emit_user_call(Emitter *emitter, MirValueId value, const Operand *operands) {
    const MirInstruction *call = mir_instruction(emitter->function, value);
    uint32_t count = call->operand_count;
    Operand *pushed = arena_take(emitter->arena, (count + 1) * sizeof *pushed);
    memcpy(pushed, operands, count * sizeof *pushed);
    uint32_t callee = call_graph_callee(&emitter->graph, emitter->function, call);
    if (call_may_recurse(&emitter->graph, emitter->function_id, callee)) {
        shelter_arguments(emitter, pushed, count);
    }
    IdList saved = emitter->allocation.saved[value];
    if (saved.count) {
        save_slots(emitter, saved);
    }
    emit_deepen(emitter, call->inlined_depth);
    if (call->opcode == MIR_CALL) {
        emit_jump_and_return(emitter, STEP_JUMP, call->callee, pushed, count, call->span);
    } else {
        /* A dispatcher takes the receiver once more, on top. */
        pushed[count] = pushed[0];
        emit_jump_and_return(emitter, STEP_JUMP, dispatcher_label(emitter, call), pushed, count + 1,
                             call->span);
    }
    emit_deepen(emitter, -call->inlined_depth);
    if (saved.count) {
        restore_slots(emitter, saved);
    }
}

static void drop_operands(Emitter *emitter, const Dispatcher *dispatcher) {
    for (uint32_t index = 0; index < dispatcher->operand_count; index++) {
        code_add(emitter->code, STEP_POP, 0);
    }
}

/* A binary search for the box whose number is in `tag`. */
static void emit_search(Emitter *emitter, const Dispatcher *dispatcher, const Implementation *first,
                        uint32_t count, SlotId tag, LabelId missing) {
    uint32_t half = count / 2;
    SlotId arguments[] = {tag, index_operand(emitter, first[half].box).slot};
    if (half) {
        LabelId upper = code_new_label(emitter->code);
        emit_macro(emitter, "is_tag_below", arguments, NO_ID, upper);
        emit_search(emitter, dispatcher, first, half, tag, missing);
        code_add(emitter->code, STEP_LABEL, upper);
        emit_search(emitter, dispatcher, first + half, count - half, tag, missing);
        return;
    }
    emit_macro(emitter, "is_tag", arguments, NO_ID, missing);
    if (emitter->module->functions.items[first->function]->parameter_count ==
        dispatcher->operand_count) {
        code_add(emitter->code, STEP_JUMP, first->function);
    } else {
        drop_operands(emitter, dispatcher);
        code_add(emitter->code, STEP_ENTER, library_name(emitter, "wrong_arity")->entry);
    }
}

static void emit_dispatcher(Emitter *emitter, const Dispatcher *dispatcher, SlotId receiver,
                            SlotId tag) {
    code_add(emitter->code, STEP_LABEL, dispatcher->label);
    code_take(emitter->code, receiver);
    if (dispatcher->node != NO_ID) {
        const CallNode *node = &emitter->graph.nodes.items[dispatcher->node];
        LabelId missing = code_new_label(emitter->code);
        emit_macro(emitter, "tag_of", &receiver, tag, NO_ID);
        emit_search(emitter, dispatcher, node->implementations.items, node->implementations.count,
                    tag, missing);
        code_add(emitter->code, STEP_LABEL, missing);
    }
    const Meaning *builtin = builtin_method(emitter, dispatcher->name, dispatcher->operand_count);
    if (!builtin) {
        const BuiltinMethod *method = find_builtin(dispatcher->name);
        drop_operands(emitter, dispatcher);
        code_add(emitter->code, STEP_PUSH, receiver);
        code_add(emitter->code, STEP_PUSH, int_operand(emitter, method ? method->kinds : 0).slot);
        builtin = library_name(emitter, "wrong_method");
    }
    code_add(emitter->code, STEP_ENTER, builtin->entry);
}

void emit_dispatchers(Emitter *emitter) {
    SlotId receiver = emitter_add_blank_slot(emitter);
    SlotId tag = emitter_add_blank_slot(emitter);
    for (uint32_t index = 0; index < emitter->dispatchers.count; index++) {
        emit_note(emitter, emitter->dispatchers.items[index].name->text);
        emit_dispatcher(emitter, &emitter->dispatchers.items[index], receiver, tag);
    }
}
