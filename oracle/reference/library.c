/* What the language provides beyond the runtime's operations: built-in boxes, `env`, and the
 * functions `exit`, `isType` and `asType`. */
#include "compiler/support/memory.h"
#include "oracle/reference/interpreter.h"

bool expect_arguments(Interpreter *self, const Node *site, uint32_t slot, uint32_t count) {
    uint32_t given = arguments_above(self, slot);
    return given == count || RAISE_AT(self, site, ERROR_ARITY, "`%s` takes %u argument%s, not %u",
                                      site->name->text.bytes, count, count == 1 ? "" : "s", given);
}

/* NULL when a ConsoleBox has no such method. */
static const char *console_prefix(Text method) {
    return text_is(method, "log") || text_is(method, "println") ? "[Console LOG] "
           : text_is(method, "warn")                            ? "[Console WARN] "
           : text_is(method, "error")                           ? "[Console ERROR] "
                                                                : NULL;
}

static bool print_to_console(Interpreter *self, const Node *site, const char *prefix,
                             uint32_t slot) {
    Runtime *runtime = self->runtime;
    Value start = runtime_literal(runtime, symbol_of(self, prefix));
    Value line = value_null();
    return expect_arguments(self, site, slot, 1) &&
           at_node(self, site,
                   runtime_text(runtime, *top(self), &line) &&
                       runtime_binary(runtime, OPERATOR_ADD, start, line, &line) &&
                       runtime_print(runtime, line)) &&
           collapse(self, slot, value_null());
}

bool call_built_in_method(Interpreter *self, const Node *site, const Symbol *name, uint32_t slot) {
    Value receiver = *value_at(self, slot);
    bool on_console = receiver.kind == KIND_INSTANCE && !box_of(self, receiver);
    const char *prefix = on_console ? console_prefix(name->text) : NULL;
    if (prefix) {
        return print_to_console(self, site, prefix, slot);
    }
    Value result = value_null();
    return at_node(self, site,
                   runtime_call_builtin(self->runtime, receiver, name, value_at(self, slot + 1),
                                        arguments_above(self, slot), &result)) &&
           collapse(self, slot, result);
}

bool call_built_in_function(Interpreter *self, const Node *call, uint32_t slot) {
    if (text_is(call->name->text, "exit")) {
        if (!expect_arguments(self, call, slot, 1)) {
            return false;
        }
        self->status = value_exit_status(*top(self));
        return leave(self, LEAVING_PROGRAM);
    }
    const Symbol *method = symbol_of(self, text_is(call->name->text, "isType") ? "is" : "as");
    return expect_arguments(self, call, slot, 2) && call_method(self, call, method, slot + 1) &&
           collapse(self, slot, *top(self));
}

static bool convert_to_text(Interpreter *self, const Node *call, Value *value) {
    if (!(KINDS_SCALAR & 1 << value->kind)) {
        return RAISE_AT(self, call, ERROR_TYPE, "`env.set` cannot store %s",
                        kind_name(value->kind));
    }
    return at_node(self, call, runtime_text(self->runtime, *value, value));
}

/* The receiver at `slot` is the Map that holds the table. */
bool call_environment(Interpreter *self, const Node *call, uint32_t slot) {
    const Node *receiver = node_child(call, 0);
    Text method = call->name->text;
    if (receiver->kind == NODE_NAME && text_is(method, "get")) {
        return call_built_in_method(self, call, call->name, slot);
    }
    if (receiver->kind == NODE_NAME && text_is(method, "set")) {
        return expect_arguments(self, call, slot, 2) && convert_to_text(self, call, top(self)) &&
               call_built_in_method(self, call, call->name, slot);
    }
    if (text_is(receiver->name->text, "console") && text_is(method, "log")) {
        return expect_arguments(self, call, slot, 1) &&
               at_node(self, call, runtime_print(self->runtime, *top(self))) &&
               collapse(self, slot, value_null());
    }
    return RAISE_AT(self, call, ERROR_NO_METHOD, "`env` has no method `%s`", method.bytes);
}

static Value empty_value(Interpreter *self, ValueKind kind) {
    switch (kind) {
    case KIND_STRING:
        return runtime_literal(self->runtime, symbol_of(self, ""));
    case KIND_ARRAY:
        return runtime_new_array(self->runtime, NULL, 0);
    case KIND_MAP:
        return runtime_new_map(self->runtime);
    case KIND_INSTANCE:
        return runtime_new_instance(self->runtime, self->console);
    default:
        return (Value){.kind = kind};
    }
}

static bool create_of_kind(Interpreter *self, const Node *creation, ValueKind kind, uint32_t slot) {
    if (arguments_above(self, slot) == 0) {
        return collapse(self, slot, empty_value(self, kind));
    }
    if (!expect_arguments(self, creation, slot, KINDS_SCALAR & 1 << kind ? 1 : 0)) {
        return false;
    }
    return top(self)->kind == kind
               ? collapse(self, slot, *top(self))
               : RAISE_AT(self, creation, ERROR_TYPE, "`%s` takes %s, not %s",
                          creation->name->text.bytes, kind_name(kind), kind_name(top(self)->kind));
}

bool create_built_in_box(Interpreter *self, const Node *creation, uint32_t slot) {
    static const char *const names[] = {
        [KIND_NULL] = "NullBox",   [KIND_BOOL] = "BoolBox",        [KIND_INT] = "IntegerBox",
        [KIND_FLOAT] = "FloatBox", [KIND_STRING] = "StringBox",    [KIND_ARRAY] = "ArrayBox",
        [KIND_MAP] = "MapBox",     [KIND_INSTANCE] = "ConsoleBox",
    };
    for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
        if (text_is(creation->name->text, names[kind])) {
            return create_of_kind(self, creation, (ValueKind)kind, slot);
        }
    }
    return RAISE_AT(self, creation, ERROR_NO_METHOD, "there is no box `%s`",
                    creation->name->text.bytes);
}
