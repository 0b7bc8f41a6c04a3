#include "cli/database.h"

#include <signal.h>

#include "compiler/support/json.h"

void job_flush(DatabaseJob *job) {
    write_result(job->arena, NULL, buffer_text(&job->out));
    job->out.length = 0;
}

int complain_of_store(const StoreError *error) {
    return complain(error->is_bad_input ? EXIT_BAD_INPUT : EXIT_HARNESS_FAILED, "%s",
                    error->message);
}

int with_database(const Invocation *invocation, StoreAccess access, int (*action)(DatabaseJob *)) {
    /* Dying at a closed pipe would leave SQLite's log beside the file; main raises it later. */
    signal(SIGPIPE, SIG_IGN);
    DatabaseJob job = {invocation, invocation->arena, .out = {.arena = invocation->arena}};
    job.store = store_open(database_path(invocation), access, &job.error);
    if (!job.store) {
        return complain_of_store(&job.error);
    }
    if (access == STORE_READ) {
        store_hold_snapshot(job.store);
    }
    int status = action(&job);
    store_close(job.store);
    job_flush(&job);
    return status;
}

Text option_text(const Invocation *invocation, const char *name) {
    return text_of(option_value(invocation, name, ""));
}

bool job_load_finding(DatabaseJob *job, FindingRecord *record) {
    const Invocation *invocation = job->invocation;
    Text id;
    return history_resolve(job->store, invocation->operands.items[0], job->arena, &id) &&
           history_record(job->store, id, option_text(invocation, "branch"), job->arena, record);
}

void job_print_json(DatabaseJob *job, json_t *value) {
    buffer_append_json(&job->out, value, JSON_COMPACT);
    job_flush(job);
}
