/* Chooses a rule for a hole, and copies the rule's text with its own holes filled. */
#include "fuzz/generator/generator.h"

enum {
    ATTEMPTS = 24,
    LOOP_BODY_COST = 8,
    /* Past this many nodes, a program calls nothing more. */
    PROGRAM_SIZE_LIMIT = 900,
    NEEDS_ANY_JUMP = NEEDS_BREAK | NEEDS_CONTINUE | NEEDS_RETURN,
};

static void update_affordable(Generator *generator) {
    const RoutineBudget *routine = &generator->routine;
    int32_t passes = generator->place.passes;
    Needs affordable =
        passes * LOOP_PASSES * LOOP_BODY_COST <= routine->steps_left ? NEEDS_TIME_FOR_LOOP : 0;
    uint32_t ranks = generator->total_size < PROGRAM_SIZE_LIMIT ? routine->rank : 0;
    for (uint32_t rank = 0; rank < ranks && passes * rank_allowance(rank) <= routine->steps_left;
         rank++) {
        affordable |= needs_rank(rank);
    }
    generator->affordable = affordable;
}

void charge_routine(Generator *generator, int32_t size, int32_t cost) {
    generator->total_size += size;
    generator->routine.size_left -= size;
    generator->routine.steps_left -= cost * generator->place.passes;
    update_affordable(generator);
}

/* Takes one choice however many rules do not fit, so that a byte stream keeps its place. */
static const Rule *choose_rule(Generator *generator, const Category *category, bool wants_leaf) {
    const RuleList *rules = wants_leaf ? &category->leaves : &category->rules;
    Needs meets = generator->place.meets | generator->affordable;
    uint32_t index = choose(generator->choices, rules->count);
    Random retries = {(uint64_t)index << 48 ^ generator->features};
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const Rule *rule = rules->items[index];
        if (!((rule->needs & ~meets) | (rule->features & ~generator->features))) {
            return rule;
        }
        index = random_below(&retries, rules->count);
    }
    return category->rules.items[0];
}

/* Returns what leave_rule needs. */
static uint32_t enter_rule(Generator *generator, const Rule *rule) {
    uint32_t outer_start = generator->rule_start;
    generator->rule_start = generator->bindings.count;
    if (rule->cost) {
        charge_routine(generator, rule->size, rule->cost);
    }
    for (uint32_t index = 0; index < rule->borrowed.count; index++) {
        borrow_variable(generator, &rule->borrowed.items[index]);
    }
    return outer_start;
}

static void leave_rule(Generator *generator, uint32_t outer_start) {
    generator->bindings.count = generator->rule_start;
    generator->rule_start = outer_start;
}

static bool expression_is_deep_enough(Generator *generator) {
    uint32_t depth = generator->place.depth;
    return routine_is_full(generator) ||
           (depth > 0 && depth > choose(generator->choices, generator->depth_limit));
}

Node *fill_expression(Generator *generator, const Category *category) {
    bool has_leaves = category->leaves.count > 0;
    const Rule *rule =
        choose_rule(generator, category, has_leaves && expression_is_deep_enough(generator));
    uint32_t outer_start = enter_rule(generator, rule);
    generator->place.depth += has_leaves;
    Node *node = expand_node(generator, rule->body);
    generator->place.depth -= has_leaves;
    leave_rule(generator, outer_start);
    return node;
}

void fill_statements(Generator *generator, const Category *category, Node *block) {
    bool is_deep_enough =
        routine_is_full(generator) || generator->place.nesting > generator->nesting_limit;
    const Rule *rule = choose_rule(generator, category, category->leaves.count && is_deep_enough);
    uint32_t outer_start = enter_rule(generator, rule);
    expand_statements(generator, rule->body, block);
    leave_rule(generator, outer_start);
}

static void append_copies(Generator *generator, const Node *statements, Node *block) {
    for (uint32_t index = 0; statements && index < statements->children.count; index++) {
        node_add(generator->compilation, block,
                 node_clone(generator->compilation, node_child(statements, index)));
    }
}

static const Category *statement_hole(const Generator *generator, const Node *pattern) {
    if (pattern->kind != NODE_EXPRESSION || node_child(pattern, 0)->kind != NODE_NAME) {
        return NULL;
    }
    const Category *category =
        grammar_word(generator->grammar, node_child(pattern, 0)->name)->category;
    return category && category->gives_statements ? category : NULL;
}

void expand_statement(Generator *generator, const Node *pattern, Node *block) {
    const Category *hole = statement_hole(generator, pattern);
    if (hole) {
        fill_statements(generator, hole, block);
    } else if (!expand_statement_directive(generator, pattern, block)) {
        if (pattern->kind == NODE_CONTINUE) {
            append_copies(generator, generator->place.step, block);
        }
        node_add(generator->compilation, block, expand_node(generator, pattern));
    }
}

void expand_statements(Generator *generator, const Node *patterns, Node *block) {
    for (uint32_t index = 0; index < patterns->children.count; index++) {
        expand_statement(generator, node_child(patterns, index), block);
    }
}

/* Scopes */

static Place enter_scope(Generator *generator) {
    Place outer = generator->place;
    generator->place.block_start = generator->variables.count;
    return outer;
}

static void leave_scope(Generator *generator, Place outer) {
    generator->variables.count = generator->place.block_start;
    generator->place = outer;
}

