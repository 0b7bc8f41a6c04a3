/* The shortest text of a Float. A value with few digits is found with Float arithmetic. Any other
 * goes through Steele and White's exact method: digits are made until they fall inside the interval
 * that reads back as the value. Of two texts that are equally close, the even one is taken. */
#include "compiler/runtime/float_text.h"

#include <math.h>

enum { MOST_DIGITS = 17, MOST_LIMBS = 40, FRACTION_BITS = 52, LEAST_EXPONENT = -1074 };

/* The value is 0.DIGITS times ten to the `point`. */
typedef struct {
    char digits[MOST_DIGITS];
    int count;
    int point;
} Decimal;

/* A natural number with no leading zero limb, least significant first. */
typedef struct {
    uint32_t limbs[MOST_LIMBS];
    int count;
} Natural;

static void natural_push_carry(Natural *number, uint64_t carry) {
    for (; carry; carry >>= 32) {
        number->limbs[number->count++] = (uint32_t)carry;
    }
}

static void natural_multiply(Natural *number, uint32_t factor) {
    uint64_t carry = 0;
    for (int index = 0; index < number->count; index++) {
        carry += (uint64_t)number->limbs[index] * factor;
        number->limbs[index] = (uint32_t)carry;
        carry >>= 32;
    }
    natural_push_carry(number, carry);
}

/* `value` times two to the `twos` times ten to the `tens`. A negative power counts as 0. */
static void natural_set(Natural *number, uint64_t value, int twos, int tens) {
    number->count = 0;
    natural_push_carry(number, value);
    for (; twos > 0; twos -= 31) {
        natural_multiply(number, 1U << (twos < 31 ? twos : 31));
    }
    for (; tens > 0; tens -= tens < 9 ? 1 : 9) {
        natural_multiply(number, tens < 9 ? 10 : 1000000000);
    }
}

static uint32_t natural_limb(const Natural *number, int index) {
    return index < number->count ? number->limbs[index] : 0;
}

static int natural_compare(const Natural *left, const Natural *right) {
    for (int index = left->count > right->count ? left->count : right->count; index-- > 0;) {
        if (natural_limb(left, index) != natural_limb(right, index)) {
            return natural_limb(left, index) > natural_limb(right, index) ? 1 : -1;
        }
    }
    return 0;
}

static int natural_compare_sum(const Natural *left, const Natural *addend, const Natural *right) {
    Natural sum;
    uint64_t carry = 0;
    for (sum.count = 0; sum.count < left->count || sum.count < addend->count; sum.count++) {
        carry += (uint64_t)natural_limb(left, sum.count) + natural_limb(addend, sum.count);
        sum.limbs[sum.count] = (uint32_t)carry;
        carry >>= 32;
    }
    natural_push_carry(&sum, carry);
    return natural_compare(&sum, right);
}

static void natural_subtract(Natural *number, const Natural *smaller) {
    uint64_t borrow = 0;
    for (int index = 0; index < number->count; index++) {
        uint64_t difference = number->limbs[index] - borrow - natural_limb(smaller, index);
        number->limbs[index] = (uint32_t)difference;
        borrow = difference >> 63;
    }
    while (number->count && !number->limbs[number->count - 1]) {
        number->count--;
    }
}

/* What is left of the value, and the room below and above it, all over `scale`. */
typedef struct {
    Natural rest;
    Natural below;
    Natural above;
    Natural scale;
    int inclusive; /* 1 when the ends of the interval read back as the value too */
} Interval;

static bool may_round_down(const Interval *interval) {
    return natural_compare(&interval->rest, &interval->below) < interval->inclusive;
}

static bool may_round_up(const Interval *interval) {
    return natural_compare_sum(&interval->rest, &interval->above, &interval->scale) >
           -interval->inclusive;
}

