/* The JSON form of heap patches. Every value is a JSON string, since many readers round 64-bit
 * numbers and JSON has no NaN. docs/udon.md describes the format. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "compiler/support/json.h"
#include "compiler/udon/patch.h"

#define MANIFEST_FORMAT "hakodiff-heap-patches"
#define NAN_PREFIX "nan:"
enum { MANIFEST_VERSION = 1 };

Text heap_manifest_path(Arena *arena, Text assembly_path) {
    if (text_ends_with(assembly_path, TEXT(".uasm"))) {
        assembly_path.length -= strlen(".uasm");
    }
    return text_format(arena, "%.*s.patches.json", TEXT_ARGUMENTS(assembly_path));
}

static json_t *real_to_json(UdonConstant value) {
    bool single = value.type == UDON_CONSTANT_F32;
    if (single) {
        value.real = (float)value.real;
    }
    return isnan(value.real) ? json_sprintf(NAN_PREFIX "%016" PRIx64, (uint64_t)value.integer)
                             : json_sprintf("%.*g", single ? 9 : 17, value.real);
}

static json_t *value_to_json(UdonConstant value) {
    switch (value.type) {
    case UDON_CONSTANT_BOOL:
        return json_string(value.integer ? "true" : "false");
    case UDON_CONSTANT_U64:
        return json_sprintf("%" PRIu64, (uint64_t)value.integer);
    case UDON_CONSTANT_F32:
    case UDON_CONSTANT_F64:
        return real_to_json(value);
    case UDON_CONSTANT_STRING:
    case UDON_CONSTANT_TYPE:
        return json_from_text(value.text);
    default:
        return json_sprintf("%" PRId64, value.integer);
    }
}

static json_t *entry_to_json(const HeapPatchEntry *entry) {
    const UdonConstant *value = &entry->value;
    json_t *enumeration = value->type == UDON_CONSTANT_ENUM ? json_from_text(value->text) : NULL;
    json_t *span = entry->line
                       ? json_pack("{so sI sI}", "file", json_from_text(entry->file), "line",
                                   (json_int_t)entry->line, "column", (json_int_t)entry->column)
                       : NULL;
    return json_pack("{so ss so* so so*}", "symbol", json_from_text(entry->symbol), "type",
                     heap_patch_type_name(value->type), "enum", enumeration, "value",
                     value_to_json(*value), "span", span);
}

void heap_manifest_write(const HeapPatches *patches, Buffer *out) {
    json_t *entries = json_array();
    for (uint32_t index = 0; index < patches->count; index++) {
        json_array_append_new(entries, entry_to_json(&patches->items[index]));
    }
    buffer_append_json(out,
                       json_pack("{ss si so}", "format", MANIFEST_FORMAT, "version",
                                 MANIFEST_VERSION, "patches", entries),
                       JSON_INDENT(2));
}

/* `text` is followed by a NUL. */
static bool parse_number(Text text, UdonConstant *value) {
    char *end = NULL;
    errno = 0;
    if (value->type == UDON_CONSTANT_F32 || value->type == UDON_CONSTANT_F64) {
        if (text_starts_with(text, TEXT(NAN_PREFIX))) {
            value->integer = (int64_t)strtoull(text.bytes + strlen(NAN_PREFIX), &end, 16);
            errno = isnan(value->real) ? errno : EINVAL;
        } else {
            value->real = value->type == UDON_CONSTANT_F32 ? strtof(text.bytes, &end)
                                                           : strtod(text.bytes, &end);
            /* A subnormal sets ERANGE too. */
            errno = isinf(value->real) ? errno : 0;
        }
    } else if (value->type == UDON_CONSTANT_U64) {
        value->integer = (int64_t)strtoull(text.bytes, &end, 10);
        errno = strchr(text.bytes, '-') ? ERANGE : errno;
    } else {
        value->integer = strtoll(text.bytes, &end, 10);
    }
    return errno == 0 && text.length > 0 && end == text.bytes + text.length;
}

