/* Writes expressions, with the parentheses that their levels call for. */
#include <math.h>
#include <stdlib.h>

#include "compiler/runtime/float_text.h"
#include "compiler/syntax/printing/writer.h"

/* Tightest first. */
typedef enum {
    LEVEL_POSTFIX,
    LEVEL_PREFIX,
    LEVEL_PRODUCT,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_ORDER,
    LEVEL_EQUALITY,
    LEVEL_BIT_AND,
    LEVEL_BIT_XOR,
    LEVEL_BIT_OR,
    LEVEL_AND,
    LEVEL_OR,
    LEVEL_COALESCE,
    LEVEL_TERNARY,
    LEVEL_PIPE,
} Level;

static const Level operator_levels[OPERATOR_COUNT] = {
    [OPERATOR_MULTIPLY] = LEVEL_PRODUCT,    [OPERATOR_DIVIDE] = LEVEL_PRODUCT,
    [OPERATOR_REMAINDER] = LEVEL_PRODUCT,   [OPERATOR_SHIFT_LEFT] = LEVEL_SHIFT,
    [OPERATOR_SHIFT_RIGHT] = LEVEL_SHIFT,   [OPERATOR_ADD] = LEVEL_SUM,
    [OPERATOR_SUBTRACT] = LEVEL_SUM,        [OPERATOR_LESS] = LEVEL_ORDER,
    [OPERATOR_LESS_EQUAL] = LEVEL_ORDER,    [OPERATOR_GREATER] = LEVEL_ORDER,
    [OPERATOR_GREATER_EQUAL] = LEVEL_ORDER, [OPERATOR_EQUAL] = LEVEL_EQUALITY,
    [OPERATOR_NOT_EQUAL] = LEVEL_EQUALITY,  [OPERATOR_BIT_AND] = LEVEL_BIT_AND,
    [OPERATOR_BIT_XOR] = LEVEL_BIT_XOR,     [OPERATOR_BIT_OR] = LEVEL_BIT_OR,
};

static uint32_t first_argument(const Node *call) {
    return call->kind == NODE_METHOD_CALL;
}

static bool is_piped(const Node *call) {
    return (call->flags & FLAG_PIPED) && call->children.count > first_argument(call);
}

static Level level_of(const Node *node) {
    switch (node->kind) {
    case NODE_INT:
        return node->integer == INT64_MIN ? LEVEL_SUM
               : node->integer < 0        ? LEVEL_PREFIX
                                          : LEVEL_POSTFIX;
    case NODE_FLOAT:
        return isnan(node->real)     ? LEVEL_PRODUCT
               : signbit(node->real) ? LEVEL_PREFIX
                                     : LEVEL_POSTFIX;
    case NODE_NEGATE:
    case NODE_NOT:
    case NODE_COMPLEMENT:
    case NODE_AWAIT:
    case NODE_MATCH:
        return LEVEL_PREFIX;
    case NODE_BINARY:
        return operator_levels[node->operation];
    case NODE_AND:
        return LEVEL_AND;
    case NODE_OR:
        return LEVEL_OR;
    case NODE_COALESCE:
        return LEVEL_COALESCE;
    case NODE_TERNARY:
        return LEVEL_TERNARY;
    case NODE_CALL:
    case NODE_METHOD_CALL:
        return is_piped(node) ? LEVEL_PIPE : LEVEL_POSTFIX;
    default:
        return LEVEL_POSTFIX;
    }
}

static void write_operand(Writer *writer, Node *node, Level loosest) {
    bool needed =
        level_of(node) > loosest || (node->kind == NODE_BLOCK_VALUE && writer->starts_statement);
    /* No spare ones around a receiver, which may name a box, nor where upstream would see a call.
     */
    if (needed || (loosest != LEVEL_POSTFIX && !writer->starts_statement &&
                   takes(writer, QUIRK_PARENTHESES))) {
        write_token(writer, "(");
        write_bare_expression(writer, node);
        write_token(writer, ")");
    } else {
        write_bare_expression(writer, node);
    }
}

