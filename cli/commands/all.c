#include "cli/commands/all.h"

#include "cli/arguments.h"

#define AS_ADDRESS(name) &name##_command,
const Command *const all_commands[] = {COMMANDS(AS_ADDRESS) NULL};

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
    const char *nearest = for_two.best && strchr(for_two.best, ' ') ? for_two.best : for_one.best;
    if (nearest) {
        complain(EXIT_BAD_INPUT, "unknown command '%s'; did you mean '%s'?", words[0].bytes,
                 nearest);
    } else {
        complain(EXIT_BAD_INPUT, "unknown command '%s'; see 'hakodiff --help'", words[0].bytes);
    }
    return NULL;
}
