/* Neither engine is given a time or a count, and neither's exit status is trusted: a round is ended
 * from outside, and the board says whether an input failed. */
#include "fuzz/engines/engine.h"

#include "compiler/support/memory.h"

static void add_all(Arena *arena, TextList *list, const Text *texts, size_t count) {
    for (size_t index = 0; index < count; index++) {
        VECTOR_PUSH(arena, list, texts[index]);
    }
}

static void describe_libfuzzer(Arena *arena, const EngineRequest *request, Launch *launch) {
    const Text words[] = {
        request->program,
        text_format(arena, "-seed=%u", request->seed),
        text_format(arena, "-max_len=%u", request->longest_input),
        text_format(arena, "-timeout=%u", request->timeout_seconds),
        TEXT("-len_control=0"),
        /* Few texts still parse after more changes than this. */
        TEXT("-mutate_depth=2"),
        /* Each night would otherwise add shorter twins of the inputs that are already kept. */
        TEXT("-reduce_inputs=0"),
        TEXT("-reload=0"),
        TEXT("-print_funcs=0"),
        TEXT("-verbosity=0"),
        TEXT("-entropic_scale_per_exec_time=1"),
        TEXT(ENGINE_OUTPUT),
        TEXT(ENGINE_INPUTS),
    };
    add_all(arena, &launch->words, words, COUNT_OF(words));
    if (request->has_dictionary) {
        VECTOR_PUSH(arena, &launch->words, TEXT("-dict=" ENGINE_DICTIONARY));
    }
    VECTOR_PUSH(arena, &launch->environment,
                TEXT("ASAN_OPTIONS=symbolize=0:quarantine_size_mb=32"));
}

static void describe_afl(Arena *arena, const EngineRequest *request, Launch *launch) {
    const Text words[] = {
        request->driver,
        TEXT("-i" ENGINE_INPUTS),
        TEXT("-o" ENGINE_OUTPUT),
        text_format(arena, "-s%u", request->seed),
        text_format(arena, "-G%u", request->longest_input),
        text_format(arena, "-t%ju", (uintmax_t)request->timeout_seconds * 1000),
    };
    const Text environment[] = {
        TEXT("ASAN_OPTIONS=abort_on_error=1:symbolize=0:detect_leaks=0:malloc_context_size=0:"
             "quarantine_size_mb=32"),
        /* These three spare the user from changing settings of the system. */
        TEXT("AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1"),
        TEXT("AFL_SKIP_CPUFREQ=1"),
        TEXT("AFL_NO_AFFINITY=1"),
        TEXT("AFL_NO_UI=1"),
        /* An input takes milliseconds, so running one again and again would eat the round. */
        TEXT("AFL_FAST_CAL=1"),
        TEXT("AFL_DISABLE_TRIM=1"),
    };
    add_all(arena, &launch->words, words, COUNT_OF(words));
    if (request->has_dictionary) {
        VECTOR_PUSH(arena, &launch->words, TEXT("-x" ENGINE_DICTIONARY));
    }
    VECTOR_PUSH(arena, &launch->words, TEXT("--"));
    VECTOR_PUSH(arena, &launch->words, request->program);
    add_all(arena, &launch->environment, environment, COUNT_OF(environment));
}

const FuzzEngine libfuzzer_engine = {"libfuzzer", NULL, NULL, ENGINE_OUTPUT, describe_libfuzzer};
const FuzzEngine afl_engine = {"afl", "afl-fuzz", "afl++", ENGINE_OUTPUT "/default/queue",
                               describe_afl};

Text engine_program(Arena *arena, const FuzzEngine *engine, Text home) {
    return text_format(arena, "%s/hakodiff-%s", home.bytes, engine->name);
}
