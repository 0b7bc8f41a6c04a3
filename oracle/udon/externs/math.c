/* System.Math and UnityEngine.Mathf. Mathf works through Math and rounds the result to Single. */
#include <float.h>
#include <math.h>

#include "oracle/udon/externs/families.h"

// clang-format off
#define UNARY_FUNCTIONS(X)                                                                         \
    X(acos) X(asin) X(atan) X(ceil) X(cos) X(cosh) X(exp) X(floor) X(log) X(log10) X(nearbyint)    \
    X(sin) X(sinh) X(sqrt) X(tan) X(tanh) X(trunc)
// clang-format on
#define AS_ENUMERATOR(function) USE_##function,
enum { UNARY_FUNCTIONS(AS_ENUMERATOR) };

static NetValue unary(NetCall *call) {
#define AS_POINTER(function) function,
    static double (*const functions[])(double) = {UNARY_FUNCTIONS(AS_POINTER)};
    double result = functions[call->target->variant](call->in[0].real);
    if (call->target->result == NET_INT32) {
        /* An unchecked cast, as x86-64 does it. */
        return net_int32(result > INT32_MIN && result <= INT32_MAX ? (int32_t)result : INT32_MIN);
    }
    return net_real(call->target->result, result);
}

enum { POWER, ARC_TANGENT, LOGARITHM, IEEE_REMAINDER };

static double logarithm(double value, double base) {
    return base == 1 || (value != 1 && (base == 0 || base == INFINITY)) ? NAN
                                                                        : log(value) / log(base);
}

static double power(double base, double exponent) {
    return isnan(base) || isnan(exponent) || (base == -1 && isinf(exponent)) ? NAN
                                                                             : pow(base, exponent);
}

static NetValue binary(NetCall *call) {
    static double (*const functions[])(double, double) = {power, atan2, logarithm, remainder};
    return net_real(call->target->result,
                    functions[call->target->variant](call->in[0].real, call->in[1].real));
}

static NetValue absolute(NetCall *call) {
    NetValue value = call->in[0];
    if (net_is_real(value.type)) {
        return net_real(value.type, fabs(value.real));
    }
    return value.integer < 0
               ? net_convert(call->runtime, net_wrap(NET_UINT64, -(uint64_t)value.integer),
                             value.type)
               : value;
}

static NetValue sign(NetCall *call) {
    double value = net_as_double(call->in[0]);
    if (isnan(value)) {
        net_throw(call->runtime, "ArithmeticException", "NaN has no sign");
    }
    return net_int32((value > 0) - (value < 0));
}

enum { MINIMUM = -1, MAXIMUM = 1 };

/* Mathf's `left > right ? left : right`, or the same with `<`. */
static NetValue pick(const NetCall *call, NetValue left, NetValue right) {
    bool unordered = net_is_real(left.type) && isunordered(left.real, right.real);
    return !unordered && net_compare(call->runtime, left, right) * call->target->variant > 0
               ? left
               : right;
}

static NetValue extreme(NetCall *call) {
    return pick(call, call->in[0], call->in[1]);
}

static NetValue extreme_or_nan(NetCall *call) {
    return net_is_real(call->in[0].type) && isnan(call->in[0].real) ? call->in[0] : extreme(call);
}

static NetValue extreme_of_array(NetCall *call) {
    const NetObject *array = net_required(call, 0).object;
    NetValue best = array->length ? array->items[0] : net_default(call->target->result);
    net_charge_values(call->runtime, array->length);
    for (int32_t index = 1; index < array->length; index++) {
        best = pick(call, array->items[index], best);
    }
    return best;
}

static NetValue round_to_digits(NetCall *call) {
    double scale =
        pow(10, (double)net_checked_range(call, net_option(call, 1, NET_INT32, 0), 0, 15).start);
    double scaled = call->in[0].real * scale;
    if (fabs(call->in[0].real) >= 1e16) {
        return call->in[0];
    }
    return net_real(NET_DOUBLE,
                    (net_option(call, 1, NET_MIDPOINT, 0) ? round(scaled) : nearbyint(scaled)) /
                        scale);
}

