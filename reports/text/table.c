#include "reports/text/table.h"

#include <utf8proc.h>

#include "reports/text/markup.h"

/* A longer cell pushes its own row along, and not the whole column. */
enum { WIDEST_COLUMN = 60, GAP = 2 };

uint32_t display_width(const char *line) {
    uint32_t width = 0;
    for (const utf8proc_uint8_t *at = (const utf8proc_uint8_t *)line; *at;) {
        utf8proc_int32_t code_point = *at;
        at += code_point < 0x80 ? 1 : utf8proc_iterate(at, -1, &code_point);
        width += code_point < 0x80 ? 1 : (uint32_t)utf8proc_charwidth(code_point);
    }
    return width;
}

void table_add_column(Table *table, Text heading) {
    VECTOR_PUSH(table->arena, &table->widths, 0);
    table_add_cell(table, heading);
}

void table_add_cell(Table *table, Text text) {
    const char *cell = as_line(table->arena, text);
    uint32_t width = display_width(cell);
    uint32_t *widest = &table->widths.items[table->cells.count % table->widths.count];
    if (width > *widest && width <= WIDEST_COLUMN) {
        *widest = width;
    }
    VECTOR_PUSH(table->arena, &table->cells, cell);
}

Table table_with_columns(Arena *arena, const char *headings) {
    Table table = {.arena = arena};
    Text rest = text_of(headings);
    for (Text heading; text_next_piece(&rest, ',', &heading);) {
        table_add_column(&table, heading);
    }
    return table;
}

void table_render(const Table *table, Buffer *out) {
    size_t owed = 0; /* spaces, written only once something follows them */
    for (uint32_t index = 0; index < table->cells.count; index++) {
        const char *cell = table->cells.items[index];
        uint32_t column = index % table->widths.count;
        if (*cell) {
            buffer_append_repeated(out, ' ', owed);
            buffer_append_string(out, cell);
            owed = 0;
        }
        uint32_t width = display_width(cell);
        owed +=
            GAP + (width < table->widths.items[column] ? table->widths.items[column] - width : 0);
        if (column + 1 == table->widths.count) {
            buffer_append_byte(out, '\n');
            owed = 0;
        }
    }
}
