#include "compiler/syntax/entry.h"

#include "compiler/support/json.h"
#include "compiler/syntax/json/literal.h"

bool arguments_from_json(Compilation *compilation, Text json, NodeList *arguments) {
    *arguments = (NodeList){0};
    if (!json.length) {
        return true;
    }
    json_error_t error;
    json_t *root = json_loadb(json.bytes, json.length, JSON_ALLOW_NUL | JSON_DECODE_ANY, &error);
    bool is_array = json_is_array(root);
    if (is_array) {
        *arguments = literal_from_json(compilation, root)->children;
    } else {
        report_error(compilation, DIAGNOSTIC_INPUT, (Span){0},
                     "the arguments must be a JSON array, such as [\"42\", 2]%s%s",
                     root ? "" : ": ", root ? "" : json_error_cause(&error));
    }
    json_decref(root);
    return is_array;
}

/* The last, since it replaces the others. */
static Node *find_child(const Node *parent, NodeKind kind, Text name) {
    for (uint32_t index = parent ? parent->children.count : 0; index-- > 0;) {
        Node *child = node_child(parent, index);
        if (child->kind == kind && text_equals(child->name->text, name)) {
            return child;
        }
    }
    return NULL;
}

typedef struct {
    Node *box; /* NULL for a function */
    Node *routine;
} Entry;

static Entry first_entry(const Node *program) {
    for (uint32_t index = 0; index < program->children.count; index++) {
        Node *item = node_child(program, index);
        if (item->kind == NODE_FUNCTION) {
            return (Entry){NULL, item};
        }
        for (uint32_t at = 0; item->kind == NODE_BOX && at < item->children.count; at++) {
            if (node_child(item, at)->kind == NODE_METHOD) {
                return (Entry){item, node_child(item, at)};
            }
        }
    }
    return (Entry){0};
}

static Entry find_entry(Compilation *compilation, const Node *program, Text name) {
    const char *dot = name.length ? memchr(name.bytes, '.', name.length) : NULL;
    Entry entry = {0};
    if (dot) {
        size_t at = (size_t)(dot - name.bytes);
        entry.box = find_child(program, NODE_BOX, text_slice(name, 0, at));
        entry.routine = find_child(entry.box, NODE_METHOD, text_slice(name, at + 1, name.length));
    } else if (name.length) {
        entry.routine = find_child(program, NODE_FUNCTION, name);
    } else {
        entry = first_entry(program);
    }
    if (!entry.routine) {
        report_error(compilation, DIAGNOSTIC_INPUT, (Span){0},
                     "the program has no method or function %.*s%sto call; name one as Box.method",
                     TEXT_ARGUMENTS(name), name.length ? " " : "");
    }
    return entry;
}

const Node *tree_find_entry(Compilation *compilation, const Node *program, Text entry) {
    return find_entry(compilation, program, entry).routine;
}

void tree_warn_of_fixture(Compilation *compilation, const Node *program) {
    const Node *first = first_entry(program).routine;
    if (first && !find_child(program, NODE_BOX, TEXT("Main")) &&
        !find_child(program, NODE_FUNCTION, TEXT("main"))) {
        report_warning(compilation, first->span, "the program has no body; --args calls `%s`",
                       first->name->text.bytes);
    }
}

/* Renames every routine of that name and every call of one, which changes no behaviour. */
static void rename_routines(Node *node, const Symbol *from, const Symbol *to) {
    bool names_routine = node->kind == NODE_METHOD || node->kind == NODE_FUNCTION ||
                         node->kind == NODE_METHOD_CALL || node->kind == NODE_CALL ||
                         node->kind == NODE_FROM_CALL;
    if (names_routine && node->name == from) {
        node->name = to;
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        rename_routines(node_child(node, index), from, to);
    }
}

static void remove_statements(Node *program) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < program->children.count; index++) {
        if (!node_is_statement(node_child(program, index))) {
            program->children.items[kept++] = node_child(program, index);
        }
    }
    program->children.count = kept;
}

/* Arguments come from no source, but every instruction needs a line. */
static Node *place_at(Node *node, Span span) {
    node->span = span;
    for (uint32_t index = 0; index < node->children.count; index++) {
        place_at(node_child(node, index), span);
    }
    return node;
}

static Node *call_of(Compilation *compilation, Entry entry, NodeList arguments) {
    Span span = entry.routine->span;
    Node *call = node_new_named(compilation, entry.box ? NODE_METHOD_CALL : NODE_CALL, span,
                                entry.routine->name);
    if (entry.box) {
        NodeKind kind = entry.box->flags & FLAG_STATIC ? NODE_NAME : NODE_NEW;
        node_add(compilation, call, node_new_named(compilation, kind, span, entry.box->name));
    }
    for (uint32_t index = 0; index < arguments.count; index++) {
        node_add(compilation, call, place_at(arguments.items[index], span));
    }
    return call;
}

bool tree_call_entry(Compilation *compilation, Node *program, Text entry, NodeList arguments) {
    Entry found = find_entry(compilation, program, entry);
    if (!found.routine) {
        return false;
    }
    uint32_t wanted = found.routine->children.count - 1;
    if (wanted != arguments.count) {
        return report_error(compilation, DIAGNOSTIC_INPUT, found.routine->span,
                            "`%s` takes %u argument%s, but was given %u",
                            found.routine->name->text.bytes, wanted, wanted == 1 ? "" : "s",
                            arguments.count);
    }
    const Symbol *main_name = intern(compilation, TEXT("main"));
    Node *main_box = find_child(program, NODE_BOX, TEXT("Main"));
    if (find_child(main_box, NODE_METHOD, main_name->text)) {
        rename_routines(program, main_name, fresh_name(compilation, TEXT("original_main")));
    }
    remove_statements(program);
    Node *print = node_wrap(compilation, NODE_PRINT, call_of(compilation, found, arguments));
    if (main_box && (main_box->flags & FLAG_STATIC)) {
        Node *method =
            node_wrap(compilation, NODE_METHOD, node_wrap(compilation, NODE_BLOCK, print));
        method->name = main_name;
        node_add(compilation, main_box, method);
    } else {
        node_add(compilation, program, print);
    }
    return tree_check_depth(compilation, program);
}
