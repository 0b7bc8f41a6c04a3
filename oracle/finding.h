/* One bug: a divergence that has been reduced, blamed and given a signature. */
#pragma once

#include "oracle/outcome.h"

typedef struct {
    Text id;        /* 12 hex digits, derived from the signature */
    Text signature; /* starts with its version */
    Verdict verdict;
    Text stage;
    TextList lanes; /* those that diverge on the reproducer */
    Text program;   /* where it came from: a path, or "seed 7 #123" */
    Text suffix;    /* of the two texts below: ".hako", ".mir.json" or ".mir" */
    Text original;
    Text reproducer;
    Outcome expected;     /* of the reproducer; a replay compares with this */
    OutcomeList outcomes; /* of the reproducer, in every lane that ran */
    Text options;         /* what follows `hakodiff check FILE` to reproduce it; only ever shown */
    Text ir_before;       /* around the blamed stage; empty where there is none */
    Text ir_after;
    Text mir;        /* the reproducer's MIR text, for its control-flow graph; may be empty */
    bool is_dialect; /* upstream differs by design: shown, but not counted as a failure */
} Finding;

/* Loses nothing. Parse with JSON_ALLOW_NUL. */
json_t *finding_to_json(const Finding *finding);
bool finding_from_json(Arena *arena, const json_t *json, Finding *finding);
