#include "fuzz/engines/seeds.h"

#include <ctype.h>

#include "compiler/support/json.h"

/* libFuzzer's limit. AFL++ allows 128. */
enum { LONGEST_WORD = 64, SHORTEST_SEED_WORD = 3 };

typedef struct {
    const Target *target;
    const CheckSettings *settings;
    Input input;
} Seeding;

static bool convert(const Seeding *seeding, Breadcrumb *breadcrumb, Buffer *seed) {
    Compilation compilation = {0};
    Build build = {&compilation, &seeding->input, &seeding->settings->compile, breadcrumb};
    bool converted = seeding->target->seed_from_program(&build, seed);
    compilation_destroy(&compilation);
    return converted;
}

static json_t *convert_in_child(void *context, Breadcrumb *breadcrumb) {
    const Seeding *seeding = context;
    Buffer seed = {0};
    breadcrumb_enter_lane(breadcrumb, seeding->target->name, seeding->settings->timeout);
    return convert(seeding, breadcrumb, &seed) ? json_from_text(buffer_text(&seed)) : json_null();
}

/* Empty if the program gives none. */
static Text seed_from(Arena *arena, Seeding *seeding) {
    const Target *target = seeding->target;
    Text error;
    if (!input_load(arena, &seeding->input, &error)) {
        return TEXT("");
    }
    if (seeding->input.format == target->format ||
        (target->suffix && text_ends_with(seeding->input.path, text_of(target->suffix)))) {
        return seeding->input.source;
    }
    if (target == &generator_target) {
        Buffer seed = {.arena = arena};
        convert(seeding, NULL, &seed);
        return buffer_text(&seed);
    }
    /* In a child, as the compiler may be faulty. */
    Outcome death;
    json_t *reply =
        target->seed_from_program ? run_isolated(arena, convert_in_child, seeding, &death) : NULL;
    Text seed = text_copy(arena, json_text(reply));
    json_decref(reply);
    return seed;
}

TextList make_seeds(Arena *arena, const Target *target, const CheckSettings *settings,
                    TextList programs, uint32_t wanted) {
    TextList seeds = {0};
    for (uint32_t index = 0; index < programs.count && seeds.count < wanted; index++) {
        Text seed = seed_from(arena, &(Seeding){target, settings, {programs.items[index]}});
        if (seed.length && seed.length <= target->longest_input) {
            VECTOR_PUSH(arena, &seeds, seed);
        }
    }
    if (target->sample) {
        VECTOR_PUSH(arena, &seeds, text_of(target->sample));
    }
    return seeds;
}

static bool is_in_word(char byte) {
    return isalpha((unsigned char)byte) || byte == '_' || byte == '.';
}

/* A word that only one seed of many has is a name of that program's own. */
static void add_common_words(Arena *arena, TextList seeds, Buffer *words) {
    SymbolTable seen = {0};
    IdList first_seed = {0};
    for (uint32_t index = 0; index < seeds.count; index++) {
        Text seed = seeds.items[index];
        for (size_t start = 0, end = 0; start < seed.length; start = ++end) {
            while (end < seed.length && is_in_word(seed.bytes[end])) {
                end++;
            }
            if (end - start < SHORTEST_SEED_WORD) {
                continue;
            }
            const Symbol *word = symbol_intern(arena, &seen, text_slice(seed, start, end));
            if (word->id >= first_seed.count) {
                VECTOR_PUSH(arena, &first_seed, index);
            }
            if (seeds.count == 1 || first_seed.items[word->id] != index) {
                buffer_format(words, " %s", word->text.bytes);
            }
        }
    }
}

static void append_entry(Buffer *dictionary, Text word) {
    buffer_append_byte(dictionary, '"');
    for (size_t at = 0; at < word.length; at++) {
        buffer_format(dictionary, "\\x%02x", (unsigned char)word.bytes[at]);
    }
    buffer_append_string(dictionary, "\"\n");
}

Text make_dictionary(Arena *arena, const Target *target, TextList seeds) {
    if (target == &generator_target) {
        return TEXT("");
    }
    Buffer words = {.arena = arena};
    if (target->add_words) {
        target->add_words(&words);
    }
    add_common_words(arena, seeds, &words);
    Buffer dictionary = {.arena = arena};
    SymbolTable written = {0};
    for (const char *at = buffer_text(&words).bytes; *at; at += *at != '\0') {
        Text word = {at, strcspn(at, " \n")};
        at += word.length;
        if (word.length && word.length <= LONGEST_WORD && !symbol_find(&written, word)) {
            append_entry(&dictionary, symbol_intern(arena, &written, word)->text);
        }
    }
    return buffer_text(&dictionary);
}
