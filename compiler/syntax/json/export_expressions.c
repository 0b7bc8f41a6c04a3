/* Expressions in the Stage-1 form. */
#include <float.h>
#include <math.h>

#include "compiler/syntax/json/exporter.h"

json_t *export_null(void) {
    return json_pack("{ss}", "type", "Null");
}

json_t *export_bool(bool truth) {
    return json_pack("{ss sb}", "type", "Bool", "value", truth);
}

json_t *export_integer(int64_t value) {
    return json_pack("{ss sI}", "type", "Int", "value", (json_int_t)value);
}

static json_t *real(double value) {
    return json_pack("{ss sf}", "type", "Float", "value", value);
}

static json_t *string(Text value) {
    return json_pack("{ss so}", "type", "Str", "value", json_from_text(value));
}

json_t *export_variable(const Symbol *name) {
    return json_pack("{ss ss}", "type", "Var", "name", name->text.bytes);
}

static json_t *infix(const char *type, const char *spelling, json_t *left, json_t *right) {
    return json_pack("{ss ss so so}", "type", type, "op", spelling, "lhs", left, "rhs", right);
}

json_t *export_operation(Operator operation, json_t *left, json_t *right) {
    return infix(operator_compares(operation) ? "Compare" : "Binary", operator_spelling(operation),
                 left, right);
}

static json_t *ternary(json_t *condition, json_t *then, json_t *otherwise) {
    return json_pack("{ss so so so}", "type", "Ternary", "cond", condition, "then", then, "else",
                     otherwise);
}

static json_t *call(const char *name, json_t *arguments) {
    return json_pack("{ss ss so}", "type", "Call", "name", name, "args", arguments);
}

static json_t *method_call(json_t *receiver, const char *method, json_t *arguments) {
    return json_pack("{ss so ss so}", "type", "Method", "recv", receiver, "method", method, "args",
                     arguments);
}

static json_t *block_value(json_t *prelude, json_t *value) {
    return json_pack("{ss so so}", "type", "BlockExpr", "prelude", prelude, "tail",
                     export_discard(value));
}

/* `{ name = value; result }` */
static json_t *let(const Symbol *name, json_t *value, json_t *result) {
    return block_value(json_pack("[o]", export_assignment(name, value)), result);
}

static json_t *child(Exporter *exporter, const Node *node, uint32_t index) {
    return export_expression(exporter, node_child(node, index));
}

static json_t *children(Exporter *exporter, const Node *node, uint32_t first) {
    json_t *list = json_array();
    for (uint32_t index = first; index < node->children.count; index++) {
        if (node->kind == NODE_MAP) {
            json_array_append_new(list, string(node_child(node, index)->name->text));
            json_array_append_new(list, child(exporter, node_child(node, index), 0));
        } else {
            json_array_append_new(list, child(exporter, node, index));
        }
    }
    return list;
}

static bool has_name(const Exporter *exporter, const IdMap *names, Text name) {
    return id_map_get(names, intern(exporter->compilation, name)->id) != NO_ID;
}

/* `is` is the format's only test of a kind, so no box may have its own. */
static json_t *type_test(Exporter *exporter, const Node *site, const Symbol *subject, Text type) {
    if (has_name(exporter, &exporter->method_names, TEXT("is"))) {
        return refuse_construct(
            exporter, site, "prefix `-`, indexing or a type pattern beside a method named `is`");
    }
    return method_call(export_variable(subject), "is", json_pack("[o]", string(type)));
}

/* The object of `place` if it is an Array or a Map, and else null, on which any call is `type`. */
static json_t *indexed_object(Exporter *exporter, const Node *place) {
    if (has_name(exporter, &exporter->box_names, TEXT("ArrayBox")) ||
        has_name(exporter, &exporter->box_names, TEXT("MapBox"))) {
        return refuse_construct(exporter, place,
                                "indexing beside a box named `ArrayBox` or `MapBox`");
    }
    const Symbol *name = temporary(exporter);
    json_t *fits = infix("Logical", "||", type_test(exporter, place, name, TEXT("ArrayBox")),
                         type_test(exporter, place, name, TEXT("MapBox")));
    return let(name, child(exporter, place, 0),
               ternary(fits, export_variable(name), export_null()));
}

