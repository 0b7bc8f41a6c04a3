/* Arrays of one dimension. An array knows the type of its elements, so a store through an Object[]
 * that is really a String[] is checked. */
#include <inttypes.h>

#include "oracle/udon/externs/families.h"

static NetValue new_array(NetRuntime *runtime, NetType element, int64_t length) {
    if (length < 0) {
        net_throw(runtime, "OverflowException", "the length is negative");
    }
    return net_reference(NET_ARRAY_OF + element,
                         net_new_values(runtime, length, net_default(element)));
}

static NetValue create(NetCall *call) {
    return new_array(call->runtime, net_element_type(call->target->result), call->in[0].integer);
}

static NetValue create_instance(NetCall *call) {
    NetType element = (NetType)net_required(call, 0).integer;
    if (net_is_array(element)) {
        net_throw(call->runtime, "NotEmulated", "the emulator lacks typed arrays of arrays");
    }
    return new_array(call->runtime, element, call->in[1].integer);
}

static NetValue *element_at(const NetCall *call, int64_t index) {
    NetObject *array = call->in[0].object;
    if (index < 0 || index >= array->length) {
        net_throw(call->runtime, "IndexOutOfRangeException",
                  "index %" PRId64 " is outside a length of %d", index, array->length);
    }
    return &array->items[index];
}

static NetValue checked_element(NetRuntime *runtime, NetValue array, NetValue value) {
    NetType wanted = net_element_type(array.type);
    if (value.type == NET_NULL) {
        return net_default(wanted);
    }
    if (!net_is_instance(wanted, value)) {
        net_throw(runtime, "ArrayTypeMismatchException", "a %s cannot hold a %s",
                  net_type_name(array.type, NET_FULL_NAME).text,
                  net_type_name(net_type_of(value), NET_FULL_NAME).text);
    }
    return value;
}

static NetValue get(NetCall *call) {
    return *element_at(call, call->in[1].integer);
}

/* The variant is the input that holds the index; the other is the value. */
static NetValue set(NetCall *call) {
    int index = call->target->variant;
    NetValue *element = element_at(call, call->in[index].integer);
    *element = checked_element(call->runtime, call->in[0], call->in[3 - index]);
    return NET_NOTHING;
}

static void check_dimension(const NetCall *call) {
    if (net_option(call, 1, NET_INT32, 0) != 0) {
        net_throw(call->runtime, "IndexOutOfRangeException", "the array has one dimension");
    }
}

/* The variant is added to the length. */
static NetValue length(NetCall *call) {
    check_dimension(call);
    return net_integer(call->target->result, call->in[0].object->length + call->target->variant);
}

/* What is the same for every array. */
static NetValue constant(NetCall *call) {
    check_dimension(call);
    return net_integer(call->target->result, call->target->variant);
}

static void copy_elements(NetCall *call, NetValue from, int64_t start, NetValue to, int64_t place,
                          int64_t count) {
    net_checked_range(call, start | place, count, INT64_MAX);
    if (count > from.object->length - start || count > to.object->length - place) {
        net_throw(call->runtime, "ArgumentException", "an array is too short for the copy");
    }
    net_charge_values(call->runtime, count);
    if (from.type == to.type) {
        memmove(to.object->items + place, from.object->items + start, count * sizeof(NetValue));
        return;
    }
    for (int64_t index = 0; index < count; index++) {
        to.object->items[place + index] =
            checked_element(call->runtime, to, from.object->items[start + index]);
    }
}

static NetValue copy_start(NetCall *call) {
    copy_elements(call, net_required(call, 0), 0, net_required(call, 1), 0, call->in[2].integer);
    return NET_NOTHING;
}

static NetValue copy_range(NetCall *call) {
    copy_elements(call, net_required(call, 0), call->in[1].integer, net_required(call, 2),
                  call->in[3].integer, call->in[4].integer);
    return NET_NOTHING;
}

static NetValue copy_to(NetCall *call) {
    copy_elements(call, call->in[0], 0, net_required(call, 1), call->in[2].integer,
                  call->in[0].object->length);
    return NET_NOTHING;
}

