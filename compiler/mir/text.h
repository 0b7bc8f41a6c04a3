/* MIR as text, which parses back to the same module, and as a Graphviz graph. */
#pragma once

#include "compiler/mir/mir.h"

/* Both are safe on MIR that fails the verifier. */
void mir_print(const MirModule *module, Buffer *out);
void mir_print_dot(const MirModule *module, Buffer *out);
/* The block's label, then one line an instruction. */
void mir_print_block(const MirModule *module, const MirFunction *function, MirBlockId block,
                     Buffer *out);

/* Reads MIR text as it is written, and verifies nothing. Returns NULL after an input error. */
MirModule *mir_parse_text(Compilation *compilation, Text path, Text bytes);

/* Reads MIR text, rewrites its legacy instructions to Core-13, and verifies it. Returns NULL after
 * an input error or a broken invariant. */
MirModule *mir_read_text(Compilation *compilation, Text path, Text bytes);
