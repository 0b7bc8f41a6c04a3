#include "fuzz/engines/targets/piece_mutator.h"

#include <ctype.h>

#include "compiler/support/memory.h"

typedef enum { PIECE_NUMBER, PIECE_WORD, PIECE_LINE, PIECE_GROUP, PIECE_KIND_COUNT } PieceKind;

static bool is_in_run(PieceKind kind, char byte) {
    return kind == PIECE_NUMBER ? isdigit((unsigned char)byte)
           : kind == PIECE_WORD ? isalnum((unsigned char)byte) || byte == '_'
                                : byte != '\n';
}

/* These give the first piece at or after `at`, or an empty text. */

static Text find_run(Text text, PieceKind kind, size_t at) {
    while (at < text.length && !is_in_run(kind, text.bytes[at])) {
        at++;
    }
    size_t end = at;
    while (end < text.length && is_in_run(kind, text.bytes[end])) {
        end++;
    }
    while (at > 0 && at < end && is_in_run(kind, text.bytes[at - 1])) {
        at--;
    }
    return text_slice(text, at, end + (kind == PIECE_LINE && end < text.length));
}

static Text find_group(Text text, const char brackets[2], size_t at) {
    while (at < text.length && text.bytes[at] != brackets[0]) {
        at++;
    }
    size_t depth = 0;
    for (size_t end = at; end < text.length; end++) {
        depth += text.bytes[end] == brackets[0];
        if (text.bytes[end] == brackets[1] && --depth == 0) {
            return text_slice(text, at, end + 1);
        }
    }
    return TEXT("");
}

static Text draw_piece(Text text, PieceKind kind, const char *brackets, Random *random) {
    size_t at = random_below(random, (uint32_t)text.length);
    return kind == PIECE_GROUP ? find_group(text, brackets, at) : find_run(text, kind, at);
}

bool mutate_pieces(Text text, Random *random, Buffer *out) {
    static const char *const bracket_pairs[] = {"{}", "[]", "()"};
    static const char *const edge_numbers[] = {
        "0", "1", "2", "64", "256", "65536", "2147483647", "4294967295", "9223372036854775807"};
    PieceKind kind = random_below(random, PIECE_KIND_COUNT);
    const char *brackets = bracket_pairs[random_below(random, COUNT_OF(bracket_pairs))];
    Text old = draw_piece(text, kind, brackets, random);
    Text new = draw_piece(text, kind, brackets, random);
    if (old.length == 0) {
        return false;
    }
    size_t start = (size_t)(old.bytes - text.bytes);
    size_t end = start + old.length;
    uint32_t variant = random_below(random, 3);
    if (kind == PIECE_NUMBER && variant == 0) {
        new = text_of(edge_numbers[random_below(random, COUNT_OF(edge_numbers))]);
    } else if (kind == PIECE_LINE && variant == 0) {
        new = TEXT("");
    } else if (kind == PIECE_LINE && variant == 1) {
        end = start;
    }
    buffer_append(out, text_slice(text, 0, start));
    buffer_append(out, new);
    buffer_append(out, text_slice(text, end, text.length));
    return true;
}
