/* `report`: writes the static site. */
#include "cli/history_filter.h"
#include "reports/site.h"
#include "reports/text/markup.h"

static int write_site(DatabaseJob *job) {
    Text folder = option_text(job->invocation, "out");
    if (!site_write(job->store, read_branch(job), folder.bytes, &job->error)) {
        return complain_of_store(&job->error);
    }
    buffer_format(&job->out, "%s/index.html\n", as_line(job->arena, folder));
    return EXIT_CLEAN;
}

static int run_report(const Invocation *invocation) {
    if (!option_given(invocation, "out")) {
        return complain(EXIT_BAD_INPUT, "report needs --out DIR");
    }
    return with_database(invocation, STORE_READ, write_site);
}

static const OptionSpec report_options[] = {
    {"out", 'o', "DIR", "the folder to write; its first page is index.html"},
    {"branch", 0, "NAME", "report on this branch alone"},
    {0}};

const Command report_command = {
    .name = "report",
    .operands = "",
    .summary = "write the history as a static site that opens offline",
    .examples = "hakodiff report --out site\n",
    .options = {report_options, database_options},
    .run = run_report,
};
