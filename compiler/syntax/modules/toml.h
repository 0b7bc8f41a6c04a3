/* A C interface to toml++: a document as a flat list of its strings. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    /* `key` is the whole path, joined with dots. Each string of an array has the array's key. */
    void (*string)(void *context, const char *key, const char *value);
    void (*error)(void *context, unsigned line, const char *description);
    void *context;
} TomlVisitor;

/* False after calling `error`. */
bool toml_visit(const char *bytes, size_t length, const TomlVisitor *visitor);

#ifdef __cplusplus
}
#endif
