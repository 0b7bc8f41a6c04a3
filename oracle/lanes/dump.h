/* The forms that a program takes on its way through a lane, as text. */
#pragma once

#include "oracle/lanes/build.h"

#define DUMP_FORMS(X)                                                                              \
    X(AST, "ast")                                                                                  \
    X(SHAPES, "shapes")                                                                            \
    X(STRUCTURED, "structured")                                                                    \
    X(NORMALIZED, "normalized")                                                                    \
    X(MIR, "mir")                                                                                  \
    X(BYTECODE, "bytecode")                                                                        \
    X(PROGRAM_JSON, "program-json")                                                                \
    X(MIR_JSON, "mir-json")                                                                        \
    X(DOT, "dot")

#define AS_ENUMERATOR(name, text) DUMP_##name,
typedef enum { DUMP_FORMS(AS_ENUMERATOR) DUMP_FORM_COUNT } DumpForm;
#undef AS_ENUMERATOR

/* DUMP_FORM_COUNT for an unknown name. */
DumpForm dump_form_named(Text name);

/* Builds as far as `form` and appends it. False when the build fails, or the form refuses. */
bool dump_form(Build *build, DumpForm form, const Lane *lane, Buffer *out);