static json_t *export_element(Exporter *exporter, const Node *place) {
    json_t *object = indexed_object(exporter, place);
    return method_call(object, "get", children(exporter, place, 1));
}

json_t *export_element_store(Exporter *exporter, const Node *node) {
    const Node *place = node_child(node, 0);
    const Symbol *object_name = temporary(exporter);
    const Symbol *index_name = temporary(exporter);
    json_t *object = indexed_object(exporter, place);
    json_t *index = child(exporter, place, 1);
    json_t *value = child(exporter, node, 1);
    if (node->kind == NODE_UPDATE) {
        json_t *old = method_call(export_variable(object_name), "get",
                                  json_pack("[o]", export_variable(index_name)));
        value = export_operation(node->operation, old, value);
    }
    json_t *store = method_call(export_variable(object_name), "set",
                                json_pack("[oo]", export_variable(index_name), value));
    return let(object_name, object, let(index_name, index, store));
}

/* JSON has no infinity and no NaN, so they are computed. */
static json_t *export_float(double value) {
    if (isnan(value)) {
        return export_operation(OPERATOR_REMAINDER, real(0), real(0));
    }
    return isinf(value)
               ? export_operation(OPERATOR_MULTIPLY, real(copysign(DBL_MAX, value)), real(2))
               : real(value);
}

/* `subject == null ? if_null : otherwise` */
static json_t *test_null(const Symbol *subject, json_t *if_null, json_t *otherwise) {
    return ternary(export_operation(OPERATOR_EQUAL, export_variable(subject), export_null()),
                   if_null, otherwise);
}

/* `0 - x` is wrong for a Float, and `x * -1.0` for an Int. */
static json_t *export_negation(Exporter *exporter, const Node *node) {
    const Node *operand = node_child(node, 0);
    if (operand->kind == NODE_INT) {
        return export_integer((int64_t)(0 - (uint64_t)operand->integer));
    }
    if (operand->kind == NODE_FLOAT) {
        return export_float(-operand->real);
    }
    const Symbol *name = temporary(exporter);
    json_t *is_float = type_test(exporter, node, name, TEXT("Float"));
    return let(
        name, export_expression(exporter, operand),
        ternary(is_float, export_operation(OPERATOR_MULTIPLY, export_variable(name), real(-1)),
                export_operation(OPERATOR_SUBTRACT, export_integer(0), export_variable(name))));
}

static json_t *export_binary(Exporter *exporter, const Node *node) {
    json_t *left = child(exporter, node, 0);
    if (node->kind == NODE_COALESCE) {
        const Symbol *name = temporary(exporter);
        return let(name, left, test_null(name, child(exporter, node, 1), export_variable(name)));
    }
    json_t *right = child(exporter, node, 1);
    return node->kind == NODE_BINARY
               ? export_operation(node->operation, left, right)
               : infix("Logical", node->kind == NODE_AND ? "&&" : "||", left, right);
}

static json_t *export_ternary(Exporter *exporter, const Node *node) {
    json_t *condition = child(exporter, node, 0);
    json_t *then = child(exporter, node, 1);
    return ternary(condition, then, child(exporter, node, 2));
}

static json_t *export_name(Exporter *exporter, const Node *node) {
    return export_variable(node->binding == BINDING_VARIABLE ? variable_of(exporter, node)
                                                             : node->name);
}

