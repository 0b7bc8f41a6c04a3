/* Reads off a rule's text what it needs of its surroundings, so that rules need not say it. */
#include "fuzz/generator/grammar.h"

typedef struct {
    Grammar *grammar;
    Rule *rule;
} Analysis;

static bool declares(const Node *node, const Symbol *name) {
    bool is_declaration = node->kind == NODE_LOCAL || node->kind == NODE_NOWAIT ||
                          node->kind == NODE_FOR || node->kind == NODE_PARAMETER;
    bool found = is_declaration && node->name == name;
    for (uint32_t index = 0; !found && index < node->children.count; index++) {
        found = declares(node_child(node, index), name);
    }
    return found;
}

static void note_variable(Analysis *analysis, const Symbol *name, Access access) {
    const Word *word = grammar_word(analysis->grammar, name);
    Rule *rule = analysis->rule;
    if (!word->is_variable || declares(rule->body, name)) {
        return;
    }
    uint32_t index = 0;
    while (index < rule->borrowed.count && rule->borrowed.items[index].word != name) {
        index++;
    }
    if (index == rule->borrowed.count) {
        VECTOR_PUSH(&analysis->grammar->compilation.arena, &rule->borrowed, (Borrowed){name, 0});
    }
    Needs needs = needs_variable(word->type, word->is_fixed ? ACCESS_FIXED : access);
    rule->borrowed.items[index].needs |= needs;
    rule->needs |= needs;
}

static void note_name(Analysis *analysis, const Symbol *name, int32_t passes) {
    const Word *word = grammar_word(analysis->grammar, name);
    Rule *rule = analysis->rule;
    if (word->category) {
        Rule *fallback = word->category->rules.items[0];
        rule_analyse(analysis->grammar, fallback);
        rule->needs |= fallback->needs;
        rule->features |= fallback->features;
    } else if (word->rank != NO_RANK) {
        rule->needs |= needs_rank(word->rank);
        rule->cost += passes * rank_allowance(word->rank);
    } else if (word->declarations.count) {
        rule->needs |= needs_rank(0);
    }
}

static void note_node(Analysis *analysis, const Node *node, int32_t passes) {
    Rule *rule = analysis->rule;
    switch (node->kind) {
    case NODE_BREAK:
        rule->needs |= passes == 1 ? NEEDS_BREAK : 0;
        break;
    case NODE_CONTINUE:
        rule->needs |= passes == 1 ? NEEDS_CONTINUE : 0;
        break;
    case NODE_RETURN:
        rule->needs |= NEEDS_RETURN;
        break;
    case NODE_LOOP:
    case NODE_FOR:
        rule->needs |= NEEDS_TIME_FOR_LOOP;
        break;
    case NODE_ASSIGN:
    case NODE_UPDATE:
    case NODE_ASSIGN_VALUE:
        if (node_child(node, 0)->kind == NODE_NAME) {
            note_variable(analysis, node_child(node, 0)->name, ACCESS_ASSIGN);
        }
        break;
    case NODE_NAME:
        note_variable(analysis, node->name, ACCESS_READ);
        note_name(analysis, node->name, passes);
        break;
    case NODE_CALL:
    case NODE_METHOD_CALL:
    case NODE_FIELD:
    case NODE_NEW:
        note_name(analysis, node->name, passes);
        break;
    default:
        break;
    }
}

/* Returns the size. `passes` is how often the node runs each time that the rule does. */
static int32_t analyse_tree(Analysis *analysis, const Node *node, int32_t passes) {
    note_node(analysis, node, passes);
    bool repeats = node->kind == NODE_LOOP || node->kind == NODE_FOR;
    int32_t size = 0;
    for (uint32_t index = 0; index < node->children.count; index++) {
        size +=
            analyse_tree(analysis, node_child(node, index), passes * (repeats ? LOOP_PASSES : 1));
    }
    if (grammar_directive(analysis->grammar, node) == DIRECTIVE_ONE_OF && node->children.count) {
        return size / (int32_t)node->children.count;
    }
    analysis->rule->cost += repeats ? size * passes * (LOOP_PASSES - 1) : 0;
    bool is_hole = node->kind == NODE_NAME && grammar_word(analysis->grammar, node->name)->category;
    return size + !is_hole;
}

void rule_analyse(Grammar *grammar, Rule *rule) {
    if (rule->is_analysed) {
        return;
    }
    rule->is_analysed = true;
    Analysis analysis = {grammar, rule};
    rule->size = analyse_tree(&analysis, rule->body, 1);
    rule->cost += rule->size;
}
