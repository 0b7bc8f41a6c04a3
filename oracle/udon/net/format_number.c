/* Numbers to text. As in Mono, a Single is first cut to 7 digits and a Double to 15 (9 and 17 when
 * the format asks for more), and then the digits are rounded, half away from zero. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "oracle/udon/net/decimal.h"
#include "oracle/udon/net/text.h"

/* The value is 0.DIGITS times ten to the `point`. Zero has no digits. */
typedef struct {
    char digits[40];
    int count;
    int point;
    bool negative;
} Numeral;

static void round_to(Numeral *numeral, int count) {
    if (count < numeral->count) {
        bool carry = count >= 0 && numeral->digits[count] >= '5';
        numeral->count = count > 0 ? count : 0;
        while (carry && numeral->count && numeral->digits[numeral->count - 1] == '9') {
            numeral->count--;
        }
        if (carry && numeral->count == 0) {
            numeral->digits[numeral->count++] = '0';
            numeral->point++;
        }
        if (carry) {
            numeral->digits[numeral->count - 1]++;
        }
    }
    while (numeral->count && numeral->digits[numeral->count - 1] == '0') {
        numeral->count--;
    }
    if (numeral->count == 0) {
        *numeral = (Numeral){.point = 1};
    }
}

static Numeral numeral_of_integer(NetValue number) {
    Numeral numeral = {.negative = number.type != NET_UINT64 && number.integer < 0};
    uint64_t magnitude = numeral.negative ? -(uint64_t)number.integer : (uint64_t)number.integer;
    for (uint64_t rest = magnitude; rest; rest /= 10) {
        numeral.count++;
    }
    for (int index = numeral.count; index-- > 0; magnitude /= 10) {
        numeral.digits[index] = (char)('0' + magnitude % 10);
    }
    numeral.point = numeral.count ? numeral.count : 1;
    return numeral;
}

static Numeral numeral_of_decimal(NetDecimal decimal) {
    Numeral numeral = {.negative = decimal.negative};
    for (__uint128_t rest = decimal.magnitude; rest; rest /= 10) {
        memmove(numeral.digits + 1, numeral.digits, numeral.count++);
        numeral.digits[0] = (char)('0' + rest % 10);
    }
    numeral.point = numeral.count - decimal.scale;
    return numeral;
}

static Numeral numeral_of_real(NetRuntime *runtime, double real, int precision) {
    /* Enough digits that printf's own rounding cannot make or hide a tie. */
    enum { EXACT_DIGITS = 36, PRINTF_COST = 2048 };
    char text[EXACT_DIGITS + 16];
    net_charge(runtime, PRINTF_COST);
    snprintf(text, sizeof text, "%.*e", EXACT_DIGITS - 1, fabs(real));
    Numeral numeral = {
        {text[0]}, EXACT_DIGITS, (int)strtol(text + EXACT_DIGITS + 2, NULL, 10) + 1, real < 0};
    memcpy(numeral.digits + 1, text + 2, EXACT_DIGITS - 1);
    round_to(&numeral, precision);
    return numeral;
}

static bool round_trips(const Numeral *numeral, NetValue number) {
    char text[64];
    snprintf(text, sizeof text, "0.%.*se%d", numeral->count, numeral->digits, numeral->point);
    return net_real(number.type, strtod(text, NULL)).real == fabs(number.real);
}

typedef struct {
    int least_whole_digits;
    int least_decimals;
    int most_decimals;
    bool grouped;
} Layout;

static void append_plain(NetRuntime *runtime, Numeral numeral, Layout layout) {
    round_to(&numeral, numeral.point + layout.most_decimals);
    int whole = numeral.count && numeral.point > 0 ? numeral.point : 0;
    whole = whole > layout.least_whole_digits ? whole : layout.least_whole_digits;
    int decimals = numeral.count - numeral.point;
    decimals = decimals > layout.least_decimals ? decimals : layout.least_decimals;
    Buffer *text = &runtime->utf8;
    text->length = 0;
    buffer_append_repeated(text, '-', numeral.negative);
    for (int place = whole; place > -decimals; place--) {
        int index = numeral.point - place;
        if (place == 0 || (layout.grouped && place > 0 && place < whole && place % 3 == 0)) {
            buffer_append_byte(text, place ? ',' : '.');
        }
        buffer_append_byte(
            text, (char)(index >= 0 && index < numeral.count ? numeral.digits[index] : '0'));
    }
    net_append_ascii(runtime, buffer_text(text).bytes);
}

static void append_scientific(NetRuntime *runtime, Numeral numeral, Layout layout, char letter,
                              uint8_t exponent_digits) {
    round_to(&numeral, layout.most_decimals + 1);
    char exponent[UINT8_MAX + 8];
    snprintf(exponent, sizeof exponent, "%c%+0*d", letter, exponent_digits + 1, numeral.point - 1);
    numeral.point = 1;
    append_plain(runtime, numeral, layout);
    net_append_ascii(runtime, exponent);
}

static void append_general(NetRuntime *runtime, Numeral numeral, int precision, char letter) {
    round_to(&numeral, precision);
    if (numeral.point > precision || numeral.point < -3) {
        append_scientific(runtime, numeral, (Layout){1, 0, precision - 1}, letter, 2);
    } else {
        append_plain(runtime, numeral, (Layout){1, 0, precision - numeral.point});
    }
}

