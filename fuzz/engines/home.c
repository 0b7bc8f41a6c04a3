#include "fuzz/engines/home.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/personality.h>
#include <unistd.h>

#include "compiler/support/memory.h"
#include "oracle/external/command_line.h"
#include "oracle/external/process.h"
#include "oracle/external/scratch.h"

/* A reduction dies hundreds of times, and naming the frames of each death would take minutes. */
static const char supervisor_options[] = "symbolize=0:detect_leaks=0:quarantine_size_mb=8";

static Text own_folder(Arena *arena) {
    char *path = realpath("/proc/self/exe", NULL);
    Text folder = path ? (Text){path, (size_t)(strrchr(path, '/') - path)} : TEXT(".");
    folder = text_copy(arena, folder);
    free(path);
    return folder;
}

static bool holds_target(Arena *arena, Text folder, const FuzzEngine *engine) {
    return access(engine_program(arena, engine, folder).bytes, X_OK) == 0;
}

static LaunchEnding run_build(Arena *arena, Text cmake, Text folder, const char *log) {
    Text words[] = {cmake, TEXT("--build"), folder, TEXT("--target"), TEXT("engines")};
    Launch launch = {.words = {words, COUNT_OF(words)}, .folder = folder.bytes, .log = log};
    Scratch scratch;
    Text error;
    if (!scratch_open(arena, &scratch, &error)) {
        return LAUNCH_FAILED;
    }
    VECTOR_PUSH(arena, &launch.environment, text_format(arena, "TMPDIR=%s", scratch.path.bytes));
    LaunchEnding ending = launch_run(arena, &launch);
    scratch_close(&scratch);
    return ending;
}

static bool build_targets(Arena *arena, Text folder, Text home, Text *error) {
    Text cmake;
    Text clang;
    if (!command_line_find_program(arena, TEXT("cmake"), &cmake, error) ||
        !command_line_find_program(arena, TEXT("clang"), &clang, error)) {
        *error = TEXT("--engine builds its targets with cmake and clang: "
                      "apt-get install cmake clang libclang-rt-dev llvm");
        return false;
    }
    fprintf(stderr, "%s the engines' targets in %s\n",
            holds_target(arena, home, &libfuzzer_engine) ? "updating"
                                                         : "building, which takes a few minutes,",
            home.bytes);
    /* Shards may start together. */
    int lock = open(folder.bytes, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(lock, LOCK_EX);
    Text log = text_format(arena, "%s/engines.log", folder.bytes);
    bool built = run_build(arena, cmake, folder, log.bytes) == LAUNCH_SUCCEEDED;
    close(lock);
    *error = text_format(arena,
                         "cannot build the engines' targets, which need the packages clang and "
                         "libclang-rt-dev: see %s",
                         log.bytes);
    return built;
}

bool engines_find_home(Arena *arena, const FuzzEngine *engine, Text *home, Text *error) {
    Text folder = own_folder(arena);
    if (holds_target(arena, folder, &libfuzzer_engine)) {
        *home = folder;
    } else if (access(text_format(arena, "%s/CMakeCache.txt", folder.bytes).bytes, F_OK) == 0) {
        *home = text_format(arena, "%s/engines", folder.bytes);
        if (access(folder.bytes, W_OK) == 0 && !build_targets(arena, folder, *home, error)) {
            return false;
        }
    } else {
        *home = text_format(arena, "%s/../libexec/hakodiff", folder.bytes);
    }
    *error = text_format(arena,
                         "this copy has no target for %s: install clang, libclang-rt-dev and "
                         "afl++, and in a checkout run `cmake --build build --target engines && "
                         "cmake --install build`",
                         engine->name);
    return holds_target(arena, *home, engine);
}

bool engines_enter_home(Arena *arena, Text home, TextList arguments, Text *error) {
    const char *options = getenv("ASAN_OPTIONS");
    if (text_equals(home, own_folder(arena)) && options &&
        strcmp(options, supervisor_options) == 0) {
        return true;
    }
    setenv("ASAN_OPTIONS", supervisor_options, true);
    /* Where a kernel spreads addresses widely, clang 14's sanitizers die as they start. This holds
     * for this process and its children only, and a container may refuse it. */
    personality(ADDR_NO_RANDOMIZE);
    VECTOR_INSERT(arena, &arguments, 0, text_format(arena, "%s/hakodiff", home.bytes));
    execv(arguments.items[0].bytes, as_argument_vector(arena, arguments));
    *error = text_format(arena, "cannot run %s: %s", arguments.items[0].bytes, strerror(errno));
    return false;
}
