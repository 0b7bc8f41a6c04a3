/* Heap patches: the typed values that Udon Assembly has no literal for. The text declares a slot
 * as `null`, and its value is written after assembly. On disk the patches are a JSON manifest, and
 * a comment at the top of the text holds their hash. Errors here are DIAGNOSTIC_PATCH. */
#pragma once

#include "compiler/udon/program.h"

typedef struct {
    Text symbol;
    UdonConstant value;
    /* Where the source has the literal. Line 0 means nowhere. */
    Text file;
    uint32_t line;
    uint32_t column;
} HeapPatchEntry;

typedef VECTOR(HeapPatchEntry) HeapPatches;

/* The name of a type in manifests and messages, such as "i64". */
const char *heap_patch_type_name(UdonConstantType type);

/* Reports an error that names the entry's symbol, type and source span. Returns false. */
bool heap_patch_report(Compilation *compilation, const HeapPatchEntry *entry, const char *cause);

/* Writes values and types into the program's own variables, never its library's. After a failure
 * the program must not be run. */
bool heap_patches_apply(Compilation *compilation, UdonProgram *program, const HeapPatches *patches);

/* Appends the line that must come first in the text. The hash covers symbols, types and values. */
void heap_patches_write_comment(const HeapPatches *patches, Buffer *out);
/* Whether the text has that line, and so must not run without its manifest. */
bool heap_patches_required(Text assembly);
/* Passes if the text has no such line, or if it has the hash of `patches`. */
bool heap_patches_match(Compilation *compilation, Text assembly, const HeapPatches *patches);

void heap_manifest_write(const HeapPatches *patches, Buffer *out);
/* `path` is for messages. */
bool heap_manifest_read(Compilation *compilation, Text path, Text json, HeapPatches *patches);
/* X.patches.json for X.uasm. */
Text heap_manifest_path(Arena *arena, Text assembly_path);

/* Checks that `assembly` (whole, with its comment, followed by a NUL) assembles and takes its
 * patches, and then saves it and its manifest. On failure earlier files stay as they were. */
bool udon_save(Compilation *compilation, const char *path, Text assembly,
               const HeapPatches *patches);
