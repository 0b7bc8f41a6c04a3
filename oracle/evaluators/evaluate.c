/* The control flow of each IR, and a whole run. */
#include <stdlib.h>

#include "compiler/normal/normalized.h"
#include "compiler/support/limits.h"
#include "oracle/evaluators/evaluator.h"

static bool make_test(Evaluator *self, Slot frame, JoinTest test, bool *holds) {
    bool truth = test.expected;
    self->span = test.span;
    bool running = test.value == NO_ID ||
                   runtime_condition(self->runtime, self->stack[frame + test.value], &truth);
    *holds = truth == test.expected;
    return running;
}

/* All the arguments are read before any parameter is written. */
static void pass_arguments(Evaluator *self, Slot frame, JoinBindings arguments,
                           JoinBindings parameters) {
    Slot copies = evaluator_push_nulls(self, arguments.count);
    for (uint32_t index = 0; index < arguments.count; index++) {
        self->stack[copies + index] = self->stack[frame + arguments.items[index].value];
    }
    for (uint32_t index = 0; index < parameters.count; index++) {
        self->stack[frame + parameters.items[index].value] = self->stack[copies + index];
    }
    self->height = copies;
}

static bool merge(Evaluator *self, Slot frame, const JoinIfMerge *if_merge) {
    bool holds = true;
    for (uint32_t index = 0; holds && index < if_merge->tests.count; index++) {
        if (!make_test(self, frame, if_merge->tests.items[index], &holds)) {
            return false;
        }
    }
    for (uint32_t index = 0; index < if_merge->merges.count; index++) {
        JoinMerge each = if_merge->merges.items[index];
        self->stack[frame + each.result] =
            self->stack[frame + (holds ? each.then_value : each.else_value)];
    }
    return true;
}

static bool spend_step(Evaluator *self) {
    return runtime_charge(self->runtime, 1) &&
           (!runtime_wants_collection(self->runtime) ||
            runtime_collect(self->runtime, self->stack, self->height));
}

static bool run_body(Evaluator *self, const JoinFunction *function, Slot frame, Value *result) {
    bool running = true;
    for (uint32_t position = 0; running && spend_step(self); position++) {
        const JoinInstruction *instruction = &function->instructions.items[position];
        bool holds = false;
        switch (instruction->opcode) {
        case JOIN_COMPUTE:
            running = evaluator_compute(self, frame, &instruction->operation);
            break;
        case JOIN_JUMP:
            running = make_test(self, frame, instruction->jump.test, &holds);
            if (holds) {
                const JoinPoint *target = &function->points.items[instruction->jump.target];
                pass_arguments(self, frame, instruction->jump.arguments, target->parameters);
                position = target->definition;
            }
            break;
        case JOIN_RET:
            *result = self->stack[frame + instruction->returned];
            return true;
        case JOIN_IF_MERGE:
        case JOIN_NESTED_IF_MERGE:
            running = merge(self, frame, &instruction->if_merge);
            break;
        case JOIN_CONDITIONAL_METHOD_CALL:
            running = make_test(self, frame, instruction->conditional.test, &holds) &&
                      (!holds || evaluator_compute(self, frame, instruction->conditional.call));
            break;
        case JOIN_DEFINE:
            break;
        }
    }
    return false;
}

static void enter_environment(Evaluator *self, Slot frame, IdList env, IdList fields) {
    Slot copies = evaluator_push_nulls(self, env.count);
    for (uint32_t index = 0; index < env.count; index++) {
        self->stack[copies + index] = self->stack[frame + env.items[index]];
    }
    for (uint32_t index = 0; index < fields.count; index++) {
        self->stack[frame + fields.items[index]] = self->stack[copies + index];
    }
    self->height = copies;
}

static bool run_family(Evaluator *self, const JpFamily *family, Slot frame, Value *result) {
    for (const JpInstruction *next = family->functions[JP_ENTRY].body; spend_step(self);) {
        if (next->opcode == JP_LET) {
            if (!evaluator_compute(self, frame, next++->let)) {
                return false;
            }
            continue;
        }
        JoinTest test = {next->opcode == JP_IF ? next->condition : NO_ID, true, next->span};
        bool holds = false;
        if (!make_test(self, frame, test, &holds)) {
            return false;
        }
        const JpTransfer *transfer = &next->transfers[!holds];
        if (transfer->target == JP_RETURN) {
            *result = self->stack[frame + transfer->env.items[0]];
            return true;
        }
        const JpFunction *target = &family->functions[transfer->target];
        enter_environment(self, frame, transfer->env, target->env_layout.fields);
        next = target->body;
    }
    return false;
}

static JoinOperation as_operation(const MirInstruction *instruction, MirValueId value) {
    JoinOperation operation = {
        OPERATION_BINARY,      instruction->operation, instruction->operand_count,
        instruction->operands, .result = value,        .span = instruction->span};
    if (instruction->opcode == MIR_CONST) {
        operation.kind = OPERATION_CONST;
        operation.constant = instruction->constant;
    } else if (instruction->opcode == MIR_CALL) {
        operation.kind = OPERATION_CALL;
        operation.callee = instruction->callee;
    } else if (instruction->opcode == MIR_BOX_CALL) {
        operation.kind = OPERATION_BOX_CALL;
        operation.name = instruction->name;
    } else if (instruction->opcode == MIR_TYPE_OP) {
        operation.kind = instruction->operation == TYPE_OP_CHECK ? OPERATION_CHECK : OPERATION_CAST;
        operation.tested = instruction->tested;
    } else if (mir_is_extern_call(instruction, EXTERN_NEW_BOX)) {
        operation.kind = OPERATION_NEW_BOX;
        operation.box = instruction->new_box;
    } else if (mir_is_extern_call(instruction, EXTERN_RAISE)) {
        operation.kind = OPERATION_RAISE;
        operation.raise.kind = instruction->raise.kind;
    } else if (instruction->opcode == MIR_EXTERN_CALL) {
        operation.kind = OPERATION_EXTERN_CALL;
    }
    return operation;
}

