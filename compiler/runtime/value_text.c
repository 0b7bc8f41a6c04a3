/* Nested values are written from an explicit stack, and each piece is paid for before it is added,
 * so neither depth nor sharing can take a text past the budgets. */
#include "compiler/runtime/value_text.h"

#include "compiler/runtime/float_text.h"

/* Finding the digits is work that the length of the text does not show. */
enum { FLOAT_TEXT_STEPS = 32 };

bool parse_integer(Text text, int64_t *integer) {
    bool negative = text.length && text.bytes[0] == '-';
    int64_t total = 0;
    for (size_t index = negative; index < text.length; index++) {
        int digit = text.bytes[index] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(total, 10, &total) ||
            __builtin_add_overflow(total, negative ? -digit : digit, &total)) {
            return false;
        }
    }
    *integer = total;
    return text.length > (size_t)negative;
}

/* Of any value that holds no other's text, Strings apart. The next charge may fail. */
static void append_plain(Runtime *runtime, Value value) {
    Buffer *buffer = &runtime->scratch;
    size_t before = buffer->length;
    switch (value.kind) {
    case KIND_BOOL:
        buffer_append(buffer, value.integer ? TEXT("true") : TEXT("false"));
        break;
    case KIND_INT:
        buffer_append_integer(buffer, value.integer);
        break;
    case KIND_FLOAT:
        buffer_append_float(buffer, value.real);
        runtime->steps += FLOAT_TEXT_STEPS;
        break;
    case KIND_MAP:
        buffer_append(buffer, TEXT("MapBox(size="));
        buffer_append_integer(buffer, as_map(value)->count);
        buffer_append_byte(buffer, ')');
        break;
    case KIND_INSTANCE:
        buffer_append(buffer, as_instance(value)->shape->box->name->text);
        buffer_append(buffer, TEXT("()"));
        break;
    default:
        buffer_append(buffer, TEXT("null"));
    }
    runtime->steps += buffer->length - before;
}

Text scalar_text(Runtime *runtime, Value value) {
    if (value.kind == KIND_STRING) {
        return string_text(as_string(value));
    }
    runtime->scratch.length = 0;
    append_plain(runtime, value);
    return buffer_text(&runtime->scratch);
}

bool scratch_append(Runtime *runtime, Text text) {
    if (!spend(runtime, text.length + 1) ||
        !runtime_afford(runtime, runtime->scratch.length + text.length)) {
        return false;
    }
    buffer_append(&runtime->scratch, text);
    return true;
}

bool scratch_finish(Runtime *runtime, Value *result) {
    return give_object(KIND_STRING, string_from_text(runtime, buffer_text(&runtime->scratch)),
                       result);
}

/* Writes the value, or as far as the first element of an Array, which it leaves open. */
static bool begin_value(Runtime *runtime, Value value) {
    for (; value.kind == KIND_FUTURE; value = as_future(value)->ready) {
        VECTOR_PUSH(&runtime->heap.arena, &runtime->open_values, (OpenValue){0});
        if (!scratch_append(runtime, TEXT("Future(ready: "))) {
            return false;
        }
    }
    if (kind_is_on_heap(value.kind) && value.object->age == AGE_FREED) {
        return runtime_meet_freed(runtime);
    }
    if (value.kind == KIND_STRING) {
        return scratch_append(runtime, string_text(as_string(value)));
    }
    if (value.kind != KIND_ARRAY) {
        runtime->own_texts +=
            value.kind == KIND_INSTANCE || (value.kind == KIND_NULL && runtime->open_values.count);
        append_plain(runtime, value);
        return spend(runtime, 0);
    }
    if (value.object->being_written) {
        runtime->own_texts++;
        return scratch_append(runtime, TEXT("[...]"));
    }
    value.object->being_written = true;
    VECTOR_PUSH(&runtime->heap.arena, &runtime->open_values, (OpenValue){as_array(value), 0});
    return scratch_append(runtime, TEXT("["));
}

static void close_value(Runtime *runtime) {
    Array *array = VECTOR_POP(&runtime->open_values).array;
    if (array) {
        array->header.being_written = false;
    }
    buffer_append_byte(&runtime->scratch, array ? ']' : ')');
}

bool scratch_append_value(Runtime *runtime, Value value) {
    bool going = begin_value(runtime, value);
    while (runtime->open_values.count) {
        OpenValue *open = &VECTOR_LAST(&runtime->open_values);
        if (going && open->array && open->next < open->array->count) {
            Value element = open->array->items[open->next++];
            going = (open->next == 1 || scratch_append(runtime, TEXT(", "))) &&
                    begin_value(runtime, element);
        } else {
            close_value(runtime);
        }
    }
    return going;
}

static bool write_to_scratch(Runtime *runtime, Value value) {
    runtime->scratch.length = 0;
    return scratch_append_value(runtime, value);
}

bool runtime_text(Runtime *runtime, Value value, Value *result) {
    if (value.kind == KIND_STRING) {
        *result = value;
        return true;
    }
    if (value.kind == KIND_INT) {
        return join_texts(runtime, value_string(&runtime->empty), value, result);
    }
    runtime->own_texts += value.kind == KIND_NULL;
    return write_to_scratch(runtime, value) && scratch_finish(runtime, result);
}

uint32_t runtime_own_texts(const Runtime *runtime) {
    return runtime->own_texts;
}

bool runtime_print(Runtime *runtime, Value value) {
    return write_to_scratch(runtime, value) &&
           (output_line(runtime->output, buffer_text(&runtime->scratch)) ||
            runtime_stop(runtime, RUN_OUT_OF_OUTPUT));
}

bool join_texts(Runtime *runtime, Value left, Value right, Value *result) {
    if (left.kind != KIND_STRING) {
        Value text;
        return runtime_text(runtime, left, &text) && join_texts(runtime, text, right, result);
    }

    Text tail;
    uint32_t length;
    if (right.kind == KIND_STRING) {
        tail = string_text(as_string(right));
        length = as_string(right)->length;
    } else if (right.kind == KIND_INT) {
        runtime->scratch.length = 0;
        buffer_append_integer(&runtime->scratch, right.integer);
        tail = (Text){runtime->scratch.bytes, runtime->scratch.length};
        length = (uint32_t)tail.length;
    } else if (write_to_scratch(runtime, right)) {
        tail = buffer_text(&runtime->scratch);
        length = count_code_points(tail);
    } else {
        return false;
    }
    return give_object(KIND_STRING, string_append(runtime, as_string(left), tail, length), result);
}
