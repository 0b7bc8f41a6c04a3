/* How a failure in one of upstream's modes becomes a finding. */
#pragma once

#include "oracle/triage/specialist.h"

extern const Specialist hakorune_specialist;
