/* The text of values. */
#pragma once

#include "compiler/runtime/strings.h"

/* An optional `-` and digits, within range. */
bool parse_integer(Text text, int64_t *integer);

/* Of null or a scalar. It may be in the runtime's scratch buffer, which it overwrites. */
Text scalar_text(Runtime *runtime, Value value);

/* These add to the scratch buffer, unless that would pass a budget: then they stop the run. */
bool scratch_append(Runtime *runtime, Text text);
bool scratch_append_value(Runtime *runtime, Value value);
/* A String of what the scratch buffer holds. */
bool scratch_finish(Runtime *runtime, Value *result);

/* The texts of two values, joined. */
bool join_texts(Runtime *runtime, Value left, Value right, Value *result);

/* For the result of a function that gives NULL when it has stopped the run. */
static inline bool give_object(ValueKind kind, void *object, Value *result) {
    if (object) {
        value_store(result, value_object(kind, object));
    }
    return object != NULL;
}
