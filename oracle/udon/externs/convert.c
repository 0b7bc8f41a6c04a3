/* System.Convert, which is checked, and System.BitConverter, which is little-endian. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "oracle/udon/externs/families.h"
#include "oracle/udon/net/decimal.h"

static _Noreturn void throw_overflow(NetRuntime *runtime, NetType type) {
    net_throw(runtime, "OverflowException", "the value does not fit a %s",
              net_type_name(type, NET_FULL_NAME).text);
}

static bool is_convertible(NetType from, NetType to) {
    if (from == NET_CHAR || to == NET_CHAR) {
        return from == to || net_is_integer(from) || net_is_integer(to);
    }
    return from <= NET_DOUBLE || from == NET_DECIMAL;
}

/* The nearest Int64, or if it is positive UInt64. `type` is where it is going. */
static NetValue nearest_integer(NetRuntime *runtime, NetDecimal decimal, NetType type) {
    __uint128_t size = net_decimal_round(decimal, 0, NET_ROUND_TO_EVEN).magnitude;
    if (size > (decimal.negative ? (uint64_t)INT64_MIN : UINT64_MAX)) {
        throw_overflow(runtime, type);
    }
    return decimal.negative ? net_wrap(NET_INT64, -(uint64_t)size)
                            : net_wrap(NET_UINT64, (uint64_t)size);
}

NetValue net_convert(NetRuntime *runtime, NetValue value, NetType type) {
    value.type = net_is_enum(value.type) ? NET_INT32 : value.type;
    if (!is_convertible(value.type, type)) {
        net_throw(runtime, "InvalidCastException", "a %s does not convert to a %s",
                  net_type_name(net_type_of(value), NET_FULL_NAME).text,
                  net_type_name(type, NET_FULL_NAME).text);
    }
    if (type == NET_BOOLEAN) {
        return net_boolean(net_as_double(value) != 0);
    }
    if (type == NET_DECIMAL) {
        return net_new_decimal(runtime, net_as_decimal(runtime, value));
    }
    if (type == NET_SINGLE && value.type == NET_INT64) {
        return net_real(type, (float)value.integer); /* by way of Double it would round twice */
    }
    if (net_is_real(type)) {
        return net_real(type, net_as_double(value));
    }
    if (value.type == NET_DECIMAL) {
        value = nearest_integer(runtime, net_decimal(value), type);
    } else if (net_is_real(value.type)) {
        double rounded = nearbyint(value.real);
        if (!(rounded >= -0x1p63 && rounded < 0x1p64)) {
            throw_overflow(runtime, type);
        }
        value = rounded < 0 ? net_integer(NET_INT64, (int64_t)rounded)
                            : net_wrap(NET_UINT64, (uint64_t)rounded);
    }
    NetValue result = net_wrap(type, value.integer);
    bool changes_sign = value.integer < 0 && (type == NET_UINT64) != (value.type == NET_UINT64);
    if (result.integer != value.integer || changes_sign) {
        throw_overflow(runtime, type);
    }
    return result;
}

static NetValue convert(NetCall *call) {
    NetValue value = call->in[0];
    NetType type = call->target->result;
    if (value.type == NET_NULL && !(type == NET_CHAR && call->target->inputs[0] == NET_STRING)) {
        return net_default(type);
    }
    return value.type == NET_STRING || value.type == NET_NULL
               ? net_parse_or_throw(call->runtime, value, type, NET_STYLE_DEFAULT)
               : net_convert(call->runtime, value, type);
}

static int checked_base(const NetCall *call) {
    int64_t base = call->in[1].integer;
    if (base != 2 && base != 8 && base != 10 && base != 16) {
        net_throw(call->runtime, "ArgumentException", "the base is not 2, 8, 10 or 16");
    }
    return (int)base;
}

