/* The compilation of one file in this process, for `run`, `emit` and `verify`. */
#pragma once

#include "cli/command.h"
#include "oracle/lanes/build.h"

typedef struct {
    Compilation compilation;
    Input input;
    CompileSettings settings;
    Breadcrumb breadcrumb;
    Build build;
    uint32_t warnings_shown;
} SingleBuild;

/* Reads the file and the options. On failure it prints the cause, and there is nothing to close. */
bool single_build_open(const Invocation *invocation, Text path, SingleBuild *single);
/* Prints the warnings that have not been shown. */
void single_build_warn(SingleBuild *single);
/* Prints the warnings and the error, and releases everything. Returns the exit status of a command
 * other than `run`. */
int single_build_close(SingleBuild *single);
