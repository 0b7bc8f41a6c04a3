/* The methods of String that compare and search. Those that take a String follow the culture unless
 * told otherwise, except for Contains, Equals, Replace and Split. */
#include "oracle/udon/externs/families.h"

static int64_t comparison_of(const NetCall *call, int64_t usual) {
    int64_t comparison =
        net_option(call, 1, NET_COMPARISON, usual) | net_option(call, 2, NET_BOOLEAN, 0);
    if (comparison < 0 || comparison > (NET_ORDINAL | NET_IGNORE_CASE)) {
        net_throw(call->runtime, "ArgumentException", "there is no such StringComparison");
    }
    return comparison;
}

static int64_t search_comparison(const NetCall *call) {
    return comparison_of(call, call->target->inputs[1] == NET_CHAR ? NET_ORDINAL : NET_BY_CULTURE);
}

static NetText required_text(NetCall *call, uint32_t index) {
    net_required(call, index);
    return net_input_text(call, index);
}

static NetValue equal(NetCall *call) {
    int64_t comparison = comparison_of(call, NET_ORDINAL);
    bool exact = comparison == NET_ORDINAL || !call->in[0].object || !call->in[1].object;
    bool same = exact ? net_equals(call->runtime, call->in[0], call->in[1])
                      : net_compare_text(call->runtime, net_text(call->in[0]),
                                         net_text(call->in[1]), comparison) == 0;
    return net_boolean(same == call->target->variant);
}

/* The text at `index`, cut to the start that follows it and the length at input 4, if given. */
static NetText compared_part(const NetCall *call, uint32_t index) {
    NetText text = net_text(call->in[index]);
    if (call->target->inputs[1] != NET_INT32) {
        return text;
    }
    int64_t start = call->in[index + 1].integer;
    int64_t count =
        call->in[4].integer < text.length - start ? call->in[4].integer : text.length - start;
    return net_slice(text, net_checked_range(call, start, count, text.length).start, count);
}

static NetValue compare(NetCall *call) {
    uint32_t second = call->target->inputs[1] == NET_INT32 ? 2 : 1;
    if (!call->in[0].object || !call->in[second].object) {
        return net_int32(net_compare(call->runtime, call->in[0], call->in[second]));
    }
    return net_int32(net_compare_text(call->runtime, compared_part(call, 0),
                                      compared_part(call, second),
                                      comparison_of(call, call->target->variant)));
}

static NetValue contains(NetCall *call) {
    return net_boolean(net_find(call->runtime, net_text(call->in[0]), required_text(call, 1),
                                comparison_of(call, NET_ORDINAL), false) >= 0);
}

static NetRange searched_range(const NetCall *call) {
    int32_t length = call->in[0].object->length;
    return call->target->variant == FIND_LAST ? net_backward_range(call, 2, length)
                                              : net_range(call, 2, length);
}

static NetValue index_of(NetCall *call) {
    NetText part = required_text(call, 1);
    NetRange range = searched_range(call);
    int32_t found =
        net_find(call->runtime, net_slice(net_text(call->in[0]), range.start, range.count), part,
                 search_comparison(call), call->target->variant == FIND_LAST);
    /* Mono finds a last empty string at the last index, not after it. */
    found -= part.length == 0 && found > 0;
    return net_int32(found < 0 ? -1 : range.start + found);
}

bool net_set_has(NetRuntime *runtime, NetValue set, uint16_t unit) {
    int32_t count = net_has_object(set) ? set.object->length : 0;
    net_charge_values(runtime, 1 + count);
    for (int32_t index = 0; index < count; index++) {
        if (set.object->items[index].integer == unit) {
            return true;
        }
    }
    return set.type == NET_CHAR ? set.integer == unit : count == 0 && net_is_white_space(unit);
}

static NetValue index_of_any(NetCall *call) {
    NetValue set = net_required(call, 1);
    NetRange range = searched_range(call);
    for (int64_t tried = 0; tried < range.count && set.object->length; tried++) {
        int64_t at =
            range.start + (call->target->variant == FIND_LAST ? range.count - 1 - tried : tried);
        if (net_set_has(call->runtime, set, net_units(call->in[0].object)[at])) {
            return net_int32(at);
        }
    }
    return net_int32(-1);
}

