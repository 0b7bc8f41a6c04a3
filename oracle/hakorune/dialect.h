/* The points on which upstream differs from our language by design, and not by a bug. Each that a
 * program touches is a trait, such as "dialect:missing-key". */
#pragma once

#include "compiler/syntax/resolve.h"
#include "oracle/hakorune/traits.h"

#define DIALECT_PREFIX "dialect:"
/* This row can change only the exit status. */
#define DIALECT_ENTRY_RESULT DIALECT_PREFIX "entry-result"

/* Runs a copy of the program, with room for `steps` of its own, to see the rows that depend on its
 * values. */
void dialect_add_rows(Traits *traits, Compilation *compilation, const Program *program, Text source,
                      uint64_t steps);
