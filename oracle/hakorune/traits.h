/* What a program holds that may matter to upstream, as a set of words. The reducer may only take
 * traits away, so it cannot wander into the dialect or into another bug's trigger, and those that a
 * reduced program keeps say which bug it shows. */
#pragma once

#include "compiler/syntax/ast.h"
#include "oracle/lanes/input.h"

typedef struct {
    Arena *arena;
    TextList words; /* sorted, with no repeats */
    /* Set by traits_of. */
    uint32_t dialect_touches; /* uses of a point of dialect that can change the output */
    uint32_t printed_lines;
    uint64_t steps;
} Traits;

void traits_add(Traits *traits, const char *word);
void traits_add_if(Traits *traits, bool holds, const char *word);
bool traits_have(TextList traits, Text word);
bool traits_include(TextList traits, TextList some);
TextList traits_copy(Arena *arena, TextList traits);

/* Why a reduced program may still need a trait. */
typedef enum {
    ROLE_NONE,    /* says nothing in a signature */
    ROLE_VALUE,   /* makes, holds or shows a value; many others would do as well */
    ROLE_CONTROL, /* the form of a loop, which also decides whether upstream accepts it */
    ROLE_TELLING,
} TraitRole;

TraitRole trait_role(Text trait);
/* Those that a signature names: the telling ones, and for a fault outside a lowering those of
 * values. Where that leaves only `loop`, it adds those of control, or failing those, of values. */
TextList traits_to_name(Arena *arena, TextList traits, bool blames_lowering);

/* Whether `list`, in which spaces and `|` part the words, has the trait or a `*`. */
bool list_has_trait(const char *list, Text trait);

/* The constructs of a resolved tree, and how they are arranged. */
void traits_add_structure(Traits *traits, const Node *tree);

/* All of a program's traits. To find those of its behaviour it is run, unless it takes far more
 * than `steps`. */
Traits traits_of(Arena *arena, const Input *input, uint64_t steps);
