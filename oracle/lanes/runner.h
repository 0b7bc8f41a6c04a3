/* Runs a program in one built-in lane, in this process. */
#pragma once

#include "oracle/lanes/build.h"
#include "oracle/outcome.h"
#include "oracle/uasm_engine.h"

typedef struct Runtime Runtime;

/* What is kept from one run to the next. A zeroed Engines is ready; each is made on first use. */
typedef struct {
    Runtime *runtime;
    UasmEngine *uasm;
    Compilation read_back; /* for a round trip */
} Engines;

void engines_destroy(Engines *engines);

/* A tree that the reference runs in place of the one parsed from the source. */
typedef struct {
    Compilation *compilation;
    const Node *root;
} GivenTree;

/* `tree.root` may be NULL. */
RunResult run_lane(Engines *engines, Build *build, const Lane *lane, GivenTree tree,
                   const RunRequest *request);

/* All of the outcome but its output and verdict. */
Outcome outcome_of_run(Arena *arena, const Build *build, const Lane *lane, const RunResult *result);
