/* Finds the instrumented build, which holds the engines' targets and a `hakodiff` of its own. Only
 * that one can see what a sanitizer sees, so it is the one that runs the campaign. */
#pragma once

#include "fuzz/engines/engine.h"

/* The folder beside an installed command, or in a build folder, where it is first brought up to
 * date. A failure says what to run or install. */
bool engines_find_home(Arena *arena, const FuzzEngine *engine, Text *home, Text *error);

/* Returns true at once in the instrumented command. Any other is replaced by it, and given
 * `arguments`. */
bool engines_enter_home(Arena *arena, Text home, TextList arguments, Text *error);
