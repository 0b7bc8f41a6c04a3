#include "compiler/support/json.h"

#include <utf8proc.h>

json_t *json_from_text(Text text) {
    json_t *string = json_stringn(text.length ? text.bytes : "", text.length);
    if (string) {
        return string;
    }
    Buffer repaired = {0};
    for (size_t at = 0; at < text.length;) {
        utf8proc_int32_t code_point = 0;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text.bytes + at,
                                                 (utf8proc_ssize_t)(text.length - at), &code_point);
        size_t end = at + (size > 0 ? (size_t)size : 1);
        buffer_append(&repaired, size > 0 ? text_slice(text, at, end) : TEXT("\xEF\xBF\xBD"));
        at = end;
    }
    string = json_stringn(buffer_text(&repaired).bytes, repaired.length);
    buffer_destroy(&repaired);
    return string;
}

Text json_text(const json_t *value) {
    return json_is_string(value) ? (Text){json_string_value(value), json_string_length(value)}
                                 : TEXT("");
}

static int append_piece(const char *bytes, size_t length, void *buffer) {
    buffer_append(buffer, (Text){bytes, length});
    return 0;
}

void buffer_append_json(Buffer *buffer, json_t *value, size_t flags) {
    json_dump_callback(value, append_piece, buffer, flags | JSON_ENCODE_ANY);
    buffer_append_byte(buffer, '\n');
    json_decref(value);
}

Text json_member_text(Arena *arena, const json_t *object, const char *key) {
    return text_copy(arena, json_text(json_object_get(object, key)));
}

const char *json_error_cause(const json_error_t *error) {
    return json_error_code(error) == json_error_stack_overflow ? JSON_TOO_DEEP : error->text;
}
