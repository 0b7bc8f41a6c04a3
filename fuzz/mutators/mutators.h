/* Changes to whole programs. The code that they put in comes from the generator's grammar. */
#pragma once

#include "fuzz/generator/generator.h"

/* A valid program made of one or two of `corpus`, with a few changes. It keeps the loops' tests and
 * what they read as they were, so it is very likely to end if they do. */
Node *mutate_corpus(Generator *generator, const Node *const *corpus, uint32_t count);

/* Rewrites parts of `program` in ways that change neither its output nor how it ends. */
void rewrite_equivalently(Generator *generator, Node *program);

typedef enum { IN_ANY_BLOCK, OUTSIDE_LOOPS, OUTSIDE_BOXES, AT_END_OF_FILE } ErrorPlace;

typedef struct {
    const char *kind;
    ErrorPlace place;
    const char *text;
} CompileError;

/* Most errors have no tree. So this chooses one and marks its place in a generated program, and
 * write_compile_error puts it into the printed text. */
const CompileError *plant_compile_error(Generator *generator, Node *program);
Text write_compile_error(Arena *arena, const CompileError *error, Text source);
