#include "reports/text/line_diff.h"

enum { MOST_TABLE_CELLS = 4 * 1000 * 1000 };

typedef struct {
    Arena *arena;
    TextList left;
    TextList right;
    uint32_t left_done; /* lines that are already in `rows` */
    uint32_t right_done;
    DiffRowList rows;
} Differ;

static TextList split_lines(Arena *arena, Text text) {
    TextList lines = {0};
    size_t before = text.length;
    for (Text line; text_next_piece(&text, '\n', &line); before = text.length) {
        VECTOR_PUSH(arena, &lines, (Text){line.bytes, before - text.length});
    }
    return lines;
}

static DiffLine take_line(const TextList *lines, uint32_t *done, uint32_t end) {
    if (*done == end) {
        return (DiffLine){0};
    }
    ++*done;
    return (DiffLine){*done, lines->items[*done - 1]};
}

/* Pairs lines by position, until each side has reached its end. */
static void pair_until(Differ *differ, uint32_t left_end, uint32_t right_end) {
    while (differ->left_done < left_end || differ->right_done < right_end) {
        DiffRow row = {take_line(&differ->left, &differ->left_done, left_end),
                       take_line(&differ->right, &differ->right_done, right_end)};
        row.differs = !text_equals(row.left.text, row.right.text);
        VECTOR_PUSH(differ->arena, &differ->rows, row);
    }
}

static bool lines_match(const Differ *differ, uint32_t left, uint32_t right) {
    return text_equals(differ->left.items[left], differ->right.items[right]);
}

/* Aligns `height` left and `width` right lines that both begin at line `start`. */
static void align(Differ *differ, uint32_t start, uint32_t height, uint32_t width) {
    /* Each cell is the length of the longest common subsequence of what follows it. */
    size_t stride = (size_t)width + 1;
    uint16_t *common = ARENA_ARRAY(differ->arena, uint16_t, (height + 1) * stride);
    for (uint32_t row = height; row-- > 0;) {
        for (uint32_t column = width; column-- > 0;) {
            uint16_t *cell = &common[row * stride + column];
            uint16_t skipping = cell[1] > cell[stride] ? cell[1] : cell[stride];
            *cell =
                lines_match(differ, start + row, start + column) ? cell[stride + 1] + 1 : skipping;
        }
    }
    for (uint32_t row = 0, column = 0; row < height && column < width;) {
        const uint16_t *cell = &common[row * stride + column];
        if (lines_match(differ, start + row, start + column)) {
            pair_until(differ, start + row, start + column);
            pair_until(differ, start + ++row, start + ++column);
        } else if (cell[stride] >= cell[1]) {
            row++;
        } else {
            column++;
        }
    }
}

DiffRowList line_diff(Arena *arena, Text left, Text right) {
    Differ differ = {arena, split_lines(arena, left), split_lines(arena, right)};
    uint32_t start = 0;
    uint32_t left_end = differ.left.count;
    uint32_t right_end = differ.right.count;
    while (start < left_end && start < right_end && lines_match(&differ, start, start)) {
        start++;
    }
    while (start < left_end && start < right_end &&
           lines_match(&differ, left_end - 1, right_end - 1)) {
        left_end--;
        right_end--;
    }
    if ((uint64_t)(left_end - start) * (right_end - start) <= MOST_TABLE_CELLS) {
        align(&differ, start, left_end - start, right_end - start);
    }
    pair_until(&differ, left_end, right_end);
    pair_until(&differ, differ.left.count, differ.right.count);
    return differ.rows;
}