typedef struct {
    char letter;   /* in upper case; 0 for a pattern of `0`, `#`, `,` and `.` */
    bool lowered;  /* it was given in lower case */
    int precision; /* -1 if absent */
    Layout pattern;
} Format;

static Format parse_format(NetRuntime *runtime, NetText units) {
    Text text = net_to_utf8(runtime, units);
    char letter = (char)(text.bytes[0] & ~0x20);
    if (letter >= 'A' && letter <= 'Z' && text.length <= 3 &&
        strspn(text.bytes + 1, "0123456789") == text.length - 1) {
        return (Format){letter, letter != text.bytes[0],
                        text.length > 1 ? (int)strtol(text.bytes + 1, NULL, 10) : -1};
    }
    Format format = {0};
    const char *at = text.bytes;
    for (; *at == '0' || *at == '#' || (*at == ',' && at[1] && at[1] != '.'); at++) {
        format.pattern.grouped |= *at == ',';
        format.pattern.least_whole_digits +=
            *at == '0' || (*at == '#' && format.pattern.least_whole_digits);
    }
    for (at += *at == '.'; *at == '0' || *at == '#'; at++) {
        format.pattern.most_decimals++;
        if (*at == '0') {
            format.pattern.least_decimals = format.pattern.most_decimals;
        }
    }
    if (at != text.bytes + text.length) {
        net_throw(runtime, "NotEmulated", "the emulator lacks the format \"%s\"", text.bytes);
    }
    return format;
}

/* Sets the precision of a general format to the number of digits that it shows. */
static Numeral numeral_for(NetRuntime *runtime, NetValue number, Format *format) {
    enum { MOST_INTEGER_DIGITS = 20 };
    bool is_real = net_is_real(number.type);
    int usual = number.type == NET_SINGLE ? 7 : is_real ? 15 : MOST_INTEGER_DIGITS;
    bool wants_more = (format->letter == 'G' && format->precision > usual) ||
                      (format->letter == 'E' && format->precision >= usual);
    int digits = wants_more ? usual + 2 : usual;
    Numeral numeral = is_real                      ? numeral_of_real(runtime, number.real, digits)
                      : number.type == NET_DECIMAL ? numeral_of_decimal(net_decimal(number))
                                                   : numeral_of_integer(number);
    if (format->letter == 'R' && is_real) {
        if (!round_trips(&numeral, number)) {
            digits += 2;
            numeral = numeral_of_real(runtime, number.real, digits);
        }
        *format = (Format){'G', format->lowered, digits};
    }
    if (format->letter == 'G' && format->precision <= 0) {
        format->precision = digits;
    }
    return numeral;
}

static void append_hexadecimal(NetRuntime *runtime, NetValue number, Format format) {
    char text[128];
    unsigned long long bits = net_unsigned_bits(number);
    snprintf(text, sizeof text, format.lowered ? "%.*llx" : "%.*llX",
             format.precision > 1 ? format.precision : 1, bits);
    net_append_ascii(runtime, text);
}

void net_append_number(NetRuntime *runtime, NetValue number, NetText format_text) {
    bool is_real = net_is_real(number.type);
    if (is_real && !isfinite(number.real)) {
        net_append_ascii(runtime, isnan(number.real) ? "NaN"
                                  : number.real < 0  ? "-Infinity"
                                                     : "Infinity");
        return;
    }
    Format format = format_text.length ? parse_format(runtime, format_text) : (Format){'G'};
    if (number.type == NET_DECIMAL && format.letter == 'G' && format.precision <= 0) {
        int scale = net_decimal(number).scale;
        format = (Format){.pattern = {1, scale, scale}};
    }
    Numeral numeral = numeral_for(runtime, number, &format);
    char exponent_letter = format.lowered ? 'e' : 'E';
    int decimals = format.precision >= 0 ? format.precision : format.letter == 'E' ? 6 : 2;
    Layout fixed = {1, decimals, decimals, format.letter == 'N' || format.letter == 'P'};
    if (format.letter == 'G') {
        append_general(runtime, numeral, format.precision, exponent_letter);
    } else if (format.letter == 'E') {
        append_scientific(runtime, numeral, fixed, exponent_letter, 3);
    } else if (format.letter == 'F' || format.letter == 'N' || format.letter == 0) {
        append_plain(runtime, numeral, format.letter ? fixed : format.pattern);
    } else if (format.letter == 'P') {
        numeral.point += 2;
        append_plain(runtime, numeral, fixed);
        net_append_ascii(runtime, " %");
    } else if (format.letter == 'D' && net_is_integer(number.type)) {
        append_plain(runtime, numeral, (Layout){format.precision > 1 ? format.precision : 1});
    } else if (format.letter == 'X' && net_is_integer(number.type)) {
        append_hexadecimal(runtime, number, format);
    } else {
        net_throw(runtime, format.letter == 'C' ? "NotEmulated" : "FormatException",
                  "a %s has no format `%c` here", net_type_name(number.type, NET_FULL_NAME).text,
                  format.letter);
    }
}
