#pragma once

#include "cli/command.h"

void help_overview(Buffer *out);
void help_for_command(const Command *command, Buffer *out);
/* Such as "-o, --output FILE". */
Text option_synopsis(Arena *arena, const OptionSpec *spec);
