/* A file that a worker and an engine's target both map. It gives the target its settings, and gives
 * the worker the counts and the input that is running, so neither engine's output is parsed. */
#pragma once

#include "fuzz/engines/targets/target.h"

#define BOARD_VARIABLE "HAKODIFF_BOARD"
/* With this in its place, the target runs by itself, with the default settings. */
#define TARGET_VARIABLE "HAKODIFF_TARGET"

enum { MOST_BOARD_PASSES = 256 };

typedef struct {
    uint32_t target;
    uint64_t most_inputs;
    LaneSet lanes;
    LaneSet sampled_lanes;
    Budget budget;
    bool alternates_lanes;
    bool gc_stress;
    bool use_shapes;
    uint32_t pass_count;
    MirPassId passes[MOST_BOARD_PASSES];

    /* The target writes these. */
    Tally tally;
    _Atomic uint64_t inputs_begun;
    _Atomic bool is_running; /* stays set when an input fails, however it does */
    _Atomic bool is_over;    /* an input has failed, or the last has run: no more are run */
    uint32_t input_length;
    char input[LONGEST_TARGET_INPUT];
} Board;

/* NULL, with errno, on failure. */
Board *board_create(const char *path, const Work *work, uint32_t target, uint64_t most_inputs);
void board_release(Board *board);

/* In the target. Fills in `work`. NULL if the environment names neither a board nor a target. */
Board *board_attach(Work *work);
/* In the target. Returns whether to run `input`. */
bool board_begin_input(Board *board, Text input);
