#include "fuzz/batch/provenance.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/support/memory.h"
#include "oracle/external/command_line.h"
#include "oracle/external/external.h"

enum { GIT_SECONDS = 10, GIT_MEMORY = 1 << 30, GIT_OUTPUT = 1 << 20 };

/* `%D` is such as "HEAD -> main, origin/main". */
static Text branch_in(Text decorations) {
    const Text arrow = TEXT("HEAD -> ");
    for (Text name; text_next_piece(&decorations, ',', &name);) {
        name = text_slice(name, text_starts_with(name, TEXT(" ")), name.length);
        if (text_starts_with(name, arrow)) {
            return text_slice(name, arrow.length, name.length);
        }
    }
    return TEXT("");
}

typedef struct {
    Text hash;
    int64_t time; /* 0 if unknown */
    Text branch;  /* empty unless HEAD is here, and on one */
} Commit;

/* Where git has no answer, the hash is empty. */
static Commit ask_git(Arena *arena, Text revision) {
    const Commit unknown = {.hash = TEXT(""), .branch = TEXT("")};
    Text words[] = {TEXT("git"),
                    TEXT("log"),
                    TEXT("-1"),
                    TEXT("--no-show-signature"),
                    TEXT("--decorate=short"),
                    TEXT("--format=%H%n%ct%n%D"),
                    TEXT("--end-of-options"),
                    revision,
                    TEXT("--")};
    Text error;
    if (!command_line_find_program(arena, words[0], &words[0], &error)) {
        return unknown;
    }
    ProcessResult git = process_run(arena, &(ProcessRequest){.words = {words, COUNT_OF(words)},
                                                             .seconds = GIT_SECONDS,
                                                             .memory = GIT_MEMORY,
                                                             .output = GIT_OUTPUT});
    Text hash;
    Text seconds;
    Text decorations = TEXT("");
    if (git.ending != PROCESS_EXITED || git.status != 0 ||
        !text_next_piece(&git.output, '\n', &hash) ||
        !text_next_piece(&git.output, '\n', &seconds)) {
        return unknown;
    }
    text_next_piece(&git.output, '\n', &decorations);
    return (Commit){text_copy(arena, hash), strtoll(seconds.bytes, NULL, 10),
                    branch_in(decorations)};
}

void provenance_add_commit(Arena *arena, RunDescription *run) {
    bool names_commit = run->commit.length > 0;
    Commit commit = ask_git(arena, names_commit ? run->commit : TEXT("HEAD"));
    if (commit.hash.length) {
        run->commit = commit.hash;
        run->commit_time = commit.time;
    }
    if (run->branch.length == 0) {
        run->branch = names_commit ? ask_git(arena, TEXT("HEAD")).branch : commit.branch;
    }
}

Text provenance_resolve_commit(Arena *arena, Text revision) {
    Text hash = ask_git(arena, revision).hash;
    return hash.length ? hash : revision;
}

static Text hash_binary(Arena *arena, const char *path) {
    Text hash = TEXT("");
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0) {
        size_t size = (size_t)status.st_size;
        void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (bytes != MAP_FAILED) {
            hash = text_format(arena, "xxh3:%016jx", (uintmax_t)text_hash((Text){bytes, size}));
            munmap(bytes, size);
        }
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    return hash;
}

void provenance_add_lanes(Arena *arena, const CheckSettings *settings, RunDescription *run) {
    Text own_hash = hash_binary(arena, "/proc/self/exe");
    Text last_path = TEXT("");
    Text last_hash = TEXT("");
    for (LaneSet lanes = settings->lanes; lanes; lanes &= lanes - 1) {
        const Lane *lane = &settings->table.lanes[first_lane(lanes)];
        if (lane->external && !text_equals(lane->external->words.items[0], last_path)) {
            last_path = lane->external->words.items[0];
            last_hash = hash_binary(arena, last_path.bytes);
        }
        VECTOR_PUSH(arena, &run->lanes,
                    (RunLane){text_of(lane->name), lane->external ? last_hash : own_hash});
    }
}
