/* Expressions, from operands up to the loosest operator. Binary operators climb a table. */
#include "compiler/syntax/grammar/grammar.h"

typedef struct {
    uint8_t power; /* higher binds tighter; 0 for a token that is no binary operator */
    NodeKind kind;
    Operator operation;
} Infix;

static const Infix infixes[TOKEN_KIND_COUNT] = {
    [TOKEN_QUESTION_QUESTION] = {1, NODE_COALESCE},
    [TOKEN_BAR_BAR] = {2, NODE_OR},
    [TOKEN_OR] = {2, NODE_OR},
    [TOKEN_AMPERSAND_AMPERSAND] = {3, NODE_AND},
    [TOKEN_AND] = {3, NODE_AND},
    [TOKEN_BAR] = {4, NODE_BINARY, OPERATOR_BIT_OR},
    [TOKEN_CARET] = {5, NODE_BINARY, OPERATOR_BIT_XOR},
    [TOKEN_AMPERSAND] = {6, NODE_BINARY, OPERATOR_BIT_AND},
    [TOKEN_EQUAL] = {7, NODE_BINARY, OPERATOR_EQUAL},
    [TOKEN_NOT_EQUAL] = {7, NODE_BINARY, OPERATOR_NOT_EQUAL},
    [TOKEN_LESS] = {8, NODE_BINARY, OPERATOR_LESS},
    [TOKEN_LESS_EQUAL] = {8, NODE_BINARY, OPERATOR_LESS_EQUAL},
    [TOKEN_GREATER] = {8, NODE_BINARY, OPERATOR_GREATER},
    [TOKEN_GREATER_EQUAL] = {8, NODE_BINARY, OPERATOR_GREATER_EQUAL},
    [TOKEN_PLUS] = {9, NODE_BINARY, OPERATOR_ADD},
    [TOKEN_MINUS] = {9, NODE_BINARY, OPERATOR_SUBTRACT},
    [TOKEN_SHIFT_LEFT] = {10, NODE_BINARY, OPERATOR_SHIFT_LEFT},
    [TOKEN_SHIFT_RIGHT] = {10, NODE_BINARY, OPERATOR_SHIFT_RIGHT},
    [TOKEN_STAR] = {11, NODE_BINARY, OPERATOR_MULTIPLY},
    [TOKEN_SLASH] = {11, NODE_BINARY, OPERATOR_DIVIDE},
    [TOKEN_PERCENT] = {11, NODE_BINARY, OPERATOR_REMAINDER},
};

/* A `(` or `[` that begins a line begins a statement. */
static bool at_suffix(const Parser *parser, TokenKind bracket) {
    return at_token(parser, bracket) && !parser->token.after_line_break;
}

Node *parse_list(Parser *parser, Node *owner, TokenKind opening, TokenKind closing,
                 Node *(*parse_item)(Parser *)) {
    Span start = expect_token(parser, opening);
    while (before_closing(parser, closing)) {
        attach(parser, owner, parse_item(parser));
        if (before_closing(parser, closing) && !accept_token(parser, TOKEN_COMMA)) {
            Arena *scratch = &parser->compilation->scratch;
            unexpected_token(parser,
                             text_format(scratch, "`,` or `%s`", token_spelling(closing)).bytes);
        }
    }
    expect_closing(parser, closing, start);
    return owner;
}

static Node *parse_arguments(Parser *parser, Node *call) {
    return parse_list(parser, call, TOKEN_LEFT_PARENTHESIS, TOKEN_RIGHT_PARENTHESIS,
                      parse_expression);
}

