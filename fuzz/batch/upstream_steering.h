/* Spends upstream's slow runs where they may show something new, in two ways. A mode is left out
 * for a program with a feature that has nearly always met a refusal or a known bug there. A
 * reduction is given up once the program resembles an earlier result, in a way that has mostly led
 * to the same finding. A thinning sample goes through in each case, so that a wrong lesson is
 * unlearned. */
#pragma once

#include "compiler/support/id_map.h"
#include "oracle/triage/divergence.h"

typedef VECTOR(uint64_t) KeyList;

/* What became of the tries that shared a key. */
typedef struct {
    uint64_t tried;
    uint64_t wasted;
    uint64_t skipped;
} TrackRecord;

/* What a reduction ended in. */
typedef struct {
    uint64_t symptom; /* the part and the code */
    TextList traits;
    uint64_t finding; /* the hash of the signature */
} Specimen;

/* A program has a specimen's symptom and traits, and some number of traits more. */
typedef struct {
    uint64_t key;
    uint64_t finding;
} Resemblance;

/* What one worker has learned. Zeroed, it knows nothing. */
typedef struct {
    Arena arena;
    IdMap places; /* from a key to its record */
    VECTOR(TrackRecord) records;
    VECTOR(Specimen) specimens;

    /* Of the program in hand. */
    KeyList features;
    VECTOR(Resemblance) resemblances; /* that its reduction has gone through */
    bool abandoned;                   /* its reduction */
} UpstreamSteering;

/* Begins a program, and returns those of upstream's lanes that are not worth running on it. */
LaneSet upstream_steering_begin(UpstreamSteering *steering, const LaneTable *table,
                                const Node *tree);
/* For ShrinkOptions.gives_up, with an UpstreamSteering as context. */
bool upstream_steering_gives_up(void *steering, const Divergence *divergence);
/* For a reduction that was not given up. */
void upstream_steering_note_result(UpstreamSteering *steering, const Divergence *reduced,
                                   Text signature);
/* Ends the program. `is_news` says whether it gave a finding that the worker did not know. */
void upstream_steering_learn(UpstreamSteering *steering, const Judgement *judgement, bool is_news);
