/* What the commands that work on the results database share. */
#pragma once

#include "cli/command.h"
#include "reports/history.h"

typedef struct {
    const Invocation *invocation;
    Arena *arena;
    Store *store;
    StoreError error;
    Buffer out; /* goes to stdout at the end */
} DatabaseJob;

/* Opens the database of `--db`, runs `action` and prints what it wrote. Returns its exit status. */
int with_database(const Invocation *invocation, StoreAccess access, int (*action)(DatabaseJob *));
/* Prints the Store's error, and returns the exit status for it. */
int complain_of_store(const StoreError *error);

/* The value of an option, or the empty text. */
Text option_text(const Invocation *invocation, const char *name);
/* The finding whose id starts with the first operand, with its status on `--branch` if given. */
bool job_load_finding(DatabaseJob *job, FindingRecord *record);
/* Prints what is in `out` so far. */
void job_flush(DatabaseJob *job);
/* Prints `value` on one line, and releases it. */
void job_print_json(DatabaseJob *job, json_t *value);
