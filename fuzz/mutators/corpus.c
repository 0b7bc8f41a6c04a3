/* Mutation and splicing of given programs. Nothing is known of their types, so a change may well
 * end in a run-time error. Name resolution judges whether the result is valid. */
#include "compiler/syntax/resolve.h"
#include "fuzz/mutators/mutators.h"
#include "fuzz/mutators/sites.h"

enum { ATTEMPTS = 4, MUTATION_LIMIT = 4, SITE_ATTEMPTS = 8 };

typedef struct {
    Generator *generator;
    const Node *const *corpus;
    uint32_t count;
} Mutation;

static Node *copy_some_program(const Mutation *mutation) {
    const Node *program = mutation->corpus[choose(mutation->generator->choices, mutation->count)];
    return node_clone(mutation->generator->compilation, program);
}

static bool choose_site(Generator *generator, Node *program, Site *site) {
    SiteList sites = find_sites(&generator->compilation->arena, program);
    for (int attempt = 0; sites.count && attempt < SITE_ATTEMPTS; attempt++) {
        *site = sites.items[choose(generator->choices, sites.count)];
        if (!site->steers_loop) {
            return true;
        }
    }
    return false;
}

static void change_site(Generator *generator, Site site) {
    const Node *node = site_node(site);
    if (one_in(generator->choices, 4) ||
        !replace_site(generator, site, "OTHER_", node_kind_name(node->kind))) {
        replace_site(generator, site, "OTHER_", node_is_expression(node) ? "VALUE" : "EFFECT");
    }
}

static Node *find_named(const Node *parent, NodeKind kind, const char *name) {
    for (uint32_t index = 0; parent && index < parent->children.count; index++) {
        Node *child = node_child(parent, index);
        if (child->kind == kind && text_is(child->name->text, name)) {
            return child;
        }
    }
    return NULL;
}

static void rename_uses(Node *node, const Symbol *from, const Symbol *to) {
    if (node->name == from &&
        (node->kind == NODE_NAME || node->kind == NODE_NEW || node->kind == NODE_BOX)) {
        node->name = to;
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        rename_uses(node_child(node, index), from, to);
    }
}

/* Turns the guest's `Main.main` into an ordinary method, and returns a call of it. */
static Node *call_of_entry(Generator *generator, Node *guest) {
    Compilation *compilation = generator->compilation;
    Node *box = find_named(guest, NODE_BOX, "Main");
    Node *entry = find_named(box, NODE_METHOD, "main");
    if (!entry) {
        return NULL;
    }
    rename_uses(guest, box->name, numbered_name(generator, TEXT("Guest")));
    box->flags |= FLAG_STATIC;
    entry->name = numbered_name(generator, TEXT("enter"));
    Node *call = node_add(compilation, generator_node(generator, NODE_METHOD_CALL),
                          reference_to(generator, box->name));
    call->name = entry->name;
    for (uint32_t index = 1; index < entry->children.count; index++) {
        node_add(compilation, call, generator_node(generator, NODE_ARRAY));
    }
    return node_add(compilation, generator_node(generator, NODE_PRINT), call);
}

/* Runs another program just before the statement at `site`. Its declarations go first, so that the
 * host's win where names clash. */
static void splice_program(const Mutation *mutation, Node *program, Site site) {
    Compilation *compilation = mutation->generator->compilation;
    Node *guest = copy_some_program(mutation);
    Node *block = generator_node(mutation->generator, NODE_BLOCK);
    Node *call = call_of_entry(mutation->generator, guest);
    if (call) {
        node_add(compilation, block, call);
    }
    VECTOR_INSERT(&compilation->arena, &site.parent->children, site.index, block);
    for (uint32_t index = 0, declarations = 0; index < guest->children.count; index++) {
        Node *item = node_child(guest, index);
        if (!node_is_statement(item)) {
            VECTOR_INSERT(&compilation->arena, &program->children, declarations++, item);
        } else if (!call) {
            node_add(compilation, block, item);
        }
    }
}

/* Puts a copy of some other expression or statement of the program in the site's place. */
static void transplant(Generator *generator, Node *program, Site site) {
    Site donor;
    if (choose_site(generator, program, &donor) &&
        node_is_expression(site_node(donor)) == node_is_expression(site_node(site))) {
        site.parent->children.items[site.index] =
            node_clone(generator->compilation, site_node(donor));
    }
}

static void mutate_once(const Mutation *mutation, Node *program) {
    Generator *generator = mutation->generator;
    Site site;
    if (!choose_site(generator, program, &site)) {
        return;
    }
    if (node_is_statement(site_node(site)) && !site.in_loop && one_in(generator->choices, 3)) {
        splice_program(mutation, program, site);
    } else if (one_in(generator->choices, 8)) {
        transplant(generator, program, site);
    } else {
        change_site(generator, site);
    }
}

static bool is_valid(Compilation *compilation, Node *program) {
    bool resolves = resolve_program(compilation, program) != NULL;
    compilation->error = (Diagnostic){0};
    return resolves;
}

Node *mutate_corpus(Generator *generator, const Node *const *corpus, uint32_t count) {
    Mutation mutation = {generator, corpus, count};
    generator->is_guest = true;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Node *program = copy_some_program(&mutation);
        generator->fragment_rank = 2;
        for (uint32_t left = 1 + choose(generator->choices, MUTATION_LIMIT); left > 0; left--) {
            mutate_once(&mutation, program);
        }
        finish_declarations(generator, program);
        generator->fragment_rank = 0;
        if (is_valid(generator->compilation, program)) {
            return program;
        }
    }
    return copy_some_program(&mutation);
}
