/* For an external compiler that we know well: what takes the place of the general ways of triage.
 */
#pragma once

#include "oracle/external/external.h"
#include "oracle/triage/divergence.h"

struct Specialist {
    /* Sets the part, the code and the traits. */
    void (*blame)(Divergence *divergence);
    /* Asked before a candidate is run: whether it has no trait beyond those `allowed`. */
    bool (*admits)(const Divergence *candidate, TextList allowed);
    /* Asked once it is blamed: whether it has left the bug of the program that had those traits. */
    bool (*drifts)(const Divergence *candidate, TextList before);
    /* If it excuses `reduced`: puts a part of `original` in its place, and says whether that fails
     * with no excuse. */
    bool (*unmask)(const Divergence *reduced, Divergence *original);
    /* All that follows the version. */
    Text (*signature)(const Divergence *divergence);
    /* The divergence may have been judged in the culprit's lane alone. */
    void (*add_evidence)(const Divergence *divergence, Finding *finding);
};

/* That of the culprit's lane, or NULL. */
static inline const Specialist *specialist_for(const Divergence *divergence) {
    const Lane *lanes = divergence->checker->settings->table.lanes;
    const External *external =
        divergence->culprit == NO_ID ? NULL : lanes[divergence->culprit].external;
    return external ? external->specialist : NULL;
}
