/* hako.toml: from the name in a `using` line to a file. All of it lives in the scratch arena. */
#pragma once

#include "compiler/support/compilation.h"

typedef struct {
    Text key; /* with its tables, joined with dots */
    Text value;
} Setting;

typedef struct {
    Text folder; /* ends in a slash */
    VECTOR(Setting) settings;
} TomlFile;

typedef struct {
    TomlFile root;
    VECTOR(TomlFile) members; /* of the workspace */
} Manifest;

/* Reads the nearest manifest at or above the file `program_path`. With none, `manifest` resolves no
 * name. False after an error, which is placed at `span`. */
bool manifest_load(Compilation *compilation, Text program_path, Span span, Manifest *manifest);

/* The path of the module, or an empty text. */
Text manifest_resolve(Arena *arena, const Manifest *manifest, Text name);

/* `relative` as seen from the folder that holds `file`. */
Text path_beside(Arena *arena, Text file, Text relative);
