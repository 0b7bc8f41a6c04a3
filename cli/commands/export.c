/* `export`: a finding as a Markdown bug report, or as a test for a corpus. */
#include <unistd.h>

#include "cli/database.h"
#include "compiler/support/file.h"
#include "reports/finding_report.h"
#include "reports/text/markup.h"

static bool would_overwrite(Arena *arena, const char *path, Text content) {
    Text present;
    Text error;
    return access(path, F_OK) == 0 &&
           !(file_read(arena, path, &present, &error) && text_equals(present, content));
}

static int export_test(DatabaseJob *job, const Finding *finding, const char *folder) {
    const Invocation *invocation = job->invocation;
    const char *name = option_value(invocation, "name", finding->id.bytes);
    if (!*name || strchr(name, '/')) {
        return complain(EXIT_BAD_INPUT, "--name takes a name with no '/'");
    }
    Text stem = text_format(job->arena, "%s/%s", folder, name);
    TestFileList files = finding_as_test(job->arena, finding, stem);
    for (uint32_t index = 0; index < files.count && !option_given(invocation, "force"); index++) {
        const TestFile *file = &files.items[index];
        if (would_overwrite(job->arena, file->name.bytes, file->content)) {
            return complain(EXIT_BAD_INPUT, "%s exists and differs; give --name or --force",
                            file->name.bytes);
        }
    }
    Text error;
    if (!file_make_folders(job->arena, folder, &error)) {
        return complain(status_of_write_error(), "%s", error.bytes);
    }
    if (option_given(invocation, "force")) { /* the old test's expectation is not this one's */
        unlink(text_format(job->arena, "%s.out", stem.bytes).bytes);
        unlink(text_format(job->arena, "%s.exit", stem.bytes).bytes);
    }
    for (uint32_t index = 0; index < files.count; index++) {
        const TestFile *file = &files.items[index];
        int status = write_result(invocation->arena, file->name.bytes, file->content);
        if (status != EXIT_CLEAN) {
            return status;
        }
        buffer_format(&job->out, "%s\n", as_line(job->arena, file->name));
    }
    return EXIT_CLEAN;
}

static int export_finding(DatabaseJob *job) {
    FindingRecord record;
    if (!job_load_finding(job, &record)) {
        return complain_of_store(&job->error);
    }
    const char *folder = option_value(job->invocation, "corpus", NULL);
    if (folder) {
        return export_test(job, &record.summary.finding, folder);
    }
    Buffer report = {.arena = job->arena};
    finding_render_markdown(job->arena, &record, &report);
    return write_result(job->arena, option_value(job->invocation, "out", NULL),
                        buffer_text(&report));
}

static int run_export(const Invocation *invocation) {
    if (option_given(invocation, "corpus") ? option_given(invocation, "out")
                                           : option_given(invocation, "name")) {
        return complain(EXIT_BAD_INPUT, "--name goes with --corpus, and --out without it");
    }
    return with_database(invocation, STORE_READ, export_finding);
}

static const OptionSpec export_options[] = {
    {"out", 'o', "FILE", "write the bug report here (default stdout)"},
    {"corpus", 0, "DIR", "write a test, not a report: the reproducer with its .out and .exit"},
    {"name", 0, "NAME", "the test's name (default: the finding's id)"},
    {"force", 0, NULL, "replace a different test of that name"},
    {0}};

const Command export_command = {
    .name = "export",
    .operands = "ID",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "write a finding as a Markdown bug report or a corpus test",
    .examples = "hakodiff export 3fa9 -o bug.md\n"
                "hakodiff export 3fa9 --corpus corpus/programs/regressions --name negative-shift\n",
    .options = {export_options, database_options},
    .run = run_export,
};
