/* Performs the MIR instruction that a bytecode instruction came from, by the runtime's generic
 * operations. Rare operations and rare kinds of operand come here, and so does every error. */
#include "compiler/runtime/array.h"
#include "compiler/support/limits.h"
#include "compiler/vm/run/machine.h"

static bool raise_depth(Runtime *runtime) {
    return runtime_raise(runtime, ERROR_DEPTH, "more than %d calls are active", LIMIT_CALL_DEPTH);
}

static bool perform_box_call(Runtime *runtime, const MirInstruction *mir, const Value *operands,
                             Value *result) {
    switch (mir->operation) {
    case SELECTOR_METHOD:
        return runtime_call_builtin(runtime, operands[0], mir->name, operands + 1,
                                    mir->operand_count - 1, result);
    case SELECTOR_GET_FIELD:
        return runtime_get_field(runtime, operands[0], mir->name, result);
    case SELECTOR_SET_FIELD:
        return runtime_set_field(runtime, operands[0], mir->name, operands[1]);
    case SELECTOR_GET_INDEX:
        return runtime_get_index(runtime, operands[0], operands[1], result);
    case SELECTOR_SET_INDEX:
        return runtime_set_index(runtime, operands[0], operands[1], operands[2]);
    case SELECTOR_TEXT:
        return runtime_text(runtime, operands[0], result);
    default:
        return runtime_await(runtime, operands[0], result);
    }
}

static Value new_arguments(const Machine *machine) {
    Array *array = array_new(machine->runtime, machine->arguments.count);
    for (; array->count < machine->arguments.count; array->count++) {
        array->items[array->count] =
            runtime_new_string(machine->runtime, machine->arguments.items[array->count]);
    }
    return value_object(KIND_ARRAY, array);
}

static bool perform_extern_call(Machine *machine, const MirInstruction *mir, Value *result) {
    Runtime *runtime = machine->runtime;
    switch (mir->operation) {
    case EXTERN_PRINT:
        return runtime_print(runtime, machine->operands[0]);
    case EXTERN_NEW_MAP:
        *result = runtime_new_map(runtime);
        return true;
    case EXTERN_NEW_FUTURE:
        *result = runtime_new_future(runtime, machine->operands[0]);
        return true;
    case EXTERN_ARGUMENTS:
        *result = new_arguments(machine);
        return true;
    case EXTERN_RAISE:
        return runtime_raise(runtime, mir->raise.kind, "%s",
                             mir->raise.message ? mir->raise.message->text.bytes : "");
    case EXTERN_EXIT:
        machine->result = machine->operands[0];
        return false;
    default:
        return raise_depth(runtime);
    }
}

static bool perform(Machine *machine, const MirInstruction *mir, Value *result) {
    Runtime *runtime = machine->runtime;
    const Value *operands = machine->operands;
    bool truth;
    switch (mir->opcode) {
    case MIR_BINOP:
    case MIR_COMPARE:
        return runtime_binary(runtime, mir->operation, operands[0], operands[1], result);
    case MIR_BRANCH:
        if (!runtime_condition(runtime, operands[0], &truth)) {
            return false;
        }
        *result = value_bool(truth);
        return true;
    case MIR_BOX_CALL:
        return perform_box_call(runtime, mir, operands, result);
    case MIR_EXTERN_CALL:
        return perform_extern_call(machine, mir, result);
    default:
        return runtime_raise(runtime, ERROR_TYPE, "%s is not of the type that is needed here",
                             kind_name(operands[0].kind));
    }
}

/* A call that has its callee lacks either depth or stack. With more stack it is tried again. */
static bool prepare_call(Cursor *cursor) {
    return cursor->depth + (uint32_t)cursor->pc->c > LIMIT_CALL_DEPTH
               ? raise_depth(cursor->runtime)
               : machine_extend_stack(cursor, cursor->pc->b);
}

static bool has_user_method(const Bytecode *bytecode, Value receiver, const Symbol *name) {
    return receiver.kind == KIND_INSTANCE &&
           id_map_get(&bytecode->methods, id_pair(runtime_box_id(receiver), name->id)) != NO_ID;
}

static bool prepare_invoke(Cursor *cursor, Value receiver, const MirInstruction *mir) {
    if (machine_cache_method(cursor->machine, cursor->pc, runtime_box_id(receiver))) {
        return prepare_call(cursor);
    }
    return runtime_raise(cursor->runtime, ERROR_ARITY, "'%s' does not take %u argument(s)",
                         mir->name->text.bytes, (unsigned)mir->operand_count - 1);
}

bool machine_perform_slowly(Cursor *cursor) {
    Machine *machine = cursor->machine;
    const Site *site = bytecode_site(machine->bytecode, cursor->pc);
    const Origin *origin = site->origin;
    Value *operands = machine->operands;
    if (site->opcode == OP_CALL) {
        return prepare_call(cursor);
    }
    for (uint32_t index = 0; index < origin->mir.operand_count; index++) {
        value_store(&operands[index], *origin_operand(machine, cursor->frame, origin, index));
    }
    if (site->opcode == OP_INVOKE &&
        has_user_method(machine->bytecode, operands[0], origin->mir.name)) {
        return prepare_invoke(cursor, operands[0], &origin->mir);
    }
    if (origin->has_barrier) {
        barrier_on_values(cursor->runtime, operands[0], operands[origin->mir.operand_count - 1]);
    }
    Value result = value_null();
    if (!perform(machine, &origin->mir, &result)) {
        return false;
    }
    if (!opcode_is_test(site->opcode)) {
        if (origin->result != NO_ID) {
            value_store(&cursor->frame[origin->result], result);
        }
    } else if (result.integer == site->jumps_when) {
        return take_jump(cursor) == GO_ON || machine_reach_safepoint(machine, cursor->frame);
    }
    cursor->pc++;
    return true;
}
