#include "corpus/discover.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "compiler/support/id_map.h"
#include "oracle/lanes/input.h"

typedef struct {
    Arena *arena;
    TextList *programs;
    TextList folders; /* in the order that they are read */
    IdMap visited;
    Text *error;
} Walk;

static bool fail(const Walk *walk, Text path) {
    *walk->error = text_format(walk->arena, "cannot read %s: %s", path.bytes, strerror(errno));
    return false;
}

static void add_folder(Walk *walk, Text path, const struct stat *status) {
    const uint64_t identity[] = {status->st_dev, status->st_ino};
    uint64_t key = text_hash((Text){(const char *)identity, sizeof identity});
    if (id_map_get(&walk->visited, key) == NO_ID) {
        id_map_set(walk->arena, &walk->visited, key, 0);
        VECTOR_PUSH(walk->arena, &walk->folders, path);
    }
}

static void add_entry(Walk *walk, Text folder, const struct dirent *entry) {
    bool is_program = format_of_name(text_of(entry->d_name)) != FORMAT_COUNT;
    if (entry->d_name[0] == '.' || (entry->d_type == DT_REG && !is_program)) {
        return;
    }
    Text path = text_format(walk->arena, "%s%s%s", folder.bytes,
                            text_ends_with(folder, TEXT("/")) ? "" : "/", entry->d_name);
    struct stat status = {.st_mode = S_IFREG};
    /* A broken link with a program's name is kept, so that reading it says what is wrong. */
    if (entry->d_type != DT_REG && stat(path.bytes, &status) == 0 && S_ISDIR(status.st_mode)) {
        add_folder(walk, path, &status);
    } else if (is_program && S_ISREG(status.st_mode)) {
        VECTOR_PUSH(walk->arena, walk->programs, path);
    }
}

static bool read_folder(Walk *walk, Text folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder.bytes, &entries, NULL, alphasort);
    if (count < 0) {
        return fail(walk, folder);
    }
    for (int index = 0; index < count; index++) {
        add_entry(walk, folder, entries[index]);
        free(entries[index]);
    }
    free(entries);
    return true;
}

static int compare_paths(const void *left, const void *right) {
    return text_compare(*(const Text *)left, *(const Text *)right);
}

bool discover_programs(Arena *arena, Text path, TextList *programs, Text *error) {
    Walk walk = {.arena = arena, .programs = programs, .error = error};
    struct stat status;
    if (stat(path.bytes, &status) != 0) {
        return fail(&walk, path);
    }
    if (!S_ISDIR(status.st_mode)) {
        VECTOR_PUSH(arena, programs, path);
        return true;
    }
    uint32_t first = programs->count;
    add_folder(&walk, path, &status);
    for (uint32_t next = 0; next < walk.folders.count; next++) {
        if (!read_folder(&walk, walk.folders.items[next])) {
            return false;
        }
    }
    if (programs->count == first) {
        *error = text_format(arena, "%s holds no program (.hako, .program.json, .mir.json or .mir)",
                             path.bytes);
        return false;
    }
    qsort(programs->items + first, programs->count - first, sizeof(Text), compare_paths);
    return true;
}
