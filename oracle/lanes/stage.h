/* The stages that a fault can be blamed on. */
#pragma once

#include "compiler/mir/optimise.h"

#define STAGES(X)                                                                                  \
    X(SYNTAX, "syntax")                                                                            \
    X(REFERENCE, "reference")                                                                      \
    X(STRUCTURED, "structured")                                                                    \
    X(NORMALIZE, "normalize")                                                                      \
    X(TO_MIR, "to-mir")                                                                            \
    X(PASS, "pass")                                                                                \
    X(VM, "vm")                                                                                    \
    X(UASM, "uasm")                                                                                \
    X(PATCH, "patch")                                                                              \
    X(INTERCHANGE, "interchange")                                                                  \
    X(EXPECTATION, "expectation")                                                                  \
    X(EXTERNAL, "external")

#define AS_ENUMERATOR(name, text) STAGE_##name,
typedef enum { STAGES(AS_ENUMERATOR) STAGE_COUNT } StageKind;
#undef AS_ENUMERATOR

typedef struct {
    StageKind kind;
    MirPassId pass; /* for STAGE_PASS */
} Stage;

/* Such as "to-mir" or "pass:inline". */
Text stage_name(Arena *arena, Stage stage);
/* STAGE_COUNT for an unknown name. */
StageKind stage_kind_named(Text name);
/* The pass of "pass:NAME" or "NAME", or NO_ID. */
MirPassId stage_pass_named(Text name);
