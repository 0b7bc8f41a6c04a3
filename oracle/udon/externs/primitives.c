/* The operators and methods of Boolean, Char and the numeric types. */
#include <float.h>
#include <math.h>

#include "compiler/support/operator.h"
#include "oracle/udon/externs/families.h"

static NetValue real_arithmetic(Operator operation, NetValue left, double right) {
    double result = operation == OPERATOR_ADD        ? left.real + right
                    : operation == OPERATOR_SUBTRACT ? left.real - right
                    : operation == OPERATOR_MULTIPLY ? left.real * right
                    : operation == OPERATOR_DIVIDE   ? left.real / right
                                                     : fmod(left.real, right);
    return net_real(left.type, result);
}

NetValue net_divide(NetRuntime *runtime, NetType type, int64_t left, int64_t right) {
    if (right == 0) {
        net_throw(runtime, "DivideByZeroException", "the divisor is zero");
    }
    if (type == NET_UINT64) {
        return net_wrap(type, (uint64_t)left / (uint64_t)right);
    }
    if (right == -1 && left == (type == NET_INT32 ? INT32_MIN : INT64_MIN)) {
        net_throw(runtime, "OverflowException", "the least value is divided by -1");
    }
    return net_wrap(type, left / right);
}

static uint64_t integer_arithmetic(NetCall *call, uint64_t left, uint64_t right) {
    NetType type = call->target->result;
    uint64_t shift = right & (8 * net_byte_size(type) - 1);
    switch ((Operator)call->target->variant) {
    case OPERATOR_ADD:
        return left + right;
    case OPERATOR_SUBTRACT:
        return left - right;
    case OPERATOR_MULTIPLY:
        return left * right;
    case OPERATOR_DIVIDE:
        return net_divide(call->runtime, type, (int64_t)left, (int64_t)right).integer;
    case OPERATOR_REMAINDER:
        return left -
               right * net_divide(call->runtime, type, (int64_t)left, (int64_t)right).integer;
    case OPERATOR_BIT_AND:
        return left & right;
    case OPERATOR_BIT_OR:
        return left | right;
    case OPERATOR_BIT_XOR:
        return left ^ right;
    case OPERATOR_SHIFT_LEFT:
        return left << shift;
    default:
        return type == NET_UINT64 ? left >> shift : (uint64_t)((int64_t)left >> shift);
    }
}

static NetValue arithmetic(NetCall *call) {
    return net_is_real(call->target->result)
               ? real_arithmetic(call->target->variant, call->in[0], call->in[1].real)
               : net_wrap(call->target->result,
                          integer_arithmetic(call, call->in[0].integer, call->in[1].integer));
}

/* A comparison's variant is the set of outcomes for which it holds. */
enum { BELOW = 1, EQUAL = 2, ABOVE = 4, UNORDERED = 8 };

static NetValue comparison(NetCall *call) {
    NetValue left = call->in[0];
    NetValue right = call->in[1];
    int64_t order = net_compare(call->runtime, left, right);
    int outcome = net_is_real(left.type) && isunordered(left.real, right.real) ? UNORDERED
                  : order < 0                                                  ? BELOW
                  : order > 0                                                  ? ABOVE
                                                                               : EQUAL;
    return net_boolean(call->target->variant & outcome);
}

static NetValue negate(NetCall *call) {
    NetValue value = call->in[0];
    if (value.type == NET_BOOLEAN) {
        return net_boolean(!value.integer);
    }
    return net_is_real(value.type) ? net_real(value.type, -value.real)
                                   : net_wrap(call->target->result, -(uint64_t)value.integer);
}

enum { LEAST, MOST, EPSILON, NOT_A_NUMBER, POSITIVE_INFINITY, NEGATIVE_INFINITY, ANY_INFINITY };

