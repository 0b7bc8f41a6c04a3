/* The state of a running program.
 *
 * One stack of Values holds the static instances and then the frames. Every slot up to a frame's
 * extent past `limit` holds a sound Value, live or not, so the collector needs no maps. */
#pragma once

#include "compiler/vm/bytecode.h"

/* Weaker than LIKELY: the other case is still worth good code. */
#define USUALLY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.7)
/* For a less common case, which every handler that holds the fast path then shares. */
#define SIDE_PATH static __attribute__((noinline, unused))

/* The slot before a frame. To the collector it is a null. */
typedef struct __attribute__((may_alias)) {
    Instruction *call; /* NULL in the first frame */
    ValueKind kind;
    uint32_t caller_depth;
} Link;

_Static_assert(sizeof(Link) == sizeof(Value) && offsetof(Link, kind) == offsetof(Value, kind),
               "a Link must pass for a Value");

typedef struct {
    Runtime *runtime;
    Bytecode *bytecode;
    TextList arguments;
    Value *constants;
    Value *operands; /* room for those of any one instruction */
    Value *stack;
    size_t stack_capacity;
    Value *limit; /* the highest frame that is ready for use */
    Value result;
} Machine;

/* Where execution is. The interpreter keeps it in the processor's registers. */
typedef struct {
    Instruction *pc;
    Value *frame;
    uint32_t depth;
    Runtime *runtime;
    Machine *machine;
    int32_t a, b, c; /* during a fast path, those fields of the instruction */
} Cursor;

/* What the interpreter does after an instruction's fast path. */
typedef enum {
    GO_NEXT,
    GO_ON,        /* the cursor has been moved */
    GO_SAFEPOINT, /* the same, and a safepoint has work */
    GO_SLOW,      /* nothing has been changed: perform the instruction's origin */
    GO_STOP,
} Go;

/* Runs until the program ends, and returns the last instruction. */
const Instruction *machine_interpret(Cursor start);

/* These two give false when the run has ended. */
bool machine_perform_slowly(Cursor *cursor);
bool machine_reach_safepoint(Machine *machine, Value *frame);

/* Makes a frame ready that starts `offset` bytes after the cursor's. The stack may move. */
bool machine_extend_stack(Cursor *cursor, int32_t offset);

/* These fill an instruction's inline cache. A method is cached only if the call fits it. */
void machine_cache_field(const Machine *machine, Instruction *access, Instance *instance);
bool machine_cache_method(const Machine *machine, Instruction *call, uint32_t box_id);

FAST_PATH Value *register_at(const Cursor *cursor, int32_t offset) {
    return (Value *)((char *)cursor->frame + offset);
}

FAST_PATH Value *operand_a(const Cursor *cursor) {
    return register_at(cursor, cursor->a);
}

FAST_PATH const Value *operand_b(const Cursor *cursor) {
    return register_at(cursor, cursor->b);
}

FAST_PATH const Value *operand_c(const Cursor *cursor) {
    return register_at(cursor, cursor->c);
}

FAST_PATH const Value *operand_d(const Cursor *cursor) {
    return register_at(cursor, cursor->pc->d);
}

FAST_PATH const Value *origin_operand(const Machine *machine, const Value *frame,
                                      const Origin *origin, uint32_t index) {
    Location location = origin->mir.operands[index];
    return location & LOCATION_CONSTANT ? &machine->constants[location - LOCATION_CONSTANT]
                                        : &frame[location];
}

FAST_PATH Go store_result(Value *result, Value value) {
    value_store(result, value);
    return GO_NEXT;
}

/* The fast paths' usual ending. */
FAST_PATH Go set_result(const Cursor *cursor, Value value) {
    return store_result(operand_a(cursor), value);
}

/* Tells the compiler what a side path can give, so that it drops the handler's other exits. */
FAST_PATH Go after_side_path(Go go) {
    return LIKELY(go == GO_NEXT) ? GO_NEXT : go == GO_SLOW ? GO_SLOW : GO_STOP;
}

FAST_PATH Go next_unless_stopped(bool going) {
    return LIKELY(going) ? GO_NEXT : GO_STOP;
}

/* A safepoint, with the cursor already at what follows it. */
FAST_PATH Go poll_safepoint(const Cursor *cursor) {
    return UNLIKELY(++cursor->runtime->steps > cursor->runtime->alarm) ? GO_SAFEPOINT : GO_ON;
}

FAST_PATH Go take_jump(Cursor *cursor) {
    int32_t distance = cursor->pc->a;
    cursor->pc = (Instruction *)((char *)cursor->pc + distance);
    return distance > 0 ? GO_ON : poll_safepoint(cursor);
}

FAST_PATH bool value_has_type(const Value *value, KindSet kinds, MirBoxId box) {
    return kinds_hold(kinds, value->kind) &&
           (box == NO_ID || value->kind != KIND_INSTANCE || value->object->box_id == box);
}

FAST_PATH void barrier_on_values(Runtime *runtime, Value holder, Value stored) {
    if (kind_is_on_heap(holder.kind) && kind_is_on_heap(stored.kind)) {
        write_barrier(runtime, holder.object, stored.object);
    }
}
