#include "oracle/compare.h"

static bool finished(const Outcome *outcome) {
    return outcome->ending <= ENDING_COMPILE_ERROR;
}

static bool end_alike(const Outcome *left, const Outcome *right, Precision precision) {
    return left->status == right->status &&
           (precision < TELLS_ERROR || left->ending == right->ending) &&
           (precision < TELLS_ERROR_KIND || left->error == right->error) &&
           (precision < TELLS_ERROR_LINE ||
            (left->line == right->line && left->file == right->file));
}

Verdict compare_outcomes(const Outcome *expected, const Outcome *outcome, Precision precision) {
    if (outcome->ending == ENDING_CRASH) {
        return VERDICT_CRASH;
    }
    if (outcome->ending == ENDING_INVARIANT) {
        return VERDICT_INVARIANT;
    }
    if (outcome->ending == ENDING_REFUSED ||
        (outcome->ending == ENDING_COMPILE_ERROR && expected->ending != ENDING_COMPILE_ERROR)) {
        return VERDICT_REFUSED;
    }
    bool is_behind = text_starts_with(expected->output, outcome->output);
    if (!finished(expected)) {
        /* A lane may get further than the reference did, or not as far, but cannot end sooner. */
        bool is_ahead = text_starts_with(outcome->output, expected->output);
        return is_ahead || (is_behind && !finished(outcome)) ? VERDICT_INCONCLUSIVE : VERDICT_WRONG;
    }
    if (!finished(outcome)) {
        return is_behind ? VERDICT_HANG : VERDICT_WRONG;
    }
    return is_behind && outcome->output.length == expected->output.length &&
                   end_alike(expected, outcome, precision)
               ? VERDICT_AGREE
               : VERDICT_WRONG;
}
