/* Runs anyone's Udon Assembly: assemble, patch, load, and then the events in Udon's order. */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/settings.h"
#include "cli/streaming.h"
#include "compiler/support/file.h"
#include "compiler/support/memory.h"
#include "compiler/udon/assembler.h"
#include "compiler/udon/patch.h"
#include "oracle/udon/emulator.h"

enum { EXIT_HALTED = 1 };

static bool patch(const Invocation *invocation, Compilation *compilation, UdonProgram *program) {
    const Source *source = &compilation->sources.items[program->file];
    const char *path = option_value(invocation, "patches",
                                    heap_manifest_path(invocation->arena, source->path).bytes);
    if (!option_given(invocation, "patches") && !heap_patches_required(source->text) &&
        access(path, F_OK) != 0) {
        return true;
    }
    Text json;
    Text error;
    if (!file_read_text(invocation->arena, path, &json, &error)) {
        return report_error(compilation, DIAGNOSTIC_PATCH, (Span){0},
                            "the program needs its manifest: %s", error.bytes);
    }
    HeapPatches patches;
    return heap_manifest_read(compilation, text_of(path), json, &patches) &&
           heap_patches_apply(compilation, program, &patches) &&
           heap_patches_match(compilation, source->text, &patches);
}

static const UdonProgram *prepare(const Invocation *invocation, Compilation *compilation) {
    Text path = invocation->operands.items[0];
    Text bytes;
    Text error;
    if (!file_read(invocation->arena, path.bytes, &bytes, &error)) {
        report_error(compilation, DIAGNOSTIC_INPUT, (Span){0}, "%s", error.bytes);
        return NULL;
    }
    uint32_t file = compilation_add_source(compilation, path, bytes);
    UdonProgram *program =
        file == NO_ID
            ? NULL
            : udon_assemble(compilation,
                            (UdonSource){compilation->sources.items[file].text, (uint16_t)file},
                            NULL);
    return program && patch(invocation, compilation, program) ? program : NULL;
}

static bool exports(const UdonProgram *program, Text event) {
    const UdonLabel *label = udon_find_label(program, event);
    return label && label->exported;
}

static bool report_missing_event(Compilation *compilation, const char *event) {
    return report_error(compilation, DIAGNOSTIC_INPUT, (Span){0},
                        "the program exports no event `%s`; --event names another", event);
}

/* Those asked for, after the two that Udon always runs first. */
static bool choose_events(const Invocation *invocation, Compilation *compilation,
                          const UdonProgram *program, TextList *events) {
    for (uint32_t index = 0; index < invocation->options.count; index++) {
        GivenOption option = invocation->options.items[index];
        if (strcmp(option.spec->name, "event") != 0) {
            continue;
        }
        if (!exports(program, text_of(option.value))) {
            return report_missing_event(compilation, option.value);
        }
        VECTOR_PUSH(invocation->arena, events, text_of(option.value));
    }
    const Text opening[] = {TEXT("_onEnable"), TEXT("_start")};
    for (uint32_t index = 0, at = 0; index < COUNT_OF(opening); index++) {
        bool is_asked_for = at < events->count && text_equals(events->items[at], opening[index]);
        if (!is_asked_for && exports(program, opening[index])) {
            VECTOR_INSERT(invocation->arena, events, at, opening[index]);
        }
        at += exports(program, opening[index]);
    }
    return events->count || report_missing_event(compilation, "_start");
}

static int explain(const RunResult *result) {
    switch (result->ending) {
    case RUN_EXITED:
        return EXIT_CLEAN;
    case RUN_FAULT:
        return complain(EXIT_HALTED, "the behaviour halted: %s", result->message.bytes);
    case RUN_OUT_OF_STEPS:
        return complain(EXIT_HALTED, "the program ran past --max-steps");
    default:
        return complain(EXIT_HALTED, "the program ran out of memory; --max-memory sets the limit");
    }
}

static int run_events(const Invocation *invocation, UdonMachine *machine, TextList events,
                      Budget budget) {
    bool traced = option_given(invocation, "trace");
    Output log = stream_to_stdout();
    Output side = stream_to_stderr();
    log.drain_at = traced ? 1 : log.drain_at;
    udon_machine_set_side_outputs(machine, &side, traced ? &side : NULL);
    RunRequest request = {budget, &log};
    RunResult result = {RUN_EXITED};
    for (uint32_t index = 0; index < events.count && result.ending == RUN_EXITED; index++) {
        result = udon_machine_run(machine, events.items[index], &request);
        request.budget.steps -= result.steps;
    }
    stream_close(&log);
    stream_close(&side);
    if (option_given(invocation, "count")) {
        fprintf(stderr, "instructions: %" PRIu64 "\n", udon_machine_instructions(machine));
    }
    return explain(&result);
}

/* Text that hakodiff emitted says through exported variables how the Hako program ended. */
static int program_status(UdonMachine *machine) {
    UdonConstant value;
    if (udon_machine_read(machine, TEXT("error_kind"), &value) &&
        value.type == UDON_CONSTANT_STRING) {
        return EXIT_HALTED;
    }
    return udon_machine_read(machine, TEXT("exit_status"), &value) &&
                   value.type == UDON_CONSTANT_I64
               ? (int)(value.integer & 0xFF)
               : EXIT_CLEAN;
}

static int run_assembly(const Invocation *invocation) {
    Budget budget = {UNLIMITED, STREAMED_RUN_MEMORY, UNLIMITED};
    if (!read_budget(invocation, &budget)) {
        return EXIT_BAD_INPUT;
    }
    Compilation compilation = {0};
    UdonMachine *machine = udon_machine_create();
    const UdonProgram *program = prepare(invocation, &compilation);
    TextList events = {0};
    int status = EXIT_BAD_INPUT;
    if (program && udon_machine_load(machine, &compilation, program) &&
        choose_events(invocation, &compilation, program, &events)) {
        status = run_events(invocation, machine, events, budget);
        if (status == EXIT_CLEAN &&
            heap_patches_required(compilation.sources.items[program->file].text)) {
            status = program_status(machine);
        }
    } else {
        Buffer message = {.arena = invocation->arena};
        diagnostic_render(&compilation, &compilation.error, &message);
        fputs(buffer_text(&message).bytes, stderr);
    }
    udon_machine_destroy(machine);
    compilation_destroy(&compilation);
    return status;
}

static const OptionSpec udon_run_options[] = {
    {"patches", 0, "FILE", "the manifest of heap patches (default X.patches.json for X.uasm)"},
    {"event", 0, "NAME", "an event to run after _start; repeat it to run several in order"},
    {"trace", 0, NULL, "print each instruction to stderr before it runs"},
    {"count", 0, NULL, "print the number of instructions executed to stderr"},
    {"max-steps", 0, "N", "stop after this many steps (default: no limit)"},
    {"max-memory", 0, "BYTES", "the limit on live memory (default 4GiB)"},
    {0}};

const Command udon_run_command = {
    .name = "udon run",
    .operands = "FILE.uasm",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "run Udon Assembly in the emulator",
    .examples = "hakodiff udon run door.uasm\n"
                "hakodiff udon run door.uasm --event _interact --trace\n",
    .options = {udon_run_options},
    .run = run_assembly,
};
