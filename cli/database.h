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
} Session;

/* Opens the database of `--db`, runs `action` and prints what it wrote. Returns its exit status. */
int with_database(const Invocation *invocation, StoreAccess access, int (*action)(Session *));
/* Prints the Store's error, and returns the exit status for it. */
int complain_of_store(const StoreError *error);

/* The value of an option, or the empty text. */
Text option_text(const Invocation *invocation, const char *name);
/* The finding whose id starts with the first operand, with its status on `--branch` if given. */
bool session_load_finding(Session *session, FindingRecord *record);
/* Prints what is in `out` so far. */
void session_flush(Session *session);
/* Prints `value` on one line, and releases it. */
void session_print_json(Session *session, json_t *value);
