/* Each operation finds its result exactly, in up to 256 bits, and `narrow` then rounds it once. */
#include "oracle/udon/net/decimal.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    __uint128_t high;
    __uint128_t low;
} Wide;

typedef struct {
    Wide magnitude;
    int scale;
    bool negative;
    bool has_more; /* there are digits past the last, and not all are zero */
} Exact;

static __uint128_t power_of_ten(int exponent) {
    __uint128_t power = 1;
    while (exponent-- > 0) {
        power *= 10;
    }
    return power;
}

/* Both factors fit 96 bits. */
static Wide product(__uint128_t left, __uint128_t right) {
    __uint128_t middle = (left >> 64) * (uint64_t)right + (right >> 64) * (uint64_t)left;
    __uint128_t low = (__uint128_t)(uint64_t)left * (uint64_t)right + (middle << 64);
    return (Wide){(left >> 64) * (right >> 64) + (middle >> 64) + (low < middle << 64), low};
}

static bool is_below(Wide left, Wide right) {
    return left.high != right.high ? left.high < right.high : left.low < right.low;
}

static bool fits(Wide magnitude) {
    return !magnitude.high && !(magnitude.low >> NET_DECIMAL_BITS);
}

static int drop_digit(Wide *wide) {
    __uint128_t upper = wide->high % 10 << 64 | wide->low >> 64;
    __uint128_t lower = upper % 10 << 64 | (uint64_t)wide->low;
    *wide = (Wide){wide->high / 10, upper / 10 << 64 | lower / 10};
    return (int)(lower % 10);
}

/* Returns false if the whole part does not fit. */
static bool narrow(Exact exact, NetDecimal *result) {
    Wide *magnitude = &exact.magnitude;
    for (; exact.scale < 0 && fits(*magnitude); exact.scale++) {
        magnitude->low *= 10;
    }
    while (exact.scale > NET_DECIMAL_MOST_SCALE || !fits(*magnitude)) {
        if (exact.scale-- <= 0) {
            return false;
        }
        int digit = drop_digit(magnitude);
        if (exact.scale <= NET_DECIMAL_MOST_SCALE && fits(*magnitude)) {
            magnitude->low += digit > 5 || (digit == 5 && (exact.has_more || magnitude->low % 2));
        }
        exact.has_more |= digit != 0;
    }
    *result = (NetDecimal){magnitude->low, exact.scale, exact.negative};
    return true;
}

static _Noreturn void throw_overflow(NetRuntime *runtime) {
    net_throw(runtime, "OverflowException", "the value does not fit a System.Decimal");
}

static NetDecimal narrow_or_throw(NetRuntime *runtime, Exact exact) {
    NetDecimal result;
    if (!narrow(exact, &result)) {
        throw_overflow(runtime);
    }
    return result;
}

/* Whether `narrow` will drop a digit, so that any more matter only as `has_more`. */
static bool has_digit_to_spare(const Exact *exact) {
    return !fits(exact->magnitude) || exact->scale > NET_DECIMAL_MOST_SCALE;
}

bool net_decimal_from_text(const char *text, NetDecimal *result) {
    enum { FAR_SCALE = 100 }; /* from here on, either way, a value is zero or too large */
    Exact exact = {.negative = *text == '-'};
    long scale = 0;
    bool is_fraction = false;
    for (text += *text == '-' || *text == '+'; isdigit((uint8_t)*text) || *text == '.'; text++) {
        if (*text == '.') {
            is_fraction = true;
        } else if (fits(exact.magnitude)) {
            exact.magnitude.low = exact.magnitude.low * 10 + (*text - '0');
            scale += is_fraction;
        } else {
            exact.has_more |= *text != '0';
            scale -= !is_fraction;
        }
    }
    double exponent = *text ? strtod(text + 1, NULL) : 0;
    exact.scale = (int)fmax(-FAR_SCALE, fmin((double)scale - exponent, FAR_SCALE));
    return narrow(exact, result);
}

static NetDecimal without_trailing_zeros(NetDecimal decimal) {
    for (; decimal.scale > 0 && decimal.magnitude % 10 == 0; decimal.scale--) {
        decimal.magnitude /= 10;
    }
    return decimal;
}

NetValue net_new_decimal(NetRuntime *runtime, NetDecimal decimal) {
    enum { OPERATION_COST = 512 };
    net_charge(runtime, OPERATION_COST);
    NetObject *object = net_new_units(runtime, sizeof decimal / sizeof(uint16_t));
    memcpy(object->items, &decimal, sizeof decimal);
    return net_reference(NET_DECIMAL, object);
}

NetDecimal net_decimal(NetValue value) {
    NetDecimal decimal = {0};
    if (value.object) {
        memcpy(&decimal, value.object->items, sizeof decimal);
    }
    return decimal;
}

