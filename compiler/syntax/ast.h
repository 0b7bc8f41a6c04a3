/* The syntax tree. Every node has one shape, so that cloning, mutation and reduction need no case
 * for each kind. No child is NULL: an optional one, in brackets below, comes last and is left out.
 * A node's span is where its run-time error is reported: the operator, the method or field name,
 * the `[`, the `new`, or the keyword that tests a condition. Types are parsed and dropped. */
#pragma once

#include "compiler/support/compilation.h"
#include "compiler/support/operator.h"

#define NODE_KINDS(X)                                                                              \
    /* Expressions */                                                                              \
    X(NULL, "null")                                                                                \
    X(BOOL, "bool")     /* integer: 0 or 1 */                                                      \
    X(INT, "int")       /* integer: negative only if imported or generated */                      \
    X(FLOAT, "float")   /* real: likewise */                                                       \
    X(STRING, "string") /* name: its value */                                                      \
    X(ME, "me")                                                                                    \
    X(NAME, "name")                 /* name */                                                     \
    X(NEGATE, "negate")             /* operand */                                                  \
    X(NOT, "not")                   /* operand */                                                  \
    X(COMPLEMENT, "complement")     /* operand */                                                  \
    X(AWAIT, "await")               /* operand */                                                  \
    X(BINARY, "binary")             /* operation; left, right */                                   \
    X(AND, "and")                   /* left, right */                                              \
    X(OR, "or")                     /* left, right */                                              \
    X(COALESCE, "coalesce")         /* left, right */                                              \
    X(TERNARY, "ternary")           /* condition, then, else */                                    \
    X(FIELD, "field")               /* name, FLAG_OPTIONAL; object */                              \
    X(INDEX, "index")               /* object, index */                                            \
    X(METHOD_CALL, "method-call")   /* name, FLAG_OPTIONAL, FLAG_PIPED; receiver, arguments... */  \
    X(CALL, "call")                 /* name, FLAG_PIPED; arguments... */                           \
    X(FROM_CALL, "from-call")       /* parent, name (`birth` too); arguments... */                 \
    X(NEW, "new")                   /* name; arguments... */                                       \
    X(ARRAY, "array")               /* elements... */                                              \
    X(MAP, "map")                   /* MAP_ENTRY... */                                             \
    X(BLOCK_VALUE, "block-value")   /* statements... */                                            \
    X(ASSIGN_VALUE, "assign-value") /* NAME, value: `(x = e)` */                                   \
    X(MATCH, "match")               /* subject, ARM...; the last is `_` with no guard */           \
    /* Statements */                                                                               \
    X(BLOCK, "block")           /* statements... */                                                \
    X(EXPRESSION, "expression") /* value */                                                        \
    X(PRINT, "print")           /* value */                                                        \
    X(LOCAL, "local")           /* name, FLAG_SUGAR (`@x = e`); [value] */                         \
    X(NOWAIT, "nowait")         /* name; value */                                                  \
    X(ASSIGN, "assign")         /* target (NAME, FIELD or INDEX), value */                         \
    X(UPDATE, "update")         /* operation; target, value: `t += e` */                           \
    X(IF, "if")                 /* condition, BLOCK, [BLOCK or IF] */                              \
    X(LOOP, "loop")             /* FLAG_SUGAR (`while`); BLOCK, [condition] */                     \
    X(FOR, "for")               /* name; from, to, BLOCK */                                        \
    X(BREAK, "break")                                                                              \
    X(CONTINUE, "continue")                                                                        \
    X(RETURN, "return")   /* [value] */                                                            \
    X(CLEANUP, "cleanup") /* FLAG_SUGAR (`try`); BLOCK, the BLOCK that cleans up */                \
    X(FINI, "fini")       /* BLOCK */                                                              \
    /* Parts */                                                                                    \
    X(MAP_ENTRY, "map-entry")       /* name: the key; value */                                     \
    X(ARM, "arm")                   /* PATTERN or TYPE_PATTERN, result, [guard] */                 \
    X(PATTERN, "pattern")           /* unsigned literals...; none for `_` */                       \
    X(TYPE_PATTERN, "type-pattern") /* name: the type; [PARAMETER] */                              \
    X(PARAMETER, "parameter")       /* name */                                                     \
    /* Declarations */                                                                             \
    X(PARENT, "parent")                       /* name */                                           \
    X(FIELD_DECLARATION, "field-declaration") /* name; [initial value] */                          \
    X(PROPERTY, "property")       /* name, FLAG_ONCE, FLAG_BIRTH_ONCE; BLOCK, run as a method */   \
    X(METHOD, "method")           /* name; BLOCK, PARAMETER... */                                  \
    X(CONSTRUCTOR, "constructor") /* name (`birth`, `pack` or `init`); BLOCK, PARAMETER... */      \
    X(FUNCTION, "function")       /* name; BLOCK, PARAMETER... */                                  \
    X(BOX, "box")         /* name, FLAG_STATIC, FLAG_SUGAR (`flow`); PARENT..., members... */      \
    X(PROGRAM, "program") /* BOX, FUNCTION and statements, in source order */

