/* The library is expanded when a program first needs it, and assembled when one is first linked. */
#include "oracle/uasm_engine.h"

#include <assert.h>
#include <stdlib.h>

#include "compiler/support/memory.h"
#include "compiler/udon/assembler.h"
#include "compiler/udon/emit/emit.h"
#include "oracle/udon/emulator.h"

struct UasmEngine {
    SupportLibrary *library;
    UdonMachine *machine;
    Compilation library_compilation;
    UdonProgram *assembled_library;
};

UasmEngine *uasm_engine_create(void) {
    return memory_allocate(sizeof(UasmEngine));
}

void uasm_engine_destroy(UasmEngine *engine) {
    if (engine->library) {
        udon_machine_destroy(engine->machine);
        support_library_destroy(engine->library);
    }
    compilation_destroy(&engine->library_compilation);
    free(engine);
}

/* NULL after an error. */
static UdonProgram *assemble_and_patch(Compilation *compilation, const UasmText *emitted,
                                       const UdonProgram *library) {
    if (!uasm_verify_patches(compilation, emitted)) {
        return NULL;
    }
    UdonProgram *program =
        udon_assemble(compilation, (UdonSource){emitted->text, UDON_NO_FILE}, library);
    return program && heap_patches_apply(compilation, program, &emitted->patches) ? program : NULL;
}

static UdonProgram *build_linked(UasmEngine *engine, const MirModule *module) {
    if (!engine->assembled_library) {
        UasmText emitted = uasm_emit_library(engine->library, &engine->library_compilation);
        engine->assembled_library =
            assemble_and_patch(&engine->library_compilation, &emitted, NULL);
        assert(engine->assembled_library);
    }
    UasmText emitted =
        uasm_emit_linked(engine->library, module, udon_end_address(engine->assembled_library));
    return assemble_and_patch(module->compilation, &emitted, engine->assembled_library);
}

static UdonProgram *build_whole(UasmEngine *engine, const MirModule *module) {
    Compilation *compilation = module->compilation;
    UasmText emitted = uasm_emit_whole(engine->library, module);
    Buffer manifest = {&compilation->arena};
    heap_manifest_write(&emitted.patches, &manifest);
    emitted.patches = (HeapPatches){0};
    if (!heap_manifest_read(compilation, TEXT("the manifest"), buffer_text(&manifest),
                            &emitted.patches) ||
        !heap_patches_match(compilation, emitted.text, &emitted.patches)) {
        return NULL;
    }
    return assemble_and_patch(compilation, &emitted, NULL);
}

static bool read_export(UdonMachine *machine, const char *name, UdonConstantType type,
                        UdonConstant *value) {
    return udon_machine_read(machine, text_of(name), value) && value->type == type;
}

static bool read_error(UdonMachine *machine, RunResult *result) {
    UdonConstant kind;
    UdonConstant message;
    UdonConstant file;
    UdonConstant line;
    if (!read_export(machine, "error_kind", UDON_CONSTANT_STRING, &kind) ||
        !read_export(machine, "error_message", UDON_CONSTANT_STRING, &message) ||
        !read_export(machine, "error_file", UDON_CONSTANT_I64, &file) ||
        !read_export(machine, "error_line", UDON_CONSTANT_I64, &line)) {
        return false;
    }
    for (ErrorKind error = ERROR_NONE + 1; error < ERROR_KIND_COUNT; error++) {
        if (text_is(kind.text, error_kind_name(error))) {
            result->ending = RUN_ERROR;
            result->error = error;
            result->message = message.text;
            result->span = (Span){.line = (uint32_t)line.integer, .file = (uint16_t)file.integer};
            return true;
        }
    }
    return false;
}

/* Turns the end of the event into the program's own ending. */
static void read_ending(UdonMachine *machine, RunResult *result) {
    UdonConstant status;
    if (read_export(machine, "exit_status", UDON_CONSTANT_I64, &status)) {
        result->status = (int)status.integer;
    } else if (!read_error(machine, result)) {
        result->ending = RUN_FAULT;
        result->fault = "no-ending";
        result->message = TEXT("the program ended with neither an exit status nor an error");
    }
}

RunResult uasm_engine_run(UasmEngine *engine, const MirModule *module, UasmRoute route,
                          const RunRequest *request) {
    if (!engine->library) {
        engine->library = support_library_create();
        engine->machine = udon_machine_create();
    }
    UdonProgram *program =
        route == UASM_LINKED ? build_linked(engine, module) : build_whole(engine, module);
    if (!program || !udon_machine_load(engine->machine, module->compilation, program)) {
        return (RunResult){RUN_NOT_BUILT};
    }
    if (request->arguments.count) {
        udon_machine_write_strings(engine->machine, TEXT("arguments"), request->arguments);
    }
    RunResult result = udon_machine_run(engine->machine, TEXT(UASM_START_EVENT), request);
    if (result.ending == RUN_EXITED) {
        read_ending(engine->machine, &result);
    }
    return result;
}

enum {
    BASE_STEPS = 500 * 1000,
    STEPS_PER_REFERENCE_STEP = 1000,
    BASE_MEMORY = 32 * 1024 * 1024,
    BYTES_PER_REFERENCE_BYTE = 32,
};

static uint64_t allowance(uint64_t base, uint64_t factor, uint64_t spent) {
    return spent < (UNLIMITED - base) / factor ? base + factor * spent : UNLIMITED;
}

Budget uasm_budget(uint64_t reference_steps, uint64_t reference_memory) {
    return (Budget){allowance(BASE_STEPS, STEPS_PER_REFERENCE_STEP, reference_steps),
                    allowance(BASE_MEMORY, BYTES_PER_REFERENCE_BYTE, reference_memory), UNLIMITED};
}
