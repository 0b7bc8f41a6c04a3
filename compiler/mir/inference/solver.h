/* What the parts of inference share. Every type starts empty and only grows.
 *
 * A cell holds a type that outlives one function: a result, a field, or the elements of the
 * containers that may meet in one variable. When it grows, the functions that read it run again. */
#pragma once

#include "compiler/mir/analysis/flow.h"
#include "compiler/mir/inference/inference.h"
#include "compiler/support/id_map.h"

typedef uint32_t CellId;

typedef struct {
    MirInferred value;
    CellId merged_into; /* itself, until then */
    IdList readers;
} Cell;

typedef struct {
    MirValueId value;
    MirType before;
    MirBlockId block; /* it holds in the blocks that this one dominates */
} Narrowing;

typedef struct {
    MirFunctionId id;
    const MirFunction *function;
    MirFlow flow;
    MirInferred *values;
    MirType *proved; /* by value: what the instructions and Branches passed so far leave of it */
    VECTOR(Narrowing) narrowings;
    bool *reached; /* by block */
    MirBlockId block;
    CellId result;
    bool is_stale; /* something that it read has grown */
    bool is_active;
} Activation;

typedef struct {
    Arena *arena;
    const MirModule *module;
    Activation *functions;
    IdList stale;
    VECTOR(Cell) cells;
    IdMap fields;              /* from a box and a name to a cell */
    IdMap readings;            /* the pairs of a cell and a function that reads it */
    IdList *boxes_with_method; /* by Symbol */
    uint32_t nesting;
    int64_t work_left;
} Solver;

static inline MirInferred inferred_of(KindSet kinds) {
    return (MirInferred){.type = mir_type_of(kinds)};
}

static inline MirInferred solver_operand(const Activation *activation, MirValueId value) {
    MirType type = mir_type_meet(activation->values[value].type, activation->proved[value]);
    bool has_contents = type.kinds & (KINDS_ARRAY | KINDS_MAP | KINDS_FUTURE);
    return (MirInferred){type, has_contents ? activation->values[value].contents : 0};
}

/* cells.c */
void solver_mark_stale(Solver *solver, MirFunctionId function);
CellId solver_new_cell(Solver *solver);
/* Returns whether `into` grew. It must not point into a cell. */
bool solver_join(Solver *solver, MirInferred *into, MirInferred value);
/* Cell 0 holds nothing, and takes nothing. */
MirInferred solver_read(Solver *solver, const Activation *reader, CellId cell);
void solver_write(Solver *solver, CellId cell, MirInferred value);
MirInferred solver_read_field(Solver *solver, const Activation *reader, MirBoxId box,
                              const Symbol *name);
void solver_write_field(Solver *solver, MirBoxId box, const Symbol *name, MirInferred value);

/* solver.c */
void solver_narrow(Solver *solver, Activation *activation, MirValueId value, MirType type);
/* The result of calling `callee` with the operands of `call`, the first replaced by `first`. */
MirInferred solver_call(Solver *solver, const Activation *caller, const MirInstruction *call,
                        MirFunctionId callee, const MirInferred *first);

/* transfer.c: what an instruction gives. It also narrows the operands to what lets it succeed. */
MirInferred solver_transfer(Solver *solver, Activation *activation, MirValueId value);
