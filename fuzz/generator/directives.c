/* The holes that no rule could fill: choices, random literals, and runs of statements. */
#include <assert.h>
#include <math.h>

#include "fuzz/generator/generator.h"

enum { RARELY_ODDS = 8, NESTED_STATEMENT_LIMIT = 3, SKIP_ODDS = 16, NESTED_SKIP_ODDS = 3 };

/* Expressions */

static Node *integer_node(Generator *generator, int64_t value) {
    Node *node = generator_node(generator, NODE_INT);
    node->integer = value;
    return node;
}

static Node *random_integer(Generator *generator) {
    uint64_t bits = choose_bits(generator->choices) >> 1;
    return integer_node(generator, (int64_t)(bits >> choose(generator->choices, 56)));
}

/* Up to 53 significant bits, mostly of a size whose text is short. */
static Node *random_float(Generator *generator) {
    Choices *choices = generator->choices;
    double digits = (double)(choose_bits(choices) >> 11);
    int exponent =
        one_in(choices, 8) ? (int)choose(choices, 2090) - 1120 : (int)choose(choices, 100) - 80;
    Node *node = generator_node(generator, NODE_FLOAT);
    node->real = ldexp(digits, exponent);
    return node;
}

static bool continues_code_point(Text text, size_t index) {
    return index < text.length && (text.bytes[index] & 0xC0) == 0x80;
}

Node *random_string(Generator *generator, Text alphabet, uint32_t limit) {
    Buffer *text = &generator->spelling;
    text->length = 0;
    for (uint32_t count = choose(generator->choices, limit + 1); count > 0; count--) {
        size_t start = choose(generator->choices, (uint32_t)alphabet.length);
        size_t end = start + 1;
        while (continues_code_point(alphabet, start)) {
            start--;
        }
        while (continues_code_point(alphabet, end)) {
            end++;
        }
        buffer_append(text, text_slice(alphabet, start, end));
    }
    Node *node = generator_node(generator, NODE_STRING);
    node->name = intern(generator->compilation, buffer_text(text));
    return node;
}

/* The grammar is read by the lexer under test, so it cannot be trusted to spell an escape. */
static Node *random_ascii(Generator *generator, uint32_t limit) {
    static const char escaped[] = "\b\t\n\f\r\"'\\/";
    char alphabet[sizeof escaped + '~' - ' '];
    size_t length = sizeof escaped - 1;
    memcpy(alphabet, escaped, length);
    for (int character = ' '; character <= '~'; character++) {
        alphabet[length++] = (char)character;
    }
    return random_string(generator, (Text){alphabet, length}, limit);
}

static Node *random_operation(Generator *generator, const Node *pattern, Operator first) {
    Node *node = generator_node(generator, NODE_BINARY);
    node->operation = (uint8_t)(first + choose(generator->choices, OPERATOR_COUNT - first));
    node_add(generator->compilation, node, expand_node(generator, node_child(pattern, 0)));
    return node_add(generator->compilation, node, expand_node(generator, node_child(pattern, 1)));
}

static uint32_t integer_argument(const Node *pattern, uint32_t index) {
    return (uint32_t)node_child(pattern, index)->integer;
}

/* The first two arguments are the least and the most. */
static uint32_t choose_between(Generator *generator, const Node *pattern) {
    uint32_t least = integer_argument(pattern, 0);
    return least + choose(generator->choices, integer_argument(pattern, 1) - least + 1);
}

static Node *long_array(Generator *generator, const Node *pattern) {
    Node *array = generator_node(generator, NODE_ARRAY);
    for (uint32_t left = choose_between(generator, pattern); left > 0; left--) {
        node_add(generator->compilation, array, expand_node(generator, node_child(pattern, 2)));
    }
    return array;
}

static Node *copy_of_subject(Generator *generator, Directive part) {
    const Node *subject = generator->subject;
    return node_clone(generator->compilation,
                      part == DIRECTIVE_IT ? subject : node_child(subject, part - DIRECTIVE_FIRST));
}