static NetValue constant(NetCall *call) {
    /* .NET's NaN has its sign bit set. */
    static const double singles[] = {-FLT_MAX, FLT_MAX, FLT_TRUE_MIN, -NAN, INFINITY, -INFINITY};
    static const double doubles[] = {-DBL_MAX, DBL_MAX, DBL_TRUE_MIN, -NAN, INFINITY, -INFINITY};
    NetType type = call->target->result;
    if (net_is_real(type)) {
        return net_real(type, (type == NET_SINGLE ? singles : doubles)[call->target->variant]);
    }
    NetValue sign_bit = net_wrap(type, (uint64_t)1 << (8 * net_byte_size(type) - 1));
    uint64_t least = type != NET_UINT64 && sign_bit.integer < 0 ? sign_bit.integer : 0;
    return net_wrap(type, call->target->variant == LEAST ? least : ~least);
}

static NetValue classify(NetCall *call) {
    double real = call->in[0].real;
    int wanted = call->target->variant;
    return net_boolean(wanted == NOT_A_NUMBER
                           ? isnan(real)
                           : isinf(real) &&
                                 wanted != (real < 0 ? POSITIVE_INFINITY : NEGATIVE_INFINITY));
}

NetValue net_parse_or_throw(NetRuntime *runtime, NetValue string, NetType type, int64_t styles) {
    NetValue result;
    const char *exception = net_parse(runtime, string, type, styles, &result);
    if (exception) {
        net_throw(runtime, exception, "the string is not a %s",
                  net_type_name(type, NET_FULL_NAME).text);
    }
    return result;
}

static NetValue parse(NetCall *call) {
    return net_parse_or_throw(call->runtime, call->in[0], call->target->result,
                              net_option(call, 1, NET_NUMBER_STYLES, NET_STYLE_DEFAULT));
}

static NetValue try_parse(NetCall *call) {
    NetValue *out = &call->in[call->target->out_parameter];
    NetValue result;
    bool parsed = !net_parse(call->runtime, call->in[0], out->type,
                             net_option(call, 1, NET_NUMBER_STYLES, NET_STYLE_DEFAULT), &result);
    *out = parsed ? result : *out;
    return net_boolean(parsed);
}

static NetValue boolean_name(NetCall *call) {
    net_append_value(call->runtime, net_boolean(call->target->variant), NET_NO_TEXT);
    return net_take_string(call->runtime);
}

/* As Mono has it: the two halves of a wide value are folded, and a narrow one is repeated. */
static NetValue hash_code(NetCall *call) {
    NetValue value = call->in[0];
    uint64_t bits = net_bits_of(value);
    switch (value.type) {
    case NET_SBYTE:
        return net_wrap(NET_INT32, bits ^ bits << 8);
    case NET_CHAR:
    case NET_INT16:
        return net_wrap(NET_INT32, (uint16_t)bits | bits << 16);
    default:
        return net_wrap(NET_INT32, net_byte_size(value.type) == 8 ? bits ^ bits >> 32 : bits);
    }
}

#define COUNTABLE (INTEGERS | ONLY(CHAR))
#define ORDERED (NUMBERS | ONLY(CHAR))
#define COMPARABLE (ORDERED | ONLY(DECIMAL))
#define FORMATTED (NUMBERS | ONLY(DECIMAL))
#define WIDE FROM_TO(INT32, UINT64)

