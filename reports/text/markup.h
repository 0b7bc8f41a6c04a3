/* Turns any bytes into text that stays text: on a terminal, in HTML or XML, and in Markdown.
 * Control characters and invalid UTF-8 are spelled out, so the results hold no NUL. */
#pragma once

#include "compiler/support/text.h"

/* Most texts are, and need little or no escaping. */
bool text_is_printable_ascii(Text text);

/* On one line: LF and tab are spelled out too. */
const char *as_line(Arena *arena, Text text);
/* For the content of an element, or an attribute in double quotes. */
const char *as_markup(Arena *arena, Text text);
/* A Markdown code span, for use outside tables. */
const char *as_code_span(Arena *arena, Text text);
/* A fenced Markdown block and an empty line. Text past `most_bytes` is left out, with a note. */
const char *as_code_block(Arena *arena, Text text, size_t most_bytes);

/* With commas, as in 1,234,567. */
const char *as_grouped(Arena *arena, uint64_t number);
/* Such as "1 run" or "1,200 runs". */
const char *as_count(Arena *arena, uint64_t count, const char *noun);
Text text_join(Arena *arena, const TextList *texts, const char *separator);
/* At most `most_bytes` from the start, not ending inside a character. */
Text text_clip(Text text, size_t most_bytes);