static NetValue divide_with_remainder(NetCall *call) {
    int64_t left = call->in[0].integer;
    int64_t right = call->in[1].integer;
    NetValue quotient = net_divide(call->runtime, call->target->result, left, right);
    call->in[2].integer = left - quotient.integer * right;
    return quotient;
}

static NetValue multiply_wide(NetCall *call) {
    return net_integer(NET_INT64, call->in[0].integer * call->in[1].integer);
}

enum { PI, EULER, DEGREE, RADIAN, EPSILON, POSITIVE_INFINITY, NEGATIVE_INFINITY };

static NetValue constant(NetCall *call) {
    static const double values[] = {
        M_PI, M_E, (float)M_PI / 180, 1 / ((float)M_PI / 180), FLT_TRUE_MIN, INFINITY, -INFINITY};
    return net_real(call->target->result, values[call->target->variant]);
}

#define SIGNED (REALS | ONLY(SBYTE) | ONLY(INT16) | ONLY(INT32) | ONLY(INT64))
#define COMMON_ROWS(Real)                                                                          \
    {"static " Real " Acos(" Real ")", unary, USE_acos},                                           \
        {"static " Real " Asin(" Real ")", unary, USE_asin},                                       \
        {"static " Real " Atan(" Real ")", unary, USE_atan},                                       \
        {"static " Real " Cos(" Real ")", unary, USE_cos},                                         \
        {"static " Real " Exp(" Real ")", unary, USE_exp},                                         \
        {"static " Real " Floor(" Real ")", unary, USE_floor},                                     \
        {"static " Real " Log(" Real ")", unary, USE_log},                                         \
        {"static " Real " Log10(" Real ")", unary, USE_log10},                                     \
        {"static " Real " Round(" Real ")", unary, USE_nearbyint},                                 \
        {"static " Real " Sin(" Real ")", unary, USE_sin},                                         \
        {"static " Real " Sqrt(" Real ")", unary, USE_sqrt},                                       \
        {"static " Real " Tan(" Real ")", unary, USE_tan},                                         \
        {"static " Real " Pow(" Real ", " Real ")", binary, POWER},                                \
        {"static " Real " Atan2(" Real ", " Real ")", binary, ARC_TANGENT},                        \
        {"static " Real " Log(" Real ", " Real ")", binary, LOGARITHM}, {                          \
        "static " Real " get_PI()", constant, PI                                                   \
    }

const NetRow net_math_rows[] = {
    COMMON_ROWS("Double"),
    {"static Double Ceiling(Double)", unary, USE_ceil},
    {"static Double Truncate(Double)", unary, USE_trunc},
    {"static Double Cosh(Double)", unary, USE_cosh},
    {"static Double Sinh(Double)", unary, USE_sinh},
    {"static Double Tanh(Double)", unary, USE_tanh},
    {"static Double IEEERemainder(Double, Double)", binary, IEEE_REMAINDER},
    {"static Double Round(Double, Int32, MidpointRounding?)", round_to_digits},
    {"static Double Round(Double, MidpointRounding)", round_to_digits},
    {"static N Abs(N)", absolute, 0, SIGNED},
    {"static Int32 Sign(N)", sign, 0, SIGNED | ONLY(DECIMAL)},
    {"static N Min(N, N)", extreme_or_nan, MINIMUM, NUMBERS},
    {"static N Max(N, N)", extreme_or_nan, MAXIMUM, NUMBERS},
    {"static N DivRem(N, N, N&)", divide_with_remainder, 0, ONLY(INT32) | ONLY(INT64)},
    {"static Int64 BigMul(Int32, Int32)", multiply_wide},
    {"static Double get_E()", constant, EULER},
    {NULL},
};

static NetValue clamp(NetCall *call) {
    double value = net_as_double(call->in[0]);
    return call->in[value < net_as_double(call->in[1])   ? 1
                    : value > net_as_double(call->in[2]) ? 2
                                                         : 0];
}

