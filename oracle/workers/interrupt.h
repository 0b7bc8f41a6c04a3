/* Ctrl-C, SIGTERM and SIGHUP as a request to stop, for commands that have something to finish. */
#pragma once

/* A closed pipe then shows as a write error, and is no longer fatal. */
void interrupt_catch(void);
/* The signal that arrived, or 0. */
int interrupt_signal(void);
