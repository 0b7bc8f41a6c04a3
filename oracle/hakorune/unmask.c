#include "oracle/hakorune/unmask.h"

#include "compiler/syntax/printer.h"
#include "oracle/hakorune/blame.h"
#include "oracle/hakorune/dialect.h"

/* Effort is counted in the reference's steps, as the reducer's is. */
enum { SPARE_STEPS = 2000, EFFORT_PER_BYTE = 20, MOST_EFFORT = 1000 * 1000 * 1000 };

typedef struct {
    const Divergence *original;
    Compilation compilation;
    Node *tree;
    Arena arena; /* of one draft */
    uint32_t touches;
    uint32_t fewest_lines; /* that a draft must print */
    uint64_t effort;
} Cutter;

typedef enum {
    CUT_USELESS, /* so nothing inside the node touches the dialect */
    CUT_HARMFUL,
    CUT_HELPFUL,
} CutResult;

static Text source_of(Arena *arena, Node *tree) {
    Buffer source = {.arena = arena};
    print_source(tree, &(Layout){0}, &source);
    return buffer_text(&source);
}

static Traits survey(Cutter *cutter) {
    arena_reset(&cutter->arena);
    Input input = {.source = source_of(&cutter->arena, cutter->tree)};
    uint64_t steps = cutter->original->judgement.steps + SPARE_STEPS;
    cutter->effort += steps + input.source.length * EFFORT_PER_BYTE;
    return traits_of(&cutter->arena, &input, steps);
}

static bool holds_a_list(const Node *node) {
    return node->kind == NODE_PROGRAM || node->kind == NODE_BOX || node->kind == NODE_BLOCK ||
           node->kind == NODE_BLOCK_VALUE;
}

/* An item of a list goes, and an expression becomes 0. */
static CutResult try_cut(Cutter *cutter, Node *parent, uint32_t index, bool keeps) {
    Node *child = node_child(parent, index);
    if (!holds_a_list(parent) && !node_is_expression(child)) {
        return CUT_HARMFUL;
    }
    NodeList before = parent->children;
    parent->children = (NodeList){0};
    for (uint32_t at = 0; at < before.count; at++) {
        if (at != index) {
            node_add(&cutter->compilation, parent, before.items[at]);
        } else if (!holds_a_list(parent)) {
            node_add(&cutter->compilation, parent,
                     node_new(&cutter->compilation, NODE_INT, child->span));
        }
    }
    Traits traits = survey(cutter);
    bool adds_trait = !traits_include(cutter->original->traits, traits.words);
    CutResult result = adds_trait                                    ? CUT_HARMFUL
                       : traits.dialect_touches >= cutter->touches   ? CUT_USELESS
                       : traits.printed_lines < cutter->fewest_lines ? CUT_HARMFUL
                                                                     : CUT_HELPFUL;
    if (keeps && result == CUT_HELPFUL) {
        cutter->touches = traits.dialect_touches;
    } else {
        parent->children = before;
    }
    return result;
}

/* Innermost first, and from the end: what only leads up to a use should stay. */
static void cut_within(Cutter *cutter, Node *parent) {
    for (uint32_t index = parent->children.count;
         index-- > 0 && cutter->touches && cutter->effort < MOST_EFFORT;) {
        if (try_cut(cutter, parent, index, false) != CUT_USELESS) {
            cut_within(cutter, node_child(parent, index));
            try_cut(cutter, parent, index, true);
        }
    }
}

/* Empty if some use of the dialect cannot be cut out. */
static Text without_dialect(const Divergence *divergence, const Node *tree) {
    Cutter cutter = {divergence};
    cutter.tree = node_clone(&cutter.compilation, tree);
    Traits whole = survey(&cutter);
    cutter.touches = whole.dialect_touches;
    /* A cut that prints less may take the bug's evidence with it, so it is the last resort. */
    cutter.fewest_lines = whole.printed_lines;
    cut_within(&cutter, cutter.tree);
    cutter.fewest_lines = 0;
    cut_within(&cutter, cutter.tree);
    Text source = cutter.touches ? TEXT("") : source_of(divergence->arena, cutter.tree);
    arena_destroy(&cutter.arena);
    compilation_destroy(&cutter.compilation);
    return source;
}

bool hakorune_unmask(Divergence *divergence) {
    Checker *checker = divergence->checker;
    checker_begin(checker, &divergence->subject);
    if (!build_program(&checker->build)) {
        return false;
    }
    Divergence rest = {checker,
                       divergence->arena,
                       {.input.source = without_dialect(divergence, checker->build.program->tree)},
                       divergence->trial};
    if (!rest.subject.input.source.length) {
        return false;
    }
    rest.trial.lanes &= hakorune_lanes(&checker->settings->table);
    rest.judgement = checker_check(checker, rest.arena, &rest.subject, &rest.trial);
    if (!verdict_is_failure(rest.judgement.verdict)) {
        return false;
    }
    divergence_blame(&rest);
    *divergence = rest;
    return true;
}
