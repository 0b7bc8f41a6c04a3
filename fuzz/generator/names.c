/* Names and variables. A variable shadows only one of its own type, so whichever of the two a use
 * turns out to mean, it is well typed. */
#include <assert.h>

#include "fuzz/generator/generator.h"

enum { SHADOW_ODDS = 3 };

const Symbol *copy_name(Generator *generator, const Symbol *word) {
    if (!generator->names[word->id]) {
        generator->names[word->id] = intern(generator->compilation, word->text);
    }
    return generator->names[word->id];
}

const Symbol *numbered_name(Generator *generator, Text stem) {
    Buffer *name = &generator->spelling;
    do {
        name->length = 0;
        buffer_append(name, stem);
        buffer_append_integer(name, ++generator->name_count);
    } while (generator->is_guest &&
             symbol_find(&generator->compilation->symbols, buffer_text(name)));
    return intern(generator->compilation, buffer_text(name));
}

Node *reference_to(Generator *generator, const Symbol *name) {
    Node *node = generator_node(generator, NODE_NAME);
    node->name = name;
    return node;
}

void bind_word(Generator *generator, const Symbol *word, Node *node) {
    VECTOR_PUSH(&generator->compilation->arena, &generator->bindings, (Binding){word, node});
}

Node *find_bound_word(const Generator *generator, const Symbol *word) {
    for (uint32_t index = generator->bindings.count; index-- > generator->rule_start;) {
        if (generator->bindings.items[index].word == word) {
            return generator->bindings.items[index].node;
        }
    }
    return NULL;
}

static bool rule_has_borrowed(const Generator *generator, const Variable *variable) {
    for (uint32_t index = generator->rule_start; index < generator->bindings.count; index++) {
        if (generator->bindings.items[index].node == variable->reference) {
            return true;
        }
    }
    return false;
}

/* Some variable in scope must meet `needs`. One that the rule already has is the last resort. */
static const Variable *choose_variable(Generator *generator, Needs needs) {
    enum { CANDIDATE_LIMIT = 8 };
    const Variable *candidates[CANDIDATE_LIMIT];
    const Variable *last_resort = NULL;
    uint32_t count = 0;
    for (uint32_t index = generator->variables.count; index-- > 0 && count < CANDIDATE_LIMIT;) {
        const Variable *variable = &generator->variables.items[index];
        if ((variable->meets & needs) == needs) {
            last_resort = variable;
            candidates[count] = variable;
            count += !rule_has_borrowed(generator, variable);
        }
    }
    assert(last_resort);
    return count ? candidates[choose(generator->choices, count)] : last_resort;
}

void borrow_variable(Generator *generator, const Borrowed *borrowed) {
    bind_word(generator, borrowed->word, choose_variable(generator, borrowed->needs)->reference);
}

void offer_variable(Generator *generator, const Symbol *word, Node *reference) {
    bind_word(generator, word, reference);
    const Word *meaning = grammar_word(generator->grammar, word);
    if (!meaning->is_variable) {
        return;
    }
    Needs meets = needs_variable(meaning->type, ACCESS_READ) |
                  needs_variable(meaning->type, meaning->is_fixed ? ACCESS_FIXED : ACCESS_ASSIGN);
    VECTOR_PUSH(&generator->compilation->arena, &generator->variables,
                (Variable){reference, meaning->type, meets});
    generator->place.meets |= meets;
}

/* The name of a variable of an outer block, or NULL. */
static const Symbol *choose_shadowed_name(Generator *generator, VariableType type) {
    Needs needs = needs_variable(type, ACCESS_ASSIGN);
    if (!generator->shadows || !(generator->place.meets & needs) ||
        !one_in(generator->choices, SHADOW_ODDS)) {
        return NULL;
    }
    const Symbol *name = choose_variable(generator, needs)->reference->name;
    for (uint32_t index = generator->place.block_start; index < generator->variables.count;
         index++) {
        if (generator->variables.items[index].reference->name == name) {
            return NULL;
        }
    }
    return name;
}

const Symbol *introduce_variable(Generator *generator, const Symbol *word, bool may_shadow) {
#define AS_LETTER(name, prefix, letter) letter,
    static const char *const letters[] = {VARIABLE_TYPES(AS_LETTER)};
    const Word *meaning = grammar_word(generator->grammar, word);
    const Symbol *name = NULL;
    if (may_shadow && meaning->is_variable && !meaning->is_fixed) {
        name = choose_shadowed_name(generator, meaning->type);
    }
    if (!name) {
        name = numbered_name(generator,
                             meaning->is_variable ? text_of(letters[meaning->type]) : word->text);
    }
    offer_variable(generator, word, reference_to(generator, name));
    return name;
}
