/* Numbers to text. As in Mono, a Single is first cut to 7 digits and a Double to 15 (9 and 17 when
 * the format asks for more), and then the digits are rounded, half away from zero. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "oracle/udon/net/text.h"

/* The value is 0.DIGITS times ten to the `point`. Zero has no digits. */
typedef struct {
    char digits[40];
    int count;
    int point;
    bool negative;
} Decimal;

static void round_to(Decimal *decimal, int count) {
    if (count < decimal->count) {
        bool carry = count >= 0 && decimal->digits[count] >= '5';
        decimal->count = count > 0 ? count : 0;
        while (carry && decimal->count && decimal->digits[decimal->count - 1] == '9') {
            decimal->count--;
        }
        if (carry && decimal->count == 0) {
            decimal->digits[decimal->count++] = '0';
            decimal->point++;
        }
        if (carry) {
            decimal->digits[decimal->count - 1]++;
        }
    }
    while (decimal->count && decimal->digits[decimal->count - 1] == '0') {
        decimal->count--;
    }
    if (decimal->count == 0) {
        *decimal = (Decimal){.point = 1};
    }
}

static Decimal decimal_of_integer(NetValue number) {
    Decimal decimal = {.negative = number.type != NET_UINT64 && number.integer < 0};
    uint64_t magnitude = decimal.negative ? -(uint64_t)number.integer : (uint64_t)number.integer;
    for (uint64_t rest = magnitude; rest; rest /= 10) {
        decimal.count++;
    }
    for (int index = decimal.count; index-- > 0; magnitude /= 10) {
        decimal.digits[index] = (char)('0' + magnitude % 10);
    }
    decimal.point = decimal.count ? decimal.count : 1;
    return decimal;
}

static Decimal decimal_of_real(NetRuntime *runtime, double real, int precision) {
    /* Enough digits that printf's own rounding cannot make or hide a tie. */
    enum { EXACT_DIGITS = 36, PRINTF_COST = 2048 };
    char text[EXACT_DIGITS + 16];
    net_charge(runtime, PRINTF_COST);
    snprintf(text, sizeof text, "%.*e", EXACT_DIGITS - 1, fabs(real));
    Decimal decimal = {
        {text[0]}, EXACT_DIGITS, (int)strtol(text + EXACT_DIGITS + 2, NULL, 10) + 1, real < 0};
    memcpy(decimal.digits + 1, text + 2, EXACT_DIGITS - 1);
    round_to(&decimal, precision);
    return decimal;
}

static bool round_trips(const Decimal *decimal, NetValue number) {
    char text[64];
    snprintf(text, sizeof text, "0.%.*se%d", decimal->count, decimal->digits, decimal->point);
    return net_real(number.type, strtod(text, NULL)).real == fabs(number.real);
}

typedef struct {
    int least_whole_digits;
    int least_decimals;
    int most_decimals;
    bool grouped;
} Layout;

static void append_plain(NetRuntime *runtime, Decimal decimal, Layout layout) {
    round_to(&decimal, decimal.point + layout.most_decimals);
    int whole = decimal.count && decimal.point > 0 ? decimal.point : 0;
    whole = whole > layout.least_whole_digits ? whole : layout.least_whole_digits;
    int decimals = decimal.count - decimal.point;
    decimals = decimals > layout.least_decimals ? decimals : layout.least_decimals;
    Buffer *text = &runtime->utf8;
    text->length = 0;
    buffer_append_repeated(text, '-', decimal.negative);
    for (int place = whole; place > -decimals; place--) {
        int index = decimal.point - place;
        if (place == 0 || (layout.grouped && place > 0 && place < whole && place % 3 == 0)) {
            buffer_append_byte(text, place ? ',' : '.');
        }
        buffer_append_byte(
            text, (char)(index >= 0 && index < decimal.count ? decimal.digits[index] : '0'));
    }
    net_append_ascii(runtime, buffer_text(text).bytes);
}

static void append_scientific(NetRuntime *runtime, Decimal decimal, Layout layout, char letter,
                              int exponent_digits) {
    round_to(&decimal, layout.most_decimals + 1);
    char exponent[32];
    snprintf(exponent, sizeof exponent, "%c%+0*d", letter, exponent_digits + 1, decimal.point - 1);
    decimal.point = 1;
    append_plain(runtime, decimal, layout);
    net_append_ascii(runtime, exponent);
}

static void append_general(NetRuntime *runtime, Decimal decimal, int precision, char letter) {
    round_to(&decimal, precision);
    if (decimal.point > precision || decimal.point < -3) {
        append_scientific(runtime, decimal, (Layout){1, 0, precision - 1}, letter, 2);
    } else {
        append_plain(runtime, decimal, (Layout){1, 0, precision - decimal.point});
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
static Decimal decimal_for(NetRuntime *runtime, NetValue number, Format *format) {
    enum { MOST_INTEGER_DIGITS = 20 };
    bool is_real = net_is_real(number.type);
    int usual = number.type == NET_SINGLE ? 7 : is_real ? 15 : MOST_INTEGER_DIGITS;
    bool wants_more = (format->letter == 'G' && format->precision > usual) ||
                      (format->letter == 'E' && format->precision >= usual);
    int digits = wants_more ? usual + 2 : usual;
    Decimal decimal =
        is_real ? decimal_of_real(runtime, number.real, digits) : decimal_of_integer(number);
    if (format->letter == 'R' && is_real) {
        if (!round_trips(&decimal, number)) {
            digits += 2;
            decimal = decimal_of_real(runtime, number.real, digits);
        }
        *format = (Format){'G', format->lowered, digits};
    }
    if (format->letter == 'G' && format->precision <= 0) {
        format->precision = digits;
    }
    return decimal;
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
    Decimal decimal = decimal_for(runtime, number, &format);
    char exponent_letter = format.lowered ? 'e' : 'E';
    int decimals = format.precision >= 0 ? format.precision : format.letter == 'E' ? 6 : 2;
    Layout fixed = {1, decimals, decimals, format.letter == 'N' || format.letter == 'P'};
    if (format.letter == 'G') {
        append_general(runtime, decimal, format.precision, exponent_letter);
    } else if (format.letter == 'E') {
        append_scientific(runtime, decimal, fixed, exponent_letter, 3);
    } else if (format.letter == 'F' || format.letter == 'N' || format.letter == 0) {
        append_plain(runtime, decimal, format.letter ? fixed : format.pattern);
    } else if (format.letter == 'P') {
        decimal.point += 2;
        append_plain(runtime, decimal, fixed);
        net_append_ascii(runtime, " %");
    } else if (format.letter == 'D' && !is_real) {
        append_plain(runtime, decimal, (Layout){format.precision > 1 ? format.precision : 1});
    } else if (format.letter == 'X' && !is_real) {
        append_hexadecimal(runtime, number, format);
    } else {
        net_throw(runtime, format.letter == 'C' ? "NotEmulated" : "FormatException",
                  "a %s has no format `%c` here", net_type_name(number.type, NET_FULL_NAME).text,
                  format.letter);
    }
}