Node *expand_directive(Generator *generator, const Node *pattern) {
    Directive directive = grammar_directive(generator->grammar, pattern);
    switch (directive) {
    case DIRECTIVE_ONE_OF:
        return expand_node(
            generator, node_child(pattern, choose(generator->choices, pattern->children.count)));
    case DIRECTIVE_DIALECT:
        return expand_node(generator, node_child(pattern, generator->grammar->is_upstream));
    case DIRECTIVE_BETWEEN:
        return integer_node(generator, choose_between(generator, pattern));
    case DIRECTIVE_TIMES:
        return long_array(generator, pattern);
    case DIRECTIVE_RANDOM_INT:
        return random_integer(generator);
    case DIRECTIVE_RANDOM_FLOAT:
        return random_float(generator);
    case DIRECTIVE_ASCII_TEXT:
        return random_ascii(generator, integer_argument(pattern, 0));
    case DIRECTIVE_TEXT_FROM:
        return random_string(generator, node_child(pattern, 0)->name->text,
                             integer_argument(pattern, 1));
    case DIRECTIVE_COMPARE:
        return random_operation(generator, pattern, OPERATOR_EQUAL);
    case DIRECTIVE_ANY_OPERATOR:
        return random_operation(generator, pattern, OPERATOR_ADD);
    case DIRECTIVE_RESULT:
        return fill_expression(generator, generator->routine.result);
    default:
        assert(directive >= DIRECTIVE_IT && directive <= DIRECTIVE_THIRD);
        return copy_of_subject(generator, directive);
    }
}

/* Statements */

/* Prints the variables from `first` on. One in `skip_odds` is left out, so that some are dead. */
static void show_variables(Generator *generator, uint32_t first, uint32_t skip_odds, Node *block) {
    const Node *outer_subject = generator->subject;
    for (uint32_t index = first; index < generator->variables.count; index++) {
        Variable variable = generator->variables.items[index];
        const Category *display = generator->grammar->displays[variable.type];
        if (one_in(generator->choices, skip_odds)) {
            continue;
        }
        generator->subject = variable.reference;
        fill_statements(generator, display, block);
    }
    generator->subject = outer_subject;
}

/* These show most of what they declare, as it goes out of scope with them. */
static void generate_few_statements(Generator *generator, Node *block) {
    uint32_t first_variable = generator->variables.count;
    uint32_t extra = choose(generator->choices, NESTED_STATEMENT_LIMIT);
    do {
        fill_statements(generator, generator->grammar->statement, block);
    } while (extra-- > 0 && !routine_is_full(generator));
    show_variables(generator, first_variable, NESTED_SKIP_ODDS, block);
}

static void use_up_routine(Generator *generator, Node *block) {
    do {
        choices_align(generator->choices);
        fill_statements(generator, generator->grammar->statement, block);
    } while (generator->routine.size_left > 0 && !choices_ran_out(generator->choices));
}

static void generate_statements(Generator *generator, Node *block) {
    Place *place = &generator->place;
    bool is_nested = place->nesting > 0 || place->passes > 1 || place->depth > 0;
    uint32_t outer_depth = place->depth;
    place->depth = 0;
    place->nesting++;
    if (is_nested) {
        generate_few_statements(generator, block);
    } else {
        use_up_routine(generator, block);
    }
    place->nesting--;
    place->depth = outer_depth;
}

/* `if MAYBE { } else { }` puts the statements of one arm in its place. */
static void expand_one_arm(Generator *generator, const Node *pattern, uint32_t odds, Node *block) {
    const Node *arm = node_optional_child(pattern, one_in(generator->choices, odds) ? 1 : 2);
    if (arm && arm->kind == NODE_IF) {
        expand_statement(generator, arm, block);
    } else if (arm) {
        expand_statements(generator, arm, block);
    }
}

static void append_subject(Generator *generator, Directive part, Node *block) {
    Node *copy = copy_of_subject(generator, part);
    if (node_is_expression(copy)) {
        copy = node_add(generator->compilation, generator_node(generator, NODE_EXPRESSION), copy);
    }
    node_add(generator->compilation, block, copy);
}

bool expand_statement_directive(Generator *generator, const Node *pattern, Node *block) {
    if (pattern->kind != NODE_IF && pattern->kind != NODE_EXPRESSION) {
        return false;
    }
    const Node *head = node_child(pattern, 0);
    Directive directive = grammar_directive(generator->grammar, head);
    switch (directive) {
    case DIRECTIVE_MAYBE:
    case DIRECTIVE_RARELY:
        expand_one_arm(generator, pattern, directive == DIRECTIVE_MAYBE ? 2 : RARELY_ODDS, block);
        return true;
    case DIRECTIVE_TIMES:
        for (uint32_t left = choose_between(generator, head); left > 0; left--) {
            expand_statements(generator, node_child(pattern, 1), block);
        }
        return true;
    case DIRECTIVE_STEP: /* the loop has expanded it already */
        return true;
    case DIRECTIVE_STATEMENTS:
        generate_statements(generator, block);
        return true;
    case DIRECTIVE_SHOW:
        show_variables(generator, 0, SKIP_ODDS, block);
        return true;
    case DIRECTIVE_DECLARE:
        use_name(generator, node_child(head, 0)->name);
        return true;
    default:
        break;
    }
    if (pattern->kind == NODE_IF || directive < DIRECTIVE_IT || directive > DIRECTIVE_THIRD) {
        return false;
    }
    append_subject(generator, directive, block);
    return true;
}
