/* A campaign that libFuzzer or AFL++ drives. It is a batch like any other, whose jobs are turns: in
 * each, a worker gives one target to the engine. A turn is made of rounds. A round ends when an
 * input fails; the worker makes a finding of it, and starts the engine again. */
#pragma once

#include "compiler/support/id_map.h"
#include "fuzz/batch/batch.h"
#include "fuzz/engines/engine.h"
#include "fuzz/engines/targets/target.h"

typedef struct {
    uint32_t target;
    Text folder; /* of its kept inputs */
    Text dictionary;
} ChosenTarget;

/* The hashes of the inputs that an engine must not start from, as it would stop at once. */
typedef struct {
    Arena arena;
    IdMap hashes;
} FailedInputs;

/* The caller sets the members up to `targets`, and each one's `target`. */
typedef struct EngineCampaign {
    const FuzzEngine *engine;
    Text home;   /* the folder of the instrumented build */
    Text driver; /* the path of the engine's */
    Text corpus; /* holds a folder for each target */
    TextList given_seeds;
    VECTOR(ChosenTarget) targets;

    Campaign turns; /* the seed and the limits as they were given, but `end` counts turns */
    uint64_t count;
    double turn_seconds;
    double deadline;
    uint64_t *inputs_run; /* by turn, when there is a count; it outlives a worker that dies */
    FailedInputs *failed; /* each worker has its own copy */
} EngineCampaign;

/* Seeds the corpus, and gives `work` the turns to run in place of the programs of `limits`. If
 * `work` has files, those are run and nothing is fuzzed. */
bool engine_campaign_prepare(EngineCampaign *campaign, Arena *arena, const Campaign *limits,
                             Work *work, Text *error);
/* Adds those of `stored` that only a target can replay. */
void engine_campaign_add_replays(Arena *arena, FindingList stored, Work *work);

/* The rest runs in a worker. */

typedef struct {
    const ChosenTarget *chosen;
    uint64_t seed;
    uint32_t most_kept_inputs; /* to start from */
    uint64_t most_inputs;
    double deadline;
} RoundPlan;

typedef struct {
    uint64_t inputs_run;
    bool is_partial; /* it was given only a sample of the kept inputs */
    Text find;       /* the input that failed; NULL bytes if none did */
    Text error;
} Round;

/* The result lives in `arena`. */
Round run_round(Arena *arena, const EngineCampaign *campaign, const Worker *worker,
                const RoundPlan *plan);

/* Reduces and blames an input, and puts its finding in `report` unless steering skips it. False if
 * the input does not fail by itself. */
bool triage_input(const EngineCampaign *campaign, Worker *worker, const Target *target, Text input,
                  Report *report);
/* The target that a finding needs in order to be replayed, or NULL if `check` can replay it. */
const Target *target_of_finding(const Finding *finding);
void replay_in_target(const EngineCampaign *campaign, Worker *worker, const Finding *finding,
                      Report *report);
