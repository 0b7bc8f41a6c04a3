/* The state of the reference interpreter, and what its files share.
 *
 * Every live value is on one stack, which is the collector's only root: evaluating an expression
 * pushes its value, and a variable is the slot in which its first value was left. A function that
 * returns false is being left early, for the reason in `leaving`. */
#pragma once

#include <assert.h>

#include "compiler/support/id_map.h"
#include "oracle/reference/reference.h"

typedef enum { LEAVING_BREAK, LEAVING_CONTINUE, LEAVING_RETURN, LEAVING_PROGRAM } Leaving;

typedef struct {
    const Node *node;
    BoxClass *box_class;
    uint32_t id;
    uint32_t instance_slot; /* of a static box */
    uint32_t last_search;   /* the last search for a method that passed here */
    NodeList initialised_fields;
    NodeList birth_properties;
} Box;

/* Code that can be called. `node` is NULL when a search found none. */
typedef struct {
    const Node *node;
    Box *box; /* in which it is written; NULL for a function */
} Callee;

typedef struct {
    uint32_t slot; /* of the innermost variable; 0 when there is none */
    Box *box;
    const Node *function;
} NameMeaning;

typedef struct {
    const Symbol *name;
    uint32_t shadowed_slot;
    const Node *fini; /* when set, this is a block to run, and no variable */
} ScopeEntry;

/* On the stack a call is `me`, the arguments, the result, then locals and temporaries. */
typedef struct {
    uint32_t me_slot;
    uint32_t result_slot;
    Box *box;
    uint32_t depth;
} Frame;

typedef struct {
    Runtime *runtime;
    Compilation *compilation;
    VECTOR(Value) stack;
    VECTOR(ScopeEntry) scope;
    Frame frame;
    Leaving leaving;

    NameMeaning *names; /* by symbol id */
    VECTOR(Box *) boxes;
    VECTOR(Callee) members;
    IdMap member_index;
    uint32_t search_count;
    BoxClass *console; /* its id is one past the last box */

    uint64_t unpaid_steps;
    uintptr_t c_stack_floor; /* no call starts below this address */
    bool c_stack_spent;
    bool ran_something;
    int status;
    Span stopped_at;
} Interpreter;

enum { ENVIRONMENT_SLOT = 0 }; /* holds the Map behind `env` */

/* expressions.c. These push one value, or one for each child from `first` on. */
bool evaluate(Interpreter *self, const Node *node);
bool evaluate_children(Interpreter *self, const Node *node, uint32_t first);
/* Pushes nothing. A wrong kind is reported at `tester`. */
bool evaluate_condition(Interpreter *self, const Node *condition, const Node *tester, bool *truth);
/* Replaces the top two values by the result of the operator of `node`. */
bool apply_operator(Interpreter *self, const Node *node);
/* Pushes the field or the element `place` of the object, and index, that start at `slot`. */
bool read_place(Interpreter *self, const Node *place, uint32_t slot);

/* statements.c. Pushes the value of the last statement, if that is an expression, or else null. */
bool evaluate_block(Interpreter *self, const Node *block);
/* Pays for the nodes visited so far, and lets the collector run. */
bool checkpoint(Interpreter *self, const Node *node);
void declare_variable(Interpreter *self, const Symbol *name, uint32_t slot);
/* Forgets the variables declared since the scope had `size` entries. */
void forget_variables(Interpreter *self, uint32_t size);

/* calls.c. A call replaces the receiver at `slot`, and the arguments above it, by its result. */
bool evaluate_method_call(Interpreter *self, const Node *call);
bool evaluate_call(Interpreter *self, const Node *call);
bool evaluate_from_call(Interpreter *self, const Node *call);
bool evaluate_new(Interpreter *self, const Node *creation);
bool call_method(Interpreter *self, const Node *site, const Symbol *name, uint32_t slot);
bool call_entry(Interpreter *self, Callee entry, uint32_t slot);
/* Pushes a field of the value at `slot`, or the property of that name. */
bool read_field(Interpreter *self, const Node *site, const Symbol *name, uint32_t slot);
/* Runs the field initialisers and `birth_once` properties of the instance at `slot`. */
bool initialise_instance(Interpreter *self, const Node *site, Box *box, uint32_t slot);

/* library.c. Each replaces the values from `slot` up, as a call does. */
bool call_built_in_method(Interpreter *self, const Node *site, const Symbol *name, uint32_t slot);
bool call_built_in_function(Interpreter *self, const Node *call, uint32_t slot);
bool call_environment(Interpreter *self, const Node *call, uint32_t slot);
bool create_built_in_box(Interpreter *self, const Node *creation, uint32_t slot);
/* Raises `arity` unless `count` values are above `slot`. */
bool expect_arguments(Interpreter *self, const Node *site, uint32_t slot, uint32_t count);

/* declarations.c */
void collect_declarations(Interpreter *self, const Node *program);
Callee find_own_member(const Interpreter *self, const Box *box, NodeKind kind, uint32_t key);
Callee find_method(Interpreter *self, Box *box, const Symbol *name);

static inline bool leave(Interpreter *self, Leaving why) {
    self->leaving = why;
    return false;
}

/* Passes on the outcome of a runtime operation, and places its failure at `node`. */
static inline bool at_node(Interpreter *self, const Node *node, bool succeeded) {
    if (succeeded) {
        return true;
    }
    self->stopped_at = node->span;
    return leave(self, LEAVING_PROGRAM);
}

#define RAISE_AT(self, node, ...) at_node(self, node, runtime_raise((self)->runtime, __VA_ARGS__))

static inline bool push(Interpreter *self, Value value) {
    VECTOR_PUSH(&self->compilation->scratch, &self->stack, value);
    return true;
}

/* Part by part: reading at once a value that was just stored in parts stalls the processor. */
static inline Value pop(Interpreter *self) {
    const Value *value = &VECTOR_POP(&self->stack);
    return (Value){.integer = value->integer, .kind = value->kind};
}

static inline Value *value_at(const Interpreter *self, uint32_t slot) {
    return &self->stack.items[slot];
}

static inline Value *top(const Interpreter *self) {
    return &VECTOR_LAST(&self->stack);
}

/* Drops all from `slot` up, and leaves `result` there. */
static inline bool collapse(Interpreter *self, uint32_t slot, Value result) {
    self->stack.count = slot;
    return push(self, result);
}

static inline uint32_t arguments_above(const Interpreter *self, uint32_t slot) {
    return self->stack.count - slot - 1;
}

/* Of a function's own variables; 0 when the name is none of them. */
static inline uint32_t variable_slot(const Interpreter *self, const Symbol *name) {
    uint32_t slot = self->names[name->id].slot;
    return slot > self->frame.me_slot ? slot : 0;
}

static inline bool is_static(const Box *box) {
    return box && (box->node->flags & FLAG_STATIC);
}

/* NULL for all but an instance of one of the program's boxes. */
static inline Box *box_of(const Interpreter *self, Value value) {
    uint32_t id = value.kind == KIND_INSTANCE ? runtime_box_id(value) : NO_ID;
    return id < self->boxes.count ? self->boxes.items[id] : NULL;
}

static inline const Symbol *symbol_of(const Interpreter *self, const char *word) {
    return intern(self->compilation, text_of(word));
}
