/* Making objects, and reading and writing their fields.
 *
 * A property becomes a test of the object's box at each read of a field with its name. A stored
 * field hides it, even one that holds null, so each store also sets `NAME#stored`, a field that no
 * program can spell. `once` is a property that stores its own result. */
#include "compiler/join/lower/lowering.h"
#include "compiler/support/memory.h"

static const Symbol *stored_flag(const Lowering *lowering, const Symbol *name) {
    return intern(lowering->emitter->compilation,
                  lowering_format(lowering, "%s#stored", name->text.bytes));
}

static JoinValueId get_field(Emitter *emitter, JoinValueId object, const Symbol *name, Span span) {
    return emit_box_call(emitter, SELECTOR_GET_FIELD, name, OPERANDS(object), span);
}

static void set_field(Emitter *emitter, JoinValueId object, const Symbol *name, JoinValueId value,
                      Span span) {
    emit_box_call(emitter, SELECTOR_SET_FIELD, name, OPERANDS(object, value), span);
}

static void mark_stored(Lowering *lowering, JoinValueId instance, const Symbol *name, Span span) {
    set_field(lowering->emitter, instance, stored_flag(lowering, name),
              emit_bool(lowering->emitter, true, span), span);
}

/* Jumps to `hidden` instead if a stored field hides the property. */
static JoinValueId run_property(Lowering *lowering, uint32_t routine, JoinValueId instance,
                                Label *hidden, Span span) {
    Emitter *emitter = lowering->emitter;
    const Node *property = lowering->program->routines.items[routine].node;
    JoinValueId flag = get_field(emitter, instance, stored_flag(lowering, property->name), span);
    JoinValueId unset = emit_binary(emitter, OPERATOR_EQUAL, flag, emit_null(emitter, span), span);
    jump_to_label_if(emitter, (JoinTest){unset, false, span}, hidden, NO_ID);
    JoinValueId result = emit_call(emitter, routine, OPERANDS(instance), span);
    if (property->flags & (FLAG_ONCE | FLAG_BIRTH_ONCE)) {
        set_field(emitter, instance, property->name, result, span);
        mark_stored(lowering, instance, property->name, span);
    }
    return result;
}

JoinValueId lower_field_read(Lowering *lowering, JoinValueId object, const Symbol *name,
                             Span span) {
    Emitter *emitter = lowering->emitter;
    const Survey *survey = &lowering->survey;
    uint32_t link = id_map_get(&survey->properties, name->id);
    if (link == NO_ID) {
        return get_field(emitter, object, name, span);
    }
    Label merge;
    open_label(emitter, &merge, POINT_MERGE, span);
    for (; link != NO_ID; link = survey->property_links.items[link].next) {
        uint32_t routine = survey->property_links.items[link].routine;
        MirType owner = {KINDS_INSTANCE, lowering->program->routines.items[routine].box};
        Label other;
        open_label(emitter, &other, POINT_ELSE, span);
        JoinValueId is_owner = emit_type_op(emitter, OPERATION_CHECK, object, owner, span);
        jump_to_label_if(emitter, (JoinTest){is_owner, false, span}, &other, NO_ID);
        jump_to_label(emitter, &merge, run_property(lowering, routine, object, &other, span), span);
        close_label(emitter, &other);
    }
    return close_label_with(emitter, &merge, get_field(emitter, object, name, span));
}

void lower_field_write(Lowering *lowering, JoinValueId object, const Symbol *name,
                       JoinValueId value, Span span) {
    Emitter *emitter = lowering->emitter;
    set_field(emitter, object, name, value, span);
    if (!names_property(lowering, name)) {
        return;
    }
    /* On a Map the flag would show as a key. */
    Label done;
    open_label(emitter, &done, POINT_MERGE, span);
    JoinValueId is_instance =
        emit_type_op(emitter, OPERATION_CHECK, object, (MirType){KINDS_INSTANCE, NO_ID}, span);
    jump_to_label_if(emitter, (JoinTest){is_instance, false, span}, &done, NO_ID);
    mark_stored(lowering, object, name, span);
    close_label(emitter, &done);
}

void lower_initialisation(Lowering *lowering, uint32_t box, JoinValueId instance, Span span) {
    const BoxDeclaration *declaration = &lowering->program->boxes.items[box];
    if (declaration->initialiser != NO_ID) {
        emit_call(lowering->emitter, declaration->initialiser, OPERANDS(instance), span);
    }
    for (uint32_t index = 0; index < declaration->properties.count; index++) {
        uint32_t routine = declaration->properties.items[index];
        if (lowering->program->routines.items[routine].node->flags & FLAG_BIRTH_ONCE) {
            Label done;
            open_label(lowering->emitter, &done, POINT_MERGE, span);
            run_property(lowering, routine, instance, &done, span);
            close_label(lowering->emitter, &done);
        }
    }
}

