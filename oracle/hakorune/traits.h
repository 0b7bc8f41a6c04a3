/* What a program holds that may matter to upstream, as a set of words. The reducer may only take
 * traits away, so it cannot wander into the dialect or into another bug's trigger, and those that a
 * reduced program keeps say which bug it shows. */
#pragma once

#include "compiler/syntax/ast.h"
#include "oracle/lanes/input.h"

/* Sorted, with no repeats. */
typedef struct {
    Arena *arena;
    TextList words;
} Traits;

void traits_add(Traits *traits, const char *word);
bool traits_have(TextList traits, Text word);
bool traits_include(TextList traits, TextList some);
TextList traits_copy(Arena *arena, TextList traits);

/* The constructs of a resolved tree, and how they are arranged. */
void traits_add_structure(Traits *traits, const Node *tree);

/* All of a program's traits. It is run for at most `steps` to find those of its behaviour. */
TextList traits_of(Arena *arena, const Input *input, uint64_t steps);
