/* Runs either form of JoinIR as it stands. These are no lanes: they serve blame, by telling a fault
 * in a form from one in the way that it is taken to MIR. */
#pragma once

#include "compiler/join/join.h"
#include "compiler/normal/normal.h"
#include "compiler/runtime/runtime.h"

RunResult structured_evaluate(Runtime *runtime, const JoinModule *module,
                              const RunRequest *request);
RunResult normalized_evaluate(Runtime *runtime, const NormalModule *module,
                              const RunRequest *request);
