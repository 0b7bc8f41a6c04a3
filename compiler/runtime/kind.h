/* The kinds of value, and sets of them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define VALUE_KINDS(X)                                                                             \
    X(NULL, "null")                                                                                \
    X(BOOL, "bool")                                                                                \
    X(INT, "int")                                                                                  \
    X(FLOAT, "float")                                                                              \
    X(STRING, "string")                                                                            \
    X(ARRAY, "array")                                                                              \
    X(MAP, "map")                                                                                  \
    X(INSTANCE, "instance")                                                                        \
    X(FUTURE, "future")

#define AS_ENUMERATOR(name, text) KIND_##name,
typedef enum { VALUE_KINDS(AS_ENUMERATOR) KIND_COUNT } ValueKind;
#undef AS_ENUMERATOR

typedef uint32_t KindSet; /* wide, so that a struct of one and an id is built in a register */

#define AS_SET(name, text) KINDS_##name = 1 << KIND_##name,
enum {
    VALUE_KINDS(AS_SET) KINDS_ANY = (1 << KIND_COUNT) - 1,
    KINDS_NUMBER = KINDS_INT | KINDS_FLOAT,
    /* What may be a condition, and what may stand for its text in an argument. */
    KINDS_SCALAR = KINDS_BOOL | KINDS_NUMBER | KINDS_STRING,
    KINDS_ON_HEAP = KINDS_STRING | KINDS_ARRAY | KINDS_MAP | KINDS_INSTANCE | KINDS_FUTURE,
};
#undef AS_SET

static inline const char *kind_name(ValueKind kind) {
#define AS_NAME(name, text) text,
    static const char *const names[] = {VALUE_KINDS(AS_NAME)};
#undef AS_NAME
    return names[kind];
}

static inline bool kinds_hold(KindSet kinds, ValueKind kind) {
    return kinds >> kind & 1;
}
