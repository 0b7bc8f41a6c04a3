/* A program on which the lanes disagree, on its way to becoming a finding:
 * divergence_blame, then divergence_shrink, then divergence_to_finding. */
#pragma once

#include "oracle/checker.h"
#include "oracle/finding.h"

typedef struct {
    Checker *checker;
    Arena *arena; /* holds the judgement, and the subject once it is shrunk */
    Subject subject;
    Trial trial;
    Judgement judgement; /* a failure */

    /* Set by divergence_blame. */
    uint32_t culprit; /* the lane that blame and shrinking follow; NO_ID for the expectation */
    Stage stage;
    uint32_t passes; /* for a pass: how many of the pipeline's have run once it has */
    Text code;       /* the rule, the frames, or whatever else names the bug without the program */

    /* Set by a specialist. */
    uint32_t part;         /* the guilty part of its compiler */
    bool part_is_doubtful; /* a second bug may have spoiled the evidence */
    TextList traits;       /* what the program holds that may matter to it */

    /* Set by divergence_shrink if the canonical format does not diverge: the quirks that it takes,
     * or "layout" for a text that was cut as it stood. */
    Text layout;
} Divergence;

/* The code of a compilation that never ends. */
#define COMPILER_HANG_CODE "endless"

/* Whether the lane is right in all but the line of its error. */
bool only_line_differs(const Judgement *judgement, uint32_t lane);

void divergence_blame(Divergence *divergence);
/* Program JSON reads back as another program of the same meaning. If that one diverges with no
 * trip, it becomes the subject, and is blamed. For a blamed divergence. */
void divergence_follow_trip(Divergence *divergence);

typedef struct {
    /* Otherwise a run-time error that has no part in the divergence may go. */
    bool keep_error;
    /* Polled; when it returns non-zero the smallest program so far is the result. May be NULL. */
    int (*interrupted)(void);
    /* Under a specialist, is shown each smaller program that diverges; true stops. May be NULL. */
    bool (*gives_up)(void *context, const Divergence *smaller);
    void *context;
} ShrinkOptions;

/* Replaces the subject with a smaller one that keeps the verdict, the culprit, the stage, the code
 * and the way that the reference ends; or, where a specialist would excuse that one, with a failure
 * that it masked. The new tree lives in `result`. */
void divergence_shrink(Divergence *divergence, Compilation *result, ShrinkOptions options);

/* Whether only a reduced program can tell this bug from others. */
bool signature_needs_program(const Divergence *divergence);
/* `tree` may be NULL. Of one that is not `reduced`, every construct is named. */
Text signature_of(const Divergence *divergence, const Node *tree, bool reduced);
/* What the signature will be, if the stage that a worker died in is the one to blame. */
Text signature_of_death(Arena *arena, const Outcome *death);
Text signature_id(Arena *arena, Text signature);
/* Whether a program with the signature `larger` holds every construct that `known` names. */
bool signature_covers(Text larger, Text known);
/* The signature of a program whose lanes agree with each other but not with its expectation. */
Text expectation_signature(Arena *arena, Text source);

/* `original` is the source before shrinking. */
Finding divergence_to_finding(const Divergence *divergence, Text name, Text original);
/* The options of `check` that show the failure of those lanes. */
Text divergence_options(const Divergence *divergence, LaneSet failing);
/* Adds the IR before and after the blamed stage. */
void divergence_add_dumps(const Divergence *divergence, Finding *finding);
