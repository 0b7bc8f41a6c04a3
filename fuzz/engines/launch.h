/* Runs a program that has things to tidy: an engine, or a build. Unlike an external compiler it is
 * asked to stop before it is killed. It gets a process group, and is told when its parent dies. */
#pragma once

#include "compiler/support/text.h"

typedef struct {
    TextList words;       /* the first is the program's path */
    TextList environment; /* NAME=VALUE entries, on top of ours */
    const char *folder;
    const char *log; /* takes stdout and stderr */
    /* Asked many times a second. An interrupt stops the program too. May be NULL. */
    bool (*should_stop)(void *context);
    void *context;
} Launch;

typedef enum { LAUNCH_SUCCEEDED, LAUNCH_FAILED, LAUNCH_STOPPED } LaunchEnding;

/* Returns once the program and all that it started have ended. The caller must have no other
 * child. */
LaunchEnding launch_run(Arena *arena, const Launch *launch);

/* The last lines of a log, without colours, as one line. */
Text log_ending(Arena *arena, const char *log);
