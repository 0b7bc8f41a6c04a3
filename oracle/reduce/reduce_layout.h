/* Finds the quirks of layout that a failure needs. A quirk that is taken at every place outlives
 * any edit of the tree, so the tree is reduced under that, and the places are thinned out last. */
#pragma once

#include "compiler/syntax/quirks.h"
#include "oracle/reduce/reducer.h"

typedef uint64_t QuirkSet;

/* Of the places that could take one of `quirks`, those from `first` to before `end` do. A zeroed
 * one is the canonical format. */
typedef struct {
    QuirkSet quirks;
    uint32_t first;
    uint32_t end;
} QuirkPlaces;

Candidate print_with_quirks(Compilation *compilation, Node *tree, QuirkPlaces places);

/* Looks for few quirks that make `tree` interesting when they are taken everywhere. */
bool find_quirks(Compilation *compilation, Node *tree, const Reduction *reduction,
                 QuirkPlaces *found);

/* `tree` must be interesting with `places`, and stays so with the fewer that are left. */
void reduce_quirks(Compilation *compilation, Node *tree, const Reduction *reduction,
                   QuirkPlaces *places);

/* Joined by commas. */
Text quirk_names(Arena *arena, QuirkSet quirks);
