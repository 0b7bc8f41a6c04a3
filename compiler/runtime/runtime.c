/* The life of a run: its beginning, its budgets and its ending. */
#include <stdlib.h>

#include "compiler/runtime/strings.h"
#include "compiler/support/memory.h"

enum {
    SCRATCH_KEPT_BYTES = 1024 * 1024,
    /* Between safepoints nothing can be freed, so garbage may take the heap this far past the
     * budget before an allocation is refused. */
    GARBAGE_ALLOWANCE = 4,
};

Runtime *runtime_create(void) {
    static const Symbol freed_name = {.text = {"<freed>", 7}};
    Runtime *runtime = memory_allocate(sizeof *runtime);
    strings_preallocate(runtime);
    runtime->freed_shape.box = &runtime->freed_box;
    runtime->freed_box.name = &freed_name;
    return runtime;
}

void runtime_destroy(Runtime *runtime) {
    if (runtime) {
        heap_destroy(&runtime->heap);
        collector_destroy(&runtime->collector);
        buffer_destroy(&runtime->scratch);
        free(runtime);
    }
}

void runtime_begin(Runtime *runtime, Compilation *compilation, const RunRequest *request,
                   bool generational) {
    heap_reset(&runtime->heap);
    if (runtime->scratch.capacity > SCRATCH_KEPT_BYTES) {
        buffer_destroy(&runtime->scratch);
    }
    runtime->steps = 0;
    runtime->budget = request->budget;
    runtime->result = (RunResult){.ending = RUN_EXITED};
    runtime->compilation = compilation;
    runtime->output = request->output;
    runtime->literal_indexes = (IdMap){0};
    memset(&runtime->literals, 0, sizeof runtime->literals);
    memset(&runtime->open_values, 0, sizeof runtime->open_values);
    runtime->own_texts = 0;
    collector_begin(runtime, generational, request->gc_stress);
}

RunResult runtime_result(const Runtime *runtime) {
    RunResult result = runtime->result;
    result.steps = runtime->steps;
    if (runtime->heap.bytes > result.peak_memory) {
        result.peak_memory = runtime->heap.bytes;
    }
    return result;
}

bool runtime_stop(Runtime *runtime, RunEnding ending) {
    runtime->result.ending = ending;
    return false;
}

bool runtime_raise(Runtime *runtime, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    runtime->result.error = kind;
    runtime->result.message = text_format_list(&runtime->compilation->arena, format, arguments);
    va_end(arguments);
    return runtime_stop(runtime, RUN_ERROR);
}

bool runtime_meet_freed(Runtime *runtime) {
    runtime->result.fault = "freed-object";
    runtime->result.message = TEXT("a freed object is in use: a barrier or a root is missing");
    return runtime_stop(runtime, RUN_FAULT);
}

bool runtime_charge(Runtime *runtime, uint64_t steps) {
    return spend(runtime, steps);
}

bool runtime_afford(Runtime *runtime, uint64_t size) {
    uint64_t budget = runtime->budget.memory;
    return (size <= LARGEST_BLOCK && size <= budget &&
            (runtime->heap.bytes + size) / GARBAGE_ALLOWANCE <= budget) ||
           runtime_stop(runtime, RUN_OUT_OF_MEMORY);
}
