#include "fuzz/engines/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/support/file.h"
#include "oracle/external/process.h"
#include "oracle/external/scratch.h"
#include "oracle/workers/breadcrumb.h"

enum { WATCH_MILLISECONDS = 20, GRACE_SECONDS = 5, LOG_ENDING_BYTES = 400 };

static _Noreturn void become(Arena *arena, const Launch *launch, pid_t parent) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGTERM, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (uint32_t index = 0; index < launch->environment.count; index++) {
        Text entry = launch->environment.items[index];
        putenv(arena_copy(arena, entry.bytes, entry.length + 1));
    }
    int log = open(launch->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (getppid() == parent && log >= 0 && dup2(log, STDOUT_FILENO) >= 0 &&
        dup2(log, STDERR_FILENO) >= 0 && freopen("/dev/null", "r", stdin) &&
        chdir(launch->folder) == 0) {
        execv(launch->words.items[0].bytes, as_argument_vector(arena, launch->words));
    }
    fprintf(stderr, "cannot run %s: %s\n", launch->words.items[0].bytes, strerror(errno));
    _exit(EXIT_FAILURE);
}

/* Reaps what has ended. Returns whether anything is left. */
static bool reap(pid_t program, int *status) {
    int reaped_status = 0;
    pid_t reaped = 0;
    while ((reaped = waitpid(-1, &reaped_status, WNOHANG)) > 0) {
        *status = reaped == program ? reaped_status : *status;
    }
    return reaped == 0;
}

static bool all_end_in_time(pid_t program, int *status) {
    double deadline = monotonic_seconds() + GRACE_SECONDS;
    while (reap(program, status)) {
        if (monotonic_seconds() > deadline) {
            return false;
        }
        poll(NULL, 0, 1);
    }
    return true;
}

LaunchEnding launch_run(Arena *arena, const Launch *launch) {
    enum { STILL_RUNNING = -1 };
    /* AFL++ starts a session of its own for the target. Its orphans become ours to wait for. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t parent = getpid();
    fflush(NULL);
    pid_t program = fork();
    if (program == 0) {
        become(arena, launch, parent);
    }
    if (program < 0) {
        return LAUNCH_FAILED;
    }
    setpgid(program, program);
    int status = STILL_RUNNING;
    bool stopped = false;
    while (!stopped && reap(program, &status) && status == STILL_RUNNING) {
        poll(NULL, 0, WATCH_MILLISECONDS);
        stopped =
            scratch_interrupted() || (launch->should_stop && launch->should_stop(launch->context));
    }
    if (stopped) {
        kill(-program, SIGTERM);
    }
    if (!all_end_in_time(program, &status)) {
        kill(-program, SIGKILL);
        all_end_in_time(program, &status);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    return stopped ? LAUNCH_STOPPED : status == 0 ? LAUNCH_SUCCEEDED : LAUNCH_FAILED;
}

Text log_ending(Arena *arena, const char *log) {
    Text content;
    Text error;
    if (!file_read(arena, log, &content, &error)) {
        return error;
    }
    size_t start = content.length > LOG_ENDING_BYTES ? content.length - LOG_ENDING_BYTES : 0;
    Buffer line = {.arena = arena};
    for (const char *at = content.bytes + start; *at; at++) {
        if (*at == '\033') {
            at += strspn(at + 1, "[?;0123456789");
            at += at[1] != '\0';
        } else if ((unsigned char)*at > ' ') {
            buffer_append_byte(&line, *at);
        } else if (line.length && line.bytes[line.length - 1] != ' ') {
            buffer_append_byte(&line, ' ');
        }
    }
    return buffer_text(&line);
}
