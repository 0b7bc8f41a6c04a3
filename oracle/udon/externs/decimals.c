/* What Decimal does not share with the other numbers, and Math's methods for it. */
#include "oracle/udon/externs/families.h"
#include "oracle/udon/net/decimal.h"

enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER };

/* With one operand, the second is 1. */
static NetValue arithmetic(NetCall *call) {
    static NetDecimal (*const operations[])(NetRuntime *, NetDecimal, NetDecimal) = {
        net_decimal_add, net_decimal_subtract, net_decimal_multiply, net_decimal_divide,
        net_decimal_remainder};
    NetDecimal right = call->target->input_count > 1 ? net_decimal(call->in[1]) : (NetDecimal){1};
    return net_new_decimal(call->runtime, operations[call->target->variant](
                                              call->runtime, net_decimal(call->in[0]), right));
}

enum { NEGATE, ABSOLUTE };

static NetValue change_sign(NetCall *call) {
    NetDecimal decimal = net_decimal(call->in[0]);
    decimal.negative = call->target->variant == NEGATE && !decimal.negative;
    return net_new_decimal(call->runtime, decimal);
}

static NetValue round_to_scale(NetCall *call) {
    int64_t scale = net_option(call, 1, NET_INT32, 0);
    net_checked_range(call, scale, 0, NET_DECIMAL_MOST_SCALE);
    NetRounding rounding =
        net_option(call, 1, NET_MIDPOINT, 0) ? NET_ROUND_AWAY : call->target->variant;
    return net_new_decimal(call->runtime,
                           net_decimal_round(net_decimal(call->in[0]), (int)scale, rounding));
}

/* The variant is whether it is Max. */
static NetValue extreme(NetCall *call) {
    bool left_is_less = net_compare(call->runtime, call->in[0], call->in[1]) < 0;
    return call->in[left_is_less == call->target->variant];
}

static NetValue create(NetCall *call) {
    return net_new_decimal(call->runtime, net_as_decimal(call->runtime, call->in[0]));
}

/* Unlike Convert, a cast drops the fraction. */
static NetValue cast(NetCall *call) {
    NetType type = call->target->result;
    NetValue value = call->in[0];
    if (!net_is_real(type)) {
        value = net_new_decimal(call->runtime,
                                net_decimal_round(net_decimal(value), 0, NET_ROUND_TO_ZERO));
    }
    value = net_convert(call->runtime, value, type == NET_CHAR ? NET_UINT16 : type);
    value.type = type;
    return value;
}

/* Three words from the lowest, a sign and a scale: how C# writes a literal. */
static NetValue create_from_parts(NetCall *call) {
    int64_t scale = net_checked_range(call, call->in[4].integer, 0, NET_DECIMAL_MOST_SCALE).start;
    NetDecimal decimal = {0, (int)scale, call->in[3].integer != 0};
    for (int word = 3; word-- > 0;) {
        decimal.magnitude = decimal.magnitude << 32 | (uint32_t)call->in[word].integer;
    }
    return net_new_decimal(call->runtime, decimal);
}

enum { ZERO, ONE, MINUS_ONE, LEAST, MOST };

static NetValue constant(NetCall *call) {
    const __uint128_t most = ((__uint128_t)1 << NET_DECIMAL_BITS) - 1;
    const NetDecimal values[] = {{0}, {1}, {1, 0, true}, {most, 0, true}, {most}};
    return net_new_decimal(call->runtime, values[call->target->variant]);
}

const NetRow net_decimal_rows[] = {
    {"static T op_Addition(T, T)", arithmetic, ADD},
    {"static T op_Subtraction(T, T)", arithmetic, SUBTRACT},
    {"static T op_Multiply(T, T)", arithmetic, MULTIPLY},
    {"static T op_Division(T, T)", arithmetic, DIVIDE},
    {"static T op_Modulus(T, T)", arithmetic, REMAINDER},
    {"static T op_Increment(T)", arithmetic, ADD},
    {"static T op_Decrement(T)", arithmetic, SUBTRACT},
    {"static T op_UnaryNegation(T)", change_sign, NEGATE},
    {"static T op_UnaryPlus(T)", create},
    {"static T Add(T, T)", arithmetic, ADD},
    {"static T Subtract(T, T)", arithmetic, SUBTRACT},
    {"static T Multiply(T, T)", arithmetic, MULTIPLY},
    {"static T Divide(T, T)", arithmetic, DIVIDE},
    {"static T Remainder(T, T)", arithmetic, REMAINDER},
    {"static T Negate(T)", change_sign, NEGATE},
    {"static Int32 Compare(T, T)", net_compare_extern},
    {"static Boolean Equals(T, T)", net_equals_extern},
    {"static T ctor(N)", create, 0, FROM_TO(INT32, DOUBLE)},
    {"static T ctor(Int32, Int32, Int32, Boolean, Byte)", create_from_parts},
    {"static T op_Implicit(N)", create, 0, FROM_TO(CHAR, UINT64)},
    {"static T op_Explicit(N)", create, 0, REALS},
    {"static N op_Explicit(T)", cast, 0, FROM_TO(CHAR, DOUBLE)},
    {"static SByte ToSByte(T)", cast},
    {"static Byte ToByte(T)", cast},
    {"static Int16 ToInt16(T)", cast},
    {"static UInt16 ToUInt16(T)", cast},
    {"static Int32 ToInt32(T)", cast},
    {"static UInt32 ToUInt32(T)", cast},
    {"static Int64 ToInt64(T)", cast},
    {"static UInt64 ToUInt64(T)", cast},
    {"static Single ToSingle(T)", cast},
    {"static Double ToDouble(T)", cast},
    {"static T get_Zero()", constant, ZERO},
    {"static T get_One()", constant, ONE},
    {"static T get_MinusOne()", constant, MINUS_ONE},
    {"static T get_MinValue()", constant, LEAST},
    {"static T get_MaxValue()", constant, MOST},
    {NULL},
};

const NetRow net_decimal_math_rows[] = {
    {"static Decimal Round(Decimal, Int32?, MidpointRounding?)", round_to_scale, NET_ROUND_TO_EVEN},
    {"static Decimal Round(Decimal, MidpointRounding)", round_to_scale, NET_ROUND_TO_EVEN},
    {"static Decimal Truncate(Decimal)", round_to_scale, NET_ROUND_TO_ZERO},
    {"static Decimal Floor(Decimal)", round_to_scale, NET_ROUND_DOWN},
    {"static Decimal Ceiling(Decimal)", round_to_scale, NET_ROUND_UP},
    {"static Decimal Abs(Decimal)", change_sign, ABSOLUTE, ONLY(MATH)},
    {"static Decimal Min(Decimal, Decimal)", extreme, false, ONLY(MATH)},
    {"static Decimal Max(Decimal, Decimal)", extreme, true, ONLY(MATH)},
    {NULL},
};