static bool parse_value(Text text, UdonConstant *value) {
    switch (value->type) {
    case UDON_CONSTANT_BOOL:
        value->integer = text_is(text, "true");
        return value->integer || text_is(text, "false");
    case UDON_CONSTANT_STRING:
    case UDON_CONSTANT_TYPE:
        value->text = text;
        return true;
    default:
        return parse_number(text, value) &&
               (value->type > UDON_CONSTANT_U64 || udon_integer_fits(value->type, value->integer));
    }
}

static Text copy_field(Compilation *compilation, const json_t *object, const char *key) {
    return text_copy(&compilation->arena, json_text(json_object_get(object, key)));
}

static bool read_entry(Compilation *compilation, Text path, const json_t *json,
                       HeapPatches *patches) {
    const json_t *span = json_object_get(json, "span");
    HeapPatchEntry entry = {
        .symbol = copy_field(compilation, json, "symbol"),
        .file = copy_field(compilation, span, "file"),
        .line = (uint32_t)json_integer_value(json_object_get(span, "line")),
        .column = (uint32_t)json_integer_value(json_object_get(span, "column")),
    };
    Text type = json_text(json_object_get(json, "type"));
    while (entry.value.type < UDON_CONSTANT_NULL &&
           !text_is(type, heap_patch_type_name(entry.value.type))) {
        entry.value.type++;
    }
    if (entry.symbol.length == 0) {
        return report_error(compilation, DIAGNOSTIC_PATCH, (Span){0},
                            "%.*s: patches[%u] has no \"symbol\"", TEXT_ARGUMENTS(path),
                            patches->count);
    }
    if (entry.value.type == UDON_CONSTANT_NULL) {
        return report_error(compilation, DIAGNOSTIC_PATCH, (Span){0},
                            "%.*s: the patch for `%s` has the unknown type \"%.*s\"",
                            TEXT_ARGUMENTS(path), entry.symbol.bytes, TEXT_ARGUMENTS(type));
    }
    if (!json_is_string(json_object_get(json, "value"))) {
        return heap_patch_report(compilation, &entry, "its \"value\" must be a JSON string");
    }
    Text text = copy_field(compilation, json, "value");
    if (!parse_value(text, &entry.value)) {
        return heap_patch_report(
            compilation, &entry,
            text_format(&compilation->arena, "\"%s\" is not of that type", text.bytes).bytes);
    }
    if (entry.value.type == UDON_CONSTANT_ENUM) {
        entry.value.text = copy_field(compilation, json, "enum");
    }
    VECTOR_PUSH(&compilation->arena, patches, entry);
    return true;
}

static bool read_manifest(Compilation *compilation, Text path, const json_t *root,
                          HeapPatches *patches) {
    const json_t *entries = json_object_get(root, "patches");
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    bool is_manifest = text_is(json_text(json_object_get(root, "format")), MANIFEST_FORMAT) &&
                       json_is_integer(json_object_get(root, "version"));
    if (is_manifest && version != MANIFEST_VERSION) {
        return report_error(compilation, DIAGNOSTIC_PATCH, (Span){0},
                            "%.*s has version %lld, and this hakodiff reads version %d",
                            TEXT_ARGUMENTS(path), version, MANIFEST_VERSION);
    }
    if (!is_manifest || !json_is_array(entries)) {
        return report_error(compilation, DIAGNOSTIC_PATCH, (Span){0},
                            "%.*s is not a manifest: it needs \"format\": \"" MANIFEST_FORMAT
                            "\", an integer \"version\" and an array \"patches\"",
                            TEXT_ARGUMENTS(path));
    }
    for (size_t index = 0; index < json_array_size(entries); index++) {
        if (!read_entry(compilation, path, json_array_get(entries, index), patches)) {
            return false;
        }
    }
    return true;
}

bool heap_manifest_read(Compilation *compilation, Text path, Text json, HeapPatches *patches) {
    *patches = (HeapPatches){0};
    json = text_without_mark(json);
    json_error_t error;
    json_t *root =
        json_loadb(json.bytes, json.length, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);
    if (!root) {
        return report_error(compilation, DIAGNOSTIC_PATCH, (Span){0}, "%.*s:%d:%d: %s",
                            TEXT_ARGUMENTS(path), error.line, error.column,
                            json_error_cause(&error));
    }
    bool read = read_manifest(compilation, path, root, patches);
    json_decref(root);
    return read;
}
