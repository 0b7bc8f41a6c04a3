/* Statements and blocks. */
#include "compiler/syntax/grammar/grammar.h"

Node *parse_block(Parser *parser, NodeKind kind) {
    Node *block = node_new(parser->compilation, kind, expect_token(parser, TOKEN_LEFT_BRACE));
    enter_nesting(parser);
    while (before_closing(parser, TOKEN_RIGHT_BRACE)) {
        parse_statement(parser, block);
    }
    parser->nesting--;
    expect_closing(parser, TOKEN_RIGHT_BRACE, block->span);
    return block;
}

Node *parse_cleanup(Parser *parser, Node *body) {
    if (!at_token(parser, TOKEN_CLEANUP)) {
        return body;
    }
    Node *cleanup = attach(parser, take_node(parser, NODE_CLEANUP), body);
    return attach(parser, cleanup, parse_block(parser, NODE_BLOCK));
}

static Node *parse_try(Parser *parser) {
    advance(parser);
    Node *body = parse_block(parser, NODE_BLOCK);
    if (!at_token(parser, TOKEN_CLEANUP)) {
        unexpected_token(parser, "`cleanup`");
    }
    Node *cleanup = parse_cleanup(parser, body);
    cleanup->flags = FLAG_SUGAR;
    return cleanup;
}

static Node *parse_if(Parser *parser) {
    Node *node = take_node(parser, NODE_IF);
    attach(parser, node, parse_expression(parser));
    attach(parser, node, parse_block(parser, NODE_BLOCK));
    if (accept_token(parser, TOKEN_ELSE)) {
        enter_nesting(parser);
        attach(parser, node,
               at_token(parser, TOKEN_IF) ? parse_if(parser) : parse_block(parser, NODE_BLOCK));
        parser->nesting--;
    }
    return node;
}

static Node *parse_loop(Parser *parser) {
    bool is_while = at_token(parser, TOKEN_WHILE);
    Node *loop = take_node(parser, NODE_LOOP);
    Node *condition = NULL;
    if (is_while) {
        loop->flags = FLAG_SUGAR;
        condition = parse_expression(parser);
    } else if (accept_token(parser, TOKEN_LEFT_PARENTHESIS)) {
        condition = parse_expression(parser);
        expect_token(parser, TOKEN_RIGHT_PARENTHESIS);
    }
    attach(parser, loop, parse_block(parser, NODE_BLOCK));
    return condition ? attach(parser, loop, condition) : loop;
}

static Node *parse_for(Parser *parser) {
    Span keyword = advance(parser);
    Node *loop = expect_named(parser, NODE_FOR);
    loop->span = keyword;
    expect_token(parser, TOKEN_IN);
    attach(parser, loop, parse_expression(parser));
    expect_token(parser, TOKEN_DOT_DOT);
    attach(parser, loop, parse_expression(parser));
    return attach(parser, loop, parse_block(parser, NODE_BLOCK));
}

static Node *parse_return(Parser *parser) {
    Node *node = take_node(parser, NODE_RETURN);
    bool bare = parser->token.after_line_break || at_token(parser, TOKEN_SEMICOLON) ||
                !before_closing(parser, TOKEN_RIGHT_BRACE);
    return bare ? node : attach(parser, node, parse_expression(parser));
}

static Node *parse_print(Parser *parser) {
    Node *print = take_node(parser, NODE_PRINT);
    Span opening = expect_token(parser, TOKEN_LEFT_PARENTHESIS);
    attach(parser, print, parse_expression(parser));
    expect_closing(parser, TOKEN_RIGHT_PARENTHESIS, opening);
    return print;
}

static void parse_locals(Parser *parser, Node *block) {
    advance(parser);
    Node *first = expect_named(parser, NODE_LOCAL);
    attach(parser, block, first);
    skip_annotation(parser);
    if (accept_token(parser, TOKEN_ASSIGN)) {
        attach(parser, first, parse_expression(parser));
        return;
    }
    while (accept_token(parser, TOKEN_COMMA)) {
        attach(parser, block, expect_named(parser, NODE_LOCAL));
    }
}

/* `@x = e` and `nowait x = e`. */
static Node *parse_definition(Parser *parser, NodeKind kind, uint8_t flags) {
    advance(parser);
    Node *definition = expect_named(parser, kind);
    definition->flags = flags;
    skip_annotation(parser);
    expect_token(parser, TOKEN_ASSIGN);
    return attach(parser, definition, parse_expression(parser));
}

static Node *parse_assignment(Parser *parser, Node *target, NodeKind kind, Operator operation) {
    bool assignable = target->kind == NODE_NAME || target->kind == NODE_INDEX ||
                      (target->kind == NODE_FIELD && !(target->flags & FLAG_OPTIONAL));
    if (!assignable || target == parser->last_parenthesised) {
        syntax_error(parser, parser->token.span,
                     "only a variable, a field or an element can be assigned%s",
                     assignable ? ", and not in parentheses" : "");
    }
    Node *assignment = attach(parser, take_node(parser, kind), target);
    assignment->operation = (uint8_t)operation;
    return attach(parser, assignment, parse_expression(parser));
}

static Node *parse_assignment_or_expression(Parser *parser) {
    Node *value = parse_expression(parser);
    switch (parser->token.kind) {
    case TOKEN_ASSIGN:
        return parse_assignment(parser, value, NODE_ASSIGN, 0);
    case TOKEN_PLUS_ASSIGN:
        return parse_assignment(parser, value, NODE_UPDATE, OPERATOR_ADD);
    case TOKEN_MINUS_ASSIGN:
        return parse_assignment(parser, value, NODE_UPDATE, OPERATOR_SUBTRACT);
    case TOKEN_STAR_ASSIGN:
        return parse_assignment(parser, value, NODE_UPDATE, OPERATOR_MULTIPLY);
    case TOKEN_SLASH_ASSIGN:
        return parse_assignment(parser, value, NODE_UPDATE, OPERATOR_DIVIDE);
    default:
        return node_wrap(parser->compilation, NODE_EXPRESSION, value);
    }
}

static Node *parse_fini(Parser *parser) {
    Node *fini = take_node(parser, NODE_FINI);
    return attach(parser, fini, parse_block(parser, NODE_BLOCK));
}

static Node *parse_single_statement(Parser *parser) {
    switch (parser->token.kind) {
    case TOKEN_LEFT_BRACE:
        return parse_cleanup(parser, parse_block(parser, NODE_BLOCK));
    case TOKEN_TRY:
        return parse_try(parser);
    case TOKEN_FINI:
        return parse_fini(parser);
    case TOKEN_IF:
        return parse_if(parser);
    case TOKEN_LOOP:
    case TOKEN_WHILE:
        return parse_loop(parser);
    case TOKEN_FOR:
        return parse_for(parser);
    case TOKEN_BREAK:
        return take_node(parser, NODE_BREAK);
    case TOKEN_CONTINUE:
        return take_node(parser, NODE_CONTINUE);
    case TOKEN_RETURN:
        return parse_return(parser);
    case TOKEN_PRINT:
        return parse_print(parser);
    case TOKEN_AT:
        return parse_definition(parser, NODE_LOCAL, FLAG_SUGAR);
    case TOKEN_NOWAIT:
        return parse_definition(parser, NODE_NOWAIT, 0);
    default:
        return parse_assignment_or_expression(parser);
    }
}

void parse_statement(Parser *parser, Node *block) {
    if (at_token(parser, TOKEN_LOCAL)) {
        parse_locals(parser, block);
    } else if (!accept_token(parser, TOKEN_SEMICOLON)) {
        attach(parser, block, parse_single_statement(parser));
    }
}
