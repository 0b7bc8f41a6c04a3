/* DataToken. A token is the value that it holds with NET_IN_TOKEN added to the type, so making one
 * allocates nothing. A null made from a reference is marked NET_BY_REFERENCE, and reads back as
 * null; the empty token does not. */
#include "oracle/udon/externs/families.h"

static NetValue wrap(NetValue value, bool by_reference) {
    if (!(value.type & NET_IN_TOKEN)) {
        value.type |= NET_IN_TOKEN | (by_reference || !value.type ? NET_BY_REFERENCE : 0);
    }
    return value;
}

static NetValue unwrap(NetValue token) {
    token.type &= NET_PAYLOAD_TYPE;
    return token;
}

static NetValue create(NetCall *call) {
    return wrap(call->in[0], call->target->inputs[0] == NET_OBJECT);
}

/* The value of TokenType. */
static int64_t kind_of(NetValue token) {
    static const NetType kinds[] = {
        NET_NULL,   NET_BOOLEAN, NET_SBYTE,      NET_BYTE,   NET_INT16,     NET_UINT16,
        NET_INT32,  NET_UINT32,  NET_INT64,      NET_UINT64, NET_SINGLE,    NET_DOUBLE,
        NET_STRING, NET_LIST,    NET_DICTIONARY, NET_OBJECT, NET_DATA_ERROR};
    NetType held = unwrap(token).type;
    held = token.type & NET_BY_REFERENCE && held != NET_NULL ? NET_OBJECT : held;
    int64_t kind = 0;
    while (kinds[kind] != held) {
        kind++;
    }
    return kind;
}

static NetValue get_kind(NetCall *call) {
    return net_integer(NET_TOKEN_TYPE, kind_of(call->in[0]));
}

static bool holds_number(NetValue token) {
    return net_is_number(token.type - NET_IN_TOKEN);
}

/* Whether C# converts one number to the other with no cast. */
static bool widens(NetType from, NetType to) {
    bool loses_sign = net_wrap(from, UINT64_MAX).integer < 0 && from != NET_UINT64 &&
                      (to == NET_UINT64 || net_wrap(to, UINT64_MAX).integer > 0);
    return net_is_real(to)
               ? from < to
               : net_is_integer(from) && net_byte_size(from) < net_byte_size(to) && !loses_sign;
}

static NetValue get(NetCall *call) {
    NetValue token = call->in[0];
    NetValue held = unwrap(token);
    NetType wanted = call->target->result;
    bool is_reference = token.type & NET_BY_REFERENCE;
    if (is_reference ? wanted == NET_OBJECT || (!held.type && !net_is_value_type(wanted))
                     : held.type == wanted) {
        return held;
    }
    if (holds_number(token) && net_is_number(wanted) && widens(held.type, wanted)) {
        return net_convert(call->runtime, held, wanted);
    }
    if (wanted == NET_DATA_ERROR) {
        return net_default(wanted);
    }
    net_throw(call->runtime, "InvalidOperationException", "the token holds %s%s, not a %s",
              is_reference ? "a reference to " : "", net_type_name(held.type, NET_FULL_NAME).text,
              net_type_name(wanted, NET_FULL_NAME).text);
}

static NetValue is_null(NetCall *call) {
    return net_boolean(unwrap(call->in[0]).type == NET_NULL);
}

static NetValue is_empty(NetCall *call) {
    return net_boolean(call->in[0].type == NET_IN_TOKEN);
}

static NetValue is_number(NetCall *call) {
    return net_boolean(holds_number(call->in[0]));
}

static NetValue equals_value(NetCall *call) {
    return net_boolean(net_equals(call->runtime, wrap(call->in[0], false),
                                  wrap(call->in[1], false)) == call->target->variant);
}

NetValue net_give_token(NetCall *call, const NetValue *found, int error) {
    if (found && net_option(call, 2, NET_TOKEN_TYPE, kind_of(*found)) != kind_of(*found)) {
        found = NULL;
        error = TYPE_MISMATCH;
    }
    call->in[call->target->out_parameter] =
        found ? *found : wrap(net_integer(NET_DATA_ERROR, error), false);
    return net_boolean(found != NULL);
}

static NetValue clone_container(NetRuntime *runtime, NetValue container, bool deep, int depth) {
    enum { MOST_DEPTH = 2000 };
    if (depth > MOST_DEPTH) {
        net_throw(runtime, "StackOverflowException", "containers are nested over %d deep",
                  MOST_DEPTH);
    }
    NetValue copy = net_clone_object(runtime, container);
    for (int32_t field = NET_STORE; field < copy.object->length; field++) {
        NetValue *part = &copy.object->items[field];
        *part = net_has_object(*part) ? net_clone_object(runtime, *part) : *part;
    }
    NetObject *store = copy.object->items[NET_STORE].object;
    /* A dictionary's keys are kept apart from the store, and are never cloned. */
    for (int32_t index = 0; deep && index < store->length; index++) {
        NetValue *token = &store->items[index];
        if (token->type == NET_IN_TOKEN + NET_LIST ||
            token->type == NET_IN_TOKEN + NET_DICTIONARY) {
            *token = clone_container(runtime, *token, true, depth + 1);
        }
    }
    return copy;
}

NetValue net_clone_container(NetCall *call) {
    return clone_container(call->runtime, call->in[0], call->target->variant, 0);
}

#define HELD                                                                                       \
    (NUMBERS | ONLY(BOOLEAN) | ONLY(STRING) | ONLY(LIST) | ONLY(DICTIONARY) | ONLY(DATA_ERROR))
#define COMPARED (HELD & ~ONLY(BOOLEAN))

const NetRow net_token_rows[] = {
    {"static T ctor(N)", create, 0, HELD | ONLY(OBJECT)},
    {"static T op_Implicit(N)", create, 0, HELD},
    {"static N op_Explicit(T)", get, 0, HELD},
    {"Boolean get_Boolean()", get},
    {"SByte get_SByte()", get},
    {"Byte get_Byte()", get},
    {"Int16 get_Short()", get},
    {"UInt16 get_UShort()", get},
    {"Int32 get_Int()", get},
    {"UInt32 get_UInt()", get},
    {"Int64 get_Long()", get},
    {"UInt64 get_ULong()", get},
    {"Single get_Float()", get},
    {"Double get_Double()", get},
    {"Double get_Number()", get},
    {"String get_String()", get},
    {"DataList get_DataList()", get},
    {"DataDictionary get_DataDictionary()", get},
    {"Object get_Reference()", get},
    {"DataError get_Error()", get},
    {"TokenType get_TokenType()", get_kind},
    {"Boolean get_IsNull()", is_null},
    {"Boolean get_IsEmpty()", is_empty},
    {"Boolean get_IsNumber()", is_number},
    {"Boolean Equals(N)", equals_value, true, HELD | ONLY(TOKEN)},
    {"static Boolean op_Equality(T*, N*)", equals_value, true, COMPARED | ONLY(TOKEN)},
    {"static Boolean op_Equality(N*, T*)", equals_value, true, COMPARED},
    {"static Boolean op_Inequality(T*, N*)", equals_value, false, COMPARED | ONLY(TOKEN)},
    {"static Boolean op_Inequality(N*, T*)", equals_value, false, COMPARED},
    {"Int32 CompareTo(N)", net_compare_extern, 0, ONLY(TOKEN) | ONLY(OBJECT)},
    {NULL},
};
