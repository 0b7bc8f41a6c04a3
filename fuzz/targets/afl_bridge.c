/* Lets AFL++ read the edge counters that clang keeps for libFuzzer, so that one build serves both.
 * Each counter gets a place in AFL++'s map, and is copied there after each input. */
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

#include "compiler/support/memory.h"
#include "fuzz/targets/entry.h"

static uint8_t *counters;
static size_t counter_count;
static uint32_t *places; /* consecutive */

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are clang's and AFL++'s. */
extern uint8_t *__afl_area_ptr;
void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *end);
void __sanitizer_cov_8bit_counters_init(uint8_t *start, const uint8_t *end);

void __sanitizer_cov_8bit_counters_init(uint8_t *start, const uint8_t *end) {
    if (!counters) {
        counters = start;
        counter_count = (size_t)(end - start);
        places = memory_allocate(counter_count * sizeof *places);
        __sanitizer_cov_trace_pc_guard_init(places, places + counter_count);
    }
}
/* NOLINTEND(bugprone-reserved-identifier) */

static int test_input(const uint8_t *bytes, size_t length) {
    /* Between inputs this process is stopped, and would never notice that AFL++ is gone. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    memset(counters, 0, counter_count);
    int result = LLVMFuzzerTestOneInput(bytes, length);
    memcpy(__afl_area_ptr + places[0], counters, counter_count);
    return result;
}

int main(int count, char **arguments) {
    return LLVMFuzzerRunDriver(&count, &arguments, test_input);
}
