/* System.Text.StringBuilder. Every edit builds its new text in the scratch buffer and splices it
 * in. */
#include "oracle/udon/externs/families.h"

static NetText current(const NetCall *call) {
    return net_builder_text(call->in[0].object);
}

static NetValue splice(NetCall *call, NetRange removed) {
    NetValue *fields = call->in[0].object->items;
    NetText text = current(call);
    NetText inserted = net_take_text(call->runtime);
    int64_t tail = text.length - removed.start - removed.count;
    int64_t length = removed.start + inserted.length + tail;
    if (!fields[NET_STORE].object || length > fields[NET_STORE].object->length) {
        fields[NET_STORE] =
            net_reference(NET_STRING, net_new_units(call->runtime, length * 3 / 2 + 16));
        memcpy(net_units(fields[NET_STORE].object), text.units, 2 * (size_t)removed.start);
    }
    uint16_t *gap = net_units(fields[NET_STORE].object) + removed.start;
    net_charge(call->runtime, 2 * tail);
    memmove(gap + inserted.length, text.units + text.length - tail, 2 * (size_t)tail);
    memcpy(gap, inserted.units, 2 * (size_t)inserted.length);
    fields[NET_USED].integer = length;
    return call->in[0];
}

static NetValue splice_at_end(NetCall *call) {
    return splice(call, (NetRange){current(call).length, 0});
}

static NetValue create(NetCall *call) {
    const NetValue *start = net_input_of(call, 0, NET_STRING);
    net_checked_range(call, 0, net_option(call, 0, NET_INT32, 0), INT32_MAX);
    net_append(call->runtime, start ? net_text(*start) : NET_NO_TEXT);
    call->in[0] =
        net_reference(NET_BUILDER, net_new_values(call->runtime, NET_GROWABLE_FIELDS, NET_NOTHING));
    return splice_at_end(call);
}

static void build_input(NetCall *call, uint32_t index) {
    if (call->target->inputs[index] == NET_ARRAY_OF + NET_CHAR) {
        net_append_characters(call, index);
    } else {
        net_append_value(call->runtime, call->in[index], NET_NO_TEXT);
    }
}

static NetValue append(NetCall *call) {
    build_input(call, 1);
    return splice_at_end(call);
}

static NetValue append_line(NetCall *call) {
    net_append(call->runtime, call->target->input_count > 1 ? net_text(call->in[1]) : NET_NO_TEXT);
    net_append_ascii(call->runtime, "\n");
    return splice_at_end(call);
}

static NetValue append_repeated(NetCall *call) {
    net_append_repeated(call->runtime, (uint16_t)call->in[1].integer,
                        net_checked_range(call, 0, call->in[2].integer, INT32_MAX).count);
    return splice_at_end(call);
}

static NetValue append_part(NetCall *call) {
    NetText text = net_text(call->in[1]);
    NetRange range = net_range(call, 2, text.length);
    net_append(call->runtime, net_slice(text, range.start, range.count));
    return splice_at_end(call);
}

static NetValue append_format(NetCall *call) {
    net_append_formatted(call, 1);
    return splice_at_end(call);
}

static NetValue insert(NetCall *call) {
    NetRange place = net_checked_range(call, call->in[1].integer, 0, current(call).length);
    build_input(call, 2);
    return splice(call, place);
}

static NetValue remove_range(NetCall *call) {
    return splice(call, net_range(call, 1, current(call).length));
}

static NetValue replace(NetCall *call) {
    NetRange range = net_range(call, 3, current(call).length);
    net_append_replaced(call, net_slice(current(call), range.start, range.count));
    return splice(call, range);
}

static NetValue substring(NetCall *call) {
    NetRange range = net_range(call, 1, current(call).length);
    return net_new_string(call->runtime, net_slice(current(call), range.start, range.count));
}

static NetValue get_length(NetCall *call) {
    return net_int32(current(call).length);
}

static NetValue set_length(NetCall *call) {
    int64_t length = current(call).length;
    int64_t wanted = net_checked_range(call, 0, call->in[1].integer, INT32_MAX).count;
    net_append_repeated(call->runtime, 0, wanted - length);
    return wanted < length ? splice(call, (NetRange){wanted, length - wanted})
                           : splice_at_end(call);
}

static NetValue access_character(NetCall *call) {
    int64_t index = net_checked_range(call, call->in[1].integer, 1, current(call).length).start;
    uint16_t *unit = net_units(call->in[0].object->items[NET_STORE].object) + index;
    *unit = (uint16_t)net_option(call, 2, NET_CHAR, *unit);
    return net_integer(NET_CHAR, *unit);
}

#define PRINTABLE (PRIMITIVES | ONLY(STRING) | ONLY(OBJECT))

const NetRow net_builder_rows[] = {
    {"static T ctor(String?, Int32?)", create},
    {"static T ctor(Int32)", create},
    {"T Append(N)", append, 0, PRINTABLE | ONLY(BUILDER)},
    {"T Append(Char[])", append},
    {"T Append(Char[], Int32, Int32)", append},
    {"T Append(Char, Int32)", append_repeated},
    {"T Append(String, Int32, Int32)", append_part},
    {"T AppendLine(String?)", append_line},
    {"T AppendFormat(String, Object, Object?, Object?)", append_format},
    {"T AppendFormat(String, Object[])", append_format},
    {"T Insert(Int32, N)", insert, 0, PRINTABLE},
    {"T Insert(Int32, Char[])", insert},
    {"T Remove(Int32, Int32)", remove_range},
    {"T Clear()", remove_range},
    {"T Replace(N, N)", replace, 0, ONLY(CHAR) | ONLY(STRING)},
    {"T Replace(N, N, Int32, Int32)", replace, 0, ONLY(CHAR) | ONLY(STRING)},
    {"String ToString(Int32, Int32)", substring},
    {"Int32 get_Length()", get_length},
    {"Void set_Length(Int32)", set_length},
    {"Char get_Chars(Int32)", access_character},
    {"Void set_Chars(Int32, Char)", access_character},
    {NULL},
};
