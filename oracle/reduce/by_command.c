#include "oracle/reduce/by_command.h"

#include "compiler/syntax/parser.h"
#include "compiler/syntax/printer.h"
#include "compiler/syntax/resolve.h"
#include "oracle/external/command_line.h"
#include "oracle/external/process.h"
#include "oracle/external/scratch.h"
#include "oracle/reduce/reducer.h"
#include "oracle/workers/breadcrumb.h"
#include "oracle/workers/interrupt.h"

enum { EVALUATION_STEPS = 1000000, SLOWDOWN = 10 };

static const uint64_t TEST_MEMORY = (uint64_t)8 << 30;
static const uint64_t TEST_OUTPUT = 64 << 20;

typedef struct {
    const CommandReduction *request;
    Arena arena; /* of one test */
    double timeout;
    uint64_t tests;
    Buffer best;
    ProcessResult last;
} Tester;

static ProcessResult run_test(Tester *tester, Text source) {
    Arena *arena = &tester->arena;
    arena_reset(arena);
    const char *original = tester->request->input.path.bytes;
    const char *slash = strrchr(original, '/');
    ProcessResult result = {.ending = PROCESS_NOT_STARTED};
    Scratch scratch;
    Text path;
    if (!scratch_open(arena, &scratch, &result.errors)) {
        return result;
    }
    if (scratch_write(arena, &scratch, slash ? slash + 1 : original, source, &path,
                      &result.errors)) {
        result = process_run(arena, &(ProcessRequest){.words = command_line_fill(
                                                          arena, tester->request->words, path),
                                                      .folder = scratch.path.bytes,
                                                      .seconds = tester->timeout,
                                                      .memory = TEST_MEMORY,
                                                      .output = TEST_OUTPUT});
    }
    scratch_close(&scratch);
    return result;
}

static CandidateVerdict test_candidate(void *context, const Candidate *candidate) {
    Tester *tester = context;
    if (interrupt_signal()) {
        return CANDIDATE_STOP;
    }
    tester->last = run_test(tester, candidate->source);
    bool interesting = tester->last.ending == PROCESS_EXITED && tester->last.status == 0;
    if (interesting) {
        tester->best.length = 0;
        buffer_append(&tester->best, candidate->source);
    }
    tester->request->progress(tester->request->context, ++tester->tests,
                              buffer_text(&tester->best));
    return interesting ? CANDIDATE_INTERESTING : CANDIDATE_DULL;
}

/* False if the text is no program, or if the test depends on its layout. */
static bool reduce_as_tree(Tester *tester, Text path, Text source) {
    Compilation compilation = {0};
    Node *tree = tester->request->input.format == FORMAT_HAKO
                     ? parse_program(&compilation, path, source)
                     : NULL;
    Buffer formatted = {.arena = &compilation.arena};
    if (tree) {
        print_source(tree, &(Layout){0}, &formatted);
    }
    bool usable = tree && test_candidate(tester, &(Candidate){buffer_text(&formatted)}) ==
                              CANDIDATE_INTERESTING;
    if (usable) {
        bool valid = resolve_program(&compilation, tree) != NULL;
        reduce_tree(&compilation, tree,
                    &(Reduction){test_candidate, tester, .valid_only = valid,
                                 .evaluation_steps = valid ? EVALUATION_STEPS : 0});
    }
    compilation_destroy(&compilation);
    return usable;
}

static Text why_dull(Arena *arena, const Tester *tester) {
    const char *path = tester->request->input.path.bytes;
    switch (tester->last.ending) {
    case PROCESS_NOT_STARTED:
        return text_copy(arena, tester->last.errors);
    case PROCESS_EXITED:
        return text_format(arena, "it exits with %d on %s itself, and must exit with 0",
                           tester->last.status, path);
    case PROCESS_TIMED_OUT:
        return text_format(arena, "it runs past --timeout on %s itself", path);
    default:
        return text_format(arena, "it does not run to its end on %s itself", path);
    }
}

bool reduce_by_command(Arena *arena, const CommandReduction *request, Text *reduced, Text *error) {
    Tester tester = {.request = request, .timeout = request->timeout};
    Text source = request->input.source;
    double started = monotonic_seconds();
    bool interesting = test_candidate(&tester, &(Candidate){source}) == CANDIDATE_INTERESTING;
    /* A candidate that takes far longer than the original has become an endless loop. */
    double patience = 1 + SLOWDOWN * (monotonic_seconds() - started);
    tester.timeout = patience < tester.timeout ? patience : tester.timeout;
    if (!interesting) {
        *error = why_dull(arena, &tester);
    } else if (!reduce_as_tree(&tester, request->input.path, source)) {
        reduce_text(arena, source, &(Reduction){test_candidate, &tester});
    }
    *reduced = text_copy(arena, buffer_text(&tester.best));
    buffer_destroy(&tester.best);
    arena_destroy(&tester.arena);
    return interesting;
}