static NetValue from_base(NetCall *call) {
    int base = checked_base(call);
    NetType type = call->target->result;
    if (base == 10 || call->in[0].type == NET_NULL) {
        return convert(call);
    }
    net_charge_values(call->runtime, call->in[0].object->length);
    Text text = net_to_utf8(call->runtime, net_text(call->in[0]));
    char *end = NULL;
    errno = 0;
    uint64_t bits = strtoull(text.bytes, &end, base);
    if (!isxdigit((uint8_t)text.bytes[0]) || end != text.bytes + text.length) {
        net_throw(call->runtime, "FormatException", "the string is not in base %d", base);
    }
    if (errno || bits > net_unsigned_bits(net_wrap(type, UINT64_MAX))) {
        throw_overflow(call->runtime, type);
    }
    return net_wrap(type, bits);
}

static NetValue to_base(NetCall *call) {
    int base = checked_base(call);
    if (base == 10) {
        return net_to_string(call);
    }
    char digits[65] = {0};
    char *first = &digits[64];
    uint64_t bits = net_unsigned_bits(call->in[0]);
    do {
        *--first = "0123456789abcdef"[bits % base];
    } while (bits /= base);
    net_append_ascii(call->runtime, first);
    return net_take_string(call->runtime);
}

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static NetValue to_base64(NetCall *call) {
    const NetObject *bytes = net_required(call, 0).object;
    NetRange range = net_range(call, 1, bytes->length);
    net_charge_values(call->runtime, 4 * range.count);
    for (int64_t at = 0; at < range.count; at += 3) {
        int64_t group = 0;
        for (int64_t index = at; index < at + 3; index++) {
            group =
                group << 8 | (index < range.count ? bytes->items[range.start + index].integer : 0);
        }
        for (int digit = 0; digit < 4; digit++) {
            net_append_repeated(call->runtime,
                                (uint8_t)(at + digit <= range.count
                                              ? base64_digits[group >> (18 - 6 * digit) & 63]
                                              : '='),
                                1);
        }
    }
    return net_take_string(call->runtime);
}

static NetValue from_base64(NetCall *call) {
    NetText text = net_text(net_required(call, 0));
    NetObject *bytes = net_new_values(call->runtime, text.length, NET_NOTHING);
    int32_t count = 0;
    int32_t digits = 0;
    int32_t padding = 0;
    uint64_t bits = 0;
    bool is_valid = true;
    for (int32_t at = 0; at < text.length && is_valid; at++) {
        uint16_t unit = text.units[at];
        const char *digit = unit > 0 && unit < 0x80 ? strchr(base64_digits, unit) : NULL;
        is_valid = digit ? padding == 0 : unit == '=' || (unit < 0x80 && isspace(unit));
        padding += unit == '=';
        bits = digit ? bits << 6 | (uint64_t)(digit - base64_digits) : bits;
        if (digit && digits++ % 4) {
            bytes->items[count++] = net_wrap(NET_BYTE, bits >> (digits * 6 % 8));
        }
    }
    if (!is_valid || padding > 2 || (digits + padding) % 4) {
        net_throw(call->runtime, "FormatException", "the string is not Base64");
    }
    bytes->length = count;
    return net_reference(call->target->result, bytes);
}

static NetValue identity(NetCall *call) {
    return call->in[0];
}

#define CONVERTIBLE (SCALARS | ONLY(STRING) | ONLY(OBJECT))
#define TO(Type)                                                                                   \
    {"static " #Type " To" #Type "(N)", convert, 0, CONVERTIBLE}, {                                \
        "static " #Type " To" #Type "(N, IFormatProvider)", convert, 0,                            \
            ONLY(STRING) | ONLY(OBJECT)                                                            \
    }
#define TO_INTEGER(Type)                                                                           \
    TO(Type), {                                                                                    \
        "static " #Type " To" #Type "(String, Int32)", from_base                                   \
    }

