#include "cli/arguments.h"
#include "cli/commands/all.h"
#include "cli/commands/help.h"
#include "cli/manuals/manuals.h"

/* Each line starts with `\&`, so that none can be taken for a request. */
static void append_lines(Buffer *out, Text text) {
    for (Text line; text_next_piece(&text, '\n', &line);) {
        buffer_append_string(out, "\\&");
        for (size_t at = 0; at < line.length; at++) {
            char byte = line.bytes[at];
            buffer_append(out, byte == '\\'   ? TEXT("\\e")
                               : byte == '-'  ? TEXT("\\-")
                               : byte == '\'' ? TEXT("\\(aq")
                                              : text_slice(line, at, at + 1));
        }
        buffer_append_byte(out, '\n');
    }
}

static void append_command(Buffer *out, const Command *command) {
    buffer_format(out, ".SS \"%s %s\"\n", command->name,
                  command->most_operands ? command->operands : "");
    append_lines(out, text_of(command->summary));
    OptionList options = command_options(out->arena, command);
    for (uint32_t index = 0; index < options.count; index++) {
        buffer_append_string(out, ".TP\n.B ");
        append_lines(out, option_synopsis(out->arena, options.items[index]));
        append_lines(out, text_of(options.items[index]->help));
    }
    buffer_append_string(out, ".PP\n.EX\n");
    append_lines(out, text_of(command->examples));
    buffer_append_string(out, ".EE\n");
}

void write_man_page(Buffer *out) {
    buffer_append_string(
        out, ".TH HAKODIFF 1 \"\" \"hakodiff " HAKODIFF_VERSION "\"\n"
             ".SH NAME\nhakodiff \\- find, shrink and remember miscompiles of Hako programs\n"
             ".SH SYNOPSIS\n.B hakodiff\nCOMMAND [OPTION...]\n"
             ".SH DESCRIPTION\n"
             "hakodiff runs each Hako program through a reference interpreter and every way of\n"
             "compiling it. A disagreement is reduced, blamed on a stage and kept in SQLite.\n"
             "The manual is installed in\n.IR share/doc/hakodiff ,\nand a corpus of programs "
             "in\n.IR share/hakodiff/corpus .\n"
             ".SH COMMANDS\n");
    for (const Command *const *command = all_commands; *command; command++) {
        append_command(out, *command);
    }
    buffer_append_string(
        out,
        ".SH EXIT STATUS\n"
        ".B run\nexits with the program's status, 1 on a run-time error, 2 on a compile error\n"
        "and 70 on a broken invariant. The others exit with the first of these that applies.\n"
        ".TP\n.B 3\nThe harness itself failed.\n"
        ".TP\n.B 1\nA divergence or a broken invariant.\n"
        ".TP\n.B 2\nBad usage or input.\n"
        ".TP\n.B 4\nA given program was inconclusive.\n"
        ".TP\n.B 0\nOtherwise.\n"
        ".SH ENVIRONMENT\n"
        ".TP\n.B NO_COLOR\nTurns colour off.\n"
        ".TP\n.B TMPDIR\nWhere external lanes and tests get their scratch folders.\n");
}