void write_expression(Writer *writer, Node *node) {
    write_operand(writer, node, LEVEL_PIPE);
}

/* The language has no literal for the least Int: it is written as a subtraction. */
static void write_integer(Writer *writer, Node *node) {
    bool is_least = node->integer == INT64_MIN;
    node->span = begin_number(writer, node->integer < 0);
    buffer_append_integer(writer->out, llabs(node->integer + is_least));
    if (is_least) {
        write_infix(writer, "-");
        write_token(writer, "1");
    }
}

static void write_float(Writer *writer, Node *node) {
    enum { ZEROS_OF_INFINITY = 309 }; /* one power of ten past the largest Float */
    if (isnan(node->real)) {
        node->span = write_token(writer, "0.0 % 0.0");
        return;
    }
    node->span = begin_number(writer, signbit(node->real));
    if (isinf(node->real)) {
        buffer_append_byte(writer->out, '1');
        buffer_append_repeated(writer->out, '0', ZEROS_OF_INFINITY);
    } else {
        buffer_append_float(writer->out, fabs(node->real));
    }
    if (node->real == trunc(node->real)) {
        buffer_append_string(writer->out, ".0");
    }
}

static void write_prefix(Writer *writer, Node *node, const char *token) {
    node->span = token[1] ? write_word(writer, token) : write_token(writer, token);
    write_operand(writer, node_child(node, 0), LEVEL_PREFIX);
}

static void write_binary(Writer *writer, Node *node, const char *token) {
    Level level = level_of(node);
    write_operand(writer, node_child(node, 0), level);
    node->span = write_infix(writer, token);
    write_operand(writer, node_child(node, 1), level - 1);
}

static void write_ternary(Writer *writer, Node *node) {
    write_operand(writer, node_child(node, 0), LEVEL_COALESCE);
    node->span = write_infix(writer, "?");
    write_expression(writer, node_child(node, 1));
    write_infix(writer, ":");
    write_operand(writer, node_child(node, 2), LEVEL_TERNARY);
}

static void write_member(Writer *writer, Node *node) {
    write_operand(writer, node_child(node, 0), LEVEL_POSTFIX);
    write_token(writer, node->flags & FLAG_OPTIONAL ? "?." : ".");
    write_name(writer, node);
}

static void write_index(Writer *writer, Node *node) {
    write_operand(writer, node_child(node, 0), LEVEL_POSTFIX);
    writer->stays_on_line = true;
    node->span = write_token(writer, "[");
    write_expression(writer, node_child(node, 1));
    write_token(writer, "]");
}

static void write_arguments(Writer *writer, const Node *call, uint32_t first) {
    writer->stays_on_line = true;
    write_list(writer, call, first, "(", ")", write_expression);
}

static void write_call(Writer *writer, Node *call) {
    uint32_t first = first_argument(call);
    if (is_piped(call)) {
        write_expression(writer, node_child(call, first++));
        write_infix(writer, "|>");
    }
    (call->kind == NODE_METHOD_CALL ? write_member : write_name)(writer, call);
    write_arguments(writer, call, first);
}

static void write_from_call(Writer *writer, Node *call) {
    write_word(writer, "from");
    write_text(writer, call->parent->text);
    write_token(writer, ".");
    write_name(writer, call);
    write_arguments(writer, call, 0);
}

static void write_map_entry(Writer *writer, Node *entry) {
    entry->span = write_string(writer, entry->name->text);
    write_infix(writer, "=>");
    write_expression(writer, node_child(entry, 0));
}

static void write_assign_value(Writer *writer, Node *node) {
    write_token(writer, "(");
    write_name(writer, node_child(node, 0));
    node->span = write_infix(writer, "=");
    write_expression(writer, node_child(node, 1));
    write_token(writer, ")");
}