/* NULL when the next token is no literal. */
static Node *parse_literal(Parser *parser) {
    Token token = parser->token;
    Node *literal = NULL;
    switch (token.kind) {
    case TOKEN_NULL:
    case TOKEN_VOID:
        return take_node(parser, NODE_NULL);
    case TOKEN_TRUE:
    case TOKEN_FALSE:
        literal = take_node(parser, NODE_BOOL);
        literal->integer = token.kind == TOKEN_TRUE;
        return literal;
    case TOKEN_INT:
        literal = take_node(parser, NODE_INT);
        literal->integer = token.integer;
        return literal;
    case TOKEN_FLOAT:
        literal = take_node(parser, NODE_FLOAT);
        literal->real = token.real;
        return literal;
    case TOKEN_STRING:
        literal = take_node(parser, NODE_STRING);
        literal->name = token.symbol;
        return literal;
    default:
        return NULL;
    }
}

static Node *parse_map_entry(Parser *parser) {
    if (!at_token(parser, TOKEN_STRING)) {
        unexpected_token(parser, "a string as the key");
        return take_node(parser, NODE_MAP_ENTRY);
    }
    Node *entry = parse_literal(parser);
    entry->kind = NODE_MAP_ENTRY;
    expect_token(parser, TOKEN_ARROW);
    return attach(parser, entry, parse_expression(parser));
}

static Node *parse_parenthesised(Parser *parser) {
    Span opening = advance(parser);
    Node *inner = NULL;
    if (at_token(parser, TOKEN_NAME) && peek_token(parser, 1).kind == TOKEN_ASSIGN) {
        Node *variable = expect_named(parser, NODE_NAME);
        inner = attach(parser, take_node(parser, NODE_ASSIGN_VALUE), variable);
        attach(parser, inner, parse_expression(parser));
    } else {
        inner = parse_expression(parser);
    }
    expect_closing(parser, TOKEN_RIGHT_PARENTHESIS, opening);
    parser->last_parenthesised = inner;
    return inner;
}

static Node *parse_new(Parser *parser) {
    Span keyword = advance(parser);
    Node *creation = expect_named(parser, NODE_NEW);
    creation->span = keyword;
    skip_type_arguments(parser);
    return parse_arguments(parser, creation);
}

static Node *parse_from_call(Parser *parser) {
    advance(parser);
    const Symbol *parent = expect_named(parser, NODE_PARENT)->name;
    expect_token(parser, TOKEN_DOT);
    Node *call = NULL;
    if (at_constructor_word(parser)) {
        call = take_node(parser, NODE_FROM_CALL);
        call->name = intern(parser->compilation, TEXT("birth"));
    } else {
        call = expect_named(parser, NODE_FROM_CALL);
    }
    call->parent = parent;
    return parse_arguments(parser, call);
}

static Node *parse_name_or_call(Parser *parser) {
    Node *node = expect_named(parser, NODE_NAME);
    if (at_suffix(parser, TOKEN_LEFT_PARENTHESIS)) {
        node->kind = NODE_CALL;
        parse_arguments(parser, node);
    }
    return node;
}

static Node *parse_primary(Parser *parser) {
    Span span = parser->token.span;
    switch (parser->token.kind) {
    case TOKEN_NAME:
        return parse_name_or_call(parser);
    case TOKEN_ME:
    case TOKEN_THIS:
        return take_node(parser, NODE_ME);
    case TOKEN_NEW:
        return parse_new(parser);
    case TOKEN_FROM:
        return parse_from_call(parser);
    case TOKEN_LEFT_PARENTHESIS:
        return parse_parenthesised(parser);
    case TOKEN_LEFT_BRACE:
        return parse_block(parser, NODE_BLOCK_VALUE);
    case TOKEN_LEFT_BRACKET:
        return parse_list(parser, node_new(parser->compilation, NODE_ARRAY, span),
                          TOKEN_LEFT_BRACKET, TOKEN_RIGHT_BRACKET, parse_expression);
    case TOKEN_MAP_BRACE:
        return parse_list(parser, node_new(parser->compilation, NODE_MAP, span), TOKEN_MAP_BRACE,
                          TOKEN_RIGHT_BRACE, parse_map_entry);
    default:
        break;
    }
    Node *literal = parse_literal(parser);
    if (!literal) {
        unexpected_token(parser, "an expression");
        literal = take_node(parser, NODE_NULL);
    }
    return literal;
}

