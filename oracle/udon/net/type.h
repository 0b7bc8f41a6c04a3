/* The .NET types that the emulator knows, and the values in Udon's heap. */
#pragma once

#include "compiler/udon/program.h"

/* The first twelve follow UdonConstantType. The order of the groups matters below. */
#define NET_TYPES(X)                                                                               \
    X(BOOLEAN, "System.Boolean")                                                                   \
    X(CHAR, "System.Char")                                                                         \
    X(SBYTE, "System.SByte")                                                                       \
    X(BYTE, "System.Byte")                                                                         \
    X(INT16, "System.Int16")                                                                       \
    X(UINT16, "System.UInt16")                                                                     \
    X(INT32, "System.Int32")                                                                       \
    X(UINT32, "System.UInt32")                                                                     \
    X(INT64, "System.Int64")                                                                       \
    X(UINT64, "System.UInt64")                                                                     \
    X(SINGLE, "System.Single")                                                                     \
    X(DOUBLE, "System.Double")                                                                     \
    /* Enums, then the struct whose values carry NET_IN_TOKEN. */                                  \
    X(COMPARISON, "System.StringComparison")                                                       \
    X(SPLIT_OPTIONS, "System.StringSplitOptions")                                                  \
    X(NUMBER_STYLES, "System.Globalization.NumberStyles")                                          \
    X(MIDPOINT, "System.MidpointRounding")                                                         \
    X(TOKEN_TYPE, "VRC.SDK3.Data.TokenType")                                                       \
    X(DATA_ERROR, "VRC.SDK3.Data.DataError")                                                       \
    X(TOKEN, "VRC.SDK3.Data.DataToken")                                                            \
    /* References that need no memory. */                                                          \
    X(TYPE, "System.Type")                                                                         \
    X(CULTURE, "System.Globalization.CultureInfo")                                                 \
    X(BEHAVIOUR, "VRC.Udon.Common.Interfaces.IUdonEventReceiver")                                  \
    X(GAME_OBJECT, "UnityEngine.GameObject")                                                       \
    X(TRANSFORM, "UnityEngine.Transform")                                                          \
    X(DELEGATE, "System.Delegate")                                                                 \
    /* Types that only signatures have. */                                                         \
    X(VOID, "System.Void")                                                                         \
    X(ARRAY, "System.Array")                                                                       \
    X(FORMAT_PROVIDER, "System.IFormatProvider")                                                   \
    X(CONVERT, "System.Convert")                                                                   \
    X(BIT_CONVERTER, "System.BitConverter")                                                        \
    X(MATH, "System.Math")                                                                         \
    X(MATHF, "UnityEngine.Mathf")                                                                  \
    X(DEBUG, "UnityEngine.Debug")                                                                  \
    /* Those with a NetObject. The last two are structs, but immutable, so they can be shared. */  \
    X(OBJECT, "System.Object")                                                                     \
    X(STRING, "System.String")                                                                     \
    X(BUILDER, "System.Text.StringBuilder")                                                        \
    X(LIST, "VRC.SDK3.Data.DataList")                                                              \
    X(DICTIONARY, "VRC.SDK3.Data.DataDictionary")                                                  \
    X(VECTOR3, "UnityEngine.Vector3")                                                              \
    X(DECIMAL, "System.Decimal")

#define AS_ENUMERATOR(name, full_name) NET_##name,
enum {
    NET_NULL,
    NET_TYPES(AS_ENUMERATOR) NET_TYPE_COUNT,
    NET_ARRAY_OF = 0x40,      /* added to the type of the elements */
    NET_IN_TOKEN = 0x100,     /* added to the type of what a DataToken holds */
    NET_BY_REFERENCE = 0x200, /* added too if the token's kind is Reference */
    NET_PAYLOAD_TYPE = 0xFF,
};
#undef AS_ENUMERATOR

typedef uint32_t NetType;
typedef struct NetObject NetObject;
typedef struct NetExtern NetExtern;

