/* The nine instructions, one at a time and with every check: the definition of the machine. */
#include "oracle/udon/machine.h"
#include "oracle/udon/net/text.h"

bool machine_ends_at(UdonMachine *machine, uint32_t address) {
    if (address < machine->main.end_address && address % 4) {
        net_throw(&machine->runtime, "InvalidJump", "0x%08X is not a multiple of 4", address);
    }
    return address >= machine->main.end_address;
}

static uint32_t checked_slot(UdonMachine *machine, uint32_t slot) {
    if (slot >= machine->slot_count) {
        net_throw(&machine->runtime, "InvalidSlot", "the heap has no slot %u", slot);
    }
    return slot;
}

static void push(UdonMachine *machine, uint32_t slot) {
    if (machine->stack.count == machine->stack.capacity) {
        net_check_size(&machine->runtime, machine->stack.count * sizeof(uint32_t));
    }
    VECTOR_PUSH(&machine->main.arena, &machine->stack, slot);
}

/* The result is valid until the next push. */
static const uint32_t *pop(UdonMachine *machine, uint32_t count) {
    if (machine->stack.count < count) {
        net_throw(&machine->runtime, "StackUnderflow",
                  "it needs %u addresses, and the stack has %u", count, machine->stack.count);
    }
    machine->stack.count -= count;
    return machine->stack.items + machine->stack.count;
}

static NetValue read_other_type(UdonMachine *machine, uint32_t slot, NetType wanted) {
    NetValue value = machine->heap[slot];
    if (value.type == NET_NULL) {
        return net_default(wanted);
    }
    if (!net_assignable(wanted, net_type_of(value))) {
        const Symbol *name = udon_variable(machine->main.program, slot)->name;
        net_throw(&machine->runtime, "HeapTypeMismatchException", "`%s` holds a %s, not a %s",
                  name ? name->text.bytes : "a string operand",
                  net_type_name(net_type_of(value), NET_FULL_NAME).text,
                  net_type_name(wanted, NET_FULL_NAME).text);
    }
    return value;
}

static inline NetValue read_as(UdonMachine *machine, uint32_t slot, NetType wanted) {
    NetValue value = machine->heap[slot];
    return net_type_of(value) == wanted || wanted == NET_OBJECT
               ? value
               : read_other_type(machine, slot, wanted);
}

void machine_call(UdonMachine *machine, const NetExtern *target, const uint32_t *slots) {
    NetRuntime *runtime = &machine->runtime;
    net_check_fuel(runtime);
    if (runtime->bytes >= runtime->collect_at || machine->gc_stress) {
        net_collect(runtime, machine->heap, machine->slot_count);
    }
    machine->calling = target;
    machine->call_slots = slots;
    NetCall call;
    call.runtime = runtime;
    call.machine = machine;
    call.target = target;
    call.in[0] = NET_NOTHING;
    for (uint32_t index = 0; index < target->input_count; index++) {
        call.in[index] = index == target->out_parameter && !target->reads_out_parameter
                             ? net_default(target->inputs[index])
                             : read_as(machine, slots[index], target->inputs[index]);
    }
    if (target->has_instance && call.in[0].type == NET_NULL) {
        net_throw(runtime, "NullReferenceException", "the instance is null");
    }
    NetValue result = target->function(&call);
    if (target->out_parameter != NO_ID) {
        machine->heap[slots[target->out_parameter]] = call.in[target->out_parameter];
    }
    if (target->result != NET_VOID) {
        machine->heap[slots[target->input_count]] = result;
    }
    machine->calling = NULL;
}

/* As in Udon, the first call replaces the name in the slot with what it resolved to. */
static void step_extern(UdonMachine *machine, uint32_t slot) {
    if (machine->heap[slot].type != NET_DELEGATE) {
        Text name = net_to_utf8(&machine->runtime, net_text(read_as(machine, slot, NET_STRING)));
        const NetExtern *found = net_find_extern(&machine->externs, name);
        if (!found) {
            net_throw(&machine->runtime, "UnknownExtern", "the emulator lacks \"%s\"", name.bytes);
        }
        machine->heap[slot] = (NetValue){.delegate = found, NET_DELEGATE};
    }
    const NetExtern *target = machine->heap[slot].delegate;
    machine_call(machine, target, pop(machine, net_operand_count(target)));
}

static void trace(UdonMachine *machine, uint32_t address) {
    net_check_fuel(&machine->runtime);
    Buffer *line = &machine->runtime.message;
    line->length = 0;
    machine_describe_instruction(machine, address, line);
    output_line(machine->trace, buffer_text(line));
}

uint32_t machine_step(UdonMachine *machine, uint32_t address) {
    const CodeUnit *unit = unit_at(machine, address);
    const uint32_t *words = unit->program->words + word_index(unit, address);
    uint32_t size = udon_opcode_size(words[0]);
    machine->address = address;
    machine->runtime.fuel--;
    if (size == 0 || address + size > unit->end_address) {
        net_throw(&machine->runtime, "InvalidInstruction", "a jump landed on an operand");
    }
    if (machine->trace) {
        trace(machine, address);
    }
    const uint32_t *slots = NULL;
    switch ((UdonOpcode)words[0]) {
    case UDON_PUSH:
        push(machine, checked_slot(machine, words[1]));
        break;
    case UDON_POP:
        pop(machine, 1);
        break;
    case UDON_COPY:
        slots = pop(machine, 2);
        machine->heap[slots[1]] = machine->heap[slots[0]];
        break;
    case UDON_EXTERN:
        step_extern(machine, checked_slot(machine, words[1]));
        break;
    case UDON_JUMP:
        return words[1];
    case UDON_JUMP_IF_FALSE:
        return read_as(machine, *pop(machine, 1), NET_BOOLEAN).integer ? address + size : words[1];
    case UDON_JUMP_INDIRECT:
        return (uint32_t)read_as(machine, checked_slot(machine, words[1]), NET_UINT32).integer;
    default:
        break;
    }
    return address + size;
}
