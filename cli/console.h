/* Results on stdout and progress on stderr, kept from running into each other. */
#pragma once

#include "cli/output.h"

typedef enum { COLOUR_GOOD, COLOUR_DOUBTFUL, COLOUR_BAD } Colour;

/* Coloured only if stdout is a terminal and NO_COLOR is not set. */
void buffer_append_coloured(Buffer *out, Colour colour, const char *word);

/* A zeroed Console has shown nothing. */
typedef struct {
    bool status_showing;
    double last_status; /* in the caller's seconds */
} Console;

/* Whether it is time for another status: often on a terminal, and now and then in a log. */
bool console_wants_status(const Console *console, double seconds);
/* On a terminal, replaces the last one. */
void console_status(Console *console, double seconds, Text line);
/* Takes the status line away. */
void console_clear(Console *console);
/* Clears, writes and flushes. Once stdout has failed the run is cut short, and nothing is said of
 * it. */
void console_write(Console *console, FILE *stream, Text text);
