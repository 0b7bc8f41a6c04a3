/* A reduction that ends at a point of dialect may have dropped a bug on its way there. To see, the
 * program is run once more with as little as possible cut out: just its uses of the dialect. */
#pragma once

#include "oracle/triage/divergence.h"

/* If upstream is wrong on what is left, that becomes the subject, and is blamed. */
bool hakorune_unmask(Divergence *divergence);
