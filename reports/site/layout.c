/* A layered layout in one pass. A box's row is its longest distance from the entry, leaving out
 * back edges. An edge gets a narrow slot of its own in each row that it passes. Row by row, each
 * slot wishes to be below what leads to it, and neighbours that collide share the displacement. */
#include "reports/site/layout.h"

#include <math.h>
#include <stdlib.h>

enum { COLUMN_GAP = 22, MARGIN = 12 };

typedef struct {
    uint32_t box; /* or NO_ID for the slot of `edge` */
    uint32_t edge;
    double width;
    double x; /* of its middle: wished for, then granted */
} Slot;

typedef VECTOR(Slot) SlotList;

typedef struct {
    Arena *arena;
    Layout *layout;
    uint32_t *rows; /* of each box */
    uint32_t row_count;
} Arranger;

typedef enum { UNVISITED, ON_PATH, FINISHED } Visit;

/* Finds the back edges, and lists the boxes in postorder. Callers keep the graph small. */
static void visit(Arranger *arranger, uint32_t box, Visit *visits, IdList *postorder) {
    visits[box] = ON_PATH;
    for (uint32_t index = 0; index < arranger->layout->edges.count; index++) {
        LayoutEdge *edge = &arranger->layout->edges.items[index];
        if (edge->from == box) {
            edge->goes_back = visits[edge->to] == ON_PATH;
            if (visits[edge->to] == UNVISITED) {
                visit(arranger, edge->to, visits, postorder);
            }
        }
    }
    visits[box] = FINISHED;
    VECTOR_PUSH(arranger->arena, postorder, box);
}

static void assign_rows(Arranger *arranger) {
    const Layout *layout = arranger->layout;
    Visit *visits = ARENA_ARRAY(arranger->arena, Visit, layout->boxes.count);
    IdList postorder = {0};
    for (uint32_t box = 0; box < layout->boxes.count; box++) {
        if (visits[box] == UNVISITED) {
            visit(arranger, box, visits, &postorder);
        }
    }
    uint32_t *rows = arranger->rows;
    while (postorder.count) {
        uint32_t box = VECTOR_POP(&postorder);
        arranger->row_count = rows[box] < arranger->row_count ? arranger->row_count : rows[box] + 1;
        for (uint32_t index = 0; index < layout->edges.count; index++) {
            const LayoutEdge *edge = &layout->edges.items[index];
            if (edge->from == box && !edge->goes_back && rows[edge->to] <= rows[box]) {
                rows[edge->to] = rows[box] + 1;
            }
        }
    }
}

static double wish_of_box(const Layout *layout, uint32_t box) {
    double sum = 0;
    uint32_t count = 0;
    for (uint32_t index = 0; index < layout->edges.count; index++) {
        const LayoutEdge *edge = &layout->edges.items[index];
        if (edge->to == box && !edge->goes_back) {
            sum += VECTOR_LAST(&edge->route).x;
            count++;
        }
    }
    return count ? sum / count : 0;
}

static bool passes_row(const Arranger *arranger, const LayoutEdge *edge, uint32_t row) {
    uint32_t from = arranger->rows[edge->from];
    uint32_t to = arranger->rows[edge->to];
    return edge->goes_back ? to <= row && row <= from : from < row && row < to;
}

static int compare_slots(const void *left_item, const void *right_item) {
    const Slot *left = left_item;
    const Slot *right = right_item;
    if (left->x != right->x) {
        return left->x < right->x ? -1 : 1;
    }
    if (left->edge != right->edge) {
        return left->edge < right->edge ? -1 : 1;
    }
    return left->box < right->box ? -1 : left->box > right->box;
}

static SlotList slots_of_row(const Arranger *arranger, uint32_t row) {
    const Layout *layout = arranger->layout;
    SlotList slots = {0};
    for (uint32_t box = 0; box < layout->boxes.count; box++) {
        if (arranger->rows[box] == row) {
            VECTOR_PUSH(
                arranger->arena, &slots,
                (Slot){box, NO_ID, layout->boxes.items[box].width, wish_of_box(layout, box)});
        }
    }
    for (uint32_t index = 0; index < layout->edges.count; index++) {
        const LayoutEdge *edge = &layout->edges.items[index];
        if (passes_row(arranger, edge, row)) {
            /* A back edge starts left of its target, the side on which a loop's body lies. */
            double wish = edge->route.count
                              ? VECTOR_LAST(&edge->route).x
                              : wish_of_box(layout, edge->to) -
                                    layout->boxes.items[edge->to].width / 2 - COLUMN_GAP;
            VECTOR_PUSH(arranger->arena, &slots, (Slot){NO_ID, index, 0, wish});
        }
    }
    if (slots.count) {
        qsort(slots.items, slots.count, sizeof *slots.items, compare_slots);
    }
    return slots;
}

/* The nearest places to the wishes that keep the slots in order and apart: a run of slots that
 * collide is packed, and shifted by the mean of what its members wish. */
