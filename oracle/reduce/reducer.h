/* Shrinks a program while it stays interesting. Candidates are edits of the syntax tree, so each
 * one parses, and each is lighter than the last, so the search ends. The weights lead different
 * programs toward one canonical form. The same input and test give the same result. */
#pragma once

#include "compiler/syntax/ast.h"

typedef enum {
    CANDIDATE_DULL,
    CANDIDATE_INTERESTING,
    CANDIDATE_STOP, /* not interesting, and no more are wanted: the best so far is the result */
} CandidateVerdict;

typedef struct {
    Text source;
    /* What `source` was printed from; both NULL when the text itself is being cut. */
    Compilation *compilation;
    Node *tree;
} Candidate;

typedef struct {
    CandidateVerdict (*test)(void *context, const Candidate *candidate);
    void *context;
    bool valid_only;           /* a candidate that name resolution rejects is not tested */
    bool canonical;            /* a longer program is better if it needs fewer telling constructs */
    bool keep_main_box;        /* code moves to `Main.main`, never to functions or the top level */
    bool literals_only;        /* only the literals in `root` are simplified */
    uint64_t evaluation_steps; /* for each run that finds an expression's value; 0 runs nothing */
} Reduction;

/* Returns the lightest interesting tree found, renamed, in `result`. `root`, which the caller has
 * found interesting, is not changed. */
Node *reduce_tree(Compilation *result, const Node *root, const Reduction *reduction);

/* For what the tree does not hold: layout, or text that does not parse. Cuts lines, then tokens. */
Text reduce_text(Arena *arena, Text source, const Reduction *reduction);
