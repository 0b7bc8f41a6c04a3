/* What a command gives back: its exit status, its complaints and its results. */
#pragma once

#include <stdio.h>

#include "compiler/support/text.h"

/* The first that applies wins, in the order 3, 1, 2, 4. */
enum {
    EXIT_CLEAN = 0,
    EXIT_DIVERGENCE = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_HARNESS_FAILED = 3,
    EXIT_INCONCLUSIVE = 4,
};

/* Of two statuses, the one that wins. */
int graver_status(int left, int right);

/* Prints "hakodiff: " and one line to stderr, and returns `status`. */
PRINTF_LIKE(2, 3) int complain(int status, const char *format, ...);
/* The status for the last failure to write a file: a full or broken disk is not the user's mistake.
 */
int status_of_write_error(void);
/* Flushes stdout. Returns the errno of its first failure, or 0. */
int stdout_flush(void);
/* Whether a write to stdout has failed, or the next one would, as its pipe has no reader. */
bool stdout_is_lost(void);
void stream_write(FILE *stream, Text text);
/* Writes to `path` in one step, or to stdout if it is NULL or "-". Returns an exit status. */
int write_result(Arena *arena, const char *path, Text content);
