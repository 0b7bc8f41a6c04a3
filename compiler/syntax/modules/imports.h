/* The `using` lines of a file, which are taken out before lexing. */
#pragma once

#include "compiler/support/compilation.h"

typedef struct {
    Text name;
    Text alias; /* empty without `as` */
    bool quoted;
    Span span;
} Import;

typedef struct {
    VECTOR(Import) imports;
    Text code; /* the source with those lines blanked, so that every place stays the same */
} SplitSource;

/* The result lives in the scratch arena. */
SplitSource split_imports(Compilation *compilation, uint32_t file);
