/* Udon code before it has addresses: what the support library and the emitter both produce, and
 * the writer turns into text. */
#pragma once

#include <assert.h>

#include "compiler/udon/program.h"

/* The library's slots come first, and a program's continue their numbers. */
typedef uint32_t SlotId;
typedef uint32_t LabelId;

typedef struct {
    Text name; /* empty for a program's own, which are named by number */
    UdonConstant value;
    bool patched; /* the value travels as a heap patch */
    bool exported;
    Span span;
} Slot;

typedef VECTOR(Slot) SlotList;

typedef enum {
    /* The operand is a slot. */
    STEP_PUSH,
    STEP_EXTERN,
    STEP_JUMP_INDIRECT,
    /* The operand is a label. */
    STEP_JUMP,
    STEP_JUMP_IF_FALSE,
    STEP_PUSH_ADDRESS, /* of a slot that holds the label's address */
    STEP_LABEL,        /* takes no room */
    /* The operand is a procedure of the library. */
    STEP_ENTER,
    /* The operand is an index into the program's notes. It takes no room. */
    STEP_COMMENT,
    /* No operand. */
    STEP_COPY,
    STEP_POP,
    STEP_HALT,
} UasmStepKind;

typedef struct {
    uint8_t kind; /* a UasmStepKind */
    bool is_hole; /* in a macro: the operand is an index into the arguments of its expansion */
    uint32_t operand;
} Step;

typedef struct {
    Arena *arena;
    VECTOR(Step) steps;
    uint32_t label_count;
} Code;

/* The holes of a macro. Its parameters follow these. */
enum { HOLE_RESULT, HOLE_OTHERWISE, HOLE_FIRST_PARAMETER, MOST_PARAMETERS = 6 };

/* A slot or label with this bit names a hole of the macro that is being built. */
#define HOLE_BIT (UINT32_C(1) << 31)

static inline bool step_names_label(Step step) {
    return step.kind >= STEP_JUMP && step.kind <= STEP_LABEL;
}

static inline void code_add(Code *code, UasmStepKind kind, uint32_t operand) {
    VECTOR_PUSH(code->arena, &code->steps,
                (Step){(uint8_t)kind, (operand & HOLE_BIT) != 0, operand & ~HOLE_BIT});
}

static inline LabelId code_new_label(Code *code) {
    return code->label_count++;
}

/* Moves the value whose address is on top of the stack into `target`. */
static inline void code_take(Code *code, SlotId target) {
    code_add(code, STEP_PUSH, target);
    code_add(code, STEP_COPY, 0);
}

static inline void code_copy(Code *code, SlotId source, SlotId target) {
    if (source != target) {
        code_add(code, STEP_PUSH, source);
        code_take(code, target);
    }
}

static inline void code_jump_unless(Code *code, SlotId condition, LabelId target) {
    code_add(code, STEP_PUSH, condition);
    code_add(code, STEP_JUMP_IF_FALSE, target);
}

/* Appends `macro` with fresh labels. Its result goes to `result`, and a failed `require` jumps to
 * `otherwise`. */
static inline void code_expand(Code *code, const Code *macro, const SlotId *arguments,
                               SlotId result, LabelId otherwise) {
    for (uint32_t index = 0; index < macro->steps.count; index++) {
        Step step = macro->steps.items[index];
        uint32_t operand = step.operand;
        if (step.is_hole) {
            assert(arguments || operand < HOLE_FIRST_PARAMETER);
            operand = operand == HOLE_RESULT      ? result
                      : operand == HOLE_OTHERWISE ? otherwise
                                                  : arguments[operand - HOLE_FIRST_PARAMETER];
        } else if (step_names_label(step)) {
            operand += code->label_count;
        }
        code_add(code, step.kind, operand);
    }
    code->label_count += macro->label_count;
}
