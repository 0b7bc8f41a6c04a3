#include "fuzz/campaign.h"

#include "compiler/syntax/entry.h"
#include "compiler/syntax/printer.h"
#include "oracle/lanes/build.h"
#include "oracle/reference/reference.h"

/* A corpus program that needs more would make its mutants slow or inconclusive. */
static const Budget corpus_budget = {.steps = 50000, .memory = 16 << 20, .output = 64 << 10};

static const Node *compile_tree(Compilation *compilation, const Input *input) {
    Breadcrumb breadcrumb = {0};
    Build build = {compilation, input, NULL, &breadcrumb};
    return build_program(&build) ? build.program->tree : NULL;
}

static bool runs_briefly(Runtime *runtime, Compilation *compilation, const Node *tree) {
    Output output = {.buffer = {.arena = &compilation->arena}, .limit = corpus_budget.output};
    RunResult run = reference_run(runtime, compilation, tree,
                                  &(RunRequest){.budget = corpus_budget, .output = &output});
    return run.ending <= RUN_ERROR && !run.ran_nothing;
}

static void hash_input(Campaign *campaign, Text text) {
    const uint64_t both[] = {campaign->inputs_hash, text_hash(text)};
    campaign->inputs_hash = text_hash((Text){(const char *)both, sizeof both});
}

bool campaign_load_corpus(Campaign *campaign, Compilation *store, TextList paths, Text *error) {
    VECTOR(const Node *) trees = {0};
    Compilation reading = {0};
    Runtime *runtime = runtime_create();
    for (uint32_t index = 0; index < paths.count; index++) {
        compilation_reset(&reading);
        Input input = {.path = paths.items[index]};
        const Node *tree =
            input_load(&reading.arena, &input, error) ? compile_tree(&reading, &input) : NULL;
        if (tree && runs_briefly(runtime, &reading, tree)) {
            VECTOR_PUSH(&store->arena, &trees, node_clone(store, tree));
            hash_input(campaign, reading.sources.items[0].text);
        }
    }
    runtime_destroy(runtime);
    compilation_destroy(&reading);
    campaign->generator.corpus = trees.items;
    campaign->generator.corpus_count = trees.count;
    *error = TEXT("the corpus holds no program that compiles, runs a statement and ends soon");
    return trees.count > 0;
}

bool campaign_load_entry(Campaign *campaign, Compilation *store, const Input *input) {
    campaign->entry_program = compile_tree(store, input);
    campaign->entry_path = input->path;
    campaign->entry = input->entry;
    hash_input(campaign, input->source);
    hash_input(campaign, input->entry);
    return campaign->entry_program && tree_find_entry(store, campaign->entry_program, input->entry);
}

Text campaign_identity(Arena *arena, const Campaign *campaign) {
    Buffer identity = {.arena = arena};
    buffer_format(&identity, "generator %d", GENERATOR_VERSION);
    if (campaign->generator.upstream_dialect) {
        buffer_append_string(&identity, ", upstream dialect");
    }
    if (campaign->inputs_hash) {
        buffer_format(&identity, ", inputs %016jx", (uintmax_t)campaign->inputs_hash);
    }
    return buffer_text(&identity);
}

/* How many of the shard's indexes are below `index`. */
static uint64_t count_below(const Campaign *campaign, uint64_t index) {
    return index / campaign->shard_count + (index % campaign->shard_count > campaign->shard);
}

uint64_t campaign_size(const Campaign *campaign) {
    return campaign->first < campaign->end
               ? count_below(campaign, campaign->end) - count_below(campaign, campaign->first)
               : 0;
}

uint64_t campaign_index(const Campaign *campaign, uint64_t number) {
    return (count_below(campaign, campaign->first) + number) * campaign->shard_count +
           campaign->shard;
}

Text campaign_program_name(Arena *arena, const Campaign *campaign, uint64_t index) {
    return text_format(arena, "seed %ju #%ju", (uintmax_t)campaign->seed, (uintmax_t)index);
}

Node *campaign_arguments(const Campaign *campaign, Compilation *compilation, uint64_t index) {
    Choices choices = choices_for_program(campaign->seed, index);
    const Node *program = node_clone(compilation, campaign->entry_program);
    Node *arguments = node_new(compilation, NODE_ARRAY, (Span){0});
    arguments->children = generate_arguments(
        compilation, &choices, program, tree_find_entry(compilation, program, campaign->entry));
    return arguments;
}

TestCase campaign_call(const Campaign *campaign, Compilation *compilation, const Node *arguments) {
    TestCase call = {.tree = node_clone(compilation, campaign->entry_program)};
    tree_call_entry(compilation, call.tree, campaign->entry,
                    node_clone(compilation, arguments)->children);
    Buffer source = {.arena = &compilation->arena};
    call.token_count = print_source(call.tree, &(Layout){0}, &source);
    call.source = buffer_text(&source);
    return call;
}

TestCase campaign_program(const Campaign *campaign, Compilation *compilation, uint64_t index) {
    if (campaign->entry_program) {
        return campaign_call(campaign, compilation,
                             campaign_arguments(campaign, compilation, index));
    }
    Choices choices = choices_for_program(campaign->seed, index);
    return generate_test_case(compilation, &choices, &campaign->generator);
}
