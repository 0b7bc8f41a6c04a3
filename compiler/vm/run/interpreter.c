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

#define DISPATCH goto *(cursor.pc->handler) /* NOLINT(bugprone-macro-parentheses) */

/* Falls through only with the cursor at the next instruction. */
#define PERFORM(name, feed)                                                                        \
    read_operands(&cursor, feed);                                                                  \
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
#define AS_HANDLER(name, fields) handle_##name : PERFORM(name, FEEDS_ANY) DISPATCH;

#define AS_PAIR_ADDRESS(first, second, feed) &&handle_##first##_##feed##_##second,
#define AS_PAIR_HANDLER(first, second, feed)                                                       \
    handle_##first##_##feed##_##second : PERFORM(first, FEEDS_ANY) PERFORM(second, FEEDS_##feed)   \
                                             DISPATCH;

/* The handlers of the pairs follow those of the opcodes. */
#define AS_PAIR_ENUMERATOR(first, second, feed) PAIR_##first##_##feed##_##second,
enum { BEFORE_PAIRS = OPCODE_COUNT - 1, PAIRS(AS_PAIR_ENUMERATOR) };

FAST_PATH void read_operands(Cursor *cursor, Feed feed) {
    cursor->b = feed == FEEDS_B ? cursor->a : cursor->pc->b;
    cursor->c = feed == FEEDS_C ? cursor->a : cursor->pc->c;
    cursor->a = cursor->pc->a;
}

/* 0 if the two have no handler. */
static uint32_t pair_number(const Instruction *code, Opcode first, Opcode second) {
#define AS_ENTRY(first, second, feed)                                                              \
    [OP_##first][OP_##second][FEEDS_##feed] = PAIR_##first##_##feed##_##second,
    static const uint16_t table[OPCODE_COUNT][OPCODE_COUNT][FEED_COUNT] = {PAIRS(AS_ENTRY)};
#undef AS_ENTRY
    const uint16_t *pairs = table[first][second];
    if (pairs[FEEDS_B] && code[0].a == code[1].b) {
        return pairs[FEEDS_B];
    }
    return pairs[FEEDS_C] && code[0].a == code[1].c ? pairs[FEEDS_C] : pairs[FEEDS_ANY];
}

static uint32_t handler_number(const Bytecode *bytecode, uint32_t index) {
    const Instruction *code = &bytecode->code.items[index];
    Opcode first = bytecode->sites.items[index].opcode;
    if (index + 1 == bytecode->code.count) {
        return first;
    }
    Opcode second = bytecode->sites.items[index + 1].opcode;
    uint32_t pair = pair_number(code, first, second);
    pair = pair ? pair : pair_number(code, checked_form(first), checked_form(second));
    return pair ? pair : first;
}

static void thread_code(Bytecode *bytecode, const void *const *handlers) {
    for (uint32_t index = 0; index < bytecode->code.count; index++) {
        bytecode->code.items[index].handler = handlers[handler_number(bytecode, index)];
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
    start.pc = cursor.pc;
    start.frame = cursor.frame;
    start.depth = cursor.depth;
    if (!machine_perform_slowly(&start)) {
        return cursor.pc;
    }
    cursor.pc = start.pc;
    cursor.frame = start.frame;
    DISPATCH;
}
