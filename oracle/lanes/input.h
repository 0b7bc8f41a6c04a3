/* A program as it is given, in any of the formats that we read. */
#pragma once

#include "compiler/support/text.h"

typedef enum {
    FORMAT_HAKO,
    FORMAT_PROGRAM_JSON,
    FORMAT_MIR_JSON,
    FORMAT_MIR_TEXT,
    FORMAT_COUNT
} Format;

typedef struct {
    Text path; /* empty for a program that is in no file */
    Text source;
    Format format;
    /* With `arguments`, a JSON array, the program is a call of `entry` (if empty, of the first). */
    Text entry;
    Text arguments;
} Input;

const char *format_suffix(Format format);
/* FORMAT_COUNT if the name has none of the suffixes. */
Format format_of_name(Text name);

static inline bool format_is_mir(Format format) {
    return format == FORMAT_MIR_JSON || format == FORMAT_MIR_TEXT;
}

static inline bool format_is_json(Format format) {
    return format == FORMAT_PROGRAM_JSON || format == FORMAT_MIR_JSON;
}

/* Reads the file at `input->path`. One with an unknown suffix is taken for source. */
bool input_load(Arena *arena, Input *input, Text *error);
