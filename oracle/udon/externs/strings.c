/* The methods of String that make strings. */
#include "oracle/udon/externs/families.h"

static NetValue length(NetCall *call) {
    return net_int32(call->in[0].object->length);
}

static NetValue substring(NetCall *call) {
    NetText text = net_text(call->in[0]);
    NetRange range = net_range(call, 1, text.length);
    return net_new_string(call->runtime, net_slice(text, range.start, range.count));
}

static NetValue copy(NetCall *call) {
    return net_new_string(call->runtime, net_text(net_required(call, 0)));
}

static NetValue concatenate_two(NetCall *call) {
    NetText left = net_text(call->in[0]);
    NetText right = net_text(call->in[1]);
    NetObject *string = net_new_units(call->runtime, (int64_t)left.length + right.length);
    memcpy(net_units(string), left.units, 2 * (size_t)left.length);
    memcpy(net_units(string) + left.length, right.units, 2 * (size_t)right.length);
    return net_reference(NET_STRING, string);
}

static NetValue join_values(NetCall *call, NetText separator, const NetValue *values,
                            int64_t count) {
    net_charge_values(call->runtime, 4 * count);
    for (int64_t index = 0; index < count; index++) {
        net_append(call->runtime, index ? separator : NET_NO_TEXT);
        net_append_value(call->runtime, values[index], NET_NO_TEXT);
    }
    return net_take_string(call->runtime);
}

static NetValue concatenate(NetCall *call) {
    return join_values(call, NET_NO_TEXT, call->in, call->target->input_count);
}

static NetValue concatenate_array(NetCall *call) {
    const NetObject *array = net_required(call, 0).object;
    return join_values(call, NET_NO_TEXT, array->items, array->length);
}

static NetValue join(NetCall *call) {
    const NetObject *array = net_required(call, 1).object;
    NetRange range = net_range(call, 2, array->length);
    return join_values(call, net_input_text(call, 0), array->items + range.start, range.count);
}

static NetValue splice(NetCall *call, NetRange removed, NetText inserted) {
    NetText text = net_text(call->in[0]);
    int64_t end = removed.start + removed.count;
    net_append(call->runtime, net_slice(text, 0, removed.start));
    net_append(call->runtime, inserted);
    net_append(call->runtime, net_slice(text, end, text.length - end));
    return net_take_string(call->runtime);
}

static NetValue insert(NetCall *call) {
    return splice(call, net_checked_range(call, call->in[1].integer, 0, call->in[0].object->length),
                  net_text(net_required(call, 2)));
}

static NetValue remove_range(NetCall *call) {
    return splice(call, net_range(call, 1, call->in[0].object->length), NET_NO_TEXT);
}

enum { AT_START = 1, AT_END = 2 };

static NetValue pad(NetCall *call) {
    NetText text = net_text(call->in[0]);
    int64_t width = net_checked_range(call, 0, call->in[1].integer, INT32_MAX).count;
    net_append(call->runtime, call->target->variant == AT_END ? text : NET_NO_TEXT);
    net_append_repeated(call->runtime, (uint16_t)net_option(call, 2, NET_CHAR, ' '),
                        width - text.length);
    net_append(call->runtime, call->target->variant == AT_START ? text : NET_NO_TEXT);
    return net_take_string(call->runtime);
}

static NetValue trim(NetCall *call) {
    NetText text = net_text(call->in[0]);
    NetValue set = call->target->input_count > 1 ? call->in[1] : NET_NOTHING;
    while (call->target->variant & AT_START && text.length &&
           net_set_has(call->runtime, set, text.units[0])) {
        text = net_slice(text, 1, text.length - 1);
    }
    while (call->target->variant & AT_END && text.length &&
           net_set_has(call->runtime, set, text.units[text.length - 1])) {
        text.length--;
    }
    return net_new_string(call->runtime, text);
}

static NetValue change_case(NetCall *call) {
    NetValue changed = copy(call);
    uint16_t *units = net_units(changed.object);
    net_charge_values(call->runtime, changed.object->length);
    for (int32_t index = 0; index < changed.object->length; index++) {
        units[index] = net_change_case(units[index], call->target->variant);
    }
    return changed;
}

static void store_characters(NetText text, NetRange range, NetValue *characters) {
    for (int64_t index = 0; index < range.count; index++) {
        characters[index] = net_integer(NET_CHAR, text.units[range.start + index]);
    }
}

static NetValue to_characters(NetCall *call) {
    NetText text = net_text(call->in[0]);
    NetRange range = net_range(call, 1, text.length);
    NetObject *array = net_new_values(call->runtime, range.count, NET_NOTHING);
    store_characters(text, range, array->items);
    return net_reference(call->target->result, array);
}

static NetValue copy_characters(NetCall *call) {
    NetText text = net_text(call->in[0]);
    NetObject *array = net_required(call, 2).object;
    NetRange range = net_checked_range(call, call->in[1].integer, call->in[4].integer, text.length);
    net_charge_values(call->runtime, range.count);
    store_characters(text, range, array->items + net_range(call, 3, array->length).start);
    return NET_NOTHING;
}

void net_append_characters(NetCall *call, uint32_t index) {
    const NetObject *array = call->in[index].object;
    NetRange range = net_range(call, index + 1, array ? array->length : 0);
    net_charge_values(call->runtime, range.count);
    for (int64_t at = 0; array && at < range.count; at++) {
        net_append_repeated(call->runtime, (uint16_t)array->items[range.start + at].integer, 1);
    }
}

static NetValue from_characters(NetCall *call) {
    net_append_characters(call, 0);
    return net_take_string(call->runtime);
}

