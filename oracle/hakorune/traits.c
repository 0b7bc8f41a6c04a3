#include "oracle/hakorune/traits.h"

#include "oracle/hakorune/dialect.h"
#include "oracle/hakorune/recipes.h"
#include "oracle/hakorune/triggers.h"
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

void traits_add_if(Traits *traits, bool holds, const char *word) {
    if (holds) {
        traits_add(traits, word);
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

bool list_has_trait(const char *list, Text trait) {
    for (Text words = text_of(list), word; text_next_piece(&words, ' ', &word);) {
        for (Text choice; text_next_piece(&word, '|', &choice);) {
            if (text_equals(choice, trait) || text_is(choice, "*")) {
                return true;
            }
        }
    }
    return false;
}

TraitRole trait_role(Text trait) {
    static const char values[] =
        "null negate complement truthiness huge-integer non-ascii self-assign "
        "box new field method-call static-call me-call "
        "ArrayBox array MapBox map index push set delete get has size "
        "keys substring length indexOf lastIndexOf concat trim";
    static const char control[] = "second-loop nested-loop loop-true no-header "
                                  "loop-if loop-else second-if break sure-break assign-break "
                                  "continue sure-continue assign-continue";
    if (text_is(trait, DIALECT_ENTRY_RESULT) || text_starts_with(trait, TEXT(TRIGGER_PREFIX))) {
        return ROLE_NONE;
    }
    if (list_has_trait(control, trait) || text_starts_with(trait, TEXT(RECIPE_PREFIX))) {
        return ROLE_CONTROL;
    }
    return list_has_trait(values, trait) ? ROLE_VALUE : ROLE_TELLING;
}

static TextList traits_in_roles(Arena *arena, TextList traits, TraitRole one, TraitRole other) {
    TextList found = {0};
    for (uint32_t index = 0; index < traits.count; index++) {
        TraitRole role = trait_role(traits.items[index]);
        if (role == one || role == other) {
            VECTOR_PUSH(arena, &found, traits.items[index]);
        }
    }
    return found;
}

TextList traits_to_name(Arena *arena, TextList traits, bool blames_lowering) {
    uint32_t loops = traits_have(traits, TEXT("loop"));
    TextList named =
        traits_in_roles(arena, traits, ROLE_TELLING, blames_lowering ? ROLE_TELLING : ROLE_VALUE);
    if (named.count == loops) {
        named = traits_in_roles(arena, traits, ROLE_TELLING, ROLE_CONTROL);
    }
    return named.count > loops ? named : traits_in_roles(arena, traits, ROLE_TELLING, ROLE_VALUE);
}

static void add_layout(Traits *traits, Text source) {
    for (Text line; text_next_piece(&source, '\n', &line);) {
        if (text_starts_with(line, TEXT("local ")) || text_starts_with(line, TEXT("@"))) {
            traits_add(traits, "unindented-local");
        }
    }
}

Traits traits_of(Arena *arena, const Input *input, uint64_t steps) {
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
    return traits;
}
