/* The search: each kind of edit at each site, the cheap and sweeping ones first, until none helps.
 */
#include "compiler/runtime/runtime.h"
#include "compiler/support/id_map.h"
#include "compiler/support/memory.h"
#include "compiler/syntax/printer.h"
#include "compiler/syntax/resolve.h"
#include "oracle/reduce/edit.h"

typedef struct {
    Compilation stores[2]; /* one holds the best tree and the other the draft, by turns */
    Draft draft;
    Node *best;
    uint64_t best_weight;
    Arena arena;
    IdMap rejected; /* hashes of source texts */
    bool stopped;
} Search;

static void start_draft(Search *search) {
    compilation_reset(search->draft.compilation);
    search->draft.sites =
        list_sites(search->draft.compilation, node_clone(search->draft.compilation, search->best));
}

static bool is_interesting(Search *search, Node *root) {
    const Reduction *reduction = search->draft.reduction;
    Compilation *compilation = search->draft.compilation;
    if (reduction->valid_only && !resolve_program(compilation, root)) {
        return false;
    }
    Buffer source = {.arena = &compilation->arena};
    if (root->kind == NODE_PROGRAM) {
        print_source(root, &(Layout){0}, &source);
    } else {
        print_tree(root, &source);
    }
    Candidate candidate = {buffer_text(&source), compilation, root};
    uint64_t hash = text_hash(candidate.source);
    if (id_map_get(&search->rejected, hash) != NO_ID) {
        return false;
    }
    CandidateVerdict verdict = reduction->test(reduction->context, &candidate);
    search->stopped = verdict == CANDIDATE_STOP;
    if (verdict == CANDIDATE_DULL) {
        id_map_set(&search->arena, &search->rejected, hash, 0);
    }
    return verdict == CANDIDATE_INTERESTING;
}

/* Keeps the edited draft if it is interesting and weighs at most `heaviest`, and starts another. */
static bool settle_draft(Search *search, uint64_t heaviest) {
    Node *root = search->draft.sites->node;
    uint64_t weight = tree_weight(root, search->draft.reduction->canonical);
    bool kept = weight <= heaviest && is_interesting(search, root);
    if (kept) {
        search->best = root;
        search->best_weight = weight;
        search->draft.compilation = &search->stores[search->draft.compilation == search->stores];
    }
    start_draft(search);
    return kept;
}

static bool sweep(Search *search, Edit *edit) {
    bool improved = false;
    for (uint32_t site = 0; site < search->draft.sites->size; site++) {
        for (uint32_t variant = 0; site < search->draft.sites->size && !search->stopped;) {
            EditResult result = edit(&search->draft, &search->draft.sites[site], variant);
            if (result == EDIT_DONE) {
                break;
            }
            if (result == EDIT_SPOILED) {
                start_draft(search);
            }
            /* After a success the same variant is a new edit, of what now stands there. */
            bool kept = result == EDIT_MADE && settle_draft(search, search->best_weight - 1);
            improved |= kept;
            variant += !kept;
        }
    }
    return improved;
}

static void run_to_fixed_point(Search *search, Edit *const *edits, size_t count) {
    size_t fruitless = 0;
    for (size_t index = 0; fruitless < count && !search->stopped; index = (index + 1) % count) {
        fruitless = sweep(search, edits[index]) ? 0 : fruitless + 1;
    }
}

static void rename_all(Search *search) {
    if (search->stopped || rename_declared(&search->draft, NO_ID) != EDIT_MADE ||
        settle_draft(search, UINT64_MAX)) {
        return;
    }
    /* Some name matters, to the bug or to the test. */
    for (uint32_t which = 0;
         !search->stopped && rename_declared(&search->draft, which) == EDIT_MADE; which++) {
        settle_draft(search, UINT64_MAX);
    }
}

Node *reduce_tree(Compilation *result, const Node *root, const Reduction *reduction) {
    static Edit *const coarse_cuts[] = {drop_unreached, drop_with_uses};
    static Edit *const cuts[] = {drop_children, promote_body, unwrap_statement, drop_unreached,
                                 remove_variable};
    static Edit *const all_edits[] = {replace_with_value, hoist_operand,    drop_children,
                                      remove_variable,    unwrap_statement, replace_with_literal,
                                      remove_parameter,   inline_call,      promote_body,
                                      method_to_function, promote_part,     inline_construction,
                                      run_loop_once,      run_in_sequence,  move_test_to_header,
                                      spill_expression,   jump_to_else,     respell,
                                      shrink_literal};
    static Edit *const literal_edits[] = {drop_children, replace_with_literal, shrink_literal};

    Search search = {.best_weight = tree_weight(root, reduction->canonical)};
    search.best = node_clone(&search.stores[1], root);
    search.draft = (Draft){&search.stores[0], NULL, reduction, runtime_create()};
    start_draft(&search);
    if (reduction->literals_only) {
        run_to_fixed_point(&search, literal_edits, COUNT_OF(literal_edits));
    } else {
        run_to_fixed_point(&search, coarse_cuts, COUNT_OF(coarse_cuts));
        for (size_t index = 0; index < COUNT_OF(cuts); index++) {
            sweep(&search, cuts[index]);
        }
        run_to_fixed_point(&search, all_edits, COUNT_OF(all_edits));
        rename_all(&search);
    }
    Node *reduced = node_clone(result, search.best);
    runtime_destroy(search.draft.runtime);
    compilation_destroy(&search.stores[0]);
    compilation_destroy(&search.stores[1]);
    arena_destroy(&search.arena);
    return reduced;
}
