/* Mutates text in any of our formats by whole pieces: numbers, words, lines and bracketed groups. A
 * piece gives way to another of its kind, so the result still parses far more often than after a
 * change of bytes, and reaches the verifier and the back ends. */
#pragma once

#include "compiler/support/random.h"
#include "compiler/support/text.h"

/* Appends the mutant to `out`. False if `text` has no piece of the kind that was drawn. */
bool mutate_pieces(Text text, Random *random, Buffer *out);
