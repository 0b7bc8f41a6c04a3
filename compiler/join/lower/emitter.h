/* Writes one Structured function, and turns variables into values as it goes.
 *
 * A Label is a join point under construction. Each Jump to it notes the variables assigned since it
 * was opened, and closing it makes parameters of those on which the Jumps disagree. After a Jump or
 * a Ret nothing is written until a label that something reaches is closed. */
#pragma once

#include "compiler/join/structured.h"

typedef struct {
    JoinValueId value;
    uint32_t declared_at; /* by the emitter's count of declarations; 0 before its own */
    uint32_t last_change; /* the length of the log just after its last assignment */
} Variable;

typedef struct {
    VariableId variable;
    JoinValueId old_value;
    uint32_t previous_change; /* the variable's `last_change` before this one */
} Change;

/* A Jump that waits for its target to have parameters. */
typedef struct {
    uint32_t instruction;
    JoinValueId result;
    JoinValueId *values; /* of the label's variables, as many as it had then */
    uint32_t value_count;
} Arrival;

typedef struct {
    JoinPointKind kind;
    Span span;
    JoinPointId point; /* NO_ID until it is defined */
    uint32_t region_start;
    JoinValueId first_inner_value;
    uint32_t last_outer_declaration;
    uint32_t log_start;
    uint32_t log_read;
    bool has_fixed_variables;
    VECTOR(Change) variables; /* the first change of each outer variable */
    VECTOR(Arrival) arrivals;
    IdList parameter_slots; /* which of its result and variables became parameters */
} Label;

typedef struct {
    Compilation *compilation;
    Arena *scratch;
    JoinFunction function; /* in `scratch` until it is finished */
    VECTOR(Variable) variables;
    VECTOR(Change) log;
    uint32_t declaration_count;
    bool reachable;
} Emitter;

/* The function's parameters are its first values. The caller rewinds the scratch arena. */
void emitter_begin(Emitter *emitter, Compilation *compilation, uint32_t parameter_count);
JoinFunction *emitter_finish(Emitter *emitter);

VariableId emitter_add_variable(Emitter *emitter, const Symbol *name);
void emitter_declare(Emitter *emitter, VariableId variable, JoinValueId value);
void emitter_assign(Emitter *emitter, VariableId variable, JoinValueId value);

static inline JoinValueId emitter_read(const Emitter *emitter, VariableId variable) {
    return emitter->variables.items[variable].value;
}

static inline bool variable_is_declared(const Emitter *emitter, VariableId variable) {
    return emitter->variables.items[variable].declared_at != 0;
}

static inline JoinValue *value_at(const Emitter *emitter, JoinValueId value) {
    return &emitter->function.values.items[value];
}

JoinValueId emitter_add_value(Emitter *emitter, KindSet kinds);
void emit_join_instruction(Emitter *emitter, const JoinInstruction *instruction);
/* Copies the operands and gives the operation its result, without writing it. */
void prepare_operation(Emitter *emitter, JoinOperation *operation);
JoinValueId emit_operation(Emitter *emitter, JoinOperation operation);
void emit_ret(Emitter *emitter, JoinValueId value, Span span);

JoinValueId emit_const(Emitter *emitter, MirConstant constant, Span span);
JoinValueId emit_null(Emitter *emitter, Span span);
JoinValueId emit_bool(Emitter *emitter, bool truth, Span span);
JoinValueId emit_int(Emitter *emitter, int64_t integer, Span span);
JoinValueId emit_string(Emitter *emitter, const Symbol *string, Span span);
JoinValueId emit_static_instance(Emitter *emitter, uint32_t box, Span span);
JoinValueId emit_binary(Emitter *emitter, Operator operation, JoinValueId left, JoinValueId right,
                        Span span);
/* `kind` is OPERATION_CHECK or OPERATION_CAST. */
JoinValueId emit_type_op(Emitter *emitter, JoinOperationKind kind, JoinValueId value, MirType type,
                         Span span);
JoinValueId emit_cast(Emitter *emitter, JoinValueId value, KindSet kinds, Span span);
JoinValueId emit_raise(Emitter *emitter, ErrorKind kind, Text message, Span span);

typedef struct {
    JoinValueId *items;
    uint32_t count;
} Operands;

#define OPERANDS(...)                                                                              \
    ((Operands){(JoinValueId[]){__VA_ARGS__},                                                      \
                sizeof((JoinValueId[]){__VA_ARGS__}) / sizeof(JoinValueId)})
#define NO_OPERANDS ((Operands){NULL, 0})

JoinValueId emit_call(Emitter *emitter, uint32_t callee, Operands operands, Span span);
JoinValueId emit_box_call(Emitter *emitter, MirSelector selector, const Symbol *name,
                          Operands operands, Span span);
JoinValueId emit_extern_call(Emitter *emitter, MirExtern which, Operands operands, Span span);

/* Labels nest: the last one opened is the first closed. */
void open_label(Emitter *emitter, Label *label, JoinPointKind kind, Span span);
/* Opens a label whose parameters are exactly `carriers`, in that order. */
void open_loop_label(Emitter *emitter, Label *label, JoinPointKind kind, IdList carriers,
                     Span span);
/* `result` is NO_ID in every Jump to the label, or in none. */
void jump_to_label(Emitter *emitter, Label *label, JoinValueId result, Span span);
void jump_to_label_if(Emitter *emitter, JoinTest test, Label *label, JoinValueId result);
/* Jumps to the label, and goes on in its body. Returns its result. */
JoinValueId close_label_with(Emitter *emitter, Label *label, JoinValueId result);
void close_label(Emitter *emitter, Label *label);
