/* The verdict on one lane. */
#pragma once

#include "oracle/lanes/lane.h"
#include "oracle/outcome.h"

/* `precision` is the lesser of what the two sides can tell. Messages are never compared. */
Verdict compare_outcomes(const Outcome *expected, const Outcome *outcome, Precision precision);
