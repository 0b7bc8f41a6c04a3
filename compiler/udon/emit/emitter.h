/* What the parts of the emitter share. */
#pragma once

#include "compiler/udon/emit/allocation.h"
#include "compiler/udon/emit/writer.h"

typedef struct {
    SlotId slot;
    Traits traits;
} Operand;

/* The call of an entry that an inline form falls back on. It is placed after the function. */
typedef struct {
    LabelId start;
    LabelId resume;
    MirValueId value;
    const Meaning *operation;
    const Operand *operands;
    uint32_t operand_count;
    SlotId result;
} SlowPath;

/* Shared code that finds the method for calls of one name and number of operands. */
typedef struct {
    LabelId label;
    const Symbol *name;
    uint32_t node; /* in the call graph; NO_ID if no box has such a method */
    uint32_t operand_count;
} Dispatcher;

typedef struct {
    const SupportLibrary *library;
    const MirModule *module;
    Arena *arena;
    CallGraph graph;
    ProgramCode program;
    Code *code; /* the program's. A function's id is also its label. */

    IdMap constants[KIND_COUNT]; /* by kind, then by bits */
    IdMap indexes;               /* Int32 constants */
    IdList wide_strings;         /* slots that must become text records at the start */
    IdMap field_elements;
    IdMap dispatcher_ids;
    VECTOR(Dispatcher) dispatchers;
    IdList temporaries; /* never live across a call */
    uint32_t frame_size;
    LabelId too_deep;
    const Meaning *operators[OPERATOR_COUNT];

    /* The function being emitted. */
    MirFunctionId function_id;
    const MirFunction *function;
    Allocation allocation;
    SlotId first_slot;
    SlotId *constant_slots; /* by value; 0 until first used */
    VECTOR(SlowPath) slow_paths;
    bool is_hot; /* speed matters more than size in the current block */
} Emitter;

/* operands.c */
SlotId emitter_add_slot(Emitter *emitter, Slot slot);
SlotId emitter_add_blank_slot(Emitter *emitter);
SlotId emitter_temporary(Emitter *emitter, uint32_t index);
Operand string_operand(Emitter *emitter, const Symbol *string);
Operand int_operand(Emitter *emitter, int64_t integer);
Operand index_operand(Emitter *emitter, int64_t index);
Operand value_operand(Emitter *emitter, MirValueId value);
/* Where to put a value: the library's `result` if nothing uses it. */
SlotId value_target(const Emitter *emitter, MirValueId value);

/* calls.c */
const Meaning *library_name(const Emitter *emitter, const char *name);
/* Expands a macro of the library. */
void emit_macro(Emitter *emitter, const char *name, const SlotId *arguments, SlotId result,
                LabelId otherwise);
/* Calls what `kind` and `target` name, a label or an entry. Its errors are reported at `span`. */
void emit_jump_and_return(Emitter *emitter, UasmStepKind kind, uint32_t target,
                          const Operand *operands, uint32_t count, Span span);
/* The Call or the method call that computes `value`, into the library's `result`. */
void emit_user_call(Emitter *emitter, MirValueId value, const Operand *operands);
/* NULL unless a built-in method has this name and takes this many operands. */
const Meaning *builtin_method(const Emitter *emitter, const Symbol *name, uint32_t operand_count);
/* Adds to the depth, if the program tracks it. */
void emit_deepen(Emitter *emitter, int calls);
void emit_dispatchers(Emitter *emitter);

/* operations.c */
void emit_value(Emitter *emitter, MirValueId value);
/* Returns a slot that holds the Branch's condition as a Boolean. */
SlotId emit_condition(Emitter *emitter, MirValueId branch);
void emit_slow_paths(Emitter *emitter);

/* function.c */
void emit_function_body(Emitter *emitter, MirFunctionId id);
/* A comment in the text. */
void emit_note(Emitter *emitter, Text note);
