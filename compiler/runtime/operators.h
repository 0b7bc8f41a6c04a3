#pragma once

#include "compiler/runtime/state.h"

/* The language's `==`. It adds the bytes that it compares to the steps; the next charge may fail.
 */
bool values_equal(Runtime *runtime, Value left, Value right);