NetDecimal net_as_decimal(NetRuntime *runtime, NetValue value) {
    if (value.type == NET_DECIMAL) {
        return net_decimal(value);
    }
    if (!net_is_real(value.type)) {
        bool negative = value.type != NET_UINT64 && value.integer < 0;
        uint64_t magnitude = negative ? -(uint64_t)value.integer : (uint64_t)value.integer;
        return (NetDecimal){magnitude, 0, negative};
    }
    char text[32];
    snprintf(text, sizeof text, "%.*e", value.type == NET_SINGLE ? 6 : 14, value.real);
    NetDecimal decimal;
    if (!isfinite(value.real) || !net_decimal_from_text(text, &decimal)) {
        throw_overflow(runtime);
    }
    return without_trailing_zeros(decimal);
}

double net_decimal_to_double(NetDecimal decimal) {
    double size = (double)decimal.magnitude / (double)power_of_ten(decimal.scale);
    return decimal.negative ? -size : size;
}

static Wide at_scale(NetDecimal decimal, int scale) {
    return product(decimal.magnitude, power_of_ten(scale - decimal.scale));
}

static Exact exact_sum(NetDecimal left, NetDecimal right) {
    int scale = left.scale > right.scale ? left.scale : right.scale;
    bool right_is_larger = is_below(at_scale(left, scale), at_scale(right, scale));
    Wide larger = at_scale(right_is_larger ? right : left, scale);
    Wide smaller = at_scale(right_is_larger ? left : right, scale);
    Wide sum = left.negative == right.negative
                   ? (Wide){larger.high + smaller.high + (larger.low + smaller.low < larger.low),
                            larger.low + smaller.low}
                   : (Wide){larger.high - smaller.high - (larger.low < smaller.low),
                            larger.low - smaller.low};
    return (Exact){sum, scale, right_is_larger ? right.negative : left.negative};
}

static NetDecimal negated(NetDecimal decimal) {
    decimal.negative = !decimal.negative;
    return decimal;
}

NetDecimal net_decimal_add(NetRuntime *runtime, NetDecimal left, NetDecimal right) {
    return narrow_or_throw(runtime, exact_sum(left, right));
}

NetDecimal net_decimal_subtract(NetRuntime *runtime, NetDecimal left, NetDecimal right) {
    return net_decimal_add(runtime, left, negated(right));
}

int net_decimal_compare(NetDecimal left, NetDecimal right) {
    Exact difference = exact_sum(left, negated(right));
    return !is_below((Wide){0}, difference.magnitude) ? 0 : difference.negative ? -1 : 1;
}

NetDecimal net_decimal_multiply(NetRuntime *runtime, NetDecimal left, NetDecimal right) {
    return narrow_or_throw(runtime,
                           (Exact){product(left.magnitude, right.magnitude),
                                   left.scale + right.scale, left.negative != right.negative});
}

static __uint128_t checked_divisor(NetRuntime *runtime, NetDecimal divisor) {
    if (divisor.magnitude == 0) {
        net_throw(runtime, "DivideByZeroException", "the divisor is zero");
    }
    return divisor.magnitude;
}

NetDecimal net_decimal_divide(NetRuntime *runtime, NetDecimal left, NetDecimal right) {
    __uint128_t divisor = checked_divisor(runtime, right);
    __uint128_t rest = left.magnitude % divisor;
    bool divides = rest == 0;
    Exact exact = {
        {0, left.magnitude / divisor}, left.scale - right.scale, left.negative != right.negative};
    for (; rest && !has_digit_to_spare(&exact); rest = rest * 10 % divisor) {
        exact.magnitude.low = exact.magnitude.low * 10 + rest * 10 / divisor;
        exact.scale++;
    }
    exact.has_more = rest != 0;
    NetDecimal quotient = narrow_or_throw(runtime, exact);
    return divides ? quotient : without_trailing_zeros(quotient);
}

NetDecimal net_decimal_remainder(NetRuntime *runtime, NetDecimal left, NetDecimal right) {
    checked_divisor(runtime, right);
    int scale = left.scale > right.scale ? left.scale : right.scale;
    Wide divisor = at_scale(right, scale);
    if (is_below(at_scale(left, scale), divisor)) {
        return left;
    }
    /* One of the two kept its scale, so the divisor fits. */
    for (left.magnitude %= divisor.low; left.scale < scale; left.scale++) {
        left.magnitude = left.magnitude * 10 % divisor.low;
    }
    return left;
}

NetDecimal net_decimal_round(NetDecimal decimal, int scale, NetRounding rounding) {
    if (scale >= decimal.scale) {
        return decimal;
    }
    __uint128_t unit = power_of_ten(decimal.scale - scale);
    __uint128_t kept = decimal.magnitude / unit;
    __uint128_t dropped = decimal.magnitude % unit;
    const bool grows[] = {
        [NET_ROUND_TO_EVEN] = 2 * dropped + kept % 2 > unit,
        [NET_ROUND_AWAY] = 2 * dropped >= unit,
        [NET_ROUND_TO_ZERO] = false,
        [NET_ROUND_DOWN] = dropped && decimal.negative,
        [NET_ROUND_UP] = dropped && !decimal.negative,
    };
    return (NetDecimal){kept + grows[rounding], scale, decimal.negative};
}
