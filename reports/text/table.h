/* A table of aligned columns, safe on a terminal. */
#pragma once

#include "compiler/support/text.h"

typedef struct {
    Arena *arena;
    IdList widths;
    VECTOR(const char *) cells;
} Table;

/* Add all the columns first, then the cells row by row. */
void table_add_column(Table *table, Text heading);
void table_add_cell(Table *table, Text text);
/* A table with these headings, separated by commas. */
Table table_with_columns(Arena *arena, const char *headings);
void table_render(const Table *table, Buffer *out);

/* How many columns a line of valid UTF-8 takes in a fixed-width font. */
uint32_t display_width(const char *line);
