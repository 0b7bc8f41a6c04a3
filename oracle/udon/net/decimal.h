/* System.Decimal: a magnitude of 96 bits over a power of ten. A result that needs more digits is
 * rounded to even, and one that is too large throws OverflowException. */
#pragma once

#include "oracle/udon/net/runtime.h"

enum { NET_DECIMAL_BITS = 96, NET_DECIMAL_MOST_SCALE = 28 };

typedef struct {
    __uint128_t magnitude;
    int scale; /* the digits after the point; 1.50 keeps its two */
    bool negative;
} NetDecimal;

typedef enum {
    NET_ROUND_TO_EVEN, /* the first two follow MidpointRounding */
    NET_ROUND_AWAY,
    NET_ROUND_TO_ZERO,
    NET_ROUND_DOWN,
    NET_ROUND_UP,
} NetRounding;

NetValue net_new_decimal(NetRuntime *runtime, NetDecimal decimal);
/* Of a Decimal, a Boolean, a Char or a number. A Single keeps 7 digits, and a Double 15. */
NetDecimal net_as_decimal(NetRuntime *runtime, NetValue value);
/* Reads an optional sign, digits, point and exponent. Returns false if the value is too large. */
bool net_decimal_from_text(const char *text, NetDecimal *result);
/* Of a value that is a Decimal. */
NetDecimal net_decimal(NetValue value);
double net_decimal_to_double(NetDecimal decimal);

NetDecimal net_decimal_add(NetRuntime *runtime, NetDecimal left, NetDecimal right);
NetDecimal net_decimal_subtract(NetRuntime *runtime, NetDecimal left, NetDecimal right);
NetDecimal net_decimal_multiply(NetRuntime *runtime, NetDecimal left, NetDecimal right);
NetDecimal net_decimal_divide(NetRuntime *runtime, NetDecimal left, NetDecimal right);
NetDecimal net_decimal_remainder(NetRuntime *runtime, NetDecimal left, NetDecimal right);
/* Never adds digits. */
NetDecimal net_decimal_round(NetDecimal decimal, int scale, NetRounding rounding);
int net_decimal_compare(NetDecimal left, NetDecimal right);
