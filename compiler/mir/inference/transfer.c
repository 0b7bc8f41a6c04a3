/* What each instruction does to types: types.h has the rules that need nothing but the operands,
 * and this adds calls, fields and the elements of containers. */
#include "compiler/mir/inference/solver.h"

typedef struct {
    Solver *solver;
    Activation *activation;
    MirValueId value;
    const MirInstruction *instruction;
    MirInferred result;
} Transfer;

static inline MirInferred operand(const Transfer *transfer, uint32_t index) {
    return solver_operand(transfer->activation, transfer->instruction->operands[index]);
}

static void give(Transfer *transfer, MirInferred value) {
    solver_join(transfer->solver, &transfer->result, value);
}

static void require(const Transfer *transfer, uint32_t index, KindSet kinds) {
    solver_narrow(transfer->solver, transfer->activation, transfer->instruction->operands[index],
                  mir_type_of(kinds));
}

static MirInferred contents(const Transfer *transfer) {
    return solver_read(transfer->solver, transfer->activation, operand(transfer, 0).contents);
}

static void give_element(Transfer *transfer) {
    give(transfer, contents(transfer));
    give(transfer, inferred_of(KINDS_NULL));
}

static void store_element(const Transfer *transfer) {
    solver_write(transfer->solver, operand(transfer, 0).contents,
                 operand(transfer, transfer->instruction->operand_count - 1));
}

/* Each instruction that makes containers has one cell for them, which this returns. */
static CellId give_container(Transfer *transfer, KindSet kinds) {
    MirInferred *made = &transfer->activation->values[transfer->value];
    if (!made->contents) {
        made->contents = solver_new_cell(transfer->solver);
    }
    give(transfer, (MirInferred){mir_type_of(kinds), made->contents});
    return made->contents;
}

static void call_builtin(Transfer *transfer, ValueKind kind, const Builtin *builtin) {
    if (builtin->makes_object) {
        bool holds_texts = kind == KIND_STRING || strcmp(builtin->name, "keys") == 0;
        CellId cell = give_container(transfer, builtin->result);
        solver_write(transfer->solver, cell,
                     holds_texts ? inferred_of(KINDS_STRING) : contents(transfer));
    } else if (builtin->result != KINDS_ANY) {
        give(transfer, inferred_of(builtin->result));
    } else if (builtin->reads_contents) {
        give_element(transfer);
    } else {
        give(transfer, operand(transfer, 0));
    }
    if (builtin->writes_contents && builtin->most_arguments > 0 &&
        builtin->arguments[builtin->most_arguments - 1] == KINDS_ANY) {
        store_element(transfer);
    }
}

static void call_method_of(Transfer *transfer, MirBoxId box) {
    const MirModule *module = transfer->solver->module;
    const MirInstruction *call = transfer->instruction;
    MirFunctionId callee = mir_find_method(module, box, call->name);
    if (callee != NO_ID &&
        module->functions.items[callee]->parameter_count == call->operand_count) {
        MirInferred me = {.type = {KINDS_INSTANCE, box}};
        give(transfer, solver_call(transfer->solver, transfer->activation, call, callee, &me));
    }
}

static void call_method(Transfer *transfer) {
    MirType receiver = operand(transfer, 0).type;
    KindSet answering = receiver.kinds & KINDS_INSTANCE;
    if (answering && receiver.box != NO_ID) {
        call_method_of(transfer, receiver.box);
    } else if (answering) {
        IdList boxes = transfer->solver->boxes_with_method[transfer->instruction->name->id];
        for (uint32_t index = 0; index < boxes.count; index++) {
            call_method_of(transfer, boxes.items[index]);
        }
    }
    for (unsigned rest = receiver.kinds; rest; rest &= rest - 1) {
        ValueKind kind = (ValueKind)__builtin_ctz(rest);
        const Builtin *builtin = mir_called_builtin(transfer->instruction, kind);
        if (builtin) {
            call_builtin(transfer, kind, builtin);
            answering |= (KindSet)(1U << kind);
        }
    }
    require(transfer, 0, answering);
}

