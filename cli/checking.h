/* What `check`, `fuzz` and `gate` share: the options of a run, its record, and how its results are
 * shown. The order is checking_prepare, checking_open, checking_run, checking_close. */
#pragma once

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

/* The listener's `job_done`, with a Checking as context. */
void show_job(void *context, JobKind kind, const Report *report);

/* A line, and for news also the reproducer and its table of lanes. */
void describe_finding(const Finding *finding, const char *label, bool is_news, Buffer *out);
/* The same, labelled with its status. */
void describe_seen_finding(const SeenFinding *seen, Buffer *out);
/* Such as "120 programs: 118 agree, 2 wrong". */
void append_verdict_counts(Buffer *out, const Tally *tally);
/* Says how often each external lane refused. Returns false if one refused every program. */
bool show_refusals(Checking *checking);
/* The findings that count: not those of dialect. */
uint32_t count_findings(const Batch *batch);
/* For a command whose answer needs all of its work: dies by the signal that cut it short, if any.
 */
void die_if_interrupted(void);
