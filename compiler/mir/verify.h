#pragma once

#include "compiler/mir/mir.h"

/* Checks rules M1 to M12. On the first that fails it reports the invariant, with the function, the
 * block and the source line, and returns false. It is safe on any MIR, however broken. */
bool mir_verify(const MirModule *module);

/* The same for MIR that is being imported: legacy instructions are allowed (M9), and Barriers and
 * Safepoints are not required (M11). */
bool mir_verify_imported(const MirModule *module);
