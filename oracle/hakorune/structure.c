/* The traits that a tree shows: its constructs, and those ways of arranging them that upstream's
 * planner of loops tells apart, or that are known to set off one of its bugs. */
#include "compiler/runtime/builtins.h"
#include "oracle/hakorune/queries.h"
#include "oracle/hakorune/traits.h"

typedef struct {
    Traits *traits;
    VECTOR(const Symbol *) scope;
    uint32_t loop_depth;
} Walk;

static const int64_t LARGEST_EXACT_FLOAT = (int64_t)1 << 53;

/* NULL if no kind of value has such a method. */
static const char *built_in_name(const Symbol *method) {
    for (ValueKind kind = 0; kind < KIND_COUNT; kind++) {
        const Builtin *builtin = builtin_find(kind, method->text);
        if (builtin) {
            return builtin->name;
        }
    }
    return NULL;
}

static const char *method_trait(const Node *call) {
    const Node *receiver = node_child(call, 0);
    if (receiver->kind == NODE_ME) {
        return "me-call";
    }
    if (receiver->kind == NODE_NAME && receiver->binding == BINDING_BOX) {
        return "static-call";
    }
    return built_in_name(call->name) ? built_in_name(call->name) : "method-call";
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
    case NODE_NEGATE:
        return node_child(node, 0)->kind == NODE_INT ? NULL : "negate";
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

static bool is_visible(const Walk *walk, const Symbol *name) {
    for (uint32_t index = 0; index < walk->scope.count; index++) {
        if (walk->scope.items[index] == name) {
            return true;
        }
    }
    return false;
}

static uint32_t count_children(const Node *node, NodeKind kind) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < node->children.count; index++) {
        count += node_child(node, index)->kind == kind;
    }
    return count;
}

/* Names each of a loop's own jumps that an assignment of the same pass may precede. Returns whether
 * one may precede what follows `node`. */
static bool add_jumps(Traits *traits, const Node *node, bool assigned) {
    if (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE) {
        traits_add_if(traits, assigned,
                      node->kind == NODE_BREAK ? "assign-break" : "assign-continue");
        return false;
    }
    if (node->kind == NODE_IF) {
        assigned |= tree_assigns(node_child(node, 0), NULL);
        bool after_then = add_jumps(traits, node_child(node, 1), assigned);
        bool after_else =
            node->children.count > 2 ? add_jumps(traits, node_child(node, 2), assigned) : assigned;
        return after_then || after_else;
    }
    if (node->kind != NODE_BLOCK && node->kind != NODE_CLEANUP) {
        return assigned || tree_assigns(node, NULL);
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        assigned = add_jumps(traits, node_child(node, index), assigned);
    }
    return assigned;
}

static void add_loop(Walk *walk, const Node *loop) {
    const Node *body = node_child(loop, 0);
    const Node *test = node_optional_child(loop, 1);
    traits_add_if(walk->traits, traits_have(walk->traits->words, TEXT("loop")), "second-loop");
    traits_add(walk->traits, "loop");
    add_jumps(walk->traits, body, false);
    traits_add_if(walk->traits, walk->loop_depth, "nested-loop");
    traits_add_if(walk->traits, !test, "no-header");
    traits_add_if(walk->traits, loop_is_endless(loop), "loop-true");
    traits_add_if(walk->traits, test && mentions_assigned(test, body, loop_variable(loop)),
                  "changing-bound");
    traits_add_if(walk->traits, count_children(body, NODE_IF) > 1, "second-if");
    traits_add_if(walk->traits, count_children(body, NODE_BREAK), "sure-break");
    traits_add_if(walk->traits, count_children(body, NODE_CONTINUE), "sure-continue");
}

static bool is_ascii(Text text) {
    for (size_t at = 0; at < text.length; at++) {
        if (text.bytes[at] & 0x80) {
            return false;
        }
    }
    return true;
}

/* The variable whose value it hands on unchanged, or NULL. */
static const Symbol *yielded_variable(const Node *node) {
    while ((node->kind == NODE_BLOCK_VALUE || node->kind == NODE_EXPRESSION) &&
           node->children.count) {
        node = VECTOR_LAST(&node->children);
    }
    return node->kind == NODE_NAME ? node->name : NULL;
}

static void add_assignment(Walk *walk, const Node *assignment) {
    const Symbol *target = yielded_variable(node_child(assignment, 0));
    const Symbol *source = yielded_variable(node_child(assignment, 1));
    traits_add_if(walk->traits, walk->loop_depth && target && source, "copy");
    traits_add_if(walk->traits, target && target == source, "self-assign");
}

static void add_arrangement(Walk *walk, const Node *node, const Node *parent) {
    switch (node->kind) {
    case NODE_LOOP:
        add_loop(walk, node);
        break;
    case NODE_BLOCK:
        traits_add_if(walk->traits, count_children(node, NODE_FINI) > 1, "second-fini");
        traits_add_if(walk->traits, walk->loop_depth && parent->kind == NODE_BLOCK, "loop-block");
        break;
    case NODE_LOCAL:
        traits_add_if(walk->traits, is_visible(walk, node->name), "shadow");
        break;
    case NODE_ASSIGN:
        add_assignment(walk, node);
        break;
    case NODE_ARM:
        traits_add_if(walk->traits, node->children.count > 2, "guard");
        traits_add_if(walk->traits, tree_assigns(node, NULL), "arm-assign");
        break;
    case NODE_RETURN:
        traits_add_if(walk->traits, walk->loop_depth, "loop-return");
        break;
    case NODE_IF:
        traits_add_if(walk->traits, walk->loop_depth, "loop-if");
        traits_add_if(walk->traits, walk->loop_depth && node->children.count > 2, "loop-else");
        break;
    case NODE_METHOD:
        traits_add_if(walk->traits, built_in_name(node->name) != NULL, "own-built-in");
        break;
    case NODE_STRING:
        traits_add_if(walk->traits, !is_ascii(node->name->text), "non-ascii");
        break;
    case NODE_INT:
        traits_add_if(walk->traits, node->integer > LARGEST_EXACT_FLOAT, "huge-integer");
        break;
    default:
        break;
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

static void walk_node(Walk *walk, const Node *node, const Node *parent) {
    const char *construct = construct_trait(node);
    if (construct) {
        traits_add(walk->traits, construct);
    }
    traits_add_if(walk->traits, tests_truthiness(node), "truthiness");
    add_arrangement(walk, node, parent);
    uint32_t outer_scope = walk->scope.count;
    for (uint32_t index = 0; index < node->children.count; index++) {
        if (node_child(node, index)->kind == NODE_PARAMETER) {
            VECTOR_PUSH(walk->traits->arena, &walk->scope, node_child(node, index)->name);
        }
    }
    walk->loop_depth += node->kind == NODE_LOOP;
    for (uint32_t index = 0; index < node->children.count; index++) {
        walk_node(walk, node_child(node, index), node);
    }
    walk->loop_depth -= node->kind == NODE_LOOP;
    walk->scope.count = outer_scope;
    if (node->kind == NODE_LOCAL) {
        VECTOR_PUSH(walk->traits->arena, &walk->scope, node->name);
    }
}

void traits_add_structure(Traits *traits, const Node *tree) {
    walk_node(&(Walk){traits}, tree, tree);
}
