/* `show`: one finding in full. */
#include "cli/database.h"
#include "reports/finding_report.h"

static int show(DatabaseJob *job) {
    FindingRecord record;
    if (!job_load_finding(job, &record)) {
        return complain_of_store(&job->error);
    }
    if (option_given(job->invocation, "json")) {
        job_print_json(job, finding_record_json(&record));
    } else {
        finding_render_text(job->arena, &record, option_value(job->invocation, "db", NULL),
                            &job->out);
    }
    return EXIT_CLEAN;
}

static int run_show(const Invocation *invocation) {
    return with_database(invocation, STORE_READ, show);
}

static const OptionSpec show_options[] = {
    {"branch", 0, "NAME", "the branch whose status --json gives (default: the last to check it)"},
    {0}};

const Command show_command = {
    .name = "show",
    .operands = "ID",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "print one finding in full; the start of its id is enough",
    .examples = "hakodiff show 3fa9\n"
                "hakodiff show 3fa9 --json\n",
    .options = {show_options, json_options, database_options},
    .run = run_show,
};
