/* A file: its boxes with their members, and its functions. */
#include "compiler/syntax/grammar/grammar.h"

static Node *parse_parameter(Parser *parser) {
    Node *parameter = expect_named(parser, NODE_PARAMETER);
    skip_annotation(parser);
    return parameter;
}

static Node *parse_listed_field(Parser *parser) {
    Node *field = parse_parameter(parser);
    field->kind = NODE_FIELD_DECLARATION;
    return field;
}

static Node *parse_body(Parser *parser) {
    Node *body = parse_cleanup(parser, parse_block(parser, NODE_BLOCK));
    return body->kind == NODE_BLOCK ? body : node_wrap(parser->compilation, NODE_BLOCK, body);
}

static Node *parse_routine(Parser *parser, Node *routine) {
    parse_list(parser, routine, TOKEN_LEFT_PARENTHESIS, TOKEN_RIGHT_PARENTHESIS, parse_parameter);
    skip_annotation(parser);
    VECTOR_INSERT(&parser->compilation->arena, &routine->children, 0, parse_body(parser));
    return routine;
}

static Node *parse_constructor(Parser *parser) {
    Text word = text_of(token_spelling(parser->token.kind));
    Node *constructor = take_node(parser, NODE_CONSTRUCTOR);
    constructor->name = intern(parser->compilation, word);
    return parse_routine(parser, constructor);
}

/* `once` and `birth_once` are ordinary names, unless a property follows. */
static uint8_t parse_property_flags(Parser *parser) {
    uint8_t flags = at_word(parser, "once")         ? FLAG_ONCE
                    : at_word(parser, "birth_once") ? FLAG_BIRTH_ONCE
                                                    : 0;
    if (!flags) {
        return 0;
    }
    TokenKind next = peek_token(parser, 1).kind;
    if (next != TOKEN_LEFT_BRACE &&
        (next != TOKEN_NAME || peek_token(parser, 2).kind != TOKEN_COLON)) {
        return 0;
    }
    advance(parser);
    return flags;
}

static bool at_property_name(const Parser *parser) {
    return at_word(parser, "as") && peek_token(parser, 1).kind == TOKEN_NAME;
}

/* The `as p: T` that follows `body`. */
static Node *parse_property_name(Parser *parser, Node *body, uint8_t flags) {
    if (!at_property_name(parser)) {
        unexpected_token(parser, "`as` and the name of the property");
    }
    advance(parser);
    flags = flags ? flags : parse_property_flags(parser);
    Node *property = attach(parser, expect_named(parser, NODE_PROPERTY), body);
    property->flags = flags;
    skip_annotation(parser);
    return property;
}

static void make_property(Parser *parser, Node *member, Node *body, uint8_t flags) {
    member->kind = NODE_PROPERTY;
    member->flags = flags;
    attach(parser, member, body);
}

/* What may follow `name: Type`. */
static void parse_typed_member(Parser *parser, Node *box, Node *member, uint8_t flags) {
    if (accept_token(parser, TOKEN_ASSIGN)) {
        attach(parser, member, parse_expression(parser));
    } else if (at_token(parser, TOKEN_ARROW)) {
        Node *result = take_node(parser, NODE_RETURN);
        attach(parser, result, parse_expression(parser));
        make_property(parser, member, node_wrap(parser->compilation, NODE_BLOCK, result), flags);
    } else if (at_token(parser, TOKEN_LEFT_BRACE)) {
        Node *body = parse_body(parser);
        if (at_property_name(parser)) {
            /* `member` was a plain field, and the block began the next member. */
            attach(parser, box, parse_property_name(parser, body, 0));
        } else {
            make_property(parser, member, body, flags);
        }
    }
}

static void parse_named_member(Parser *parser, Node *box) {
    uint8_t flags = parse_property_flags(parser);
    if (at_token(parser, TOKEN_LEFT_BRACE)) {
        attach(parser, box, parse_property_name(parser, parse_body(parser), flags));
        return;
    }
    Node *member = expect_named(parser, NODE_FIELD_DECLARATION);
    attach(parser, box, member);
    if (at_token(parser, TOKEN_LEFT_PARENTHESIS)) {
        member->kind = NODE_METHOD;
        parse_routine(parser, member);
    } else if (skip_annotation(parser)) {
        parse_typed_member(parser, box, member, flags);
    }
}

static bool at_field_list(const Parser *parser) {
    return (at_token(parser, TOKEN_INIT) || at_word(parser, "public") ||
            at_word(parser, "private")) &&
           peek_token(parser, 1).kind == TOKEN_LEFT_BRACE;
}

static void reject_static_block(Parser *parser) {
    if (at_token(parser, TOKEN_STATIC) && peek_token(parser, 1).kind == TOKEN_LEFT_BRACE) {
        syntax_error(parser, parser->token.span, "a `static { }` block is unsupported");
    }
}

static void parse_member(Parser *parser, Node *box) {
    bool overrides = accept_token(parser, TOKEN_OVERRIDE);
    reject_fini_method(parser);
    reject_static_block(parser);
    if (!overrides && at_field_list(parser)) {
        advance(parser);
        parse_list(parser, box, TOKEN_LEFT_BRACE, TOKEN_RIGHT_BRACE, parse_listed_field);
    } else if (at_constructor_word(parser)) {
        attach(parser, box, parse_constructor(parser));
    } else if (overrides) {
        attach(parser, box, parse_routine(parser, expect_named(parser, NODE_METHOD)));
    } else if (at_token(parser, TOKEN_NAME) || at_token(parser, TOKEN_LEFT_BRACE)) {
        parse_named_member(parser, box);
    } else if (!accept_token(parser, TOKEN_SEMICOLON)) {
        unexpected_token(parser, "a field or a method");
    }
}

static Node *parse_box(Parser *parser, uint8_t flags) {
    advance(parser);
    Node *box = expect_named(parser, NODE_BOX);
    box->flags = flags;
    skip_type_arguments(parser);
    if (accept_token(parser, TOKEN_FROM)) {
        do {
            attach(parser, box, expect_named(parser, NODE_PARENT));
            skip_type_arguments(parser);
        } while (accept_token(parser, TOKEN_COMMA));
    }
    Span opening = expect_token(parser, TOKEN_LEFT_BRACE);
    while (before_closing(parser, TOKEN_RIGHT_BRACE)) {
        parse_member(parser, box);
    }
    expect_closing(parser, TOKEN_RIGHT_BRACE, opening);
    return box;
}

static void parse_item(Parser *parser, Node *program) {
    reject_static_block(parser);
    bool is_static = accept_token(parser, TOKEN_STATIC);
    if (at_token(parser, TOKEN_BOX)) {
        attach(parser, program, parse_box(parser, is_static ? FLAG_STATIC : 0));
    } else if (accept_token(parser, TOKEN_FUNCTION)) {
        attach(parser, program, parse_routine(parser, expect_named(parser, NODE_FUNCTION)));
    } else if (is_static) {
        unexpected_token(parser, "`box` or `function`");
    } else if (at_token(parser, TOKEN_FLOW)) {
        attach(parser, program, parse_box(parser, FLAG_STATIC | FLAG_SUGAR));
    } else {
        parse_statement(parser, program);
    }
}

bool parse_file(Compilation *compilation, uint32_t file, Text text, Node *program) {
    Parser parser = {.compilation = compilation, .lexer = lexer_start(compilation, file, text)};
    advance(&parser);
    while (!at_token(&parser, TOKEN_END)) {
        parse_item(&parser, program);
    }
    return compilation->error.kind == DIAGNOSTIC_NONE;
}
