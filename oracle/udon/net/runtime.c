/* A mark-and-sweep collector over malloc. Marking keeps its own stack, as data can be deep. */
#include "oracle/udon/net/runtime.h"

#include <stdlib.h>

#include "compiler/support/memory.h"

enum { LEAST_COLLECTION_INTERVAL = 256 * 1024 };

void net_runtime_destroy(NetRuntime *runtime) {
    net_forget_objects(runtime);
    buffer_destroy(&runtime->scratch);
    buffer_destroy(&runtime->utf8);
    buffer_destroy(&runtime->message);
}

void net_stop(NetRuntime *runtime, RunEnding ending) {
    runtime->ending = ending;
    longjmp(*runtime->stop, 1);
}

void net_throw(NetRuntime *runtime, const char *exception, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    runtime->exception = exception;
    runtime->message.length = 0;
    buffer_format_list(&runtime->message, format, arguments);
    va_end(arguments);
    net_stop(runtime, RUN_FAULT);
}

void net_check_size(NetRuntime *runtime, uint64_t bytes) {
    if (bytes > runtime->memory_limit || bytes > INT32_MAX) {
        net_stop(runtime, RUN_OUT_OF_MEMORY);
    }
}

static uint64_t object_size(int64_t length, bool holds_values) {
    return sizeof(NetObject) + (uint64_t)length * (holds_values ? sizeof(NetValue) : 2);
}

static NetObject *allocate(NetRuntime *runtime, int64_t length, bool holds_values) {
    uint64_t size = object_size(length, holds_values);
    net_check_size(runtime, size);
    net_charge(runtime, size);
    runtime->bytes += size;
    /* One extern may make many objects before the next collection. */
    if (runtime->bytes > runtime->collect_at &&
        runtime->bytes - runtime->collect_at > runtime->memory_limit) {
        net_stop(runtime, RUN_OUT_OF_MEMORY);
    }
    NetObject *object = memory_resize(NULL, size);
    *object = (NetObject){runtime->objects, (int32_t)length, holds_values};
    runtime->objects = object;
    return object;
}

NetObject *net_new_values(NetRuntime *runtime, int64_t count, NetValue fill) {
    NetObject *object = allocate(runtime, count, true);
    for (int64_t index = 0; index < count; index++) {
        object->items[index] = fill;
    }
    return object;
}

NetObject *net_new_units(NetRuntime *runtime, int64_t count) {
    return allocate(runtime, count, false);
}

NetValue net_clone_object(NetRuntime *runtime, NetValue original) {
    NetObject *copy = allocate(runtime, original.object->length, true);
    memcpy(copy->items, original.object->items, copy->length * sizeof(NetValue));
    return net_reference(original.type, copy);
}

static void mark_values(Buffer *pending, const NetValue *values, size_t count) {
    for (size_t index = 0; index < count; index++) {
        NetObject *object = values[index].object;
        if (net_has_object(values[index]) && !object->marked) {
            object->marked = true;
            if (object->holds_values) {
                buffer_append(pending, (Text){(const char *)&object, sizeof object});
            }
        }
    }
}

static void sweep(NetRuntime *runtime) {
    runtime->bytes = 0;
    for (NetObject **link = &runtime->objects; *link;) {
        NetObject *object = *link;
        if (object->marked) {
            object->marked = false;
            runtime->bytes += object_size(object->length, object->holds_values);
            link = &object->next;
        } else {
            *link = object->next;
            free(object);
        }
    }
}

void net_collect(NetRuntime *runtime, const NetValue *roots, size_t root_count) {
    Buffer pending = {0};
    mark_values(&pending, roots, root_count);
    while (pending.length) {
        NetObject *object = NULL;
        pending.length -= sizeof object;
        memcpy(&object, pending.bytes + pending.length, sizeof object);
        mark_values(&pending, object->items, object->length);
    }
    buffer_destroy(&pending);
    sweep(runtime);
    runtime->collect_at =
        2 * runtime->bytes + root_count * sizeof(NetValue) + LEAST_COLLECTION_INTERVAL;
    if (runtime->bytes > runtime->live_peak) {
        runtime->live_peak = runtime->bytes;
    }
    if (runtime->bytes > runtime->memory_limit) {
        net_stop(runtime, RUN_OUT_OF_MEMORY);
    }
}

void net_forget_objects(NetRuntime *runtime) {
    sweep(runtime);
    runtime->collect_at = LEAST_COLLECTION_INTERVAL;
    runtime->live_peak = 0;
}