typedef struct {
    union {
        int64_t integer; /* within its type's range; a Type holds a NetType; null holds 0 */
        double real;     /* a Single is kept rounded */
        NetObject *object;
        const NetExtern *delegate;
        uint16_t unit; /* lets an extern see a Char as text */
    };
    NetType type;
} NetValue;

/* All that the collector knows: either values, or UTF-16 units in their place. */
struct NetObject {
    NetObject *next;
    int32_t length;
    bool holds_values;
    bool marked; /* always, for a constant */
    NetValue items[];
};

#define NET_NOTHING ((NetValue){.type = NET_NULL})

static inline NetValue net_integer(NetType type, int64_t integer) {
    return (NetValue){.integer = integer, type};
}

static inline NetValue net_boolean(bool boolean) {
    return net_integer(NET_BOOLEAN, boolean);
}

static inline NetValue net_int32(int64_t integer) {
    return net_integer(NET_INT32, (int32_t)integer);
}

static inline NetValue net_real(NetType type, double real) {
    return (NetValue){.real = type == NET_SINGLE ? (float)real : real, type};
}

static inline NetValue net_reference(NetType type, NetObject *object) {
    return (NetValue){.object = object, type};
}

static inline NetType net_type_of(NetValue value) {
    return value.type & NET_IN_TOKEN ? NET_TOKEN : value.type;
}

static inline bool net_is_integer(NetType type) {
    return type >= NET_SBYTE && type <= NET_UINT64;
}

static inline bool net_is_real(NetType type) {
    return type == NET_SINGLE || type == NET_DOUBLE;
}

static inline bool net_is_number(NetType type) {
    return type >= NET_SBYTE && type <= NET_DOUBLE;
}

static inline bool net_is_enum(NetType type) {
    return type >= NET_COMPARISON && type <= NET_DATA_ERROR;
}

static inline bool net_is_value_type(NetType type) {
    return (type >= NET_BOOLEAN && type <= NET_TOKEN) || type == NET_VECTOR3 || type == NET_DECIMAL;
}

static inline bool net_is_array(NetType type) {
    return (type & ~(NET_ARRAY_OF - 1U)) == NET_ARRAY_OF;
}

static inline NetType net_element_type(NetType array) {
    return array - NET_ARRAY_OF;
}

static inline bool net_has_object(NetValue value) {
    return (value.type & NET_PAYLOAD_TYPE) >= NET_OBJECT && value.object;
}

/* A Vector3 with no object is zero. */
static inline double net_vector_axis(NetValue vector, int axis) {
    return vector.object ? vector.object->items[axis].real : 0;
}

/* Object.ReferenceEquals. Each read of a value type boxes it anew. */
static inline bool net_same_reference(NetValue left, NetValue right) {
    return left.type == right.type && left.integer == right.integer &&
           !net_is_value_type(net_type_of(left));
}

/* Zero, false, an empty token or null. */
NetValue net_default(NetType type);
/* Whether a value whose type is `type`, not null, is a `wanted`. */
bool net_assignable(NetType wanted, NetType type);

static inline bool net_is_instance(NetType wanted, NetValue value) {
    NetType type = net_type_of(value);
    return type == wanted ||
           (wanted > NET_TOKEN && type != NET_NULL && net_assignable(wanted, type));
}

/* The size of a Boolean, a Char or a number. */
unsigned net_byte_size(NetType type);
/* Keeps the low bits, as an unchecked cast does. */
NetValue net_wrap(NetType type, uint64_t bits);

/* An integer's two's complement, at its own width. */
static inline uint64_t net_unsigned_bits(NetValue integer) {
    return (uint64_t)integer.integer & UINT64_MAX >> (64 - 8 * net_byte_size(integer.type));
}

typedef enum {
    NET_FULL_NAME,  /* System.Int32[] */
    NET_SHORT_NAME, /* Int32[] */
    NET_UDON_NAME,  /* SystemInt32Array */
} NetSpelling;

typedef struct {
    char text[64];
} NetTypeName;

NetTypeName net_type_name(NetType type, NetSpelling spelling);
/* NET_NULL if there is none. */
NetType net_type_named(Text name, NetSpelling spelling);
