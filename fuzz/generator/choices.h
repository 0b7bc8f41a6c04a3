/* The one stream from which the generator and the mutators draw. 0 is always the simplest choice.
 */
#pragma once

#include "compiler/support/random.h"
#include "compiler/support/text.h"

/* With `bytes`, choices are read from them, and are the simplest once they run out. Without, they
 * come from `random`. */
typedef struct {
    Text bytes;
    size_t position;
    Random random;
} Choices;

/* The stream for program `index` of a campaign. It depends on nothing else. */
Choices choices_for_program(uint64_t seed, uint64_t index);

uint32_t choose_from_bytes(Choices *choices, uint32_t bound);

/* In 0 .. bound - 1. */
static inline uint32_t choose(Choices *choices, uint32_t bound) {
    return choices->bytes.bytes ? choose_from_bytes(choices, bound)
                                : random_below(&choices->random, bound);
}

static inline bool one_in(Choices *choices, uint32_t odds) {
    return choose(choices, odds) == odds - 1;
}

static inline bool choices_ran_out(const Choices *choices) {
    return choices->bytes.bytes && choices->position >= choices->bytes.length;
}

uint64_t choose_bits(Choices *choices);

/* Skips to the next boundary in a byte stream. What follows then reads the same bytes even if a
 * change has made what came before a little longer or shorter. */
void choices_align(Choices *choices);
