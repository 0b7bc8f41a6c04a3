/* Finds the part of upstream that is at fault. It emits its MIR, with and without its optimiser; we
 * verify each by our rules, and run it on our VM. The first that is bad names the part, and if
 * neither is, its VM is what is left. */
#pragma once

#include "oracle/hakorune/modes.h"
#include "oracle/triage/divergence.h"

#define PARTS(X)                                                                                   \
    X(UNKNOWN, "lowering-or-vm", "it emits no MIR that we can run")                                \
    X(FRONT_END, "front-end", "it is right on the same program in the usual layout")               \
    X(LOWERING, "lowering", "its MIR is already bad without the optimiser")                        \
    X(OPTIMISER, "optimiser", "its MIR is right without the optimiser, and bad with it")           \
    X(VM, "vm", "its MIR passes our verifier, and is right on our VM")                             \
    X(FAST_VM, "fast-vm", "it is right without NYASH_VM_FAST")                                     \
    X(MIR_JSON, "mir-json", "it is right from source, but not by way of MIR JSON")                 \
    X(PROGRAM_JSON, "program-json", "it fails by way of Program JSON, which has its own lowering")

#define AS_ENUMERATOR(name, text, reason) PART_##name,
typedef enum { PARTS(AS_ENUMERATOR) PART_COUNT } Part;
#undef AS_ENUMERATOR

const char *part_name(Part part);
const char *part_reason(Part part);

typedef struct {
    Part part;
    bool is_doubtful; /* the evidence fails in another way, and so may show a second bug */
    Outcome shown;    /* in the plainest mode that shows the fault */
} Blame;

Blame hakorune_blame(const Divergence *divergence);

/* Whether it is a failure other than a refusal. */
bool misbehaves(Outcome outcome);
/* The subject's outcome in `mode`. It is run only if the judgement lacks it. */
Outcome outcome_in_mode(const Divergence *divergence, Mode mode);
/* Our verdict on the MIR that `mode` emits, or upstream's refusal to emit it. `text` may be NULL;
 * else it receives the MIR in our notation, if we can read it. */
Outcome judge_emitted_mir(const Divergence *divergence, Mode mode, Buffer *text);
