/* Applying patches, and the hash that ties a text to its manifest. */
#include "compiler/udon/patch.h"

#include <inttypes.h>

#define HASH_COMMENT "# heap-patches xxh3:"

const char *heap_patch_type_name(UdonConstantType type) {
#define AS_NAME(name, manifest_name, udon_name) manifest_name,
    static const char *const names[] = {UDON_CONSTANT_TYPES(AS_NAME) "null", "this"};
    return names[type];
}

bool heap_patch_report(Compilation *compilation, const HeapPatchEntry *entry, const char *cause) {
    Text place = entry->line ? text_format(&compilation->arena, ", from %.*s:%u:%u",
                                           TEXT_ARGUMENTS(entry->file), entry->line, entry->column)
                             : TEXT("");
    return report_error(compilation, DIAGNOSTIC_PATCH, (Span){0}, "cannot patch `%.*s` (%s%s): %s",
                        TEXT_ARGUMENTS(entry->symbol), heap_patch_type_name(entry->value.type),
                        place.bytes, cause);
}

static bool is_valid(const UdonConstant *value) {
    if (value->type <= UDON_CONSTANT_U64) {
        return udon_integer_fits(value->type, value->integer);
    }
    return value->type == UDON_CONSTANT_ENUM ? udon_integer_fits(UDON_CONSTANT_I32, value->integer)
                                             : value->type < UDON_CONSTANT_NULL;
}

bool heap_patches_apply(Compilation *compilation, UdonProgram *program,
                        const HeapPatches *patches) {
    for (uint32_t index = 0; index < patches->count; index++) {
        const HeapPatchEntry *entry = &patches->items[index];
        const Symbol *name = symbol_find(&program->variable_names, entry->symbol);
        if (!name) {
            return heap_patch_report(compilation, entry, "the program has no such variable");
        }
        if (!is_valid(&entry->value)) {
            return heap_patch_report(compilation, entry, "the value is not of that type");
        }
        program->variables.items[name->id].value = entry->value;
    }
    return true;
}

/* The hash is that of a listing, so that it does not depend on byte order or on the enum's. */
static uint64_t hash_of(const HeapPatches *patches) {
    Buffer listing = {0};
    for (uint32_t index = 0; index < patches->count; index++) {
        const HeapPatchEntry *entry = &patches->items[index];
        UdonConstant value = entry->value;
        bool only_text = value.type == UDON_CONSTANT_STRING || value.type == UDON_CONSTANT_TYPE;
        Text text = only_text || value.type == UDON_CONSTANT_ENUM ? value.text : TEXT("");
        if (value.type == UDON_CONSTANT_F32) {
            value.real = (float)value.real;
        }
        buffer_format(&listing, "%.*s %s %" PRId64 " %zu ", TEXT_ARGUMENTS(entry->symbol),
                      heap_patch_type_name(value.type), only_text ? 0 : value.integer, text.length);
        buffer_append(&listing, text);
        buffer_append_byte(&listing, '\n');
    }
    uint64_t hash = text_hash(buffer_text(&listing));
    buffer_destroy(&listing);
    return hash;
}

void heap_patches_write_comment(const HeapPatches *patches, Buffer *out) {
    buffer_format(out, HASH_COMMENT "%016" PRIx64 "\n", hash_of(patches));
}

/* Looks through all the leading comments, so that a licence added above does not hide the line. */
static bool find_hash(Text assembly, Text *hash) {
    for (Text line; text_next_piece(&assembly, '\n', &line);) {
        while (line.length && strchr(" \t\r", line.bytes[0])) {
            line = text_slice(line, 1, line.length);
        }
        if (text_starts_with(line, TEXT(HASH_COMMENT))) {
            *hash = text_slice(line, strlen(HASH_COMMENT), line.length);
            while (hash->length && strchr(" \t\r", hash->bytes[hash->length - 1])) {
                hash->length--;
            }
            return true;
        }
        if (line.length && line.bytes[0] != '#') {
            break;
        }
    }
    return false;
}

bool heap_patches_required(Text assembly) {
    Text hash;
    return find_hash(assembly, &hash);
}

bool heap_patches_match(Compilation *compilation, Text assembly, const HeapPatches *patches) {
    Text wanted;
    if (!find_hash(assembly, &wanted)) {
        return true;
    }
    Text actual = text_format(&compilation->arena, "%016" PRIx64, hash_of(patches));
    return text_equals(wanted, actual) ||
           report_error(compilation, DIAGNOSTIC_PATCH, (Span){0},
                        "the manifest does not belong to this program: its patches have the hash "
                        "%s, and the text asks for %.*s",
                        actual.bytes, TEXT_ARGUMENTS(wanted));
}
