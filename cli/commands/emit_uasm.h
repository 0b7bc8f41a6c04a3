/* The `uasm` stage of `emit`. */
#pragma once

#include "cli/command.h"
#include "compiler/mir/mir.h"

/* With a `path` such as X.uasm, writes the text there and its manifest to X.patches.json; on
 * failure nothing new is saved and earlier files stay. With NULL, writes the text to stdout.
 * Returns the exit status. */
int emit_uasm(const Invocation *invocation, const MirModule *module, const char *path);
