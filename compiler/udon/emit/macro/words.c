/* Tokens, and the slots that names and literals stand for. */
#include <ctype.h>
#include <stdlib.h>

#include "compiler/support/json.h"
#include "compiler/udon/emit/macro/reader.h"

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '.' || byte == '-';
}

Text take_token(MacroReader *reader) {
    const char *start = reader->rest;
    while (*start == ' ') {
        start++;
    }
    if (*start == '#') {
        start = strchr(start, '\n');
    }
    const char *end = *start ? start + 1 : start;
    if (*start == '"') {
        end = strchr(end, '"') + 1;
    } else if (is_word_byte(*start)) {
        while (is_word_byte(*end)) {
            end++;
        }
    }
    Text taken = reader->token;
    reader->token = (Text){start, (size_t)(end - start)};
    reader->rest = end;
    return taken;
}

Meaning *meaning_of_name(MacroReader *reader, Text name) {
    SupportLibrary *library = reader->library;
    uint32_t id = intern(&library->compilation, name)->id;
    if (id == library->meanings.count) {
        VECTOR_PUSH(reader->arena, &library->meanings, (Meaning){NO_ID, NO_ID, NO_ID});
    }
    return &library->meanings.items[id];
}

Text join_names(MacroReader *reader, Text prefix, Text name) {
    char *bytes = arena_take(reader->arena, prefix.length + 1 + name.length);
    memcpy(bytes, prefix.bytes, prefix.length);
    bytes[prefix.length] = '_';
    memcpy(bytes + prefix.length + 1, name.bytes, name.length);
    return (Text){bytes, prefix.length + 1 + name.length};
}

SlotId add_library_slot(MacroReader *reader, Text name, UdonConstant value) {
    SlotList *slots = &reader->library->slots;
    if (name.length == 0) {
        Buffer numbered = {reader->arena};
        buffer_append_byte(&numbered, value.type == UDON_CONSTANT_NULL ? 't' : 'c');
        buffer_append_integer(&numbered, slots->count);
        name = buffer_text(&numbered);
    }
    bool patched = value.type != UDON_CONSTANT_NULL && value.type != UDON_CONSTANT_I32;
    VECTOR_PUSH(reader->arena, slots, (Slot){name, value, patched});
    return slots->count - 1;
}

SlotId add_library_variable(MacroReader *reader, Text name) {
    return add_library_slot(reader, name, (UdonConstant){UDON_CONSTANT_NULL});
}

static Text decode_string(MacroReader *reader, Text token) {
    if (!memchr(token.bytes, '\\', token.length)) {
        return text_slice(token, 1, token.length - 1);
    }
    json_t *string = json_loadb(token.bytes, token.length, JSON_DECODE_ANY, NULL);
    Text text = text_copy(reader->arena, json_text(string));
    json_decref(string);
    return text;
}

UdonConstant literal_of_token(MacroReader *reader, Text token) {
    if (token.bytes[0] == '"') {
        return (UdonConstant){UDON_CONSTANT_STRING, .text = decode_string(reader, token)};
    }
    if (text_is(token, "true") || text_is(token, "false")) {
        return (UdonConstant){UDON_CONSTANT_BOOL, .integer = text_is(token, "true")};
    }
    if (token.bytes[0] != '-' && !isdigit((unsigned char)token.bytes[0])) {
        return (UdonConstant){text_is(token, "null") ? UDON_CONSTANT_NULL : UDON_CONSTANT_THIS};
    }
    if (memchr(token.bytes, '.', token.length)) {
        return (UdonConstant){UDON_CONSTANT_F64, .real = strtod(token.bytes, NULL)};
    }
    return (UdonConstant){text_ends_with(token, TEXT("L")) ? UDON_CONSTANT_I64 : UDON_CONSTANT_I32,
                          .integer = strtoll(token.bytes, NULL, 10)};
}

SlotId find_named_slot(MacroReader *reader, Text name) {
    for (uint32_t index = 0; index < reader->locals.count; index++) {
        if (text_equals(reader->locals.items[index].name, name)) {
            return reader->locals.items[index].slot;
        }
    }
    Meaning *meaning = meaning_of_name(reader, name);
    if (meaning->slot == NO_ID) {
        UdonConstant value = literal_of_token(reader, name);
        if (value.type != UDON_CONSTANT_THIS) {
            meaning->slot = add_library_slot(reader, TEXT(""), value);
        }
    }
    return meaning->slot;
}

SlotId local_variable(MacroReader *reader, Text name) {
    SlotId slot = find_named_slot(reader, name);
    if (slot == NO_ID) {
        slot = add_library_variable(reader, join_names(reader, reader->procedure.label, name));
        VECTOR_PUSH(reader->arena, &reader->locals, (Local){name, slot});
    }
    return slot;
}

SlotId take_temporary(MacroReader *reader) {
    if (reader->temporaries_used == reader->temporaries.count) {
        VECTOR_PUSH(reader->arena, &reader->temporaries, add_library_variable(reader, TEXT("")));
    }
    return reader->temporaries.items[reader->temporaries_used++];
}
