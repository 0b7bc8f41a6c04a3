#include "reports/text/markup.h"

#include <inttypes.h>

#include "compiler/support/escape.h"

typedef struct {
    const char *from;
    const char *to;
} Replacement;

bool text_is_printable_ascii(Text text) {
    size_t at = 0;
    while (at < text.length && text.bytes[at] >= ' ' && text.bytes[at] <= '~') {
        at++;
    }
    return at == text.length;
}

static Text visible(Arena *arena, Text text) {
    if (text_is_printable_ascii(text)) {
        return text_copy(arena, text);
    }
    Buffer out = {.arena = arena};
    buffer_append_visible(&out, text);
    return buffer_text(&out);
}

/* `text` is NUL-terminated, and `starts` holds the first byte of each `from`. */
static const char *replaced(Arena *arena, Text text, const char *starts,
                            const Replacement *replacements) {
    if (!strpbrk(text.bytes, starts)) {
        return text.bytes;
    }
    Buffer out = {.arena = arena};
    for (const char *at = text.bytes; *at;) {
        const Replacement *found = replacements;
        while (found->from && strncmp(at, found->from, strlen(found->from)) != 0) {
            found++;
        }
        size_t length = found->from ? strlen(found->from) : 1 + strcspn(at + 1, starts);
        buffer_append(&out, found->from ? text_of(found->to) : (Text){at, length});
        at += length;
    }
    return buffer_text(&out).bytes;
}

const char *as_line(Arena *arena, Text text) {
    static const Replacement breaks[] = {{"\n", "\\n"}, {"\t", "\\t"}, {0}};
    return replaced(arena, visible(arena, text), "\n\t", breaks);
}

const char *as_markup(Arena *arena, Text text) {
    /* XML cannot hold U+FFFE or U+FFFF in any form. */
    static const Replacement entities[] = {{"&", "&amp;"},
                                           {"<", "&lt;"},
                                           {">", "&gt;"},
                                           {"\"", "&quot;"},
                                           {"\xEF\xBF\xBE", "\\ufffe"},
                                           {"\xEF\xBF\xBF", "\\uffff"},
                                           {0}};
    return replaced(arena, visible(arena, text), "&<>\"\xEF", entities);
}

/* Longer than any run of backticks in `text`, so that nothing in it can close the fence. */
static const char *fence_for(Arena *arena, const char *text, size_t least) {
    size_t length = least;
    for (const char *at = text; (at = strchr(at, '`'));) {
        size_t run = strspn(at, "`");
        length = run >= length ? run + 1 : length;
        at += run;
    }
    Buffer fence = {.arena = arena};
    buffer_append_repeated(&fence, '`', length);
    return buffer_text(&fence).bytes;
}

const char *as_code_span(Arena *arena, Text text) {
    const char *line = text.length ? as_line(arena, text) : " ";
    const char *fence = fence_for(arena, line, 1);
    const char *padding = fence[1] ? " " : "";
    return text_format(arena, "%s%s%s%s%s", fence, padding, line, padding, fence).bytes;
}

const char *as_code_block(Arena *arena, Text text, size_t most_bytes) {
    Text kept = text_clip(text, most_bytes);
    Text shown = visible(arena, kept);
    const char *fence = fence_for(arena, shown.bytes, 3);
    Buffer block = {.arena = arena};
    buffer_format(&block, "%s\n%s%s%s\n\n", fence, shown.bytes,
                  text_ends_with(shown, TEXT("\n")) ? "" : "\n", fence);
    if (kept.length < text.length) {
        buffer_format(&block, "Left out: %s.\n\n",
                      as_count(arena, text.length - kept.length, "more byte"));
    }
    return buffer_text(&block).bytes;
}

const char *as_grouped(Arena *arena, uint64_t number) {
    if (number < 1000) {
        return text_format(arena, "%" PRIu64, number).bytes;
    }
    return text_format(arena, "%s,%03" PRIu64, as_grouped(arena, number / 1000), number % 1000)
        .bytes;
}

const char *as_count(Arena *arena, uint64_t count, const char *noun) {
    return text_format(arena, "%s %s%s", as_grouped(arena, count), noun, count == 1 ? "" : "s")
        .bytes;
}

Text text_join(Arena *arena, const TextList *texts, const char *separator) {
    Buffer joined = {.arena = arena};
    for (uint32_t index = 0; index < texts->count; index++) {
        buffer_append_string(&joined, index ? separator : "");
        buffer_append(&joined, texts->items[index]);
    }
    return buffer_text(&joined);
}

Text text_clip(Text text, size_t most_bytes) {
    if (text.length <= most_bytes) {
        return text;
    }
    while (most_bytes && (text.bytes[most_bytes] & 0xC0) == 0x80) {
        most_bytes--;
    }
    return text_slice(text, 0, most_bytes);
}
