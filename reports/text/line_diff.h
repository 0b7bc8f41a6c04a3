/* Aligns the lines of two texts, for showing them side by side. */
#pragma once

#include "compiler/support/text.h"

typedef struct {
    uint32_t number; /* from 1; 0 where this side has no line */
    Text text;       /* with its LF, if it has one */
} DiffLine;

typedef struct {
    DiffLine left;
    DiffLine right;
    bool differs;
} DiffRow;

typedef VECTOR(DiffRow) DiffRowList;

/* Every line of both, in order. Equal lines are a longest common subsequence, unless the part that
 * differs runs to thousands of lines on both sides: then its lines are paired by position. */
DiffRowList line_diff(Arena *arena, Text left, Text right);
