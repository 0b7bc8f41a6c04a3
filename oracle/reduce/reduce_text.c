/* Delta debugging over the pieces of a text. */
#include <ctype.h>

#include "oracle/reduce/reducer.h"

/* Where the piece that starts at `at` ends. */
typedef size_t PieceEnd(Text text, size_t at);

static size_t line_end(Text text, size_t at) {
    const char *newline = memchr(text.bytes + at, '\n', text.length - at);
    return newline ? (size_t)(newline - text.bytes) + 1 : text.length;
}

/* 0 for a byte that is a token by itself. Bytes outside ASCII join words, so no character is cut.
 */
static int run_class(char byte) {
    if (byte & 0x80 || isalnum((unsigned char)byte) || byte == '_') {
        return 1;
    }
    return byte == ' ' || byte == '\t' ? 2 : 0;
}

static size_t token_end(Text text, size_t at) {
    int class = run_class(text.bytes[at++]);
    while (class && at < text.length && run_class(text.bytes[at]) == class) {
        at++;
    }
    return at;
}

typedef struct {
    const Reduction *reduction;
    Buffer best;
    Buffer draft;
    bool stopped;
} Cutter;

static bool try_cut(Cutter *cutter, size_t start, size_t end) {
    Text best = buffer_text(&cutter->best);
    cutter->draft.length = 0;
    buffer_append(&cutter->draft, text_slice(best, 0, start));
    buffer_append(&cutter->draft, text_slice(best, end, best.length));
    CandidateVerdict verdict = cutter->reduction->test(
        cutter->reduction->context, &(Candidate){.source = buffer_text(&cutter->draft)});
    cutter->stopped = verdict == CANDIDATE_STOP;
    if (verdict == CANDIDATE_INTERESTING) {
        Buffer old = cutter->best;
        cutter->best = cutter->draft;
        cutter->draft = old;
    }
    return verdict == CANDIDATE_INTERESTING;
}

/* Short runs are tried at every piece, so that a pair of brackets can go together. */
static void cut_runs(Cutter *cutter, PieceEnd *piece_end, size_t pieces) {
    enum { LONGEST_SLIDING_RUN = 4 };
    for (size_t start = 0; start < cutter->best.length && !cutter->stopped;) {
        Text best = buffer_text(&cutter->best);
        size_t end = start;
        for (size_t taken = 0; taken < pieces && end < best.length; taken++) {
            end = piece_end(best, end);
        }
        if (!try_cut(cutter, start, end)) {
            start = pieces <= LONGEST_SLIDING_RUN ? piece_end(best, start) : end;
        }
    }
}

static void cut_pieces(Cutter *cutter, PieceEnd *piece_end) {
    size_t count = 0;
    for (size_t at = 0; at < cutter->best.length; at = piece_end(buffer_text(&cutter->best), at)) {
        count++;
    }
    for (size_t pieces = count / 2; pieces > 0;
         pieces = pieces > 4 ? (pieces + 1) / 2 : pieces - 1) {
        cut_runs(cutter, piece_end, pieces);
    }
}

Text reduce_text(Arena *arena, Text source, const Reduction *reduction) {
    Cutter cutter = {.reduction = reduction};
    buffer_append(&cutter.best, source);
    for (size_t before = SIZE_MAX; cutter.best.length < before && !cutter.stopped;) {
        before = cutter.best.length;
        cut_pieces(&cutter, line_end);
        if (cutter.best.length == before) {
            cut_pieces(&cutter, token_end);
        }
    }
    Text reduced = text_copy(arena, buffer_text(&cutter.best));
    buffer_destroy(&cutter.best);
    buffer_destroy(&cutter.draft);
    return reduced;
}
