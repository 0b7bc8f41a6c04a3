#include "corpus/fetch/manifest.h"

#include <ctype.h>
#include <sha2.h>

#include "compiler/support/file.h"
#include "compiler/support/symbol.h"

enum { HASH_DIGITS = SHA256_DIGEST_STRING_LENGTH - 1, PATH_START = HASH_DIGITS + 2 };

Text sha256_of(Arena *arena, Text content) {
    char *digits = arena_take(arena, SHA256_DIGEST_STRING_LENGTH);
    return text_of(SHA256Data((const uint8_t *)content.bytes, content.length, digits));
}

static Text trimmed(Text text) {
    while (text.length && isspace((unsigned char)text.bytes[text.length - 1])) {
        text.length--;
    }
    while (text.length && isspace((unsigned char)text.bytes[0])) {
        text = text_slice(text, 1, text.length);
    }
    return text;
}

static bool stays_inside(Text path) {
    bool inside = !text_ends_with(path, TEXT("/"));
    for (size_t at = 0; at < path.length; at++) {
        inside &= !iscntrl((unsigned char)path.bytes[at]) && path.bytes[at] != '\\';
    }
    for (Text part; text_next_piece(&path, '/', &part);) {
        inside &= part.length && !text_is(part, ".") && !text_is(part, "..");
    }
    return inside;
}

/* Returns what is wrong with the line, or NULL. */
static const char *parse_fixture(Arena *arena, Text line, Fixture *fixture) {
    static const char malformed[] = "expected a SHA-256 hash, two spaces and a path";
    if (line.length <= PATH_START || line.bytes[HASH_DIGITS] != ' ' ||
        (line.bytes[HASH_DIGITS + 1] != ' ' && line.bytes[HASH_DIGITS + 1] != '*')) {
        return malformed;
    }
    char *digits = arena_allocate(arena, HASH_DIGITS + 1);
    for (size_t at = 0; at < HASH_DIGITS; at++) {
        if (!isxdigit((unsigned char)line.bytes[at])) {
            return malformed;
        }
        digits[at] = (char)tolower(line.bytes[at]);
    }
    size_t start = PATH_START;
    start += text_starts_with(text_slice(line, start, line.length), TEXT("./")) ? 2 : 0;
    *fixture = (Fixture){text_of(digits), text_copy(arena, text_slice(line, start, line.length))};
    return fixture->path.length && stays_inside(fixture->path)
               ? NULL
               : "the path must be plain and relative, and stay inside the target folder";
}

static const char *parse_line(Arena *arena, Text line, SymbolTable *paths, Manifest *manifest) {
    Text url_mark = TEXT("# url:");
    if (text_starts_with(line, url_mark)) {
        if (manifest->url.length) {
            return "a manifest has only one url";
        }
        manifest->url = text_copy(arena, trimmed(text_slice(line, url_mark.length, line.length)));
    }
    if (line.length == 0 || line.bytes[0] == '#') {
        return NULL;
    }
    Fixture fixture = {0};
    const char *problem = parse_fixture(arena, line, &fixture);
    if (problem) {
        return problem;
    }
    if (symbol_intern(arena, paths, fixture.path)->id != manifest->fixtures.count) {
        return "the path is listed twice";
    }
    VECTOR_PUSH(arena, &manifest->fixtures, fixture);
    return NULL;
}

bool manifest_read(Arena *arena, const char *path, Manifest *manifest, Text *error) {
    Text rest;
    if (!file_read_text(arena, path, &rest, error)) {
        return false;
    }
    rest = text_without_mark(rest);
    *manifest = (Manifest){0};
    SymbolTable paths = {0};
    Text line;
    for (uint32_t number = 1; text_next_piece(&rest, '\n', &line); number++) {
        const char *problem = parse_line(arena, trimmed(line), &paths, manifest);
        if (problem) {
            *error = text_format(arena, "%s:%u: %s", path, number, problem);
            return false;
        }
    }
    if (manifest->fixtures.count == 0) {
        *error = text_format(arena, "%s lists no files", path);
    }
    return manifest->fixtures.count != 0;
}
