/* Normalized JoinIR: flat, closed functions that pass an environment and end in tail calls. */
#pragma once

#include "compiler/join/join.h"

typedef struct NormalModule NormalModule;

/* Leaves `structured` unchanged. */
NormalModule *normalize(const JoinModule *structured);
/* Reports the first broken invariant and returns false. Rule N6 compares with `structured`. */
bool normal_verify(const NormalModule *module, const JoinModule *structured);
void normal_print(const NormalModule *module, Buffer *out);
MirModule *normal_to_mir(const NormalModule *module);
