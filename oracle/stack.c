#include "oracle/stack.h"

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
