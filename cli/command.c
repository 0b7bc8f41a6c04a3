#include "cli/command.h"

#include <errno.h>
#include <stdlib.h>

#include "compiler/support/memory.h"

const OptionSpec json_options[] = {{"json", 0, NULL, "print one JSON object a line"}, {0}};
const OptionSpec database_options[] = {
    {"db", 0, "FILE", "the results database (default hakodiff.db)"}, {0}};

const OptionSpec unrecorded_options[] = {
    {"jobs", 'j', "N", "accepted as by check; this command uses one worker"},
    {"no-db", 0, NULL, "accepted as by check; this command records nothing"},
    {0}};

static const GivenOption *last_given(const Invocation *invocation, const char *name) {
    for (uint32_t index = invocation->options.count; index-- > 0;) {
        if (strcmp(invocation->options.items[index].spec->name, name) == 0) {
            return &invocation->options.items[index];
        }
    }
    return NULL;
}

bool option_given(const Invocation *invocation, const char *name) {
    return last_given(invocation, name) != NULL;
}

const char *option_value(const Invocation *invocation, const char *name, const char *fallback) {
    const GivenOption *given = last_given(invocation, name);
    return given ? given->value : fallback;
}

typedef struct {
    const char *suffix;
    uint64_t factor;
} Unit;

/* 0 for an unknown suffix. */
static uint64_t factor_of(const char *suffix, const Unit *units, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (strcmp(suffix, units[index].suffix) == 0) {
            return units[index].factor;
        }
    }
    return 0;
}

bool option_number(const Invocation *invocation, const char *name, uint64_t least, uint64_t most,
                   uint64_t *number) {
    static const Unit units[] = {{"", 1},           {"k", 1000},      {"M", 1000000},
                                 {"G", 1000000000}, {"KiB", 1 << 10}, {"MiB", 1 << 20},
                                 {"GiB", 1 << 30}};
    const char *value = option_value(invocation, name, NULL);
    if (!value) {
        return true;
    }
    char *suffix = NULL;
    errno = 0;
    uint64_t parsed = strtoull(value, &suffix, 10);
    uint64_t factor = factor_of(suffix, units, COUNT_OF(units));
    if (value[0] < '0' || value[0] > '9' || errno || !factor ||
        __builtin_mul_overflow(parsed, factor, &parsed) || parsed < least || parsed > most) {
        complain(EXIT_BAD_INPUT, "--%s takes a whole number from %ju to %ju, not '%s'", name,
                 (uintmax_t)least, (uintmax_t)most, value);
        return false;
    }
    *number = parsed;
    return true;
}

bool option_seconds(const Invocation *invocation, const char *name, double *seconds) {
    static const Unit units[] = {{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
    const char *value = option_value(invocation, name, NULL);
    if (!value) {
        return true;
    }
    char *suffix = NULL;
    double parsed = strtod(value, &suffix);
    parsed *= (double)factor_of(suffix, units, COUNT_OF(units));
    if (!(parsed > 0 && parsed < 1e9)) {
        complain(EXIT_BAD_INPUT, "--%s takes a duration such as 30s, 10m or 8h, not '%s'", name,
                 value);
        return false;
    }
    *seconds = parsed;
    return true;
}

const char *database_path(const Invocation *invocation) {
    return option_value(invocation, "db", "hakodiff.db");
}
