#include "compiler/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/support/limits.h"

static bool fail(Arena *arena, const char *action, const char *path, Text *error) {
    *error = text_format(arena, "cannot %s %s: %s", action, path, strerror(errno));
    return false;
}

/* Reads to the end and not to the stated size, which is 0 for a pipe. */
static bool read_all(int descriptor, Buffer *buffer) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return false;
    }
    size_t wanted = (size_t)status.st_size + 1;
    while (status.st_size <= LIMIT_FILE_BYTES && buffer->length <= LIMIT_FILE_BYTES) {
        char *end = buffer_reserve(buffer, wanted);
        ssize_t count = read(descriptor, end, buffer->capacity - buffer->length - 1);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return count == 0;
        }
        buffer->length += count > 0 ? (size_t)count : 0;
        wanted = 1;
    }
    errno = EFBIG;
    return false;
}

bool file_read(Arena *arena, const char *path, Text *content, Text *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return fail(arena, "read", path, error);
    }
    Buffer buffer = {.arena = arena};
    bool complete = read_all(descriptor, &buffer);
    if (complete) {
        *content = buffer_text(&buffer);
    } else if (errno == EFBIG) {
        *error = text_format(arena, "cannot read %s: it is over the limit of %d MiB", path,
                             LIMIT_FILE_BYTES >> 20);
    } else {
        fail(arena, "read", path, error);
    }
    close(descriptor);
    return complete;
}

bool file_read_text(Arena *arena, const char *path, Text *content, Text *error) {
    if (!file_read(arena, path, content, error)) {
        return false;
    }
    if (text_has_utf16_mark(*content)) {
        *error = text_format(arena, "%s is encoded as UTF-16; save it as UTF-8", path);
        errno = EILSEQ;
        return false;
    }
    return true;
}

bool file_write_descriptor(int descriptor, Text content) {
    while (content.length) {
        ssize_t count = write(descriptor, content.bytes, content.length);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        content = text_slice(content, count > 0 ? (size_t)count : 0, content.length);
    }
    return true;
}

static bool write_in_place(const char *path, Text content) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return false;
    }
    bool written = file_write_descriptor(descriptor, content);
    return close(descriptor) == 0 && written;
}

bool file_write(Arena *arena, const char *path, Text content, Text *error) {
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        /* Renaming over a device or a link would replace it. */
        return write_in_place(path, content) || fail(arena, "write", path, error);
    }
    /* An interrupt waits, so that it cannot leave the draft behind. */
    sigset_t every;
    sigset_t previous;
    sigfillset(&every);
    sigprocmask(SIG_BLOCK, &every, &previous);
    const char *draft = text_format(arena, "%s.%d.tmp", path, (int)getpid()).bytes;
    bool written = write_in_place(draft, content) && rename(draft, path) == 0;
    if (!written) {
        fail(arena, "write", path, error);
        int cause = errno;
        unlink(draft);
        errno = cause;
    }
    sigprocmask(SIG_SETMASK, &previous, NULL);
    return written;
}

bool file_make_folders(Arena *arena, const char *path, Text *error) {
    size_t length = strlen(path);
    for (size_t end = 1; end <= length; end++) {
        if ((end == length || path[end] == '/') &&
            mkdir(text_copy(arena, (Text){path, end}).bytes, 0777) != 0 && errno != EEXIST) {
            return fail(arena, "create", path, error);
        }
    }
    struct stat status;
    errno = ENOTDIR;
    return (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) ||
           fail(arena, "create", path, error);
}
