/* Whole-file reading and writing. A failure gives a message that names the path and the cause,
 * and sets errno. */
#pragma once

#include "compiler/support/text.h"

/* Refuses a file over LIMIT_FILE_BYTES. `content` is NUL-terminated. */
bool file_read(Arena *arena, const char *path, Text *content, Text *error);
/* The same, but refuses UTF-16 by name. */
bool file_read_text(Arena *arena, const char *path, Text *content, Text *error);

/* Replaces a regular file in one step, so that a failure leaves the old one whole. */
bool file_write(Arena *arena, const char *path, Text content, Text *error);

/* Like `mkdir -p`. */
bool file_make_folders(Arena *arena, const char *path, Text *error);

/* Writes all of `content`, or returns false and sets errno. */
bool file_write_descriptor(int descriptor, Text content);
