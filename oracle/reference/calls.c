/* Calls of the program's own code: methods, functions, constructors, initialisers and properties.
 */
#include "compiler/support/limits.h"
#include "oracle/reference/interpreter.h"

/* The caller restores its own frame afterwards. */
static bool enter_frame(Interpreter *self, const Node *site, Box *box, uint32_t slot) {
    if (self->frame.depth == LIMIT_CALL_DEPTH) {
        return RAISE_AT(self, site, ERROR_DEPTH, "more than %d calls are active", LIMIT_CALL_DEPTH);
    }
    if ((uintptr_t)__builtin_frame_address(0) < self->c_stack_floor) {
        self->c_stack_spent = true;
        return at_node(self, site, runtime_stop(self->runtime, RUN_OUT_OF_MEMORY));
    }
    self->frame = (Frame){slot, self->stack.count, box, self->frame.depth + 1};
    return push(self, value_null());
}

/* Only for the entry does the value of the last statement count as the result. */
static bool run_routine(Interpreter *self, const Node *site, Callee callee, uint32_t slot,
                        bool is_entry) {
    Frame caller = self->frame;
    uint32_t scope_size = self->scope.count;
    uint32_t count = arguments_above(self, slot);
    if (!enter_frame(self, site, callee.box, slot)) {
        return false;
    }
    for (uint32_t index = 1; index <= count; index++) {
        declare_variable(self, node_child(callee.node, index)->name, slot + index);
    }
    bool is_script = callee.node->kind == NODE_PROGRAM;
    bool finished = evaluate_block(self, is_script ? callee.node : node_child(callee.node, 0));
    Value result = !finished  ? *value_at(self, self->frame.result_slot)
                   : is_entry ? *top(self)
                              : value_null();
    forget_variables(self, scope_size);
    self->frame = caller;
    return (finished || self->leaving == LEAVING_RETURN) && collapse(self, slot, result);
}

bool call_entry(Interpreter *self, Callee entry, uint32_t slot) {
    return run_routine(self, entry.node, entry, slot, true);
}

static bool invoke(Interpreter *self, const Node *site, Callee callee, uint32_t slot) {
    return expect_arguments(self, site, slot, callee.node->children.count - 1) &&
           run_routine(self, site, callee, slot, false);
}

static Callee method_of(Interpreter *self, Value receiver, const Symbol *name) {
    Box *box = box_of(self, receiver);
    Callee method = box ? find_method(self, box, name) : (Callee){0};
    if (box && !method.node && text_is(name->text, "toString")) {
        method = find_method(self, box, symbol_of(self, "str"));
        return method.node ? method : find_method(self, box, symbol_of(self, "stringify"));
    }
    return method;
}

bool call_method(Interpreter *self, const Node *site, const Symbol *name, uint32_t slot) {
    Callee method = method_of(self, *value_at(self, slot), name);
    return method.node ? invoke(self, site, method, slot)
                       : call_built_in_method(self, site, name, slot);
}

static bool names_no_value(const Interpreter *self, const Node *node) {
    return node->kind == NODE_NAME && !variable_slot(self, node->name) &&
           !is_static(self->names[node->name->id].box);
}

/* `env.m()`, `env.x.m()` or `Unknown.m()`, where `root` is the first name. */
static bool call_without_receiver(Interpreter *self, const Node *call, const Node *root) {
    uint32_t slot = self->stack.count;
    if (!push(self, *value_at(self, ENVIRONMENT_SLOT)) || !evaluate_children(self, call, 1)) {
        return false;
    }
    if (text_is(root->name->text, "env") && !self->names[root->name->id].box) {
        return call_environment(self, call, slot);
    }
    return RAISE_AT(self, call, ERROR_NO_METHOD, "there is no static box `%s`",
                    root->name->text.bytes);
}

bool evaluate_method_call(Interpreter *self, const Node *call) {
    const Node *receiver = node_child(call, 0);
    const Node *root = receiver->kind == NODE_FIELD ? node_child(receiver, 0) : receiver;
    if (names_no_value(self, root)) {
        return call_without_receiver(self, call, root);
    }
    uint32_t slot = self->stack.count;
    if (!evaluate(self, receiver)) {
        return false;
    }
    if ((call->flags & FLAG_OPTIONAL) && top(self)->kind == KIND_NULL) {
        return true;
    }
    if (!evaluate_children(self, call, 1)) {
        return false;
    }
    return call_method(self, call, call->name, slot);
}

