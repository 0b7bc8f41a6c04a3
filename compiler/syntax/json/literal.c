#include "compiler/syntax/json/literal.h"

Node *literal_from_json(Compilation *compilation, json_t *value) {
    static const NodeKind kinds[] = {
        [JSON_OBJECT] = NODE_MAP,  [JSON_ARRAY] = NODE_ARRAY, [JSON_STRING] = NODE_STRING,
        [JSON_INTEGER] = NODE_INT, [JSON_REAL] = NODE_FLOAT,  [JSON_TRUE] = NODE_BOOL,
        [JSON_FALSE] = NODE_BOOL,  [JSON_NULL] = NODE_NULL,
    };
    Node *node = node_new(compilation, kinds[json_typeof(value)], (Span){0});
    if (json_is_string(value)) {
        node->name = intern(compilation, json_text(value));
    } else if (json_is_real(value)) {
        node->real = json_real_value(value);
    } else {
        node->integer = json_is_true(value) ? 1 : json_integer_value(value);
    }
    /* Jansson iterates nothing over a value of another type. */
    for (size_t index = 0; index < json_array_size(value); index++) {
        node_add(compilation, node, literal_from_json(compilation, json_array_get(value, index)));
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        Node *entry = node_wrap(compilation, NODE_MAP_ENTRY,
                                literal_from_json(compilation, json_object_iter_value(at)));
        entry->name = intern(compilation, text_of(json_object_iter_key(at)));
        node_add(compilation, node, entry);
    }
    return node;
}
