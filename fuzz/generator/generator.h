/* Grows syntax trees from the grammar. A rule is a piece of Hako with holes: expanding it copies
 * the piece, gives its variables fresh names, and fills each hole by a rule that fits the place.
 * Functions and boxes are made when a rule first names them. */
#pragma once

#include "fuzz/generator/choices.h"
#include "fuzz/generator/grammar.h"

typedef struct {
    Node *reference; /* a NAME, or ME */
    VariableType type;
    Needs meets;
} Variable;

/* What a name of the grammar stands for in the rule that is being expanded. */
typedef struct {
    const Symbol *word;
    Node *node;
} Binding;

/* A function or a box of the program, made from one of a word's declarations. */
typedef struct {
    const Node *pattern;
    Node *node;
    uint64_t finished_members; /* a bit for each child of `pattern` */
} Instance;

/* What is known of the place that is being filled. A block restores it on the way out. */
typedef struct {
    Needs meets;
    uint32_t block_start; /* the first variable of the innermost block */
    uint32_t nesting;     /* of statements */
    uint32_t depth;       /* of expressions */
    int32_t passes;       /* how often the place runs in one call of its routine */
    const Node *step;     /* a BLOCK that the innermost loop must run before `continue` */
} Place;

typedef struct {
    uint32_t rank;
    int32_t size_left;
    int32_t steps_left;
    const Category *result;
} RoutineBudget;

typedef struct {
    Compilation *compilation;
    Choices *choices;
    const Grammar *grammar;

    /* The character of this program. */
    uint64_t features;
    int32_t entry_size;
    uint32_t depth_limit;
    uint32_t nesting_limit;
    bool shadows;
    /* Set when adding to a program of unknown names, which new ones must not capture. */
    bool is_guest;
    /* Above 0 a fragment may use declarations, which its caller must then finish. */
    uint32_t fragment_rank;

    Place place;
    RoutineBudget routine;
    Needs affordable; /* the loops and calls that the routine still has time for */
    int32_t total_size;
    VECTOR(Variable) variables;
    VECTOR(Binding) bindings;
    uint32_t rule_start; /* the first binding of the innermost rule */
    const Node *subject; /* what IT stands for */

    VECTOR(Instance) instances;
    const Symbol **names; /* by word id: its name in `compilation`, once it has been used */
    uint32_t name_count;
    Buffer spelling; /* room to build a name or a string in */
} Generator;

/* generator.c */

/* Chooses the program's features and proportions. */
Generator generator_begin(Compilation *compilation, Choices *choices, bool upstream_dialect);
Node *generate_program(Generator *generator);
/* Expands a category with IT standing for `subject`, which may be NULL, in an empty scope and with
 * no jumps. Statements come in a BLOCK. NULL if the grammar has no such category. */
Node *generate_fragment(Generator *generator, Text category, const Node *subject);
void reset_for_routine(Generator *generator, uint32_t rank, int32_t size);

static inline Node *generator_node(Generator *generator, NodeKind kind) {
    Node *node = ARENA_NEW(&generator->compilation->arena, Node);
    node->kind = kind;
    return node;
}

/* A statement that is under way may outgrow the routine's size by a little. After that, it gets
 * only leaves. */
static inline bool routine_is_full(const Generator *generator) {
    enum { OVERDRAFT = 32 };
    return generator->routine.size_left < -OVERDRAFT;
}

/* expand.c */

/* Charges the routine for `size` nodes that take `cost` steps each time they run. */
void charge_routine(Generator *generator, int32_t size, int32_t cost);
Node *fill_expression(Generator *generator, const Category *category);
void fill_statements(Generator *generator, const Category *category, Node *block);
Node *expand_node(Generator *generator, const Node *pattern);
void expand_statement(Generator *generator, const Node *pattern, Node *block);
/* Appends the expansion of each child of `patterns` to `block`. */
void expand_statements(Generator *generator, const Node *patterns, Node *block);

/* directives.c */

/* Up to `limit` code points, each drawn from `alphabet`. */
Node *random_string(Generator *generator, Text alphabet, uint32_t limit);
Node *expand_directive(Generator *generator, const Node *pattern);
/* False if `pattern` is an ordinary statement. */
bool expand_statement_directive(Generator *generator, const Node *pattern, Node *block);

/* names.c */

const Symbol *copy_name(Generator *generator, const Symbol *word);
const Symbol *numbered_name(Generator *generator, Text stem);
Node *reference_to(Generator *generator, const Symbol *name);
void bind_word(Generator *generator, const Symbol *word, Node *node);
/* NULL if the innermost rule has not bound `word`. */
Node *find_bound_word(const Generator *generator, const Symbol *word);
void borrow_variable(Generator *generator, const Borrowed *borrowed);
/* Binds `word` to `reference`, and offers it to later holes if `word` has a type. */
void offer_variable(Generator *generator, const Symbol *word, Node *reference);
/* Returns the name of a new variable for `word`. With `may_shadow` it can be an outer one's. */
const Symbol *introduce_variable(Generator *generator, const Symbol *word, bool may_shadow);

/* declarations.c */

/* The name in the program for `word`. If that names a function or box, the rule gets one that
 * exists already, or a new one that is yet to be finished. */
const Symbol *use_name(Generator *generator, const Symbol *word);
/* Generates the code of every declaration in use, and adds them to `program`. */
void finish_declarations(Generator *generator, Node *program);
