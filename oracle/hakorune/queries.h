/* Questions about a tree that traits, triggers and the dialect share. */
#pragma once

#include "compiler/syntax/ast.h"

/* Whether the node or any below it passes the test. */
bool tree_holds(const Node *node, bool (*test)(const Node *));
/* With a NULL name, whether it assigns anything. */
bool tree_assigns(const Node *node, const Symbol *name);
/* Whether `node` reads or writes a variable other than `except` that `code` assigns. */
bool mentions_assigned(const Node *node, const Node *code, const Symbol *except);
/* The first in its test, which upstream takes for its counter. NULL if there is none. */
const Symbol *loop_variable(const Node *loop);
bool loop_is_endless(const Node *loop);