static JoinValueId emit_new_box(Emitter *emitter, uint32_t box, Span span) {
    return emit_operation(emitter, (JoinOperation){OPERATION_NEW_BOX, .span = span, .box = box});
}

JoinValueId lower_instantiation(Lowering *lowering, uint32_t box, Span span) {
    JoinValueId instance = emit_new_box(lowering->emitter, box, span);
    lower_initialisation(lowering, box, instance, span);
    return instance;
}

static uint32_t find_constructor(const Program *program, uint32_t box, uint32_t argument_count) {
    IdList constructors = program->boxes.items[box].constructors;
    for (uint32_t index = 0; index < constructors.count; index++) {
        if (program->routines.items[constructors.items[index]].parameter_count == argument_count) {
            return constructors.items[index];
        }
    }
    return NO_ID;
}

void lower_constructor_call(Lowering *lowering, uint32_t box, Operands operands, Span span) {
    uint32_t constructor = find_constructor(lowering->program, box, operands.count - 1);
    if (constructor != NO_ID) {
        emit_call(lowering->emitter, constructor, operands, span);
    } else if (operands.count > 1) {
        raise_arity(lowering, lowering->program->boxes.items[box].node->name->text,
                    operands.count - 1, span);
    }
}

static JoinValueId lower_new_user_box(Lowering *lowering, const Node *node) {
    uint32_t box = node->binding_index;
    uint32_t count = node->children.count;
    /* The first operand holds the place of the instance, which is made after the arguments. */
    Operands operands = lower_operands(lowering, ME_VALUE, node, 0);
    if (count > 0 && find_constructor(lowering->program, box, count) == NO_ID) {
        return raise_arity(lowering, node->name->text, count, node->span);
    }
    operands.items[0] = lower_instantiation(lowering, box, node->span);
    lower_constructor_call(lowering, box, operands, node->span);
    return operands.items[0];
}

/* The kind that `new NAME(x)` wraps, or null if NAME is no scalar box. */
static ValueKind scalar_box_kind(Text name) {
    static const char *const names[] = {
        [KIND_BOOL] = "BoolBox",
        [KIND_INT] = "IntegerBox",
        [KIND_FLOAT] = "FloatBox",
        [KIND_STRING] = "StringBox",
    };
    for (ValueKind kind = KIND_BOOL; kind < COUNT_OF(names); kind++) {
        if (text_is(name, names[kind])) {
            return kind;
        }
    }
    return KIND_NULL;
}

static JoinValueId new_built_in_box(Lowering *lowering, Text name, Operands arguments, Span span) {
    Emitter *emitter = lowering->emitter;
    ValueKind scalar = scalar_box_kind(name);
    if (arguments.count == 1 && scalar != KIND_NULL) {
        return emit_cast(emitter, arguments.items[0], (KindSet)(1 << scalar), span);
    }
    if (arguments.count > 0) {
        return raise_arity(lowering, name, arguments.count, span);
    }
    if (text_is(name, "ArrayBox")) {
        return emit_extern_call(emitter, EXTERN_NEW_ARRAY, NO_OPERANDS, span);
    }
    if (text_is(name, "MapBox")) {
        return emit_extern_call(emitter, EXTERN_NEW_MAP, NO_OPERANDS, span);
    }
    if (text_is(name, "ConsoleBox")) {
        return emit_new_box(emitter, lowering->console_box, span);
    }
    if (scalar == KIND_STRING) {
        return emit_string(emitter, intern(emitter->compilation, TEXT("")), span);
    }
    return emit_const(emitter, (MirConstant){scalar, .integer = 0}, span);
}

JoinValueId lower_new(Lowering *lowering, const Node *node) {
    if (node->binding == BINDING_BOX) {
        return lower_new_user_box(lowering, node);
    }
    Operands arguments = lower_operands(lowering, NO_ID, node, 0);
    if (node->binding == BINDING_BUILT_IN) {
        return new_built_in_box(lowering, node->name->text, arguments, node->span);
    }
    return emit_raise(lowering->emitter, ERROR_NO_METHOD,
                      lowering_format(lowering, "there is no box %s", node->name->text.bytes),
                      node->span);
}
