#include "cli/arguments.h"

#include <getopt.h>

enum { LONGEST_NAME = 40, FIRST_LONG_CODE = 256, OPERAND_CODE = 1 };

static size_t smaller(size_t left, size_t right) {
    return left < right ? left : right;
}

/* Levenshtein distance, in which swapping two neighbours is one edit. */
static size_t edit_distance(Text left, Text right) {
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t row = 0; row <= left.length; row++) {
        for (size_t column = 0; column <= right.length; column++) {
            if (!row || !column) {
                cost[row][column] = row + column;
                continue;
            }
            const char *ours = &left.bytes[row - 1];
            const char *theirs = &right.bytes[column - 1];
            size_t best = smaller(smaller(cost[row - 1][column], cost[row][column - 1]) + 1,
                                  cost[row - 1][column - 1] + (*ours != *theirs));
            if (row > 1 && column > 1 && ours[0] == theirs[-1] && ours[-1] == theirs[0]) {
                best = smaller(best, cost[row - 2][column - 2] + 1);
            }
            cost[row][column] = best;
        }
    }
    return cost[left.length][right.length];
}

void suggestion_consider(Suggestion *suggestion, const char *name) {
    Text known = text_of(name);
    if (suggestion->typed.length > LONGEST_NAME || known.length > LONGEST_NAME) {
        return;
    }
    size_t distance =
        text_starts_with(known, suggestion->typed) ? 1 : edit_distance(suggestion->typed, known);
    if (distance <= 1 + known.length / 5 &&
        (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

OptionList command_options(Arena *arena, const Command *command) {
    static const OptionSpec help = {"help", 'h', NULL, "show this help"};
    OptionList options = {0};
    for (size_t group = 0; group < MOST_OPTION_GROUPS && command->options[group]; group++) {
        for (const OptionSpec *spec = command->options[group]; spec->name; spec++) {
            VECTOR_PUSH(arena, &options, spec);
        }
    }
    VECTOR_PUSH(arena, &options, &help);
    return options;
}

static const OptionSpec *spec_for_code(OptionList options, int code) {
    for (uint32_t index = 0; code && index < options.count; index++) {
        if (code == options.items[index]->letter || code == FIRST_LONG_CODE + (int)index) {
            return options.items[index];
        }
    }
    return NULL;
}

static void complain_of_option(const Invocation *invocation, OptionList options, const char *word) {
    const OptionSpec *spec = spec_for_code(options, optopt);
    if (spec) {
        complain(EXIT_BAD_INPUT, "--%s %s", spec->name,
                 spec->value ? "needs a value" : "takes no value");
        return;
    }
    if (optopt) {
        word = text_format(invocation->arena, "-%c", optopt).bytes;
    }
    const char *name = word + strspn(word, "-");
    Suggestion suggestion = {.typed = {name, strcspn(name, "=")}};
    for (uint32_t index = 0; !optopt && index < options.count; index++) {
        suggestion_consider(&suggestion, options.items[index]->name);
    }
    if (suggestion.best) {
        complain(EXIT_BAD_INPUT, "unknown option '%s'; did you mean --%s?", word, suggestion.best);
    } else {
        complain(EXIT_BAD_INPUT, "unknown option '%s'; see 'hakodiff %s --help'", word,
                 invocation->command->name);
    }
}

static bool takes_path(const OptionSpec *spec) {
    Text value = text_of(spec->value ? spec->value : "");
    return text_is(value, "FILE") || text_is(value, "DIR") || text_is(value, "PATH") ||
           text_is(value, "BINARY");
}

static bool check_operand_count(const Invocation *invocation) {
    const Command *command = invocation->command;
    uint32_t count = invocation->operands.count;
    if (count < command->least_operands) {
        complain(EXIT_BAD_INPUT, "%s needs %s; see 'hakodiff %s --help'", command->name,
                 command->operands, command->name);
    } else if (count > command->most_operands) {
        complain(EXIT_BAD_INPUT, "unexpected argument '%s'; see 'hakodiff %s --help'",
                 invocation->operands.items[command->most_operands].bytes, command->name);
    }
    return count >= command->least_operands && count <= command->most_operands;
}

bool parse_arguments(Invocation *invocation, int count, char **arguments) {
    Arena *arena = invocation->arena;
    OptionList options = command_options(arena, invocation->command);
    struct option *long_options = ARENA_ARRAY(arena, struct option, options.count + 1);
    Buffer letters = {.arena = arena};
    /* Operands come back in order, so that those after `--` can be told apart. */
    buffer_append_byte(&letters, '-');
    for (uint32_t index = 0; index < options.count; index++) {
        const OptionSpec *spec = options.items[index];
        long_options[index] =
            (struct option){spec->name, spec->value ? required_argument : no_argument, NULL,
                            FIRST_LONG_CODE + (int)index};
        if (spec->letter) {
            buffer_format(&letters, "%c%s", spec->letter, spec->value ? ":" : "");
        }
    }
    opterr = 0;
    optind = 0;
    for (int code; (code = getopt_long(count, arguments, buffer_text(&letters).bytes, long_options,
                                       NULL)) != -1;) {
        const OptionSpec *spec = spec_for_code(options, code);
        if (code == OPERAND_CODE) {
            VECTOR_PUSH(arena, &invocation->operands, text_of(optarg));
        } else if (spec && takes_path(spec) && !*optarg) {
            complain(EXIT_BAD_INPUT, "--%s needs a path, and this one is empty", spec->name);
            return false;
        } else if (spec) {
            VECTOR_PUSH(arena, &invocation->options, (GivenOption){spec, optarg});
        } else {
            complain_of_option(invocation, options, arguments[optind - 1]);
            return false;
        }
    }
    for (; optind < count; optind++, invocation->after_dashes++) {
        VECTOR_PUSH(arena, &invocation->operands, text_of(arguments[optind]));
    }
    return option_given(invocation, "help") || check_operand_count(invocation);
}
