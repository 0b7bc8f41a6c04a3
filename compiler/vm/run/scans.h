/* The scans that stand for loops of a recognised shape. mir.h defines them. They allocate nothing,
 * and add the characters that they pass to the steps, which the next safepoint tests.
 *
 * The fast paths are for ASCII text and a constant set. The registers b, c and d hold the text, the
 * start and the limit. */
#pragma once

#include "compiler/runtime/strings.h"
#include "compiler/vm/run/machine.h"

/* For any text and any set. */
int64_t machine_scan(const Machine *machine, const Value *frame, const Origin *origin);
Value machine_accumulate(const Machine *machine, const Value *frame, const Origin *origin);

FAST_PATH bool is_plain_scan(const Cursor *cursor) {
    const String *text = as_string(*operand_b(cursor));
    return cursor->pc->origin->positions && string_is_ascii(text) &&
           (uint64_t)operand_c(cursor)->integer <= text->length;
}

FAST_PATH Go do_SCAN(Cursor *cursor) {
    const Origin *origin = cursor->pc->origin;
    if (UNLIKELY(!is_plain_scan(cursor))) {
        return set_result(cursor, value_int(machine_scan(cursor->machine, cursor->frame, origin)));
    }
    const String *text = as_string(*operand_b(cursor));
    const uint8_t *bytes = (const uint8_t *)text->bytes;
    int64_t start = operand_c(cursor)->integer;
    int64_t end = clamp_position(operand_d(cursor)->integer, text->length);
    int64_t position = start;
    if (origin->mir.operation == SELECTOR_SCAN_FORWARD) {
        while (position < end && origin->positions[bytes[position]] >= 0) {
            position++;
        }
    } else {
        while (position > end && origin->positions[bytes[position - 1]] >= 0) {
            position--;
        }
    }
    cursor->runtime->steps += (uint64_t)(position > start ? position - start : start - position);
    return set_result(cursor, value_int(position));
}

FAST_PATH void add_digit(Value *total, const Value *base, int64_t digit) {
    if (total->kind == KIND_INT) {
        total->integer = (int64_t)((uint64_t)total->integer * base->integer + digit);
    } else {
        total->real = total->real * base->real + (double)digit;
    }
}

FAST_PATH Go do_ACCUMULATE(Cursor *cursor) {
    const Origin *origin = cursor->pc->origin;
    if (UNLIKELY(!is_plain_scan(cursor))) {
        return set_result(cursor, machine_accumulate(cursor->machine, cursor->frame, origin));
    }
    const String *text = as_string(*operand_b(cursor));
    int64_t position = operand_c(cursor)->integer;
    int64_t end = clamp_position(operand_d(cursor)->integer, text->length);
    Value total = *origin_operand(cursor->machine, cursor->frame, origin, 4);
    const Value *base = origin_operand(cursor->machine, cursor->frame, origin, 5);
    cursor->runtime->steps += position < end ? (uint64_t)(end - position) : 0;
    for (; position < end; position++) {
        add_digit(&total, base, origin->positions[(uint8_t)text->bytes[position]]);
    }
    return set_result(cursor, total);
}
