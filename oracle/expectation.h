/* NAME.out and NAME.exit beside a program: the stdout and status expected of `run`. */
#pragma once

#include "oracle/lanes/input.h"
#include "oracle/outcome.h"

typedef struct {
    bool present; /* either file is */
    bool has_output;
    Text output; /* as it is in the file */
    int status;
} Expectation;

/* Fails on a file that is there but cannot be read or understood. */
bool expectation_load(Arena *arena, const Input *input, Expectation *expectation, Text *error);

/* The expectation as a lane's outcome. What an editor does to a file (a BOM, CRLF throughout, no
 * final newline) is undone, unless `reference` really prints it. */
Outcome expectation_outcome(Arena *arena, const Expectation *expectation, const Outcome *reference);
