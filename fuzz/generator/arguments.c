/* Arguments for one method of a given program. Each parameter's kind is guessed from its uses,
 * which are followed through locals, fields and calls, so that most inputs get past the first line.
 */
#include "compiler/runtime/builtins.h"
#include "compiler/support/memory.h"
#include "fuzz/generator/generator.h"
#include "fuzz/generator/test_case.h"

enum { FOLLOW_LIMIT = 3, SURPRISE_ODDS = 24, PIECE_LIMIT = 6, ELEMENT_LIMIT = 6 };

typedef struct {
    const Node *program;
    uint32_t votes[KIND_COUNT];
} Guess;

static void vote(Guess *guess, KindSet kinds, uint32_t weight) {
    for (ValueKind kind = 0; kind < KIND_COUNT; kind++) {
        guess->votes[kind] += kinds >> kind & 1 ? weight : 0;
    }
}

static const Node *find_routine(const Node *node, const Symbol *name) {
    if (node->kind == NODE_METHOD || node->kind == NODE_FUNCTION) {
        return node->name == name ? node : NULL;
    }
    const Node *found = NULL;
    bool has_routines = node->kind == NODE_PROGRAM || node->kind == NODE_BOX;
    for (uint32_t index = 0; has_routines && !found && index < node->children.count; index++) {
        found = find_routine(node_child(node, index), name);
    }
    return found;
}

static void note_uses(Guess *guess, const Node *node, const Symbol *name, uint32_t follows);

static void note_argument(Guess *guess, const Node *call, uint32_t position, uint32_t follows) {
    const Node *callee = find_routine(guess->program, call->name);
    const Node *parameter = callee ? node_optional_child(callee, position + 1) : NULL;
    const Builtin *builtin = builtin_find(KIND_STRING, call->name->text);
    builtin = builtin ? builtin : builtin_find(KIND_ARRAY, call->name->text);
    if (parameter) {
        note_uses(guess, callee, parameter->name, follows + 1);
    } else if (builtin && position < builtin->most_arguments) {
        KindSet kinds = builtin->arguments[position];
        vote(guess, kinds == KINDS_INT ? KINDS_INT : kinds & KINDS_STRING,
             kinds == KINDS_ANY ? 0 : 2);
    }
}

static KindSet kind_of_literal(const Node *node) {
    return node->kind == NODE_STRING  ? KINDS_STRING
           : node->kind == NODE_FLOAT ? KINDS_FLOAT
           : node->kind == NODE_BOOL  ? KINDS_BOOL
           : node->kind == NODE_NULL  ? 0
                                      : KINDS_INT;
}

/* The value in question is child `index` of `user`. */
static void note_use(Guess *guess, const Node *user, uint32_t index, uint32_t follows) {
    if (user->kind == NODE_METHOD_CALL && index == 0) {
        for (ValueKind kind = KIND_STRING; kind <= KIND_MAP; kind++) {
            guess->votes[kind] += builtin_find(kind, user->name->text) ? 2 : 0;
        }
    } else if (user->kind == NODE_METHOD_CALL || user->kind == NODE_CALL) {
        note_argument(guess, user, index - (user->kind == NODE_METHOD_CALL), follows);
    } else if (user->kind == NODE_BINARY) {
        vote(guess, kind_of_literal(node_child(user, 1 - index)),
             user->operation == OPERATOR_ADD ? 1 : 2);
    } else if (user->kind == NODE_INDEX) {
        vote(guess, index == 0 ? KINDS_ARRAY : KINDS_INT, 2);
    } else if (user->kind == NODE_IF || user->kind == NODE_NOT) {
        vote(guess, KINDS_BOOL, 1);
    }
}

/* The variable or field that child `index` of `user` is stored in, or NULL. */
static const Symbol *destination(const Node *user, uint32_t index) {
    if (user->kind == NODE_ASSIGN && index == 1) {
        return node_child(user, 0)->name;
    }
    return user->kind == NODE_LOCAL ? user->name : NULL;
}

static void search_uses(Guess *guess, const Node *routine, const Node *node, const Symbol *name,
                        uint32_t follows) {
    for (uint32_t index = 0; index < node->children.count; index++) {
        const Node *child = node_child(node, index);
        if ((child->kind == NODE_NAME || child->kind == NODE_FIELD) && child->name == name) {
            const Symbol *copy = destination(node, index);
            note_use(guess, node, index, follows);
            if (copy && copy != name) {
                note_uses(guess, routine, copy, follows + 1);
            }
        }
        search_uses(guess, routine, child, name, follows);
    }
}

static void note_uses(Guess *guess, const Node *node, const Symbol *name, uint32_t follows) {
    if (follows <= FOLLOW_LIMIT) {
        search_uses(guess, node, node, name, follows);
    }
}

