/* Runs each function over types, again and again until none grows. A function is swept down its
 * dominator tree, so that what a test or an operation proves is known in the blocks below it. */
#include "compiler/mir/inference/solver.h"

/* A callee is solved on the spot, up to this many calls deep. Otherwise a long caller would be
 * swept once more for each call in it. */
enum { MOST_NESTING = 64, WORK_PER_INSTRUCTION = 100, LEAST_WORK = 100000 };

void solver_narrow(Solver *solver, Activation *activation, MirValueId value, MirType type) {
    MirType before = activation->proved[value];
    if (!mir_type_within(mir_type_meet(activation->values[value].type, before), type)) {
        VECTOR_PUSH(solver->arena, &activation->narrowings,
                    (Narrowing){value, before, activation->block});
        activation->proved[value] = mir_type_meet(before, type);
    }
}

static void undo_narrowing(Activation *activation) {
    Narrowing last = VECTOR_POP(&activation->narrowings);
    activation->proved[last.value] = last.before;
}

/* Narrows what the Branch that ends `block` tests. False if that arm cannot be taken. */
static bool assume_arm(Solver *solver, Activation *activation, MirBlockId block, bool truth) {
    const MirFunction *function = activation->function;
    const MirInstruction *test =
        mir_instruction(function, mir_terminator(function, block)->operands[0]);
    MirType tested = mir_type_of(KINDS_NULL);
    if (test->opcode == MIR_TYPE_OP && test->operation == TYPE_OP_CHECK) {
        tested = test->tested;
    } else if (test->opcode == MIR_COMPARE && test->operation <= OPERATOR_NOT_EQUAL &&
               mir_constant(function, test->operands[1]) &&
               mir_constant(function, test->operands[1])->kind == KIND_NULL) {
        truth = truth == (test->operation == OPERATOR_EQUAL);
    } else {
        return true;
    }
    MirType type = solver_operand(activation, test->operands[0]).type;
    type = truth ? mir_type_meet(type, tested) : mir_type_without(type, tested);
    solver_narrow(solver, activation, test->operands[0], type);
    return type.kinds != 0;
}

static void follow_edge(Solver *solver, Activation *activation, const MirEdge *edge) {
    const MirValueId *phis = mir_block(activation->function, edge->target)->instructions.items;
    bool grew = !activation->reached[edge->target];
    activation->reached[edge->target] = true;
    for (uint32_t slot = 0; slot < edge->args.values.count; slot++) {
        grew |= solver_join(solver, &activation->values[phis[slot]],
                            solver_operand(activation, edge->args.values.items[slot]));
    }
    const uint32_t *position = activation->flow.preorder_position;
    if (grew && position[edge->target] <= position[activation->block]) {
        solver_mark_stale(solver, activation->id);
    }
}

static void leave_block(Solver *solver, Activation *activation) {
    const MirInstruction *terminator = mir_terminator(activation->function, activation->block);
    if (terminator->opcode == MIR_RETURN) {
        solver_write(solver, activation->result,
                     solver_operand(activation, terminator->operands[0]));
    } else if (terminator->opcode == MIR_JUMP) {
        follow_edge(solver, activation, terminator->edges);
    } else {
        solver_narrow(solver, activation, terminator->operands[0], mir_type_of(KINDS_SCALAR));
        for (uint32_t arm = 0; arm < 2; arm++) {
            uint32_t kept = activation->narrowings.count;
            if (assume_arm(solver, activation, activation->block, arm == 0)) {
                follow_edge(solver, activation, &terminator->edges[arm]);
            }
            while (activation->narrowings.count > kept) {
                undo_narrowing(activation);
            }
        }
    }
}

static void visit_block(Solver *solver, Activation *activation) {
    const MirFunction *function = activation->function;
    const MirBlock *block = mir_block(function, activation->block);
    if (block->predecessors.count == 1) {
        const MirBlock *source = mir_block(function, block->predecessors.items[0]);
        if (source->successor_count == 2) {
            assume_arm(solver, activation, block->predecessors.items[0],
                       source->successors[0] == activation->block);
        }
    }
    for (uint32_t index = 0; index < block->instructions.count; index++) {
        MirValueId value = block->instructions.items[index];
        const MirInstruction *instruction = mir_instruction(function, value);
        if (instruction->opcode != MIR_PHI && mir_gives_value(instruction)) {
            solver_join(solver, &activation->values[value],
                        solver_transfer(solver, activation, value));
            if (activation->values[value].type.kinds == 0) {
                return; /* as far as is known yet, it never finishes */
            }
        }
    }
    leave_block(solver, activation);
}

