#include "oracle/attempt.h"

#include <sys/stat.h>

#include "compiler/syntax/printer.h"
#include "oracle/external/command_line.h"
#include "oracle/external/external.h"
#include "oracle/workers/child.h"

/* A program that is in no file imports nothing, so its size says what compiling it may take. This
 * is a hundred times that, and far sooner than the timeout that suits a file. */
static double seconds_to_compile(const Attempt *attempt) {
    const Input *input = &attempt->subject->input;
    double by_size = 0.01 + 2e-5 * (double)input->source.length;
    return input->path.length == 0 && by_size < attempt->timeout ? by_size : attempt->timeout;
}

static AttemptResult attempt_here(Checker *checker, Arena *arena, const Attempt *attempt) {
    Output output = {.buffer = checker->output};
    output.buffer.length = 0;
    RunRequest request = {
        .budget = attempt->budget, .output = &output, .gc_stress = attempt->gc_stress};
    breadcrumb_enter_lane(checker->build.breadcrumb, attempt->lane->name,
                          seconds_to_compile(attempt));
    RunResult run = run_lane(&checker->engines, &checker->build, attempt->lane,
                             attempt->subject->tree, &request);
    AttemptResult result = {outcome_of_run(arena, &checker->build, attempt->lane, &run), run.steps,
                            run.peak_memory, run.ran_nothing};
    breadcrumb_leave_lane(checker->build.breadcrumb);
    /* Lanes that agree share one copy. */
    Text printed = buffer_text(&output.buffer);
    bool shared = attempt->so_far && text_equals(printed, attempt->so_far->reference.output);
    result.outcome.output = shared ? attempt->so_far->reference.output : text_copy(arena, printed);
    checker->output = output.buffer;
    return result;
}

typedef struct {
    Checker *checker;
    Arena *arena;
    const Attempt *attempt;
} IsolatedAttempt;

#define RESULT_LAYOUT "[o, I, I, b]"

static json_t *attempt_in_child(void *context, Breadcrumb *breadcrumb) {
    const IsolatedAttempt *work = context;
    work->checker->build.breadcrumb = breadcrumb;
    AttemptResult result = attempt_here(work->checker, work->arena, work->attempt);
    return json_pack(RESULT_LAYOUT, outcome_to_json(&result.outcome), (json_int_t)result.steps,
                     (json_int_t)result.memory, result.ran_nothing);
}

static AttemptResult attempt_isolated(Checker *checker, Arena *arena, const Attempt *attempt) {
    AttemptResult result = {0};
    IsolatedAttempt work = {checker, arena, attempt};
    json_t *reply = run_isolated(arena, attempt_in_child, &work, &result.outcome);
    json_t *outcome = NULL;
    json_int_t steps = 0;
    json_int_t memory = 0;
    int ran_nothing = 0;
    if (reply && json_unpack(reply, RESULT_LAYOUT, &outcome, &steps, &memory, &ran_nothing) == 0) {
        result = (AttemptResult){
            .steps = (uint64_t)steps, .memory = (uint64_t)memory, .ran_nothing = ran_nothing};
        outcome_from_json(arena, outcome, &result.outcome);
    }
    json_decref(reply);
    return result;
}

/* Another compiler reads source: a JSON program or a call of one method is printed for it. */
static Text source_for_external(Checker *checker, Arena *arena, const Input *input) {
    if ((input->format == FORMAT_HAKO && input->arguments.length == 0) ||
        !build_program(&checker->build)) {
        return input->source;
    }
    Buffer source = {.arena = arena};
    print_source(node_clone(&checker->compilation, checker->build.program->tree), &(Layout){0},
                 &source);
    return buffer_text(&source);
}

/* Not so for a pipe, nor for a name such as /dev/stdin, which differs in another process. */
static bool can_be_read_again(Text path) {
    struct stat status;
    return path.length && !text_is(path, "/dev/stdin") &&
           !text_starts_with(path, TEXT("/dev/fd/")) && stat(path.bytes, &status) == 0 &&
           S_ISREG(status.st_mode);
}

static AttemptResult attempt_external(Checker *checker, Arena *arena, const Attempt *attempt) {
    const Input *input = &attempt->subject->input;
    Text source = source_for_external(checker, arena, input);
    Scratch scratch;
    ExternalRun run = {.arena = arena,
                       .scratch = &scratch,
                       .path = absolute_path(arena, input->path),
                       .reference = &attempt->so_far->reference,
                       .budget = attempt->budget,
                       .seconds = attempt->timeout};
    /* A file that is used as it stands keeps its place, so that its imports resolve. */
    bool in_place = source.bytes == input->source.bytes && can_be_read_again(input->path);
    Text error;
    bool opened = scratch_open(arena, &scratch, &error);
    bool ready = opened && (in_place || scratch_write(arena, &scratch, "program.hako", source,
                                                      &run.path, &error));
    const External *external = attempt->lane->external;
    Outcome outcome =
        ready ? external->run(external, &run)
              : external_outcome(arena, &(ProcessResult){PROCESS_NOT_STARTED, .errors = error});
    if (opened) {
        scratch_close(&scratch);
    }
    return (AttemptResult){.outcome = outcome};
}

AttemptResult attempt_lane(Checker *checker, Arena *arena, const Attempt *attempt) {
    AttemptResult result;
    if (attempt->lane->engine == ENGINE_EXTERNAL) {
        result = attempt_external(checker, arena, attempt);
    } else if (checker->isolated) {
        result = attempt_isolated(checker, arena, attempt);
    } else {
        result = attempt_here(checker, arena, attempt);
    }
    result.outcome.lane = text_of(attempt->lane->name);
    return result;
}