/* KIND_NULL when nothing hints at a kind. A tie goes to String. */
static ValueKind guess_kind(const Node *program, const Node *method, const Symbol *parameter) {
    Guess guess = {.program = program};
    note_uses(&guess, method, parameter, 0);
    ValueKind best = KIND_STRING;
    for (ValueKind kind = KIND_BOOL; kind <= KIND_MAP; kind++) {
        best = guess.votes[kind] > guess.votes[best] ? kind : best;
    }
    return guess.votes[best] ? best : KIND_NULL;
}

/* Values */

typedef struct {
    Generator generator;
    NodeList strings; /* the literals of the method, and of those that it calls */
    NodeList integers;
} Inputs;

static void collect_literals(Inputs *inputs, const Node *program, Node *node, bool follows_calls) {
    if (node->kind == NODE_STRING || node->kind == NODE_INT) {
        NodeList *literals = node->kind == NODE_STRING ? &inputs->strings : &inputs->integers;
        VECTOR_PUSH(&inputs->generator.compilation->arena, literals, node);
    }
    bool calls = follows_calls && (node->kind == NODE_CALL || node->kind == NODE_METHOD_CALL);
    const Node *callee = calls ? find_routine(program, node->name) : NULL;
    if (callee) {
        collect_literals(inputs, program, node_child(callee, 0), false);
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        collect_literals(inputs, program, node_child(node, index), follows_calls);
    }
}

static Text choose_piece(Inputs *inputs) {
    Generator *generator = &inputs->generator;
    if (inputs->strings.count == 0 || one_in(generator->choices, 2)) {
        return generate_fragment(generator, TEXT("ARGUMENT_PIECE"), NULL)->name->text;
    }
    Text literal =
        inputs->strings.items[choose(generator->choices, inputs->strings.count)]->name->text;
    /* A literal may be a word to match, or a set of characters. */
    return literal.length > 1 && one_in(generator->choices, 2)
               ? random_string(generator, literal, 4)->name->text
               : literal;
}

static Node *choose_string(Inputs *inputs) {
    Generator *generator = &inputs->generator;
    Buffer text = {.arena = &generator->compilation->arena};
    for (uint32_t left =
             1 + choose(generator->choices, 1 + choose(generator->choices, PIECE_LIMIT));
         left > 0; left--) {
        buffer_append(&text, choose_piece(inputs));
    }
    Node *node = generator_node(generator, NODE_STRING);
    node->name = intern(generator->compilation, buffer_text(&text));
    return node;
}

/* Mostly a position in a short string; else next to one of the method's literals, or an extreme. */
static Node *choose_integer(Inputs *inputs) {
    static const int64_t edges[] = {-1, -2, 64, 255, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN};
    Choices *choices = inputs->generator.choices;
    Node *node = generator_node(&inputs->generator, NODE_INT);
    if (one_in(choices, 8)) {
        node->integer = edges[choose(choices, COUNT_OF(edges))];
    } else if (inputs->integers.count && one_in(choices, 4)) {
        int64_t literal = inputs->integers.items[choose(choices, inputs->integers.count)]->integer;
        node->integer = (int64_t)((uint64_t)literal + choose(choices, 3) - 1);
    } else {
        node->integer = choose(choices, 1 + choose(choices, 24));
    }
    return node;
}

static Node *choose_value(Inputs *inputs, ValueKind kind) {
    Generator *generator = &inputs->generator;
    if (kind == KIND_NULL) {
        kind = (ValueKind)(KIND_BOOL + choose(generator->choices, KIND_MAP));
    }
    if (kind == KIND_STRING || kind == KIND_INT) {
        return kind == KIND_STRING ? choose_string(inputs) : choose_integer(inputs);
    }
    if (kind != KIND_ARRAY) {
        return generate_fragment(
            generator, text_format(&generator->compilation->arena, "ARGUMENT_%s", kind_name(kind)),
            NULL);
    }
    Node *array = generator_node(generator, NODE_ARRAY);
    ValueKind element = one_in(generator->choices, 3) ? KIND_STRING : KIND_INT;
    for (uint32_t left = choose(generator->choices, ELEMENT_LIMIT + 1); left > 0; left--) {
        node_add(generator->compilation, array, choose_value(inputs, element));
    }
    return array;
}

NodeList generate_arguments(Compilation *compilation, Choices *choices, const Node *program,
                            const Node *method) {
    Inputs inputs = {.generator = generator_begin(compilation, choices, false)};
    collect_literals(&inputs, program, node_child(method, 0), true);
    NodeList arguments = {0};
    for (uint32_t index = 1; index < method->children.count; index++) {
        ValueKind kind = guess_kind(program, method, node_child(method, index)->name);
        Node *value = one_in(choices, SURPRISE_ODDS)
                          ? generate_fragment(&inputs.generator, TEXT("ARGUMENT_SURPRISE"), NULL)
                          : choose_value(&inputs, kind);
        VECTOR_PUSH(&compilation->arena, &arguments, value);
    }
    return arguments;
}
