/* The character of a program, and the two ways in: a whole program, or a fragment for a mutator. */
#include "fuzz/generator/generator.h"

enum { RARE_FEATURE_ODDS = 6, FRAGMENT_SIZE = 24 };

/* Swarm testing: with most features left out, those that remain meet each other far more often. */
static uint64_t choose_features(const Grammar *grammar, Choices *choices, uint32_t eighths) {
    uint64_t features = 1;
    for (uint32_t bit = 1; bit < grammar->features.count; bit++) {
        bool is_rare = text_starts_with(grammar->features.items[bit], TEXT("rare_"));
        bool is_on =
            is_rare ? one_in(choices, RARE_FEATURE_ODDS) : choose(choices, 8) + eighths >= 8;
        features |= (uint64_t)is_on << bit;
    }
    return features;
}

Generator generator_begin(Compilation *compilation, Choices *choices, bool upstream_dialect) {
    Generator generator = {.compilation = compilation, .choices = choices};
    generator.grammar = grammar_for_dialect(upstream_dialect);
    generator.spelling.arena = &compilation->arena;
    generator.names = ARENA_ARRAY(&compilation->arena, const Symbol *,
                                  generator.grammar->compilation.symbols.count);
    /* Upstream refuses a whole program for one loop, and a bug in a large one hides the others. */
    uint32_t richness = upstream_dialect ? 2 : 4;
    generator.features = choose_features(generator.grammar, choices, 2 + choose(choices, richness));
    generator.entry_size =
        (int32_t)(upstream_dialect ? 24 + choose(choices, 24)
                                   : (70 + choose(choices, 70)) << choose(choices, 3));
    generator.depth_limit = 1 + choose(choices, richness);
    generator.nesting_limit = richness / 2 + choose(choices, 3);
    generator.shadows = one_in(choices, richness == 2 ? 4 : 2);
    return generator;
}

void reset_for_routine(Generator *generator, uint32_t rank, int32_t size) {
    generator->place = (Place){.passes = 1};
    generator->routine = (RoutineBudget){rank, size, rank_allowance(rank), NULL};
    generator->variables.count = 0;
    generator->bindings.count = 0;
    generator->rule_start = 0;
    charge_routine(generator, 0, 0);
}

Node *generate_program(Generator *generator) {
    Node *program = generator_node(generator, NODE_PROGRAM);
    reset_for_routine(generator, ENTRY_RANK, generator->entry_size);
    /* For a program that is a script. */
    generator->place.meets = NEEDS_RETURN;
    generator->routine.result = grammar_category(generator->grammar, TEXT("STATUS"));
    fill_statements(generator, grammar_category(generator->grammar, TEXT("PROGRAM")), program);
    finish_declarations(generator, program);
    return program;
}

Node *generate_fragment(Generator *generator, Text category, const Node *subject) {
    const Category *found = grammar_category(generator->grammar, category);
    if (!found) {
        return NULL;
    }
    reset_for_routine(generator, generator->fragment_rank, FRAGMENT_SIZE);
    generator->subject = subject;
    if (!found->gives_statements) {
        return fill_expression(generator, found);
    }
    Node *block = generator_node(generator, NODE_BLOCK);
    fill_statements(generator, found, block);
    return block;
}
