/* One run of the checker's subject in one lane: here, in a process of its own, or as a command. */
#pragma once

#include "oracle/checker.h"

typedef struct {
    const Subject *subject;
    const Lane *lane;
    Budget budget;
    double timeout;
    bool gc_stress;
    const Judgement *so_far; /* NULL for the reference itself */
} Attempt;

typedef struct {
    Outcome outcome; /* with no verdict yet */
    uint64_t steps;
    uint64_t memory;
    bool ran_nothing;
} AttemptResult;

AttemptResult attempt_lane(Checker *checker, Arena *arena, const Attempt *attempt);
