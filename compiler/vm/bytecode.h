/* Compiled code. It holds no pointer into the MIR that it came from. */
#pragma once

#include "compiler/runtime/state.h"
#include "compiler/vm/opcodes.h"
#include "compiler/vm/vm.h"

typedef struct Instruction Instruction;

typedef struct {
    const Symbol *name;
    uint32_t parameter_count;
    uint32_t register_count;
    bool counts_depth;
    uint32_t first; /* its instructions are code[first .. end - 1] */
    uint32_t end;
    Instruction *entry;
} Function;

/* A register's number, or LOCATION_CONSTANT plus an index into the constants. */
typedef uint32_t Location;
#define LOCATION_CONSTANT 0x80000000U

/* What an instruction stands for: enough to perform it the slow way, or to report its error. */
typedef struct {
    MirInstruction mir; /* its operands are Locations */
    Location result;    /* NO_ID if nothing reads it */
    bool has_barrier;
    /* For a scan of a constant set, where each ASCII character first is in it, or -1. */
    const int8_t *positions;
} Origin;

/* Registers and jumps are held as offsets in bytes. opcodes.h says what each field holds. */
struct Instruction {
    const void *handler;
    int32_t a, b, c, d;
    union {
        int64_t integer;
        double real;
        Object *object;
        const Shape *shape;
        const BoxClass *box;
        const Function *callee;
        const Origin *origin;
    };
};

/* What the fast paths do not need to know of an instruction. */
typedef struct {
    const Origin *origin; /* NULL if the instruction cannot fail */
    uint32_t constant;    /* the index of a heap constant that each run fills in, or NO_ID */
    uint8_t opcode;
    bool jumps_when; /* for a test: the value of its origin on which it jumps */
} Site;

struct Bytecode {
    Compilation *compilation;
    VECTOR(Instruction) code;
    VECTOR(Site) sites; /* one an instruction */
    VECTOR(MirConstant) constants;
    Function *functions;
    uint32_t function_count;
    MirFunctionId start;
    MirBox *boxes; /* without their methods */
    uint32_t box_count;
    IdMap methods;      /* a box id and the symbol id of a name, to a function */
    IdMap method_names; /* the symbol ids that some box has a method for */
    /* The most slots that any function uses, those of the arguments that it passes included. */
    uint32_t frame_extent;
    uint32_t most_operands;
};

static inline const Site *bytecode_site(const Bytecode *bytecode, const Instruction *instruction) {
    return &bytecode->sites.items[instruction - bytecode->code.items];
}
