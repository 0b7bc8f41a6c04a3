#include "cli/commands/help.h"

#include "cli/arguments.h"
#include "cli/commands/all.h"
#include "cli/manuals/manuals.h"
#include "compiler/support/memory.h"
#include "oracle/lane_table.h"

void help_overview(Buffer *out) {
    buffer_append_string(out,
                         "hakodiff finds, shrinks and remembers miscompiles of Hako programs.\n\n"
                         "Usage: hakodiff COMMAND [OPTION...]\n\nCommands:\n");
    for (const Command *const *command = all_commands; *command; command++) {
        buffer_format(out, "  %-14s%s\n", (*command)->name, (*command)->summary);
    }
    buffer_append_string(out, "\n'hakodiff COMMAND --help' gives its options and examples.\n");
}

Text option_synopsis(Arena *arena, const OptionSpec *spec) {
    Buffer synopsis = {.arena = arena};
    if (spec->letter) {
        buffer_format(&synopsis, "-%c, ", spec->letter);
    }
    buffer_format(&synopsis, "--%s", spec->name);
    if (spec->value) {
        buffer_format(&synopsis, " %s", spec->value);
    }
    return buffer_text(&synopsis);
}

void help_for_command(const Command *command, Buffer *out) {
    buffer_format(out, "hakodiff %s: %s\n\nUsage: hakodiff %s [OPTION...]%s%s\n\nOptions:\n",
                  command->name, command->summary, command->name, command->most_operands ? " " : "",
                  command->most_operands ? command->operands : "");
    OptionList options = command_options(out->arena, command);
    for (uint32_t index = 0; index < options.count; index++) {
        buffer_format(out, "  %-24s %s\n", option_synopsis(out->arena, options.items[index]).bytes,
                      options.items[index]->help);
    }
    buffer_append_string(out, "\nExamples:\n");
    buffer_append_indented(out, text_of(command->examples), 2);
}

static int write_manual(const Invocation *invocation, const char *format) {
    static const struct {
        const char *name;
        void (*write)(Buffer *out);
    } formats[] = {{"man", write_man_page},
                   {"bash", write_bash_completion},
                   {"zsh", write_zsh_completion},
                   {"fish", write_fish_completion}};
    for (size_t index = 0; index < COUNT_OF(formats); index++) {
        if (strcmp(format, formats[index].name) == 0) {
            Buffer out = {.arena = invocation->arena};
            formats[index].write(&out);
            return write_result(invocation->arena, NULL, buffer_text(&out));
        }
    }
    return complain(EXIT_BAD_INPUT, "--format must be man, bash, zsh or fish, not '%s'", format);
}

static int run_help(const Invocation *invocation) {
    if (option_given(invocation, "format")) {
        return write_manual(invocation, option_value(invocation, "format", ""));
    }
    Buffer out = {.arena = invocation->arena};
    if (invocation->operands.count == 0) {
        help_overview(&out);
    } else {
        const Command *command =
            find_command(invocation->arena, invocation->operands.items, invocation->operands.count);
        if (!command) {
            return EXIT_BAD_INPUT;
        }
        help_for_command(command, &out);
    }
    return write_result(invocation->arena, NULL, buffer_text(&out));
}

static const OptionSpec help_options[] = {
    {"format", 0, "FORMAT", "print the man page (man), or completions (bash, zsh or fish)"}, {0}};

const Command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .most_operands = 2,
    .summary = "list the commands, or explain one",
    .examples = "hakodiff help db merge\n"
                "hakodiff help --format bash\n",
    .options = {help_options},
    .run = run_help,
};