static NetValue starts_with(NetCall *call) {
    int32_t length = 0;
    return net_boolean(net_match(call->runtime, net_text(call->in[0]), required_text(call, 1),
                                 search_comparison(call), &length));
}

static NetValue ends_with(NetCall *call) {
    enum { MOST_UNITS_FOR_ONE = 4 }; /* by culture, a letter matches its decomposed form */
    NetText text = net_text(call->in[0]);
    NetText part = required_text(call, 1);
    int64_t comparison = search_comparison(call);
    bool ordinal = comparison >= NET_ORDINAL;
    int64_t longest = (int64_t)part.length * (ordinal ? 1 : MOST_UNITS_FOR_ONE);
    for (int32_t tail = ordinal ? part.length : 0; tail <= longest && tail <= text.length; tail++) {
        int32_t length = 0;
        if (net_match(call->runtime, net_slice(text, text.length - tail, tail), part, comparison,
                      &length) &&
            length == tail) {
            return net_boolean(true);
        }
    }
    return net_boolean(false);
}

static NetValue is_blank(NetCall *call) {
    NetText text = net_text(call->in[0]);
    bool skips_white_space = call->target->variant;
    while (skips_white_space && text.length &&
           net_set_has(call->runtime, NET_NOTHING, text.units[text.length - 1])) {
        text.length--;
    }
    return net_boolean(text.length == 0);
}

void net_append_replaced(NetCall *call, NetText text) {
    NetText old = required_text(call, 1);
    NetText replacement = net_input_text(call, 2);
    int64_t comparison =
        comparison_of(call, net_input_of(call, 3, NET_CULTURE) ? NET_BY_CULTURE : NET_ORDINAL);
    if (old.length == 0) {
        net_throw(call->runtime, "ArgumentException", "the string to replace is empty");
    }
    for (int32_t at; (at = net_find(call->runtime, text, old, comparison, false)) >= 0;) {
        int32_t length = 0;
        net_match(call->runtime, net_slice(text, at, text.length - at), old, comparison, &length);
        net_append(call->runtime, net_slice(text, 0, at));
        net_append(call->runtime, replacement);
        text = net_slice(text, at + length, text.length - at - length);
    }
    net_append(call->runtime, text);
}

static NetValue replace(NetCall *call) {
    net_append_replaced(call, net_text(call->in[0]));
    return net_take_string(call->runtime);
}

/* The length of the separator that `rest` starts with, or 0. */
static int32_t separator_length(const NetCall *call, NetText rest) {
    NetValue separators = call->in[1];
    NetType type = call->target->inputs[1];
    bool is_list =
        type == NET_ARRAY_OF + NET_STRING && separators.object && separators.object->length;
    if (!is_list && type != NET_STRING) {
        return net_set_has(call->runtime, separators, rest.units[0]);
    }
    for (int32_t index = 0; index < (is_list ? separators.object->length : 1); index++) {
        NetText separator = net_text(is_list ? separators.object->items[index] : separators);
        int32_t length = 0;
        net_charge_values(call->runtime, 2);
        if (net_match(call->runtime, rest, separator, NET_ORDINAL, &length) && length) {
            return length;
        }
    }
    return 0;
}

/* Returns the number of pieces, and stores them unless `pieces` is NULL. */
static int64_t cut_pieces(const NetCall *call, NetValue *pieces) {
    int64_t most =
        net_checked_range(call, 0, net_option(call, 2, NET_INT32, INT32_MAX), INT32_MAX).count;
    bool keeps_empty = net_option(call, 2, NET_SPLIT_OPTIONS, 0) == 0;
    NetText text = net_text(call->in[0]);
    int64_t count = 0;
    for (int32_t start = 0, at = 0; at <= text.length && count < most;) {
        int32_t skipped =
            at < text.length ? separator_length(call, net_slice(text, at, text.length - at)) : 1;
        bool is_kept = keeps_empty || at > start;
        if (skipped && is_kept) {
            int32_t end = count == most - 1 ? text.length : at;
            if (pieces) {
                pieces[count] = net_new_string(call->runtime, net_slice(text, start, end - start));
            }
            count++;
        }
        start = skipped ? at + skipped : start;
        at += skipped ? skipped : 1;
    }
    return count;
}

