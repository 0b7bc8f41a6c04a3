/* Structured JoinIR, and the route from it straight to MIR. */
#pragma once

#include "compiler/mir/mir.h"
#include "compiler/syntax/resolve.h"

typedef struct JoinModule JoinModule;

/* Lowers any valid program. With `use_shapes`, recognised loops get a better lowering. */
JoinModule *join_lower(Compilation *compilation, const Program *program, bool use_shapes);
/* Reports the first broken invariant and returns false. */
bool join_verify(const JoinModule *module);
void join_print(const JoinModule *module, Buffer *out);
/* Leaves `module` unchanged. */
MirModule *join_to_mir(const JoinModule *module);

/* Explains each loop, as text or as one JSON object a line. */
void join_print_shapes(const JoinModule *module, bool as_json, Buffer *out);

#define LOOP_SHAPES(X)                                                                             \
    X(GENERAL, "general")                                                                          \
    X(TRIM, "trim")                                                                                \
    X(PARSE_NUMBER, "parse-number")                                                                \
    X(ATOI, "atoi")                                                                                \
    X(ATOF, "atof")

#define AS_ENUMERATOR(name, text) SHAPE_##name,
typedef enum { LOOP_SHAPES(AS_ENUMERATOR) SHAPE_COUNT } LoopShape;
#undef AS_ENUMERATOR

const char *loop_shape_name(LoopShape shape);

/* What the module's loops are: a bit for each LoopShape, and for each pattern from 1 to 5. */
typedef struct {
    uint32_t shapes;
    uint32_t patterns;
} LoopCensus;

LoopCensus join_loop_census(const JoinModule *module);
