/* From argv to an Invocation. */
#pragma once

#include "cli/command.h"

typedef VECTOR(const OptionSpec *) OptionList;

/* All the options of a command, `--help` last. */
OptionList command_options(Arena *arena, const Command *command);

/* `arguments[0]` is the command's last word. On bad usage it prints the cause and returns false. */
bool parse_arguments(Invocation *invocation, int count, char **arguments);

/* Keeps the name that is nearest to a mistyped word. */
typedef struct {
    Text typed;
    const char *best; /* NULL if nothing was near */
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *name);