static NetValue split(NetCall *call) {
    NetObject *pieces = net_new_values(call->runtime, cut_pieces(call, NULL), NET_NOTHING);
    cut_pieces(call, pieces->items);
    return net_reference(call->target->result, pieces);
}

#define PARTS (ONLY(CHAR) | ONLY(STRING))

const NetRow net_string_search_rows[] = {
    {"static Boolean op_Equality(String, String)", equal, true},
    {"static Boolean op_Inequality(String, String)", equal, false},
    {"static Boolean Equals(String, String, StringComparison?)", equal, true},
    {"Boolean Equals(String, StringComparison?)", equal, true},
    {"Int32 CompareTo(N)", net_compare_extern, 0, ONLY(STRING) | ONLY(OBJECT)},
    {"static Int32 Compare(String, String, Boolean?, CultureInfo?)", compare, NET_BY_CULTURE},
    {"static Int32 Compare(String, String, StringComparison)", compare, NET_BY_CULTURE},
    {"static Int32 Compare(String, Int32, String, Int32, Int32, Boolean?)", compare,
     NET_BY_CULTURE},
    {"static Int32 Compare(String, Int32, String, Int32, Int32, StringComparison)", compare},
    {"static Int32 CompareOrdinal(String, String)", compare, NET_ORDINAL},
    {"static Int32 CompareOrdinal(String, Int32, String, Int32, Int32)", compare, NET_ORDINAL},
    {"Boolean Contains(N, StringComparison?)", contains, 0, PARTS},
    {"Int32 IndexOf(N, Int32?, Int32?)", index_of, FIND_FIRST, PARTS},
    {"Int32 IndexOf(N, StringComparison)", index_of, FIND_FIRST, PARTS},
    {"Int32 IndexOf(String, Int32, StringComparison)", index_of, FIND_FIRST},
    {"Int32 IndexOf(String, Int32, Int32, StringComparison)", index_of, FIND_FIRST},
    {"Int32 LastIndexOf(N, Int32?, Int32?)", index_of, FIND_LAST, PARTS},
    {"Int32 LastIndexOf(String, StringComparison)", index_of, FIND_LAST},
    {"Int32 LastIndexOf(String, Int32, StringComparison)", index_of, FIND_LAST},
    {"Int32 LastIndexOf(String, Int32, Int32, StringComparison)", index_of, FIND_LAST},
    {"Int32 IndexOfAny(Char[], Int32?, Int32?)", index_of_any, FIND_FIRST},
    {"Int32 LastIndexOfAny(Char[], Int32?, Int32?)", index_of_any, FIND_LAST},
    {"Boolean StartsWith(Char)", starts_with},
    {"Boolean StartsWith(String, StringComparison?)", starts_with},
    {"Boolean StartsWith(String, Boolean, CultureInfo)", starts_with},
    {"Boolean EndsWith(Char)", ends_with},
    {"Boolean EndsWith(String, StringComparison?)", ends_with},
    {"Boolean EndsWith(String, Boolean, CultureInfo)", ends_with},
    {"static Boolean IsNullOrEmpty(String)", is_blank, false},
    {"static Boolean IsNullOrWhiteSpace(String)", is_blank, true},
    {"String Replace(Char, Char)", replace},
    {"String Replace(String, String, StringComparison?)", replace},
    {"String Replace(String, String, Boolean, CultureInfo)", replace},
    {"String[] Split(N, StringSplitOptions)", split, 0, PARTS},
    {"String[] Split(N, Int32, StringSplitOptions)", split, 0, PARTS},
    {"String[] Split(Char[], StringSplitOptions?)", split},
    {"String[] Split(Char[], Int32, StringSplitOptions?)", split},
    {"String[] Split(String[], StringSplitOptions)", split},
    {"String[] Split(String[], Int32, StringSplitOptions)", split},
    {NULL},
};
