/* Replaces the names given by `using ... as X`, so that the merged tree stands alone. */
#pragma once

#include "compiler/syntax/ast.h"

typedef struct {
    const Symbol *alias;
    const Symbol *box;
} Alias;

typedef VECTOR(Alias) AliasList;

/* A variable hides an alias, and so does a box that is declared with the same name. Of two equal
 * aliases the last wins. */
void replace_aliases(Compilation *compilation, Node *program, AliasList aliases);
