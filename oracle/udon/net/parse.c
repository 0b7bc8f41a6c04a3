/* Parse and TryParse, in the invariant culture. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "oracle/udon/net/decimal.h"
#include "oracle/udon/net/text.h"

#define BAD_FORMAT "FormatException"
#define TOO_LARGE "OverflowException"

static const char *parse_boolean(const char *text, NetValue *result) {
    *result = net_boolean(strcasecmp(text, "true") == 0);
    return result->integer || strcasecmp(text, "false") == 0 ? NULL : BAD_FORMAT;
}

/* Whether the styles allow the text, from which it drops the separators of thousands. */
static bool check_syntax(char *text, int64_t styles) {
    char *at = text + (styles & NET_STYLE_SIGN && (*text == '+' || *text == '-'));
    char *kept = at;
    for (char *start = at;
         isdigit((uint8_t)*at) || (*at == ',' && at > start && styles & NET_STYLE_THOUSANDS);
         at++) {
        if (*at != ',') {
            *kept++ = *at;
        }
    }
    bool has_digits = kept > text && isdigit((uint8_t)kept[-1]);
    at = memmove(kept, at, strlen(at) + 1);
    if (*at == '.' && styles & NET_STYLE_POINT) {
        has_digits |= isdigit((uint8_t)at[1]) != 0;
        at += 1 + strspn(at + 1, "0123456789");
    }
    if ((*at == 'e' || *at == 'E') && styles & NET_STYLE_EXPONENT) {
        at += 1 + (at[1] == '+' || at[1] == '-');
        has_digits &= isdigit((uint8_t)*at) != 0;
        at += strspn(at, "0123456789");
    }
    return has_digits && *at == '\0';
}

static const char *parse_real(char *text, NetType type, int64_t styles, NetValue *result) {
    bool is_special = strcmp(text, "NaN") == 0 || strcmp(text + (*text == '-'), "Infinity") == 0;
    if (!is_special && !check_syntax(text, styles)) {
        return BAD_FORMAT;
    }
    /* Adding zero makes "-0" positive, as Mono does. */
    *result = net_real(type, strtod(text, NULL) + 0.0);
    return is_special || isfinite(result->real) ? NULL : TOO_LARGE;
}

static const char *parse_decimal(NetRuntime *runtime, char *text, int64_t styles,
                                 NetValue *result) {
    NetDecimal decimal;
    if (!check_syntax(text, styles)) {
        return BAD_FORMAT;
    }
    if (!net_decimal_from_text(text, &decimal)) {
        return TOO_LARGE;
    }
    *result = net_new_decimal(runtime, decimal);
    return NULL;
}

static int64_t default_styles(NetType type) {
    int64_t integer = NET_STYLE_LEADING_WHITE | NET_STYLE_TRAILING_WHITE | NET_STYLE_SIGN;
    int64_t decimal = integer | NET_STYLE_POINT | NET_STYLE_THOUSANDS;
    return net_is_real(type)     ? decimal | NET_STYLE_EXPONENT
           : type == NET_DECIMAL ? decimal
                                 : integer;
}

static const char *parse_hexadecimal(const char *text, NetType type, NetValue *result) {
    if (*text == '\0' || text[strspn(text, "0123456789abcdefABCDEF")]) {
        return BAD_FORMAT;
    }
    *result = net_wrap(type, strtoull(text, NULL, 16));
    return strlen(text + strspn(text, "0")) > 2 * net_byte_size(type) ? TOO_LARGE : NULL;
}

static const char *parse_integer(char *text, NetType type, int64_t styles, NetValue *result) {
    if (!check_syntax(text, styles & ~(NET_STYLE_POINT | NET_STYLE_EXPONENT))) {
        return BAD_FORMAT;
    }
    errno = 0;
    int64_t integer =
        type == NET_UINT64 ? (int64_t)strtoull(text, NULL, 10) : strtoll(text, NULL, 10);
    *result = net_wrap(type, integer);
    bool below_zero = type == NET_UINT64 && *text == '-' && integer != 0;
    return errno || below_zero || result->integer != integer ? TOO_LARGE : NULL;
}

const char *net_parse(NetRuntime *runtime, NetValue string, NetType type, int64_t styles,
                      NetValue *result) {
    NetText units = net_text(string);
    if (string.type == NET_NULL) {
        return "ArgumentNullException";
    }
    if (type == NET_CHAR) {
        *result = net_integer(type, units.length ? units.units[0] : 0);
        return units.length == 1 ? NULL : BAD_FORMAT;
    }
    styles = styles == NET_STYLE_DEFAULT ? default_styles(type) : styles;
    net_charge_values(runtime, units.length);
    size_t length = net_to_utf8(runtime, units).length;
    char *text = runtime->utf8.bytes;
    if (strlen(text) != length) {
        return BAD_FORMAT;
    }
    while (styles & NET_STYLE_TRAILING_WHITE && length && isspace((uint8_t)text[length - 1])) {
        text[--length] = '\0';
    }
    while (styles & NET_STYLE_LEADING_WHITE && isspace((uint8_t)*text)) {
        text++;
    }
    if (type == NET_BOOLEAN) {
        return parse_boolean(text, result);
    }
    if (type == NET_DECIMAL) {
        return parse_decimal(runtime, text, styles, result);
    }
    if (net_is_real(type)) {
        return parse_real(text, type, styles, result);
    }
    return styles & NET_STYLE_HEXADECIMAL ? parse_hexadecimal(text, type, result)
                                          : parse_integer(text, type, styles, result);
}
