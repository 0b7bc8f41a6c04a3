/* The scans in full: text in any script, and sets that are not constant. */
#include "compiler/vm/run/scans.h"

typedef struct {
    Runtime *runtime;
    const String *text;
    const String *set;
    const int8_t *positions;
    int64_t from;
    int64_t limit;
} Scan;

FAST_PATH Scan read_scan(const Machine *machine, const Value *frame, const Origin *origin) {
    return (Scan){machine->runtime,
                  as_string(*origin_operand(machine, frame, origin, 0)),
                  as_string(*origin_operand(machine, frame, origin, 1)),
                  origin->positions,
                  origin_operand(machine, frame, origin, 2)->integer,
                  origin_operand(machine, frame, origin, 3)->integer};
}

/* Where in the set the code point at `bytes` is, or -1. */
FAST_PATH int64_t position_in_set(const Scan *scan, const char *bytes) {
    if (LIKELY(scan->positions)) {
        return (uint8_t)*bytes < ASCII_COUNT ? scan->positions[(uint8_t)*bytes] : -1;
    }
    return string_find(scan->runtime, scan->set, (Text){bytes, code_point_size(*bytes)}, 0);
}

FAST_PATH const char *bytes_at(const Scan *scan, int64_t position) {
    return scan->text->bytes + string_offset(scan->runtime, scan->text, (uint32_t)position);
}

FAST_PATH int64_t scan_forward(const Scan *scan, int64_t end) {
    int64_t position = scan->from;
    for (const char *bytes = bytes_at(scan, position);
         position < end && position_in_set(scan, bytes) >= 0; position++) {
        bytes += scan->positions ? 1 : code_point_size(*bytes);
    }
    scan->runtime->steps += (uint64_t)(position - scan->from);
    return position;
}

FAST_PATH int64_t scan_backward(const Scan *scan, int64_t end) {
    int64_t position = scan->from;
    for (const char *bytes = bytes_at(scan, position); position > end; position--) {
        do {
            bytes--;
        } while (continues_code_point(*bytes));
        if (position_in_set(scan, bytes) < 0) {
            break;
        }
    }
    scan->runtime->steps += (uint64_t)(scan->from - position);
    return position;
}

int64_t machine_scan(const Machine *machine, const Value *frame, const Origin *origin) {
    Scan scan = read_scan(machine, frame, origin);
    if ((uint64_t)scan.from > scan.text->length) {
        return scan.from;
    }
    int64_t end = clamp_position(scan.limit, scan.text->length);
    return origin->mir.operation == SELECTOR_SCAN_FORWARD ? scan_forward(&scan, end)
                                                          : scan_backward(&scan, end);
}

Value machine_accumulate(const Machine *machine, const Value *frame, const Origin *origin) {
    Scan scan = read_scan(machine, frame, origin);
    Value total = *origin_operand(machine, frame, origin, 4);
    const Value *base = origin_operand(machine, frame, origin, 5);
    uint32_t position = clamp_position(scan.from, scan.text->length);
    uint32_t end = clamp_position(scan.limit, scan.text->length);
    scan.runtime->steps += position < end ? end - position : 0;
    for (const char *bytes = bytes_at(&scan, position); position < end; position++) {
        add_digit(&total, base, position_in_set(&scan, bytes));
        bytes += string_is_ascii(scan.text) ? 1 : code_point_size(*bytes);
    }
    return total;
}
