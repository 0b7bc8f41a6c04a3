/* The options that choose a campaign's programs, for `gen`, `fuzz` and `gate`. */
#pragma once

#include "cli/command.h"
#include "fuzz/campaign.h"

extern const OptionSpec campaign_options[];

/* The caller sets the defaults of `seed` and `end`. The corpus is kept in `store`. On failure it
 * prints the cause. */
bool read_campaign(const Invocation *invocation, Compilation *store, Campaign *campaign);
/* Its two parts: --seed, --count and --shard; and the files that --corpus names. */
bool read_campaign_range(const Invocation *invocation, Campaign *campaign);
bool discover_corpus(const Invocation *invocation, TextList *files);