static void solve_function(Solver *solver, Activation *activation) {
    activation->is_active = true;
    solver->nesting++;
    while (activation->is_stale && solver->work_left > 0) {
        activation->is_stale = false;
        solver->work_left -= activation->function->instructions.count;
        for (uint32_t position = 0; position < activation->flow.count; position++) {
            MirBlockId block = activation->block = activation->flow.preorder[position];
            while (activation->narrowings.count > 0 &&
                   !mir_dominates(&activation->flow, VECTOR_LAST(&activation->narrowings).block,
                                  block)) {
                undo_narrowing(activation);
            }
            if (activation->reached[block]) {
                visit_block(solver, activation);
            }
        }
        while (activation->narrowings.count > 0) {
            undo_narrowing(activation);
        }
    }
    solver->nesting--;
    activation->is_active = false;
}

static Activation *activate(Solver *solver, MirFunctionId id) {
    Activation *activation = &solver->functions[id];
    if (activation->function) {
        return activation;
    }
    MirFunction *function = solver->module->functions.items[id];
    uint32_t count = function->instructions.count;
    *activation = (Activation){.id = id,
                               .function = function,
                               .flow = *mir_current_flow(solver->module, function),
                               .values = arena_take(solver->arena, count * sizeof(MirInferred)),
                               .proved = arena_take(solver->arena, count * sizeof(MirType)),
                               .reached = ARENA_ARRAY(solver->arena, bool, function->blocks.count),
                               .result = solver_new_cell(solver)};
    for (MirValueId value = 0; value < count; value++) {
        activation->values[value] = inferred_of(0);
        activation->proved[value] = mir_type_of(KINDS_ANY);
    }
    activation->reached[0] = true;
    solver->work_left += (int64_t)count * WORK_PER_INSTRUCTION;
    solver_mark_stale(solver, id);
    return activation;
}

MirInferred solver_call(Solver *solver, const Activation *caller, const MirInstruction *call,
                        MirFunctionId callee, const MirInferred *first) {
    Activation *activation = activate(solver, callee);
    const MirValueId *parameters = mir_block(activation->function, 0)->instructions.items;
    solver->work_left--;
    for (uint32_t index = 0; index < call->operand_count; index++) {
        MirInferred argument =
            index == 0 && first ? *first : solver_operand(caller, call->operands[index]);
        if (solver_join(solver, &activation->values[parameters[index]], argument)) {
            solver_mark_stale(solver, callee);
        }
    }
    if (!activation->is_active && solver->nesting < MOST_NESTING) {
        solve_function(solver, activation);
    }
    return solver_read(solver, caller, activation->result);
}

MirInferred **mir_infer(Arena *arena, const MirModule *module) {
    Solver solver = {.arena = arena,
                     .module = module,
                     .functions = ARENA_ARRAY(arena, Activation, module->functions.count),
                     .boxes_with_method =
                         ARENA_ARRAY(arena, IdList, module->compilation->symbols.count),
                     .work_left = LEAST_WORK};
    for (MirBoxId id = 0; id < module->boxes.count; id++) {
        const MirBox *box = &module->boxes.items[id];
        for (uint32_t index = 0; index < box->methods.count; index++) {
            VECTOR_PUSH(arena, &solver.boxes_with_method[box->methods.items[index].name->id], id);
        }
    }
    solver_new_cell(&solver);
    activate(&solver, module->start);
    for (uint32_t next = 0; next < solver.stale.count; next++) {
        solve_function(&solver, &solver.functions[solver.stale.items[next]]);
    }
    if (solver.work_left <= 0) {
        return NULL;
    }
    MirInferred **inferred = ARENA_ARRAY(arena, MirInferred *, module->functions.count);
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        inferred[id] = solver.functions[id].values;
    }
    return inferred;
}
