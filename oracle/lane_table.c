#include "oracle/lane_table.h"

#include "compiler/support/escape.h"

enum { SHOWN_BYTES = 60, CONTEXT_BYTES = 20 };

void buffer_append_indented(Buffer *out, Text text, size_t indent) {
    for (Text line; text_next_piece(&text, '\n', &line);) {
        buffer_append_repeated(out, ' ', line.length ? indent : 0);
        buffer_append_visible(out, line);
        buffer_append_byte(out, '\n');
    }
}

static size_t character_start(Text line, size_t at) {
    while (at > 0 && at < line.length && (line.bytes[at] & 0xC0) == 0x80) {
        at--;
    }
    return at < line.length ? at : line.length;
}

/* Of a long line, shows the part around the first byte that differs from `other`. */
static void render_line(Text line, Text other, Buffer *out) {
    if (!line.bytes) {
        buffer_append_string(out, "nothing");
        return;
    }
    size_t same = 0;
    while (same < line.length && same < other.length && line.bytes[same] == other.bytes[same]) {
        same++;
    }
    size_t start =
        same > SHOWN_BYTES - CONTEXT_BYTES ? character_start(line, same - CONTEXT_BYTES) : 0;
    size_t end = character_start(line, start + SHOWN_BYTES);
    buffer_append_string(out, start ? "...\"" : "\"");
    buffer_append_visible(out, text_slice(line, start, end));
    buffer_append_string(out, end < line.length ? "\"..." : "\"");
}

static void render_difference(const Outcome *expected, const Outcome *outcome, Buffer *out) {
    Text wanted;
    Text got;
    uint32_t number = first_differing_line(expected->output, outcome->output, &wanted, &got);
    if (number) {
        buffer_format(out, "; output line %u is ", number);
        render_line(got, wanted, out);
        buffer_append_string(out, ", not ");
        render_line(wanted, got, out);
    }
}

static bool is_first_with_message(const OutcomeList *outcomes, uint32_t index) {
    for (uint32_t earlier = 0; earlier < index; earlier++) {
        if (verdict_is_failure(outcomes->items[earlier].verdict) &&
            text_equals(outcomes->items[earlier].message, outcomes->items[index].message)) {
            return false;
        }
    }
    return true;
}

static void render_row(const Outcome *outcome, const char *verdict, int width, Buffer *out) {
    Arena arena = {0};
    buffer_append_visible(out, text_format(&arena, "  %-*.*s  %-9s  %s", width,
                                           TEXT_ARGUMENTS(outcome->lane), verdict,
                                           outcome_summary(&arena, outcome).bytes));
    arena_destroy(&arena);
}

void lane_table_render(const Outcome *expected, const OutcomeList *outcomes, Buffer *out) {
    size_t width = expected->lane.length;
    for (uint32_t index = 0; index < outcomes->count; index++) {
        size_t length = outcomes->items[index].lane.length;
        width = length > width ? length : width;
    }
    render_row(expected, "expected", (int)width, out);
    buffer_append_byte(out, '\n');
    for (uint32_t index = 0; index < outcomes->count; index++) {
        const Outcome *outcome = &outcomes->items[index];
        if (text_equals(outcome->lane, expected->lane)) {
            continue;
        }
        render_row(outcome, verdict_name(outcome->verdict), (int)width, out);
        if (outcome->verdict == VERDICT_WRONG) {
            render_difference(expected, outcome, out);
        }
        buffer_append_byte(out, '\n');
    }
    for (uint32_t index = 0; index < outcomes->count; index++) {
        if (verdict_is_failure(outcomes->items[index].verdict) &&
            is_first_with_message(outcomes, index)) {
            buffer_append_indented(out, outcomes->items[index].message, 4);
        }
    }
}
