/* Writes a program: its boxes with their members, and its functions. */
#include "compiler/support/memory.h"
#include "compiler/syntax/printing/writer.h"

static void write_parameter(Writer *writer, Node *parameter) {
    write_name(writer, parameter);
    write_annotation(writer, false);
}

/* The only statement of `block`, if it is of that kind. */
static Node *only_statement(const Node *block, NodeKind kind) {
    return block->children.count == 1 && node_child(block, 0)->kind == kind ? node_child(block, 0)
                                                                            : NULL;
}

static void write_routine_body(Writer *writer, Node *body) {
    Node *cleanup = only_statement(body, NODE_CLEANUP);
    write_space(writer);
    if (cleanup && !(cleanup->flags & FLAG_SUGAR) && takes(writer, QUIRK_CLEANUP_AFTER_BODY)) {
        write_statement(writer, cleanup);
        body->span = cleanup->span;
    } else {
        write_block(writer, body);
    }
}

static void write_routine(Writer *writer, Node *routine) {
    write_name(writer, routine);
    write_list(writer, routine, 1, "(", ")", write_parameter);
    write_annotation(writer, false);
    write_routine_body(writer, node_child(routine, 0));
}

static void write_property_mark(Writer *writer, const Node *property) {
    if (property->flags & (FLAG_ONCE | FLAG_BIRTH_ONCE)) {
        write_word(writer, property->flags & FLAG_BIRTH_ONCE ? "birth_once" : "once");
    }
}

static void write_block_first_property(Writer *writer, Node *property) {
    bool mark_first = takes(writer, QUIRK_PROPERTY_MARK_FIRST);
    if (mark_first) {
        write_property_mark(writer, property);
    }
    write_block(writer, node_child(property, 0));
    write_infix(writer, "as");
    if (!mark_first) {
        write_property_mark(writer, property);
    }
    write_name(writer, property);
    write_annotation(writer, true);
}

static void write_property(Writer *writer, Node *property) {
    write_property_mark(writer, property);
    write_name(writer, property);
    write_annotation(writer, true);
    Node *body = node_child(property, 0);
    Node *result = only_statement(body, NODE_RETURN);
    if (result && result->children.count && !takes(writer, QUIRK_PROPERTY_BLOCK)) {
        body->span = result->span = write_infix(writer, "=>");
        write_expression(writer, node_child(result, 0));
    } else {
        write_routine_body(writer, body);
    }
}

static void write_field(Writer *writer, Node *field) {
    write_name(writer, field);
    write_annotation(writer, field->children.count > 0);
    if (field->children.count) {
        write_infix(writer, "=");
        write_expression(writer, node_child(field, 0));
    }
    /* These would otherwise mark the member that follows. */
    static const char *const marks[] = {"once", "birth_once", "as", "public", "private"};
    for (size_t index = 0; index < COUNT_OF(marks); index++) {
        if (text_is(field->name->text, marks[index])) {
            write_token(writer, ";");
        }
    }
}

static bool is_plain_field(const Node *member) {
    return member && member->kind == NODE_FIELD_DECLARATION && !member->children.count;
}

/* Writes the plain fields that start at `first` as one list, and returns how many they are. */
static uint32_t write_field_list(Writer *writer, const Node *box, uint32_t first) {
    Node run = {.children = {box->children.items + first}};
    while (is_plain_field(node_optional_child(box, first + run.children.count))) {
        run.children.count++;
    }
    write_word(writer, takes(writer, QUIRK_PUBLIC)    ? "public"
                       : takes(writer, QUIRK_PRIVATE) ? "private"
                                                      : "init");
    write_list(writer, &run, 0, "{", "}", write_parameter);
    return run.children.count;
}

static void write_box_member(Writer *writer, Node *member) {
    if (member->kind == NODE_FIELD_DECLARATION) {
        write_field(writer, member);
    } else if (member->kind == NODE_PROPERTY) {
        (takes(writer, QUIRK_PROPERTY_NAME_LAST) ? write_block_first_property
                                                 : write_property)(writer, member);
    } else {
        if (member->kind == NODE_METHOD && takes(writer, QUIRK_OVERRIDE)) {
            write_word(writer, "override");
        }
        write_routine(writer, member);
    }
}

static bool stands_apart(const Node *node) {
    return node->kind >= NODE_METHOD;
}

static void begin_child(Writer *writer, const Node *parent, uint32_t index, uint32_t first) {
    bool apart = index > first && (stands_apart(node_child(parent, index - 1)) ||
                                   stands_apart(node_child(parent, index)));
    begin_statement(writer, apart ? GAP_BLANK_LINE : GAP_LINE, index == first);
}

static void write_box(Writer *writer, Node *box) {
    bool is_static = box->flags & FLAG_STATIC;
    bool is_flow = is_static && (box->flags & FLAG_SUGAR);
    if (is_static && !is_flow) {
        write_word(writer, "static");
    }
    write_word(writer, is_flow ? "flow" : "box");
    write_name(writer, box);
    uint32_t first = 0;
    for (; first < box->children.count && node_child(box, first)->kind == NODE_PARENT; first++) {
        (first ? write_word : write_infix)(writer, first ? "," : "from");
        write_name(writer, node_child(box, first));
    }
    write_space(writer);
    open_braces(writer);
    for (uint32_t index = first; index < box->children.count; index++) {
        begin_child(writer, box, index, first);
        if (is_plain_field(node_child(box, index)) && takes(writer, QUIRK_FIELD_LIST)) {
            index += write_field_list(writer, box, index) - 1;
        } else {
            write_box_member(writer, node_child(box, index));
        }
    }
    close_braces(writer, first < box->children.count ? GAP_LINE : GAP_NONE);
}

uint32_t print_source(Node *program, const Layout *layout, Buffer *out) {
    Writer writer = writer_start(layout, out);
    program->span = (Span){1, 1, 0};
    for (uint32_t index = 0; index < program->children.count; index++) {
        Node *item = node_child(program, index);
        begin_child(&writer, program, index, 0);
        if (item->kind == NODE_BOX) {
            write_box(&writer, item);
        } else if (item->kind == NODE_FUNCTION) {
            if (takes(&writer, QUIRK_STATIC_FUNCTION)) {
                write_word(&writer, "static");
            }
            write_word(&writer, "function");
            write_routine(&writer, item);
        } else {
            write_statement(&writer, item);
        }
    }
    writer_finish(&writer);
    return writer.token_count;
}
