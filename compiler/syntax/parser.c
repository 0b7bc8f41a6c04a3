/* Parses a file after the modules that it imports, depth first and each once, into one tree. */
#include "compiler/syntax/parser.h"

#include <stdlib.h>

#include "compiler/support/file.h"
#include "compiler/syntax/grammar/grammar.h"
#include "compiler/syntax/modules/aliases.h"
#include "compiler/syntax/modules/imports.h"
#include "compiler/syntax/modules/manifest.h"

typedef struct {
    const Symbol *static_box; /* the last that it declares */
    uint32_t static_box_count;
    VECTOR(const Symbol *) aliases;
} Module;

typedef struct {
    Compilation *compilation;
    Node *program;
    Text program_path;
    bool has_manifest;
    Manifest manifest;
    SymbolTable paths; /* canonical; a path's id is the index of its module */
    VECTOR(Module *) modules;
} Loader;

static bool load_source(Loader *loader, Module *module, Text path, Text bytes);

static Text canonical_path(Arena *arena, Text path) {
    char *resolved = realpath(text_copy(arena, path).bytes, NULL);
    Text canonical = text_copy(arena, resolved ? text_of(resolved) : path);
    free(resolved);
    return canonical;
}

/* Returns whether the module is new. */
static bool find_module(Loader *loader, Text canonical, Module **module) {
    Arena *scratch = &loader->compilation->scratch;
    uint32_t index = symbol_intern(scratch, &loader->paths, canonical)->id;
    bool is_new = index == loader->modules.count;
    if (is_new) {
        VECTOR_PUSH(scratch, &loader->modules, ARENA_NEW(scratch, Module));
    }
    *module = loader->modules.items[index];
    return is_new;
}

/* The file system is first touched here, so a program with no imports costs no system call. */
static bool prepare_for_imports(Loader *loader, Module *root, Span span) {
    Arena *scratch = &loader->compilation->scratch;
    loader->has_manifest = true;
    symbol_intern(scratch, &loader->paths, canonical_path(scratch, loader->program_path));
    VECTOR_PUSH(scratch, &loader->modules, root);
    return manifest_load(loader->compilation, loader->program_path, span, &loader->manifest);
}

static Text locate(const Loader *loader, const Import *import, Text importer) {
    Arena *scratch = &loader->compilation->scratch;
    Text path = manifest_resolve(scratch, &loader->manifest, import->name);
    bool is_path = import->quoted && importer.length && text_ends_with(import->name, TEXT(".hako"));
    return !path.length && is_path ? path_beside(scratch, importer, import->name) : path;
}

static bool load_import(Loader *loader, const Import *import, Text importer) {
    Compilation *compilation = loader->compilation;
    Text path = locate(loader, import, importer);
    if (!path.length) {
        report_warning(compilation, import->span, "`%.*s` names no module, so nothing is imported",
                       TEXT_ARGUMENTS(import->name));
        return true;
    }
    path = canonical_path(&compilation->scratch, path);
    Module *module = NULL;
    bool is_new = find_module(loader, path, &module);
    if (import->alias.length) {
        VECTOR_PUSH(&compilation->scratch, &module->aliases, intern(compilation, import->alias));
    }
    Text bytes;
    Text error;
    if (is_new && !file_read(&compilation->scratch, path.bytes, &bytes, &error)) {
        return report_error(compilation, DIAGNOSTIC_INPUT, import->span, "cannot import `%.*s`: %s",
                            TEXT_ARGUMENTS(import->name), error.bytes);
    }
    return !is_new || load_source(loader, module, path, bytes);
}

static void note_static_boxes(Module *module, const Node *program, uint32_t first_item) {
    for (uint32_t index = first_item; index < program->children.count; index++) {
        const Node *item = node_child(program, index);
        if (item->kind == NODE_BOX && (item->flags & FLAG_STATIC)) {
            module->static_box_count += item->name != module->static_box;
            module->static_box = item->name;
        }
    }
}

/* Such a file is one line, so its first `//` silently takes all the rest. */
static void warn_of_lone_returns(Compilation *compilation, uint32_t file) {
    const Source *source = &compilation->sources.items[file];
    if (source->line_count == 1 && text_contains(source->text, TEXT("\r"))) {
        report_warning(compilation, (Span){1, 1, (uint16_t)file},
                       "a CR alone does not end a line; save the file with LF or CRLF");
    }
}

static bool load_source(Loader *loader, Module *module, Text path, Text bytes) {
    uint32_t file = compilation_add_source(loader->compilation, path, bytes);
    if (file == NO_ID) {
        return false;
    }
    warn_of_lone_returns(loader->compilation, file);
    SplitSource split = split_imports(loader->compilation, file);
    for (uint32_t index = 0; index < split.imports.count; index++) {
        const Import *import = &split.imports.items[index];
        bool ready = loader->has_manifest || !path.length ||
                     prepare_for_imports(loader, module, import->span);
        if (!ready || !load_import(loader, import, path)) {
            return false;
        }
    }
    uint32_t first_item = loader->program->children.count;
    bool parsed = parse_file(loader->compilation, file, split.code, loader->program);
    note_static_boxes(module, loader->program, first_item);
    return parsed;
}

static AliasList list_aliases(const Loader *loader) {
    AliasList aliases = {0};
    for (uint32_t index = 0; index < loader->modules.count; index++) {
        const Module *module = loader->modules.items[index];
        for (uint32_t at = 0; module->static_box_count == 1 && at < module->aliases.count; at++) {
            VECTOR_PUSH(&loader->compilation->scratch, &aliases,
                        (Alias){module->aliases.items[at], module->static_box});
        }
    }
    return aliases;
}

Node *parse_program(Compilation *compilation, Text path, Text bytes) {
    ArenaMark mark = arena_mark(&compilation->scratch);
    Span start = {1, 1, (uint16_t)compilation->sources.count};
    Loader loader = {compilation, node_new(compilation, NODE_PROGRAM, start), path};
    Module root = {0};
    bool parsed =
        load_source(&loader, &root, path, bytes) && tree_check_depth(compilation, loader.program);
    if (parsed) {
        replace_aliases(compilation, loader.program, list_aliases(&loader));
    }
    arena_rewind(&compilation->scratch, mark);
    return parsed ? loader.program : NULL;
}
