/* Runs each IR as it stands. These are no lanes: they serve blame, by telling whether an IR was
 * already wrong before the next stage took it. */
#pragma once

#include "compiler/join/join.h"
#include "compiler/normal/normal.h"
#include "compiler/runtime/runtime.h"

RunResult structured_evaluate(Runtime *runtime, const JoinModule *module,
                              const RunRequest *request);
RunResult normalized_evaluate(Runtime *runtime, const NormalModule *module,
                              const RunRequest *request);
/* Back ends trust MIR's types. Here a value that its type rules out ends the run as a fault. */
RunResult mir_evaluate(Runtime *runtime, const MirModule *module, const RunRequest *request);