const NetRow net_convert_rows[] = {
    TO(Boolean),
    TO(Char),
    TO(Single),
    TO(Double),
    TO(Decimal),
    TO_INTEGER(SByte),
    TO_INTEGER(Byte),
    TO_INTEGER(Int16),
    TO_INTEGER(UInt16),
    TO_INTEGER(Int32),
    TO_INTEGER(UInt32),
    TO_INTEGER(Int64),
    TO_INTEGER(UInt64),
    {"static String ToString(N, IFormatProvider?)", net_to_string, 0, SCALARS | ONLY(OBJECT)},
    {"static String ToBase64String(Byte[])", to_base64},
    {"static String ToBase64String(Byte[], Int32, Int32)", to_base64},
    {"static Byte[] FromBase64String(String)", from_base64},
    {"static String ToString(String, IFormatProvider?)", identity},
    {"static String ToString(N, Int32)", to_base, 0,
     ONLY(BYTE) | ONLY(INT16) | ONLY(INT32) | ONLY(INT64)},
    {NULL},
};

typedef union {
    float single;
    uint32_t bits;
} SingleBits;

uint64_t net_bits_of(NetValue value) {
    return value.type == NET_SINGLE ? (SingleBits){(float)value.real}.bits
                                    : (uint64_t)value.integer;
}

static NetValue from_bits(NetType type, uint64_t bits) {
    if (type == NET_SINGLE) {
        return net_real(type, (SingleBits){.bits = (uint32_t)bits}.single);
    }
    return type == NET_BOOLEAN ? net_boolean(bits != 0) : net_wrap(type, bits);
}

static NetValue reinterpret(NetCall *call) {
    return from_bits(call->target->result, net_bits_of(call->in[0]));
}

static NetValue get_bytes(NetCall *call) {
    NetObject *bytes = net_new_values(call->runtime, net_byte_size(call->in[0].type), NET_NOTHING);
    for (int32_t index = 0; index < bytes->length; index++) {
        bytes->items[index] = net_wrap(NET_BYTE, net_bits_of(call->in[0]) >> 8 * index);
    }
    return net_reference(call->target->result, bytes);
}

static NetValue from_bytes(NetCall *call) {
    const NetObject *bytes = net_required(call, 0).object;
    NetRange range = net_checked_range(call, call->in[1].integer,
                                       net_byte_size(call->target->result), bytes->length);
    uint64_t bits = 0;
    for (int64_t index = 0; index < range.count; index++) {
        bits |= (uint64_t)bytes->items[range.start + index].integer << 8 * index;
    }
    return from_bits(call->target->result, bits);
}

static NetValue is_little_endian(NetCall *call) {
    return net_boolean(call->target->variant);
}

const NetRow net_bit_converter_rows[] = {
    {"static Int64 DoubleToInt64Bits(Double)", reinterpret},
    {"static Double Int64BitsToDouble(Int64)", reinterpret},
    {"static Int32 SingleToInt32Bits(Single)", reinterpret},
    {"static Single Int32BitsToSingle(Int32)", reinterpret},
    {"static Byte[] GetBytes(N)", get_bytes, 0, PRIMITIVES & ~FROM_TO(SBYTE, BYTE)},
    {"static Boolean ToBoolean(Byte[], Int32)", from_bytes},
    {"static Char ToChar(Byte[], Int32)", from_bytes},
    {"static Int16 ToInt16(Byte[], Int32)", from_bytes},
    {"static UInt16 ToUInt16(Byte[], Int32)", from_bytes},
    {"static Int32 ToInt32(Byte[], Int32)", from_bytes},
    {"static UInt32 ToUInt32(Byte[], Int32)", from_bytes},
    {"static Int64 ToInt64(Byte[], Int32)", from_bytes},
    {"static UInt64 ToUInt64(Byte[], Int32)", from_bytes},
    {"static Single ToSingle(Byte[], Int32)", from_bytes},
    {"static Double ToDouble(Byte[], Int32)", from_bytes},
    {"static Boolean get_IsLittleEndian()", is_little_endian, true},
    {NULL},
};
