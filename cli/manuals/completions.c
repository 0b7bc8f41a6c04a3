#include "cli/arguments.h"
#include "cli/commands/all.h"
#include "cli/manuals/manuals.h"
#include "compiler/support/escape.h"

typedef struct {
    Text first;
    Text second; /* empty for a command of one word */
} CommandWords;

static CommandWords words_of(const Command *command) {
    CommandWords words = {.second = text_of(command->name)};
    text_next_piece(&words.second, ' ', &words.first);
    return words;
}

/* The body of a shell `case` on the words typed so far, which sets `offers`. */
static void append_offers(Buffer *out) {
    for (const Command *const *command = all_commands; *command; command++) {
        OptionList options = command_options(out->arena, *command);
        buffer_format(out, "  '%s '*) offers='", (*command)->name);
        for (uint32_t index = 0; index < options.count; index++) {
            buffer_format(out, "%s--%s", index ? " " : "", options.items[index]->name);
        }
        buffer_append_string(out, "' ;;\n");
    }
    buffer_append_string(out, "  esac\n");
    for (const Command *const *command = all_commands; *command; command++) {
        CommandWords words = words_of(*command);
        buffer_format(out, "  [[ $typed != ' ' ]] || offers+=' %.*s'\n",
                      TEXT_ARGUMENTS(words.first));
        if (words.second.length) {
            buffer_format(out, "  [[ $typed != '%.*s ' ]] || offers+=' %.*s'\n",
                          TEXT_ARGUMENTS(words.first), TEXT_ARGUMENTS(words.second));
        }
    }
}

void write_bash_completion(Buffer *out) {
    buffer_append_string(out, "_hakodiff() {\n"
                              "  local typed=\"${COMP_WORDS[*]:1:COMP_CWORD-1} \" "
                              "word=${COMP_WORDS[COMP_CWORD]} offers=\n"
                              "  case $typed in\n");
    append_offers(out);
    buffer_append_string(out, "  [[ $offers == -* && $word != -* ]] ||\n"
                              "    mapfile -t COMPREPLY < <(compgen -W \"$offers\" -- \"$word\")\n"
                              "}\n"
                              "complete -o default -F _hakodiff hakodiff\n");
}

void write_zsh_completion(Buffer *out) {
    buffer_append_string(out, "#compdef hakodiff\n"
                              "  local typed=\"${words[2,CURRENT-1]} \" offers=\n"
                              "  case $typed in\n");
    append_offers(out);
    buffer_append_string(
        out,
        "  if [[ $offers == -* && $PREFIX != -* ]]; then _files; else compadd -- ${=offers}; fi\n");
}

static void append_description(Buffer *out, const char *description) {
    buffer_append_string(out, " -d ");
    buffer_append_shell_word(out, text_of(description));
    buffer_append_byte(out, '\n');
}

void write_fish_completion(Buffer *out) {
    buffer_append_string(out, "function __hakodiff_typed\n"
                              "  string match -qr -- \"^$argv\\$\" (string join ' ' -- "
                              "(commandline -opc)[2..] '')\n"
                              "end\n");
    for (const Command *const *command = all_commands; *command; command++) {
        CommandWords words = words_of(*command);
        buffer_format(out, "complete -c hakodiff -f -n __fish_use_subcommand -a %.*s",
                      TEXT_ARGUMENTS(words.first));
        append_description(out, (*command)->summary);
        if (words.second.length) {
            buffer_format(out, "complete -c hakodiff -f -n '__hakodiff_typed \"%.*s \"' -a %.*s",
                          TEXT_ARGUMENTS(words.first), TEXT_ARGUMENTS(words.second));
            append_description(out, (*command)->summary);
        }
        OptionList options = command_options(out->arena, *command);
        for (uint32_t index = 0; index < options.count; index++) {
            buffer_format(out, "complete -c hakodiff -n '__hakodiff_typed \"%s .*\"' -l %s%s",
                          (*command)->name, options.items[index]->name,
                          options.items[index]->value ? " -r" : "");
            append_description(out, options.items[index]->help);
        }
    }
}
