/* Recursive descent, with one function for each rule of the grammar. The first error turns the rest
 * of the input into TOKEN_END, so each rule still returns a node and none checks for failure. */
#pragma once

#include "compiler/syntax/ast.h"
#include "compiler/syntax/grammar/lexer.h"

typedef struct {
    Compilation *compilation;
    Lexer lexer;
    Token token; /* the next one to be consumed */
    uint32_t nesting;
    const Node *last_parenthesised; /* the tree does not show parentheses */
} Parser;

/* Appends the items of one file to `program`. False after an error. */
bool parse_file(Compilation *compilation, uint32_t file, Text text, Node *program);

Node *parse_expression(Parser *parser);
/* Appends to `block`: `local a, b` is several statements. */
void parse_statement(Parser *parser, Node *block);
/* `kind` is BLOCK or BLOCK_VALUE. */
Node *parse_block(Parser *parser, NodeKind kind);
/* `body`, or the CLEANUP of it if `cleanup` follows. */
Node *parse_cleanup(Parser *parser, Node *body);
/* Appends to `owner` the items between two brackets. A comma may follow the last. */
Node *parse_list(Parser *parser, Node *owner, TokenKind opening, TokenKind closing,
                 Node *(*parse_item)(Parser *));
/* Skips `: Type`, and says whether it was there. */
bool skip_annotation(Parser *parser);
void skip_type_arguments(Parser *parser);

PRINTF_LIKE(3, 4) void syntax_error(Parser *parser, Span span, const char *format, ...);
/* "expected `wanted`, but found ...", or the name of the unsupported construct that starts here. */
void unexpected_token(Parser *parser, const char *wanted);
void reject_fini_method(Parser *parser);

Token peek_token(const Parser *parser, int distance);
Span expect_token(Parser *parser, TokenKind kind);
/* Like expect_token, but at the end of the file it points at the bracket that is left open. */
void expect_closing(Parser *parser, TokenKind kind, Span opening);
/* A node of `kind` that has the next token's name and place. */
Node *expect_named(Parser *parser, NodeKind kind);
/* Counts a rule that may call itself; the caller decrements `nesting` when the rule ends. */
void enter_nesting(Parser *parser);

static inline bool at_token(const Parser *parser, TokenKind kind) {
    return parser->token.kind == kind;
}

/* For the words that have a meaning in one place only, and are not reserved. */
static inline bool at_word(const Parser *parser, const char *word) {
    return at_token(parser, TOKEN_NAME) && text_is(parser->token.symbol->text, word);
}

static inline bool at_constructor_word(const Parser *parser) {
    return at_token(parser, TOKEN_BIRTH) || at_token(parser, TOKEN_PACK) ||
           at_token(parser, TOKEN_INIT);
}

static inline bool before_closing(const Parser *parser, TokenKind closing) {
    return !at_token(parser, closing) && !at_token(parser, TOKEN_END);
}

/* Returns the place of the token consumed. */
static inline Span advance(Parser *parser) {
    Span span = parser->token.span;
    lexer_next(&parser->lexer, &parser->token);
    return span;
}

static inline bool accept_token(Parser *parser, TokenKind kind) {
    if (!at_token(parser, kind)) {
        return false;
    }
    advance(parser);
    return true;
}

/* Consumes a token, and gives a node in its place. */
static inline Node *take_node(Parser *parser, NodeKind kind) {
    return node_new(parser->compilation, kind, advance(parser));
}

static inline Node *attach(Parser *parser, Node *parent, Node *child) {
    return node_add(parser->compilation, parent, child);
}
