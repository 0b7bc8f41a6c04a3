/* Binds the names in one routine, and checks its jumps. Each name keeps its innermost variable, and
 * each variable the one that it shadows, so a look-up takes constant time. */
#include "compiler/support/memory.h"
#include "compiler/syntax/names/resolver.h"

typedef struct {
    Resolver *resolver;
    Routine *routine;
    uint32_t scope_start; /* into Resolver.in_scope */
    bool in_loop;         /* one that a jump may reach from here */
    bool in_cleanup;
} Body;

static void resolve_node(Body *body, Node *node);

static void reject(const Body *body, const Node *node, const char *message) {
    report_error(body->resolver->compilation, DIAGNOSTIC_INPUT, node->span, "%s", message);
}

static void reject_name(const Body *body, const Node *node, const char *complaint) {
    report_error(body->resolver->compilation, DIAGNOSTIC_INPUT, node->span, "`%s` %s",
                 node->name->text.bytes, complaint);
}

static void set_binding(Node *node, BindingKind kind, uint32_t index) {
    node->binding = (uint8_t)kind;
    node->binding_index = index;
}

static void bind_if_found(Node *node, BindingKind kind, uint32_t index) {
    set_binding(node, index == NO_ID ? BINDING_NONE : kind, index);
}

static bool is_one_of(const Symbol *name, const char *const *words, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (text_is(name->text, words[index])) {
            return true;
        }
    }
    return false;
}

static Body open_scope(const Body *outer) {
    Body inner = *outer;
    inner.scope_start = outer->resolver->in_scope.count;
    return inner;
}

static void close_scope(const Body *body) {
    Resolver *resolver = body->resolver;
    while (resolver->in_scope.count > body->scope_start) {
        ScopedVariable variable = VECTOR_POP(&resolver->in_scope);
        resolver->meanings[variable.name->id].variable = variable.shadowed;
    }
}

static void declare(Body *body, Node *node) {
    Resolver *resolver = body->resolver;
    Meaning *meaning = &resolver->meanings[node->name->id];
    if (meaning->variable > body->scope_start) {
        reject_name(body, node,
                    node->kind == NODE_PARAMETER ? "is already a parameter"
                                                 : "is already declared in this block");
    }
    set_binding(node, BINDING_VARIABLE, body->routine->variables.count);
    VECTOR_PUSH(&resolver->compilation->arena, &body->routine->variables, node->name);
    VECTOR_PUSH(&resolver->compilation->scratch, &resolver->in_scope,
                (ScopedVariable){node->name, node->binding_index, meaning->variable});
    meaning->variable = resolver->in_scope.count;
}

static void resolve_children(Body *body, const Node *node, uint32_t first) {
    for (uint32_t index = first; index < node->children.count; index++) {
        resolve_node(body, node_child(node, index));
    }
}

static bool bind_name(const Body *body, Node *node) {
    const Resolver *resolver = body->resolver;
    uint32_t variable = resolver->meanings[node->name->id].variable;
    uint32_t box = box_named(resolver, node->name);
    if (variable) {
        set_binding(node, BINDING_VARIABLE, resolver->in_scope.items[variable - 1].index);
    } else {
        bind_if_found(node, BINDING_BOX, box_is_static(resolver, box) ? box : NO_ID);
    }
    return node->binding != BINDING_NONE;
}

static void resolve_name(const Body *body, Node *node) {
    if (!bind_name(body, node)) {
        bool is_box = box_named(body->resolver, node->name) != NO_ID;
        reject_name(body, node,
                    is_box ? "is not a static box, so it has no value" : "is not declared");
    }
}

static bool bind_environment(const Body *body, Node *node) {
    if (node->kind != NODE_NAME || !text_is(node->name->text, "env") || bind_name(body, node) ||
        box_named(body->resolver, node->name) != NO_ID) {
        return false;
    }
    set_binding(node, BINDING_BUILT_IN, NO_ID);
    return true;
}

static void resolve_receiver(Body *body, Node *receiver) {
    if (bind_environment(body, receiver->kind == NODE_FIELD ? node_child(receiver, 0) : receiver)) {
        return;
    }
    if (receiver->kind == NODE_NAME) {
        bind_name(body, receiver);
    } else {
        resolve_node(body, receiver);
    }
}

static void resolve_assignment(Body *body, const Node *node) {
    resolve_children(body, node, 0);
    const Node *target = node_child(node, 0);
    if (target->kind == NODE_NAME && target->binding == BINDING_BOX) {
        reject_name(body, target, "is a box, and cannot be assigned");
    }
}

static void bind_call(const Body *body, Node *call) {
    static const char *const built_in[] = {"exit", "isType", "asType"};
    uint32_t routine = function_named(body->resolver, call->name);
    if (routine == NO_ID && box_is_static(body->resolver, body->routine->box)) {
        routine = method_named(body->resolver, body->routine->box, call->name);
    }
    set_binding(call, routine == NO_ID ? BINDING_BUILT_IN : BINDING_ROUTINE, routine);
    if (routine == NO_ID && !is_one_of(call->name, built_in, COUNT_OF(built_in))) {
        reject_name(body, call, "is neither a function nor a method of an enclosing static box");
    }
}

