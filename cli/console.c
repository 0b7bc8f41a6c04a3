#include "cli/console.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double TERMINAL_STATUS_SECONDS = 0.25;
static const double FIRST_LOG_STATUS_SECONDS = 10;
static const double LONGEST_LOG_STATUS_SECONDS = 300;

static bool is_capable_terminal(int descriptor) {
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0);
}

void buffer_append_coloured(Buffer *out, Colour colour, const char *word) {
    static const int codes[] = {[COLOUR_GOOD] = 32, [COLOUR_DOUBTFUL] = 33, [COLOUR_BAD] = 31};
    const char *no_colour = getenv("NO_COLOR");
    if ((no_colour && *no_colour) || !is_capable_terminal(STDOUT_FILENO)) {
        buffer_append_string(out, word);
    } else {
        buffer_format(out, "\033[1;%dm%s\033[0m", codes[colour], word);
    }
}

bool console_wants_status(const Console *console, double seconds) {
    double waited = seconds - console->last_status;
    if (waited < TERMINAL_STATUS_SECONDS) {
        return false;
    }
    /* A log gets them ever more rarely, so that a night's fits on a few screens. */
    return waited >= LONGEST_LOG_STATUS_SECONDS ||
           waited >= FIRST_LOG_STATUS_SECONDS + console->last_status / 4 ||
           is_capable_terminal(STDERR_FILENO);
}

void console_status(Console *console, double seconds, Text line) {
    console->last_status = seconds;
    if (!is_capable_terminal(STDERR_FILENO)) {
        fprintf(stderr, "%.*s\n", TEXT_ARGUMENTS(line));
        return;
    }
    struct winsize size;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 &&
        line.length >= size.ws_col) {
        line.length = size.ws_col - 1U;
    }
    fprintf(stderr, "\r%.*s\033[K", TEXT_ARGUMENTS(line));
    console->status_showing = true;
}

void console_clear(Console *console) {
    if (console->status_showing) {
        fputs("\r\033[K", stderr);
        console->status_showing = false;
    }
}

void console_write(Console *console, FILE *stream, Text text) {
    if (text.length == 0 || stdout_is_lost()) {
        return;
    }
    console_clear(console);
    stream_write(stream, text);
    stdout_flush();
}