static NetValue clone_array(NetCall *call) {
    return net_clone_object(call->runtime, call->in[0]);
}

static NetValue clear(NetCall *call) {
    NetValue array = net_required(call, 0);
    NetRange range = net_range(call, 1, array.object->length);
    net_charge_values(call->runtime, range.count);
    for (int64_t index = 0; index < range.count; index++) {
        array.object->items[range.start + index] = net_default(net_element_type(array.type));
    }
    return NET_NOTHING;
}

static NetValue index_of(NetCall *call) {
    const NetObject *array = net_required(call, 0).object;
    return net_index_of(call, array->items, array->length);
}

static NetValue reverse(NetCall *call) {
    NetObject *array = net_required(call, 0).object;
    NetRange range = net_range(call, 1, array->length);
    net_reverse(call->runtime, array->items + range.start, range.count);
    return NET_NOTHING;
}

static NetValue sort(NetCall *call) {
    NetObject *keys = net_required(call, 0).object;
    const NetValue *second = net_input_of(call, 1, NET_ARRAY);
    NetObject *items = second && second->object != keys ? second->object : NULL;
    NetRange range = net_range(call, second ? 2 : 1, keys->length);
    net_checked_range(call, range.start, range.count, (items ? items : keys)->length);
    net_sort(call->runtime, keys->items + range.start, items ? items->items + range.start : NULL,
             range.count);
    return NET_NOTHING;
}

static NetValue binary_search(NetCall *call) {
    const NetObject *array = net_required(call, 0).object;
    NetRange range = net_range(call, 1, array->length);
    return net_int32(net_binary_search(call->runtime, array->items, range.start, range.count,
                                       net_last_input(call)));
}

#define INDEXES (ONLY(INT32) | ONLY(INT64))

const NetRow net_typed_array_rows[] = {
    {"static T ctor(Int32)", create},
    {"E Get(Int32)", get},
    {"Void Set(Int32, E)", set, 1},
    {NULL},
};

const NetRow net_any_array_rows[] = {
    {"Int32 get_Length()", length},
    {"Int64 get_LongLength()", length},
    {"Int32 GetLength(Int32)", length},
    {"Int64 GetLongLength(Int32)", length},
    {"Int32 GetUpperBound(Int32)", length, -1},
    {"Int32 GetLowerBound(Int32)", constant, 0},
    {"Int32 get_Rank()", constant, 1},
    {"Boolean get_IsFixedSize()", constant, true},
    {"Boolean get_IsReadOnly()", constant, false},
    {"Boolean get_IsSynchronized()", constant, false},
    {"Object GetValue(N)", get, 0, INDEXES},
    {"Void SetValue(Object, N)", set, 2, INDEXES},
    {"Void CopyTo(Array, N)", copy_to, 0, INDEXES},
    {"Object Clone()", clone_array},
    {NULL},
};

const NetRow net_array_class_rows[] = {
    {"static Array CreateInstance(Type, Int32)", create_instance},
    {"static Void Copy(Array, Array, N)", copy_start, 0, INDEXES},
    {"static Void Copy(Array, N, Array, N, N)", copy_range, 0, INDEXES},
    {"static Void ConstrainedCopy(Array, Int32, Array, Int32, Int32)", copy_range},
    {"static Void Clear(Array, Int32, Int32)", clear},
    {"static Int32 IndexOf(Array, Object, Int32?, Int32?)", index_of, FIND_FIRST},
    {"static Int32 LastIndexOf(Array, Object, Int32?, Int32?)", index_of, FIND_LAST},
    {"static Void Reverse(Array)", reverse},
    {"static Void Reverse(Array, Int32, Int32)", reverse},
    {"static Void Sort(Array, Array?)", sort},
    {"static Void Sort(Array, Int32, Int32)", sort},
    {"static Void Sort(Array, Array, Int32, Int32)", sort},
    {"static Int32 BinarySearch(Array, Object)", binary_search},
    {"static Int32 BinarySearch(Array, Int32, Int32, Object)", binary_search},
    {NULL},
};
