/* Loads the rule files: finds what each name means, and sorts the rules into their categories. */
#include "fuzz/generator/grammar.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/support/memory.h"
#include "compiler/syntax/parser.h"

typedef enum { FOR_BOTH, FOR_OURS, FOR_UPSTREAM } Dialects;

#define RULE_FILES(X)                                                                              \
    X(core, FOR_BOTH)                                                                              \
    X(loops, FOR_BOTH)                                                                             \
    X(scans, FOR_BOTH)                                                                             \
    X(scalars, FOR_OURS)                                                                           \
    X(containers, FOR_OURS)                                                                        \
    X(control, FOR_OURS)                                                                           \
    X(routines, FOR_OURS)                                                                          \
    X(boxes, FOR_OURS)                                                                             \
    X(idioms, FOR_OURS)                                                                            \
    X(errors, FOR_OURS)                                                                            \
    X(rewrites, FOR_OURS)                                                                          \
    X(arguments, FOR_OURS)                                                                         \
    X(upstream, FOR_UPSTREAM)

#define AS_DECLARATION(name, dialects) extern const char embedded_##name##_rules[];
RULE_FILES(AS_DECLARATION)

enum { SELDOM_WEIGHT = 1, USUAL_WEIGHT = 3, OFTEN_WEIGHT = 12, MOSTLY_WEIGHT = 40 };
enum { FEATURE_LIMIT = 64 };

/* The files are part of the program, so an error in one is a failed assertion. */
static Node *parse_rule_file(Grammar *grammar, const char *name, const char *text) {
    Node *file = parse_program(&grammar->compilation, TEXT(""), text_of(text));
    if (!file) {
        const Diagnostic *error = &grammar->compilation.error;
        fprintf(stderr, "%s.rules:%u: %.*s\n", name, error->span.line,
                TEXT_ARGUMENTS(error->message));
        abort();
    }
    return file;
}

static NodeList parse_rule_files(Grammar *grammar, bool upstream) {
#define AS_ROW(name, dialects) {#name, embedded_##name##_rules, dialects},
    static const struct {
        const char *name;
        const char *text;
        Dialects dialects;
    } files[] = {RULE_FILES(AS_ROW)};
    NodeList items = {0};
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        if (files[index].dialects == (upstream ? FOR_OURS : FOR_UPSTREAM)) {
            continue;
        }
        const Node *file = parse_rule_file(grammar, files[index].name, files[index].text);
        for (uint32_t item = 0; item < file->children.count; item++) {
            VECTOR_PUSH(&grammar->compilation.arena, &items, node_child(file, item));
        }
    }
    return items;
}

/* Names */

static Word *find_word(const Grammar *grammar, Text name) {
    const Symbol *symbol = symbol_find(&grammar->compilation.symbols, name);
    return symbol ? &grammar->words[symbol->id] : NULL;
}

const Category *grammar_category(const Grammar *grammar, Text name) {
    const Word *word = find_word(grammar, name);
    return word ? word->category : NULL;
}

static void classify_variable(Word *word, Text name) {
#define AS_PREFIX(name, prefix, letter) prefix,
    static const char *const prefixes[] = {VARIABLE_TYPES(AS_PREFIX)};
    word->is_fixed = text_starts_with(name, TEXT("fixed_"));
    name = text_slice(name, word->is_fixed ? TEXT("fixed_").length : 0, name.length);
    for (VariableType type = 0; type < TYPE_COUNT; type++) {
        if (text_starts_with(name, text_of(prefixes[type]))) {
            word->is_variable = true;
            word->type = type;
        }
    }
}

/* A final digit is a routine's rank, or after `_` the number of a repeated hole. */
static void classify_final_digit(const Grammar *grammar, Word *word, Text name) {
    word->rank = NO_RANK;
    if (name.length < 2 || !isdigit((unsigned char)name.bytes[name.length - 1])) {
        return;
    }
    if (name.bytes[name.length - 2] != '_') {
        word->rank = (uint8_t)(name.bytes[name.length - 1] - '0');
        return;
    }
    const Word *hole = find_word(grammar, text_slice(name, 0, name.length - 2));
    assert(hole && hole->category);
    word->category = hole->category;
    word->is_repeated = true;
}

static void classify_names(Grammar *grammar, const Node *node) {
    if (node->name && node->kind != NODE_STRING && node->kind != NODE_MAP_ENTRY &&
        node->kind != NODE_TYPE_PATTERN) {
        Word *word = &grammar->words[node->name->id];
        classify_variable(word, node->name->text);
        classify_final_digit(grammar, word, node->name->text);
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        classify_names(grammar, node_child(node, index));
    }
}

static void classify_directives(Grammar *grammar) {
#define AS_NAME(name) #name,
    static const char *const names[] = {"", DIRECTIVES(AS_NAME)};
    for (Directive directive = DIRECTIVE_NONE + 1; directive < DIRECTIVE_COUNT; directive++) {
        Word *word = find_word(grammar, text_of(names[directive]));
        if (word) {
            word->directive = directive;
        }
    }
}