static float clamp_to(float value, float most) {
    return value < 0 ? 0 : value > most ? most : value;
}

static float repeat(float value, float length) {
    return clamp_to(value - floorf(value / length) * length, length);
}

static float delta_angle(float from, float to) {
    float delta = repeat(to - from, 360);
    return delta > 180 ? delta - 360 : delta;
}

static float smooth_step(float from, float to, float part) {
    part = -2 * part * part * part + 3 * part * part;
    return to * part + from * (1 - part);
}

static float move_towards(float from, float to, float most) {
    return fabsf(to - from) <= most ? to : from + (to >= from ? most : -most);
}

static float apply_gamma(float value, float most, float gamma) {
    return fabsf(value) > most ? value : copysignf(powf(fabsf(value) / most, gamma) * most, value);
}

/* The sRGB curve, which Unity continues past 1 with a plain power. */
static float gamma_to_linear(float value) {
    return value <= 0.04045F ? value / 12.92F
           : value < 1       ? powf((value + 0.055F) / 1.055F, 2.4F)
                             : powf(value, 2.2F);
}

static float linear_to_gamma(float value) {
    return value <= 0.0031308F ? fmaxf(value, 0) * 12.92F
           : value < 1         ? 1.055F * powf(value, 1 / 2.4F) - 0.055F
                               : powf(value, 1 / 2.2F);
}

/*    name  parameters  result, from `first`, `second` and `third` */
#define SINGLE_FORMULAS(X)                                                                         \
    X(Sign, "Single", first >= 0 ? 1 : -1)                                                         \
    X(Clamp01, "Single", clamp_to(first, 1))                                                       \
    X(GammaToLinearSpace, "Single", gamma_to_linear(first))                                        \
    X(LinearToGammaSpace, "Single", linear_to_gamma(first))                                        \
    X(Gamma, "Single, Single, Single", apply_gamma(first, second, third))                          \
    X(Repeat, "Single, Single", repeat(first, second))                                             \
    X(PingPong, "Single, Single", second - fabsf(repeat(first, second * 2) - second))              \
    X(DeltaAngle, "Single, Single", delta_angle(first, second))                                    \
    X(Lerp, "Single, Single, Single", first + (second - first) * clamp_to(third, 1))               \
    X(LerpUnclamped, "Single, Single, Single", first + (second - first) * third)                   \
    X(LerpAngle, "Single, Single, Single",                                                         \
      first + delta_angle(first, second) * clamp_to(third, 1))                                     \
    X(InverseLerp, "Single, Single, Single",                                                       \
      first != second ? clamp_to((third - first) / (second - first), 1) : 0)                       \
    X(SmoothStep, "Single, Single, Single", smooth_step(first, second, clamp_to(third, 1)))        \
    X(MoveTowardsAngle, "Single, Single, Single",                                                  \
      fabsf(delta_angle(first, second)) < third                                                    \
          ? second                                                                                 \
          : move_towards(first, first + delta_angle(first, second), third))                        \
    X(MoveTowards, "Single, Single, Single", move_towards(first, second, third))
#define AS_FORMULA(name, parameters, result) FORMULA_##name,
typedef enum { SINGLE_FORMULAS(AS_FORMULA) } Formula;

static NetValue formula(NetCall *call) {
    float first = (float)call->in[0].real;
    float second = call->target->input_count > 1 ? (float)call->in[1].real : 0;
    float third = call->target->input_count > 2 ? (float)call->in[2].real : 0;
#define AS_CASE(name, parameters, result)                                                          \
    case FORMULA_##name:                                                                           \
        return net_real(NET_SINGLE, result);
    switch ((Formula)call->target->variant) { SINGLE_FORMULAS(AS_CASE) }
    return NET_NOTHING;
}

static NetValue approximately(NetCall *call) {
    float left = (float)call->in[0].real;
    float right = (float)call->in[1].real;
    return net_boolean(fabsf(right - left) <
                       fmaxf(1e-6F * fmaxf(fabsf(left), fabsf(right)), FLT_TRUE_MIN * 8));
}