/* Scales the interval to just under 1, and returns the power of ten that took. */
static int interval_around(double value, Interval *interval) {
    int magnitude;
    frexp(value, &magnitude);
    int exponent = magnitude - FRACTION_BITS - 1;
    exponent = exponent < LEAST_EXPONENT ? LEAST_EXPONENT : exponent;
    uint64_t significand = (uint64_t)ldexp(value, -exponent);
    /* Below a power of two, Floats are twice as dense. */
    bool is_lopsided = significand == UINT64_C(1) << FRACTION_BITS && exponent > LEAST_EXPONENT;
    int point = (int)floor((magnitude - 1) * (M_LN2 / M_LN10));

    natural_set(&interval->rest, significand * 4, exponent, -point);
    natural_set(&interval->below, is_lopsided ? 1 : 2, exponent, -point);
    natural_set(&interval->above, 2, exponent, -point);
    natural_set(&interval->scale, 4, -exponent, point);
    interval->inclusive = significand % 2 == 0;
    for (; may_round_up(interval); point++) {
        natural_multiply(&interval->scale, 10);
    }
    return point;
}

static Decimal exact_digits(double value) {
    Interval interval;
    Decimal decimal = {.point = interval_around(value, &interval)};
    for (bool down = false, up = false; !down && !up;) {
        natural_multiply(&interval.rest, 10);
        natural_multiply(&interval.below, 10);
        natural_multiply(&interval.above, 10);
        int digit = 0;
        for (; natural_compare(&interval.rest, &interval.scale) >= 0; digit++) {
            natural_subtract(&interval.rest, &interval.scale);
        }
        down = may_round_down(&interval);
        up = may_round_up(&interval);
        if (up && down) {
            int past_half = natural_compare_sum(&interval.rest, &interval.rest, &interval.scale);
            up = past_half > 0 || (past_half == 0 && digit % 2);
        }
        decimal.digits[decimal.count++] = (char)('0' + digit + up);
    }
    return decimal;
}

/* No two decimals of 15 digits read as one Float, so the first that divides back is the answer. */
static bool few_digits(double value, Decimal *decimal) {
    double power = 1;
    for (int places = 0; places <= 22 && value * power < 1e15; places++) {
        uint64_t scaled = (uint64_t)(value * power + 0.5);
        if ((double)scaled / power == value) {
            decimal->count = 1;
            for (uint64_t rest = scaled / 10; rest; rest /= 10) {
                decimal->count++;
            }
            for (int index = decimal->count; index-- > 0; scaled /= 10) {
                decimal->digits[index] = (char)('0' + scaled % 10);
            }
            decimal->point = decimal->count - places;
            return true;
        }
        power *= 10;
    }
    return false;
}

static void append_decimal(Buffer *buffer, const Decimal *decimal) {
    Text digits = {decimal->digits, (size_t)decimal->count};
    if (decimal->point <= 0) {
        buffer_append(buffer, TEXT("0."));
        buffer_append_repeated(buffer, '0', (size_t)-decimal->point);
        buffer_append(buffer, digits);
    } else if (decimal->point >= decimal->count) {
        buffer_append(buffer, digits);
        buffer_append_repeated(buffer, '0', (size_t)decimal->point - digits.length);
    } else {
        buffer_append(buffer, text_slice(digits, 0, (size_t)decimal->point));
        buffer_append_byte(buffer, '.');
        buffer_append(buffer, text_slice(digits, (size_t)decimal->point, digits.length));
    }
}

void buffer_append_float(Buffer *buffer, double value) {
    if (isnan(value)) {
        buffer_append(buffer, TEXT("NaN"));
        return;
    }
    if (signbit(value)) {
        buffer_append_byte(buffer, '-');
    }
    if (isinf(value)) {
        buffer_append(buffer, TEXT("inf"));
        return;
    }
    Decimal decimal;
    if (!few_digits(fabs(value), &decimal)) {
        decimal = exact_digits(fabs(value));
    }
    append_decimal(buffer, &decimal);
}
