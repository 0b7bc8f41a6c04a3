/* The places in a program where a mutator may replace an expression or a statement. */
#pragma once

#include "fuzz/generator/generator.h"

typedef struct {
    Node *parent;
    uint32_t index;
    bool in_box;
    bool in_loop;
    /* It may decide whether a loop ends: it is in a loop's test, in a statement of a loop that
     * jumps, or in what sets a name that a test reads. */
    bool steers_loop;
} Site;

typedef VECTOR(Site) SiteList;

/* Leaves out what only its own kind of node can stand for: targets, patterns, declarations, a name
 * before a dot, and a statement that may be the value of its block. */
SiteList find_sites(Arena *arena, Node *program);

static inline Node *site_node(Site site) {
    return node_child(site.parent, site.index);
}

/* Replaces the node by an expansion of the category `prefix` followed by `name`. False if there is
 * no such category. */
bool replace_site(Generator *generator, Site site, const char *prefix, const char *name);

/* Whether it holds a `break`, `continue` or `return`. */
bool tree_jumps(const Node *node);
