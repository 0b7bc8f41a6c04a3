/* The expression nodes of Program JSON, in both spellings. */
#include "compiler/support/memory.h"
#include "compiler/syntax/json/reader.h"

static Node *with_member(Reader *reader, Node *parent, const Place *place, const char *key) {
    return with(reader, parent, read_expression(reader, member_of(place, key)));
}

static Node *with_arguments(Reader *reader, Node *call, const Place *place) {
    Place arguments = either_member(place, "args", "arguments");
    for (size_t index = 0, count = read_length(reader, &arguments, true); index < count; index++) {
        with(reader, call, read_expression(reader, element_of(&arguments, index)));
    }
    return call;
}

static Node *read_literal(Reader *reader, const Place *place, NodeKind kind) {
    Place value = member_of(place, "value");
    Node *literal = literal_from_json(reader->compilation, value.value ? value.value : json_null());
    if (kind == NODE_FLOAT && literal->kind == NODE_INT) {
        *literal = (Node){.kind = NODE_FLOAT, .real = json_number_value(value.value)};
    }
    if (literal->kind != kind) {
        reject_place(reader, &value, "expected a value of type %s", node_kind_name(kind));
    }
    return literal;
}

static Node *read_variable(Reader *reader, const Place *place) {
    Text name = read_text(reader, member_of(place, "name"));
    return reader->has_receiver && text_is(name, "me")
               ? make(reader, NODE_ME, NULL)
               : use_variable(reader, spellable_name(reader, name));
}

static Node *read_binary(Reader *reader, const Place *place) {
    Place operation = member_of(place, "op");
    Text spelling = read_text(reader, operation);
    Node *node = make(reader,
                      text_is(spelling, "&&")   ? NODE_AND
                      : text_is(spelling, "||") ? NODE_OR
                                                : NODE_BINARY,
                      NULL);
    while (node->kind == NODE_BINARY && !text_is(spelling, operator_spelling(node->operation))) {
        if (++node->operation == OPERATOR_COUNT) {
            reject_place(reader, &operation, "unknown operator `%.*s`", TEXT_ARGUMENTS(spelling));
            break;
        }
    }
    return with_member(reader, with_member(reader, node, place, "lhs"), place, "rhs");
}

static Node *read_unary(Reader *reader, const Place *place) {
    Place operation = member_of(place, "op");
    Text spelling = read_text(reader, operation);
    bool negates = text_is(spelling, "-");
    if (!negates && !text_is(spelling, "not") && !text_is(spelling, "!")) {
        reject_place(reader, &operation, "expected `not` or `-`");
    }
    return with_member(reader, make(reader, negates ? NODE_NEGATE : NODE_NOT, NULL), place,
                       "operand");
}

/* `{ local map = %{}  map.set(key, value) ...  map }`, as a literal's keys must be strings. */
static Node *build_map_by_steps(Reader *reader, NodeList arguments) {
    Compilation *compilation = reader->compilation;
    const Symbol *name = spellable_name(reader, TEXT("map.of"));
    Node *block =
        node_wrap(compilation, NODE_BLOCK_VALUE,
                  with(reader, make(reader, NODE_LOCAL, name), make(reader, NODE_MAP, NULL)));
    for (uint32_t index = 0; index < arguments.count; index += 2) {
        Node *call = make(reader, NODE_METHOD_CALL, intern(compilation, TEXT("set")));
        with(reader, call, make(reader, NODE_NAME, name));
        with(reader, with(reader, call, arguments.items[index]), arguments.items[index + 1]);
        with(reader, block, node_wrap(compilation, NODE_EXPRESSION, call));
    }
    return with(reader, block,
                node_wrap(compilation, NODE_EXPRESSION, make(reader, NODE_NAME, name)));
}

/* `map.of` takes keys and values in turn. */
static Node *read_map(Reader *reader, const Place *place) {
    NodeList arguments = with_arguments(reader, make(reader, NODE_ARRAY, NULL), place)->children;
    Node *map = make(reader, NODE_MAP, NULL);
    if (arguments.count % 2) {
        reject_place(reader, place, "`map.of` takes pairs of a key and a value");
        return map;
    }
    for (uint32_t index = 0; index < arguments.count; index += 2) {
        const Node *key = arguments.items[index];
        if (key->kind != NODE_STRING) {
            return build_map_by_steps(reader, arguments);
        }
        with(reader, map,
             with(reader, make(reader, NODE_MAP_ENTRY, key->name), arguments.items[index + 1]));
    }
    return map;
}

/* `a.b.f` calls the method `f` of the field `b` of `a`. */
static Node *read_dotted_call(Reader *reader, const Place *place, Text name) {
    if (text_is(name, "array.of")) {
        return with_arguments(reader, make(reader, NODE_ARRAY, NULL), place);
    }
    if (text_is(name, "map.of")) {
        return read_map(reader, place);
    }
    Text part = TEXT("");
    name = text_is(name, "print") ? TEXT("env.console.log") : name;
    text_next_piece(&name, '.', &part);
    Node *call = make(reader, name.length ? NODE_NAME : NODE_CALL, spellable_name(reader, part));
    while (text_next_piece(&name, '.', &part)) {
        NodeKind kind = name.length ? NODE_FIELD : NODE_METHOD_CALL;
        call = with(reader, make(reader, kind, spellable_name(reader, part)), call);
    }
    return with_arguments(reader, call, place);
}

