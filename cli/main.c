#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/commands/all.h"
#include "cli/commands/help.h"
#include "compiler/support/escape.h"
#include "compiler/support/file.h"
#include "compiler/support/memory.h"
#include "oracle/stack.h"

_Noreturn void memory_exhausted(void) {
    file_write_descriptor(STDERR_FILENO, TEXT("hakodiff: out of memory\n"));
    _exit(EXIT_HARNESS_FAILED);
}

static int dispatch(Arena *arena, int count, char **arguments) {
    TextList words = {0};
    Buffer command_line = {.arena = arena};
    buffer_append_string(&command_line, "hakodiff");
    for (int index = 1; index < count; index++) {
        VECTOR_PUSH(arena, &words, text_of(arguments[index]));
        buffer_append_byte(&command_line, ' ');
        buffer_append_shell_word(&command_line, VECTOR_LAST(&words));
    }
    Buffer help = {.arena = arena};
    if (words.count == 0) {
        help_overview(&help);
        fputs(buffer_text(&help).bytes, stderr);
        return EXIT_BAD_INPUT;
    }
    if (text_is(words.items[0], "--version")) {
        puts("hakodiff " HAKODIFF_VERSION);
        return EXIT_CLEAN;
    }
    if (text_is(words.items[0], "--help") || text_is(words.items[0], "-h")) {
        words.items[0] = TEXT("help");
    }
    const Command *command = find_command(arena, words.items, words.count);
    if (!command) {
        return EXIT_BAD_INPUT;
    }
    Invocation invocation = {
        .command = command, .arena = arena, .command_line = buffer_text(&command_line)};
    int name_words = strchr(command->name, ' ') ? 2 : 1;
    if (!parse_arguments(&invocation, count - name_words, arguments + name_words)) {
        return command->misuse_status ? command->misuse_status(&words) : EXIT_BAD_INPUT;
    }
    if (option_given(&invocation, "help")) {
        help_for_command(command, &help);
        return write_result(arena, NULL, buffer_text(&help));
    }
    return command->run(&invocation);
}

int main(int count, char **arguments) {
    stack_reserve();
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then fails the write, as a full disk does */
    Arena arena = {0};
    int status = dispatch(&arena, count, arguments);
    arena_destroy(&arena);
    int cause = stdout_flush();
    if (cause == EPIPE) {
        /* Quietly, as other tools do; but not with 0, as some of the work was never done. */
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
    return cause ? complain(EXIT_HARNESS_FAILED, "cannot write to stdout: %s", strerror(cause))
                 : status;
}
