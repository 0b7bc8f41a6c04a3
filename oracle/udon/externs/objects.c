/* System.Object, System.Type, and the methods that every type inherits. */
#include "oracle/udon/externs/families.h"

NetValue net_to_string(NetCall *call) {
    if (call->in[0].type == NET_STRING) {
        return call->in[0];
    }
    const NetValue *format = net_input_of(call, 1, NET_STRING);
    net_append_value(call->runtime, call->in[0], format ? net_text(*format) : NET_NO_TEXT);
    return net_take_string(call->runtime);
}

NetValue net_equals_extern(NetCall *call) {
    return net_boolean(net_equals(call->runtime, call->in[0], call->in[1]));
}

NetValue net_compare_extern(NetCall *call) {
    return net_int32(net_compare(call->runtime, call->in[0], call->in[1]));
}

static NetValue type_value(NetType type) {
    return type == NET_NULL ? NET_NOTHING : net_integer(NET_TYPE, type);
}

static NetValue get_type(NetCall *call) {
    return type_value(net_type_of(call->in[0]));
}

const NetRow net_inherited_rows[] = {
    {"String ToString()", net_to_string},
    {"Boolean Equals(Object)", net_equals_extern},
    {"Type GetType()", get_type},
    {NULL},
};

static NetValue same_reference(NetCall *call) {
    return net_boolean(net_same_reference(call->in[0], call->in[1]) == call->target->variant);
}

static NetValue create(NetCall *call) {
    return net_reference(NET_OBJECT, net_new_values(call->runtime, 0, NET_NOTHING));
}

static NetValue find_type(NetCall *call) {
    NetText name = net_text(net_required(call, 0));
    net_charge_values(call->runtime, name.length);
    return type_value(net_type_named(net_to_utf8(call->runtime, name), NET_FULL_NAME));
}

static NetType instance_type(const NetCall *call) {
    return (NetType)call->in[0].integer;
}

static NetValue type_name(NetCall *call) {
    net_append_ascii(call->runtime, net_type_name(instance_type(call), call->target->variant).text);
    return net_take_string(call->runtime);
}

static NetValue is_instance(NetCall *call) {
    return net_boolean(net_is_instance(instance_type(call), call->in[1]));
}

static NetValue is_assignable(NetCall *call) {
    return net_boolean(call->in[1].type != NET_NULL &&
                       net_assignable(instance_type(call), (NetType)call->in[1].integer));
}

static NetValue is_array(NetCall *call) {
    return net_boolean(net_is_array(instance_type(call)));
}

static NetValue is_value_type(NetCall *call) {
    return net_boolean(net_is_value_type(instance_type(call)));
}

static NetValue element_type(NetCall *call) {
    NetType type = instance_type(call);
    return type_value(net_is_array(type) ? net_element_type(type) : NET_NULL);
}

const NetRow net_object_rows[] = {
    {"static Boolean op_Equality(T, T)", same_reference, true},
    {"static Boolean op_Inequality(T, T)", same_reference, false},
    {"static Boolean ReferenceEquals(T, T)", same_reference, true, ONLY(OBJECT)},
    {"static Boolean Equals(T, T)", net_equals_extern, 0, ONLY(OBJECT)},
    {"static T ctor()", create, 0, ONLY(OBJECT)},
    {"static T GetType(String)", find_type, 0, ONLY(TYPE)},
    {"Boolean Equals(T)", net_equals_extern, 0, ONLY(TYPE)},
    {"String get_Name()", type_name, NET_SHORT_NAME, ONLY(TYPE)},
    {"String get_FullName()", type_name, NET_FULL_NAME, ONLY(TYPE)},
    {"Boolean IsInstanceOfType(Object)", is_instance, 0, ONLY(TYPE)},
    {"Boolean IsAssignableFrom(T)", is_assignable, 0, ONLY(TYPE)},
    {"Boolean get_IsArray()", is_array, 0, ONLY(TYPE)},
    {"Boolean get_IsValueType()", is_value_type, 0, ONLY(TYPE)},
    {"T GetElementType()", element_type, 0, ONLY(TYPE)},
    {NULL},
};
