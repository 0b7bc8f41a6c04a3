/* What `check`, `fuzz` and `gate` share: the options of a run, and its record. The order is
 * checking_prepare, checking_open, checking_run, checking_close. */
#pragma once

#include "cli/command.h"
#include "cli/console.h"
#include "fuzz/batch/batch.h"

extern const OptionSpec run_record_options[];

typedef struct {
    const Invocation *invocation;
    bool json;
    Work work;
    RunDescription run;
    Store *store; /* NULL under --no-db */
    StoreError store_error;
    Batch batch; /* a command may replace the members of its listener */
    Console console;
    Arena scratch; /* for one thing shown */
    void *command_state;
} Checking;

/* These print the cause of a failure, and return an exit status. */
int checking_prepare(Checking *checking, const Invocation *invocation);
int checking_open(Checking *checking);
int checking_run(Checking *checking);
void checking_close(Checking *checking);

/* For a command whose answer needs all of its work: dies by any signal that cut it short. */
void die_if_interrupted(void);
