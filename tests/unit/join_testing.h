/* Takes a source text to Structured JoinIR, for the tests of both JoinIRs. */
#pragma once

#include "compiler/join/loop/loop.h"
#include "tests/unit/testing.h"

/* Fails the test unless the source compiles and its module verifies. */
JoinModule *lower_text(Compilation *compilation, Text source, bool use_shapes);

/* The `occurrence`-th instruction with this opcode, from 0. */
JoinInstruction *find_join_instruction(const JoinFunction *function, JoinOpcode opcode,
                                       uint32_t occurrence);

/* Checks that `holds` is false because of `rule`, with `place` in the message. */
void assert_breaks_rule(const Compilation *compilation, bool holds, const char *rule,
                        const char *place);