bool evaluate_call(Interpreter *self, const Node *call) {
    Box *enclosing = self->frame.box;
    Callee callee = {self->names[call->name->id].function, NULL};
    Value receiver = value_null();
    if (!callee.node && is_static(enclosing)) {
        callee = find_method(self, enclosing, call->name);
        receiver = *value_at(self, enclosing->instance_slot);
    }
    uint32_t slot = self->stack.count;
    return push(self, receiver) && evaluate_children(self, call, 0) &&
           (callee.node ? invoke(self, call, callee, slot)
                        : call_built_in_function(self, call, slot));
}

/* A box needs no constructor for a call without arguments; then `constructor` has no node. */
static bool find_constructor(Interpreter *self, const Node *site, const Box *box,
                             Callee *constructor) {
    uint32_t count = site->children.count;
    *constructor = find_own_member(self, box, NODE_CONSTRUCTOR, count);
    return constructor->node || count == 0 ||
           RAISE_AT(self, site, ERROR_ARITY, "`%s` has no constructor for %u argument%s",
                    box->node->name->text.bytes, count, count == 1 ? "" : "s");
}

bool evaluate_from_call(Interpreter *self, const Node *call) {
    uint32_t slot = self->stack.count;
    if (!push(self, *value_at(self, self->frame.me_slot)) || !evaluate_children(self, call, 0)) {
        return false;
    }
    Box *parent = self->names[call->parent->id].box;
    Callee callee = {0};
    if (parent && text_is(call->name->text, "birth")) {
        return find_constructor(self, call, parent, &callee) &&
               (!callee.node || invoke(self, call, callee, slot)) &&
               collapse(self, slot, value_null());
    }
    callee = parent ? find_method(self, parent, call->name) : callee;
    return callee.node ? invoke(self, call, callee, slot)
                       : RAISE_AT(self, call, ERROR_NO_METHOD, "there is no method `%s.%s`",
                                  call->parent->text.bytes, call->name->text.bytes);
}

bool read_field(Interpreter *self, const Node *site, const Symbol *name, uint32_t slot) {
    Value object = *value_at(self, slot);
    const Box *box = box_of(self, object);
    Callee property = box ? find_own_member(self, box, NODE_PROPERTY, name->id) : (Callee){0};
    push(self, object);
    if (!property.node || runtime_has_field(self->runtime, object, name)) {
        return at_node(self, site, runtime_get_field(self->runtime, object, name, top(self)));
    }
    bool kept = property.node->flags & (FLAG_ONCE | FLAG_BIRTH_ONCE);
    return invoke(self, site, property, self->stack.count - 1) &&
           (!kept ||
            at_node(self, site, runtime_set_field(self->runtime, object, name, *top(self))));
}

static bool run_initialisers(Interpreter *self, const Node *site, Box *box, Value instance) {
    Frame caller = self->frame;
    self->ran_something = true;
    bool finished = push(self, instance) && enter_frame(self, site, box, self->stack.count - 1);
    for (uint32_t index = 0; finished && index < box->initialised_fields.count; index++) {
        const Node *field = box->initialised_fields.items[index];
        finished = checkpoint(self, field) && evaluate(self, node_child(field, 0)) &&
                   at_node(self, field,
                           runtime_set_field(self->runtime, instance, field->name, pop(self)));
    }
    self->frame = caller;
    return finished;
}

bool initialise_instance(Interpreter *self, const Node *site, Box *box, uint32_t slot) {
    uint32_t height = self->stack.count;
    bool finished =
        !box->initialised_fields.count || run_initialisers(self, site, box, *value_at(self, slot));
    for (uint32_t index = 0; finished && index < box->birth_properties.count; index++) {
        const Node *property = box->birth_properties.items[index];
        bool replaced =
            find_own_member(self, box, NODE_PROPERTY, property->name->id).node != property;
        finished = replaced || read_field(self, site, property->name, slot);
    }
    self->stack.count = height;
    return finished;
}

bool evaluate_new(Interpreter *self, const Node *creation) {
    uint32_t slot = self->stack.count;
    if (!push(self, value_null()) || !evaluate_children(self, creation, 0)) {
        return false;
    }
    Box *box = self->names[creation->name->id].box;
    if (!box) {
        return create_built_in_box(self, creation, slot);
    }
    Callee constructor = {0};
    if (!find_constructor(self, creation, box, &constructor)) {
        return false;
    }
    /* While the constructor runs, the instance stays rooted as its `me`. */
    Value instance = runtime_new_instance(self->runtime, box->box_class);
    *value_at(self, slot) = instance;
    return initialise_instance(self, creation, box, slot) &&
           (!constructor.node || invoke(self, creation, constructor, slot)) &&
           collapse(self, slot, instance);
}
