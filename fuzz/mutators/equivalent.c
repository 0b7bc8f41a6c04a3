/* Rewrites that must not change what a program does. They test the reference too, which nothing
 * else is compared with. */
#include "fuzz/mutators/mutators.h"
#include "fuzz/mutators/sites.h"

enum { REWRITES = 6 };

/* The rules for `if` and `loop` take the full form. A jump must not move into another loop. */
static bool has_own_rules(const Node *node) {
    switch (node->kind) {
    case NODE_IF:
        return node->children.count == 3;
    case NODE_LOOP:
        return node->children.count == 2 && !tree_jumps(node_child(node, 1));
    default:
        return true;
    }
}

static void rewrite_site(Generator *generator, Site site) {
    const Node *node = site_node(site);
    if (!has_own_rules(node) ||
        !replace_site(generator, site, "SAME_", node_kind_name(node->kind))) {
        replace_site(generator, site, "SAME_", node_is_expression(node) ? "VALUE" : "EFFECT");
    }
}

void rewrite_equivalently(Generator *generator, Node *program) {
    SiteList sites = find_sites(&generator->compilation->arena, program);
    /* Backwards, so that a node is rewritten before the one that holds it is copied. */
    uint32_t stride = 1 + sites.count / REWRITES;
    for (uint32_t end = sites.count; end >= stride; end -= stride) {
        rewrite_site(generator, sites.items[end - 1 - choose(generator->choices, stride)]);
    }
}
