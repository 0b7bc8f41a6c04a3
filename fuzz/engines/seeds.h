/* What an engine starts from: seeds made from programs, and a dictionary made from the seeds. */
#pragma once

#include "fuzz/engines/targets/target.h"

/* The target's sample, and what it makes of the first `wanted` of `programs` that suit it. A file
 * in the target's own format is taken as it is. */
TextList make_seeds(Arena *arena, const Target *target, const CheckSettings *settings,
                    TextList programs, uint32_t wanted);

/* In the form that both engines read. Empty for a target whose input is not text. */
Text make_dictionary(Arena *arena, const Target *target, TextList seeds);
