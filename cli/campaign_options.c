#include "cli/campaign_options.h"

#include <stdlib.h>

#include "cli/settings.h"

enum { MOST_SHARDS = 1000000 };

const OptionSpec campaign_options[] = {
    {"seed", 0, "S", "decides the programs"},
    {"count", 0, "N", "how many programs, over all shards"},
    {"shard", 0, "I/N", "take only share I of N, counting from 0"},
    {"corpus", 0, "PATH", "also splice and mutate these programs; may be repeated"},
    {0}};

static bool read_shard(const Invocation *invocation, Campaign *campaign) {
    const char *value = option_value(invocation, "shard", "0/1");
    char *slash = NULL;
    char *end = NULL;
    unsigned long shard = strtoul(value, &slash, 10);
    unsigned long count = *slash == '/' ? strtoul(slash + 1, &end, 10) : 0;
    if (slash == value || !end || *end || shard >= count || count > MOST_SHARDS) {
        complain(EXIT_BAD_INPUT, "--shard takes I/N, with I from 0 to N-1, not '%s'", value);
        return false;
    }
    campaign->shard = (uint32_t)shard;
    campaign->shard_count = (uint32_t)count;
    return true;
}

bool discover_corpus(const Invocation *invocation, TextList *files) {
    TextList paths = {0};
    for (uint32_t index = 0; index < invocation->options.count; index++) {
        const GivenOption *given = &invocation->options.items[index];
        if (strcmp(given->spec->name, "corpus") == 0) {
            VECTOR_PUSH(invocation->arena, &paths, text_of(given->value));
        }
    }
    return discover_operands(invocation, paths, files);
}

static bool read_corpus(const Invocation *invocation, Compilation *store, Campaign *campaign) {
    TextList files = {0};
    Text error;
    if (!discover_corpus(invocation, &files)) {
        return false;
    }
    if (files.count && !campaign_load_corpus(campaign, store, files, &error)) {
        complain(EXIT_BAD_INPUT, "%s", error.bytes);
        return false;
    }
    return true;
}

bool read_campaign_range(const Invocation *invocation, Campaign *campaign) {
    campaign->generator.upstream_dialect = option_given(invocation, "hakorune");
    return option_number(invocation, "seed", 0, UINT64_MAX, &campaign->seed) &&
           option_number(invocation, "count", 0, UNLIMITED, &campaign->end) &&
           read_shard(invocation, campaign);
}

bool read_campaign(const Invocation *invocation, Compilation *store, Campaign *campaign) {
    return read_campaign_range(invocation, campaign) && read_corpus(invocation, store, campaign);
}
