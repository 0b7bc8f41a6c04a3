/* What the verifier's sweeps over one function share. Each relies on those before it, and returns
 * false after it reports a rule. */
#pragma once

#include "compiler/mir/analysis/flow.h"

typedef struct {
    uint32_t phi_count;
    uint32_t edge_count; /* into the block */
    uint64_t source_sum; /* of a hash of those edges' sources, so that their order is free */
    const EdgeArgs *first_args;
    bool has_safepoint;
} BlockFacts;

/* The blocks that may use a value: a run of the dominator tree's preorder. It is empty until the
 * second sweep meets the definition. */
typedef struct {
    uint32_t first;
    uint32_t count;
} Scope;

typedef struct {
    const MirModule *module;
    MirFunction *function;
    bool imported;
    MirBlockId block;
    const MirInstruction *instruction; /* or NULL */
    Scope *scopes;                     /* by value */
    BlockFacts *facts;
    uint32_t block_count; /* of those that are not removed */
    const MirFlow *flow;
} Verifier;

static inline bool span_is_inside(const Compilation *compilation, Span span) {
    return span.file < compilation->sources.count &&
           span.line - 1 < compilation->sources.items[span.file].line_count;
}

/* Rules M1 and M3 to M7. After these, dominators can be trusted. */
bool verify_graph(Verifier *verifier);
/* Rules M2, M8 to M10, M12, and the Barriers of M11. It needs `flow`. */
bool verify_values(Verifier *verifier);
/* The Safepoints of M11. */
bool verify_safepoints(Verifier *verifier, Arena *arena);

/* Reports at the current block and instruction. */
PRINTF_LIKE(3, 4)
__attribute__((cold)) void verifier_report(const Verifier *verifier, const char *rule,
                                           const char *format, ...);

#define REQUIRE(verifier, condition, ...)                                                          \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            verifier_report(verifier, __VA_ARGS__);                                                \
            return false;                                                                          \
        }                                                                                          \
    } while (0)
