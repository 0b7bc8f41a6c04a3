/* Upstream rewrites a source as text before it parses it, so the layout can matter to it. */
#pragma once

#include "compiler/support/text.h"

/* The code of a run that failed to compile only because of the program's layout. */
#define WRONG_BY_LAYOUT "rejects the layout"

/* The program in our canonical format. Empty if it is in that already, if it does not parse, or if
 * it may import a module. */
Text in_usual_layout(Arena *arena, Text source);