/* A step of a critically damped spring. The variant is whether the values are angles. */
static NetValue smooth_damp(NetCall *call) {
    float current = (float)call->in[0].real;
    float target = (float)call->in[1].real;
    target = call->target->variant ? current + delta_angle(current, target) : target;
    float velocity = (float)call->in[2].real;
    float smooth_time = fmaxf((float)call->in[3].real, 0.0001F);
    float most_offset = (float)call->in[4].real * smooth_time;
    float time_step = (float)call->in[5].real;

    float frequency = 2 / smooth_time;
    float phase = frequency * time_step;
    float decay = 1 / (1 + phase + 0.48F * phase * phase + 0.235F * phase * phase * phase);
    float offset = fmaxf(-most_offset, fminf(current - target, most_offset));
    float drift = (velocity + frequency * offset) * time_step;
    float next = current - offset + (offset + drift) * decay;
    bool overshoots = (target - current > 0) == (next > target);
    call->in[2] =
        net_real(NET_SINGLE, overshoots ? 0 / time_step : (velocity - frequency * drift) * decay);
    return net_real(NET_SINGLE, overshoots ? target : next);
}

enum { IS_POWER, NEXT_POWER, CLOSEST_POWER };

static NetValue power_of_two(NetCall *call) {
    int64_t value = call->in[0].integer;
    if (call->target->variant == IS_POWER) {
        return net_boolean(((uint32_t)value & ((uint32_t)value - 1)) == 0);
    }
    int64_t next = value > 0;
    while (next < value) {
        next *= 2;
    }
    bool prefers_lower = call->target->variant == CLOSEST_POWER && value - next / 2 < next - value;
    return net_int32(prefers_lower ? next / 2 : next);
}

#define MATHF_NUMBERS (ONLY(INT32) | ONLY(SINGLE))
#define AS_ROW(name, parameters, result)                                                           \
    {"static Single " #name "(" parameters ")", formula, FORMULA_##name},

const NetRow net_mathf_rows[] = {
    COMMON_ROWS("Single"),
    {"static Single Ceil(Single)", unary, USE_ceil},
    {"static Int32 CeilToInt(Single)", unary, USE_ceil},
    {"static Int32 FloorToInt(Single)", unary, USE_floor},
    {"static Int32 RoundToInt(Single)", unary, USE_nearbyint},
    {"static N Abs(N)", absolute, 0, MATHF_NUMBERS},
    {"static N Min(N, N)", extreme, MINIMUM, MATHF_NUMBERS},
    {"static N Max(N, N)", extreme, MAXIMUM, MATHF_NUMBERS},
    {"static N Clamp(N, N, N)", clamp, 0, MATHF_NUMBERS},
    {"static Int32 Min(Int32[])", extreme_of_array, MINIMUM},
    {"static Int32 Max(Int32[])", extreme_of_array, MAXIMUM},
    {"static Single Min(Single[])", extreme_of_array, MINIMUM},
    {"static Single Max(Single[])", extreme_of_array, MAXIMUM},
    {"static Boolean Approximately(Single, Single)", approximately},
    {"static Single SmoothDamp(Single, Single, Single^, Single, Single, Single)", smooth_damp,
     false},
    {"static Single SmoothDampAngle(Single, Single, Single^, Single, Single, Single)", smooth_damp,
     true},
    {"static Boolean IsPowerOfTwo(Int32)", power_of_two, IS_POWER},
    {"static Int32 NextPowerOfTwo(Int32)", power_of_two, NEXT_POWER},
    {"static Int32 ClosestPowerOfTwo(Int32)", power_of_two, CLOSEST_POWER},
    {"static Single get_Deg2Rad()", constant, DEGREE},
    {"static Single get_Rad2Deg()", constant, RADIAN},
    {"static Single get_Epsilon()", constant, EPSILON},
    {"static Single get_Infinity()", constant, POSITIVE_INFINITY},
    {"static Single get_NegativeInfinity()", constant, NEGATIVE_INFINITY},
    SINGLE_FORMULAS(AS_ROW){NULL},
};
