#include "fuzz/mutators/sites.h"

typedef struct {
    Arena *arena;
    SiteList sites;
    VECTOR(const Symbol *) tested; /* the names in the tests of the enclosing loops */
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

static void note_names(Search *search, const Node *node) {
    if (node->kind == NODE_NAME || node->kind == NODE_FIELD) {
        VECTOR_PUSH(search->arena, &search->tested, node->name);
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        note_names(search, node_child(node, index));
    }
}

/* A loop's tests are its condition, and that of each `if` in its body that jumps. */
static void note_tests(Search *search, const Node *loop) {
    const Node *body = node_child(loop, 0);
    if (node_optional_child(loop, 1)) {
        note_names(search, node_child(loop, 1));
    }
    for (uint32_t index = 0; index < body->children.count; index++) {
        const Node *statement = node_child(body, index);
        if (statement->kind == NODE_IF && tree_jumps(statement)) {
            note_names(search, node_child(statement, 0));
        }
    }
}

static bool changes_tested_name(const Search *search, const Node *node) {
    const Node *target = assigns(node)              ? node_child(node, 0)
                         : node->kind == NODE_LOCAL ? node
                                                    : NULL;
    bool changes = false;
    for (uint32_t index = 0; target && index < search->tested.count; index++) {
        changes |= search->tested.items[index] == target->name;
    }
    for (uint32_t index = 0; !changes && index < node->children.count; index++) {
        changes = changes_tested_name(search, node_child(node, index));
    }
    return changes;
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
    uint32_t outer_tested = search->tested.count;
    bool is_loop = parent->kind == NODE_LOOP || parent->kind == NODE_FOR;
    if (parent->kind == NODE_LOOP) {
        note_tests(search, parent);
    }
    for (uint32_t index = 0; index < parent->children.count; index++) {
        Node *node = node_child(parent, index);
        Site site = {parent, index, outer.in_box || parent->kind == NODE_BOX,
                     outer.in_loop || is_loop, outer.steers_loop};
        bool is_site = node_is_expression(node)
                           ? is_expression_site(parent, index)
                           : node_is_statement(node) && is_statement_site(parent, index);
        if (is_loop) {
            site.steers_loop |= node->kind != NODE_BLOCK;
        } else if (site.in_loop && !site.steers_loop && node_is_statement(node)) {
            site.steers_loop = tree_jumps(node) || changes_tested_name(search, node);
        }
        if (is_site) {
            VECTOR_PUSH(search->arena, &search->sites, site);
        }
        search_children(search, node, site);
    }
    search->tested.count = outer_tested;
}

SiteList find_sites(Arena *arena, Node *program) {
    Search search = {.arena = arena};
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
