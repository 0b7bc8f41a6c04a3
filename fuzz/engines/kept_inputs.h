/* The inputs of one target that are kept from night to night: a folder of files, each named for a
 * hash of its content, so that workers, engines and machines can share or merge it. */
#pragma once

#include "compiler/support/text.h"

/* The paths of its files, sorted. None if there is no such folder. */
TextList inputs_list(Arena *arena, Text folder);
Text input_path(Arena *arena, Text folder, Text input);
/* Does nothing if it is there already, or is empty. */
bool input_keep(Arena *arena, Text folder, Text input, Text *error);
/* Keeps each file of the folder `from`. */
bool inputs_keep_all(Arena *arena, Text folder, Text from, Text *error);
