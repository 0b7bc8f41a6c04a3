/* What a node says about a bug whose reduced program needs it. The reducer works hardest to be rid
 * of the most telling constructs, and a signature names those that are left. */
#pragma once

#include "compiler/syntax/ast.h"

typedef enum {
    RANK_SCAFFOLDING, /* holds a value, hides it from the optimiser, or shows it */
    RANK_PLAIN,       /* most programs need one, whatever the bug */
    RANK_OBJECT,
    RANK_BRANCH,
    RANK_LOOP,
    RANK_BREAK,
    RANK_TELLING,
} Rank;

typedef struct {
    Rank rank;
    const char *name; /* spellings of one thing share it; NULL for scaffolding */
} Construct;

/* How much of a program a stage of the compiler looks at. */
typedef enum {
    VIEW_SOURCE,
    VIEW_LOWERED, /* only what each construct became */
    VIEW_CONTROL, /* of that, the control flow: most operations just pass through */
} View;

Construct construct_of(const Node *node, View view);

/* `[value, ...][0]`, the reducer's way to hide a value from the optimiser. */
bool is_hidden_value(const Node *node);
