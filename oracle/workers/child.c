#include "oracle/workers/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "compiler/support/file.h"
#include "compiler/support/json.h"
#include "compiler/support/memory.h"
#include "oracle/workers/interrupt.h"

enum { READ_BYTES = 64 * 1024, WATCH_MILLISECONDS = 20 };

/* Past its deadline a child may still run this long, or wait that long for a busy machine. */
static const double GRACE_CPU_SECONDS = 0.04;
static const double GRACE_SECONDS = 10;

bool child_fork(Child *child, Breadcrumb *breadcrumb) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    *breadcrumb = (Breadcrumb){0};
    fflush(NULL);
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid < 0) {
        close(ends[0]);
        close(ends[1]);
        return false;
    }
    close(ends[pid ? 1 : 0]);
    *child = (Child){.pid = pid, .channel = ends[pid ? 0 : 1], .breadcrumb = breadcrumb};
    if (pid) {
        fcntl(child->channel, F_SETFL, O_NONBLOCK);
        return true;
    }
    /* The terminal signals the whole group; only the parent decides what follows. */
    signal(SIGINT, SIG_IGN);
    signal(SIGQUIT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) {
        _exit(0);
    }
    breadcrumb_catch_crashes(breadcrumb);
    return true;
}

void child_send(const Child *child, json_t *message) {
    Buffer line = {0};
    buffer_append_json(&line, message, JSON_COMPACT);
    if (!file_write_descriptor(child->channel, buffer_text(&line))) {
        _exit(0); /* the parent is gone */
    }
    buffer_destroy(&line);
}

static void deliver(Buffer *received, size_t searched,
                    void (*receive)(void *context, json_t *message), void *context) {
    size_t start = 0;
    for (const char *end;
         (end = memchr(received->bytes + searched, '\n', received->length - searched));) {
        searched = (size_t)(end - received->bytes) + 1;
        json_t *message = json_loadb(received->bytes + start, searched - start,
                                     JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);
        if (!message) {
            memory_exhausted(); /* the child wrote it with the same library */
        }
        receive(context, message);
        json_decref(message);
        start = searched;
    }
    received->length -= start;
    memmove(received->bytes, received->bytes + start, start ? received->length : 0);
}

bool child_receive(Child *child, void (*receive)(void *context, json_t *message), void *context) {
    Buffer *received = &child->received;
    /* One read takes all that a pipe holds, and a busy child cannot keep us here. */
    ssize_t count = read(child->channel, buffer_reserve(received, READ_BYTES), READ_BYTES);
    if (count <= 0) {
        return count < 0 && (errno == EAGAIN || errno == EINTR);
    }
    received->length += (size_t)count;
    deliver(received, received->length - (size_t)count, receive, context);
    return true;
}

double child_cpu_seconds(const Child *child) {
    clockid_t clock = 0;
    struct timespec spent = {0};
    if (child->pid > 0 && clock_getcpuclockid(child->pid, &clock) == 0) {
        clock_gettime(clock, &spent);
    }
    return (double)spent.tv_sec + (double)spent.tv_nsec / 1e9;
}

void child_watch(Child *child) {
    double deadline = child->breadcrumb->deadline;
    double late_by = monotonic_seconds() - deadline;
    if (deadline == 0 || late_by < 0) {
        return;
    }
    if (deadline != child->missed_deadline) {
        child->missed_deadline = deadline;
        child->cpu_seconds_then = child_cpu_seconds(child);
    } else if (child_cpu_seconds(child) - child->cpu_seconds_then > GRACE_CPU_SECONDS ||
               late_by > GRACE_SECONDS) {
        child->timed_out = true;
        kill(child->pid, SIGKILL);
    }
}

int child_reap(Child *child) {
    int status = 0;
    close(child->channel);
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR) {
    }
    buffer_destroy(&child->received);
    child->pid = 0;
    return status;
}

static void keep_message(void *kept, json_t *message) {
    *(json_t **)kept = json_incref(message);
}

json_t *run_isolated(Arena *arena, json_t *(*work)(void *context, Breadcrumb *breadcrumb),
                     void *context, Outcome *death) {
    Breadcrumb *breadcrumb = shared_allocate(sizeof *breadcrumb);
    Child child;
    if (!child_fork(&child, breadcrumb)) {
        memory_exhausted();
    }
    if (child.pid == 0) {
        /* The first death has already printed its assertion or its sanitizer's report. */
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        json_t *result = work(context, breadcrumb);
        breadcrumb->deadline = 0;
        child_send(&child, result);
        _exit(0);
    }
    json_t *result = NULL;
    do {
        poll(&(struct pollfd){.fd = child.channel, .events = POLLIN}, 1, WATCH_MILLISECONDS);
        child_watch(&child);
        if (interrupt_signal()) {
            kill(child.pid, SIGTERM);
        }
    } while (child_receive(&child, keep_message, &result));
    int status = child_reap(&child);
    /* Only memory_exhausted exits like this, and a machine that is too small is no finding. */
    if (!result && WIFEXITED(status) && WEXITSTATUS(status) == STATUS_HARNESS_FAILED) {
        memory_exhausted();
    }
    if (!result) {
        *death = breadcrumb_outcome(arena, breadcrumb, status, child.timed_out);
    }
    shared_release(breadcrumb, sizeof *breadcrumb);
    return result;
}
