/* Puts a test case together: a program, perhaps a mutation of it, and a layout. */
#include "fuzz/generator/test_case.h"

#include "compiler/syntax/printer.h"
#include "fuzz/generator/generator.h"
#include "fuzz/mutators/mutators.h"

enum {
    CORPUS_ODDS = 3,
    EQUIVALENT_ODDS = 12,
    COMPILE_ERROR_ODDS = 64,
    LAYOUT_ODDS = 4,
};

/* The layout has a stream of its own, so that it takes few bytes and does not shift the program's.
 */
static void print_test_case(Compilation *compilation, Node *tree, uint32_t layout_seed,
                            bool upstream_dialect, TestCase *test_case) {
    RandomQuirks quirks = {{layout_seed}, upstream_dialect};
    Layout layout = {layout_seed ? takes_quirk_at_random : NULL, &quirks};
    Buffer source = {.arena = &compilation->arena};
    test_case->token_count = print_source(tree, &layout, &source);
    test_case->source = buffer_text(&source);
}

TestCase generate_test_case(Compilation *compilation, Choices *choices,
                            const GeneratorOptions *options) {
    bool upstream = options->upstream_dialect;
    uint32_t layout_seed = one_in(choices, LAYOUT_ODDS) ? 1 + choose(choices, 1U << 16) : 0;
    bool uses_corpus = !upstream && options->corpus_count && one_in(choices, CORPUS_ODDS);
    bool is_rewritten = !upstream && one_in(choices, EQUIVALENT_ODDS);
    bool is_broken = !upstream && !uses_corpus && one_in(choices, COMPILE_ERROR_ODDS);

    Generator generator = generator_begin(compilation, choices, upstream);
    Node *tree = uses_corpus ? mutate_corpus(&generator, options->corpus, options->corpus_count)
                             : generate_program(&generator);
    TestCase test_case = {.tree = tree};
    if (is_broken) {
        const CompileError *error = plant_compile_error(&generator, tree);
        print_test_case(compilation, tree, layout_seed, upstream, &test_case);
        test_case.source = write_compile_error(&compilation->arena, error, test_case.source);
        test_case.injected_error = error->kind;
        test_case.tree = NULL;
        return test_case;
    }
    if (is_rewritten) {
        test_case.equivalent = node_clone(compilation, tree);
        rewrite_equivalently(&generator, tree);
    }
    print_test_case(compilation, tree, layout_seed, upstream, &test_case);
    return test_case;
}
