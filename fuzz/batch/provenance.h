/* What a run records of where it ran: the commit, the branch and each lane's binary. */
#pragma once

#include "oracle/checker.h"
#include "reports/store.h"

/* Asks git, in the working directory, for what `run` does not yet hold. Outside a repository, or
 * without git, that stays empty. */
void provenance_add_commit(Arena *arena, RunDescription *run);

/* The hash of what git calls `revision`, such as a tag; failing that, `revision` itself. */
Text provenance_resolve_commit(Arena *arena, Text revision);

void provenance_add_lanes(Arena *arena, const CheckSettings *settings, RunDescription *run);
