#include "cli/command.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "compiler/support/escape.h"
#include "compiler/support/file.h"
#include "compiler/support/memory.h"

const OptionSpec json_options[] = {{"json", 0, NULL, "print one JSON object a line"}, {0}};
const OptionSpec database_options[] = {
    {"db", 0, "FILE", "the results database (default hakodiff.db)"}, {0}};

const OptionSpec unrecorded_options[] = {
    {"jobs", 'j', "N", "accepted as by check; this command uses one worker"},
    {"no-db", 0, NULL, "accepted as by check; this command records nothing"},
    {0}};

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

static const GivenOption *last_given(const Invocation *invocation, const char *name) {
    for (uint32_t index = invocation->options.count; index-- > 0;) {
        if (strcmp(invocation->options.items[index].spec->name, name) == 0) {
            return &invocation->options.items[index];
        }
    }
    return NULL;
}

bool option_given(const Invocation *invocation, const char *name) {
    return last_given(invocation, name) != NULL;
}

const char *option_value(const Invocation *invocation, const char *name, const char *fallback) {
    const GivenOption *given = last_given(invocation, name);
    return given ? given->value : fallback;
}

typedef struct {
    const char *suffix;
    uint64_t factor;
} Unit;

/* 0 for an unknown suffix. */
static uint64_t factor_of(const char *suffix, const Unit *units, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (strcmp(suffix, units[index].suffix) == 0) {
            return units[index].factor;
        }
    }
    return 0;
}

bool option_number(const Invocation *invocation, const char *name, uint64_t least, uint64_t most,
                   uint64_t *number) {
    static const Unit units[] = {{"", 1},           {"k", 1000},      {"M", 1000000},
                                 {"G", 1000000000}, {"KiB", 1 << 10}, {"MiB", 1 << 20},
                                 {"GiB", 1 << 30}};
    const char *value = option_value(invocation, name, NULL);
    if (!value) {
        return true;
    }
    char *suffix = NULL;
    errno = 0;
    uint64_t parsed = strtoull(value, &suffix, 10);
    uint64_t factor = factor_of(suffix, units, COUNT_OF(units));
    if (value[0] < '0' || value[0] > '9' || errno || !factor ||
        __builtin_mul_overflow(parsed, factor, &parsed) || parsed < least || parsed > most) {
        complain(EXIT_BAD_INPUT, "--%s takes a whole number from %ju to %ju, not '%s'", name,
                 (uintmax_t)least, (uintmax_t)most, value);
        return false;
    }
    *number = parsed;
    return true;
}

bool option_seconds(const Invocation *invocation, const char *name, double *seconds) {
    static const Unit units[] = {{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
    const char *value = option_value(invocation, name, NULL);
    if (!value) {
        return true;
    }
    char *suffix = NULL;
    double parsed = strtod(value, &suffix);
    parsed *= (double)factor_of(suffix, units, COUNT_OF(units));
    if (!(parsed > 0 && parsed < 1e9)) {
        complain(EXIT_BAD_INPUT, "--%s takes a duration such as 30s, 10m or 8h, not '%s'", name,
                 value);
        return false;
    }
    *seconds = parsed;
    return true;
}

const char *database_path(const Invocation *invocation) {
    return option_value(invocation, "db", "hakodiff.db");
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

int write_result(const Invocation *invocation, const char *path, Text content) {
    Text error;
    /* Opening /dev/stdout afresh would empty a log that stdout is redirected to. */
    if (path && strcmp(path, "-") != 0 && strcmp(path, "/dev/stdout") != 0) {
        return file_write(invocation->arena, path, content, &error)
                   ? EXIT_CLEAN
                   : complain(status_of_write_error(), "%s", error.bytes);
    }
    /* main reports a failure of stdout, once. */
    stream_write(stdout, content);
    return EXIT_CLEAN;
}