/* The entry is written as `Main.main`, whichever box it is in. */
static json_t *export_me(const Exporter *exporter) {
    const Program *program = exporter->program;
    const Symbol *box = owner_of(exporter, exporter->routine->box);
    bool moved = exporter->routine == &program->routines.items[program->entry] &&
                 !text_is(box->text, "Main");
    return export_variable(moved ? box : intern(exporter->compilation, TEXT("me")));
}

static json_t *export_static_call(Exporter *exporter, const Symbol *box, const Node *node,
                                  uint32_t first) {
    Text name =
        text_format(&exporter->compilation->scratch, "%s.%s", box->text.bytes, name_of(node));
    return call(name.bytes, children(exporter, node, first));
}

static json_t *creation(const char *box, json_t *arguments) {
    return json_pack("{ss ss so}", "type", "New", "class", box, "args", arguments);
}

/* The arguments, then `no-method`. The box's own name would not do: a reader may take it for a
 * static box, and adds `Main`. */
static json_t *call_of_nothing(Exporter *exporter, const Node *node, uint32_t first) {
    const Symbol *box = fresh_name(exporter->compilation, TEXT("Unknown"));
    return creation(box->text.bytes, children(exporter, node, first));
}

static json_t *export_bare_call(Exporter *exporter, const Node *node) {
    if (node->binding == BINDING_ROUTINE) {
        uint32_t box = exporter->program->routines.items[node->binding_index].box;
        return export_static_call(exporter, owner_of(exporter, box), node, 0);
    }
    if (has_name(exporter, &exporter->method_names, node->name->text)) {
        return refuse_construct(exporter, node, "a built-in function beside a method of its name");
    }
    return call(name_of(node), children(exporter, node, 0));
}

static json_t *member_of_object(Exporter *exporter, const Node *node, json_t *object) {
    return node->kind == NODE_FIELD
               ? json_pack("{ss so ss}", "type", "Field", "recv", object, "field", name_of(node))
               : method_call(object, name_of(node), children(exporter, node, 1));
}

/* `env` and `env.x` are no values, and so never null. */
static bool is_environment(const Node *node) {
    const Node *root = node->kind == NODE_FIELD ? node_child(node, 0) : node;
    return root->kind == NODE_NAME && root->binding == BINDING_BUILT_IN;
}

/* A field or a method call, with `.` or `?.`. */
static json_t *export_member(Exporter *exporter, const Node *node) {
    json_t *object = child(exporter, node, 0);
    if (!(node->flags & FLAG_OPTIONAL) || is_environment(node_child(node, 0))) {
        return member_of_object(exporter, node, object);
    }
    const Symbol *name = temporary(exporter);
    return let(
        name, object,
        test_null(name, export_null(), member_of_object(exporter, node, export_variable(name))));
}

static json_t *export_call(Exporter *exporter, const Node *node) {
    if (text_is(node->name->text, "main")) {
        return refuse_construct(exporter, node, "a call of `main`");
    }
    if (node->kind == NODE_CALL) {
        return export_bare_call(exporter, node);
    }
    const Node *receiver = node_child(node, 0);
    if (receiver->kind == NODE_NAME && receiver->binding == BINDING_NONE) {
        return call_of_nothing(exporter, node, 1);
    }
    if (receiver->kind == NODE_NAME && receiver->binding == BINDING_BOX) {
        return export_static_call(exporter, receiver->name, node, 1);
    }
    return export_member(exporter, node);
}

static json_t *export_new(Exporter *exporter, const Node *node) {
    return node->binding == BINDING_NONE && text_is(node->name->text, "Main")
               ? call_of_nothing(exporter, node, 0)
               : creation(name_of(node), children(exporter, node, 0));
}

static json_t *export_block_value(Exporter *exporter, const Node *block) {
    uint32_t count = block->children.count;
    bool has_value = count && node_child(block, count - 1)->kind == NODE_EXPRESSION;
    json_t *prelude = export_statements(exporter, block, count - has_value);
    return block_value(prelude, has_value ? child(exporter, node_child(block, count - 1), 0)
                                          : export_null());
}

