/* A forked copy of this process, and the pipe on which it sends JSON messages back. */
#pragma once

#include <sys/types.h>

#include "oracle/workers/breadcrumb.h"

typedef struct {
    pid_t pid; /* 0 in the child itself */
    int channel;
    Breadcrumb *breadcrumb; /* in shared memory */
    Buffer received;        /* the start of a message */
    /* The deadline that it was last seen to be past, and its processor time then. */
    double missed_deadline;
    double cpu_seconds_then;
    bool timed_out;
} Child;

/* Returns in both processes. The child dies with its parent. False, with errno, if it cannot start.
 */
bool child_fork(Child *child, Breadcrumb *breadcrumb);

/* In the child. Releases `message`. */
void child_send(const Child *child, json_t *message);

/* Reads what is waiting, and passes on each whole message. False once the child has ended. */
bool child_receive(Child *child, void (*receive)(void *context, json_t *message), void *context);
/* Kills a child that is past its breadcrumb's deadline, unless it was only kept off a processor. */

void child_watch(Child *child);
double child_cpu_seconds(const Child *child);
/* Waits for the child, and returns its wait status. */
int child_reap(Child *child);

/* Runs `work` in a child, so that its crash or hang is only a result. Returns what `work` gave,
 * for the caller to release, or NULL with `death` filled in. */
json_t *run_isolated(Arena *arena, json_t *(*work)(void *context, Breadcrumb *breadcrumb),
                     void *context, Outcome *death);
