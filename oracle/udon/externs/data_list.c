/* DataList: a count and a store that doubles. The store past the count is null. */
#include "oracle/udon/externs/families.h"

static int64_t count_of(NetValue list) {
    return list.object->items[NET_USED].integer;
}

static NetValue *tokens_of(NetValue list) {
    return list.object->items[NET_STORE].object->items;
}

static NetValue new_store(NetRuntime *runtime, const NetValue *tokens, int64_t count,
                          int64_t capacity) {
    NetObject *store = net_new_values(runtime, capacity, NET_NOTHING);
    for (int64_t index = 0; index < count; index++) {
        store->items[index] = tokens[index];
    }
    return net_reference(NET_OBJECT, store);
}

NetValue net_new_list(NetRuntime *runtime, const NetValue *tokens, int64_t count) {
    NetObject *list = net_new_values(runtime, NET_GROWABLE_FIELDS, net_int32(count));
    list->items[NET_STORE] = new_store(runtime, tokens, count, count);
    return net_reference(NET_LIST, list);
}

/* `inserted` must not lie in the list's own store. */
static NetValue splice(NetCall *call, NetRange removed, const NetValue *inserted, int64_t count) {
    NetValue list = call->in[0];
    NetValue *fields = list.object->items;
    int64_t old_count = count_of(list);
    int64_t new_count = old_count - removed.count + count;
    int64_t capacity = fields[NET_STORE].object->length;
    if (new_count > capacity) {
        capacity = capacity ? 2 * capacity : 4;
        fields[NET_STORE] = new_store(call->runtime, tokens_of(list), old_count,
                                      capacity > new_count ? capacity : new_count);
    }
    NetValue *gap = tokens_of(list) + removed.start;
    int64_t tail = old_count - removed.start - removed.count;
    net_charge_values(call->runtime, tail + count + removed.count);
    if (tail) {
        memmove(gap + count, gap + removed.count, tail * sizeof *gap);
    }
    for (int64_t index = 0; index < count; index++) {
        gap[index] = inserted[index];
    }
    for (int64_t index = new_count; index < old_count; index++) {
        tokens_of(list)[index] = NET_NOTHING;
    }
    fields[NET_USED].integer = new_count;
    return net_boolean(true);
}

static NetValue create(NetCall *call) {
    const NetObject *array = call->target->input_count ? net_required(call, 0).object : NULL;
    return net_new_list(call->runtime, array ? array->items : NULL, array ? array->length : 0);
}

static NetValue count(NetCall *call) {
    return net_int32(count_of(call->in[0]));
}

static NetValue get_capacity(NetCall *call) {
    return net_int32(call->in[0].object->items[NET_STORE].object->length);
}

static NetValue set_capacity(NetCall *call) {
    int64_t length = count_of(call->in[0]);
    int64_t capacity = net_option(call, 1, NET_INT32, length);
    net_checked_range(call, 0, length, capacity);
    return call->in[0].object->items[NET_STORE] =
               new_store(call->runtime, tokens_of(call->in[0]), length, capacity);
}

static NetRange one_index(const NetCall *call) {
    return net_checked_range(call, call->in[1].integer, 1, count_of(call->in[0]));
}

static NetValue get(NetCall *call) {
    return tokens_of(call->in[0])[one_index(call).start];
}

static NetValue set(NetCall *call) {
    return tokens_of(call->in[0])[one_index(call).start] = call->in[2];
}

static NetValue *find_index(const NetCall *call) {
    int64_t index = call->in[1].integer;
    return index >= 0 && index < count_of(call->in[0]) ? tokens_of(call->in[0]) + index : NULL;
}

static NetValue try_get(NetCall *call) {
    return net_give_token(call, find_index(call), INDEX_OUT_OF_RANGE);
}

static NetValue try_set(NetCall *call) {
    NetValue *token = find_index(call);
    if (token) {
        *token = call->in[2];
    }
    return net_boolean(token != NULL);
}

/* Add, AddRange, Insert and InsertRange. */
static NetValue insert(NetCall *call) {
    uint32_t last = call->target->input_count - 1;
    int64_t length = count_of(call->in[0]);
    NetRange place = net_checked_range(call, last == 2 ? call->in[1].integer : length, 0, length);
    if (call->target->inputs[last] == NET_TOKEN) {
        return splice(call, place, &call->in[last], 1);
    }
    NetValue other = net_required(call, last);
    if (other.object == call->in[0].object) {
        other = net_new_list(call->runtime, tokens_of(other), length);
    }
    return splice(call, place, tokens_of(other), count_of(other));
}

