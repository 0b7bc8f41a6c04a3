/* The dispatch loop, which the opcode table generates. Each instruction holds the address of its
 * handler, and each handler is one inlined fast path that ends in its own indirect jump. */

/* Labels as values are an extension. These two passes would merge the handlers' jumps into one. */
#pragma GCC diagnostic ignored "-Wpedantic"
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-gcse", "fp-contract=off")
#endif

#include "compiler/vm/run/arithmetic.h"
#include "compiler/vm/run/control.h"
#include "compiler/vm/run/objects.h"
#include "compiler/vm/run/pairs.h"
#include "compiler/vm/run/scans.h"

#define DISPATCH goto *cursor.pc->handler

/* Falls through only with the cursor at the next instruction. */
#define PERFORM(name)                                                                              \
    switch (do_##name(&cursor)) {                                                                  \
    case GO_NEXT:                                                                                  \
        cursor.pc++;                                                                               \
        break;                                                                                     \
    case GO_ON:                                                                                    \
        DISPATCH;                                                                                  \
    case GO_SAFEPOINT:                                                                             \
        goto safepoint;                                                                            \
    case GO_SLOW:                                                                                  \
        goto slow;                                                                                 \
    case GO_STOP:                                                                                  \
        return cursor.pc;                                                                          \
    }

#define AS_ADDRESS(name, fields) &&handle_##name,
#define AS_HANDLER(name, fields) handle_##name : PERFORM(name) DISPATCH;

#define AS_PAIR_ADDRESS(first, second) &&handle_##first##_then_##second,
#define AS_PAIR_HANDLER(first, second)                                                             \
    handle_##first##_then_##second : PERFORM(first) PERFORM(second) DISPATCH;

/* The handlers of the pairs follow those of the opcodes. */
#define AS_PAIR_ENUMERATOR(first, second) PAIR_##first##_THEN_##second,
enum { BEFORE_PAIRS = OPCODE_COUNT - 1, PAIRS(AS_PAIR_ENUMERATOR) };

static uint32_t handler_number(Opcode opcode, Opcode next) {
#define AS_ENTRY(first, second) [OP_##first][OP_##second] = PAIR_##first##_THEN_##second,
    static const uint16_t pairs[OPCODE_COUNT][OPCODE_COUNT] = {PAIRS(AS_ENTRY)};
#undef AS_ENTRY
    uint32_t pair = pairs[opcode][next];
    pair = pair ? pair : pairs[checked_form(opcode)][checked_form(next)];
    return pair ? pair : opcode;
}

static void thread_code(Bytecode *bytecode, const void *const *handlers) {
    Opcode next = OP_GENERIC;
    for (uint32_t index = bytecode->code.count; index-- > 0;) {
        Opcode opcode = bytecode->sites.items[index].opcode;
        bytecode->code.items[index].handler = handlers[handler_number(opcode, next)];
        next = opcode;
    }
}

const Instruction *machine_interpret(Cursor start) {
    static const void *const handlers[] = {OPCODES(AS_ADDRESS) PAIRS(AS_PAIR_ADDRESS)};
    thread_code(start.machine->bytecode, handlers);
    /* Only `start` has its address taken, so that this copy can stay in registers. */
    Cursor cursor = start;
    DISPATCH;
    OPCODES(AS_HANDLER)
    PAIRS(AS_PAIR_HANDLER)

safepoint:
    if (!machine_reach_safepoint(cursor.machine, cursor.frame)) {
        return cursor.pc;
    }
    DISPATCH;

slow:
    start = cursor;
    if (!machine_perform_slowly(&start)) {
        return cursor.pc;
    }
    cursor.pc = start.pc;
    cursor.frame = start.frame;
    DISPATCH;
}
