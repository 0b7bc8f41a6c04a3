/* The options that choose a campaign's programs, for `gen`, `fuzz` and `gate`. */
#pragma once

#include "cli/command.h"
#include "fuzz/campaign.h"

extern const OptionSpec campaign_options[];

/* The caller sets the defaults of `seed` and `end`. The corpus is kept in `store`. On failure it
 * prints the cause. */
bool read_campaign(const Invocation *invocation, Compilation *store, Campaign *campaign);
