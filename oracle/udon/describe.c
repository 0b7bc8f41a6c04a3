/* Instructions and operands as text, for traces and faults. Nothing here can throw. */
#include <inttypes.h>

#include "oracle/udon/machine.h"
#include "oracle/udon/net/text.h"

static void describe_string(UdonMachine *machine, NetText text, Buffer *out) {
    enum { LONGEST_SHOWN = 120 };
    bool cut = text.length > LONGEST_SHOWN;
    Text shown = net_to_utf8(&machine->runtime, cut ? net_slice(text, 0, LONGEST_SHOWN) : text);
    buffer_append_string(out, " \"");
    for (size_t at = 0; at < shown.length; at++) {
        uint8_t byte = (uint8_t)shown.bytes[at];
        buffer_format(out, byte < ' ' || byte == '"' ? "\\u%04x" : "%c", byte);
    }
    buffer_append_string(out, cut ? "\"..." : "\"");
}

static void describe_value(UdonMachine *machine, NetValue value, Buffer *out) {
    if (value.type & NET_IN_TOKEN) {
        buffer_append_string(out, "DataToken of ");
        value.type &= NET_PAYLOAD_TYPE;
    }
    buffer_append_string(out, net_type_name(value.type, NET_SHORT_NAME).text);
    if (value.type == NET_STRING) {
        describe_string(machine, net_text(value), out);
    } else if (value.type == NET_TYPE) {
        buffer_format(out, " %s", net_type_name((NetType)value.integer, NET_FULL_NAME).text);
    } else if (net_is_real(value.type)) {
        buffer_format(out, " %.*g", value.type == NET_SINGLE ? 9 : 17, value.real);
    } else if (value.type != NET_NULL && value.type < NET_TOKEN) {
        buffer_format(out, value.type == NET_UINT64 ? " %" PRIu64 : " %" PRId64, value.integer);
    } else if (net_is_array(value.type)) {
        buffer_format(out, " of length %d", value.object->length);
    }
}

static void describe_slot(UdonMachine *machine, uint32_t slot, Buffer *out) {
    if (slot >= machine->slot_count) {
        buffer_format(out, "slot %u", slot);
        return;
    }
    if (machine->heap[slot].type == NET_DELEGATE) {
        buffer_append(out, machine->heap[slot].delegate->signature);
        return;
    }
    const Symbol *name = udon_variable(machine->main.program, slot)->name;
    buffer_format(out, "%s [slot %u] = ", name ? name->text.bytes : "literal", slot);
    describe_value(machine, machine->heap[slot], out);
}

void machine_describe_instruction(UdonMachine *machine, uint32_t address, Buffer *out) {
    const CodeUnit *unit = unit_at(machine, address);
    uint32_t index = word_index(unit, address);
    buffer_format(out, "0x%08X", address);
    if (address >= unit->end_address || unit->program->lines[index] == 0) {
        return;
    }
    const uint32_t *words = unit->program->words + index;
    buffer_format(out, " (%sline %u) %s", unit == &machine->library ? "library " : "",
                  unit->program->lines[index], udon_opcode_name(words[0]));
    if (words[0] == UDON_JUMP || words[0] == UDON_JUMP_IF_FALSE || words[0] == UDON_ANNOTATION) {
        buffer_format(out, ", 0x%08X", words[1]);
    } else if (udon_opcode_size(words[0]) > 4) {
        buffer_append_string(out, ", ");
        describe_slot(machine, words[1], out);
    }
}

Text machine_describe_fault(UdonMachine *machine) {
    Buffer out = {.arena = &machine->compilation->arena};
    buffer_format(&out, "%s: %s\n  at ", machine->runtime.exception,
                  buffer_text(&machine->runtime.message).bytes);
    machine_describe_instruction(machine, machine->address, &out);
    for (uint32_t index = 0; machine->calling && index < net_operand_count(machine->calling);
         index++) {
        buffer_format(&out, "\n  operand %u: ", index + 1);
        describe_slot(machine, machine->call_slots[index], &out);
    }
    return buffer_text(&out);
}
