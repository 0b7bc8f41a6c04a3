/* Steps through a JSON document, so that each error can say where it is. */
#include "compiler/syntax/grammar/lexer.h"
#include "compiler/syntax/json/reader.h"

static void append_path(Buffer *out, const Place *place) {
    if (!place->parent) {
        buffer_append_byte(out, '$');
        return;
    }
    append_path(out, place->parent);
    if (place->key) {
        buffer_format(out, ".%s", place->key);
    } else {
        buffer_format(out, "[%zu]", place->index);
    }
}

void reject_place(Reader *reader, const Place *place, const char *format, ...) {
    if (reader->compilation->error.kind != DIAGNOSTIC_NONE) {
        return;
    }
    Buffer message = {.arena = &reader->compilation->scratch};
    append_path(&message, place);
    buffer_append_string(&message, ": ");
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    report_error(reader->compilation, DIAGNOSTIC_INPUT, (Span){0}, "%.*s: %s",
                 TEXT_ARGUMENTS(reader->path), buffer_text(&message).bytes);
}

Place member_of(const Place *object, const char *key) {
    return (Place){json_object_get(object->value, key), object, key};
}

Place either_member(const Place *object, const char *key, const char *other_key) {
    bool other = !json_object_get(object->value, key) && json_object_get(object->value, other_key);
    return member_of(object, other ? other_key : key);
}

Place element_of(const Place *array, size_t index) {
    return (Place){json_array_get(array->value, index), array, NULL, index};
}

size_t read_length(Reader *reader, const Place *array, bool optional) {
    if (!json_is_array(array->value) && (!optional || is_present(array))) {
        reject_place(reader, array, "expected an array");
    }
    return json_array_size(array->value);
}

Text read_text(Reader *reader, Place place) {
    if (!json_is_string(place.value)) {
        reject_place(reader, &place, "expected a string");
    }
    return json_text(place.value);
}

const Symbol *spellable_name(Reader *reader, Text name) {
    if (is_identifier(name)) {
        return intern(reader->compilation, name);
    }
    Buffer spelling = {.arena = &reader->compilation->scratch};
    buffer_append_string(&spelling, "json__");
    for (size_t at = 0; at < name.length; at++) {
        buffer_format(&spelling, is_word_byte(name.bytes[at]) ? "%c" : "_%02x",
                      (unsigned char)name.bytes[at]);
    }
    return intern(reader->compilation, buffer_text(&spelling));
}
