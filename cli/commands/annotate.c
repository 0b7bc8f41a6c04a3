/* `annotate`: adds a note to a finding, or marks it a duplicate. */
#include <unistd.h>

#include "cli/database.h"

static bool apply_annotations(DatabaseJob *job) {
    const Invocation *invocation = job->invocation;
    Store *store = job->store;
    Text id;
    if (!history_resolve(store, invocation->operands.items[0], job->arena, &id)) {
        return false;
    }
    Text original = option_text(invocation, "duplicate-of");
    if (original.length && !history_resolve(store, original, job->arena, &original)) {
        return false;
    }
    if ((original.length || option_given(invocation, "not-duplicate")) &&
        !history_mark_duplicate(store, id, original)) {
        return false;
    }
    Text note = option_text(invocation, "note");
    return note.length == 0 || history_add_note(store, id, note);
}

static int annotate(DatabaseJob *job) {
    return apply_annotations(job) ? EXIT_CLEAN : complain_of_store(&job->error);
}

static int run_annotate(const Invocation *invocation) {
    bool marks = option_text(invocation, "duplicate-of").length;
    bool unmarks = option_given(invocation, "not-duplicate");
    if (marks && unmarks) {
        return complain(EXIT_BAD_INPUT, "give --duplicate-of or --not-duplicate, not both");
    }
    if (!marks && !unmarks && !option_text(invocation, "note").length) {
        return complain(EXIT_BAD_INPUT, "annotate needs --note, --duplicate-of or --not-duplicate");
    }
    /* Opening it to write would create it. */
    if (access(database_path(invocation), F_OK) != 0) {
        return complain(EXIT_BAD_INPUT, "there is no database %s", database_path(invocation));
    }
    return with_database(invocation, STORE_WRITE, annotate);
}

static const OptionSpec annotate_options[] = {
    {"note", 'm', "TEXT", "add a note"},
    {"duplicate-of", 0, "ID", "mark it as the same bug as another finding"},
    {"not-duplicate", 0, NULL, "take that mark away"},
    {0}};

const Command annotate_command = {
    .name = "annotate",
    .operands = "ID",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "add a note to a finding, or mark it a duplicate",
    .examples = "hakodiff annotate 3fa9 --note 'folds a negative shift'\n"
                "hakodiff annotate 77c0 --duplicate-of 3fa9\n",
    .options = {annotate_options, database_options},
    .run = run_annotate,
};
