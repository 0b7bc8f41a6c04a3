/* The options of `fuzz --engine`. */
#pragma once

#include "cli/checking.h"
#include "fuzz/engines/engine_campaign.h"

extern const OptionSpec engine_options[];

/* These print the cause of a failure, and return an exit status. */

/* Leaves `campaign->engine` NULL for the native engine. With another, this process may be replaced
 * by the instrumented command, which starts again with the same options. */
int read_engine_campaign(Checking *checking, EngineCampaign *campaign);
/* Gives the campaign's work to `checking`, whose store is open. */
int start_engine_campaign(Checking *checking, const Campaign *limits, EngineCampaign *campaign);
