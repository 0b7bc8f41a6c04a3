/* Reduction under a user's own test. As with C-Reduce, the test runs in a scratch folder that holds
 * the candidate under the original's name, and exits 0 if it is interesting. */
#pragma once

#include "oracle/lanes/input.h"

typedef struct {
    Input input;
    TextList words; /* with `{}` for the candidate */
    double timeout; /* of one test */
    void (*progress)(void *context, uint64_t tests, Text best);
    void *context;
} CommandReduction;

/* After an interrupt, `reduced` is the best so far. Fails if the original is not interesting, or
 * the test cannot be run. */
bool reduce_by_command(Arena *arena, const CommandReduction *request, Text *reduced, Text *error);
