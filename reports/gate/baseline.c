/* The baseline is indented JSON. An entry is a finding without what changes from run to run, and
 * its reproducer is an array of lines, so that a change to the file reads well in a diff. */
#include <stdlib.h>

#include "compiler/support/file.h"
#include "compiler/support/json.h"
#include "compiler/support/memory.h"
#include "reports/finding_report.h"
#include "reports/gate_report.h"
#include "reports/text/markup.h"

enum { BASELINE_VERSION = 1 };
static const char version_key[] = "hakodiff_baseline";

/* Joined by LFs they give `text` again, so a final LF leaves an empty last line. */
static json_t *lines_to_json(Text text) {
    json_t *lines = json_array();
    bool ends_line = text_ends_with(text, TEXT("\n"));
    for (Text line; text_next_piece(&text, '\n', &line);) {
        json_array_append_new(lines, json_from_text(line));
    }
    if (ends_line) {
        json_array_append_new(lines, json_string(""));
    }
    return lines;
}

static json_t *entry_to_json(const Finding *finding) {
    static const char *const keys[] = {"id",     "signature", "verdict", "stage",   "lanes",
                                       "suffix", "options",   "dialect", "expected"};
    json_t *whole = finding_to_json(finding);
    json_t *entry = json_object();
    for (size_t index = 0; index < COUNT_OF(keys); index++) {
        json_object_set(entry, keys[index], json_object_get(whole, keys[index]));
    }
    json_object_set_new(entry, "reproducer", lines_to_json(finding->reproducer));
    json_decref(whole);
    return entry;
}

static int compare_ids(const void *left, const void *right) {
    return text_compare(((const Finding *)left)->id, ((const Finding *)right)->id);
}

void baseline_write(const FindingList *findings, Buffer *out) {
    Arena arena = {0};
    Finding *sorted = arena_copy(&arena, findings->items, findings->count * sizeof *sorted);
    qsort(sorted, findings->count, sizeof *sorted, compare_ids);
    json_t *entries = json_array();
    for (uint32_t index = 0; index < findings->count; index++) {
        json_array_append_new(entries, entry_to_json(&sorted[index]));
    }
    buffer_append_json(out,
                       json_pack("{s:i, s:o}", version_key, BASELINE_VERSION, "findings", entries),
                       JSON_INDENT(2));
    arena_destroy(&arena);
}

static bool entry_from_json(Arena *arena, const json_t *entry, Finding *finding) {
    const json_t *lines = json_object_get(entry, "reproducer");
    bool valid = finding_from_json(arena, entry, finding) && json_is_array(lines) &&
                 finding_has_safe_names(finding);
    TextList texts = {0};
    for (size_t index = 0; index < json_array_size(lines); index++) {
        valid &= json_is_string(json_array_get(lines, index));
        VECTOR_PUSH(arena, &texts, json_text(json_array_get(lines, index)));
    }
    finding->reproducer = text_join(arena, &texts, "\n");
    finding->original = finding->reproducer;
    finding->program = TEXT("the baseline");
    return valid;
}

/* Returns what is wrong with it, or NULL. */
static const char *read_entries(Arena *arena, const json_t *root, FindingList *findings) {
    json_int_t version = json_integer_value(json_object_get(root, version_key));
    const json_t *entries = json_object_get(root, "findings");
    if (version > BASELINE_VERSION) {
        return "it is from a newer hakodiff";
    }
    if (version < 1 || !json_is_array(entries)) {
        return "it is not a hakodiff baseline";
    }
    for (size_t index = 0; index < json_array_size(entries); index++) {
        Finding finding;
        if (!entry_from_json(arena, json_array_get(entries, index), &finding)) {
            return text_format(arena, "entry %zu is malformed", index + 1).bytes;
        }
        VECTOR_PUSH(arena, findings, finding);
    }
    return NULL;
}

bool baseline_read(Arena *arena, const char *path, FindingList *findings, Text *error) {
    Text content;
    if (!file_read_text(arena, path, &content, error)) {
        return false;
    }
    content = text_without_mark(content);
    if (strspn(content.bytes, " \t\r\n") == content.length) {
        return true; /* an empty file is the natural way to start one */
    }
    json_error_t syntax;
    /* A badly resolved merge conflict repeats keys, and Jansson would keep only the last. */
    json_t *root =
        json_loadb(content.bytes, content.length, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &syntax);
    const char *cause = root ? read_entries(arena, root, findings)
                             : text_format(arena, "line %d: %s", syntax.line, syntax.text).bytes;
    json_decref(root);
    if (cause) {
        *error = text_format(arena, "cannot use the baseline %s: %s", path, cause);
    }
    return !cause;
}
