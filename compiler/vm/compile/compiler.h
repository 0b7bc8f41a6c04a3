/* The state of compiling one function. The stages run in this order: select.c chooses an opcode for
 * each MIR instruction, registers.c gives each value a register, and layout.c writes the blocks,
 * with emit.c for their instructions and moves.c for their edges. */
#pragma once

#include "compiler/mir/analysis/loops.h"
#include "compiler/vm/bytecode.h"

/* How one MIR instruction is to be written. */
typedef struct {
    Instruction fields;   /* those that are known before registers are */
    MirValueId inputs[3]; /* read from registers, in the order of the opcode's fields */
    MirValueId constant;  /* the Const that it holds, or NO_ID */
    uint8_t input_count;
    uint8_t opcode;
    bool emits;
    bool negated;     /* a test that holds when the MIR value is false */
    bool has_barrier; /* the Barrier before it is fused into it */
    bool may_invoke;  /* a built-in's opcode, under a name that some box has a method for too */
} Choice;

typedef struct {
    Bytecode *bytecode;
    Arena *arena;   /* for what the Bytecode keeps */
    Arena *scratch; /* for the rest */
    const MirFunction *function;
    MirFlow flow;
    MirLoops loops;
    /* By value. */
    const uint32_t *use_counts;
    Choice *choices;
    uint32_t *registers; /* NO_ID for a Const that is never loaded */
    uint32_t *constant_indexes;
    /* The frame: values, one spare register, the link to the caller, then a callee's frame. */
    uint32_t spare_register;
    uint32_t first_argument;
    /* By register, for moves.c, which leaves them zeroed. */
    uint32_t *pending_reads;
    uint32_t *pending_sources;
} Compiler;

void select_instructions(Compiler *compiler);
void allocate_registers(Compiler *compiler);
void lay_out_blocks(Compiler *compiler);

/* These give the new instruction's index. */
uint32_t emit(Compiler *compiler, Opcode opcode, Instruction fields);
/* A jump, yet to be aimed, that is taken when the truth of `test` is `when`. `test` is a Compare, a
 * type check, or a Branch, which stands for its condition. */
uint32_t emit_test(Compiler *compiler, MirValueId test, bool when);
void aim_jump(Compiler *compiler, uint32_t jump, uint32_t target);
void emit_instruction(Compiler *compiler, MirValueId value);
void emit_move(Compiler *compiler, uint32_t target, uint32_t source);
/* Puts any value, a Const too, in a register. */
void emit_copy(Compiler *compiler, uint32_t target, MirValueId value);

bool edge_needs_moves(const Compiler *compiler, const MirEdge *edge);
/* Assigns the Phis of the edge's target, as if all at once. */
void emit_edge_moves(Compiler *compiler, const MirEdge *edge);

static inline uint32_t next_instruction(const Compiler *compiler) {
    return compiler->bytecode->code.count;
}

static inline int32_t register_offset(uint32_t number) {
    return (int32_t)(number * sizeof(Value));
}

static inline bool passes_arguments(const Choice *choice) {
    return choice->opcode == OP_CALL || choice->opcode == OP_INVOKE;
}

/* `count` ids, all NO_ID. */
static inline uint32_t *new_id_table(Arena *arena, uint32_t count) {
    return memset(arena_take(arena, count * sizeof(uint32_t)), 0xFF, count * sizeof(uint32_t));
}
