/* Derives a finding's status on each branch from what the runs observed. The result depends only
 * on the set of observations, never on the order in which they were recorded or merged. */
#pragma once

#include "reports/database/sql.h"

/* Rewrites the finding's rows of `standing`. Returns its status on the branch of the run being
 * recorded, which is STATUS_FIXED if it was never seen before that branch's runs. */
FindingStatus standing_refresh(Store *store, int64_t finding);
