/* Finds the part of upstream that is at fault. It emits its MIR, with and without its optimiser; we
 * verify each by our rules, and run it on our VM. The first that is bad names the part, and if
 * neither is, its VM is what is left. */
#pragma once

#include "oracle/hakorune/modes.h"
#include "oracle/triage/divergence.h"

#define PARTS(X)                                                                                   \
    X(LOWERING, "lowering", "its MIR is already bad without the optimiser")                        \
    X(OPTIMISER, "optimiser", "it is right without the optimiser, and its MIR is not with it")     \
    X(VM, "vm", "its MIR passes our verifier, and is right on our VM")                             \
    X(FAST_VM, "fast-vm", "it is right without NYASH_VM_FAST")                                     \
    X(MIR_JSON, "mir-json", "it is right from source, but not by way of MIR JSON")                 \
    X(PROGRAM_JSON, "program-json", "it fails by way of Program JSON, which has its own lowering") \
    X(UNKNOWN, "lowering-or-vm", "it emits no MIR that we can run")

#define AS_ENUMERATOR(name, text, reason) PART_##name,
typedef enum { PARTS(AS_ENUMERATOR) PART_COUNT } Part;
#undef AS_ENUMERATOR

const char *part_name(Part part);
const char *part_reason(Part part);

/* `*shown` becomes the outcome in the plainest mode that shows the fault. */
Part hakorune_blame(const Divergence *divergence, Outcome *shown);

/* The subject's outcome in `mode`. It is run only if the judgement lacks it. */
Outcome outcome_in_mode(const Divergence *divergence, Mode mode);
/* Our verdict on the MIR that `mode` emits, or upstream's refusal to emit it. `text` may be NULL;
 * else it receives the MIR in our notation, if we can read it. */
Outcome judge_emitted_mir(const Divergence *divergence, Mode mode, Buffer *text);
