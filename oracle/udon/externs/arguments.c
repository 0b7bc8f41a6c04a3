#include <inttypes.h>

#include "oracle/udon/externs/families.h"

const NetValue *net_input_of(const NetCall *call, uint32_t first, NetType type) {
    for (uint32_t index = first; index < call->target->input_count; index++) {
        if (call->target->inputs[index] == type) {
            return &call->in[index];
        }
    }
    return NULL;
}

int64_t net_option(const NetCall *call, uint32_t first, NetType type, int64_t fallback) {
    const NetValue *input = net_input_of(call, first, type);
    return input ? input->integer : fallback;
}

NetValue net_required(const NetCall *call, uint32_t index) {
    if (call->in[index].type == NET_NULL) {
        net_throw(call->runtime, "ArgumentNullException", "operand %u is null", index + 1);
    }
    return call->in[index];
}

NetText net_input_text(NetCall *call, uint32_t index) {
    if (call->in[index].type == NET_CHAR) {
        call->in[index].unit = (uint16_t)call->in[index].integer;
        return (NetText){&call->in[index].unit, 1};
    }
    return net_text(call->in[index]);
}

NetRange net_checked_range(const NetCall *call, int64_t start, int64_t count, int64_t length) {
    if (start < 0 || count < 0 || start > length || count > length - start) {
        net_throw(call->runtime, OUT_OF_RANGE,
                  "start %" PRId64 " and count %" PRId64 " do not fit a length of %" PRId64, start,
                  count, length);
    }
    return (NetRange){start, count};
}

NetRange net_range(const NetCall *call, uint32_t first, int64_t length) {
    int64_t start = net_option(call, first, NET_INT32, 0);
    return net_checked_range(call, start, net_option(call, first + 1, NET_INT32, length - start),
                             length);
}

NetRange net_backward_range(const NetCall *call, uint32_t first, int64_t length) {
    if (length == 0) {
        return (NetRange){0};
    }
    int64_t end = net_option(call, first, NET_INT32, length - 1) + 1;
    int64_t count = net_option(call, first + 1, NET_INT32, end);
    return net_checked_range(call, end > 0 ? end - count : -1, count, length);
}

NetValue net_index_of(NetCall *call, const NetValue *values, int64_t length) {
    bool last = call->target->variant == FIND_LAST;
    NetRange range = last ? net_backward_range(call, 2, length) : net_range(call, 2, length);
    for (int64_t tried = 0; tried < range.count; tried++) {
        int64_t index = range.start + (last ? range.count - 1 - tried : tried);
        net_charge_values(call->runtime, 2);
        if (net_equals(call->runtime, values[index], call->in[1])) {
            return net_int32(index);
        }
    }
    return net_int32(-1);
}

void net_reverse(NetRuntime *runtime, NetValue *values, int64_t count) {
    net_charge_values(runtime, count);
    for (int64_t index = 0; index < count / 2; index++) {
        NetValue value = values[index];
        values[index] = values[count - 1 - index];
        values[count - 1 - index] = value;
    }
}
