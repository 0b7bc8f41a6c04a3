/* What a worker tells the supervisor about one job. */
#pragma once

#include "oracle/finding.h"

typedef struct {
    uint64_t job;
    Text name;
    Verdict verdict;
    Outcome expected; /* these two are left out where nobody will look at them */
    OutcomeList outcomes;
    Text error; /* why the program is invalid */
    Text warnings;
    Text failure; /* of the harness; such a report holds nothing else, and ends the run */

    Text finding_id;        /* of the bug that it hit, if any */
    const Finding *finding; /* unless this worker has already sent a reproducer as short */
    bool is_further;        /* it holds only one more finding, and the job's own report follows */

    /* A stored finding that this job bears on, and whether it is still there. */
    Text replayed_id;
    bool reproduces;
} Report;

json_t *report_to_json(const Report *report);
Report report_from_json(Arena *arena, const json_t *json);