#define AS_ENUMERATOR(name, text) NODE_##name,
typedef enum { NODE_KINDS(AS_ENUMERATOR) NODE_KIND_COUNT } NodeKind;
#undef AS_ENUMERATOR

enum {
    FLAG_OPTIONAL = 1, /* `?.`: on null, the arguments are not evaluated */
    FLAG_PIPED = 2,    /* the first argument is written before `|>`; it means the plain call */
    FLAG_SUGAR = 4,    /* another spelling of the same construct */
    FLAG_STATIC = 8,
    FLAG_ONCE = 16,
    FLAG_BIRTH_ONCE = 32,
};

/* What name resolution found; see resolve.h. The reference interpreter does not read it. */
typedef enum {
    BINDING_NONE,     /* an unknown box, or `from` a missing method: `no-method` if reached */
    BINDING_VARIABLE, /* index: a variable of the enclosing routine */
    BINDING_BOX,      /* index: into Program.boxes */
    BINDING_ROUTINE,  /* index: into Program.routines */
    BINDING_BUILT_IN, /* `env`, `exit`, `isType`, `asType`, or a built-in box, by its name */
} BindingKind;

typedef struct Node Node;
typedef VECTOR(Node *) NodeList;

struct Node {
    NodeKind kind;
    uint8_t operation; /* an Operator */
    uint8_t flags;
    uint8_t binding; /* a BindingKind */
    uint32_t binding_index;
    Span span;
    const Symbol *name;
    union {
        int64_t integer;
        double real;
        const Symbol *parent;
    };
    NodeList children;
};

const char *node_kind_name(NodeKind kind);

Node *node_new(Compilation *compilation, NodeKind kind, Span span);
/* Appends `child` and returns `parent`. */
Node *node_add(Compilation *compilation, Node *parent, Node *child);
Node *node_new_named(Compilation *compilation, NodeKind kind, Span span, const Symbol *name);
/* A new node with one child, whose place it takes. */
Node *node_wrap(Compilation *compilation, NodeKind kind, Node *child);
/* A deep copy in `compilation`, with its names interned there. */
Node *node_clone(Compilation *compilation, const Node *node);
/* A name that starts with `stem`, and that nothing in the compilation has used yet. */
const Symbol *fresh_name(Compilation *compilation, Text stem);

#define TOO_DEEP_FORMAT "the program nests or chains deeper than the limit of %d levels"
/* Reports an error if `tree` is deeper than LIMIT_TREE_DEPTH. Safe on a tree of any depth. */
bool tree_check_depth(Compilation *compilation, const Node *tree);

static inline Node *node_child(const Node *node, uint32_t index) {
    return node->children.items[index];
}

/* NULL when an optional child is left out. */
static inline Node *node_optional_child(const Node *node, uint32_t index) {
    return index < node->children.count ? node->children.items[index] : NULL;
}

static inline bool node_is_literal(const Node *node) {
    return node->kind <= NODE_STRING;
}

static inline bool node_is_expression(const Node *node) {
    return node->kind < NODE_BLOCK;
}

static inline bool node_is_statement(const Node *node) {
    return node->kind >= NODE_BLOCK && node->kind <= NODE_FINI;
}
