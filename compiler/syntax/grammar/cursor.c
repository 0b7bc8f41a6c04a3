/* The parser's steps over tokens, and its error messages. */
#include "compiler/support/limits.h"
#include "compiler/syntax/grammar/grammar.h"

/* Parentheses nest the parser, but add no level to the tree, whose depth is checked afterwards. */
enum { NESTING_LIMIT = 2 * LIMIT_TREE_DEPTH };

static const char *const unsupported[TOKEN_KIND_COUNT] = {
    [TOKEN_CATCH] = "`catch`",      [TOKEN_ENUM] = "`enum`",
    [TOKEN_FN] = "a lambda (`fn`)", [TOKEN_GLOBAL] = "`global`",
    [TOKEN_IMPORT] = "`import`",    [TOKEN_INTERFACE] = "`interface`",
    [TOKEN_OUTBOX] = "`outbox`",    [TOKEN_SINGLETON] = "`singleton`",
    [TOKEN_THROW] = "`throw`",      [TOKEN_WEAK] = "`weak`",
};

void syntax_error(Parser *parser, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (parser->compilation->error.kind == DIAGNOSTIC_NONE) {
        Text message = text_format_list(&parser->compilation->scratch, format, arguments);
        report_error(parser->compilation, DIAGNOSTIC_INPUT, span, "%s", message.bytes);
    }
    va_end(arguments);
    parser->lexer.next = parser->lexer.end;
    parser->token.kind = TOKEN_END;
}

static const char *describe(Arena *arena, const Token *token) {
    switch (token->kind) {
    case TOKEN_END:
        return "the end of the file";
    case TOKEN_NAME:
        return text_format(arena, "`%s`", token->symbol->text.bytes).bytes;
    case TOKEN_INT:
    case TOKEN_FLOAT:
        return "a number";
    case TOKEN_STRING:
        return "a string";
    default:
        return text_format(arena, "%s`%s`",
                           token_is_keyword(token->kind) ? "the reserved word " : "",
                           token_spelling(token->kind))
            .bytes;
    }
}

static void report_expected(Parser *parser, const char *wanted) {
    syntax_error(parser, parser->token.span, "expected %s, but found %s", wanted,
                 describe(&parser->compilation->scratch, &parser->token));
}

void unexpected_token(Parser *parser, const char *wanted) {
    const char *construct = unsupported[parser->token.kind];
    if (construct) {
        syntax_error(parser, parser->token.span, "%s is unsupported", construct);
    } else if (at_token(parser, TOKEN_USING)) {
        syntax_error(parser, parser->token.span,
                     "an import takes a line of its own: `using NAME` or `using NAME as ALIAS`");
    } else {
        report_expected(parser, wanted);
    }
}

void reject_fini_method(Parser *parser) {
    if (at_token(parser, TOKEN_FINI) && peek_token(parser, 1).kind == TOKEN_LEFT_PARENTHESIS) {
        syntax_error(parser, parser->token.span, "a `fini()` method is unsupported");
    }
}

Token peek_token(const Parser *parser, int distance) {
    Lexer lexer = parser->lexer;
    Token token = parser->token;
    while (distance--) {
        lexer_next(&lexer, &token);
    }
    return token;
}

Span expect_token(Parser *parser, TokenKind kind) {
    if (!at_token(parser, kind)) {
        Text wanted = text_format(&parser->compilation->scratch, "`%s`", token_spelling(kind));
        unexpected_token(parser, wanted.bytes);
    }
    return advance(parser);
}

void expect_closing(Parser *parser, TokenKind kind, Span opening) {
    if (at_token(parser, TOKEN_END)) {
        syntax_error(parser, opening, "this bracket is never closed by a `%s`",
                     token_spelling(kind));
    } else {
        expect_token(parser, kind);
    }
}

Node *expect_named(Parser *parser, NodeKind kind) {
    bool named = at_token(parser, TOKEN_NAME);
    if (!named && token_is_keyword(parser->token.kind) &&
        peek_token(parser, 1).kind != TOKEN_NAME) {
        report_expected(parser, "a name");
    } else if (!named) {
        unexpected_token(parser, "a name");
    }
    const Symbol *name = named ? parser->token.symbol : intern(parser->compilation, TEXT(""));
    Node *node = take_node(parser, kind);
    node->name = name;
    return node;
}

void enter_nesting(Parser *parser) {
    if (++parser->nesting > NESTING_LIMIT) {
        syntax_error(parser, parser->token.span, TOO_DEEP_FORMAT, LIMIT_TREE_DEPTH);
    }
}

static void skip_type(Parser *parser) {
    do {
        if (!accept_token(parser, TOKEN_NAME)) {
            unexpected_token(parser, "a type");
        }
    } while (accept_token(parser, TOKEN_DOT));
    skip_type_arguments(parser);
}

void skip_type_arguments(Parser *parser) {
    if (!accept_token(parser, TOKEN_LESS)) {
        return;
    }
    enter_nesting(parser);
    do {
        skip_type(parser);
    } while (accept_token(parser, TOKEN_COMMA));
    parser->nesting--;
    /* The closing `>` may be the first half of a longer mark. */
    if (at_token(parser, TOKEN_SHIFT_RIGHT) || at_token(parser, TOKEN_GREATER_EQUAL)) {
        parser->lexer.next--;
        advance(parser);
    } else {
        expect_token(parser, TOKEN_GREATER);
    }
}

bool skip_annotation(Parser *parser) {
    bool annotated = accept_token(parser, TOKEN_COLON);
    if (annotated) {
        skip_type(parser);
    }
    return annotated;
}
