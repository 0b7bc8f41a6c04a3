/* ConsoleBox and `env`, as hidden boxes that a program gets only if it uses them.
 *
 * ConsoleBox's methods are uncounted functions that cannot fail. `env`'s can, so they are written
 * at the call, where an error has the caller's line; its box only holds the table. */
#include "compiler/join/lower/lowering.h"

static uint32_t add_box(Lowering *lowering, Text name, bool is_static) {
    JoinInterface *interface = &lowering->module->interface;
    VECTOR_PUSH(&interface->compilation->arena, &interface->boxes,
                (MirBox){intern(interface->compilation, name), is_static});
    return interface->boxes.count - 1;
}

static void add_console_method(Lowering *lowering, const char *name, const char *prefix) {
    JoinInterface *interface = &lowering->module->interface;
    Compilation *compilation = interface->compilation;
    Emitter *emitter = lowering->emitter;
    Span span = lowering->survey.console_use;
    const Symbol *full_name = intern(compilation, lowering_format(lowering, "ConsoleBox.%s", name));
    uint32_t function = lowering_add_function(lowering, (JoinSignature){full_name, span, 2, false});
    VECTOR_PUSH(&compilation->arena, &interface->boxes.items[lowering->console_box].methods,
                (MirMethod){intern(compilation, text_of(name)), function});

    emitter_begin(emitter, compilation, 2);
    JoinValueId text = emit_box_call(emitter, SELECTOR_TEXT, NULL, OPERANDS(ME_VALUE + 1), span);
    JoinValueId start = emit_string(emitter, intern(compilation, text_of(prefix)), span);
    JoinValueId line = emit_binary(emitter, OPERATOR_ADD, start, text, span);
    emit_extern_call(emitter, EXTERN_PRINT, OPERANDS(line), span);
    emit_ret(emitter, emit_null(emitter, span), span);
    lowering->module->functions.items[function] = emitter_finish(emitter);
}

void add_host_boxes(Lowering *lowering) {
    JoinInterface *interface = &lowering->module->interface;
    Survey *survey = &lowering->survey;
    lowering->env_box = survey->env_use.line ? add_box(lowering, TEXT("#env"), true) : NO_ID;
    lowering->console_box = NO_ID;
    if (survey->console_use.line) {
        uint32_t box = lowering->console_box = add_box(lowering, TEXT("ConsoleBox"), false);
        id_map_set(&interface->compilation->scratch, &survey->boxes,
                   interface->boxes.items[box].name->id, box);
        add_console_method(lowering, "log", "[Console LOG] ");
        add_console_method(lowering, "println", "[Console LOG] ");
        add_console_method(lowering, "warn", "[Console WARN] ");
        add_console_method(lowering, "error", "[Console ERROR] ");
    }
}

static const Symbol *table_field(const Lowering *lowering) {
    return intern(lowering->emitter->compilation, TEXT("#table"));
}

void initialise_env(Lowering *lowering) {
    if (lowering->env_box != NO_ID) {
        Emitter *emitter = lowering->emitter;
        Span span = lowering->survey.env_use;
        JoinValueId env = emit_static_instance(emitter, lowering->env_box, span);
        JoinValueId table = emit_extern_call(emitter, EXTERN_NEW_MAP, NO_OPERANDS, span);
        lower_field_write(lowering, env, table_field(lowering), table, span);
    }
}

bool is_env_call(const Node *call) {
    const Node *root = node_child(call, 0);
    if (root->kind == NODE_FIELD) {
        root = node_child(root, 0);
    }
    return root->kind == NODE_NAME && root->binding == BINDING_BUILT_IN;
}

/* `env.get(key)`, or with a second argument `env.set(key, text)`. */
static JoinValueId access_table(Lowering *lowering, Operands arguments, Span span) {
    Emitter *emitter = lowering->emitter;
    JoinValueId env = emit_static_instance(emitter, lowering->env_box, span);
    JoinValueId table = lower_field_read(lowering, env, table_field(lowering), span);
    JoinValueId key = arguments.items[0];
    if (arguments.count == 1) {
        return emit_box_call(emitter, SELECTOR_GET_INDEX, NULL, OPERANDS(table, key), span);
    }
    JoinValueId scalar = emit_cast(emitter, arguments.items[1], KINDS_SCALAR, span);
    JoinValueId text = emit_box_call(emitter, SELECTOR_TEXT, NULL, OPERANDS(scalar), span);
    emit_box_call(emitter, SELECTOR_SET_INDEX, NULL, OPERANDS(table, key, text), span);
    return emit_null(emitter, span);
}

JoinValueId lower_env_call(Lowering *lowering, const Node *node) {
    const Node *receiver = node_child(node, 0);
    Operands arguments = lower_operands(lowering, NO_ID, node, 1);
    Text name = receiver->kind == NODE_FIELD
                    ? lowering_format(lowering, "env.%s.%s", receiver->name->text.bytes,
                                      node->name->text.bytes)
                    : lowering_format(lowering, "env.%s", node->name->text.bytes);
    bool logs = text_is(name, "env.console.log");
    bool sets = text_is(name, "env.set");
    if (!logs && !sets && !text_is(name, "env.get")) {
        return emit_raise(lowering->emitter, ERROR_NO_METHOD,
                          lowering_format(lowering, "there is no %s", name.bytes), node->span);
    }
    if (arguments.count != (sets ? 2 : 1)) {
        return raise_arity(lowering, name, arguments.count, node->span);
    }
    return logs ? emit_extern_call(lowering->emitter, EXTERN_PRINT, arguments, node->span)
                : access_table(lowering, arguments, node->span);
}
