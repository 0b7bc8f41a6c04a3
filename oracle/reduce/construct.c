#include "oracle/reduce/construct.h"

#include "compiler/runtime/builtins.h"

typedef struct {
    Construct written;
    Construct lowered;
} Forms;

#define BOTH(rank, name)                                                                           \
    {                                                                                              \
        {rank, name}, {                                                                            \
            rank, name                                                                             \
        }                                                                                          \
    }
#define LOWERED_TO(name, rank, lowered)                                                            \
    {                                                                                              \
        {RANK_TELLING, name}, {                                                                    \
            rank, lowered                                                                          \
        }                                                                                          \
    }
#define BRANCHING(name) LOWERED_TO(name, RANK_BRANCH, "branch")
#define CALLING(name) LOWERED_TO(name, RANK_PLAIN, "call")
#define SUGAR(name) LOWERED_TO(name, RANK_SCAFFOLDING, NULL)

/* The rest are scaffolding. */
static const Forms forms[NODE_KIND_COUNT] = {
    [NODE_STRING] = BOTH(RANK_PLAIN, "string"),
    [NODE_CALL] = BOTH(RANK_PLAIN, "call"),
    [NODE_METHOD_CALL] = BOTH(RANK_OBJECT, "method"),
    [NODE_NEW] = BOTH(RANK_OBJECT, "new"),
    [NODE_ARRAY] = BOTH(RANK_OBJECT, "array"),
    [NODE_MAP] = BOTH(RANK_OBJECT, "map"),
    [NODE_IF] = BOTH(RANK_BRANCH, "branch"),
    [NODE_LOOP] = BOTH(RANK_LOOP, "loop"),
    [NODE_BREAK] = {{RANK_BREAK, "break"}},
    [NODE_FLOAT] = BOTH(RANK_TELLING, "float"),
    [NODE_NEGATE] = BOTH(RANK_TELLING, "negate"),
    [NODE_NOT] = BOTH(RANK_TELLING, "not"),
    [NODE_COMPLEMENT] = BOTH(RANK_TELLING, "complement"),
    [NODE_FIELD] = BOTH(RANK_TELLING, "field"),
    [NODE_INDEX] = BOTH(RANK_TELLING, "element"),
    [NODE_NOWAIT] = BOTH(RANK_TELLING, "future"),
    [NODE_AWAIT] = BOTH(RANK_TELLING, "future"),
    [NODE_TYPE_PATTERN] = BOTH(RANK_TELLING, "is"),
    [NODE_FOR] = LOWERED_TO("for", RANK_LOOP, "loop"),
    [NODE_AND] = BRANCHING("logic"),
    [NODE_OR] = BRANCHING("logic"),
    [NODE_COALESCE] = BRANCHING("coalesce"),
    [NODE_TERNARY] = BRANCHING("ternary"),
    [NODE_MATCH] = BRANCHING("match"),
    [NODE_CLEANUP] = BRANCHING("cleanup"),
    [NODE_FINI] = BRANCHING("cleanup"),
    [NODE_PROPERTY] = BRANCHING("property"),
    [NODE_FROM_CALL] = CALLING("from"),
    [NODE_CONSTRUCTOR] = CALLING("constructor"),
    [NODE_FIELD_DECLARATION] = CALLING("initialiser"),
    [NODE_PARENT] = SUGAR("inheritance"),
    [NODE_CONTINUE] = SUGAR("continue"),
    [NODE_UPDATE] = SUGAR("update"),
    [NODE_BLOCK_VALUE] = {{RANK_BREAK, "inner-statement"}},
    [NODE_ASSIGN_VALUE] = {{RANK_BREAK, "inner-statement"}},
};

bool is_hidden_value(const Node *node) {
    return node->kind == NODE_INDEX && node_child(node, 0)->kind == NODE_ARRAY &&
           node_child(node, 1)->kind == NODE_INT && node_child(node, 1)->integer == 0;
}

/* NULL for a method that is not built in. */
static const char *builtin_name(Text method) {
    for (ValueKind kind = 0; kind < KIND_COUNT; kind++) {
        const Builtin *builtin = builtin_find(kind, method);
        switch (builtin ? builtin->method : BUILTIN_METHOD_COUNT) {
        case BUILTIN_METHOD_COUNT:
            continue;
        case BUILTIN_STRING_LENGTH:
        case BUILTIN_ARRAY_LENGTH:
        case BUILTIN_MAP_SIZE:
            return "length";
        case BUILTIN_ARRAY_GET:
        case BUILTIN_ARRAY_SET:
            return "element";
        default:
            return builtin->name;
        }
    }
    return NULL;
}

static Construct construct_in_form(const Node *node, bool lowered) {
    if (node->kind == NODE_BINARY) {
        bool is_plain = node->operation <= OPERATOR_SUBTRACT || operator_compares(node->operation);
        return (Construct){is_plain ? RANK_PLAIN : RANK_TELLING, operator_ir_name(node->operation)};
    }
    const char *builtin = node->kind == NODE_METHOD_CALL ? builtin_name(node->name->text) : NULL;
    if (builtin) {
        return (Construct){RANK_TELLING, builtin};
    }
    if (is_hidden_value(node)) {
        return (Construct){RANK_SCAFFOLDING, NULL};
    }
    return lowered ? forms[node->kind].lowered : forms[node->kind].written;
}

Construct construct_of(const Node *node, View view) {
    Construct construct = construct_in_form(node, view != VIEW_SOURCE);
    if (view == VIEW_CONTROL && construct.name && construct.rank != RANK_LOOP) {
        /* Core-13 has no instruction for the prefix operators, so they may become branches. */
        bool branches = construct.rank == RANK_BRANCH ||
                        (node->kind >= NODE_NEGATE && node->kind <= NODE_COMPLEMENT);
        construct.rank = branches ? RANK_BRANCH : RANK_PLAIN;
    }
    return construct;
}
