/* Faults for the engines to find. The linker puts these in front of the real functions, so no fault
 * switch lives in the product. SEEDED_FAULT names the one that is on. */
#include <stdlib.h>

#include "compiler/vm/vm.h"
#include "corpus/fetch/manifest.h"
#include "reports/gate_report.h"

static bool is_on(const char *fault) {
    const char *chosen = getenv("SEEDED_FAULT");
    return chosen && strcmp(chosen, fault) == 0;
}

/* Harmless, unless a sanitizer is watching. */
static void read_past_the_end(Arena *arena) {
    volatile char beyond = ((const char *)arena_allocate(arena, 8))[8];
    (void)beyond;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the linker's. */
#define WRAPPED(function) __typeof__(function) __real_##function, __wrap_##function
WRAPPED(vm_run);
WRAPPED(bytecode_compile);
WRAPPED(manifest_read);
WRAPPED(baseline_read);

RunResult __wrap_vm_run(Runtime *runtime, Bytecode *bytecode, const RunRequest *request) {
    RunResult result = __real_vm_run(runtime, bytecode, request);
    if (is_on("wrong") && text_contains(buffer_text(&request->output->buffer), TEXT("-1\n"))) {
        result.status++;
    }
    return result;
}

Bytecode *__wrap_bytecode_compile(const MirModule *module) {
    if (is_on("back-end") && module->boxes.count > 1) {
        read_past_the_end(&module->compilation->arena);
    }
    return __real_bytecode_compile(module);
}

bool __wrap_manifest_read(Arena *arena, const char *path, Manifest *manifest, Text *error) {
    bool accepted = __real_manifest_read(arena, path, manifest, error);
    if (is_on("parser") && accepted && manifest->url.length == 0) {
        read_past_the_end(arena);
    }
    return accepted;
}

bool __wrap_baseline_read(Arena *arena, const char *path, FindingList *findings, Text *error) {
    bool accepted = __real_baseline_read(arena, path, findings, error);
    if (is_on("leak") && !accepted) {
        json_array();
    }
    return accepted;
}
/* NOLINTEND(bugprone-reserved-identifier) */
