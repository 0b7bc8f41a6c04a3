/* The generator's grammar. It is written in Hako's own syntax, in the files of `embedded`, and is
 * parsed once a process. docs/generator.md describes the notation. */
#pragma once

#include "compiler/syntax/ast.h"

/* What a variable is known to hold, so that no operation on it fails by accident. */
/*    name    prefix in rules  letter in programs */
#define VARIABLE_TYPES(X)                                                                          \
    X(INT, "int_", "n")                                                                            \
    X(FLOAT, "float_", "f")                                                                        \
    X(BOOL, "bool_", "b")                                                                          \
    X(STRING, "string_", "s")                                                                      \
    X(NUMBER, "number_", "u") /* an Int or a Float */                                              \
    X(SCALAR, "scalar_", "c") /* any of the above */                                               \
    X(ANY, "any_", "v")                                                                            \
    X(ARRAY, "array_", "a")                                                                        \
    X(INTS, "ints_", "t") /* an Array of at least four Ints */                                     \
    X(MAP, "map_", "m")                                                                            \
    X(SUBJECT, "subject_", "x") /* a String, or a box that can be scanned like one */              \
    X(OBJECT, "object_", "o")   /* an instance of any box that has the common interface */

#define AS_ENUMERATOR(name, prefix, letter) TYPE_##name,
typedef enum { VARIABLE_TYPES(AS_ENUMERATOR) TYPE_COUNT } VariableType;
#undef AS_ENUMERATOR

/* The holes that C code fills. */
#define DIRECTIVES(X)                                                                              \
    X(ONE_OF)                                                                                      \
    X(DIALECT)                                                                                     \
    X(BETWEEN)                                                                                     \
    X(RANDOM_INT)                                                                                  \
    X(RANDOM_FLOAT)                                                                                \
    X(ASCII_TEXT)                                                                                  \
    X(TEXT_FROM)                                                                                   \
    X(COMPARE)                                                                                     \
    X(ANY_OPERATOR)                                                                                \
    X(RESULT)                                                                                      \
    X(IT)                                                                                          \
    X(FIRST)                                                                                       \
    X(SECOND)                                                                                      \
    X(THIRD)                                                                                       \
    X(MAYBE)                                                                                       \
    X(RARELY)                                                                                      \
    X(TIMES)                                                                                       \
    X(STEP)                                                                                        \
    X(STATEMENTS)                                                                                  \
    X(SHOW)                                                                                        \
    X(DECLARE)

#define AS_ENUMERATOR(name) DIRECTIVE_##name,
typedef enum { DIRECTIVE_NONE, DIRECTIVES(AS_ENUMERATOR) DIRECTIVE_COUNT } Directive;
#undef AS_ENUMERATOR

/* A routine calls only those of a lower rank, so programs end. The entry has the highest. */
enum { ENTRY_RANK = 4, NO_RANK = UINT8_MAX };

/* About how many reference steps one call of a routine of that rank may take. */
static inline int32_t rank_allowance(uint32_t rank) {
    static const int32_t allowances[] = {12, 70, 300, 1200, 6000};
    return allowances[rank];
}

/* The passes that a loop is expected to make. */
enum { LOOP_PASSES = 4 };

/* What a rule needs of the place where it is used. */
typedef uint64_t Needs;

enum {
    NEEDS_BREAK = 1,
    NEEDS_CONTINUE = 2,
    NEEDS_RETURN = 4,
    NEEDS_STATIC_BOX = 8,
    NEEDS_TIME_FOR_LOOP = 16,
    NEEDS_FIRST_RANK_BIT = 5,
    NEEDS_FIRST_VARIABLE_BIT = NEEDS_FIRST_RANK_BIT + ENTRY_RANK,
};

/* A fixed variable, such as a loop's counter, is assigned only by the rule that declared it. */
typedef enum { ACCESS_READ, ACCESS_ASSIGN, ACCESS_FIXED, ACCESS_COUNT } Access;

static inline Needs needs_rank(uint32_t rank) {
    return (Needs)1 << (NEEDS_FIRST_RANK_BIT + rank);
}

static inline Needs needs_variable(VariableType type, Access access) {
    return (Needs)1 << (NEEDS_FIRST_VARIABLE_BIT + type * ACCESS_COUNT + access);
}

/* A typed name that a rule uses and does not declare: it stands for a variable in scope. */
typedef struct {
    const Symbol *word;
    Needs needs;
} Borrowed;

typedef struct {
    const Node *body;
    uint64_t features;
    Needs needs;
    VECTOR(Borrowed) borrowed;
    int32_t size; /* in nodes */
    int32_t cost; /* in steps */
    bool is_analysed;
} Rule;

typedef VECTOR(Rule *) RuleList;

/* The ways to fill a hole. A rule is listed as many times as its weight. The first can be used
 * wherever the hole can. */
typedef struct {
    bool gives_statements;
    RuleList rules;
    RuleList leaves; /* those to use where the tree is deep enough */
} Category;

/* What a name means in the grammar. With none of these, it is copied as it is. */
typedef struct {
    Directive directive;
    Category *category;
    NodeList declarations; /* the alternative texts of a function or a box */
    bool is_repeated;      /* `INT_1`: filled once in a rule, then copied */
    bool is_variable;
    bool is_fixed;
    VariableType type;
    uint8_t rank;
} Word;

typedef struct {
    Compilation compilation;
    bool is_upstream;
    Word *words;       /* by symbol id */
    TextList features; /* by bit; the first is `core`, which every program has */
    const Category *statement;
    const Category *displays[TYPE_COUNT]; /* the ways to print a variable of each type */
} Grammar;

/* The result lives as long as the process. */
const Grammar *grammar_for_dialect(bool upstream);

/* NULL if there is none. */
const Category *grammar_category(const Grammar *grammar, Text name);

static inline const Word *grammar_word(const Grammar *grammar, const Symbol *name) {
    return &grammar->words[name->id];
}

static inline Directive grammar_directive(const Grammar *grammar, const Node *node) {
    bool may_be_one = node->kind == NODE_NAME || node->kind == NODE_CALL;
    return may_be_one ? grammar_word(grammar, node->name)->directive : DIRECTIVE_NONE;
}

/* Works out the needs, size and cost of a rule from its text. */
void rule_analyse(Grammar *grammar, Rule *rule);
