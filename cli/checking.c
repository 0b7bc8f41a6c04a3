#include "cli/checking.h"

#include <sched.h>
#include <signal.h>

#include "cli/checking_view.h"
#include "cli/database.h"
#include "cli/settings.h"
#include "fuzz/batch/provenance.h"
#include "oracle/workers/interrupt.h"

enum { MOST_WORKERS = 1024 };

const OptionSpec run_record_options[] = {
    {"jobs", 'j', "N", "how many workers to run (default: one a processor)"},
    {"no-db", 0, NULL, "record nothing, and replay nothing from the database"},
    {"label", 0, "TEXT", "a note to keep with the run"},
    {"commit", 0, "COMMIT", "the commit under test (default: that of the working directory)"},
    {"branch", 0, "NAME", "its branch (default: that of the working directory)"},
    {0}};

int checking_prepare(Checking *checking, const Invocation *invocation) {
    *checking = (Checking){
        .invocation = invocation,
        .json = option_given(invocation, "json"),
        .work = {.alternates_lanes = !option_given(invocation, "lanes"), .steers = true},
        .run = {.command = text_of(invocation->command->name),
                .options = invocation->command_line,
                .label = text_of(option_value(invocation, "label", "")),
                .commit = text_of(option_value(invocation, "commit", "")),
                .branch = text_of(option_value(invocation, "branch", "")),
                .shard_count = 1},
        .batch = {.arena = invocation->arena,
                  .work = &checking->work,
                  .store_error = &checking->store_error,
                  .listener = {checking, show_job, NULL, show_progress}},
    };
    cpu_set_t processors;
    uint64_t workers = sched_getaffinity(0, sizeof processors, &processors) == 0
                           ? (uint64_t)CPU_COUNT(&processors)
                           : 1;
    bool valid = option_number(invocation, "jobs", 1, MOST_WORKERS, &workers) &&
                 read_check_settings(invocation, &checking->work.settings);
    checking->work.generated_budget = generated_program_budget;
    valid = valid && read_budget(invocation, &checking->work.generated_budget);
    checking->work.worker_count = (uint32_t)workers;
    checking->work.wants_outcomes = checking->json;
    return valid ? EXIT_CLEAN : EXIT_BAD_INPUT;
}

int checking_open(Checking *checking) {
    if (option_given(checking->invocation, "no-db")) {
        return EXIT_CLEAN;
    }
    checking->store =
        store_open(database_path(checking->invocation), STORE_WRITE, &checking->store_error);
    return checking->store ? EXIT_CLEAN : complain_of_store(&checking->store_error);
}

int checking_run(Checking *checking) {
    Batch *batch = &checking->batch;
    batch->store = checking->store;
    if (checking->store) {
        provenance_add_commit(batch->arena, &checking->run);
        provenance_add_lanes(batch->arena, &checking->work.settings, &checking->run);
        if (!store_begin_run(checking->store, &checking->run)) {
            return complain_of_store(&checking->store_error);
        }
    }
    batch_run(batch);
    console_clear(&checking->console);
    return batch->failure.length ? complain(EXIT_HARNESS_FAILED, "%s", batch->failure.bytes)
                                 : EXIT_CLEAN;
}

void checking_close(Checking *checking) {
    if (checking->store) {
        store_close(checking->store);
    }
    arena_destroy(&checking->scratch);
}

void die_if_interrupted(void) {
    if (interrupt_signal()) {
        signal(interrupt_signal(), SIG_DFL);
        raise(interrupt_signal());
    }
}
