/* The optimiser: a list of passes, with the verifier run after each. */
#pragma once

#include "compiler/mir/mir.h"

typedef uint32_t MirPassId;

uint32_t mir_pass_count(void);
const char *mir_pass_name(MirPassId pass);

/* Passes in the order that they run; one may appear more than once. */
typedef struct {
    const MirPassId *passes;
    uint32_t count;
} MirPipeline;

MirPipeline mir_default_pipeline(void);

typedef struct {
    /* Either may be NULL. `after` is called before the verifier looks at the result. */
    void (*before)(void *context, MirPassId pass);
    void (*after)(void *context, MirPassId pass, const MirModule *module, bool changed);
    void *context;
} MirPassObserver;

/* Any order or prefix of passes leaves MIR that both back ends run. Returns false when an
 * invariant breaks; the last pass that `observer` saw is then the one that broke it. */
bool mir_optimise(MirModule *module, MirPipeline pipeline, const MirPassObserver *observer);
