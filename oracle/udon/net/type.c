#include "oracle/udon/net/type.h"

#define AS_FULL_NAME(name, full_name) full_name,
static const char *const full_names[] = {"null", NET_TYPES(AS_FULL_NAME)};

NetValue net_default(NetType type) {
    if (type == NET_TOKEN) {
        return net_integer(NET_IN_TOKEN, 0);
    }
    return net_is_value_type(type) ? net_integer(type, 0) : NET_NOTHING;
}

bool net_assignable(NetType wanted, NetType type) {
    switch (wanted) {
    case NET_OBJECT:
        return true;
    case NET_ARRAY:
        return net_is_array(type) || type == wanted;
    case NET_ARRAY_OF + NET_OBJECT:
        return net_is_array(type) && !net_is_value_type(net_element_type(type));
    case NET_FORMAT_PROVIDER:
        return type == NET_CULTURE || type == wanted;
    default:
        return type == wanted;
    }
}

unsigned net_byte_size(NetType type) {
    static const uint8_t sizes[] = {
        [NET_BOOLEAN] = 1, [NET_CHAR] = 2,   [NET_SBYTE] = 1,  [NET_BYTE] = 1,
        [NET_INT16] = 2,   [NET_UINT16] = 2, [NET_INT32] = 4,  [NET_UINT32] = 4,
        [NET_INT64] = 8,   [NET_UINT64] = 8, [NET_SINGLE] = 4, [NET_DOUBLE] = 8,
    };
    return sizes[type];
}

NetValue net_wrap(NetType type, uint64_t bits) {
    unsigned unused = 64 - 8 * net_byte_size(type);
    bool is_signed = type == NET_SBYTE || type == NET_INT16 || type == NET_INT32;
    bits <<= unused;
    return net_integer(type, is_signed ? (int64_t)bits >> unused : (int64_t)(bits >> unused));
}

static const char *spelled_part(NetType type, NetSpelling spelling) {
    const char *last_dot = spelling == NET_SHORT_NAME ? strrchr(full_names[type], '.') : NULL;
    return last_dot ? last_dot + 1 : full_names[type];
}

NetTypeName net_type_name(NetType type, NetSpelling spelling) {
    NetTypeName name = {0};
    char *end = name.text;
    for (const char *at = spelled_part(type % NET_ARRAY_OF, spelling); *at; at++) {
        if (*at != '.' || spelling != NET_UDON_NAME) {
            *end++ = *at;
        }
    }
    if (net_is_array(type)) {
        stpcpy(end, spelling == NET_UDON_NAME ? "Array" : "[]");
    }
    return name;
}

/* How much of the start of `name` spells the type; 0 if it does not. */
static size_t spelled_length(NetType type, Text name, NetSpelling spelling) {
    size_t length = 0;
    for (const char *at = spelled_part(type, spelling); *at; at++) {
        if (*at == '.' && spelling == NET_UDON_NAME) {
            continue;
        }
        if (length == name.length || name.bytes[length++] != *at) {
            return 0;
        }
    }
    return length;
}

NetType net_type_named(Text name, NetSpelling spelling) {
    for (NetType type = NET_BOOLEAN; type < NET_TYPE_COUNT; type++) {
        size_t length = spelled_length(type, name, spelling);
        Text rest = text_slice(name, length, name.length);
        if (length && rest.length == 0) {
            return type;
        }
        if (length && text_is(rest, spelling == NET_UDON_NAME ? "Array" : "[]")) {
            return NET_ARRAY_OF + type;
        }
    }
    return NET_NULL;
}
