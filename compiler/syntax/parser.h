/* Source text to a syntax tree. */
#pragma once

#include "compiler/syntax/ast.h"

/* Parses `bytes`, the content of `path`, with the modules that it imports. The result is one
 * PROGRAM that stands alone: imports are merged and their aliases replaced. With an empty `path`
 * no file is opened, and imports resolve to nothing. Returns NULL after a compile error. */
Node *parse_program(Compilation *compilation, Text path, Text bytes);
