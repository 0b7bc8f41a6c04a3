/* Calls. One whose callee is known becomes a direct Call, or the error that it would raise. */
#include "compiler/join/lower/lowering.h"
#include "compiler/runtime/builtins.h"

JoinValueId raise_arity(Lowering *lowering, Text callee, uint32_t given, Span span) {
    return emit_raise(lowering->emitter, ERROR_ARITY,
                      lowering_format(lowering, "%.*s does not take %u argument%s",
                                      TEXT_ARGUMENTS(callee), given, given == 1 ? "" : "s"),
                      span);
}

static JoinValueId call_routine(Lowering *lowering, uint32_t routine, Operands operands,
                                Span span) {
    const JoinSignature *callee = &lowering->module->interface.signatures.items[routine];
    if (callee->parameter_count != operands.count) {
        bool has_me = lowering->program->routines.items[routine].box != NO_ID;
        return raise_arity(lowering, callee->name->text, operands.count - has_me, span);
    }
    return emit_call(lowering->emitter, routine, operands, span);
}

JoinValueId lower_type_test(Lowering *lowering, JoinValueId value, const Symbol *type, bool casts,
                            Span span) {
    MirType tested = {kinds_named(type->text), id_map_get(&lowering->survey.boxes, type->id)};
    if (tested.box != NO_ID) {
        tested.kinds |= KINDS_INSTANCE;
    }
    if (tested.kinds != 0) {
        return emit_type_op(lowering->emitter, casts ? OPERATION_CAST : OPERATION_CHECK, value,
                            tested, span);
    }
    if (casts) {
        return emit_raise(lowering->emitter, ERROR_TYPE,
                          lowering_format(lowering, "no value is a %s", type->text.bytes), span);
    }
    return emit_bool(lowering->emitter, false, span);
}

/* `value.is(name)` or `value.as(name)`, where `name` is still to be evaluated. */
static JoinValueId lower_type_method(Lowering *lowering, JoinValueId value, const Node *name,
                                     bool casts, Span span) {
    bool is_overridden = casts ? lowering->survey.overrides_as : lowering->survey.overrides_is;
    if (name->kind == NODE_STRING && !is_overridden) {
        return lower_type_test(lowering, value, name->name, casts, span);
    }
    JoinValueId argument = lower_expression(lowering, name);
    const Symbol *method = intern(lowering->emitter->compilation, text_of(casts ? "as" : "is"));
    return emit_box_call(lowering->emitter, SELECTOR_METHOD, method, OPERANDS(value, argument),
                         span);
}

static JoinValueId lower_built_in_call(Lowering *lowering, const Node *node) {
    bool exits = text_is(node->name->text, "exit");
    if (!exits && node->children.count == 2) {
        JoinValueId value = lower_expression(lowering, node_child(node, 0));
        return lower_type_method(lowering, value, node_child(node, 1),
                                 text_is(node->name->text, "asType"), node->span);
    }
    Operands operands = lower_operands(lowering, NO_ID, node, 0);
    if (exits && operands.count == 1) {
        return emit_extern_call(lowering->emitter, EXTERN_EXIT, operands, node->span);
    }
    return raise_arity(lowering, node->name->text, operands.count, node->span);
}

JoinValueId lower_call(Lowering *lowering, const Node *node) {
    if (node->binding == BINDING_BUILT_IN) {
        return lower_built_in_call(lowering, node);
    }
    const Routine *routines = lowering->program->routines.items;
    JoinValueId receiver = NO_ID;
    if (routines[node->binding_index].box != NO_ID) {
        receiver =
            emit_static_instance(lowering->emitter, routines[lowering->routine].box, node->span);
    }
    return call_routine(lowering, node->binding_index, lower_operands(lowering, receiver, node, 0),
                        node->span);
}

JoinValueId lower_from_call(Lowering *lowering, const Node *node) {
    Operands operands = lower_operands(lowering, ME_VALUE, node, 0);
    if (node->binding == BINDING_ROUTINE) {
        return call_routine(lowering, node->binding_index, operands, node->span);
    }
    if (node->binding == BINDING_BOX) {
        lower_constructor_call(lowering, node->binding_index, operands, node->span);
        return emit_null(lowering->emitter, node->span);
    }
    return emit_raise(lowering->emitter, ERROR_NO_METHOD,
                      lowering_format(lowering, "%s has no method %s", node->parent->text.bytes,
                                      node->name->text.bytes),
                      node->span);
}

/* The box of which `receiver` is certainly an instance, or NO_ID. */
static uint32_t evident_box(const Lowering *lowering, const Node *receiver) {
    if (receiver->kind == NODE_ME && !lowering->survey.has_foreign_me[lowering->routine]) {
        return lowering->program->routines.items[lowering->routine].box;
    }
    bool names_box = receiver->kind == NODE_NAME || receiver->kind == NODE_NEW;
    return names_box && receiver->binding == BINDING_BOX ? receiver->binding_index : NO_ID;
}

JoinValueId lower_method_call(Lowering *lowering, const Node *node, JoinValueId receiver) {
    uint32_t box = evident_box(lowering, node_child(node, 0));
    uint32_t method = box == NO_ID ? NO_ID : method_in_table(lowering, box, node->name);
    if (method != NO_ID) {
        return call_routine(lowering, method, lower_operands(lowering, receiver, node, 1),
                            node->span);
    }
    bool casts = text_is(node->name->text, "as");
    if (node->children.count == 2 && (casts || text_is(node->name->text, "is"))) {
        return lower_type_method(lowering, receiver, node_child(node, 1), casts, node->span);
    }
    return emit_box_call(lowering->emitter, SELECTOR_METHOD, node->name,
                         lower_operands(lowering, receiver, node, 1), node->span);
}
