#include "cli/engine_options.h"

#include "cli/campaign_options.h"
#include "cli/database.h"
#include "compiler/support/file.h"
#include "compiler/syntax/modules/manifest.h"
#include "fuzz/engines/board.h"
#include "fuzz/engines/home.h"
#include "oracle/external/command_line.h"

const OptionSpec engine_options[] = {
    {"engine", 0, "ENGINE", "what chooses the programs: native (default), libfuzzer or afl"},
    {"target", 0, "LIST", "what that engine fuzzes (default generator,source), or all"},
    {"engine-corpus", 0, "DIR",
     "where it keeps inputs (default: hakodiff-corpus, by the database)"},
    {0}};

static int read_targets(const Invocation *invocation, EngineCampaign *campaign) {
    Arena *arena = invocation->arena;
    Text names = text_of(option_value(invocation, "target", "generator,source"));
    names = text_is(names, "all") ? target_names(arena) : names;
    Text name = TEXT("");
    bool are_known = names.length > 0;
    while (are_known && text_next_piece(&names, ',', &name)) {
        VECTOR_PUSH(arena, &campaign->targets, (ChosenTarget){target_named(name)});
        are_known = target_named(name) != NO_ID;
    }
    return are_known ? EXIT_CLEAN
                     : complain(EXIT_BAD_INPUT, "unknown target '%.*s'; the targets are %s",
                                TEXT_ARGUMENTS(name), target_names(arena).bytes);
}

static int check_other_options(const Checking *checking, const EngineCampaign *campaign) {
    const Invocation *invocation = checking->invocation;
    const CheckSettings *settings = &checking->work.settings;
    if (option_given(invocation, "entry") || settings->table.count > BUILT_IN_LANE_COUNT) {
        return complain(EXIT_BAD_INPUT, "--entry and external lanes need --engine native");
    }
    if (settings->compile.pipeline.count > MOST_BOARD_PASSES) {
        return complain(EXIT_BAD_INPUT, "--engine takes at most %d passes", MOST_BOARD_PASSES);
    }
    if (invocation->operands.count == 0) {
        return EXIT_CLEAN;
    }
    Text content;
    Text error = TEXT("FILE is one input, and needs one --target; seeds go after --corpus");
    return campaign->targets.count == 1 &&
                   file_read(invocation->arena, invocation->operands.items[0].bytes, &content,
                             &error)
               ? EXIT_CLEAN
               : complain(EXIT_BAD_INPUT, "%s", error.bytes);
}

static TextList repeat_arguments(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    TextList arguments = {0};
    VECTOR_PUSH(arena, &arguments, text_of(invocation->command->name));
    for (uint32_t index = 0; index < invocation->options.count; index++) {
        const GivenOption *given = &invocation->options.items[index];
        VECTOR_PUSH(arena, &arguments, text_format(arena, "--%s", given->spec->name));
        if (given->value) {
            VECTOR_PUSH(arena, &arguments, text_of(given->value));
        }
    }
    if (invocation->operands.count) {
        VECTOR_PUSH(arena, &arguments, TEXT("--"));
        VECTOR_PUSH(arena, &arguments, invocation->operands.items[0]);
    }
    return arguments;
}

static int find_engine(const Invocation *invocation, EngineCampaign *campaign) {
    Arena *arena = invocation->arena;
    const FuzzEngine *engine = campaign->engine;
    Text error;
    if (engine->driver &&
        !command_line_find_program(arena, text_of(engine->driver), &campaign->driver, &error)) {
        return complain(EXIT_HARNESS_FAILED, "--engine %s needs %s: apt-get install %s",
                        engine->name, engine->driver, engine->package);
    }
    return engines_find_home(arena, engine, &campaign->home, &error) &&
                   engines_enter_home(arena, campaign->home, repeat_arguments(invocation), &error)
               ? EXIT_CLEAN
               : complain(EXIT_HARNESS_FAILED, "%s", error.bytes);
}

int read_engine_campaign(Checking *checking, EngineCampaign *campaign) {
    const Invocation *invocation = checking->invocation;
    Text name = text_of(option_value(invocation, "engine", "native"));
    campaign->engine = text_is(name, libfuzzer_engine.name) ? &libfuzzer_engine
                       : text_is(name, afl_engine.name)     ? &afl_engine
                                                            : NULL;
    if (!campaign->engine && !text_is(name, "native")) {
        return complain(EXIT_BAD_INPUT, "--engine must be native, libfuzzer or afl, not '%s'",
                        name.bytes);
    }
    if (!campaign->engine) {
        return option_given(invocation, "target") || option_given(invocation, "engine-corpus")
                   ? complain(EXIT_BAD_INPUT,
                              "--target and --engine-corpus need --engine libfuzzer or afl")
                   : EXIT_CLEAN;
    }
    Text beside =
        path_beside(invocation->arena, text_of(database_path(invocation)), TEXT("hakodiff-corpus"));
    campaign->corpus = text_of(option_value(invocation, "engine-corpus", beside.bytes));
    int status = read_targets(invocation, campaign);
    status = status ? status : check_other_options(checking, campaign);
    if (status == EXIT_CLEAN && !discover_corpus(invocation, &campaign->given_seeds)) {
        return EXIT_BAD_INPUT;
    }
    return status ? status : find_engine(invocation, campaign);
}

int start_engine_campaign(Checking *checking, const Campaign *limits, EngineCampaign *campaign) {
    Arena *arena = checking->invocation->arena;
    Work *work = &checking->work;
    FindingList stored = {0};
    if (checking->store && !store_load_reproducers(checking->store, arena, &stored)) {
        return complain_of_store(&checking->store_error);
    }
    engine_campaign_add_replays(arena, stored, work);
    work->files = checking->invocation->operands;
    checking->batch.listener.job_done = NULL;
    Text error;
    if (!engine_campaign_prepare(campaign, arena, limits, work, &error)) {
        return complain(EXIT_HARNESS_FAILED, "%s", error.bytes);
    }
    Buffer identity = {.arena = arena};
    buffer_format(&identity, "%s on ", campaign->engine->name);
    for (uint32_t index = 0; index < campaign->targets.count; index++) {
        buffer_format(&identity, "%s%s", index ? "," : "",
                      targets[campaign->targets.items[index].target]->name);
    }
    checking->run.campaign = buffer_text(&identity);
    return EXIT_CLEAN;
}
