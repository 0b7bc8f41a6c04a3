#include "fuzz/mutators/sites.h"

#include "compiler/support/id_map.h"

typedef struct {
    Arena *arena;
    SiteList sites;
    IdMap tested; /* the ids of the names that the test of some loop reads */
} Search;

bool tree_jumps(const Node *node) {
    bool jumps =
        node->kind == NODE_BREAK || node->kind == NODE_CONTINUE || node->kind == NODE_RETURN;
    for (uint32_t index = 0; !jumps && index < node->children.count; index++) {
        jumps = tree_jumps(node_child(node, index));
    }
    return jumps;
}

static bool assigns(const Node *node) {
    return node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE ||
           node->kind == NODE_ASSIGN_VALUE;
}

static bool is_loop(const Node *node) {
    return node->kind == NODE_LOOP || node->kind == NODE_FOR;
}

static void note_names(Search *search, const Node *node) {
    if (node->kind == NODE_NAME || node->kind == NODE_FIELD) {
        id_map_set(search->arena, &search->tested, node->name->id, 0);
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        note_names(search, node_child(node, index));
    }
}

/* A loop's tests are its condition or its range, and the condition of each `if` in it that jumps.
 */
static void note_tests(Search *search, const Node *node, bool in_loop) {
    for (uint32_t index = 0; index < node->children.count; index++) {
        const Node *child = node_child(node, index);
        bool is_exit_test = in_loop && node->kind == NODE_IF && index == 0 && tree_jumps(node);
        if (is_exit_test || (is_loop(node) && child->kind != NODE_BLOCK)) {
            note_names(search, child);
        } else {
            note_tests(search, child, in_loop || is_loop(node));
        }
    }
}

static bool sets_tested_name(const Search *search, const Node *node) {
    const Symbol *name = assigns(node)              ? node_child(node, 0)->name
                         : node->kind == NODE_LOCAL ? node->name
                                                    : NULL;
    return name && id_map_get(&search->tested, name->id) != NO_ID;
}

static bool holds_step(const Search *search, const Node *node) {
    bool holds = sets_tested_name(search, node);
    for (uint32_t index = 0; !holds && index < node->children.count; index++) {
        holds = holds_step(search, node_child(node, index));
    }
    return holds;
}

static bool steers_loop(const Search *search, Site site) {
    const Node *node = site_node(site);
    if (is_loop(site.parent)) {
        return node->kind != NODE_BLOCK;
    }
    if (site.in_loop) {
        return node_is_statement(node) && (tree_jumps(node) || holds_step(search, node));
    }
    /* Another text makes a scan longer or shorter, but not endless. */
    return sets_tested_name(search, site.parent) && node->kind != NODE_STRING;
}

static bool is_statement_site(const Node *parent, uint32_t index) {
    const Node *node = node_child(parent, index);
    bool is_listed = parent->kind == NODE_BLOCK || parent->kind == NODE_BLOCK_VALUE ||
                     parent->kind == NODE_PROGRAM;
    bool declares =
        node->kind == NODE_LOCAL || node->kind == NODE_NOWAIT || node->kind == NODE_FINI;
    bool is_last = true;
    for (uint32_t next = index + 1; is_last && next < parent->children.count; next++) {
        is_last = !node_is_statement(node_child(parent, next));
    }
    return is_listed && !declares && !(is_last && node->kind == NODE_EXPRESSION);
}

static bool is_expression_site(const Node *parent, uint32_t index) {
    const Node *node = node_child(parent, index);
    /* Neither an unknown box nor `env.console` is a value. */
    bool is_path = node->kind == NODE_NAME ||
                   (node->kind == NODE_FIELD && node_child(node, 0)->kind == NODE_NAME);
    bool before_dot = parent->kind == NODE_METHOD_CALL || parent->kind == NODE_FIELD;
    return parent->kind != NODE_PATTERN &&
           !(index == 0 && (assigns(parent) || (before_dot && is_path)));
}

static void search_children(Search *search, Node *parent, Site outer) {
    for (uint32_t index = 0; index < parent->children.count; index++) {
        Node *node = node_child(parent, index);
        Site site = {parent, index, outer.in_box || parent->kind == NODE_BOX,
                     outer.in_loop || is_loop(parent), false};
        site.steers_loop = outer.steers_loop || steers_loop(search, site);
        if (node_is_expression(node)
                ? is_expression_site(parent, index)
                : node_is_statement(node) && is_statement_site(parent, index)) {
            VECTOR_PUSH(search->arena, &search->sites, site);
        }
        search_children(search, node, site);
    }
}

SiteList find_sites(Arena *arena, Node *program) {
    Search search = {.arena = arena};
    note_tests(&search, program, false);
    search_children(&search, program, (Site){0});
    return search.sites;
}

bool replace_site(Generator *generator, Site site, const char *prefix, const char *name) {
    Text category = text_format(&generator->compilation->arena, "%s%s", prefix, name);
    Node *replacement = generate_fragment(generator, category, site_node(site));
    if (replacement) {
        site.parent->children.items[site.index] = replacement;
    }
    return replacement != NULL;
}
