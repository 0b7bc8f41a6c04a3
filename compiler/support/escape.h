/* Makes a program's bytes safe to show. */
#pragma once

#include "compiler/support/text.h"

/* Appends valid UTF-8 in which each control character but LF and tab, each bidirectional override
 * and each invalid byte is spelled out, as in `\x1b`, so that none can act on a terminal. */
void buffer_append_visible(Buffer *buffer, Text text);

/* Appends one word of a command line, quoted for a POSIX shell if it needs that. */
void buffer_append_shell_word(Buffer *buffer, Text word);

bool text_is_utf8(Text text);