static void write_pattern(Writer *writer, Node *pattern) {
    if (pattern->kind == NODE_TYPE_PATTERN) {
        write_name(writer, pattern);
        write_token(writer, "(");
        if (pattern->children.count) {
            write_name(writer, node_child(pattern, 0));
        }
        write_token(writer, ")");
        return;
    }
    for (uint32_t index = 0; index < pattern->children.count; index++) {
        if (index) {
            write_infix(writer, "|");
        }
        write_bare_expression(writer, node_child(pattern, index));
    }
    pattern->span =
        pattern->children.count ? node_child(pattern, 0)->span : write_token(writer, "_");
}

static void write_arm(Writer *writer, Node *arm) {
    write_pattern(writer, node_child(arm, 0));
    arm->span = node_child(arm, 0)->span;
    if (arm->children.count > 2) {
        arm->span = write_infix(writer, "if");
        write_expression(writer, node_child(arm, 2));
    }
    write_infix(writer, "=>");
    write_expression(writer, node_child(arm, 1));
}

static void write_match(Writer *writer, Node *match) {
    match->span = write_word(writer, "match");
    write_expression(writer, node_child(match, 0));
    write_space(writer);
    open_braces(writer);
    for (uint32_t index = 1; index < match->children.count; index++) {
        writer->gap = GAP_LINE;
        write_arm(writer, node_child(match, index));
        if (!takes(writer, QUIRK_NO_COMMA)) {
            write_token(writer, ",");
        }
    }
    close_braces(writer, GAP_LINE);
}

void write_bare_expression(Writer *writer, Node *node) {
    switch (node->kind) {
    case NODE_BOOL:
        node->span = write_token(writer, node->integer ? "true" : "false");
        break;
    case NODE_INT:
        write_integer(writer, node);
        break;
    case NODE_FLOAT:
        write_float(writer, node);
        break;
    case NODE_STRING:
        node->span = write_string(writer, node->name->text);
        break;
    case NODE_ME:
        node->span = write_token(writer, takes(writer, QUIRK_THIS) ? "this" : "me");
        break;
    case NODE_NAME:
        write_name(writer, node);
        break;
    case NODE_NEGATE:
        write_prefix(writer, node, "-");
        break;
    case NODE_NOT:
        write_prefix(writer, node, takes(writer, QUIRK_WORD_OPERATOR) ? "not" : "!");
        break;
    case NODE_COMPLEMENT:
        write_prefix(writer, node, "~");
        break;
    case NODE_AWAIT:
        write_prefix(writer, node, "await");
        break;
    case NODE_BINARY:
        write_binary(writer, node, operator_spelling(node->operation));
        break;
    case NODE_AND:
        write_binary(writer, node, takes(writer, QUIRK_WORD_OPERATOR) ? "and" : "&&");
        break;
    case NODE_OR:
        write_binary(writer, node, takes(writer, QUIRK_WORD_OPERATOR) ? "or" : "||");
        break;
    case NODE_COALESCE:
        write_binary(writer, node, "?\?");
        break;
    case NODE_TERNARY:
        write_ternary(writer, node);
        break;
    case NODE_FIELD:
        write_member(writer, node);
        break;
    case NODE_INDEX:
        write_index(writer, node);
        break;
    case NODE_METHOD_CALL:
    case NODE_CALL:
        write_call(writer, node);
        break;
    case NODE_FROM_CALL:
        write_from_call(writer, node);
        break;
    case NODE_NEW:
        node->span = write_word(writer, "new");
        write_text(writer, node->name->text);
        write_arguments(writer, node, 0);
        break;
    case NODE_ARRAY:
        node->span = write_list(writer, node, 0, "[", "]", write_expression);
        break;
    case NODE_MAP:
        node->span = write_list(writer, node, 0, "%{", "}", write_map_entry);
        break;
    case NODE_BLOCK_VALUE:
        write_block(writer, node);
        break;
    case NODE_ASSIGN_VALUE:
        write_assign_value(writer, node);
        break;
    case NODE_MATCH:
        write_match(writer, node);
        break;
    default:
        node->span = write_token(writer, takes(writer, QUIRK_VOID) ? "void" : "null");
        break;
    }
}
