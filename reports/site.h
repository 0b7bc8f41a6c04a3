/* The static HTML report. It refers to nothing outside its folder, so it opens offline. */
#pragma once

#include "reports/store.h"

/* Writes `folder`/index.html and a page for each finding. With a `branch`, the findings and their
 * statuses are that branch's. Any failure is reported through `error`, which is the Store's. */
bool site_write(Store *store, Text branch, const char *folder, StoreError *error);
