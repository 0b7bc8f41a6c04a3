#include "compiler/syntax/modules/manifest.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "compiler/support/file.h"
#include "compiler/syntax/modules/toml.h"

/* toml++ recurses over the parts of a key, so the size also bounds its use of the stack. */
enum { LIMIT_MANIFEST_BYTES = 256 * 1024 };

typedef struct {
    Compilation *compilation;
    Text path;
    Span span;
    TomlFile *file;
} Loading;

static Text folder_of(Text path) {
    while (path.length && path.bytes[path.length - 1] != '/') {
        path.length--;
    }
    return path;
}

Text path_beside(Arena *arena, Text file, Text relative) {
    Text folder = text_starts_with(relative, TEXT("/")) ? TEXT("") : folder_of(file);
    return text_format(arena, "%.*s%.*s", TEXT_ARGUMENTS(folder), TEXT_ARGUMENTS(relative));
}

static void keep_setting(void *context, const char *key, const char *value) {
    Loading *loading = context;
    Arena *arena = &loading->compilation->scratch;
    VECTOR_PUSH(arena, &loading->file->settings,
                (Setting){text_copy(arena, text_of(key)), text_copy(arena, text_of(value))});
}

static void report_malformed(void *context, unsigned line, const char *description) {
    Loading *loading = context;
    report_error(loading->compilation, DIAGNOSTIC_INPUT, loading->span, "%s:%u: %s",
                 loading->path.bytes, line, description);
}

static bool load_toml(Compilation *compilation, Text path, Span span, TomlFile *file) {
    Text content;
    Text error;
    if (!file_read(&compilation->scratch, path.bytes, &content, &error)) {
        return report_error(compilation, DIAGNOSTIC_INPUT, span, "%s", error.bytes);
    }
    if (content.length > LIMIT_MANIFEST_BYTES) {
        return report_error(compilation, DIAGNOSTIC_INPUT, span,
                            "%s is over the limit of %d KiB for a manifest", path.bytes,
                            LIMIT_MANIFEST_BYTES / 1024);
    }
    *file = (TomlFile){folder_of(path)};
    Loading loading = {compilation, path, span, file};
    return toml_visit(content.bytes, content.length,
                      &(TomlVisitor){keep_setting, report_malformed, &loading});
}

/* Empty if there is none. */
static Text find_manifest(Arena *arena, Text program_path) {
    char resolved[PATH_MAX];
    if (!realpath(path_beside(arena, program_path, TEXT(".")).bytes, resolved)) {
        return TEXT("");
    }
    for (Text folder = text_format(arena, "%s/", resolved); folder.length;
         folder = folder_of(text_slice(folder, 0, folder.length - 1))) {
        Text path = path_beside(arena, folder, TEXT("hako.toml"));
        if (access(path.bytes, F_OK) == 0) {
            return path;
        }
    }
    return TEXT("");
}

static bool load_member(Compilation *compilation, Text path, Span span, Manifest *manifest) {
    TomlFile member;
    if (access(path.bytes, F_OK) != 0) {
        report_warning(compilation, span, "the workspace member %s is missing", path.bytes);
    } else if (load_toml(compilation, path, span, &member)) {
        VECTOR_PUSH(&compilation->scratch, &manifest->members, member);
    }
    return compilation->error.kind == DIAGNOSTIC_NONE;
}

bool manifest_load(Compilation *compilation, Text program_path, Span span, Manifest *manifest) {
    Arena *arena = &compilation->scratch;
    *manifest = (Manifest){0};
    Text path = find_manifest(arena, program_path);
    bool loaded = !path.length || load_toml(compilation, path, span, &manifest->root);
    for (uint32_t index = 0; loaded && index < manifest->root.settings.count; index++) {
        Setting setting = manifest->root.settings.items[index];
        if (text_is(setting.key, "modules.workspace.members")) {
            loaded =
                load_member(compilation, path_beside(arena, path, setting.value), span, manifest);
        }
    }
    return loaded;
}

/* The value of the key that is `prefix`, `name` and `suffix` in a row, or an empty text. */
static Text setting_of(Arena *arena, const TomlFile *file, const char *prefix, Text name,
                       const char *suffix) {
    Text key = text_format(arena, "%s%.*s%s", prefix, TEXT_ARGUMENTS(name), suffix);
    for (uint32_t index = 0; index < file->settings.count; index++) {
        if (text_equals(file->settings.items[index].key, key)) {
            return file->settings.items[index].value;
        }
    }
    return TEXT("");
}

static Text path_setting(Arena *arena, const TomlFile *file, const char *prefix, Text name,
                         const char *suffix) {
    Text value = setting_of(arena, file, prefix, name, suffix);
    return value.length ? path_beside(arena, file->folder, value) : value;
}

/* What follows `prefix` and a dot in `name`, or an empty text. */
static Text after_dotted_prefix(Text name, Text prefix) {
    bool matches = name.length > prefix.length && text_starts_with(name, prefix) &&
                   name.bytes[prefix.length] == '.';
    return matches ? text_slice(name, prefix.length + 1, name.length) : TEXT("");
}

static Text find_export(Arena *arena, const Manifest *manifest, Text name) {
    Text path = TEXT("");
    for (uint32_t index = 0; !path.length && index < manifest->members.count; index++) {
        const TomlFile *member = &manifest->members.items[index];
        Text key =
            after_dotted_prefix(name, setting_of(arena, member, "module.", TEXT("name"), ""));
        path = key.length ? path_setting(arena, member, "exports.", key, "") : path;
    }
    return path;
}

static Text find_package(Arena *arena, const TomlFile *root, Text name) {
    Text path = path_setting(arena, root, "using.", name, ".path");
    Text main_file = setting_of(arena, root, "using.", name, ".main");
    return path.length && main_file.length
               ? text_format(arena, "%s/%s", path.bytes, main_file.bytes)
               : path;
}

static Text find_under_root(Arena *arena, const TomlFile *root, Text name) {
    Text folder = TEXT("");
    Text rest = name;
    for (uint32_t index = 0; index < root->settings.count; index++) {
        Setting setting = root->settings.items[index];
        Text prefix = after_dotted_prefix(setting.key, TEXT("module_roots"));
        Text remainder = after_dotted_prefix(name, prefix);
        if (prefix.length && remainder.length && remainder.length < rest.length) {
            folder = path_beside(arena, root->folder, setting.value);
            rest = remainder;
        }
    }
    if (!folder.length) {
        return folder;
    }
    Buffer path = {.arena = arena};
    buffer_append(&path, folder);
    for (Text segment; text_next_piece(&rest, '.', &segment);) {
        buffer_format(&path, "/%.*s", TEXT_ARGUMENTS(segment));
    }
    buffer_append_string(&path, ".hako");
    return buffer_text(&path);
}

Text manifest_resolve(Arena *arena, const Manifest *manifest, Text name) {
    const TomlFile *root = &manifest->root;
    Text alias = setting_of(arena, root, "using.aliases.", name, "");
    name = alias.length ? alias : name;
    Text path = path_setting(arena, root, "modules.", name, "");
    path = path.length ? path : find_export(arena, manifest, name);
    path = path.length ? path : find_package(arena, root, name);
    return path.length ? path : find_under_root(arena, root, name);
}
