/* Runs one program through a set of lanes, and judges it. */
#pragma once

#include "oracle/expectation.h"
#include "oracle/lanes/runner.h"

typedef struct {
    LaneTable table;
    LaneSet lanes;         /* those that the user asked for */
    LaneSet sampled_lanes; /* those that only a sample of programs goes through */
    CompileSettings compile;
    Text compile_options;  /* the options that changed `compile`, each followed by a space */
    Text external_options; /* those that added lanes, each after a space */
    Budget budget;         /* of the reference */
    double timeout;
    bool gc_stress;
    bool strict;            /* an external lane may not refuse */
    bool ignores_catalogue; /* of upstream's bugs */
} CheckSettings;

/* The reference's budgets, unless the user sets others. */
extern const Budget given_program_budget;
extern const Budget generated_program_budget;

/* A program, and what is known of its right result. */
typedef struct {
    Input input;
    GivenTree tree;
    Expectation expectation;
    /* If set, this is what every lane must give, the reference included. */
    const Outcome *standard;
} Subject;

typedef struct {
    LaneSet lanes; /* the reference always runs */
    LaneSet stressed;
    Budget budget;
    double timeout;
    bool spares_repeats; /* leaves out a lane that builds on one that has failed or refused */
    bool hasty;          /* a suspected hang is not run again with a larger budget */
} Trial;

typedef struct {
    Verdict verdict;
    Outcome expected;
    OutcomeList outcomes; /* in the table's order, then the expectation */
    LaneSet ran;
    LaneSet failing;
    LaneSet refusing; /* without failing */
    /* What the reference did. The budgets of the other lanes follow from it. */
    Outcome reference;
    uint64_t steps;
    uint64_t memory;
} Judgement;

/* The caller sets the first three. The rest start zeroed, and are reused from program to program.
 */
typedef struct {
    const CheckSettings *settings;
    Breadcrumb *breadcrumb;
    bool isolated; /* each lane runs in a process of its own */

    Compilation compilation;
    Build build; /* of the last subject */
    Engines engines;
    Buffer output;
} Checker;

void checker_destroy(Checker *checker);

/* The trial that the settings ask for. */
Trial default_trial(const CheckSettings *settings);

/* Forgets the last subject. `subject` must last until the next call. */
void checker_begin(Checker *checker, const Subject *subject);

/* Begins `subject`, and judges it. The result lives in `arena`. */
Judgement checker_check(Checker *checker, Arena *arena, const Subject *subject, const Trial *trial);

/* Runs the subject that was last judged in one more lane, which need not be in the table. */
Outcome checker_probe(Checker *checker, Arena *arena, const Subject *subject, const Trial *trial,
                      const Judgement *judgement, const Lane *lane);

/* NULL if that lane did not run. */
const Outcome *judgement_outcome(const Judgement *judgement, uint32_t lane);
/* The first lane whose own verdict is the judgement's. NO_ID if only the expectation differs. */
uint32_t judgement_culprit(const Judgement *judgement);
