#include "cli/commands/all.h"

#include "cli/arguments.h"
#include "reports/text/markup.h"

#define AS_ADDRESS(name) &name##_command,
const Command *const all_commands[] = {COMMANDS(AS_ADDRESS) NULL};

/* For a word such as "udon", which only starts the names of commands. */
static bool complain_of_second_word(Arena *arena, Text first) {
    Text start = text_format(arena, "%s ", first.bytes);
    TextList names = {0};
    for (const Command *const *command = all_commands; *command; command++) {
        if (text_starts_with(text_of((*command)->name), start)) {
            VECTOR_PUSH(arena, &names, text_of((*command)->name));
        }
    }
    if (names.count) {
        complain(EXIT_BAD_INPUT, "'%s' is only the start of a command; did you mean '%s'?",
                 first.bytes, text_join(arena, &names, "' or '").bytes);
    }
    return names.count > 0;
}

const Command *find_command(Arena *arena, const Text *words, uint32_t count) {
    Text two_words =
        count > 1 ? text_format(arena, "%s %s", words[0].bytes, words[1].bytes) : words[0];
    Suggestion for_one = {.typed = words[0]};
    Suggestion for_two = {.typed = two_words};
    for (const Command *const *command = all_commands; *command; command++) {
        const char *name = (*command)->name;
        if (text_is(words[0], name) || text_is(two_words, name)) {
            return *command;
        }
        suggestion_consider(&for_one, name);
        suggestion_consider(&for_two, name);
    }
    if (complain_of_second_word(arena, words[0])) {
        return NULL;
    }
    const char *nearest = for_two.best && strchr(for_two.best, ' ') ? for_two.best : for_one.best;
    if (nearest) {
        complain(EXIT_BAD_INPUT, "unknown command '%s'; did you mean '%s'?", words[0].bytes,
                 nearest);
    } else if (text_starts_with(words[0], TEXT("-"))) {
        complain(EXIT_BAD_INPUT, "the command comes first, and then options such as '%s'",
                 words[0].bytes);
    } else {
        complain(EXIT_BAD_INPUT, "unknown command '%s'; see 'hakodiff --help'", words[0].bytes);
    }
    return NULL;
}
