/* Assembles Udon Assembly, refusing the literals and labels that Udon's own assembler refuses. */
#pragma once

#include "compiler/udon/program.h"

/* The text is UTF-8, followed by a NUL, and must outlive the program. */
typedef struct {
    Text text;
    /* The Span.file of errors: an index into Compilation.sources, or UDON_NO_FILE. Then an error
     * has no span, and its message starts with the line. */
    uint16_t file;
} UdonSource;

enum { UDON_NO_FILE = UINT16_MAX };

/* Returns NULL after a DIAGNOSTIC_ASSEMBLY error. With a `library`, which may belong to another
 * Compilation and is not changed, the text may name its variables and labels, and its code starts
 * at udon_end_address(library). The time taken does not depend on the library's size. */
UdonProgram *udon_assemble(Compilation *compilation, UdonSource source, const UdonProgram *library);

/* Reports an error of `kind` at a line of the program's text. Returns false. */
PRINTF_LIKE(5, 6)
bool udon_report(Compilation *compilation, const UdonProgram *program, DiagnosticKind kind,
                 uint32_t line, const char *format, ...);
