#include "cli/output.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "compiler/support/escape.h"
#include "compiler/support/file.h"

/* stdio keeps that a stream failed, but not why. */
static int stdout_error;

int graver_status(int left, int right) {
    static const int gravity[] = {[EXIT_CLEAN] = 0,
                                  [EXIT_INCONCLUSIVE] = 1,
                                  [EXIT_BAD_INPUT] = 2,
                                  [EXIT_DIVERGENCE] = 3,
                                  [EXIT_HARNESS_FAILED] = 4};
    return gravity[left] >= gravity[right] ? left : right;
}

int complain(int status, const char *format, ...) {
    Arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    Buffer line = {.arena = &arena};
    buffer_append_visible(&line, text_format_list(&arena, format, arguments));
    va_end(arguments);
    stdout_flush();
    fprintf(stderr, "hakodiff: %s\n", buffer_text(&line).bytes);
    arena_destroy(&arena);
    return status;
}

static void note_stdout_error(void) {
    if (!stdout_error && ferror(stdout)) {
        stdout_error = errno;
    }
}

int stdout_flush(void) {
    fflush(stdout);
    note_stdout_error();
    return stdout_error;
}

bool stdout_is_lost(void) {
    /* A terminal that has gone adds POLLHUP, and must not end a disowned campaign. */
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (!stdout_error && poll(&output, 1, 0) == 1 && output.revents == POLLERR) {
        stdout_error = EPIPE;
    }
    return stdout_error != 0;
}

void stream_write(FILE *stream, Text text) {
    if (text.length) {
        fwrite(text.bytes, 1, text.length, stream);
        note_stdout_error();
    }
}

int status_of_write_error(void) {
    return errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO
               ? EXIT_HARNESS_FAILED
               : EXIT_BAD_INPUT;
}

int write_result(Arena *arena, const char *path, Text content) {
    Text error;
    /* Opening /dev/stdout afresh would empty a log that stdout is redirected to. */
    if (path && strcmp(path, "-") != 0 && strcmp(path, "/dev/stdout") != 0) {
        return file_write(arena, path, content, &error)
                   ? EXIT_CLEAN
                   : complain(status_of_write_error(), "%s", error.bytes);
    }
    /* main reports a failure of stdout, once. */
    stream_write(stdout, content);
    return EXIT_CLEAN;
}
