#include "cli/history_filter.h"

#include <time.h>

#include "compiler/support/memory.h"
#include "fuzz/batch/provenance.h"
#include "oracle/lanes/stage.h"
#include "reports/text/markup.h"

enum {
    MINUTE_LENGTH = sizeof "2025-03-01 02:00" - 1,
    TIME_LENGTH = sizeof "2025-03-01 02:00:00" - 1,
};

static bool is_status(Text name) {
    bool found = false;
    for (FindingStatus status = 0; status <= STATUS_REGRESSED; status++) {
        found |= text_is(name, finding_status_name(status));
    }
    return found;
}

static bool is_verdict(Text name) {
    return verdict_named(name) < VERDICT_COUNT;
}

static bool is_stage(Text name) {
    return stage_kind_named(name) < STAGE_COUNT;
}

/* Joins every use of the option. With `is_valid`, each item must be one of `choices`. */
static bool option_list(const Invocation *invocation, const char *name, bool (*is_valid)(Text),
                        const char *choices, Text *list) {
    TextList items = {0};
    for (uint32_t index = 0; index < invocation->options.count; index++) {
        const GivenOption *given = &invocation->options.items[index];
        Text rest = text_of(strcmp(given->spec->name, name) == 0 ? given->value : "");
        for (Text item; text_next_piece(&rest, ',', &item);) {
            if (is_valid && !is_valid(item)) {
                complain(EXIT_BAD_INPUT, "--%s takes %s, not '%.*s'", name, choices,
                         TEXT_ARGUMENTS(item));
                return false;
            }
            VECTOR_PUSH(invocation->arena, &items, item);
        }
    }
    *list = text_join(invocation->arena, &items, ",");
    return true;
}

/* Returns how much of a full time `value` gives, or 0 if it is not a date. */
static size_t parse_time(const char *value, struct tm *parts) {
    static const struct {
        const char *format;
        size_t length;
    } forms[] = {{"%F", DATE_LENGTH},    {"%F %R", MINUTE_LENGTH}, {"%FT%R", MINUTE_LENGTH},
                 {"%F %T", TIME_LENGTH}, {"%FT%T", TIME_LENGTH},   {"%FT%TZ", TIME_LENGTH}};
    for (size_t index = 0; index < COUNT_OF(forms); index++) {
        const char *end = strptime(value, forms[index].format, parts);
        if (end && !*end) {
            return forms[index].length;
        }
    }
    return 0;
}

/* A date, a time or an age, as the start of a time in the database's form. */
static bool option_time(const Invocation *invocation, const char *name, Text *result) {
    Text value = option_text(invocation, name);
    struct tm parts = {0};
    size_t length = parse_time(value.bytes, &parts);
    if (value.length && !length) {
        double age = 0;
        if (!strchr("smhd", value.bytes[value.length - 1]) ||
            strspn(value.bytes, "0123456789.") != value.length - 1) {
            complain(EXIT_BAD_INPUT,
                     "--%s takes a date such as 2025-03-01 or an age such as 7d, not '%s'", name,
                     value.bytes);
            return false;
        }
        if (!option_seconds(invocation, name, &age)) {
            return false;
        }
        time_t then = time(NULL) - (time_t)age;
        gmtime_r(&then, &parts);
        length = TIME_LENGTH;
    }
    char written[TIME_LENGTH + 1] = "";
    strftime(written, sizeof written, "%F %T", &parts);
    *result = text_copy(invocation->arena, (Text){written, length});
    return true;
}

static bool has_run(DatabaseJob *job, HistoryFilter filter) {
    RunList runs = {0};
    return history_runs(job->store, &filter, 1, job->arena, &runs) && runs.count > 0;
}

Text name_of_run(DatabaseJob *job, Text name) {
    return name.length == 0 || has_run(job, (HistoryFilter){.run = name})
               ? name
               : provenance_resolve_commit(job->arena, name);
}

static Text read_commit(DatabaseJob *job) {
    Text typed = option_text(job->invocation, "commit");
    if (typed.length == 0 || has_run(job, (HistoryFilter){.commit = typed})) {
        return typed;
    }
    Text commit = provenance_resolve_commit(job->arena, typed);
    if (!has_run(job, (HistoryFilter){.commit = commit})) {
        complain(EXIT_CLEAN, "no run is at the commit '%s'", typed.bytes);
    }
    return commit;
}

Text read_branch(DatabaseJob *job) {
    Text branch = option_text(job->invocation, "branch");
    if (branch.length && !has_run(job, (HistoryFilter){.branch = branch})) {
        complain(EXIT_CLEAN, "no run is on the branch '%s'", branch.bytes);
    }
    return branch;
}

static void warn_of_unknown_lanes(DatabaseJob *job, Text names) {
    LaneTable *built_in = ARENA_NEW(job->arena, LaneTable);
    lanes_begin(built_in);
    for (Text name; text_next_piece(&names, ',', &name);) {
        if (lanes_find(built_in, name) == NO_ID && !text_is(name, EXPECTATION_LANE) &&
            !history_has_lane(job->store, name)) {
            complain(EXIT_CLEAN, "no run has the lane '%.*s'", TEXT_ARGUMENTS(name));
        }
    }
}

bool read_history_filter(DatabaseJob *job, HistoryFilter *filter) {
    const Invocation *invocation = job->invocation;
    *filter = (HistoryFilter){0};
    if (!option_list(invocation, "status", is_status, "new, known, fixed or regressed",
                     &filter->statuses) ||
        !option_list(invocation, "verdict", is_verdict, "crash, invariant, wrong, hang or refused",
                     &filter->verdicts) ||
        !option_list(invocation, "stage", is_stage,
                     "a stage such as vm, external, pass or pass:NAME", &filter->stages) ||
        !option_list(invocation, "lane", NULL, NULL, &filter->lanes) ||
        !option_time(invocation, "since", &filter->since) ||
        !option_time(invocation, "until", &filter->until)) {
        return false;
    }
    warn_of_unknown_lanes(job, filter->lanes);
    filter->branch = read_branch(job);
    filter->commit = read_commit(job);
    filter->run = name_of_run(job, option_text(invocation, "run"));
    return true;
}