static json_t *export_arm_test(Exporter *exporter, const Node *arm, const Symbol *subject) {
    const Node *pattern = node_child(arm, 0);
    if (pattern->children.count > JSON_PARSER_MAX_DEPTH) {
        return refuse_construct(exporter, pattern, JSON_TOO_DEEP);
    }
    bool tests_type = pattern->kind == NODE_TYPE_PATTERN;
    json_t *test = tests_type ? type_test(exporter, pattern, subject, pattern->name->text) : NULL;
    for (uint32_t index = 0; !tests_type && index < pattern->children.count; index++) {
        json_t *equal = export_operation(OPERATOR_EQUAL, export_variable(subject),
                                         child(exporter, pattern, index));
        test = test ? infix("Logical", "||", test, equal) : equal;
    }
    test = test ? test : export_bool(true);
    return arm->children.count > 2 ? infix("Logical", "&&", test, child(exporter, arm, 2)) : test;
}

/* A `Match` node would confuse 2 with "2", so this is a chain of `Ternary`. */
static json_t *export_match(Exporter *exporter, const Node *match) {
    if (match->children.count > JSON_PARSER_MAX_DEPTH) {
        return refuse_construct(exporter, match, JSON_TOO_DEEP);
    }
    const Symbol *subject = temporary(exporter);
    json_t *result = child(exporter, VECTOR_LAST(&match->children), 1);
    for (uint32_t index = match->children.count - 2; index > 0; index--) {
        const Node *arm = node_child(match, index);
        json_t *test = export_arm_test(exporter, arm, subject);
        result = ternary(test, child(exporter, arm, 1), result);
        const Node *pattern = node_child(arm, 0);
        if (pattern->kind == NODE_TYPE_PATTERN && pattern->children.count) {
            result = let(variable_of(exporter, node_child(pattern, 0)), export_variable(subject),
                         result);
        }
    }
    return let(subject, child(exporter, match, 0), result);
}

json_t *export_expression(Exporter *exporter, const Node *node) {
    switch (node->kind) {
    case NODE_NULL:
        return export_null();
    case NODE_BOOL:
        return export_bool(node->integer);
    case NODE_INT:
        return export_integer(node->integer);
    case NODE_FLOAT:
        return export_float(node->real);
    case NODE_STRING:
        return string(node->name->text);
    case NODE_ME:
        return export_me(exporter);
    case NODE_NAME:
        return export_name(exporter, node);
    case NODE_NEGATE:
        return export_negation(exporter, node);
    case NODE_NOT:
        return ternary(child(exporter, node, 0), export_bool(false), export_bool(true));
    case NODE_COMPLEMENT:
        return export_operation(OPERATOR_BIT_XOR, child(exporter, node, 0), export_integer(-1));
    case NODE_BINARY:
    case NODE_AND:
    case NODE_OR:
    case NODE_COALESCE:
        return export_binary(exporter, node);
    case NODE_TERNARY:
        return export_ternary(exporter, node);
    case NODE_FIELD:
        return export_member(exporter, node);
    case NODE_METHOD_CALL:
    case NODE_CALL:
        return export_call(exporter, node);
    case NODE_NEW:
        return export_new(exporter, node);
    case NODE_ARRAY:
    case NODE_MAP:
        return call(node->kind == NODE_MAP ? "map.of" : "array.of", children(exporter, node, 0));
    case NODE_BLOCK_VALUE:
        return export_block_value(exporter, node);
    case NODE_ASSIGN_VALUE:
        return let(variable_of(exporter, node_child(node, 0)), child(exporter, node, 1),
                   child(exporter, node, 0));
    case NODE_MATCH:
        return export_match(exporter, node);
    case NODE_INDEX:
        return export_element(exporter, node);
    default:
        return refuse_construct(exporter, node, node->kind == NODE_AWAIT ? "`await`" : "`from`");
    }
}
