/* The traits that a tree shows by its shape. Upstream lowers a loop's body with other code than the
 * rest, so a construct inside a loop is another trait than the same one outside. */
#include "compiler/runtime/builtins.h"
#include "oracle/hakorune/traits.h"

typedef struct {
    Traits *traits;
    VECTOR(const Symbol *) scope;
    uint32_t loop_depth;
} Walk;

static const char *method_trait(const Node *call) {
    const Node *receiver = node_child(call, 0);
    if (receiver->kind == NODE_ME) {
        return "me-call";
    }
    if (receiver->kind == NODE_NAME && receiver->binding == BINDING_BOX) {
        return "static-call";
    }
    for (ValueKind kind = 0; kind < KIND_COUNT; kind++) {
        const Builtin *builtin = builtin_find(kind, call->name->text);
        if (builtin) {
            return builtin->name;
        }
    }
    return "method-call";
}

/* NULL for what any program needs to hold a value and to show it. */
static const char *construct_trait(const Node *node) {
    switch (node->kind) {
    case NODE_PROGRAM:
    case NODE_BLOCK:
    case NODE_EXPRESSION:
    case NODE_PRINT:
    case NODE_ASSIGN:
    case NODE_UPDATE:
    case NODE_NAME:
    case NODE_ME:
    case NODE_BOOL:
    case NODE_INT:
    case NODE_STRING:
    case NODE_METHOD:
    case NODE_PARAMETER:
    case NODE_MAP_ENTRY:
    case NODE_ARM:
    case NODE_PATTERN:
    case NODE_IF:
    case NODE_LOOP:
        return NULL;
    case NODE_LOCAL:
        return node->children.count ? NULL : "null";
    case NODE_RETURN:
        return node->children.count ? NULL : "bare-return";
    case NODE_BOX:
        return node->flags & FLAG_STATIC ? NULL : "box";
    case NODE_AND:
    case NODE_OR:
        return "logic";
    case NODE_BINARY:
        return node->operation > OPERATOR_REMAINDER && node->operation < OPERATOR_EQUAL ? "bits"
                                                                                        : NULL;
    case NODE_METHOD_CALL:
        return method_trait(node);
    case NODE_NEW:
        return node->binding == BINDING_BUILT_IN ? node->name->text.bytes : "new";
    case NODE_CONSTRUCTOR:
        return node->name->text.bytes;
    case NODE_FIELD_DECLARATION:
        return node->children.count ? "field-initialiser" : NULL;
    case NODE_PROPERTY:
        return node->flags & FLAG_BIRTH_ONCE ? "birth-once"
               : node->flags & FLAG_ONCE     ? "once"
                                             : "property";
    default:
        return node_kind_name(node->kind);
    }
}

static bool is_endless(const Node *loop) {
    const Node *condition = node_optional_child(loop, 1);
    return !condition || (condition->kind == NODE_BOOL && condition->integer);
}

static bool is_visible(const Walk *walk, const Symbol *name) {
    for (uint32_t index = 0; index < walk->scope.count; index++) {
        if (walk->scope.items[index] == name) {
            return true;
        }
    }
    return false;
}

static bool is_assignment(const Node *node) {
    return node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE;
}

static void add_jumps(Walk *walk, const Node *block, bool is_loop_body) {
    bool assigned = false;
    for (uint32_t index = 0; index < block->children.count; index++) {
        const Node *statement = node_child(block, index);
        if (statement->kind == NODE_BREAK || statement->kind == NODE_CONTINUE) {
            const char *jump = node_kind_name(statement->kind);
            Arena *arena = walk->traits->arena;
            if (is_loop_body) {
                traits_add(walk->traits, text_format(arena, "sure-%s", jump).bytes);
            }
            if (assigned) {
                traits_add(walk->traits, text_format(arena, "assign-%s", jump).bytes);
            }
        }
        assigned |= is_assignment(statement);
    }
}

static void add_arrangement(Walk *walk, const Node *node) {
    Traits *traits = walk->traits;
    if (node->kind == NODE_LOOP) {
        if (node->children.count == 1) {
            traits_add(traits, "no-header");
        }
        traits_add(traits, is_endless(node) ? "loop-true" : "loop");
        add_jumps(walk, node_child(node, 0), true);
        if (walk->loop_depth) {
            traits_add(traits, "nested-loop");
        }
    } else if (node->kind == NODE_LOCAL && is_visible(walk, node->name)) {
        traits_add(traits, "shadow");
    } else if (node->kind == NODE_BLOCK) {
        add_jumps(walk, node, false);
    } else if (node->kind == NODE_ARM && node->children.count > 2) {
        traits_add(traits, "guard");
    } else if (node->kind == NODE_RETURN && walk->loop_depth) {
        traits_add(traits, "loop-return");
    } else if (node->kind == NODE_IF && walk->loop_depth) {
        traits_add(traits, "loop-if");
        if (node->children.count > 2) {
            traits_add(traits, "loop-else");
        }
    }
}

/* A variable or a call may hold a Bool, and so is given the benefit of the doubt. */
static bool is_never_bool(const Node *node) {
    return (node_is_literal(node) && node->kind != NODE_BOOL) || node->kind == NODE_ARRAY ||
           (node->kind == NODE_BINARY && node->operation < OPERATOR_EQUAL);
}

static bool tests_truthiness(const Node *node) {
    switch (node->kind) {
    case NODE_IF:
    case NODE_TERNARY:
    case NODE_NOT:
        return is_never_bool(node_child(node, 0));
    case NODE_AND:
    case NODE_OR:
        return is_never_bool(node_child(node, 0)) || is_never_bool(node_child(node, 1));
    default:
        return node->kind == NODE_LOOP && node->children.count > 1 &&
               is_never_bool(node_child(node, 1));
    }
}

static void walk_node(Walk *walk, const Node *node) {
    const char *construct = construct_trait(node);
    if (construct) {
        traits_add(walk->traits, construct);
    }
    if (tests_truthiness(node)) {
        traits_add(walk->traits, "truthiness");
    }
    add_arrangement(walk, node);
    uint32_t outer_scope = walk->scope.count;
    for (uint32_t index = 0; index < node->children.count; index++) {
        if (node_child(node, index)->kind == NODE_PARAMETER) {
            VECTOR_PUSH(walk->traits->arena, &walk->scope, node_child(node, index)->name);
        }
    }
    walk->loop_depth += node->kind == NODE_LOOP;
    for (uint32_t index = 0; index < node->children.count; index++) {
        walk_node(walk, node_child(node, index));
    }
    walk->loop_depth -= node->kind == NODE_LOOP;
    walk->scope.count = outer_scope;
    if (node->kind == NODE_LOCAL) {
        VECTOR_PUSH(walk->traits->arena, &walk->scope, node->name);
    }
}

void traits_add_structure(Traits *traits, const Node *tree) {
    walk_node(&(Walk){traits}, tree);
}
