/* The tree as it is, one node a line: its kind, what it holds, and its source line. */
#include "compiler/runtime/float_text.h"
#include "compiler/support/memory.h"
#include "compiler/syntax/printing/writer.h"

static void dump_content(const Node *node, Buffer *out) {
    if (node->kind == NODE_STRING || node->kind == NODE_MAP_ENTRY) {
        buffer_append_byte(out, ' ');
        Writer writer = {.layout = &(Layout){0}, .out = out};
        write_string(&writer, node->name->text);
    } else if (node->kind == NODE_FROM_CALL) {
        buffer_format(out, " %s.%s", node->parent->text.bytes, node->name->text.bytes);
    } else if (node->name) {
        buffer_format(out, " %s", node->name->text.bytes);
    } else if (node->kind == NODE_BINARY || node->kind == NODE_UPDATE) {
        buffer_format(out, " %s", operator_spelling(node->operation));
    } else if (node->kind == NODE_BOOL) {
        buffer_append_string(out, node->integer ? " true" : " false");
    } else if (node->kind == NODE_INT) {
        buffer_append_byte(out, ' ');
        buffer_append_integer(out, node->integer);
    } else if (node->kind == NODE_FLOAT) {
        buffer_append_byte(out, ' ');
        buffer_append_float(out, node->real);
    }
}

static void dump(const Node *node, uint32_t depth, Buffer *out) {
    static const char *const flags[] = {"optional", "piped", "sugar",
                                        "static",   "once",  "birth-once"};
    buffer_append_repeated(out, ' ', 2 * (size_t)depth);
    buffer_append_string(out, node_kind_name(node->kind));
    dump_content(node, out);
    for (size_t bit = 0; bit < COUNT_OF(flags); bit++) {
        if (node->flags & 1 << bit) {
            buffer_format(out, " [%s]", flags[bit]);
        }
    }
    buffer_format(out, " @%u\n", node->span.line);
    for (uint32_t index = 0; index < node->children.count; index++) {
        dump(node_child(node, index), depth + 1, out);
    }
}

void print_tree(const Node *node, Buffer *out) {
    dump(node, 0, out);
}
