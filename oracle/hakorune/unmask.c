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
    bool is_hasty;         /* it passes over a node whose removal leaves as many touches */
    uint64_t effort;
} Cutter;

typedef enum {
    CUT_USELESS,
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
    Traits traits =
        traits_of(&cutter->arena, &input, cutter->original->judgement.steps + SPARE_STEPS);
    cutter->effort += traits.steps + input.source.length * EFFORT_PER_BYTE;
    return traits;
}

/* A cut must build no trigger of a bug that the program did not have. */
static bool adds_trait(const Cutter *cutter, TextList words) {
    for (uint32_t index = 0; index < words.count; index++) {
        if (!text_is(words.items[index], "null") &&
            !traits_have(cutter->original->traits, words.items[index])) {
            return true;
        }
    }
    return false;
}

/* A NULL `substitute` removes the child. Only a helpful cut is ever kept. */
static CutResult try_cut(Cutter *cutter, Node *parent, uint32_t index, Node *substitute,
                         bool keeps) {
    NodeList before = parent->children;
    parent->children = (NodeList){0};
    for (uint32_t at = 0; at < before.count; at++) {
        if (at != index || substitute) {
            node_add(&cutter->compilation, parent, at == index ? substitute : before.items[at]);
        }
    }
    Traits traits = survey(cutter);
    CutResult result = adds_trait(cutter, traits.words)              ? CUT_HARMFUL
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

static bool is_searching(const Cutter *cutter) {
    return cutter->touches && cutter->effort < MOST_EFFORT;
}

static void cut_within(Cutter *cutter, Node *parent);

/* An expression becomes 0 or null. A statement or a declaration goes, or else a statement becomes a
 * `return`: what follows an error was never compared, and may hold more. */
static void cut_child(Cutter *cutter, Node *parent, uint32_t index) {
    Compilation *compilation = &cutter->compilation;
    Node *child = node_child(parent, index);
    bool is_listed = parent->kind == NODE_PROGRAM || parent->kind == NODE_BOX ||
                     parent->kind == NODE_BLOCK || parent->kind == NODE_BLOCK_VALUE;
    if (!is_listed && !node_is_expression(child)) {
        cut_within(cutter, child);
        return;
    }
    Node *zero = node_new(compilation, NODE_INT, child->span);
    Node *first = is_listed ? NULL : zero;
    Node *second = is_listed ? node_wrap(compilation, NODE_RETURN, zero)
                             : node_new(compilation, NODE_NULL, child->span);
    if (cutter->is_hasty && try_cut(cutter, parent, index, first, false) == CUT_USELESS) {
        return;
    }
    cut_within(cutter, child);
    if (is_searching(cutter) && try_cut(cutter, parent, index, first, true) != CUT_HELPFUL &&
        (!is_listed || node_is_statement(child))) {
        try_cut(cutter, parent, index, second, true);
    }
}

/* Innermost first, and from the end: what only leads up to a use should stay. */
static void cut_within(Cutter *cutter, Node *parent) {
    for (uint32_t index = parent->children.count; index-- > 0 && is_searching(cutter);) {
        cut_child(cutter, parent, index);
    }
}

/* Where the entry may run off its end, it now says what that gives. */
static void spell_out_result(Compilation *compilation, Node *tree) {
    const Program *program = resolve_program(compilation, tree);
    if (!program) {
        return;
    }
    const Routine *entry = &program->routines.items[program->entry];
    Node *body = entry->kind == ROUTINE_SCRIPT ? tree : node_child(entry->node, 0);
    Node *last = body->children.count ? VECTOR_LAST(&body->children) : body;
    Node *zero = node_new(compilation, NODE_INT, last->span);
    if (last->kind == NODE_EXPRESSION) {
        last->kind = NODE_RETURN;
    } else if (last->kind != NODE_RETURN) {
        node_add(compilation, body, node_wrap(compilation, NODE_RETURN, zero));
    } else if (last->children.count == 0) {
        node_add(compilation, last, zero);
    }
}

/* Empty if some use of the dialect cannot be cut out. */
static Text without_dialect(const Divergence *divergence, const Node *tree) {
    Cutter cutter = {divergence, .is_hasty = true};
    cutter.tree = node_clone(&cutter.compilation, tree);
    spell_out_result(&cutter.compilation, cutter.tree);
    Traits whole = survey(&cutter);
    cutter.touches = whole.dialect_touches;
    cutter.fewest_lines = whole.printed_lines;
    cut_within(&cutter, cutter.tree);
    cutter.is_hasty = false;
    cut_within(&cutter, cutter.tree);
    /* A cut that prints less may take the bug's evidence with it, so it is the last resort. */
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
