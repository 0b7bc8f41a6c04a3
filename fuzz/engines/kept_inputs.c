#include "fuzz/engines/kept_inputs.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

#include "compiler/support/file.h"

/* Not an engine's hidden state, nor the draft of a file that another worker is writing. */
static int is_input(const struct dirent *entry) {
    return entry->d_name[0] != '.' && entry->d_type != DT_DIR &&
           !text_ends_with(text_of(entry->d_name), TEXT(".tmp"));
}

TextList inputs_list(Arena *arena, Text folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder.bytes, &entries, is_input, alphasort);
    TextList paths = {0};
    for (int index = 0; index < count; index++) {
        VECTOR_PUSH(arena, &paths,
                    text_format(arena, "%s/%s", folder.bytes, entries[index]->d_name));
        free(entries[index]);
    }
    free(entries);
    return paths;
}

Text input_path(Arena *arena, Text folder, Text input) {
    return text_format(arena, "%s/%016jx", folder.bytes, (uintmax_t)text_hash(input));
}

bool input_keep(Arena *arena, Text folder, Text input, Text *error) {
    Text path = input_path(arena, folder, input);
    return input.length == 0 || access(path.bytes, F_OK) == 0 ||
           file_write(arena, path.bytes, input, error);
}

bool inputs_keep_all(Arena *arena, Text folder, Text from, Text *error) {
    TextList paths = inputs_list(arena, from);
    for (uint32_t index = 0; index < paths.count; index++) {
        ArenaMark mark = arena_mark(arena);
        Text input;
        if (!file_read(arena, paths.items[index].bytes, &input, error) ||
            !input_keep(arena, folder, input, error)) {
            return false;
        }
        arena_rewind(arena, mark);
    }
    return true;
}
