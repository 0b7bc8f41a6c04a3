/* The context of one compilation: its memory, names, sources and first error. Everything that a
 * stage returns lives in `arena`. A zeroed Compilation is ready for use. */
#pragma once

#include "compiler/support/symbol.h"

/* Lines and columns count from 1; line 0 means no place. Columns count bytes, and saturate. */
typedef struct {
    uint32_t line;
    uint16_t column;
    uint16_t file; /* index into Compilation.sources */
} Span;

typedef struct {
    Text path;
    Text text; /* decoded: valid UTF-8, no BOM, LF for CRLF */
    uint32_t line_count;
} Source;

typedef enum {
    DIAGNOSTIC_NONE,
    DIAGNOSTIC_WARNING,
    DIAGNOSTIC_INPUT,     /* the input is wrong: a compile error, malformed JSON, a limit */
    DIAGNOSTIC_REFUSAL,   /* the program is valid, but a format or a target cannot express it */
    DIAGNOSTIC_INVARIANT, /* a verifier rule failed */
    DIAGNOSTIC_ASSEMBLY,  /* Udon Assembly does not assemble */
    DIAGNOSTIC_PATCH,     /* a heap patch or its manifest does not apply */
} DiagnosticKind;

typedef struct {
    DiagnosticKind kind;
    const char *rule; /* for an invariant, its stable code, such as "M2" */
    Span span;
    Text message;
} Diagnostic;

typedef struct {
    Arena arena;
    /* For tables that die with the stage that made them: mark on entry, rewind on exit. */
    Arena scratch;
    SymbolTable symbols;
    VECTOR(Source) sources;
    Diagnostic error; /* the first one reported */
    VECTOR(Diagnostic) warnings;
} Compilation;

/* Forgets everything, and keeps memory for the next program. */
void compilation_reset(Compilation *compilation);
void compilation_destroy(Compilation *compilation);

static inline const Symbol *intern(Compilation *compilation, Text text) {
    return symbol_intern(&compilation->arena, &compilation->symbols, text);
}

/* Decodes a file as people save them, and adds it. Returns its index, or NO_ID after an error that
 * names the cause: invalid UTF-8, UTF-16 or a limit. `path` and `bytes` are copied. */
uint32_t compilation_add_source(Compilation *compilation, Text path, Text bytes);

/* These keep the first error only, and return false so that a caller can return the result. */
PRINTF_LIKE(4, 5)
bool report_error(Compilation *compilation, DiagnosticKind kind, Span span, const char *format,
                  ...);
PRINTF_LIKE(4, 5)
bool report_invariant(Compilation *compilation, const char *rule, Span span, const char *format,
                      ...);
PRINTF_LIKE(3, 4) void report_warning(Compilation *compilation, Span span, const char *format, ...);

/* Appends "file:line:column: error: message", then the source line and a caret. */
void diagnostic_render(const Compilation *compilation, const Diagnostic *diagnostic, Buffer *out);
