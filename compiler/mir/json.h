/* Upstream's MIR JSON. */
#pragma once

#include "compiler/mir/mir.h"
#include "compiler/syntax/ast.h"

/* A method to call in place of the file's own entry; its result is printed. */
typedef struct {
    Text name;          /* `Box.method` */
    NodeList arguments; /* literals */
} MirEntry;

/* Reads v0 or v1, judges it as written, and rewrites it to Core-13. Returns NULL after an input
 * error, which gives the JSON path, or a broken invariant, which uses the file's own numbers. The
 * caller verifies the result: a failure there is the importer's. `entry` may be NULL. */
MirModule *mir_json_read(Compilation *compilation, Text path, Text bytes, const MirEntry *entry);

/* Refuses, by name, what the format cannot express. */
bool mir_json_write(const MirModule *module, Buffer *out);
