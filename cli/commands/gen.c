#include <stdio.h>

#include "cli/campaign_options.h"
#include "compiler/support/execution.h"
#include "compiler/support/file.h"

/* A program with an injected error gets a .exit file, so that `check` expects the error. */
static int save(const Invocation *invocation, const char *folder, const Campaign *campaign,
                uint64_t index, const TestCase *test_case) {
    Text stem = text_format(invocation->arena, "%s/%ju-%06ju", folder, (uintmax_t)campaign->seed,
                            (uintmax_t)index);
    int status =
        write_result(invocation->arena, text_format(invocation->arena, "%s.hako", stem.bytes).bytes,
                     test_case->source);
    if (status == EXIT_CLEAN && test_case->injected_error) {
        status =
            write_result(invocation->arena,
                         text_format(invocation->arena, "%s.exit", stem.bytes).bytes, TEXT("2\n"));
    }
    return status;
}

static int write_programs(const Invocation *invocation, const Campaign *campaign) {
    const char *folder = option_value(invocation, "out", NULL);
    Text error;
    if (folder && !file_make_folders(invocation->arena, folder, &error)) {
        return complain(status_of_write_error(), "%s", error.bytes);
    }
    Compilation compilation = {0};
    uint64_t count = campaign_size(campaign);
    int status = EXIT_CLEAN;
    for (uint64_t number = 0; number < count && status == EXIT_CLEAN && !ferror(stdout); number++) {
        ArenaMark mark = arena_mark(invocation->arena);
        compilation_reset(&compilation);
        uint64_t index = campaign_index(campaign, number);
        TestCase test_case = campaign_program(campaign, &compilation, index);
        if (!folder && count > 1) {
            printf("%s// %s\n", number ? "\n" : "",
                   campaign_program_name(invocation->arena, campaign, index).bytes);
        }
        status = folder ? save(invocation, folder, campaign, index, &test_case)
                        : write_result(invocation->arena, NULL, test_case.source);
        arena_rewind(invocation->arena, mark);
    }
    compilation_destroy(&compilation);
    return status;
}

static int generate(const Invocation *invocation) {
    Compilation corpus = {0};
    Campaign campaign = {.end = 1};
    int status = EXIT_BAD_INPUT;
    if (read_campaign(invocation, &corpus, &campaign) &&
        option_number(invocation, "first", 0, UNLIMITED - campaign.end, &campaign.first)) {
        campaign.end += campaign.first;
        campaign.generator.upstream_dialect = option_given(invocation, "upstream-dialect");
        status = write_programs(invocation, &campaign);
    }
    compilation_destroy(&corpus);
    return status;
}

static const OptionSpec gen_options[] = {
    {"out", 0, "DIR", "write SEED-INDEX.hako files here, and not to stdout"},
    {"first", 0, "INDEX", "start at this program (default 0)"},
    {"upstream-dialect", 0, NULL, "write what fuzz --hakorune would"},
    {0}};

const Command gen_command = {
    .name = "gen",
    .operands = "",
    .summary = "write the programs that fuzz would generate",
    .examples =
        "hakodiff gen --seed 7 --first 1234\nhakodiff gen --seed 7 --count 100 --out programs\n",
    .options = {campaign_options, gen_options},
    .run = generate,
};
