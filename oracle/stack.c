#include "oracle/stack.h"

#include <stdbool.h>
#include <sys/resource.h>

#include "compiler/support/limits.h"

/* Linux leaves at least 128 MiB unmapped below the stack, so this needs no new exec. */
void stack_reserve(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < LIMIT_STACK_BYTES) {
        limit.rlim_cur = limit.rlim_max < LIMIT_STACK_BYTES ? limit.rlim_max : LIMIT_STACK_BYTES;
        setrlimit(RLIMIT_STACK, &limit);
    }
}

static size_t within_share(size_t bytes, int resource, rlim_t parts) {
    struct rlimit limit;
    bool exceeds = getrlimit(resource, &limit) == 0 && limit.rlim_cur / parts < bytes;
    return exceeds ? limit.rlim_cur / parts : bytes;
}

/* The heap and the libraries need the rest of the address space. */
size_t stack_room(void) {
    return within_share(within_share(LIMIT_STACK_BYTES, RLIMIT_STACK, 1), RLIMIT_AS, 4);
}
