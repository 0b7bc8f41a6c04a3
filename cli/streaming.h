/* The output of a program that runs in the foreground, written as it comes. */
#pragma once

#include "compiler/support/execution.h"

/* The default limit on such a program's live memory. */
#define STREAMED_RUN_MEMORY ((uint64_t)4 << 30)

/* A failed write ends the process. */
Output stream_to_stdout(void);
Output stream_to_stderr(void);
/* Writes what is waiting, and releases the buffer. */
void stream_close(Output *output);
