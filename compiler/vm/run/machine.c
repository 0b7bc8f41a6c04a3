/* Sets up a run, and looks after its stack, its safepoints and its inline caches. */
#include "compiler/vm/run/machine.h"

#include "compiler/runtime/instance.h"

enum { STACK_STEP = 64, FIRST_STACK_CAPACITY = 1024 };

/* Makes the slots sound from `sound_count` up to the extent of a frame at `limit`. */
static void ready_stack(Machine *machine, size_t sound_count, size_t limit) {
    size_t count = limit + machine->bytecode->frame_extent;
    if (!machine->stack || count > machine->stack_capacity) {
        machine->stack_capacity = count * 2 + FIRST_STACK_CAPACITY;
        Value *stack = arena_take(&machine->bytecode->compilation->scratch,
                                  machine->stack_capacity * sizeof(Value));
        machine->stack =
            machine->stack ? memcpy(stack, machine->stack, sound_count * sizeof(Value)) : stack;
    }
    memset(machine->stack + sound_count, 0, (count - sound_count) * sizeof(Value));
    machine->limit = machine->stack + limit;
}

static size_t sound_slot_count(const Machine *machine) {
    return (size_t)(machine->limit - machine->stack) + machine->bytecode->frame_extent;
}

bool machine_extend_stack(Cursor *cursor, int32_t offset) {
    Machine *machine = cursor->machine;
    size_t frame = (size_t)(cursor->frame - machine->stack);
    size_t limit = frame + (size_t)offset / sizeof(Value) + STACK_STEP;
    /* The depth limit bounds the stack, but for MIR whose uncounted functions recurse. */
    if (limit * sizeof(Value) > LARGEST_BLOCK / 4) {
        return runtime_stop(machine->runtime, RUN_OUT_OF_MEMORY);
    }
    ready_stack(machine, sound_slot_count(machine), limit);
    cursor->frame = machine->stack + frame;
    return true;
}

bool machine_reach_safepoint(Machine *machine, Value *frame) {
    if (!spend(machine->runtime, 0)) {
        return false;
    }
    /* Slots past this frame may be left pointing at what is freed now, so they stop being sound. */
    machine->limit = frame;
    return runtime_collect(machine->runtime, machine->stack, sound_slot_count(machine));
}

void machine_cache_field(const Machine *machine, Instruction *access, Instance *instance) {
    const Symbol *name = bytecode_site(machine->bytecode, access)->origin->mir.name;
    access->c = (int32_t)(instance_slot(machine->runtime, instance, name, true) * sizeof(Value));
    access->shape = instance->shape;
}

bool machine_cache_method(const Machine *machine, Instruction *call, uint32_t box_id) {
    const Bytecode *bytecode = machine->bytecode;
    const MirInstruction *mir = &bytecode_site(bytecode, call)->origin->mir;
    MirFunctionId id = id_map_get(&bytecode->methods, id_pair(box_id, mir->name->id));
    if (id == NO_ID || bytecode->functions[id].parameter_count != mir->operand_count) {
        return false;
    }
    call->callee = &bytecode->functions[id];
    call->c = mir->inlined_depth + call->callee->counts_depth;
    call->d = (int32_t)box_id;
    return true;
}

/* The first slots of the stack, one a box, hold the static instances. */
static BoxClass **define_boxes(Machine *machine) {
    const Bytecode *bytecode = machine->bytecode;
    BoxClass **boxes =
        ARENA_ARRAY(&bytecode->compilation->scratch, BoxClass *, bytecode->box_count);
    for (MirBoxId id = 0; id < bytecode->box_count; id++) {
        boxes[id] = runtime_define_box(machine->runtime, bytecode->boxes[id].name, id);
        if (bytecode->boxes[id].is_static) {
            machine->stack[id] = runtime_new_instance(machine->runtime, boxes[id]);
        }
    }
    return boxes;
}

static Value constant_value(const Machine *machine, MirConstant constant) {
    switch (constant.kind) {
    case KIND_STRING:
        return runtime_literal(machine->runtime, constant.string);
    case KIND_INSTANCE:
        return machine->stack[constant.static_box];
    default:
        return (Value){.integer = constant.integer, .kind = constant.kind};
    }
}

/* Points the code at this run's objects, and empties the caches that point at an earlier run's. */
static void link_code(Machine *machine) {
    Bytecode *bytecode = machine->bytecode;
    BoxClass **boxes = define_boxes(machine);
    for (uint32_t index = 0; index < bytecode->constants.count; index++) {
        machine->constants[index] = constant_value(machine, bytecode->constants.items[index]);
    }
    for (uint32_t index = 0; index < bytecode->code.count; index++) {
        const Site *site = &bytecode->sites.items[index];
        Instruction *instruction = &bytecode->code.items[index];
        if (site->constant != NO_ID) {
            instruction->object = machine->constants[site->constant].object;
        } else if (site->opcode == OP_GET_FIELD || site->opcode == OP_SET_FIELD) {
            instruction->shape = NULL;
        } else if (site->opcode == OP_NEW_BOX) {
            instruction->box = boxes[site->origin->mir.new_box];
        }
    }
}

RunResult vm_run(Runtime *runtime, Bytecode *bytecode, const RunRequest *request) {
    Arena *scratch = &bytecode->compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    runtime_begin(runtime, bytecode->compilation, request, true);
    Machine machine = {.runtime = runtime,
                       .bytecode = bytecode,
                       .arguments = request->arguments,
                       .constants = ARENA_ARRAY(scratch, Value, bytecode->constants.count),
                       .operands = ARENA_ARRAY(scratch, Value, bytecode->most_operands)};
    size_t first_frame = bytecode->box_count + 1;
    ready_stack(&machine, 0, first_frame + STACK_STEP);
    link_code(&machine);
    const Function *start = &bytecode->functions[bytecode->start];
    const Instruction *last = machine_interpret((Cursor){start->entry, machine.stack + first_frame,
                                                         start->counts_depth, runtime, &machine});

    RunResult result = runtime_result(runtime);
    if (result.ending == RUN_EXITED) {
        result.status = value_exit_status(machine.result);
    } else if (result.ending == RUN_ERROR) {
        result.span = bytecode_site(bytecode, last)->origin->mir.span;
    }
    arena_rewind(scratch, mark);
    return result;
}