static NetValue repeat_character(NetCall *call) {
    net_append_repeated(call->runtime, (uint16_t)call->in[0].integer,
                        net_checked_range(call, 0, call->in[1].integer, INT32_MAX).count);
    return net_take_string(call->runtime);
}

static NetValue empty(NetCall *call) {
    return net_new_string(call->runtime, NET_NO_TEXT);
}

static bool accept(NetText *rest, uint16_t unit) {
    bool found = rest->length && rest->units[0] == unit;
    *rest = net_slice(*rest, found, rest->length - found);
    return found;
}

/* -1 if there are no digits. */
static int64_t accept_number(NetText *rest) {
    int64_t number = -1;
    while (rest->length && rest->units[0] >= '0' && rest->units[0] <= '9' && number < 1000000) {
        number = (number < 0 ? 0 : 10 * number) + rest->units[0] - '0';
        *rest = net_slice(*rest, 1, rest->length - 1);
    }
    return number;
}

/* `rest` follows the brace of {index,width:format}. */
static void append_item(NetRuntime *runtime, NetText *rest, const NetValue *values, int64_t count) {
    int64_t index = accept_number(rest);
    bool has_width = accept(rest, ',');
    bool pads_after = has_width && accept(rest, '-');
    int64_t width = has_width ? accept_number(rest) : 0;
    bool has_format = accept(rest, ':');
    NetText format = net_slice(*rest, 0, 0);
    while (has_format && format.length < rest->length && rest->units[format.length] != '}') {
        format.length++;
    }
    *rest = net_slice(*rest, format.length, rest->length - format.length);
    if (!accept(rest, '}') || index < 0 || index >= count || width < 0) {
        net_throw(runtime, "FormatException", "an item of the format is malformed or has no value");
    }
    size_t start = runtime->scratch.length;
    net_append_value(runtime, values[index], format);
    int64_t padding = width - (int64_t)(runtime->scratch.length - start) / 2;
    if (padding > 0 && !pads_after) {
        runtime->scratch.length = start;
        net_append_repeated(runtime, ' ', padding);
        net_append_value(runtime, values[index], format);
    } else {
        net_append_repeated(runtime, ' ', padding);
    }
}

void net_append_formatted(NetCall *call, uint32_t index) {
    index += call->target->inputs[index] == NET_FORMAT_PROVIDER;
    NetText rest = net_text(net_required(call, index++));
    const NetObject *array =
        net_is_array(call->target->inputs[index]) ? net_required(call, index).object : NULL;
    net_charge_values(call->runtime, rest.length);
    while (rest.length) {
        uint16_t unit = rest.units[0];
        accept(&rest, unit);
        if ((unit != '{' && unit != '}') || accept(&rest, unit)) {
            net_append_repeated(call->runtime, unit, 1);
        } else if (unit == '}') {
            net_throw(call->runtime, "FormatException", "the format has a stray `}`");
        } else {
            append_item(call->runtime, &rest, array ? array->items : call->in + index,
                        array ? (uint32_t)array->length : call->target->input_count - index);
        }
    }
}

static NetValue format(NetCall *call) {
    net_append_formatted(call, 0);
    return net_take_string(call->runtime);
}

#define SEPARATORS (ONLY(CHAR) | ONLY(STRING))

const NetRow net_string_rows[] = {
    {"Int32 get_Length()", length},
    {"String Substring(Int32, Int32?)", substring},
    {"static String Copy(String)", copy},
    {"Object Clone()", net_to_string},
    {"String ToString(IFormatProvider)", net_to_string},
    {"static String op_Addition(String, String)", concatenate_two},
    {"static String Concat(String, String)", concatenate_two},
    {"static String Concat(String, String, String, String?)", concatenate},
    {"static String Concat(Object, Object?, Object?)", concatenate},
    {"static String Concat(String[])", concatenate_array},
    {"static String Concat(Object[])", concatenate_array},
    {"static String Join(N, Object[])", join, 0, SEPARATORS},
    {"static String Join(N, String[])", join, 0, SEPARATORS},
    {"static String Join(N, String[], Int32, Int32)", join, 0, SEPARATORS},
    {"static String Format(String, Object, Object?, Object?)", format},
    {"static String Format(String, Object[])", format},
    {"static String Format(IFormatProvider, String, Object, Object?, Object?)", format},
    {"static String Format(IFormatProvider, String, Object[])", format},
    {"String Insert(Int32, String)", insert},
    {"String Remove(Int32, Int32?)", remove_range},
    {"String PadLeft(Int32, Char?)", pad, AT_START},
    {"String PadRight(Int32, Char?)", pad, AT_END},
    {"String Trim(Char?)", trim, AT_START | AT_END},
    {"String Trim(Char[])", trim, AT_START | AT_END},
    {"String TrimStart(Char?)", trim, AT_START},
    {"String TrimStart(Char[])", trim, AT_START},
    {"String TrimEnd(Char?)", trim, AT_END},
    {"String TrimEnd(Char[])", trim, AT_END},
    {"String ToLower(CultureInfo?)", change_case, NET_TO_LOWER},
    {"String ToLowerInvariant()", change_case, NET_TO_LOWER},
    {"String ToUpper(CultureInfo?)", change_case, NET_TO_UPPER},
    {"String ToUpperInvariant()", change_case, NET_TO_UPPER},
    {"Char[] ToCharArray()", to_characters},
    {"Char[] ToCharArray(Int32, Int32)", to_characters},
    {"Void CopyTo(Int32, Char[], Int32, Int32)", copy_characters},
    {"static String ctor(Char[])", from_characters},
    {"static String ctor(Char[], Int32, Int32)", from_characters},
    {"static String ctor(Char, Int32)", repeat_character},
    {"static String get_Empty()", empty},
    {NULL},
};
