#include "tests/unit/testing.h"

void assert_text_equal(Text actual, const char *expected) {
    if (!text_is(actual, expected)) {
        fail_msg("expected:\n%s\nbut got:\n%.*s", expected, TEXT_ARGUMENTS(actual));
    }
}

void assert_text_contains(Text actual, const char *part) {
    if (!text_contains(actual, text_of(part))) {
        fail_msg("expected to find:\n%s\nin:\n%.*s", part, TEXT_ARGUMENTS(actual));
    }
}
