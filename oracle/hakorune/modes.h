/* Upstream Hakorune's ways of running a program, each as a lane on an unmodified binary. */
#pragma once

#include "oracle/external/external.h"

typedef enum {
    MODE_DEFAULT,
    MODE_NO_OPTIMISER,
    MODE_FAST_VM,
    MODE_MIR_JSON,
    MODE_PROGRAM_JSON,
    /* The rest serve blame, and are in no table. These two give the MIR JSON that was emitted. */
    MODE_EMIT_LOWERED,
    MODE_EMIT_OPTIMISED,
    MODE_PLAN, /* gives the recipe of each outermost loop, one a line */
} Mode;

enum { LANE_MODE_COUNT = MODE_EMIT_LOWERED };

/* Adds a lane for each mode. Fails when `binary` cannot be run, or a lane's name is taken. */
bool hakorune_add_lanes(Arena *arena, LaneTable *table, const char *binary, Text *error);
/* Those of the table's lanes that are upstream's. */
LaneSet hakorune_lanes(const LaneTable *table);

Mode hakorune_mode(const Lane *lane);
/* A lane like `lane`, on the same binary, in another mode. */
Lane hakorune_in_mode(Arena *arena, const Lane *lane, Mode mode);
