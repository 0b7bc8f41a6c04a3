/* Literals. Udon's assembler takes few of them, and each refusal here says what to do instead. */
#include "compiler/udon/scanner.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "compiler/support/memory.h"
#include "compiler/udon/assembler.h"

#define LETTER (UDON_NAME_START | UDON_NAME_PART)
__extension__ const uint8_t udon_character_classes[256] = {
    ['a' ... 'z'] = LETTER,         ['A' ... 'Z'] = LETTER, ['_'] = LETTER,
    ['0' ... '9'] = UDON_NAME_PART, ['<'] = UDON_NAME_PART, ['>'] = UDON_NAME_PART,
    ['['] = UDON_NAME_PART,         [']'] = UDON_NAME_PART,
};

char udon_peek_further(UdonScanner *scanner) {
    for (const char *at = scanner->next;; at++) {
        if (*at == '\n') {
            scanner->line++;
        } else if (*at == '#') {
            at += strcspn(at, "\n") - 1;
        } else if (*at != ' ' && *at != '\t' && *at != '\r') {
            scanner->next = at;
            return *at;
        }
    }
}

bool udon_scan_error(UdonScanner *scanner, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Text message = text_format_list(&scanner->compilation->arena, format, arguments);
    va_end(arguments);
    return udon_report(scanner->compilation, scanner->program, DIAGNOSTIC_ASSEMBLY, scanner->line,
                       "%s", message.bytes);
}

bool udon_scan_expected(UdonScanner *scanner, const char *what) {
    enum { LONGEST_QUOTE = 80 };
    if (udon_peek(scanner) == '\0') {
        return udon_scan_error(scanner, "expected %s, found %s", what,
                               scanner->next == scanner->end ? "the end of the text" : "a NUL");
    }
    size_t length = strcspn(scanner->next, " \t\r\n");
    return udon_scan_error(scanner, "expected %s, found `%.*s`", what,
                           length < LONGEST_QUOTE ? (int)length : LONGEST_QUOTE, scanner->next);
}

/* Reads \uXXXX, or returns -1. */
static int32_t scan_code_unit(UdonScanner *scanner) {
    const char *at = scanner->next;
    if (at[0] != '\\' || at[1] != 'u' || strspn(at + 2, "0123456789abcdefABCDEF") < 4) {
        return -1;
    }
    scanner->next += 6;
    return (int32_t)strtol((char[]){at[2], at[3], at[4], at[5], '\0'}, NULL, 16);
}

static bool scan_escape(UdonScanner *scanner, Buffer *string) {
    static const char letters[] = "\"\\/nrtbf0";
    const char *letter = scanner->next[1] ? strchr(letters, scanner->next[1]) : NULL;
    if (letter) {
        buffer_append_byte(string, "\"\\/\n\r\t\b\f"[letter - letters]);
        scanner->next += 2;
        return true;
    }
    int32_t code_point = scan_code_unit(scanner);
    if (code_point >= 0xD800 && code_point < 0xDC00) {
        int32_t low = scan_code_unit(scanner) - 0xDC00;
        code_point = low >= 0 && low < 0x400 ? 0x10000 + ((code_point - 0xD800) << 10) + low : -1;
    }
    if (!utf8proc_codepoint_valid(code_point)) {
        return udon_scan_error(scanner, "the string has an invalid escape");
    }
    string->length += utf8proc_encode_char(code_point, (uint8_t *)buffer_reserve(string, 4));
    return true;
}

bool udon_scan_string(UdonScanner *scanner, Text *string) {
    Buffer decoded = {.arena = &scanner->compilation->arena};
    for (scanner->next++;;) {
        Text run = {scanner->next, strcspn(scanner->next, "\"\\\n")};
        scanner->next += run.length;
        if (*scanner->next == '"' && decoded.length == 0) {
            *string = run;
            break;
        }
        buffer_append(&decoded, run);
        if (*scanner->next == '"') {
            *string = buffer_text(&decoded);
            break;
        }
        if (*scanner->next != '\\') {
            return udon_scan_error(scanner, "the string is not closed on its line");
        }
        if (!scan_escape(scanner, &decoded)) {
            return false;
        }
    }
    scanner->next++;
    return true;
}

typedef struct {
    Text text;
    uint64_t magnitude; /* stops growing once it is past 32 bits */
    bool negative;
    bool hexadecimal;
    bool has_fraction;
    bool has_suffix; /* `u` */
} Number;

static const char *scan_digits(const char *at, Number *number) {
    unsigned base = number->hexadecimal ? 16 : 10;
    for (; number->hexadecimal ? isxdigit((uint8_t)*at) : isdigit((uint8_t)*at); at++) {
        unsigned digit = *at <= '9' ? *at - '0' : (*at | 0x20) - 'a' + 10;
        if (number->magnitude <= UINT32_MAX) {
            number->magnitude = number->magnitude * base + digit;
        }
    }
    return at;
}

