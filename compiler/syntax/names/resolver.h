/* Name resolution has two halves: declarations.c lists the boxes and routines and picks the entry,
 * and bodies.c binds the names in each routine's code. This is what they share. */
#pragma once

#include "compiler/support/id_map.h"
#include "compiler/syntax/resolve.h"

/* What a name means at the moment. Each is an index plus one, so that zero is nothing. */
typedef struct {
    uint32_t box;
    uint32_t function;
    uint32_t variable; /* into Resolver.in_scope */
} Meaning;

typedef struct {
    const Symbol *name;
    uint32_t index;    /* in its routine */
    uint32_t shadowed; /* the Meaning.variable to restore when its scope ends */
} ScopedVariable;

typedef struct {
    Compilation *compilation;
    Program *program;
    Meaning *meanings; /* by symbol id */
    IdMap methods;     /* box and symbol id to routine; inherited ones too */
    VECTOR(ScopedVariable) in_scope;
} Resolver;

/* Binds the names in the code of `routine`, and lists its variables. */
void resolve_body(Resolver *resolver, Routine *routine);

/* These give NO_ID when there is none. */
static inline uint32_t box_named(const Resolver *resolver, const Symbol *name) {
    return resolver->meanings[name->id].box - 1;
}

static inline uint32_t function_named(const Resolver *resolver, const Symbol *name) {
    return resolver->meanings[name->id].function - 1;
}

static inline uint32_t method_named(const Resolver *resolver, uint32_t box, const Symbol *name) {
    return id_map_get(&resolver->methods, id_pair(box, name->id));
}

static inline bool box_is_static(const Resolver *resolver, uint32_t box) {
    return box != NO_ID && (resolver->program->boxes.items[box].node->flags & FLAG_STATIC);
}
