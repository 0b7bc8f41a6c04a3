/* Every command, in the order of the help. */
#pragma once

#include "cli/command.h"

// clang-format off
#define COMMANDS(X)                                                                                \
    X(run) X(check) X(emit) X(verify) X(gen) X(fuzz) X(reduce) X(gate) X(history) X(show) X(sql)   \
    X(annotate) X(export) X(report) X(db_merge) X(corpus_fetch) X(udon_run) X(udon_externs)        \
    X(help)
// clang-format on

#define AS_DECLARATION(name) extern const Command name##_command;
COMMANDS(AS_DECLARATION)
#undef AS_DECLARATION

/* Ends with NULL. */
extern const Command *const all_commands[];

/* The command that `words` start with. Otherwise prints the cause and returns NULL. */
const Command *find_command(Arena *arena, const Text *words, uint32_t count);
