/* What is known about one source loop: its pattern, carriers, schedule and shape. Lowering acts on
 * this record, the verifier checks the code against it, and `emit --stage shapes` prints it. */
#pragma once

#include "compiler/join/loop/shape.h"
#include "compiler/join/structured.h"

typedef enum {
    PATTERN_SIMPLE = 1,
    PATTERN_BREAK,
    PATTERN_IF_PHI,
    PATTERN_CONTINUE,
    PATTERN_EARLY_EXIT,
} LoopPattern;

typedef enum { ROLE_LOOP_STATE, ROLE_CONDITION_ONLY } CarrierRole;

typedef struct {
    const Symbol *name;
    CarrierRole role;
    /* NO_ID for a derived or ConditionOnly value, which each iteration computes afresh. */
    VariableId host_slot;
} Carrier;

typedef struct {
    const Symbol *carrier_name;
    JoinValueId exit_value;
    VariableId host_slot;
    CarrierRole role;
} ExitBinding;

/* HeaderCond always comes before these, and Tail after them. */
typedef enum { STEP_BODY_INIT, STEP_BREAK_CHECK, STEP_UPDATES } StepKind;

/* One statement of the loop's body. */
typedef struct {
    StepKind kind;
    uint32_t statement; /* its place in the source */
    uint32_t first_instruction;
    uint32_t end_instruction;
} LoopStep;

struct JoinLoop {
    const Node *node;
    LoopPattern pattern;
    VECTOR(Carrier) carriers; /* those with a host slot first, as loop_step takes them */
    VECTOR(ExitBinding) exit_bindings;
    VECTOR(LoopStep) schedule;
    LoopScan scan;
    JoinPointId step;
    JoinPointId exit; /* NO_ID if nothing leaves that way */
};
