/* The built-in methods themselves. builtins.c has checked the count and kinds of their arguments.
 */
#pragma once

#include "compiler/runtime/state.h"

typedef struct {
    BuiltinMethod method;
    Value receiver;
    const Value *arguments;
    uint32_t argument_count;
} MethodCall;

/* `result` is null on entry. */
bool call_string_method(Runtime *runtime, const MethodCall *call, Value *result);
bool call_array_method(Runtime *runtime, const MethodCall *call, Value *result);
bool call_map_method(Runtime *runtime, const MethodCall *call, Value *result);

static inline bool give(Value value, Value *result) {
    value_store(result, value);
    return true;
}