/* Categories are in capitals; the names of boxes have only their first letter so. */
static void declare_item(Grammar *grammar, Node *item) {
    Arena *arena = &grammar->compilation.arena;
    Word *word = &grammar->words[item->name->id];
    if (!isupper((unsigned char)item->name->text.bytes[1])) {
        VECTOR_PUSH(arena, &word->declarations, item);
    } else if (!word->category) {
        word->category = ARENA_NEW(arena, Category);
        word->category->gives_statements = item->flags & FLAG_STATIC;
    }
}

/* A field that is named after a box stands for that box's members. */
static void include_members(Grammar *grammar, Node *box) {
    NodeList written = box->children;
    box->children = (NodeList){0};
    for (uint32_t index = 0; index < written.count; index++) {
        Node *member = written.items[index];
        const NodeList *included = &grammar_word(grammar, member->name)->declarations;
        if (member->kind != NODE_FIELD_DECLARATION || included->count == 0) {
            node_add(&grammar->compilation, box, member);
            continue;
        }
        for (uint32_t part = 0; part < included->items[0]->children.count; part++) {
            node_add(&grammar->compilation, box, node_child(included->items[0], part));
        }
    }
}

/* Rules */

static uint64_t feature_bit(Grammar *grammar, Text name) {
    uint32_t bit = 0;
    while (bit < grammar->features.count && !text_equals(grammar->features.items[bit], name)) {
        bit++;
    }
    assert(bit < FEATURE_LIMIT);
    if (bit == grammar->features.count) {
        VECTOR_PUSH(&grammar->compilation.arena, &grammar->features, name);
    }
    return (uint64_t)1 << bit;
}

/* A rule is written as a method: its name is a feature, and its parameters are tags. */
static void add_rule(Grammar *grammar, Category *category, const Node *method) {
    Arena *arena = &grammar->compilation.arena;
    Rule *rule = ARENA_NEW(arena, Rule);
    const Node *block = node_child(method, 0);
    rule->body = category->gives_statements ? block : node_child(node_child(block, 0), 0);
    assert(category->gives_statements || block->children.count == 1);
    rule->features = feature_bit(grammar, method->name->text);
    uint32_t weight = USUAL_WEIGHT;
    bool is_leaf = false;
    for (uint32_t index = 1; index < method->children.count; index++) {
        Text tag = node_child(method, index)->name->text;
        if (text_is(tag, "seldom")) {
            weight = SELDOM_WEIGHT;
        } else if (text_is(tag, "often")) {
            weight = OFTEN_WEIGHT;
        } else if (text_is(tag, "mostly")) {
            weight = MOSTLY_WEIGHT;
        } else if (text_is(tag, "leaf")) {
            is_leaf = true;
        } else if (text_is(tag, "in_static")) {
            rule->needs |= NEEDS_STATIC_BOX;
        } else if (text_is(tag, "costly")) {
            rule->needs |= needs_rank(ENTRY_RANK - 1);
            rule->cost = rank_allowance(ENTRY_RANK - 1);
        } else {
            rule->features |= feature_bit(grammar, tag);
        }
    }
    while (weight-- > 0) {
        VECTOR_PUSH(arena, &category->rules, rule);
        if (is_leaf) {
            VECTOR_PUSH(arena, &category->leaves, rule);
        }
    }
}

static const Category *display_category(const Grammar *grammar, Text name) {
    const Category *own = grammar_category(grammar, name);
    return own ? own : grammar_category(grammar, TEXT("SHOW_VALUE"));
}

static void load_grammar(Grammar *grammar, bool upstream) {
    NodeList items = parse_rule_files(grammar, upstream);
    uint32_t word_count = grammar->compilation.symbols.count;
    grammar->words = ARENA_ARRAY(&grammar->compilation.arena, Word, word_count);
    grammar->is_upstream = upstream;
    feature_bit(grammar, TEXT("core"));
    classify_directives(grammar);
    for (uint32_t index = 0; index < items.count; index++) {
        declare_item(grammar, items.items[index]);
    }
    for (uint32_t index = 0; index < items.count; index++) {
        Node *item = items.items[index];
        Category *category = grammar_word(grammar, item->name)->category;
        classify_names(grammar, item);
        for (uint32_t rule = 0; category && rule < item->children.count; rule++) {
            add_rule(grammar, category, node_child(item, rule));
        }
        if (!category && item->kind == NODE_BOX) {
            include_members(grammar, item);
        }
    }
    for (uint32_t id = 0; id < word_count; id++) {
        const Category *category = grammar->words[id].category;
        for (uint32_t rule = 0; category && rule < category->rules.count; rule++) {
            rule_analyse(grammar, category->rules.items[rule]);
        }
    }
#define AS_DISPLAY(name, prefix, letter)                                                           \
    grammar->displays[TYPE_##name] = display_category(grammar, TEXT("SHOW_" #name));
    VARIABLE_TYPES(AS_DISPLAY)
    grammar->statement = grammar_category(grammar, TEXT("STATEMENT"));
}

const Grammar *grammar_for_dialect(bool upstream) {
    static _Thread_local Grammar grammars[2];
    Grammar *grammar = &grammars[upstream];
    if (!grammar->words) {
        load_grammar(grammar, upstream);
    }
    return grammar;
}