static bool scan_number(UdonScanner *scanner, const char *what, Number *number) {
    *number = (Number){.negative = udon_peek(scanner) == '-'};
    const char *digits = scanner->next + number->negative;
    number->hexadecimal = !number->negative && digits[0] == '0' && (digits[1] | 0x20) == 'x';
    digits += number->hexadecimal ? 2 : 0;
    const char *at = scan_digits(digits, number);
    bool has_digits = at != digits;
    number->has_fraction = !number->hexadecimal && *at == '.' && isdigit((uint8_t)at[1]);
    if (number->has_fraction) {
        at += 1 + strspn(at + 1, "0123456789");
    }
    number->has_suffix = (*at | 0x20) == 'u';
    at += number->has_suffix;
    if (!has_digits || udon_character_is(*at, UDON_NAME_PART)) {
        return udon_scan_expected(scanner, what);
    }
    number->text = (Text){scanner->next, (size_t)(at - scanner->next)};
    scanner->next = at;
    return true;
}

static bool refuse_number(UdonScanner *scanner, const Number *number, const char *why) {
    return udon_scan_error(scanner, "`%.*s` %s", TEXT_ARGUMENTS(number->text), why);
}

bool udon_scan_address(UdonScanner *scanner, uint32_t *address) {
    Number number;
    if (!scan_number(scanner, "an unsigned 32-bit number", &number)) {
        return false;
    }
    *address = (uint32_t)number.magnitude;
    return (!number.negative && !number.has_fraction && number.magnitude <= UINT32_MAX) ||
           refuse_number(scanner, &number, "is not a SystemUInt32");
}

static bool number_as_int32(UdonScanner *scanner, const Number *number, int64_t *integer) {
    if (number->negative && number->magnitude == (uint64_t)INT32_MAX + 1) {
        return refuse_number(scanner, number, "overflows Udon's scanner: write 0x80000000");
    }
    uint64_t most = number->hexadecimal ? UINT32_MAX : INT32_MAX;
    if (number->has_fraction || number->has_suffix || number->magnitude > most) {
        return refuse_number(scanner, number, "is not a SystemInt32");
    }
    *integer = number->negative ? -(int64_t)number->magnitude : (int32_t)number->magnitude;
    return true;
}

/* A Double is read at Single precision too. */
static bool scan_real(UdonScanner *scanner, double *real) {
    Number number;
    if (!scan_number(scanner, "digits with no exponent, or null", &number)) {
        return false;
    }
    if (number.has_fraction && !number.has_suffix) {
        *real = strtof(number.text.bytes, NULL);
        return isfinite(*real) || refuse_number(scanner, &number, "overflows a SystemSingle");
    }
    int64_t integer = 0;
    bool fits = number_as_int32(scanner, &number, &integer);
    *real = (float)integer;
    return fits;
}

/* The value that `null` gives a variable of this type. */
static UdonConstant default_of(Text type) {
#define AS_TEST(name, manifest_name, udon_name)                                                    \
    if (UDON_CONSTANT_##name <= UDON_CONSTANT_F64 && text_equals(type, TEXT(udon_name))) {         \
        return (UdonConstant){UDON_CONSTANT_##name};                                               \
    }
    if (text_is(type, "SystemObject") || text_is(type, "SystemString")) {
        return (UdonConstant){UDON_CONSTANT_NULL};
    }
    UDON_CONSTANT_TYPES(AS_TEST)
    return (UdonConstant){UDON_CONSTANT_NULL, .text = type};
}

static bool may_be_this(Text type) {
    static const char *const types[] = {
        "SystemObject",          "UnityEngineObject",
        "UnityEngineGameObject", "UnityEngineTransform",
        "VRCUdonUdonBehaviour",  "VRCUdonCommonInterfacesIUdonEventReceiver"};
    for (size_t index = 0; index < COUNT_OF(types); index++) {
        if (text_is(type, types[index])) {
            return true;
        }
    }
    return false;
}

bool udon_scan_initializer(UdonScanner *scanner, Text type, UdonConstant *value) {
    *value = default_of(type);
    Text word = udon_scan_name(scanner);
    if (text_is(word, "null")) {
        return true;
    }
    if (text_is(word, "this") && may_be_this(type)) {
        value->type = UDON_CONSTANT_THIS;
        return true;
    }
    scanner->next = word.bytes;
    if (text_is(type, "SystemString")) {
        value->type = UDON_CONSTANT_STRING;
        return *scanner->next == '"' ? udon_scan_string(scanner, &value->text)
                                     : udon_scan_expected(scanner, "a string or null");
    }
    Number number;
    uint32_t address = 0;
    switch (value->type) {
    case UDON_CONSTANT_I32:
        return scan_number(scanner, "an integer or null", &number) &&
               number_as_int32(scanner, &number, &value->integer);
    case UDON_CONSTANT_U32:
        if (!udon_scan_address(scanner, &address)) {
            return false;
        }
        value->integer = address;
        return true;
    case UDON_CONSTANT_F32:
    case UDON_CONSTANT_F64:
        return scan_real(scanner, &value->real);
    default:
        return udon_scan_error(scanner,
                               "a %.*s can only be declared null%s; other values need a heap patch",
                               TEXT_ARGUMENTS(type), may_be_this(type) ? " or this" : "");
    }
}