static NetValue remove_at(NetCall *call) {
    return splice(call, one_index(call), NULL, 0);
}

static NetValue remove_range(NetCall *call) {
    return splice(call, net_range(call, 1, count_of(call->in[0])), NULL, 0);
}

static NetValue index_of(NetCall *call) {
    return net_index_of(call, tokens_of(call->in[0]), count_of(call->in[0]));
}

static NetValue contains(NetCall *call) {
    return net_boolean(index_of(call).integer >= 0);
}

static NetValue remove_first(NetCall *call) {
    int64_t index = index_of(call).integer;
    return index < 0 ? net_boolean(false) : splice(call, (NetRange){index, 1}, NULL, 0);
}

static NetValue remove_all(NetCall *call) {
    NetValue *tokens = tokens_of(call->in[0]);
    int64_t length = count_of(call->in[0]);
    int64_t kept = 0;
    net_charge_values(call->runtime, 2 * length);
    for (int64_t index = 0; index < length; index++) {
        tokens[kept] = tokens[index];
        kept += !net_equals(call->runtime, tokens[index], call->in[1]);
    }
    splice(call, (NetRange){kept, length - kept}, NULL, 0);
    return net_boolean(kept < length);
}

enum { COPY_RANGE, REVERSE, SORT, BINARY_SEARCH };

static NetValue on_range(NetCall *call) {
    NetRange range = net_range(call, 1, count_of(call->in[0]));
    NetValue *tokens = tokens_of(call->in[0]);
    switch (call->target->variant) {
    case COPY_RANGE:
        return net_new_list(call->runtime, tokens + range.start, range.count);
    case REVERSE:
        net_reverse(call->runtime, tokens + range.start, range.count);
        return NET_NOTHING;
    case SORT:
        net_sort(call->runtime, tokens + range.start, NULL, range.count);
        return NET_NOTHING;
    default:
        return net_int32(net_binary_search(call->runtime, tokens, range.start, range.count,
                                           net_last_input(call)));
    }
}

static NetValue to_array(NetCall *call) {
    int64_t length = count_of(call->in[0]);
    return net_reference(call->target->result,
                         new_store(call->runtime, tokens_of(call->in[0]), length, length).object);
}

const NetRow net_list_rows[] = {
    {"static T ctor(DataToken[]?)", create},
    {"Int32 get_Count()", count},
    {"Int32 get_Capacity()", get_capacity},
    {"Void set_Capacity(Int32)", set_capacity},
    {"Void TrimExcess()", set_capacity},
    {"DataToken get_Item(Int32)", get},
    {"Void set_Item(Int32, DataToken)", set},
    {"Boolean TryGetValue(Int32, DataToken&)", try_get},
    {"Boolean TryGetValue(Int32, TokenType, DataToken&)", try_get},
    {"Boolean SetValue(Int32, DataToken)", try_set},
    {"Void Add(DataToken)", insert},
    {"Void AddRange(T)", insert},
    {"Void Insert(Int32, DataToken)", insert},
    {"Void InsertRange(Int32, T)", insert},
    {"Void RemoveAt(Int32)", remove_at},
    {"Void RemoveRange(Int32, Int32)", remove_range},
    {"Void Clear()", remove_range},
    {"Boolean Remove(DataToken)", remove_first, FIND_FIRST},
    {"Boolean RemoveAll(DataToken)", remove_all},
    {"Boolean Contains(DataToken)", contains, FIND_FIRST},
    {"Int32 IndexOf(DataToken, Int32?, Int32?)", index_of, FIND_FIRST},
    {"Int32 LastIndexOf(DataToken, Int32?, Int32?)", index_of, FIND_LAST},
    {"T GetRange(Int32, Int32)", on_range, COPY_RANGE},
    {"Void Reverse()", on_range, REVERSE},
    {"Void Reverse(Int32, Int32)", on_range, REVERSE},
    {"Void Sort()", on_range, SORT},
    {"Void Sort(Int32, Int32)", on_range, SORT},
    {"Int32 BinarySearch(DataToken)", on_range, BINARY_SEARCH},
    {"Int32 BinarySearch(Int32, Int32, DataToken)", on_range, BINARY_SEARCH},
    {"DataToken[] ToArray()", to_array},
    {"T ShallowClone()", net_clone_container, false},
    {"T DeepClone()", net_clone_container, true},
    {"Boolean Equals(T)", net_equals_extern},
    {NULL},
};
