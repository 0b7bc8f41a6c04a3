#include <stdio.h>

#include "cli/settings.h"
#include "cli/single_build.h"
#include "cli/streaming.h"
#include "compiler/support/escape.h"

static bool read_request(const Invocation *invocation, RunRequest *request) {
    const TextList *operands = &invocation->operands;
    if (operands->count - invocation->after_dashes > 1) {
        complain(EXIT_BAD_INPUT, "run takes one file; put the program's own arguments after --");
        return false;
    }
    request->arguments = (TextList){operands->items + 1, operands->count - 1};
    for (uint32_t index = 0; index < request->arguments.count; index++) {
        if (!text_is_utf8(request->arguments.items[index])) {
            complain(EXIT_BAD_INPUT, "the program's argument %u is not UTF-8", index + 1);
            return false;
        }
    }
    request->gc_stress = option_given(invocation, "gc-stress");
    request->budget = (Budget){UNLIMITED, STREAMED_RUN_MEMORY, UNLIMITED};
    return read_budget(invocation, &request->budget);
}

static int explain_ending(SingleBuild *single, const RunResult *result) {
    Compilation *compilation = &single->compilation;
    switch (result->ending) {
    case RUN_EXITED:
        return result->status;
    case RUN_ERROR:
        report_error(compilation, DIAGNOSTIC_INPUT, result->span, "%s%s%.*s",
                     error_kind_name(result->error), result->message.length ? ": " : "",
                     TEXT_ARGUMENTS(result->message));
        return STATUS_RUN_ERROR;
    case RUN_OUT_OF_STEPS:
        return complain(STATUS_RUN_ERROR, "the program ran past --max-steps");
    case RUN_OUT_OF_MEMORY:
    case RUN_OUT_OF_OUTPUT:
        return complain(STATUS_RUN_ERROR, "the program ran out of memory; %s",
                        result->message.length ? result->message.bytes
                                               : "--max-memory sets the limit");
    case RUN_FAULT:
        return complain(STATUS_BROKEN, "the lane is broken: %.*s", TEXT_ARGUMENTS(result->message));
    default:
        return compilation->error.kind <= DIAGNOSTIC_REFUSAL ? STATUS_COMPILE_ERROR : STATUS_BROKEN;
    }
}

static int run_program(const Invocation *invocation) {
    Output output = stream_to_stdout();
    RunRequest request = {.output = &output};
    const Lane *chosen = read_lane(invocation);
    SingleBuild single;
    if (!chosen || !read_request(invocation, &request) ||
        !single_build_open(invocation, invocation->operands.items[0], &single)) {
        return EXIT_BAD_INPUT;
    }
    Lane lane = *chosen;
    /* One run gains nothing from a linked library, so it takes the text that `emit` prints. */
    lane.via = lane.engine == ENGINE_UASM ? VIA_UASM_TEXT : lane.via;
    RunResult result = {.ending = RUN_NOT_BUILT};
    Engines engines = {0};
    if (format_is_mir(single.input.format) || build_program(&single.build)) {
        single_build_warn(&single);
        result = run_lane(&engines, &single.build, &lane, (GivenTree){0}, &request);
    }
    stream_close(&output);
    if (option_given(invocation, "stats")) {
        fprintf(stderr, "%ju steps, %ju bytes at peak\n", (uintmax_t)result.steps,
                (uintmax_t)result.peak_memory);
    }
    int status = explain_ending(&single, &result);
    single_build_close(&single);
    engines_destroy(&engines);
    return status;
}

static const OptionSpec run_options[] = {
    {"lane", 0, "LANE", "the lane to run in (default normalized-vm-opt)"},
    {"max-steps", 0, "N", "stop after this many of the lane's steps (default: no limit)"},
    {"max-memory", 0, "BYTES", "the limit on live memory (default 4GiB)"},
    {"stats", 0, NULL, "print the steps and the memory that it spent, on stderr"},
    {0}};

const Command run_command = {
    .name = "run",
    .operands = "FILE [-- ARG...]",
    .least_operands = 1,
    .most_operands = NO_ID,
    .summary = "run one program",
    .examples = "hakodiff run hello.hako -- first second\n"
                "hakodiff run hello.hako --lane structured-uasm\n"
                "hakodiff run parser.hako --entry Main._atoi --args '[\"42\"]'\n",
    .options = {run_options, entry_options, compile_options},
    .run = run_program,
};
