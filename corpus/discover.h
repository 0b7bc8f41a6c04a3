/* Finds the programs in files and folders. */
#pragma once

#include "compiler/support/text.h"

/* Appends `path` if it is a file, or else the programs below it, sorted bytewise. Hidden entries
 * are passed over, and a folder that links reach twice is read once. Fails, naming the cause, on a
 * path that is missing or unreadable and on a folder with no program. */
bool discover_programs(Arena *arena, Text path, TextList *programs, Text *error);
