/* A divergence as plain text that is safe on a terminal. */
#pragma once

#include "oracle/outcome.h"

/* Appends a row a lane, indented: its verdict, how it ended, and the first line of its output that
 * differs from `expected`. Then come the messages of the lanes that failed, each once. */
void lane_table_render(const Outcome *expected, const OutcomeList *outcomes, Buffer *out);

/* Appends each line of `text` after `indent` spaces, made visible, with a final LF. */
void buffer_append_indented(Buffer *out, Text text, size_t indent);