static void bind_from_call(const Body *body, Node *call) {
    if (body->routine->box == NO_ID) {
        reject(body, call, "`from` is only allowed inside a box");
    }
    uint32_t parent = box_named(body->resolver, call->parent);
    if (parent == NO_ID || text_is(call->name->text, "birth")) {
        bind_if_found(call, BINDING_BOX, parent);
    } else {
        bind_if_found(call, BINDING_ROUTINE, method_named(body->resolver, parent, call->name));
    }
}

static void bind_new(const Body *body, Node *node) {
    static const char *const built_in[] = {"ArrayBox",   "MapBox",   "NullBox", "StringBox",
                                           "IntegerBox", "FloatBox", "BoolBox", "ConsoleBox"};
    bind_if_found(node, BINDING_BOX, box_named(body->resolver, node->name));
    if (node->binding == BINDING_NONE && is_one_of(node->name, built_in, COUNT_OF(built_in))) {
        set_binding(node, BINDING_BUILT_IN, NO_ID);
    }
}

static void resolve_block(const Body *body, const Node *block) {
    Body inner = open_scope(body);
    resolve_children(&inner, block, 0);
    close_scope(&inner);
}

static void resolve_cleanup_block(const Body *body, const Node *block) {
    Body inner = *body;
    inner.in_loop = false;
    inner.in_cleanup = true;
    resolve_block(&inner, block);
}

/* A loop's condition and the ends of a range are outside the loop. */
static void resolve_loop(Body *body, Node *loop) {
    Body inner = open_scope(body);
    inner.in_loop = true;
    if (loop->kind == NODE_FOR) {
        resolve_node(body, node_child(loop, 0));
        resolve_node(body, node_child(loop, 1));
        declare(&inner, loop);
    } else {
        resolve_children(body, loop, 1);
    }
    resolve_block(&inner, node_child(loop, loop->kind == NODE_FOR ? 2 : 0));
    close_scope(&inner);
}

static void check_jump(const Body *body, const Node *jump) {
    if (jump->kind != NODE_RETURN && body->in_loop) {
        return;
    }
    const char *place = body->in_cleanup            ? "cannot leave a `cleanup` or `fini` block"
                        : jump->kind != NODE_RETURN ? "is outside a loop"
                        : body->routine->kind == ROUTINE_INITIALISER
                            ? "cannot leave a field's initial value"
                            : NULL;
    if (place) {
        report_error(body->resolver->compilation, DIAGNOSTIC_INPUT, jump->span, "`%s` %s",
                     node_kind_name(jump->kind), place);
    }
}

static void resolve_node(Body *body, Node *node) {
    switch (node->kind) {
    case NODE_NAME:
        resolve_name(body, node);
        return;
    case NODE_METHOD_CALL:
        resolve_receiver(body, node_child(node, 0));
        resolve_children(body, node, 1);
        return;
    case NODE_BLOCK:
    case NODE_BLOCK_VALUE:
    case NODE_ARM:
        resolve_block(body, node);
        return;
    case NODE_LOCAL:
    case NODE_NOWAIT:
    case NODE_PARAMETER:
        resolve_children(body, node, 0);
        declare(body, node);
        return;
    case NODE_ASSIGN:
    case NODE_ASSIGN_VALUE:
    case NODE_UPDATE:
        resolve_assignment(body, node);
        return;
    case NODE_LOOP:
    case NODE_FOR:
        resolve_loop(body, node);
        return;
    case NODE_CLEANUP:
        resolve_block(body, node_child(node, 0));
        resolve_cleanup_block(body, node_child(node, 1));
        return;
    case NODE_FINI:
        resolve_cleanup_block(body, node_child(node, 0));
        return;
    case NODE_PROPERTY:
    case NODE_METHOD:
    case NODE_CONSTRUCTOR:
    case NODE_FUNCTION:
    case NODE_BOX:
        return; /* met among a script's statements or a box's fields; a routine of its own */
    case NODE_ME:
        if (body->routine->box == NO_ID) {
            reject(body, node, "`me` is only allowed inside a box");
        }
        break;
    case NODE_CALL:
        bind_call(body, node);
        break;
    case NODE_FROM_CALL:
        bind_from_call(body, node);
        break;
    case NODE_NEW:
        bind_new(body, node);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN:
        check_jump(body, node);
        break;
    default:
        break;
    }
    resolve_children(body, node, 0);
}

void resolve_body(Resolver *resolver, Routine *routine) {
    Body body = {resolver, routine};
    if (routine->kind == ROUTINE_SCRIPT || routine->kind == ROUTINE_INITIALISER) {
        resolve_children(&body, routine->node, 0);
    } else {
        resolve_children(&body, routine->node, 1);
        resolve_block(&body, node_child(routine->node, 0));
    }
    close_scope(&body);
}
