/* UTF-16 strings, and the text of values as Mono gives it in the invariant culture. */
#pragma once

#include "oracle/udon/net/runtime.h"

typedef struct {
    const uint16_t *units;
    int32_t length;
} NetText;

#define NET_NO_TEXT ((NetText){(const uint16_t *)u"", 0})

static inline uint16_t *net_units(NetObject *object) {
    return (uint16_t *)object->items;
}

/* Of a String; null is empty. */
static inline NetText net_text(NetValue string) {
    return string.type == NET_NULL ? NET_NO_TEXT
                                   : (NetText){net_units(string.object), string.object->length};
}

static inline NetText net_slice(NetText text, int64_t start, int64_t length) {
    return (NetText){text.units + start, (int32_t)length};
}

/* The values in a StringBuilder or a DataList: how much is used, and the object that holds it. */
enum { NET_USED, NET_STORE, NET_GROWABLE_FIELDS };

static inline NetText net_builder_text(const NetObject *builder) {
    return net_slice(net_text(builder->items[NET_STORE]), 0, builder->items[NET_USED].integer);
}

static inline bool net_is_high_surrogate(int64_t unit) {
    return unit >= 0xD800 && unit <= 0xDBFF;
}

static inline bool net_is_low_surrogate(int64_t unit) {
    return unit >= 0xDC00 && unit <= 0xDFFF;
}

static inline int32_t net_join_surrogates(int64_t high, int64_t low) {
    return (int32_t)(0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00));
}

/* Returns how many units it wrote. */
int net_encode_utf16(int32_t code_point, uint16_t units[2]);
bool net_is_white_space(uint16_t unit);

typedef enum { NET_TO_LOWER, NET_TO_UPPER } NetCase;
/* One unit for one unit, so a sharp s stays as it is. */
uint16_t net_change_case(int32_t unit, NetCase wanted);

NetValue net_new_string(NetRuntime *runtime, NetText text);
/* A string that lives in `arena` and is never collected. Invalid UTF-8 becomes U+FFFD. */
NetValue net_constant_string(Arena *arena, Text utf8);
/* Valid until the next call. A lone surrogate becomes U+FFFD. */
Text net_to_utf8(NetRuntime *runtime, NetText text);

/* These build one text at a time in the runtime's scratch buffer, which each extern finds empty. */
void net_append(NetRuntime *runtime, NetText text);
void net_append_repeated(NetRuntime *runtime, uint16_t unit, int64_t count);
void net_append_ascii(NetRuntime *runtime, const char *ascii);
/* ToString(), or nothing for null. `format` applies to numbers. */
void net_append_value(NetRuntime *runtime, NetValue value, NetText format);
/* Empties the buffer. The result is valid until the next append. */
NetText net_take_text(NetRuntime *runtime);
NetValue net_take_string(NetRuntime *runtime);

void net_append_number(NetRuntime *runtime, NetValue number, NetText format);

/* The flags of NumberStyles that parsing obeys. */
enum {
    NET_STYLE_LEADING_WHITE = 1,
    NET_STYLE_TRAILING_WHITE = 2,
    NET_STYLE_SIGN = 4,
    NET_STYLE_POINT = 32,
    NET_STYLE_THOUSANDS = 64,
    NET_STYLE_EXPONENT = 128,
    NET_STYLE_HEXADECIMAL = 512,
    NET_STYLE_DEFAULT = -1,
};

/* Parses a Boolean, a Char or a number. Returns NULL, or the exception that Parse would throw. */
const char *net_parse(NetRuntime *runtime, NetValue string, NetType type, int64_t styles,
                      NetValue *result);