static Node *parse_member_access(Parser *parser, Node *object) {
    bool optional = at_token(parser, TOKEN_QUESTION_DOT);
    advance(parser);
    reject_fini_method(parser);
    Node *access = attach(parser, expect_named(parser, NODE_FIELD), object);
    access->flags = optional ? FLAG_OPTIONAL : 0;
    if (at_suffix(parser, TOKEN_LEFT_PARENTHESIS)) {
        access->kind = NODE_METHOD_CALL;
        parse_arguments(parser, access);
    }
    return access;
}

static Node *parse_postfix(Parser *parser) {
    Node *operand = parse_primary(parser);
    for (;;) {
        if (at_token(parser, TOKEN_DOT) || at_token(parser, TOKEN_QUESTION_DOT)) {
            operand = parse_member_access(parser, operand);
        } else if (at_suffix(parser, TOKEN_LEFT_BRACKET)) {
            operand = attach(parser, take_node(parser, NODE_INDEX), operand);
            attach(parser, operand, parse_expression(parser));
            expect_closing(parser, TOKEN_RIGHT_BRACKET, operand->span);
        } else if (at_suffix(parser, TOKEN_LEFT_PARENTHESIS)) {
            syntax_error(parser, parser->token.span, "only a function or a method can be called");
        } else {
            return operand;
        }
    }
}

static Node *parse_type_pattern(Parser *parser) {
    Node *pattern = expect_named(parser, NODE_TYPE_PATTERN);
    expect_token(parser, TOKEN_LEFT_PARENTHESIS);
    if (at_token(parser, TOKEN_NAME)) {
        attach(parser, pattern, expect_named(parser, NODE_PARAMETER));
    }
    expect_token(parser, TOKEN_RIGHT_PARENTHESIS);
    return pattern;
}

static Node *parse_pattern(Parser *parser) {
    if (at_word(parser, "_")) {
        return take_node(parser, NODE_PATTERN);
    }
    if (at_token(parser, TOKEN_NAME)) {
        return parse_type_pattern(parser);
    }
    Node *pattern = node_new(parser->compilation, NODE_PATTERN, parser->token.span);
    do {
        Node *literal = parse_literal(parser);
        if (literal) {
            attach(parser, pattern, literal);
        } else {
            unexpected_token(parser, "a pattern: an unsigned literal, `Type(name)` or `_`");
        }
    } while (accept_token(parser, TOKEN_BAR));
    return pattern;
}

static Node *parse_arm(Parser *parser) {
    Node *pattern = parse_pattern(parser);
    Node *arm = node_wrap(parser->compilation, NODE_ARM, pattern);
    Node *guard = NULL;
    if (at_token(parser, TOKEN_IF)) {
        arm->span = advance(parser);
        guard = parse_expression(parser);
    }
    expect_token(parser, TOKEN_ARROW);
    attach(parser, arm, parse_expression(parser));
    return guard ? attach(parser, arm, guard) : arm;
}

static bool is_default_arm(const Node *arm) {
    const Node *pattern = node_child(arm, 0);
    return pattern->kind == NODE_PATTERN && !pattern->children.count && arm->children.count == 2;
}

static Node *parse_match(Parser *parser) {
    Node *match = take_node(parser, NODE_MATCH);
    attach(parser, match, parse_expression(parser));
    Span opening = expect_token(parser, TOKEN_LEFT_BRACE);
    Node *default_arm = NULL;
    while (before_closing(parser, TOKEN_RIGHT_BRACE)) {
        Node *arm = parse_arm(parser);
        if (!is_default_arm(arm)) {
            attach(parser, match, arm);
        } else if (default_arm) {
            syntax_error(parser, arm->span, "this `match` already has a `_` arm");
        } else {
            default_arm = arm;
        }
        accept_token(parser, TOKEN_COMMA);
    }
    expect_closing(parser, TOKEN_RIGHT_BRACE, opening);
    if (!default_arm) {
        syntax_error(parser, match->span, "this `match` needs a `_` arm with no guard");
        return match;
    }
    /* Wherever it is written, it is taken only when no other arm is. */
    return attach(parser, match, default_arm);
}

