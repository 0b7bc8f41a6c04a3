/* The edits that the reducer tries. An edit works on a throwaway copy of the tree. It need not keep
 * the program's meaning or even its validity, only its grammar: the test decides the rest. */
#pragma once

#include "oracle/reduce/reducer.h"

typedef struct Runtime Runtime;

/* A node, with the way up. Sites are listed parents first, so a subtree is a run of them. */
typedef struct Site {
    Node *node;
    const struct Site *parent; /* NULL for the root */
    uint32_t position;         /* among the parent's children */
    uint32_t size;             /* of its subtree, itself included */
} Site;

typedef struct {
    Compilation *compilation;
    const Site *sites; /* the root first */
    const Reduction *reduction;
    Runtime *runtime;
} Draft;

typedef enum {
    EDIT_DONE,    /* there are no more variants, and the draft is unchanged */
    EDIT_SKIPPED, /* this variant does not apply, and the draft is unchanged */
    EDIT_SPOILED, /* this variant came to nothing, and left the draft changed */
    EDIT_MADE,
} EditResult;

/* Makes variant 0, 1, 2... of one kind of change at `site`. */
typedef EditResult Edit(const Draft *draft, const Site *site, uint32_t variant);

/* edit_structure.c */
Edit drop_children, drop_with_uses, unwrap_statement, hoist_operand;
/* edit_values.c */
Edit replace_with_literal, shrink_literal, replace_with_value;
/* edit_variables.c */
Edit remove_variable, remove_parameter;
/* edit_routines.c */
Edit drop_unreached, promote_body, promote_part, inline_call, inline_construction,
    method_to_function;
/* edit_control.c */
Edit run_loop_once, run_in_sequence, move_test_to_header, jump_to_else, spill_expression;
/* edit_spelling.c */
Edit respell;

/* Gives the declared name number `which`, or with NO_ID all of them, a short name. */
EditResult rename_declared(const Draft *draft, uint32_t which);

/* What the reducer lowers: if `canonical`, the telling constructs; then the tree's size and
 * oddness; and last its literals'. */
uint64_t tree_weight(const Node *node, bool canonical);

/* Lists the sites of `root` in the compilation's arena. */
const Site *list_sites(Compilation *compilation, Node *root);

/* Whether any expression could stand there: it is not an assignment's target or a pattern. */
bool site_is_operand(const Site *site);
/* Whether it is one of a list of statements. */
bool site_is_listed_statement(const Site *site);
/* The nearest such statement that holds the site, or NULL. */
const Site *enclosing_statement(const Site *site);
/* The variable number `skipped` among those declared before `site`, the nearest first, or NULL. */
const Symbol *earlier_variable(const Site *site, uint32_t skipped);

void site_replace(const Site *site, Node *replacement);
/* Puts `nodes` in place of the site, which must be one of a list. */
void site_splice(const Draft *draft, const Site *site, NodeList nodes);

/* A new node with up to two children, which may be NULL. */
Node *draft_node(const Draft *draft, NodeKind kind, const Symbol *name, Node *first, Node *second);
Node *draft_integer(const Draft *draft, int64_t value);
Node *draft_name(const Draft *draft, const Symbol *name);
Node *draft_binary(const Draft *draft, Operator operation, Node *left, Node *right);
Node *draft_copy(const Draft *draft, const Node *node);
/* A test that holds when `test` does not, NaN apart. */
Node *draft_opposite(const Draft *draft, Node *test);
