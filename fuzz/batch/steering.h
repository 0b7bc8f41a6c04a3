/* Keeps a common bug from using up a campaign. Checking a program is cheap and reducing it is not,
 * so what steering skips is the reduction of a program that looks like a known finding. It still
 * lets a thinning sample through: the look-alike may be another bug. */
#pragma once

#include "compiler/support/text.h"
#include "oracle/lanes/stage.h"

typedef struct {
    Text signature;
    size_t shortest; /* the length of the best reproducer that was sent */
    uint64_t look_alikes;
    uint64_t let_through;
} KnownFinding;

/* What one worker has found. A zeroed Steering knows nothing. */
typedef struct {
    Arena arena;
    VECTOR(KnownFinding) known;
} Steering;

/* Returns whether the finding is new to this worker, or its reproducer shorter. */
bool steering_learn(Steering *steering, Text signature, size_t reproducer_length);
bool steering_knows(const Steering *steering, Text signature);
/* `signature` is that of the program before it is reduced. */
bool steering_skips(Steering *steering, Text signature, StageKind stage);
