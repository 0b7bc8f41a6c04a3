/* Printing and then parsing gives the same tree, on the same lines, in any layout. */
#include <math.h>

#include "compiler/support/random.h"
#include "compiler/syntax/parser.h"
#include "compiler/syntax/printer.h"
#include "tests/unit/testing.h"

static Compilation compilation;
static Random chance;

static uint32_t below(uint32_t bound) {
    return random_below(&chance, bound);
}

/* The children of each kind: e an expression, s a statement, b a block, n a name, t a target, a an
 * arm, l a literal, k a map entry, p a parameter, f a parent, m a member, i an item, P a pattern,
 * _ the last arm. `*` repeats the letter that follows it, and `?` may leave it out. */
static const struct {
    const char *children;
    bool named;
    uint8_t flags;
} shapes[NODE_KIND_COUNT] = {
    [NODE_NAME] = {"", true},
    [NODE_NEGATE] = {"e"},
    [NODE_NOT] = {"e"},
    [NODE_COMPLEMENT] = {"e"},
    [NODE_AWAIT] = {"e"},
    [NODE_BINARY] = {"ee"},
    [NODE_AND] = {"ee"},
    [NODE_OR] = {"ee"},
    [NODE_COALESCE] = {"ee"},
    [NODE_TERNARY] = {"eee"},
    [NODE_FIELD] = {"e", true, FLAG_OPTIONAL},
    [NODE_INDEX] = {"ee"},
    [NODE_METHOD_CALL] = {"ee*e", true, FLAG_OPTIONAL | FLAG_PIPED},
    [NODE_CALL] = {"e*e", true, FLAG_PIPED},
    [NODE_FROM_CALL] = {"*e", true},
    [NODE_NEW] = {"*e", true},
    [NODE_ARRAY] = {"*e"},
    [NODE_MAP] = {"*k"},
    [NODE_BLOCK_VALUE] = {"*s"},
    [NODE_ASSIGN_VALUE] = {"ne"},
    [NODE_MATCH] = {"e*a_"},
    [NODE_BLOCK] = {"*s"},
    [NODE_EXPRESSION] = {"e"},
    [NODE_PRINT] = {"e"},
    [NODE_LOCAL] = {"e", true, FLAG_SUGAR},
    [NODE_NOWAIT] = {"e", true},
    [NODE_ASSIGN] = {"te"},
    [NODE_UPDATE] = {"te"},
    [NODE_IF] = {"eb?b"},
    [NODE_LOOP] = {"be", false, FLAG_SUGAR},
    [NODE_FOR] = {"eeb", true},
    [NODE_RETURN] = {"?e"},
    [NODE_CLEANUP] = {"bb", false, FLAG_SUGAR},
    [NODE_FINI] = {"b"},
    [NODE_MAP_ENTRY] = {"e", true},
    [NODE_ARM] = {"Pe?e"},
    [NODE_PATTERN] = {"l*l"},
    [NODE_TYPE_PATTERN] = {"?p", true},
    [NODE_PARAMETER] = {"", true},
    [NODE_PARENT] = {"", true},
    [NODE_FIELD_DECLARATION] = {"?e", true},
    [NODE_PROPERTY] = {"b", true, FLAG_ONCE},
    [NODE_METHOD] = {"b*p", true},
    [NODE_CONSTRUCTOR] = {"b*p"},
    [NODE_FUNCTION] = {"b*p", true},
    [NODE_BOX] = {"*f*m*m", true, FLAG_STATIC},
    [NODE_PROGRAM] = {"*s*i*s"},
};

static NodeKind between(NodeKind first, NodeKind last) {
    return first + below(last - first + 1);
}

static NodeKind kind_for(char letter, int depth) {
    switch (letter) {
    case 'e':
        return between(NODE_NULL, depth > 0 ? NODE_MATCH : NODE_NAME);
    case 's':
        return depth > 0 ? between(NODE_BLOCK, NODE_FINI) : between(NODE_BREAK, NODE_RETURN);
    case 't':
        return below(2) ? NODE_NAME : between(NODE_FIELD, NODE_INDEX);
    case 'l':
        return between(NODE_NULL, NODE_STRING);
    case 'P':
        return between(NODE_PATTERN, NODE_TYPE_PATTERN);
    case 'm':
        return between(NODE_FIELD_DECLARATION, NODE_CONSTRUCTOR);
    case 'i':
        return between(NODE_FUNCTION, NODE_BOX);
    default: {
        static const NodeKind kinds[] = {
            ['b'] = NODE_BLOCK,     ['n'] = NODE_NAME,      ['a'] = NODE_ARM,   ['_'] = NODE_ARM,
            ['k'] = NODE_MAP_ENTRY, ['p'] = NODE_PARAMETER, ['f'] = NODE_PARENT};
        return kinds[(int)letter];
    }
    }
}

