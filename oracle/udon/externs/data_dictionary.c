/* DataDictionary, laid out as .NET's Dictionary is, because that decides the order of its keys:
 * entries are chained from buckets, and a new key takes the place that was freed last. */
#include "oracle/udon/externs/families.h"

/* The fields. Links count from 1, and 0 ends a chain. A free entry has a null for its key. */
enum { COUNT = NET_USED, VALUES = NET_STORE, KEYS, LINKS, BUCKETS, FIRST_FREE, FIELD_COUNT };
enum { FIRST_CAPACITY = 4 };

static NetValue *column(NetValue dictionary, int field) {
    return dictionary.object->items[field].object->items;
}

static int32_t capacity_of(NetValue dictionary) {
    return dictionary.object->items[KEYS].object->length;
}

/* Empties it, and chains all entries in order as free. */
static void reset(NetRuntime *runtime, NetValue dictionary, int64_t capacity) {
    NetValue *fields = dictionary.object->items;
    for (int field = VALUES; field <= BUCKETS; field++) {
        fields[field] = net_reference(NET_OBJECT, net_new_values(runtime, capacity, NET_NOTHING));
    }
    for (int64_t entry = 0; entry + 1 < capacity; entry++) {
        column(dictionary, LINKS)[entry].integer = entry + 2;
    }
    fields[COUNT] = net_int32(0);
    fields[FIRST_FREE] = net_int32(1);
}

/* The link that leads to the key's entry, or else the 0 at the end of its chain. */
static int64_t *find_link(NetRuntime *runtime, NetValue dictionary, NetValue key) {
    uint64_t bucket = net_hash(runtime, key) & (capacity_of(dictionary) - 1);
    int64_t *link = &column(dictionary, BUCKETS)[bucket].integer;
    /* The hash of a reference is its address, which must not show in the count of steps. */
    bool is_counted = !net_has_object(key) || (key.type & NET_PAYLOAD_TYPE) == NET_STRING;
    while (*link && !net_equals(runtime, column(dictionary, KEYS)[*link - 1], key)) {
        net_charge_values(runtime, is_counted);
        link = &column(dictionary, LINKS)[*link - 1].integer;
    }
    return link;
}

static void put(NetRuntime *runtime, NetValue dictionary, NetValue key, NetValue value);

static void grow(NetRuntime *runtime, NetValue dictionary) {
    const NetValue *keys = column(dictionary, KEYS);
    const NetValue *values = column(dictionary, VALUES);
    int64_t count = capacity_of(dictionary);
    reset(runtime, dictionary, 2 * count);
    for (int64_t entry = 0; entry < count; entry++) {
        put(runtime, dictionary, keys[entry], values[entry]);
    }
}

static void put(NetRuntime *runtime, NetValue dictionary, NetValue key, NetValue value) {
    NetValue *fields = dictionary.object->items;
    int64_t *link = find_link(runtime, dictionary, key);
    if (*link == 0 && fields[FIRST_FREE].integer == 0) {
        grow(runtime, dictionary);
        link = find_link(runtime, dictionary, key);
    }
    if (*link == 0) {
        *link = fields[FIRST_FREE].integer;
        int64_t *next = &column(dictionary, LINKS)[*link - 1].integer;
        fields[FIRST_FREE].integer = *next;
        *next = 0;
        column(dictionary, KEYS)[*link - 1] = key;
        fields[COUNT].integer++;
    }
    column(dictionary, VALUES)[*link - 1] = value;
}

static const NetValue *find_value(const NetCall *call) {
    int64_t link = *find_link(call->runtime, call->in[0], call->in[1]);
    return link ? column(call->in[0], VALUES) + link - 1 : NULL;
}

static NetValue clear(NetCall *call) {
    reset(call->runtime, call->in[0], FIRST_CAPACITY);
    return call->in[0];
}

static NetValue create(NetCall *call) {
    call->in[0] =
        net_reference(NET_DICTIONARY, net_new_values(call->runtime, FIELD_COUNT, NET_NOTHING));
    return clear(call);
}

static NetValue count(NetCall *call) {
    return call->in[0].object->items[COUNT];
}

static NetValue get(NetCall *call) {
    const NetValue *value = find_value(call);
    if (!value) {
        net_throw(call->runtime, "KeyNotFoundException", "the dictionary has no such key");
    }
    return *value;
}

static NetValue try_get(NetCall *call) {
    return net_give_token(call, find_value(call), KEY_DOES_NOT_EXIST);
}

static NetValue contains_key(NetCall *call) {
    return net_boolean(find_value(call) != NULL);
}

static NetValue contains_value(NetCall *call) {
    return net_boolean(
        net_index_of(call, column(call->in[0], VALUES), capacity_of(call->in[0])).integer >= 0);
}

static NetValue set(NetCall *call) {
    put(call->runtime, call->in[0], call->in[1], call->in[2]);
    return NET_NOTHING;
}

static NetValue add(NetCall *call) {
    if (find_value(call)) {
        net_throw(call->runtime, "ArgumentException", "the dictionary already has that key");
    }
    return set(call);
}

static NetValue remove_key(NetCall *call) {
    NetValue dictionary = call->in[0];
    NetValue *fields = dictionary.object->items;
    if (call->target->out_parameter != NO_ID) {
        try_get(call);
    }
    int64_t *link = find_link(call->runtime, dictionary, call->in[1]);
    int64_t entry = *link - 1;
    if (entry >= 0) {
        *link = column(dictionary, LINKS)[entry].integer;
        column(dictionary, LINKS)[entry].integer = fields[FIRST_FREE].integer;
        column(dictionary, KEYS)[entry] = column(dictionary, VALUES)[entry] = NET_NOTHING;
        fields[FIRST_FREE].integer = entry + 1;
        fields[COUNT].integer--;
    }
    return net_boolean(entry >= 0);
}

/* The variant is the column. */
static NetValue list_column(NetCall *call) {
    const NetValue *tokens = column(call->in[0], call->target->variant);
    NetValue list = net_new_list(call->runtime, tokens, count(call).integer);
    NetValue *next = list.object->items[NET_STORE].object->items;
    net_charge_values(call->runtime, capacity_of(call->in[0]));
    for (int32_t entry = 0; entry < capacity_of(call->in[0]); entry++) {
        if (tokens[entry].type != NET_NULL) {
            *next++ = tokens[entry];
        }
    }
    return list;
}

const NetRow net_dictionary_rows[] = {
    {"static T ctor()", create},
    {"Int32 get_Count()", count},
    {"DataToken get_Item(DataToken)", get},
    {"Void set_Item(DataToken, DataToken)", set},
    {"Void SetValue(DataToken, DataToken)", set},
    {"Void Add(DataToken, DataToken)", add},
    {"Boolean TryGetValue(DataToken, DataToken&)", try_get},
    {"Boolean TryGetValue(DataToken, TokenType, DataToken&)", try_get},
    {"Boolean ContainsKey(DataToken)", contains_key},
    {"Boolean ContainsValue(DataToken)", contains_value, FIND_FIRST},
    {"Boolean Remove(DataToken)", remove_key},
    {"Boolean Remove(DataToken, DataToken&)", remove_key},
    {"Void Clear()", clear},
    {"DataList GetKeys()", list_column, KEYS},
    {"DataList GetValues()", list_column, VALUES},
    {"T ShallowClone()", net_clone_container, false},
    {"T DeepClone()", net_clone_container, true},
    {"Boolean Equals(T)", net_equals_extern},
    {NULL},
};
