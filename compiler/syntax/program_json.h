/* Upstream's Program JSON v0. */
#pragma once

#include "compiler/syntax/ast.h"

/* Reads the Stage-1 form or the fixture form. Returns a PROGRAM, or NULL after an error that gives
 * the JSON path and the cause. A fixture has no entry until tree_call_entry gives it one. */
Node *program_json_read(Compilation *compilation, Text path, Text bytes);

/* Writes the Stage-1 form of a resolved tree, or refuses by naming what it cannot express. */
bool program_json_write(Compilation *compilation, const Node *program, Buffer *out);