static Node *parse_unary(Parser *parser);

static Node *parse_prefixed(Parser *parser, NodeKind kind) {
    Node *node = take_node(parser, kind);
    enter_nesting(parser);
    attach(parser, node, parse_unary(parser));
    parser->nesting--;
    return node;
}

static Node *parse_unary(Parser *parser) {
    switch (parser->token.kind) {
    case TOKEN_MINUS:
        return parse_prefixed(parser, NODE_NEGATE);
    case TOKEN_BANG:
    case TOKEN_NOT:
        return parse_prefixed(parser, NODE_NOT);
    case TOKEN_TILDE:
        return parse_prefixed(parser, NODE_COMPLEMENT);
    case TOKEN_AWAIT:
        return parse_prefixed(parser, NODE_AWAIT);
    case TOKEN_MATCH:
        return parse_match(parser);
    default:
        return parse_postfix(parser);
    }
}

/* Takes the operators that bind tighter than `power`. */
static Node *parse_binary(Parser *parser, uint8_t power) {
    Node *left = parse_unary(parser);
    while (infixes[parser->token.kind].power > power) {
        const Infix *infix = &infixes[parser->token.kind];
        left = attach(parser, take_node(parser, infix->kind), left);
        left->operation = (uint8_t)infix->operation;
        attach(parser, left, parse_binary(parser, infix->power));
    }
    return left;
}

/* Whether what follows a `?` shows it to be postfix. */
static bool at_end_of_operand(const Parser *parser) {
    static const bool ends[TOKEN_KIND_COUNT] = {
        [TOKEN_END] = true,           [TOKEN_RIGHT_PARENTHESIS] = true,
        [TOKEN_RIGHT_BRACKET] = true, [TOKEN_RIGHT_BRACE] = true,
        [TOKEN_COMMA] = true,         [TOKEN_SEMICOLON] = true,
        [TOKEN_LOCAL] = true,         [TOKEN_RETURN] = true,
        [TOKEN_PRINT] = true,         [TOKEN_IF] = true,
        [TOKEN_LOOP] = true,
    };
    return ends[parser->token.kind];
}

static Node *parse_ternary(Parser *parser) {
    enter_nesting(parser);
    Node *node = parse_binary(parser, 0);
    if (at_token(parser, TOKEN_QUESTION)) {
        node = attach(parser, take_node(parser, NODE_TERNARY), node);
        if (!at_end_of_operand(parser)) {
            attach(parser, node, parse_expression(parser));
        }
        if (!accept_token(parser, TOKEN_COLON)) {
            syntax_error(parser, node->span,
                         "this `?` has no `a : b` after it; postfix `?` is unsupported");
        }
        attach(parser, node, parse_ternary(parser));
    }
    parser->nesting--;
    return node;
}

Node *parse_expression(Parser *parser) {
    Node *value = parse_ternary(parser);
    while (at_token(parser, TOKEN_PIPE)) {
        Span pipe = advance(parser);
        Node *call = parse_ternary(parser);
        if (call->kind != NODE_CALL && call->kind != NODE_METHOD_CALL) {
            syntax_error(parser, pipe, "`|>` must be followed by a call, such as `f()` or `o.m()`");
            break;
        }
        VECTOR_INSERT(&parser->compilation->arena, &call->children, call->kind == NODE_METHOD_CALL,
                      value);
        call->flags |= FLAG_PIPED;
        value = call;
    }
    return value;
}
