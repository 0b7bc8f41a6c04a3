/* Writes statements and blocks. */
#include "compiler/syntax/printing/writer.h"

void write_block(Writer *writer, Node *block) {
    bool on_one_line = block->kind == NODE_BLOCK_VALUE && block->children.count == 1 &&
                       node_child(block, 0)->kind == NODE_EXPRESSION;
    Gap gap = on_one_line ? GAP_SPACE : block->children.count ? GAP_LINE : GAP_NONE;
    block->span = open_braces(writer);
    for (uint32_t index = 0; index < block->children.count; index++) {
        begin_statement(writer, gap, index == 0);
        write_statement(writer, node_child(block, index));
    }
    close_braces(writer, gap);
}

static void write_body(Writer *writer, Node *block) {
    write_space(writer);
    write_block(writer, block);
}

static void write_declaration(Writer *writer, Node *node) {
    Node *value = node_optional_child(node, 0);
    bool is_plain = node->kind == NODE_LOCAL && !(value && (node->flags & FLAG_SUGAR));
    if (is_plain || node->kind == NODE_NOWAIT) {
        write_word(writer, is_plain ? "local" : "nowait");
    } else {
        write_token(writer, "@");
    }
    write_name(writer, node);
    if (is_plain) {
        write_annotation(writer, false);
    }
    if (value) {
        write_infix(writer, "=");
        write_expression(writer, value);
    }
}

static void write_assignment(Writer *writer, Node *node) {
    char token[] = "==";
    token[0] = operator_spelling(node->operation)[0];
    write_bare_expression(writer, node_child(node, 0));
    node->span = write_infix(writer, node->kind == NODE_UPDATE ? token : "=");
    write_expression(writer, node_child(node, 1));
}

static void write_if(Writer *writer, Node *node) {
    node->span = write_word(writer, "if");
    write_expression(writer, node_child(node, 0));
    write_body(writer, node_child(node, 1));
    if (node->children.count > 2) {
        write_infix(writer, "else");
        write_statement(writer, node_child(node, 2));
    }
}

static void write_loop(Writer *writer, Node *loop) {
    Node *condition = node_optional_child(loop, 1);
    if (condition && (loop->flags & FLAG_SUGAR)) {
        loop->span = write_word(writer, "while");
        write_expression(writer, condition);
    } else {
        loop->span = write_token(writer, "loop");
        if (condition) {
            write_token(writer, "(");
            write_expression(writer, condition);
            write_token(writer, ")");
        }
    }
    write_body(writer, node_child(loop, 0));
}

static void write_for(Writer *writer, Node *loop) {
    loop->span = write_word(writer, "for");
    write_text(writer, loop->name->text);
    write_infix(writer, "in");
    write_expression(writer, node_child(loop, 0));
    write_token(writer, "..");
    write_expression(writer, node_child(loop, 1));
    write_body(writer, node_child(loop, 2));
}

static void write_return(Writer *writer, Node *node) {
    node->span = write_word(writer, "return");
    if (node->children.count) {
        writer->stays_on_line = true;
        write_expression(writer, node_child(node, 0));
    } else {
        writer->needs_separator = true;
    }
}

static void write_cleanup(Writer *writer, Node *node) {
    if (node->flags & FLAG_SUGAR) {
        write_word(writer, "try");
    }
    write_block(writer, node_child(node, 0));
    node->span = write_infix(writer, "cleanup");
    write_block(writer, node_child(node, 1));
}

void write_statement(Writer *writer, Node *node) {
    switch (node->kind) {
    case NODE_EXPRESSION:
        write_expression(writer, node_child(node, 0));
        node->span = node_child(node, 0)->span;
        break;
    case NODE_PRINT:
        node->span = write_token(writer, "print");
        write_token(writer, "(");
        write_expression(writer, node_child(node, 0));
        write_token(writer, ")");
        break;
    case NODE_LOCAL:
    case NODE_NOWAIT:
        write_declaration(writer, node);
        break;
    case NODE_ASSIGN:
    case NODE_UPDATE:
        write_assignment(writer, node);
        break;
    case NODE_IF:
        write_if(writer, node);
        break;
    case NODE_LOOP:
        write_loop(writer, node);
        break;
    case NODE_FOR:
        write_for(writer, node);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        node->span = write_token(writer, node_kind_name(node->kind));
        break;
    case NODE_RETURN:
        write_return(writer, node);
        break;
    case NODE_CLEANUP:
        write_cleanup(writer, node);
        break;
    case NODE_FINI:
        node->span = write_word(writer, "fini");
        write_block(writer, node_child(node, 0));
        break;
    default:
        write_block(writer, node);
        break;
    }
}
