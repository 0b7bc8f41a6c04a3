/* How `check`, `fuzz` and `gate` show their programs, findings and progress. */
#pragma once

#include "cli/checking.h"

/* The listener's members, with a Checking as context. */
void show_job(void *context, JobKind kind, const Report *report);
bool show_progress(void *context, const Batch *batch);

/* A line, and for news also the reproducer and its table of lanes. */
void describe_finding(const Finding *finding, const char *label, bool is_news, Buffer *out);
/* The same, labelled with its status. */
void describe_seen_finding(const SeenFinding *seen, Buffer *out);
/* Such as "120 programs: 118 agree, 2 wrong". */
void append_verdict_counts(Buffer *out, const Tally *tally);
/* A line for each lane that refused programs, or that steering kept some from. */
Text describe_refusals(Arena *arena, const Batch *batch);
void show_refusals(Checking *checking);
