/* The little of Unity and VRChat that a headless program meets. */
#include "oracle/udon/externs/families.h"

enum { MESSAGE, WARNING };

static NetValue write_log(NetCall *call) {
    NetRuntime *runtime = call->runtime;
    if (call->target->input_count > 1) {
        net_append_formatted(call, 0);
    } else if (call->in[0].type == NET_NULL) {
        net_append_ascii(runtime, "Null");
    } else {
        net_append_value(runtime, call->in[0], NET_NO_TEXT);
    }
    Text line = net_to_utf8(runtime, net_take_text(runtime));
    Output *output = call->target->variant == MESSAGE ? runtime->log : runtime->warnings;
    if (output && !output_line(output, line)) {
        net_stop(runtime, RUN_OUT_OF_OUTPUT);
    }
    return NET_NOTHING;
}

static NetValue send_event(NetCall *call) {
    NetText event = net_text(call->in[1]);
    net_charge_values(call->runtime, event.length);
    udon_send_event(call->machine, net_to_utf8(call->runtime, event));
    return NET_NOTHING;
}

static NetValue invariant_culture(NetCall *call) {
    return net_integer(call->target->result, 0);
}

/* The variant fills the axes that no argument gives. */
static NetValue create_vector(NetCall *call) {
    NetObject *axes = net_new_values(call->runtime, 3, net_real(NET_SINGLE, call->target->variant));
    memcpy(axes->items, call->in, call->target->input_count * sizeof(NetValue));
    return net_reference(NET_VECTOR3, axes);
}

static NetValue vector_axis(NetCall *call) {
    return net_real(NET_SINGLE, net_vector_axis(call->in[0], call->target->variant));
}

const NetRow net_host_rows[] = {
    {"static Void Log(Object)", write_log, MESSAGE, ONLY(DEBUG)},
    {"static Void LogWarning(Object)", write_log, WARNING, ONLY(DEBUG)},
    {"static Void LogError(Object)", write_log, WARNING, ONLY(DEBUG)},
    {"static Void LogFormat(String, Object[])", write_log, MESSAGE, ONLY(DEBUG)},
    {"static Void LogWarningFormat(String, Object[])", write_log, WARNING, ONLY(DEBUG)},
    {"static Void LogErrorFormat(String, Object[])", write_log, WARNING, ONLY(DEBUG)},
    {"Void SendCustomEvent(String)", send_event, 0, ONLY(BEHAVIOUR)},
    {"static T get_InvariantCulture()", invariant_culture, 0, ONLY(CULTURE)},
    {"static T ctor(Single, Single, Single?)", create_vector, 0, ONLY(VECTOR3)},
    {"static T get_zero()", create_vector, 0, ONLY(VECTOR3)},
    {"static T get_one()", create_vector, 1, ONLY(VECTOR3)},
    {"Single get_x()", vector_axis, 0, ONLY(VECTOR3)},
    {"Single get_y()", vector_axis, 1, ONLY(VECTOR3)},
    {"Single get_z()", vector_axis, 2, ONLY(VECTOR3)},
    {NULL},
};
