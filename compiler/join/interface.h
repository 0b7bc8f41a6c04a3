/* The part of a program that is not code: its boxes and the signatures of its functions. It is the
 * same in both JoinIRs and in MIR, ids included. */
#pragma once

#include "compiler/join/operation.h"

typedef struct {
    const Symbol *name;
    Span span;
    uint32_t parameter_count; /* `me` first; they are the function's first values */
    bool counts_depth;
} JoinSignature;

typedef struct {
    Compilation *compilation;
    VECTOR(JoinSignature) signatures;
    VECTOR(MirBox) boxes;
    uint32_t start;
} JoinInterface;

/* A MIR module with these boxes, and these functions declared but not built. */
MirModule *interface_declare(const JoinInterface *interface);
