/* Two texts side by side. Long stretches of equal lines are folded, and within a changed line the
 * part that differs is marked. */
#include "reports/site/pages.h"
#include "reports/text/line_diff.h"

enum { CONTEXT_ROWS = 8, MOST_ROWS = 1000, MOST_PART_BYTES = 600 };

static bool continues_character(Text text, size_t at) {
    return at < text.length && (text.bytes[at] & 0xC0) == 0x80;
}

static const char *as_start(Arena *arena, Text text) {
    Text kept = text_clip(text, MOST_PART_BYTES);
    return text_format(arena, "%s%s", as_markup(arena, kept), kept.length < text.length ? "…" : "")
        .bytes;
}

static const char *as_end(Arena *arena, Text text) {
    size_t start =
        text.length > MOST_PART_BYTES ? text_clip(text, text.length - MOST_PART_BYTES).length : 0;
    return text_format(arena, "%s%s", start ? "…" : "",
                       as_markup(arena, text_slice(text, start, text.length)))
        .bytes;
}

static Text without_line_feed(Text line) {
    return text_slice(line, 0, line.length - text_ends_with(line, TEXT("\n")));
}

static void render_changed_text(Text text, Text other, Buffer *out) {
    size_t start = 0;
    while (start < text.length && start < other.length && text.bytes[start] == other.bytes[start]) {
        start++;
    }
    size_t end = text.length;
    for (size_t other_end = other.length;
         end > start && other_end > start && text.bytes[end - 1] == other.bytes[other_end - 1];
         other_end--) {
        end--;
    }
    start = text_clip(text, start).length;
    while (continues_character(text, end)) {
        end++;
    }
    buffer_format(out, "%s<mark>%s</mark>%s", as_end(out->arena, text_slice(text, 0, start)),
                  as_start(out->arena, text_slice(text, start, end)),
                  as_start(out->arena, text_slice(text, end, text.length)));
}

static void render_side(DiffLine line, DiffLine other, const char *kind, Buffer *out) {
    if (!line.number) {
        buffer_append_string(out, "<td class=\"number\"></td><td class=\"absent\"></td>");
        return;
    }
    buffer_format(out, "<td class=\"number\">%u</td><td class=\"%s\">", line.number, kind);
    Text text = without_line_feed(line.text);
    if (*kind && other.number) {
        render_changed_text(text, without_line_feed(other.text), out);
    } else {
        buffer_append_string(out, as_start(out->arena, text));
    }
    buffer_format(out, "%s</td>",
                  *kind && text.length == line.text.length ? " <i>no final newline</i>" : "");
}

static bool is_near_change(const DiffRowList *rows, uint32_t index) {
    uint32_t first = index > CONTEXT_ROWS ? index - CONTEXT_ROWS : 0;
    for (uint32_t at = first; at < rows->count && at <= index + CONTEXT_ROWS; at++) {
        if (rows->items[at].differs) {
            return true;
        }
    }
    return false;
}

static void render_fold(uint32_t count, const char *noun, Buffer *out) {
    if (count) {
        buffer_format(out, "<tr class=\"fold\"><td colspan=\"4\">%s</td></tr>\n",
                      as_count(out->arena, count, noun));
    }
}

void diff_render(DiffSide left, DiffSide right, Buffer *out) {
    DiffRowList rows = line_diff(out->arena, left.text, right.text);
    buffer_format(out,
                  "<div class=\"card scroll\"><table class=\"diff\"><colgroup><col><col><col><col>"
                  "</colgroup><thead><tr><th colspan=\"2\">%s</th><th colspan=\"2\">%s</th></tr>"
                  "</thead><tbody>\n",
                  as_markup(out->arena, left.title), as_markup(out->arena, right.title));
    uint32_t folded = 0;
    uint32_t index = 0;
    for (uint32_t shown = 0; index < rows.count && shown < MOST_ROWS; index++) {
        const DiffRow *row = &rows.items[index];
        if (index >= CONTEXT_ROWS && !is_near_change(&rows, index)) {
            folded++;
            continue;
        }
        render_fold(folded, "equal line", out);
        folded = 0;
        shown++;
        buffer_append_string(out, "<tr>");
        render_side(row->left, row->right, row->differs ? "good" : "", out);
        render_side(row->right, row->left, row->differs ? "bad" : "", out);
        buffer_append_string(out, "</tr>\n");
    }
    render_fold(folded, "equal line", out);
    render_fold(rows.count - index, "more line", out);
    if (rows.count == 0) {
        buffer_append_string(out,
                             "<tr class=\"fold\"><td colspan=\"4\">both are empty</td></tr>\n");
    }
    buffer_append_string(out, "</tbody></table></div>\n");
}
