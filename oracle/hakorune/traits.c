#include "oracle/hakorune/traits.h"

#include "oracle/hakorune/dialect.h"
#include "oracle/lanes/build.h"

void traits_add(Traits *traits, const char *word) {
    TextList *words = &traits->words;
    uint32_t at = 0;
    while (at < words->count && text_compare(words->items[at], text_of(word)) < 0) {
        at++;
    }
    if (at == words->count || !text_is(words->items[at], word)) {
        VECTOR_INSERT(traits->arena, words, at, text_copy(traits->arena, text_of(word)));
    }
}

bool traits_have(TextList traits, Text word) {
    for (uint32_t index = 0; index < traits.count; index++) {
        if (text_equals(traits.items[index], word)) {
            return true;
        }
    }
    return false;
}

bool traits_include(TextList traits, TextList some) {
    for (uint32_t index = 0; index < some.count; index++) {
        if (!traits_have(traits, some.items[index])) {
            return false;
        }
    }
    return true;
}

TextList traits_copy(Arena *arena, TextList traits) {
    TextList copy = {0};
    for (uint32_t index = 0; index < traits.count; index++) {
        VECTOR_PUSH(arena, &copy, text_copy(arena, traits.items[index]));
    }
    return copy;
}

static void add_layout(Traits *traits, Text source) {
    for (Text line; text_next_piece(&source, '\n', &line);) {
        if (text_starts_with(line, TEXT("local ")) || text_starts_with(line, TEXT("@"))) {
            traits_add(traits, "unindented-local");
        }
    }
}

TextList traits_of(Arena *arena, const Input *input, uint64_t steps) {
    Traits traits = {arena};
    Compilation compilation = {0};
    Breadcrumb breadcrumb = {0};
    Build build = {&compilation, input, NULL, &breadcrumb};
    if (build_program(&build)) {
        traits_add_structure(&traits, build.program->tree);
        dialect_add_rows(&traits, &compilation, build.program, input->source, steps);
    } else {
        traits_add(&traits, "invalid");
    }
    add_layout(&traits, input->source);
    compilation_destroy(&compilation);
    return traits.words;
}
