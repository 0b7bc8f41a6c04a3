#include "cli/streaming.h"

#include <errno.h>
#include <unistd.h>

#include "cli/output.h"
#include "compiler/support/file.h"

enum { DRAIN_BYTES = 32 * 1024 };

static void drain_to(int descriptor, Output *output) {
    if (!file_write_descriptor(descriptor, buffer_text(&output->buffer))) {
        _exit(errno == EPIPE
                  ? EXIT_CLEAN
                  : complain(EXIT_HARNESS_FAILED, "cannot write the output: %s", strerror(errno)));
    }
    output->buffer.length = 0;
}

static void drain_to_stdout(Output *output) {
    drain_to(STDOUT_FILENO, output);
}

static void drain_to_stderr(Output *output) {
    drain_to(STDERR_FILENO, output);
}

Output stream_to_stdout(void) {
    return (Output){.limit = UNLIMITED,
                    .drain_at = isatty(STDOUT_FILENO) ? 1 : DRAIN_BYTES,
                    .drain = drain_to_stdout};
}

Output stream_to_stderr(void) {
    return (Output){.limit = UNLIMITED, .drain_at = 1, .drain = drain_to_stderr};
}

void stream_close(Output *output) {
    output->drain(output);
    buffer_destroy(&output->buffer);
}
