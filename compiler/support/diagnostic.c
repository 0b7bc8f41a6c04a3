#include <utf8proc.h>

#include "compiler/support/compilation.h"

enum { EXCERPT_BYTES = 100 }; /* shown on each side of the caret */

static PRINTF_LIKE(3, 0) void keep_first(Compilation *compilation, Diagnostic diagnostic,
                                         const char *format, va_list arguments) {
    if (compilation->error.kind == DIAGNOSTIC_NONE) {
        diagnostic.message = text_format_list(&compilation->arena, format, arguments);
        compilation->error = diagnostic;
    }
}

bool report_error(Compilation *compilation, DiagnosticKind kind, Span span, const char *format,
                  ...) {
    va_list arguments;
    va_start(arguments, format);
    keep_first(compilation, (Diagnostic){.kind = kind, .span = span}, format, arguments);
    va_end(arguments);
    return false;
}

bool report_invariant(Compilation *compilation, const char *rule, Span span, const char *format,
                      ...) {
    va_list arguments;
    va_start(arguments, format);
    keep_first(compilation, (Diagnostic){.kind = DIAGNOSTIC_INVARIANT, .rule = rule, .span = span},
               format, arguments);
    va_end(arguments);
    return false;
}

void report_warning(Compilation *compilation, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Text message = text_format_list(&compilation->arena, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(&compilation->arena, &compilation->warnings,
                (Diagnostic){.kind = DIAGNOSTIC_WARNING, .span = span, .message = message});
}

static Text line_at(const Source *source, uint32_t number) {
    Text rest = source->text;
    Text line = TEXT("");
    for (uint32_t passed = 0; passed < number; passed++) {
        if (!text_next_piece(&rest, '\n', &line)) {
            return TEXT("");
        }
    }
    return line;
}

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* The caret line copies tabs and pads by display width, so it lines up in any script. */
static void render_excerpt(Text line, size_t caret, Buffer *out) {
    size_t at = caret > EXCERPT_BYTES ? caret - EXCERPT_BYTES : 0;
    while (at < caret && continues_character(line.bytes[at])) {
        at++;
    }
    Buffer padding = {0};
    buffer_append_string(out, "    ");
    while (at < line.length && at < caret + EXCERPT_BYTES) {
        utf8proc_int32_t code_point = 0;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)line.bytes + at,
                                                 (utf8proc_ssize_t)(line.length - at), &code_point);
        bool hidden = size < 0 ||
                      (code_point != '\t' && utf8proc_category(code_point) == UTF8PROC_CATEGORY_CC);
        size_t end = at + (size > 0 ? (size_t)size : 1);
        buffer_append(out, hidden ? TEXT("?") : text_slice(line, at, end));
        if (at < caret) {
            bool single = hidden || code_point == '\t';
            buffer_append_repeated(&padding, code_point == '\t' ? '\t' : ' ',
                                   single ? 1 : (size_t)utf8proc_charwidth(code_point));
        }
        at = end;
    }
    buffer_format(out, "\n    %s^\n", buffer_text(&padding).bytes);
    buffer_destroy(&padding);
}

static const char *const kind_labels[] = {
    [DIAGNOSTIC_NONE] = "error",
    [DIAGNOSTIC_WARNING] = "warning",
    [DIAGNOSTIC_INPUT] = "error",
    [DIAGNOSTIC_REFUSAL] = "refused",
    [DIAGNOSTIC_INVARIANT] = "broken invariant",
    [DIAGNOSTIC_ASSEMBLY] = "assembly error",
    [DIAGNOSTIC_PATCH] = "patch error",
};

void diagnostic_render(const Compilation *compilation, const Diagnostic *diagnostic, Buffer *out) {
    Span span = diagnostic->span;
    const Source *source = span.line && span.file < compilation->sources.count
                               ? &compilation->sources.items[span.file]
                               : NULL;
    Text line = source ? line_at(source, span.line) : TEXT("");
    size_t caret = span.column ? span.column - 1U : 0;
    caret = caret < line.length ? caret : line.length;
    if (source) {
        buffer_format(out, "%s:%u:", source->path.bytes, span.line);
        if (span.column) {
            size_t column = 1;
            for (size_t at = 0; at < caret; at++) {
                column += !continues_character(line.bytes[at]);
            }
            buffer_format(out, "%zu:", column);
        }
        buffer_append_byte(out, ' ');
    }
    buffer_append_string(out, kind_labels[diagnostic->kind]);
    if (diagnostic->rule) {
        buffer_format(out, " [%s]", diagnostic->rule);
    }
    buffer_format(out, ": %.*s\n", TEXT_ARGUMENTS(diagnostic->message));
    if (source && span.column) {
        render_excerpt(line, caret, out);
    }
}