static void access_field(Transfer *transfer) {
    const MirInstruction *call = transfer->instruction;
    require(transfer, 0, KINDS_INSTANCE | KINDS_MAP);
    MirType object = operand(transfer, 0).type;
    bool is_load = call->operation == SELECTOR_GET_FIELD;
    if (is_load) {
        give_element(transfer);
    } else {
        store_element(transfer);
        give(transfer, inferred_of(KINDS_NULL));
    }
    if (!(object.kinds & KINDS_INSTANCE)) {
        return;
    }
    if (is_load) {
        give(transfer,
             solver_read_field(transfer->solver, transfer->activation, object.box, call->name));
    } else {
        solver_write_field(transfer->solver, object.box, call->name, operand(transfer, 1));
    }
}

static void give_evident(Transfer *transfer) {
    MirType operands[MIR_TYPED_OPERANDS];
    for (uint32_t index = 0;
         index < transfer->instruction->operand_count && index < MIR_TYPED_OPERANDS; index++) {
        operands[index] = operand(transfer, index).type;
    }
    transfer->result.type = mir_result_type(transfer->instruction, operands);
}

static void box_call(Transfer *transfer) {
    switch (transfer->instruction->operation) {
    case SELECTOR_METHOD:
        call_method(transfer);
        break;
    case SELECTOR_GET_FIELD:
    case SELECTOR_SET_FIELD:
        access_field(transfer);
        break;
    case SELECTOR_GET_INDEX:
        give_element(transfer);
        require(transfer, 0, KINDS_ARRAY | KINDS_MAP);
        break;
    case SELECTOR_SET_INDEX:
        store_element(transfer);
        give_evident(transfer);
        require(transfer, 0, KINDS_ARRAY | KINDS_MAP);
        break;
    case SELECTOR_AWAIT:
        give(transfer, contents(transfer));
        break;
    default:
        give_evident(transfer);
    }
}

static void extern_call(Transfer *transfer) {
    give_evident(transfer);
    KindSet kinds = transfer->result.type.kinds;
    if (kinds & (KINDS_ARRAY | KINDS_MAP | KINDS_FUTURE)) {
        CellId cell = give_container(transfer, kinds);
        for (uint32_t index = 0; index < transfer->instruction->operand_count; index++) {
            solver_write(transfer->solver, cell, operand(transfer, index));
        }
        if (transfer->instruction->operation == EXTERN_ARGUMENTS) {
            solver_write(transfer->solver, cell, inferred_of(KINDS_STRING));
        }
    }
}

MirInferred solver_transfer(Solver *solver, Activation *activation, MirValueId value) {
    const MirInstruction *instruction = mir_instruction(activation->function, value);
    Transfer transfer = {solver, activation, value, instruction, inferred_of(0)};
    switch (instruction->opcode) {
    case MIR_CALL:
        return solver_call(solver, activation, instruction, instruction->callee, NULL);
    case MIR_BOX_CALL:
        box_call(&transfer);
        break;
    case MIR_EXTERN_CALL:
        extern_call(&transfer);
        break;
    case MIR_BINOP:
    case MIR_COMPARE:
        give_evident(&transfer);
        for (uint32_t side = 0; side < 2; side++) {
            require(
                &transfer, side,
                mir_partner_kinds(instruction->operation, operand(&transfer, 1 - side).type.kinds));
        }
        break;
    default:
        give_evident(&transfer);
        if (instruction->opcode == MIR_TYPE_OP && instruction->operation == TYPE_OP_CAST) {
            transfer.result.contents = operand(&transfer, 0).contents;
            solver_narrow(solver, activation, instruction->operands[0], instruction->tested);
        }
    }
    return transfer.result;
}
