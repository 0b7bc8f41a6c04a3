/* The fine points of a reduced program that set off one of upstream's bugs, such as where a loop's
 * step stands. They serve the catalogue. They come and go as statements are cut, so the reducer is
 * not held to them, and no signature names them. */
#pragma once

#include "oracle/hakorune/traits.h"

#define TRIGGER_PREFIX "@"

void traits_add_triggers(Traits *traits, const Node *tree);
