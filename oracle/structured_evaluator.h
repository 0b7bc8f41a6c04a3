/* Runs Structured JoinIR as it stands. It is no lane: it serves blame, by telling a fault made
 * before the routes fork from one made after. */
#pragma once

#include "compiler/join/join.h"
#include "compiler/runtime/runtime.h"

RunResult structured_evaluate(Runtime *runtime, const JoinModule *module,
                              const RunRequest *request);
