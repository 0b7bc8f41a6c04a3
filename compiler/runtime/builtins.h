/* The table of built-in methods: what each takes, gives and does. */
#pragma once

#include "compiler/runtime/kind.h"
#include "compiler/support/text.h"

typedef struct {
    const char *name;
    uint8_t method; /* which implementation; aliases such as `size` and `length` share one */
    KindSet receivers;
    uint8_t least_arguments;
    uint8_t most_arguments;
    KindSet arguments[2]; /* any other kind is a `type` error */
    KindSet result;       /* KINDS_ANY when it gives an element, or its receiver */
    bool reads_contents;  /* the result depends on what a mutable object holds */
    bool writes_contents;
    bool makes_object; /* the result has a new identity */
    bool may_fail;     /* even with arguments of the right kinds */
} Builtin;

/* NULL when values of that kind have no such method. */
const Builtin *builtin_find(ValueKind receiver, Text name);

/* The built-in kind that `is(name)` accepts, or no kind. A user box may have the name too. */
KindSet kinds_named(Text name);
