/* What the parts of lowering share. Each takes a kind of syntax and writes through the Emitter. */
#pragma once

#include "compiler/join/loop/loop.h"
#include "compiler/join/lower/emitter.h"
#include "compiler/support/id_map.h"

/* A property, and the next one of its name in another box. */
typedef struct {
    uint32_t routine;
    uint32_t next;
} PropertyLink;

/* What is known of the whole program before any of it is lowered. */
typedef struct {
    IdMap methods;    /* id_pair(box, name) to a function */
    IdMap boxes;      /* name to a box */
    IdMap properties; /* name to the first of its links */
    VECTOR(PropertyLink) property_links;
    bool *has_foreign_me; /* by routine: it may run on an instance of another box */
    bool overrides_is;
    bool overrides_as;
    bool calls_entry;
    Span console_use; /* the first of each; line 0 if there is none */
    Span env_use;
} Survey;

typedef enum { LEAVE_RETURN, LEAVE_BREAK, LEAVE_CONTINUE, LEAVE_BY_END } LeaveKind;

typedef struct {
    Label label;
    const Node *body;
    VariableId action; /* the LeaveKind to resume once the body has run */
    uint32_t leaves;   /* a bit for each LeaveKind that comes through here */
} Cleanup;

typedef struct {
    JoinLoop *loop;
    Label *exit;
    Label *next;            /* where `continue` goes */
    uint32_t cleanup_count; /* of those around the loop */
} LoopTargets;

typedef struct {
    const Program *program;
    JoinModule *module;
    bool use_shapes;
    Survey survey;
    uint32_t console_box; /* hidden boxes; NO_ID when the program has no use for one */
    uint32_t env_box;

    /* The function being lowered. */
    Emitter *emitter;
    uint32_t routine;
    VECTOR(Cleanup *) cleanups;
    LoopTargets *loop;
    uint32_t *carrier_marks; /* by variable: the number of the last loop that assigns it */
} Lowering;

enum { ME_VALUE = 0 };

/* survey.c */
void survey_program(Lowering *lowering);
/* NO_ID if the box has no such method of its own or inherited. */
uint32_t method_in_table(const Lowering *lowering, uint32_t box, const Symbol *name);
bool names_property(const Lowering *lowering, const Symbol *name);

/* expression.c */
JoinValueId lower_expression(Lowering *lowering, const Node *node);
/* The node's children from `first` on, after `receiver` unless that is NO_ID. */
Operands lower_operands(Lowering *lowering, JoinValueId receiver, const Node *node, uint32_t first);
/* Jumps to `target` when the condition's truth is `expected`. `span` is what tests it. */
void lower_branch(Lowering *lowering, const Node *condition, bool expected, Label *target,
                  Span span);

/* statement.c */
void lower_statement(Lowering *lowering, const Node *node);
/* The node's statements as a scope. With `wants_value`, gives the last one's value or null. */
JoinValueId lower_block(Lowering *lowering, const Node *node, bool wants_value);

/* cleanup.c */
void open_cleanup(Lowering *lowering, const Node *body);
/* Runs the cleanups opened since there were `count`, last first. Returns `value`, or its heir. */
JoinValueId close_cleanups(Lowering *lowering, uint32_t count, JoinValueId value);
/* Where a `break` or `continue` goes, or NULL if a cleanup has to run on the way. */
Label *direct_target(const Lowering *lowering, LeaveKind kind);
/* `value` is NO_ID unless it is returned. */
void lower_leave(Lowering *lowering, LeaveKind kind, JoinValueId value, Span span);

/* call.c */
JoinValueId raise_arity(Lowering *lowering, Text callee, uint32_t given, Span span);
JoinValueId lower_call(Lowering *lowering, const Node *node);
JoinValueId lower_from_call(Lowering *lowering, const Node *node);
JoinValueId lower_method_call(Lowering *lowering, const Node *node, JoinValueId receiver);
/* `is`, or with `casts` `as`, on a name that is known now. */
JoinValueId lower_type_test(Lowering *lowering, JoinValueId value, const Symbol *type, bool casts,
                            Span span);

/* object.c */
JoinValueId lower_new(Lowering *lowering, const Node *node);
JoinValueId lower_instantiation(Lowering *lowering, uint32_t box, Span span);
/* Runs the box's field initialisers and `birth_once` properties. */
void lower_initialisation(Lowering *lowering, uint32_t box, JoinValueId instance, Span span);
/* `operands` begin with the instance. Raises `arity` if no constructor fits. */
void lower_constructor_call(Lowering *lowering, uint32_t box, Operands operands, Span span);
JoinValueId lower_field_read(Lowering *lowering, JoinValueId object, const Symbol *name, Span span);
void lower_field_write(Lowering *lowering, JoinValueId object, const Symbol *name,
                       JoinValueId value, Span span);

/* host.c: `env` and ConsoleBox */
void add_host_boxes(Lowering *lowering);
void initialise_env(Lowering *lowering);
bool is_env_call(const Node *call);
JoinValueId lower_env_call(Lowering *lowering, const Node *node);

/* program.c */
/* Adds a function with no body yet. */
uint32_t lowering_add_function(Lowering *lowering, JoinSignature signature);
Text lowering_format(const Lowering *lowering, const char *format, ...) PRINTF_LIKE(2, 3);

/* merge.c: these write nothing and give false or NO_ID where the form would be unsound */
bool lower_as_merge(Lowering *lowering, const Node *if_node);
bool lower_as_conditional_call(Lowering *lowering, const Node *if_node);
JoinValueId lower_as_select(Lowering *lowering, const Node *ternary);
/* What the expression gives, as far as the current values of its variables tell. */
KindSet evident_kinds(const Lowering *lowering, const Node *node);
/* Whether it has no effect and cannot fail, and needs at most `*budget` operations, which it
 * spends. */
bool is_inert(const Lowering *lowering, const Node *node, uint32_t *budget);

/* loop_analysis.c */
typedef struct {
    IdList carriers;
    VECTOR(const Node *) assignments; /* each one to a carrier */
    bool assigns_under_if;
} LoopState;

/* The outer variables that the loop assigns, in the order of their first assignments. */
LoopState find_loop_state(Lowering *lowering, const Node *node);
/* Records the loop's pattern, carriers and shape. */
JoinLoop *analyse_loop(Lowering *lowering, const Node *node, const LoopState *state);
/* These two are called at the top of loop_step, in this order. `starts` are the carriers' values
 * before the loop. */
void infer_carrier_kinds(Lowering *lowering, const LoopState *state, const JoinValueId *starts);
void schedule_steps(const Lowering *lowering, JoinLoop *loop);

/* loop.c */
void lower_loop(Lowering *lowering, const Node *node);
void jump_unless_below(Emitter *emitter, VariableId counter, JoinValueId end, Label *target,
                       Span span);
void lower_increment(Emitter *emitter, VariableId counter, Span span);

/* scan.c */
/* Runs the whole loop as a scan and jumps to `exit`, unless a guard fails. */
void lower_scan(Lowering *lowering, const LoopScan *scan, Label *exit, Span span);
/* If `condition` is a test that the current loop's shape promotes, branches on the promoted Bool.
 */
bool lower_promoted_branch(Lowering *lowering, const Node *condition, bool expected, Label *target,
                           Span span);