const NetRow net_primitive_rows[] = {
    {"static P op_Addition(T, T)", arithmetic, OPERATOR_ADD, ORDERED},
    {"static P op_Subtraction(T, T)", arithmetic, OPERATOR_SUBTRACT, ORDERED},
    {"static P op_Multiplication(T, T)", arithmetic, OPERATOR_MULTIPLY, ORDERED},
    {"static P op_Division(T, T)", arithmetic, OPERATOR_DIVIDE, ORDERED},
    {"static P op_Remainder(T, T)", arithmetic, OPERATOR_REMAINDER, REALS | ONLY(INT32)},
    {"static P op_LogicalAnd(T, T)", arithmetic, OPERATOR_BIT_AND, COUNTABLE},
    {"static P op_LogicalOr(T, T)", arithmetic, OPERATOR_BIT_OR, COUNTABLE},
    {"static P op_LogicalXor(T, T)", arithmetic, OPERATOR_BIT_XOR, COUNTABLE},
    {"static P op_LeftShift(T, T)", arithmetic, OPERATOR_SHIFT_LEFT, COUNTABLE & ~WIDE},
    {"static P op_RightShift(T, T)", arithmetic, OPERATOR_SHIFT_RIGHT, COUNTABLE & ~WIDE},
    {"static T op_LeftShift(T, Int32)", arithmetic, OPERATOR_SHIFT_LEFT, WIDE},
    {"static T op_RightShift(T, Int32)", arithmetic, OPERATOR_SHIFT_RIGHT, WIDE},
    {"static P op_UnaryMinus(T)", negate, 0, ORDERED & ~(ONLY(UINT32) | ONLY(UINT64))},
    {"static Int64 op_UnaryMinus(T)", negate, 0, ONLY(UINT32)},
    {"static T op_UnaryNegation(T)", negate, 0, ONLY(BOOLEAN)},
    {"static T op_LogicalAnd(T, T)", arithmetic, OPERATOR_BIT_AND, ONLY(BOOLEAN)},
    {"static T op_LogicalOr(T, T)", arithmetic, OPERATOR_BIT_OR, ONLY(BOOLEAN)},
    {"static T op_LogicalXor(T, T)", arithmetic, OPERATOR_BIT_XOR, ONLY(BOOLEAN)},
    {"static T op_ConditionalAnd(T, T)", arithmetic, OPERATOR_BIT_AND, ONLY(BOOLEAN)},
    {"static T op_ConditionalOr(T, T)", arithmetic, OPERATOR_BIT_OR, ONLY(BOOLEAN)},
    {"static T op_ConditionalXor(T, T)", arithmetic, OPERATOR_BIT_XOR, ONLY(BOOLEAN)},
    {"static Boolean op_Equality(T, T)", comparison, EQUAL},
    {"static Boolean op_Inequality(T, T)", comparison, ~EQUAL},
    {"static Boolean op_LessThan(T, T)", comparison, BELOW, COMPARABLE},
    {"static Boolean op_LessThanOrEqual(T, T)", comparison, BELOW | EQUAL, COMPARABLE},
    {"static Boolean op_GreaterThan(T, T)", comparison, ABOVE, COMPARABLE},
    {"static Boolean op_GreaterThanOrEqual(T, T)", comparison, ABOVE | EQUAL, COMPARABLE},
    {"Boolean Equals(T)", net_equals_extern},
    {"Int32 GetHashCode()", hash_code, 0, PRIMITIVES},
    {"Int32 CompareTo(T)", net_compare_extern},
    {"Int32 CompareTo(Object)", net_compare_extern},
    {"static T get_MinValue()", constant, LEAST, ORDERED},
    {"static T get_MaxValue()", constant, MOST, ORDERED},
    {"static T get_Epsilon()", constant, EPSILON, REALS},
    {"static T get_NaN()", constant, NOT_A_NUMBER, REALS},
    {"static T get_PositiveInfinity()", constant, POSITIVE_INFINITY, REALS},
    {"static T get_NegativeInfinity()", constant, NEGATIVE_INFINITY, REALS},
    {"static String get_FalseString()", boolean_name, false, ONLY(BOOLEAN)},
    {"static String get_TrueString()", boolean_name, true, ONLY(BOOLEAN)},
    {"static Boolean IsNaN(T)", classify, NOT_A_NUMBER, REALS},
    {"static Boolean IsInfinity(T)", classify, ANY_INFINITY, REALS},
    {"static Boolean IsPositiveInfinity(T)", classify, POSITIVE_INFINITY, REALS},
    {"static Boolean IsNegativeInfinity(T)", classify, NEGATIVE_INFINITY, REALS},
    {"String ToString(IFormatProvider)", net_to_string},
    {"String ToString(String, IFormatProvider?)", net_to_string, 0, FORMATTED},
    {"static T Parse(String)", parse},
    {"static T Parse(String, IFormatProvider)", parse, 0, FORMATTED},
    {"static T Parse(String, NumberStyles, IFormatProvider?)", parse, 0, FORMATTED},
    {"static Boolean TryParse(String, T&)", try_parse},
    {"static Boolean TryParse(String, NumberStyles, IFormatProvider, T&)", try_parse, 0, FORMATTED},
    {NULL},
};
