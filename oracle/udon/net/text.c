#include "oracle/udon/net/text.h"

#include <utf8proc.h>

#include "compiler/support/memory.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

int net_encode_utf16(int32_t code_point, uint16_t units[2]) {
    if (code_point < 0x10000) {
        units[0] = (uint16_t)code_point;
        return 1;
    }
    units[0] = (uint16_t)(0xD800 + ((code_point - 0x10000) >> 10));
    units[1] = (uint16_t)(0xDC00 + (code_point & 0x3FF));
    return 2;
}

bool net_is_white_space(uint16_t unit) {
    utf8proc_category_t category = utf8proc_category(unit);
    return (unit >= '\t' && unit <= '\r') || unit == 0x85 ||
           (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

uint16_t net_change_case(int32_t unit, NetCase wanted) {
    enum { SHARP_S = 0xDF, DOTTED_I = 0x130, DOTLESS_I = 0x131 };
    if (unit == SHARP_S || unit == DOTTED_I || unit == DOTLESS_I) {
        return (uint16_t)unit;
    }
    return (uint16_t)(wanted == NET_TO_UPPER ? utf8proc_toupper(unit) : utf8proc_tolower(unit));
}

NetValue net_new_string(NetRuntime *runtime, NetText text) {
    NetObject *string = net_new_units(runtime, text.length);
    memcpy(net_units(string), text.units, 2 * (size_t)text.length);
    return net_reference(NET_STRING, string);
}

NetValue net_constant_string(Arena *arena, Text utf8) {
    NetObject *string = arena_take(arena, sizeof(NetObject) + 2 * utf8.length);
    *string = (NetObject){.marked = true};
    for (size_t at = 0; at < utf8.length;) {
        int32_t code_point = (uint8_t)utf8.bytes[at];
        ptrdiff_t size = code_point < 0x80
                             ? 1
                             : utf8proc_iterate((const uint8_t *)utf8.bytes + at,
                                                (ptrdiff_t)(utf8.length - at), &code_point);
        at += size > 0 ? size : 1;
        string->length += net_encode_utf16(size > 0 ? code_point : REPLACEMENT_CHARACTER,
                                           net_units(string) + string->length);
    }
    return net_reference(NET_STRING, string);
}

Text net_to_utf8(NetRuntime *runtime, NetText text) {
    runtime->utf8.length = 0;
    uint8_t *start = (uint8_t *)buffer_reserve(&runtime->utf8, 3 * (size_t)text.length);
    uint8_t *end = start;
    for (int32_t at = 0; at < text.length; at++) {
        int32_t unit = text.units[at];
        if (unit < 0x80) {
            *end++ = (uint8_t)unit;
        } else if (net_is_high_surrogate(unit) && at + 1 < text.length &&
                   net_is_low_surrogate(text.units[at + 1])) {
            end += utf8proc_encode_char(net_join_surrogates(unit, text.units[++at]), end);
        } else {
            end += utf8proc_encode_char(
                utf8proc_codepoint_valid(unit) ? unit : REPLACEMENT_CHARACTER, end);
        }
    }
    runtime->utf8.length = (size_t)(end - start);
    return buffer_text(&runtime->utf8);
}

static uint16_t *extend(NetRuntime *runtime, int64_t count) {
    size_t size = 2 * (size_t)count;
    net_check_size(runtime, runtime->scratch.length + size);
    net_charge(runtime, size);
    void *room = buffer_reserve(&runtime->scratch, size);
    runtime->scratch.length += size;
    return room;
}

void net_append(NetRuntime *runtime, NetText text) {
    memcpy(extend(runtime, text.length), text.units, 2 * (size_t)text.length);
}

void net_append_repeated(NetRuntime *runtime, uint16_t unit, int64_t count) {
    uint16_t *room = extend(runtime, count > 0 ? count : 0);
    for (int64_t index = 0; index < count; index++) {
        room[index] = unit;
    }
}

void net_append_ascii(NetRuntime *runtime, const char *ascii) {
    for (uint16_t *room = extend(runtime, (int64_t)strlen(ascii)); *ascii; ascii++) {
        *room++ = (uint8_t)*ascii;
    }
}

NetText net_take_text(NetRuntime *runtime) {
    Text built = buffer_text(&runtime->scratch);
    runtime->scratch.length = 0;
    return (NetText){(const void *)built.bytes, (int32_t)(built.length / 2)};
}

NetValue net_take_string(NetRuntime *runtime) {
    return net_new_string(runtime, net_take_text(runtime));
}

/* Members that are numbered from 0. Any other value prints as its number. */
static void append_enum(NetRuntime *runtime, NetValue value) {
    static const char *const members[][17] = {
        {"CurrentCulture", "CurrentCultureIgnoreCase", "InvariantCulture",
         "InvariantCultureIgnoreCase", "Ordinal", "OrdinalIgnoreCase"},
        {"None", "RemoveEmptyEntries"},
        {"None"},
        {"ToEven", "AwayFromZero"},
        {"Null", "Boolean", "SByte", "Byte", "Short", "UShort", "Int", "UInt", "Long", "ULong",
         "Float", "Double", "String", "DataList", "DataDictionary", "Reference", "Error"},
        {"None", "KeyDoesNotExist", "IndexOutOfRange", "TypeMismatch", "TypeUnsupported",
         "ValueUnsupported", "UnableToParse"},
    };
    const char *const *names = members[value.type - NET_COMPARISON];
    if ((uint64_t)value.integer < COUNT_OF(members[0]) && names[value.integer]) {
        net_append_ascii(runtime, names[value.integer]);
    } else {
        net_append_number(runtime, net_int32(value.integer), NET_NO_TEXT);
    }
}

static void append_vector(NetRuntime *runtime, NetValue vector) {
    for (int axis = 0; axis < 3; axis++) {
        net_append_ascii(runtime, axis ? ", " : "(");
        net_append_number(runtime, net_real(NET_SINGLE, net_vector_axis(vector, axis)),
                          (NetText){u"F2", 2});
    }
    net_append_ascii(runtime, ")");
}

void net_append_value(NetRuntime *runtime, NetValue value, NetText format) {
    NetType type = value.type & NET_PAYLOAD_TYPE;
    bool in_token = value.type & NET_IN_TOKEN;
    value.type = type;
    if (type == NET_STRING) {
        net_append(runtime, net_text(value));
    } else if (net_is_number(type) || type == NET_DECIMAL) {
        net_append_number(runtime, value, format);
    } else if (net_is_enum(type)) {
        append_enum(runtime, value);
    } else if (type == NET_NULL) {
        net_append_ascii(runtime, in_token ? "Null" : "");
    } else if (type == NET_BOOLEAN) {
        net_append_ascii(runtime, value.integer ? "True" : "False");
    } else if (type == NET_CHAR) {
        net_append_repeated(runtime, (uint16_t)value.integer, 1);
    } else if (type == NET_BUILDER) {
        net_append(runtime, net_builder_text(value.object));
    } else if (type == NET_VECTOR3) {
        append_vector(runtime, value);
    } else {
        NetType named = type == NET_TYPE ? (NetType)value.integer : type;
        net_append_ascii(runtime, net_type_name(named, NET_FULL_NAME).text);
    }
}