static void separate(Arena *arena, const SlotList *slots) {
    typedef struct {
        double sum;
        uint32_t count;
    } Run;
    VECTOR(Run) runs = {0};
    double packed = 0;
    for (uint32_t index = 0; index < slots->count; index++) {
        Slot *slot = &slots->items[index];
        Run run = {slot->x - (packed + slot->width / 2), 1};
        slot->x = packed + slot->width / 2;
        packed += slot->width + COLUMN_GAP;
        while (runs.count &&
               VECTOR_LAST(&runs).sum / VECTOR_LAST(&runs).count > run.sum / run.count) {
            Run earlier = VECTOR_POP(&runs);
            run = (Run){run.sum + earlier.sum, run.count + earlier.count};
        }
        VECTOR_PUSH(arena, &runs, run);
    }
    Slot *slot = slots->items;
    for (const Run *run = runs.items; run != runs.items + runs.count; run++) {
        for (uint32_t member = 0; member < run->count; member++) {
            slot++->x += run->sum / run->count;
        }
    }
}

static void add_piece(Arena *arena, LayoutEdge *edge, double x, double from_y, double to_y) {
    VECTOR_PUSH(arena, &edge->route, (Point){x, from_y});
    VECTOR_PUSH(arena, &edge->route, (Point){x, to_y});
}

/* Routes grow downwards, so a back edge's is built from its target to its source. */
static double place_row(Arranger *arranger, uint32_t row, double top) {
    Layout *layout = arranger->layout;
    SlotList slots = slots_of_row(arranger, row);
    separate(arranger->arena, &slots);
    double bottom = top;
    for (const Slot *slot = slots.items; slot != slots.items + slots.count; slot++) {
        if (slot->box != NO_ID) {
            layout->boxes.items[slot->box].corner = (Point){slot->x - slot->width / 2, top};
            bottom = fmax(bottom, top + layout->boxes.items[slot->box].height);
        }
    }
    for (const Slot *slot = slots.items; slot != slots.items + slots.count; slot++) {
        if (slot->box == NO_ID) {
            add_piece(arranger->arena, &layout->edges.items[slot->edge], slot->x, top, bottom);
        }
    }
    for (uint32_t index = 0; index < layout->edges.count; index++) {
        LayoutEdge *edge = &layout->edges.items[index];
        const LayoutBox *box = &layout->boxes.items[edge->from];
        if (arranger->rows[edge->from] == row) {
            double leaves = top + box->height;
            add_piece(arranger->arena, edge, box->corner.x + box->width * edge->port,
                      edge->goes_back ? bottom : leaves, edge->goes_back ? leaves : bottom);
        }
    }
    return bottom;
}

static void finish_route(Arranger *arranger, LayoutEdge *edge) {
    Point *points = edge->route.items;
    for (uint32_t low = 0, high = edge->route.count - 1; edge->goes_back && low < high;
         low++, high--) {
        Point swapped = points[low];
        points[low] = points[high];
        points[high] = swapped;
    }
    const LayoutBox *target = &arranger->layout->boxes.items[edge->to];
    double inset = edge->goes_back ? target->width * 0.1 : target->width * 0.25;
    double x = fmin(fmax(VECTOR_LAST(&edge->route).x, target->corner.x + inset),
                    target->corner.x + target->width - inset);
    add_piece(arranger->arena, edge, x, target->corner.y, target->corner.y);
}

/* Moves everything right of the margin, and measures the width. */
static void fit(Layout *layout) {
    double left = INFINITY;
    double right = -INFINITY;
    for (uint32_t index = 0; index < layout->boxes.count; index++) {
        const LayoutBox *box = &layout->boxes.items[index];
        left = fmin(left, box->corner.x);
        right = fmax(right, box->corner.x + box->width);
    }
    for (uint32_t index = 0; index < layout->edges.count; index++) {
        for (uint32_t at = 0; at < layout->edges.items[index].route.count; at++) {
            left = fmin(left, layout->edges.items[index].route.items[at].x);
            right = fmax(right, layout->edges.items[index].route.items[at].x);
        }
    }
    for (uint32_t index = 0; index < layout->boxes.count; index++) {
        layout->boxes.items[index].corner.x += MARGIN - left;
    }
    for (uint32_t index = 0; index < layout->edges.count; index++) {
        for (uint32_t at = 0; at < layout->edges.items[index].route.count; at++) {
            layout->edges.items[index].route.items[at].x += MARGIN - left;
        }
    }
    layout->size.x = right - left + 2 * MARGIN;
}

void layout_arrange(Arena *arena, Layout *layout) {
    Arranger arranger = {arena, layout, ARENA_ARRAY(arena, uint32_t, layout->boxes.count)};
    assign_rows(&arranger);
    double top = LAYOUT_ROW_GAP / 2.0;
    for (uint32_t row = 0; row < arranger.row_count; row++) {
        top = place_row(&arranger, row, top) + LAYOUT_ROW_GAP;
    }
    layout->size.y = top - LAYOUT_ROW_GAP / 2.0;
    for (uint32_t index = 0; index < layout->edges.count; index++) {
        finish_route(&arranger, &layout->edges.items[index]);
    }
    fit(layout);
}
