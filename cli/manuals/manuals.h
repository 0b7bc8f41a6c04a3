/* The man page and the shell completions, written from the table of commands. */
#pragma once

#include "compiler/support/text.h"

/* `out` must be in an arena. */
void write_man_page(Buffer *out);
void write_bash_completion(Buffer *out);
void write_zsh_completion(Buffer *out);
void write_fish_completion(Buffer *out);