static Node *read_call(Reader *reader, const Place *place) {
    return read_dotted_call(reader, place, read_text(reader, either_member(place, "name", "func")));
}

static Node *read_extern(Reader *reader, const Place *place) {
    Text interface = read_text(reader, member_of(place, "iface"));
    Text method = read_text(reader, member_of(place, "method"));
    return read_dotted_call(reader, place,
                            text_format(&reader->compilation->scratch, "%.*s.%.*s",
                                        TEXT_ARGUMENTS(interface), TEXT_ARGUMENTS(method)));
}

static Node *read_method_call(Reader *reader, const Place *place) {
    Node *call = make(reader, NODE_METHOD_CALL, read_name(reader, member_of(place, "method")));
    with(reader, call, read_expression(reader, either_member(place, "recv", "receiver")));
    return with_arguments(reader, call, place);
}

static Node *read_field(Reader *reader, const Place *place) {
    Node *field = make(reader, NODE_FIELD, read_name(reader, member_of(place, "field")));
    return with(reader, field, read_expression(reader, either_member(place, "recv", "object")));
}

static Node *read_new(Reader *reader, const Place *place) {
    const Symbol *box = read_name(reader, either_member(place, "class", "box_name"));
    return with_arguments(reader, make(reader, NODE_NEW, box), place);
}

static Node *read_ternary(Reader *reader, const Place *place) {
    Node *node = with_member(reader, make(reader, NODE_TERNARY, NULL), place, "cond");
    return with_member(reader, with_member(reader, node, place, "then"), place, "else");
}

/* A label is the text of a literal, whose kind is lost, so it matches the string and the literal.
 */
static Node *read_label(Reader *reader, Place place) {
    Text label = read_text(reader, place);
    Node *pattern = with(reader, make(reader, NODE_PATTERN, NULL),
                         make(reader, NODE_STRING, intern(reader->compilation, label)));
    Text spelling = text_is(label, "void") ? TEXT("null") : label;
    bool may_be_literal = !text_starts_with(label, TEXT("-")) && !text_contains(label, TEXT(" "));
    json_t *value = json_loadb(spelling.bytes, spelling.length, JSON_DECODE_ANY, NULL);
    if (may_be_literal &&
        (json_is_number(value) || json_is_boolean(value) || json_is_null(value))) {
        with(reader, pattern, literal_from_json(reader->compilation, value));
    }
    json_decref(value);
    return pattern;
}

static Node *read_match(Reader *reader, const Place *place) {
    Compilation *compilation = reader->compilation;
    Node *match = with_member(reader, make(reader, NODE_MATCH, NULL), place, "scrutinee");
    Place arms = member_of(place, "arms");
    for (size_t index = 0, count = read_length(reader, &arms, false); index < count; index++) {
        Place arm = element_of(&arms, index);
        Node *pattern = read_label(reader, member_of(&arm, "label"));
        with(reader, match,
             with_member(reader, node_wrap(compilation, NODE_ARM, pattern), &arm, "expr"));
    }
    Node *otherwise = node_wrap(compilation, NODE_ARM, make(reader, NODE_PATTERN, NULL));
    return with(reader, match, with_member(reader, otherwise, place, "else"));
}

static Node *read_block_value(Reader *reader, const Place *place) {
    Place tail = member_of(place, "tail");
    return read_block(reader, NODE_BLOCK_VALUE, member_of(place, "prelude"), &tail);
}

static const struct {
    const char *type;
    Node *(*read)(Reader *reader, const Place *place);
    NodeKind literal; /* when there is no `read` */
} expression_types[] = {
    {"Var", read_variable},
    {"Int", NULL, NODE_INT},
    {"Float", NULL, NODE_FLOAT},
    {"Str", NULL, NODE_STRING},
    {"String", NULL, NODE_STRING},
    {"Bool", NULL, NODE_BOOL},
    {"Null", NULL, NODE_NULL},
    {"Binary", read_binary},
    {"Compare", read_binary},
    {"Logical", read_binary},
    {"Unary", read_unary},
    {"Call", read_call},
    {"Extern", read_extern},
    {"Method", read_method_call},
    {"MethodCall", read_method_call},
    {"Field", read_field},
    {"New", read_new},
    {"NewBox", read_new},
    {"Ternary", read_ternary},
    {"Match", read_match},
    {"BlockExpr", read_block_value},
};

Node *read_expression(Reader *reader, Place place) {
    if (!json_is_object(place.value)) {
        reject_place(reader, &place, "expected a node, which is an object with a `type`");
    }
    Place type_place = member_of(&place, "type");
    Text type = read_text(reader, type_place);
    for (size_t index = 0; index < COUNT_OF(expression_types); index++) {
        if (text_is(type, expression_types[index].type)) {
            return expression_types[index].read
                       ? expression_types[index].read(reader, &place)
                       : read_literal(reader, &place, expression_types[index].literal);
        }
    }
    reject_place(reader, &type_place, "a node of type `%.*s` is unsupported here",
                 TEXT_ARGUMENTS(type));
    return make(reader, NODE_NULL, NULL);
}
