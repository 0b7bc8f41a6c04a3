#include "compiler/support/compilation.h"

#include <utf8proc.h>

#include "compiler/support/limits.h"

void compilation_reset(Compilation *compilation) {
    arena_reset(&compilation->arena);
    arena_reset(&compilation->scratch);
    *compilation = (Compilation){.arena = compilation->arena, .scratch = compilation->scratch};
}

void compilation_destroy(Compilation *compilation) {
    arena_destroy(&compilation->arena);
    arena_destroy(&compilation->scratch);
    *compilation = (Compilation){0};
}

static bool looks_like_utf16(Text bytes) {
    return text_has_utf16_mark(bytes) ||
           (bytes.length >= 4 && ((!bytes.bytes[1] && !bytes.bytes[3] && bytes.bytes[0]) ||
                                  (!bytes.bytes[0] && !bytes.bytes[2] && bytes.bytes[1])));
}

/* Stops at the first invalid byte, so that `source` then ends where the caret belongs. */
static bool decode(Arena *arena, Text bytes, Source *source, size_t *last_line_start) {
    char *decoded = arena_take(arena, bytes.length + 1);
    size_t length = 0;
    size_t at = bytes.length - text_without_mark(bytes).length;
    while (at < bytes.length) {
        char byte = bytes.bytes[at];
        if (byte & 0x80) {
            utf8proc_int32_t code_point = 0;
            utf8proc_ssize_t size =
                utf8proc_iterate((const utf8proc_uint8_t *)bytes.bytes + at,
                                 (utf8proc_ssize_t)(bytes.length - at), &code_point);
            if (size < 0) {
                break;
            }
            memcpy(decoded + length, bytes.bytes + at, (size_t)size);
            length += (size_t)size;
            at += (size_t)size;
            continue;
        }
        at++;
        if (byte == '\r' && at < bytes.length && bytes.bytes[at] == '\n') {
            continue;
        }
        decoded[length++] = byte;
        if (byte == '\n') {
            source->line_count++;
            *last_line_start = length;
        }
    }
    decoded[length] = '\0';
    source->text = (Text){decoded, length};
    return at == bytes.length;
}

uint32_t compilation_add_source(Compilation *compilation, Text path, Text bytes) {
    const char *refusal = NULL;
    if (bytes.length > LIMIT_FILE_BYTES) {
        refusal = "is over the size limit for one file";
    } else if (compilation->sources.count > UINT16_MAX) {
        refusal = "is past the limit of 65,536 files in one program";
    } else if (looks_like_utf16(bytes)) {
        refusal = "is encoded as UTF-16; save it as UTF-8";
    }
    if (refusal) {
        report_error(compilation, DIAGNOSTIC_INPUT, (Span){0}, "%.*s %s", TEXT_ARGUMENTS(path),
                     refusal);
        return NO_ID;
    }
    Source source = {.path = text_copy(&compilation->arena, path), .line_count = 1};
    size_t last_line_start = 0;
    bool valid = decode(&compilation->arena, bytes, &source, &last_line_start);
    uint32_t file = compilation->sources.count;
    VECTOR_PUSH(&compilation->arena, &compilation->sources, source);
    if (valid) {
        return file;
    }
    size_t column = source.text.length - last_line_start + 1;
    Span span = {source.line_count, column < UINT16_MAX ? (uint16_t)column : UINT16_MAX,
                 (uint16_t)file};
    report_error(compilation, DIAGNOSTIC_INPUT, span, "invalid UTF-8; save the file as UTF-8");
    return NO_ID;
}
