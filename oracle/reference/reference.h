/* The reference interpreter: the language, executed on the syntax tree. It finds names by itself
 * and uses no lowering. The tree must be one that name resolution would accept. */
#pragma once

#include "compiler/runtime/runtime.h"
#include "compiler/syntax/ast.h"

/* Begins a run on `runtime`. A step is a node visited, or a built-in's charge. */
RunResult reference_run(Runtime *runtime, Compilation *compilation, const Node *program,
                        const RunRequest *request);
