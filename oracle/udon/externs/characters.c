/* The methods that only Char has. */
#include <utf8proc.h>

#include "oracle/udon/externs/families.h"

/* A test's variant is a set of Unicode categories, or one of these. */
enum { WHITE_SPACE = -1, HIGH_SURROGATE = -2, LOW_SURROGATE = -3 };
#define CATEGORIES(FIRST, LAST) ((2 << UTF8PROC_CATEGORY_##LAST) - (1 << UTF8PROC_CATEGORY_##FIRST))

/* The Char, or the one at an index of the String, and what follows it (0 if nothing does). */
static void read_units(NetCall *call, uint16_t units[2]) {
    if (call->target->inputs[0] == NET_CHAR) {
        units[0] = (uint16_t)call->in[0].integer;
        units[1] = (uint16_t)net_option(call, 1, NET_CHAR, 0);
        return;
    }
    NetText text = net_text(net_required(call, 0));
    int64_t index = net_checked_range(call, call->in[1].integer, 1, text.length).start;
    units[0] = text.units[index];
    units[1] = index + 1 < text.length ? text.units[index + 1] : 0;
}

static NetValue classify(NetCall *call) {
    uint16_t units[2];
    read_units(call, units);
    switch (call->target->variant) {
    case WHITE_SPACE:
        return net_boolean(net_is_white_space(units[0]));
    case HIGH_SURROGATE:
        return net_boolean(net_is_high_surrogate(units[0]));
    case LOW_SURROGATE:
        return net_boolean(net_is_low_surrogate(units[0]));
    default:
        return net_boolean(call->target->variant >> utf8proc_category(units[0]) & 1);
    }
}

static NetValue is_surrogate_pair(NetCall *call) {
    uint16_t units[2];
    read_units(call, units);
    return net_boolean(net_is_high_surrogate(units[0]) && net_is_low_surrogate(units[1]));
}

static NetValue to_code_point(NetCall *call) {
    uint16_t units[2];
    read_units(call, units);
    if (net_is_high_surrogate(units[0]) && net_is_low_surrogate(units[1])) {
        return net_int32(net_join_surrogates(units[0], units[1]));
    }
    if (call->target->inputs[0] == NET_CHAR || !utf8proc_codepoint_valid(units[0])) {
        net_throw(call->runtime, "ArgumentException", "that is not a pair of surrogates");
    }
    return net_int32(units[0]);
}

static NetValue from_code_point(NetCall *call) {
    int32_t code_point = (int32_t)call->in[0].integer;
    if (!utf8proc_codepoint_valid(code_point)) {
        net_throw(call->runtime, OUT_OF_RANGE, "%d is not a code point", code_point);
    }
    uint16_t units[2];
    return net_new_string(call->runtime, (NetText){units, net_encode_utf16(code_point, units)});
}

static NetValue change_case(NetCall *call) {
    return net_integer(NET_CHAR,
                       net_change_case((int32_t)call->in[0].integer, call->target->variant));
}

#define TEST_ROWS(name, variant)                                                                   \
    {"static Boolean " name "(Char)", classify, variant}, {                                        \
        "static Boolean " name "(String, Int32)", classify, variant                                \
    }

const NetRow net_character_rows[] = {
    TEST_ROWS("IsControl", CATEGORIES(CC, CC)),
    TEST_ROWS("IsDigit", CATEGORIES(ND, ND)),
    TEST_ROWS("IsLetter", CATEGORIES(LU, LO)),
    TEST_ROWS("IsLetterOrDigit", CATEGORIES(LU, LO) | CATEGORIES(ND, ND)),
    TEST_ROWS("IsLower", CATEGORIES(LL, LL)),
    TEST_ROWS("IsUpper", CATEGORIES(LU, LU)),
    TEST_ROWS("IsNumber", CATEGORIES(ND, NO)),
    TEST_ROWS("IsPunctuation", CATEGORIES(PC, PO)),
    TEST_ROWS("IsSeparator", CATEGORIES(ZS, ZP)),
    TEST_ROWS("IsSymbol", CATEGORIES(SM, SO)),
    TEST_ROWS("IsSurrogate", CATEGORIES(CS, CS)),
    TEST_ROWS("IsHighSurrogate", HIGH_SURROGATE),
    TEST_ROWS("IsLowSurrogate", LOW_SURROGATE),
    TEST_ROWS("IsWhiteSpace", WHITE_SPACE),
    {"static Boolean IsSurrogatePair(Char, Char)", is_surrogate_pair},
    {"static Boolean IsSurrogatePair(String, Int32)", is_surrogate_pair},
    {"static Int32 ConvertToUtf32(Char, Char)", to_code_point},
    {"static Int32 ConvertToUtf32(String, Int32)", to_code_point},
    {"static String ConvertFromUtf32(Int32)", from_code_point},
    {"static Char ToLower(Char, CultureInfo?)", change_case, NET_TO_LOWER},
    {"static Char ToLowerInvariant(Char)", change_case, NET_TO_LOWER},
    {"static Char ToUpper(Char, CultureInfo?)", change_case, NET_TO_UPPER},
    {"static Char ToUpperInvariant(Char)", change_case, NET_TO_UPPER},
    {"static String ToString(Char)", net_to_string},
    {NULL},
};
