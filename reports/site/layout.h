/* Lays out a small directed graph in rows, top to bottom, so that no two boxes overlap and no edge
 * passes through a box. */
#pragma once

#include "compiler/support/vector.h"

#include <stdbool.h>

typedef struct {
    double x;
    double y;
} Point;

typedef struct {
    double width; /* given */
    double height;
    Point corner; /* top left */
} LayoutBox;

typedef struct {
    uint32_t from; /* given */
    uint32_t to;
    double port;    /* given: where it leaves the bottom of `from`, as a share of the width */
    bool goes_back; /* it closes a loop */
    /* The ends of vertical pieces, in pairs. Each is joined to the next in a gap between rows. */
    VECTOR(Point) route;
} LayoutEdge;

typedef struct {
    VECTOR(LayoutBox) boxes; /* the first is the entry */
    VECTOR(LayoutEdge) edges;
    Point size;
} Layout;

enum { LAYOUT_ROW_GAP = 44 };

void layout_arrange(Arena *arena, Layout *layout);
