/* Makes test programs. Every choice is drawn from one stream, so the same code serves a seeded
 * campaign, libFuzzer and AFL++. */
#pragma once

#include "compiler/syntax/ast.h"
#include "fuzz/generator/choices.h"

/* Raise it with any change to what a seed gives. */
enum { GENERATOR_VERSION = 1 };

typedef struct {
    /* Valid programs to splice and mutate, in a stable order. They may live in any compilation. */
    const Node *const *corpus;
    uint32_t corpus_count;
    /* Keeps to what upstream Hakorune's language reference shares with ours; `corpus` is unused. */
    bool upstream_dialect;
} GeneratorOptions;

typedef struct {
    Text source;
    uint32_t token_count;
    /* What `source` was printed from, with its lines stamped. The reference runs this. NULL when
     * an error was injected into the text. */
    Node *tree;
    /* Set when `tree` is a rewrite that must not change the output or the way the program ends
     * (lines apart): the program before the rewrite. */
    Node *equivalent;
    /* Set when `source` must not compile: the kind of error that was put in. */
    const char *injected_error;
} TestCase;

/* Everything lives in `compilation`, whose sources are left alone. */
TestCase generate_test_case(Compilation *compilation, Choices *choices,
                            const GeneratorOptions *options);

/* Literal arguments for `method`, a METHOD or FUNCTION of `program`, guided by how it uses them. */
NodeList generate_arguments(Compilation *compilation, Choices *choices, const Node *program,
                            const Node *method);