static bool has_room_for(Evaluator *self, uint32_t calls) {
    return self->depth + calls <= LIMIT_CALL_DEPTH ||
           runtime_raise(self->runtime, ERROR_DEPTH, "too many calls are active");
}

static bool run_instruction(Evaluator *self, Slot frame, const MirInstruction *instruction,
                            MirValueId value) {
    bool running = true;
    self->depth += instruction->inlined_depth;
    if (mir_is_extern_call(instruction, EXTERN_CHECK_DEPTH)) {
        self->span = instruction->span;
        running = has_room_for(self, 1);
    } else if (instruction->opcode != MIR_PHI) {
        JoinOperation operation = as_operation(instruction, value);
        running = spend_step(self) && evaluator_compute(self, frame, &operation);
    }
    self->depth -= instruction->inlined_depth;
    self->met_false_type |=
        running && !evaluator_has_type(self->stack[frame + value], instruction->type);
    return running && !self->met_false_type;
}

static bool run_blocks(Evaluator *self, const MirFunction *function, Slot frame, Value *result) {
    for (const MirValueId *next = mir_block(function, 0)->instructions.items;;) {
        MirValueId value = *next++;
        const MirInstruction *instruction = mir_instruction(function, value);
        if (instruction->opcode == MIR_RETURN) {
            *result = self->stack[frame + instruction->operands[0]];
            return true;
        }
        if (!mir_is_terminator(instruction)) {
            if (mir_gives_value(instruction) && !run_instruction(self, frame, instruction, value)) {
                return false;
            }
            continue;
        }
        JoinTest test = {instruction->opcode == MIR_BRANCH ? instruction->operands[0] : NO_ID, true,
                         instruction->span};
        bool holds = false;
        if (!spend_step(self) || !make_test(self, frame, test, &holds)) {
            return false;
        }
        const MirEdge *edge = &instruction->edges[!holds];
        IdList phis = {mir_block(function, edge->target)->instructions.items,
                       edge->args.values.count};
        enter_environment(self, frame, edge->args.values, phis);
        next = phis.items;
    }
}

CallSignature evaluator_signature(const Evaluator *self, uint32_t function) {
    if (self->mir) {
        const MirFunction *own = self->mir->functions.items[function];
        return (CallSignature){own->parameter_count, own->instructions.count, own->counts_depth};
    }
    const JoinInterface *interface =
        self->structured ? &self->structured->interface : self->normalized->interface;
    const JoinSignature *signature = &interface->signatures.items[function];
    return (CallSignature){signature->parameter_count,
                           self->structured
                               ? self->structured->functions.items[function]->values.count
                               : self->normalized->families[function].value_count,
                           signature->counts_depth};
}

bool evaluator_call(Evaluator *self, uint32_t function, Slot arguments, Value *result) {
    CallSignature signature = evaluator_signature(self, function);
    if (!has_room_for(self, signature.counts_depth)) {
        return false;
    }
    evaluator_push_nulls(self, signature.value_count - signature.parameter_count);
    self->depth += signature.counts_depth;
    bool returned =
        self->mir ? run_blocks(self, self->mir->functions.items[function], arguments, result)
        : self->structured
            ? run_body(self, self->structured->functions.items[function], arguments, result)
            : run_family(self, &self->normalized->families[function], arguments, result);
    self->depth -= signature.counts_depth;
    return returned;
}

static RunResult evaluate(Evaluator self, uint32_t box_count, uint32_t start) {
    runtime_begin(self.runtime, self.compilation, self.request, false);
    self.classes = ARENA_ARRAY(&self.compilation->arena, BoxClass *, box_count);
    evaluator_push_nulls(&self, box_count);
    for (uint32_t box = 0; box < box_count; box++) {
        self.classes[box] = runtime_define_box(self.runtime, self.boxes[box].name, box);
        if (self.boxes[box].is_static) {
            self.stack[box] = runtime_new_instance(self.runtime, self.classes[box]);
        }
    }
    Value value = value_null();
    bool returned = evaluator_call(&self, start, self.height, &value);
    RunResult result = runtime_result(self.runtime);
    result.status = value_exit_status(returned ? value : self.exit_value);
    result.span = self.span;
    free(self.stack);
    return self.met_false_type ? (RunResult){RUN_FAULT, .fault = "false-type"} : result;
}

RunResult structured_evaluate(Runtime *runtime, const JoinModule *module,
                              const RunRequest *request) {
    const JoinInterface *interface = &module->interface;
    return evaluate((Evaluator){runtime, request, interface->compilation, interface->boxes.items,
                                .structured = module},
                    interface->boxes.count, interface->start);
}

RunResult normalized_evaluate(Runtime *runtime, const NormalModule *module,
                              const RunRequest *request) {
    const JoinInterface *interface = module->interface;
    return evaluate((Evaluator){runtime, request, interface->compilation, interface->boxes.items,
                                .normalized = module},
                    interface->boxes.count, interface->start);
}

RunResult mir_evaluate(Runtime *runtime, const MirModule *module, const RunRequest *request) {
    return evaluate(
        (Evaluator){runtime, request, module->compilation, module->boxes.items, .mir = module},
        module->boxes.count, module->start);
}
