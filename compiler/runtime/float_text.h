#pragma once

#include "compiler/support/text.h"

/* Appends the language's text of a Float: the fewest digits that read back as the same value. */
void buffer_append_float(Buffer *buffer, double value);
