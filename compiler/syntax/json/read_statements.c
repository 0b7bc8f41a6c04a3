/* The statement nodes of Program JSON. A `Local` declares its name unless that is visible, and then
 * assigns it. A variable that is used after its block has ended is declared at the top instead. */
#include "compiler/syntax/json/reader.h"

static VariableState state_of(const Reader *reader, const Symbol *name) {
    uint32_t state = id_map_get(&reader->variables, name->id);
    return state == NO_ID ? VARIABLE_UNKNOWN : (VariableState)state;
}

static void set_state(Reader *reader, const Symbol *name, VariableState state) {
    id_map_set(&reader->compilation->scratch, &reader->variables, name->id, state);
}

Node *use_variable(Reader *reader, const Symbol *name) {
    if (state_of(reader, name) == VARIABLE_ENDED) {
        set_state(reader, name, VARIABLE_HOISTED);
    }
    return make(reader, NODE_NAME, name);
}

static void turn_into_assignment(Reader *reader, Node *local) {
    VECTOR_INSERT(&reader->compilation->arena, &local->children, 0,
                  make(reader, NODE_NAME, local->name));
    local->kind = NODE_ASSIGN;
    local->name = NULL;
}

static Node *read_local(Reader *reader, const Place *place) {
    Node *local =
        make(reader, NODE_LOCAL, read_name(reader, either_member(place, "name", "target")));
    with(reader, local, read_expression(reader, member_of(place, "expr")));
    VariableState state = state_of(reader, local->name);
    if (state == VARIABLE_VISIBLE || state == VARIABLE_HOISTED) {
        turn_into_assignment(reader, local);
    } else {
        set_state(reader, local->name, VARIABLE_VISIBLE);
        VECTOR_PUSH(&reader->compilation->scratch, &reader->declarations, local);
        VECTOR_PUSH(&reader->compilation->scratch, &reader->visible, local);
    }
    return local;
}

static Node *with_block(Reader *reader, Node *parent, const Place *place, const char *key) {
    return with(reader, parent, read_block(reader, NODE_BLOCK, member_of(place, key), NULL));
}

static Node *read_if(Reader *reader, const Place *place) {
    Node *node =
        node_wrap(reader->compilation, NODE_IF, read_expression(reader, member_of(place, "cond")));
    with_block(reader, node, place, "then");
    Place otherwise = member_of(place, "else");
    return read_length(reader, &otherwise, true) ? with_block(reader, node, place, "else") : node;
}

static Node *read_loop(Reader *reader, const Place *place) {
    Node *condition = read_expression(reader, member_of(place, "cond"));
    return with(reader, with_block(reader, make(reader, NODE_LOOP, NULL), place, "body"),
                condition);
}

static Node *read_try(Reader *reader, const Place *place) {
    Place catches = member_of(place, "catches");
    Place cleanup = member_of(place, "finally");
    if (read_length(reader, &catches, true)) {
        reject_place(reader, &catches, "`catch` is unsupported");
    }
    Node *node = with_block(reader, make(reader, NODE_CLEANUP, NULL), place, "try");
    return is_present(&cleanup) ? with_block(reader, node, place, "finally") : node_child(node, 0);
}

static bool is_print(const Node *call) {
    const Node *receiver = call->kind == NODE_METHOD_CALL ? node_child(call, 0) : NULL;
    return receiver && call->children.count == 2 && text_is(call->name->text, "log") &&
           receiver->kind == NODE_FIELD && text_is(receiver->name->text, "console") &&
           node_child(receiver, 0)->kind == NODE_NAME &&
           text_is(node_child(receiver, 0)->name->text, "env");
}

static Node *read_expression_statement(Reader *reader, Place place) {
    Node *value = read_expression(reader, place);
    return is_print(value) ? node_wrap(reader->compilation, NODE_PRINT, node_child(value, 1))
                           : node_wrap(reader->compilation, NODE_EXPRESSION, value);
}

static Node *read_single_statement(Reader *reader, const Place *place, Text type) {
    Place value = member_of(place, "expr");
    if (text_is(type, "Local") || text_is(type, "Assignment")) {
        return read_local(reader, place);
    }
    if (text_is(type, "Return")) {
        Node *node = make(reader, NODE_RETURN, NULL);
        return is_present(&value) ? with(reader, node, read_expression(reader, value)) : node;
    }
    if (text_is(type, "Print")) {
        return node_wrap(reader->compilation, NODE_PRINT, read_expression(reader, value));
    }
    if (text_is(type, "Break") || text_is(type, "Continue")) {
        return make(reader, text_is(type, "Break") ? NODE_BREAK : NODE_CONTINUE, NULL);
    }
    if (text_is(type, "If")) {
        return read_if(reader, place);
    }
    if (text_is(type, "Loop")) {
        return read_loop(reader, place);
    }
    if (text_is(type, "Try")) {
        return read_try(reader, place);
    }
    return read_expression_statement(reader, text_is(type, "Expr") ? value : *place);
}

static void read_statements(Reader *reader, Place list, bool optional, Node *block) {
    for (size_t index = 0, count = read_length(reader, &list, optional); index < count; index++) {
        read_statement(reader, element_of(&list, index), block);
    }
}

void read_statement(Reader *reader, Place place, Node *block) {
    Text type = json_text(member_of(&place, "type").value);
    if (text_is(type, "FiniReg")) {
        read_statements(reader, member_of(&place, "prelude"), true, block);
        with(reader, block, with_block(reader, make(reader, NODE_FINI, NULL), &place, "fini"));
    } else {
        with(reader, block, read_single_statement(reader, &place, type));
    }
}

Node *read_block(Reader *reader, NodeKind kind, Place statements, const Place *tail) {
    uint32_t visible_count = reader->visible.count;
    Node *block = make(reader, kind, NULL);
    read_statements(reader, statements, tail != NULL, block);
    if (tail) {
        read_statement(reader, *tail, block);
    }
    while (reader->visible.count > visible_count) {
        set_state(reader, VECTOR_POP(&reader->visible)->name, VARIABLE_ENDED);
    }
    return block;
}

static void hoist_variables(Reader *reader, Node *body) {
    NodeList statements = body->children;
    IdMap declared = {0};
    body->children = (NodeList){0};
    for (uint32_t index = 0; index < reader->declarations.count; index++) {
        Node *local = reader->declarations.items[index];
        if (state_of(reader, local->name) != VARIABLE_HOISTED) {
            continue;
        }
        if (id_map_get(&declared, local->name->id) == NO_ID) {
            id_map_set(&reader->compilation->scratch, &declared, local->name->id, index);
            with(reader, body, make(reader, NODE_LOCAL, local->name));
        }
        turn_into_assignment(reader, local);
    }
    for (uint32_t index = 0; index < statements.count; index++) {
        with(reader, body, statements.items[index]);
    }
}

void read_routine(Reader *reader, Node *routine, Place parameters, Place statements) {
    *reader = (Reader){reader->compilation, reader->path, routine->kind != NODE_FUNCTION};
    for (size_t index = 0, count = read_length(reader, &parameters, true); index < count; index++) {
        Text name = read_text(reader, element_of(&parameters, index));
        reader->has_receiver &= !text_is(name, "me");
        with(reader, routine, make(reader, NODE_PARAMETER, spellable_name(reader, name)));
        set_state(reader, VECTOR_LAST(&routine->children)->name, VARIABLE_VISIBLE);
    }
    Node *body = read_block(reader, NODE_BLOCK, statements, NULL);
    hoist_variables(reader, body);
    VECTOR_INSERT(&reader->compilation->arena, &routine->children, 0, body);
}
