/* The table of built-in methods: what each takes, gives and does. */
#pragma once

#include "compiler/runtime/kind.h"
#include "compiler/support/text.h"

typedef enum {
    BUILTIN_TO_STRING,
    BUILTIN_IS,
    BUILTIN_AS,
    BUILTIN_STRING_LENGTH,
    BUILTIN_STRING_SUBSTRING,
    BUILTIN_STRING_CHAR_AT,
    BUILTIN_STRING_INDEX_OF,
    BUILTIN_STRING_LAST_INDEX_OF,
    BUILTIN_STRING_CONTAINS,
    BUILTIN_STRING_CONCAT,
    BUILTIN_STRING_REPLACE,
    BUILTIN_STRING_TRIM,
    BUILTIN_STRING_STARTS_WITH,
    BUILTIN_STRING_ENDS_WITH,
    BUILTIN_STRING_TO_UPPER,
    BUILTIN_STRING_TO_LOWER,
    BUILTIN_STRING_SPLIT,
    BUILTIN_STRING_TO_INTEGER,
    BUILTIN_ARRAY_LENGTH,
    BUILTIN_ARRAY_GET,
    BUILTIN_ARRAY_SET,
    BUILTIN_ARRAY_PUSH,
    BUILTIN_ARRAY_POP,
    BUILTIN_ARRAY_JOIN,
    BUILTIN_ARRAY_INDEX_OF,
    BUILTIN_ARRAY_CONTAINS,
    BUILTIN_ARRAY_SLICE,
    BUILTIN_ARRAY_REVERSE,
    BUILTIN_ARRAY_CLEAR,
    BUILTIN_MAP_SIZE,
    BUILTIN_MAP_GET,
    BUILTIN_MAP_HAS,
    BUILTIN_MAP_SET,
    BUILTIN_MAP_DELETE,
    BUILTIN_MAP_CLEAR,
    BUILTIN_MAP_KEYS,
    BUILTIN_MAP_VALUES,
    BUILTIN_METHOD_COUNT
} BuiltinMethod;

typedef struct {
    const char *name;
    BuiltinMethod method; /* aliases such as `size` and `length` share one */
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
