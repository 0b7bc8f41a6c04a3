/* The options that choose findings and runs. A name that no run has gets a warning, as a mistyped
 * one would otherwise look like a clean history. */
#pragma once

#include "cli/database.h"

enum { DATE_LENGTH = sizeof "2025-03-01" - 1 };

/* On a malformed option it prints the cause and returns false. */
bool read_history_filter(DatabaseJob *job, HistoryFilter *filter);
/* The value of --branch, or the empty text. */
Text read_branch(DatabaseJob *job);
/* `name` if a run goes by it. Otherwise it may be a tag, say, and git gives the commit. */
Text name_of_run(DatabaseJob *job, Text name);