static Node *expand_without_jumps(Generator *generator, const Node *pattern) {
    Place outer = enter_scope(generator);
    generator->place.meets &= ~(Needs)NEEDS_ANY_JUMP;
    Node *node = expand_node(generator, pattern);
    leave_scope(generator, outer);
    return node;
}

/* The BLOCK of a body's final `if STEP { }`, or NULL. */
static const Node *find_step(const Generator *generator, const Node *body) {
    const Node *last = body->children.count ? VECTOR_LAST(&body->children) : body;
    bool is_step = last->kind == NODE_IF &&
                   grammar_directive(generator->grammar, node_child(last, 0)) == DIRECTIVE_STEP;
    return is_step ? node_child(last, 1) : NULL;
}

static void expand_loop(Generator *generator, const Node *pattern, Node *node) {
    bool is_for = pattern->kind == NODE_FOR;
    uint32_t body_index = is_for ? 2 : 0;
    for (uint32_t index = 0; index < pattern->children.count; index++) {
        if (index != body_index) {
            node->children.items[index] =
                expand_without_jumps(generator, node_child(pattern, index));
        }
    }
    Place outer = enter_scope(generator);
    if (is_for) {
        node->name = introduce_variable(generator, pattern->name, false);
    }
    const Node *body = node_child(pattern, body_index);
    const Node *step = find_step(generator, body);
    Place *place = &generator->place;
    place->step = step ? expand_without_jumps(generator, step) : NULL;
    place->meets &= ~(Needs)NEEDS_CONTINUE;
    place->meets |= NEEDS_BREAK | (is_for || step ? NEEDS_CONTINUE : 0);
    place->passes *= LOOP_PASSES;
    update_affordable(generator);
    node->children.items[body_index] = expand_node(generator, body);
    append_copies(generator, place->step, node_child(node, body_index));
    leave_scope(generator, outer);
    update_affordable(generator);
}

/* Nodes */

static Node *copy_binding(Generator *generator, const Node *bound) {
    return bound->children.count ? node_clone(generator->compilation, bound)
                                 : arena_copy(&generator->compilation->arena, bound, sizeof *bound);
}

/* NULL if the name is neither a hole nor a variable. */
static Node *expand_name(Generator *generator, const Symbol *name) {
    const Word *word = grammar_word(generator->grammar, name);
    if (word->category && !word->is_repeated) {
        return fill_expression(generator, word->category);
    }
    Node *bound = find_bound_word(generator, name);
    if (!bound && word->category) {
        bound = fill_expression(generator, word->category);
        bind_word(generator, name, bound);
        return bound;
    }
    return bound ? copy_binding(generator, bound) : NULL;
}

static void expand_children(Generator *generator, const Node *pattern, Node *node) {
    for (uint32_t index = 0; index < pattern->children.count; index++) {
        node->children.items[index] = expand_node(generator, node_child(pattern, index));
    }
}

/* A copy of `pattern` with room for its children. */
static Node *copy_shell(Generator *generator, const Node *pattern) {
    Arena *arena = &generator->compilation->arena;
    Node *node = arena_copy(arena, pattern, sizeof *pattern);
    node->span = (Span){0};
    node->children.capacity = pattern->children.count;
    node->children.items = arena_take(arena, sizeof(Node *) * pattern->children.count);
    return node;
}

static void expand_parts(Generator *generator, const Node *pattern, Node *node) {
    Place outer;
    switch (pattern->kind) {
    case NODE_BLOCK:
    case NODE_BLOCK_VALUE:
        outer = enter_scope(generator);
        node->children.count = 0;
        expand_statements(generator, pattern, node);
        leave_scope(generator, outer);
        break;
    case NODE_ARM:
        outer = enter_scope(generator);
        expand_children(generator, pattern, node);
        leave_scope(generator, outer);
        break;
    case NODE_LOOP:
    case NODE_FOR:
        expand_loop(generator, pattern, node);
        break;
    case NODE_CLEANUP:
        node->children.items[0] = expand_node(generator, node_child(pattern, 0));
        node->children.items[1] = expand_without_jumps(generator, node_child(pattern, 1));
        break;
    case NODE_FINI:
        node->children.items[0] = expand_without_jumps(generator, node_child(pattern, 0));
        break;
    case NODE_LOCAL:
    case NODE_NOWAIT:
    case NODE_PARAMETER:
        expand_children(generator, pattern, node);
        node->name = introduce_variable(generator, pattern->name, pattern->kind == NODE_LOCAL);
        break;
    case NODE_STRING:
    case NODE_MAP_ENTRY:
    case NODE_TYPE_PATTERN:
    case NODE_METHOD_CALL:
    case NODE_FIELD:
        node->name = copy_name(generator, pattern->name);
        expand_children(generator, pattern, node);
        break;
    default:
        if (pattern->name) {
            node->name = use_name(generator, pattern->name);
        }
        if (pattern->kind == NODE_FROM_CALL) {
            node->parent = use_name(generator, pattern->parent);
        }
        expand_children(generator, pattern, node);
        break;
    }
}

Node *expand_node(Generator *generator, const Node *pattern) {
    if (grammar_directive(generator->grammar, pattern) != DIRECTIVE_NONE) {
        return expand_directive(generator, pattern);
    }
    Node *node = pattern->kind == NODE_NAME ? expand_name(generator, pattern->name) : NULL;
    if (!node) {
        node = copy_shell(generator, pattern);
        expand_parts(generator, pattern, node);
    }
    return node;
}