static void fill_in(Node *node) {
    static const char *const names[] = {"a", "e5", "as", "once", "birth_once", "public", "method"};
    static const char *const strings[] = {"",       "two\nlines\n", "\\u \"'\\",
                                          "\r\n\t", "日本 // /*",   "\nusing a\n"};
    const Symbol *name = intern(&compilation, text_of(names[below(COUNT_OF(names))]));
    node->name = shapes[node->kind].named ? name : NULL;
    node->flags = (uint8_t)(shapes[node->kind].flags & below(256));
    node->operation =
        (uint8_t)below(node->kind == NODE_UPDATE ? OPERATOR_REMAINDER : OPERATOR_COUNT);
    if (node->kind == NODE_STRING || node->kind == NODE_MAP_ENTRY) {
        node->name = intern(&compilation, text_of(strings[below(COUNT_OF(strings))]));
    } else if (node->kind == NODE_CONSTRUCTOR) {
        node->name = intern(&compilation, below(2) ? TEXT("birth") : TEXT("init"));
    } else if (node->kind == NODE_FROM_CALL) {
        node->parent = name;
    } else if (node->kind == NODE_FLOAT) {
        node->real = ldexp(below(1000), (int)below(200) - 100);
    } else {
        node->integer = below(2);
    }
}

static Node *random_tree(NodeKind kind, int depth) {
    Node *node = node_new(&compilation, kind, (Span){0});
    fill_in(node);
    for (const char *at = shapes[kind].children; at && *at; at++) {
        uint32_t count = *at == '*' ? below(3) : *at == '?' ? below(2) : 1;
        at += *at == '*' || *at == '?';
        while (count--) {
            Node *child = random_tree(kind_for(*at, depth), depth - 1);
            if (*at == 't') {
                child->flags = 0;
            } else if (*at == '_') {
                child->children.count = 2;
                child->children.items[0] = node_new(&compilation, NODE_PATTERN, (Span){0});
            }
            node_add(&compilation, node, child);
        }
    }
    return node;
}

static Text printed(Node *program, const Layout *layout) {
    Buffer source = {.arena = &compilation.arena};
    print_source(program, layout, &source);
    return buffer_text(&source);
}

static Text dumped(const Node *program) {
    Buffer text = {.arena = &compilation.arena};
    print_tree(program, &text);
    return buffer_text(&text);
}

static Node *parsed(Text source) {
    Node *program = parse_program(&compilation, TEXT(""), source);
    if (!program) {
        fail_msg("line %u: %s in:\n%s", compilation.error.span.line,
                 compilation.error.message.bytes, source.bytes);
    }
    return program;
}

static bool takes_only(void *only, Quirk quirk) {
    return quirk == *(const Quirk *)only;
}

TEST(random_trees_come_back_in_every_layout) {
    RandomQuirks ours = {0};
    RandomQuirks upstream = {.upstream_dialect = true};
    Quirk only = 0;
    const Layout layouts[] = {{0},
                              {takes_quirk_at_random, &ours},
                              {takes_quirk_at_random, &upstream},
                              {takes_only, &only}};
    for (uint64_t seed = 0; seed < 3000; seed++) {
        compilation_reset(&compilation);
        chance.state = seed;
        only = seed % QUIRK_COUNT;
        Node *program = random_tree(NODE_PROGRAM, 4);
        for (size_t index = 0; index < COUNT_OF(layouts); index++) {
            Text source = printed(program, &layouts[index]);
            if (!text_equals(dumped(parsed(source)), dumped(program))) {
                fail_msg("seed %u parses to another tree:\n%s", (unsigned)seed, source.bytes);
            }
        }
    }
}

TEST(the_canonical_format_is_readable) {
    Node *program = parsed(TEXT("box B{n f(a,b){if(a){return}else if b{loop{}}}}"
                                "local x=((1+2))*3;-x;({x})"));
    assert_text_equal(printed(program, &(Layout){0}), "box B {\n"
                                                      "    n\n"
                                                      "\n"
                                                      "    f(a, b) {\n"
                                                      "        if a {\n"
                                                      "            return\n"
                                                      "        } else if b {\n"
                                                      "            loop {}\n"
                                                      "        }\n"
                                                      "    }\n"
                                                      "}\n"
                                                      "\n"
                                                      "local x = (1 + 2) * 3;\n"
                                                      "-x\n"
                                                      "({ x })\n");
}

TEST(numbers_without_a_literal_are_written_as_expressions) {
    Node *program = parsed(TEXT("[0.a, 0 * 0, 0.0.a, 0 * 0.0, 0.0]"));
    Node **items = node_child(node_child(program, 0), 0)->children.items;
    node_child(items[0], 0)->integer = -1;
    node_child(items[1], 0)->integer = INT64_MIN;
    node_child(items[2], 0)->real = -0.0;
    node_child(items[3], 1)->real = NAN;
    items[4]->real = INFINITY;
    Text source = printed(program, &(Layout){0});
    assert_text_contains(source, "[(-1).a, (-9223372036854775807 - 1) * 0, (-0.0).a, "
                                 "0 * (0.0 % 0.0), 1000");
    assert_true(isinf(node_child(node_child(node_child(parsed(source), 0), 0), 4)->real));
}

TEST(the_upstream_dialect_can_put_local_in_the_first_column) {
    Node *program = parsed(TEXT("{ local x }"));
    RandomQuirks upstream = {.upstream_dialect = true};
    bool seen = false;
    for (int round = 0; round < 50; round++) {
        seen |= text_contains(printed(program, &(Layout){takes_quirk_at_random, &upstream}),
                              TEXT("\nlocal x"));
    }
    assert_true(seen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_trees_come_back_in_every_layout),
        cmocka_unit_test(the_canonical_format_is_readable),
        cmocka_unit_test(numbers_without_a_literal_are_written_as_expressions),
        cmocka_unit_test(the_upstream_dialect_can_put_local_in_the_first_column),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    compilation_destroy(&compilation);
    return failures;
}
