/* Upstream exits with 1 on nearly every failure, as a program may too, so its stderr decides. */
#pragma once

#include "oracle/external/external.h"

/* The code of a run that printed the right output, and ended normally with another status. */
#define WRONG_STATUS "status"
#define PARSE_ERROR "parse error"

/* The outcome's code names the symptom, with no number, path or name of the program in it. */
Outcome hakorune_outcome(const ExternalRun *run, const ProcessResult *result);
/* The recipes that its planner's trace names, one a line. */
Text hakorune_recipes(Arena *arena, Text trace);
