/* The methods of String. */
#include <utf8proc.h>

#include "compiler/runtime/array.h"
#include "compiler/runtime/methods.h"
#include "compiler/runtime/value_text.h"

/* An argument that stands for its text. The result is clear of the scratch buffer. */
static Text text_argument(Runtime *runtime, const MethodCall *call, uint32_t index) {
    Value argument = call->arguments[index];
    if (argument.kind != KIND_STRING) {
        argument = runtime_new_string(runtime, scalar_text(runtime, argument));
    }
    return runtime_string_text(argument);
}

static int64_t integer_argument(const MethodCall *call, uint32_t index, int64_t otherwise) {
    return index < call->argument_count ? call->arguments[index].integer : otherwise;
}

static bool give_text(Runtime *runtime, Text text, Value *result) {
    return give_object(KIND_STRING, string_from_text(runtime, text), result);
}

static bool give_slice(Runtime *runtime, String *string, int64_t start, int64_t end,
                       Value *result) {
    return give_object(KIND_STRING, string_slice(runtime, string, start, end), result);
}

static bool last_index_of(Runtime *runtime, const String *string, Text part, Value *result) {
    Text text = string_text(string);
    for (size_t end = text.length + 1; end-- > part.length;) {
        Text rest = text_slice(text, end - part.length, text.length);
        bool may_match = !part.length || *rest.bytes == *part.bytes;
        if (!spend(runtime, may_match ? part.length : 1)) {
            return false;
        }
        if (may_match && text_starts_with(rest, part)) {
            return give(value_int(string->length - count_code_points(rest)), result);
        }
    }
    return give(value_int(-1), result);
}

/* Takes what precedes the first `separator`, and the separator, off `rest`. An empty separator
 * follows each code point. False, and `rest` is unchanged, if there is none. */
static bool take_piece(Text *rest, Text separator, Text *piece) {
    if (!rest->length) {
        return false;
    }
    const char *found = separator.length
                            ? memmem(rest->bytes, rest->length, separator.bytes, separator.length)
                            : rest->bytes + code_point_size(*rest->bytes);
    if (found) {
        *piece = (Text){rest->bytes, (size_t)(found - rest->bytes)};
        *rest = text_slice(*rest, piece->length + separator.length, rest->length);
    }
    return found != NULL;
}

static bool replace(Runtime *runtime, Text rest, Text old, Text new, Value *result) {
    runtime->scratch.length = 0;
    bool going = spend(runtime, rest.length) && (old.length || scratch_append(runtime, new));
    for (Text piece; going && take_piece(&rest, old, &piece);) {
        going = scratch_append(runtime, piece) && scratch_append(runtime, new);
    }
    return going && scratch_append(runtime, rest) && scratch_finish(runtime, result);
}

static bool push_piece(Runtime *runtime, Array *pieces, Text piece) {
    Value string;
    return give_text(runtime, piece, &string) && array_push(runtime, pieces, string);
}

static bool split(Runtime *runtime, Text rest, Text separator, Value *result) {
    Array *pieces = array_new(runtime, 0);
    bool going = spend(runtime, rest.length);
    for (Text piece; going && take_piece(&rest, separator, &piece);) {
        going = push_piece(runtime, pieces, piece);
    }
    return going && (!separator.length || push_piece(runtime, pieces, rest)) &&
           give_object(KIND_ARRAY, pieces, result);
}

static bool starts_with_space(Text text) {
    utf8proc_int32_t code;
    utf8proc_iterate((const utf8proc_uint8_t *)text.bytes, (utf8proc_ssize_t)text.length, &code);
    return (code >= 0x09 && code <= 0x0D) || code == 0x20 || code == 0x85 || code == 0xA0 ||
           code == 0x1680 || (code >= 0x2000 && code <= 0x200A) || code == 0x2028 ||
           code == 0x2029 || code == 0x202F || code == 0x205F || code == 0x3000;
}

static bool trim(Runtime *runtime, Text text, Value *result) {
    size_t start = 0;
    size_t end = text.length;
    while (start < end && starts_with_space(text_slice(text, start, end))) {
        start += code_point_size(text.bytes[start]);
    }
    while (start < end) {
        size_t last = end - 1;
        while (continues_code_point(text.bytes[last])) {
            last--;
        }
        if (!starts_with_space(text_slice(text, last, end))) {
            break;
        }
        end = last;
    }
    return spend(runtime, text.length) && give_text(runtime, text_slice(text, start, end), result);
}

/* Changes the case of the 26 letters from `first`. */
static bool change_case(Runtime *runtime, Text text, char first, Value *result) {
    runtime->scratch.length = 0;
    if (!scratch_append(runtime, text)) {
        return false;
    }
    char *bytes = runtime->scratch.bytes;
    for (size_t index = 0; index < text.length; index++) {
        if (bytes[index] >= first && bytes[index] < first + 26) {
            bytes[index] ^= 'a' - 'A';
        }
    }
    return scratch_finish(runtime, result);
}

static bool to_integer(Runtime *runtime, Text text, Value *result) {
    int64_t integer;
    return spend(runtime, text.length) &&
           give(parse_integer(text, &integer) ? value_int(integer) : value_null(), result);
}

/* The methods whose first argument stands for its text. */
static bool call_with_text(Runtime *runtime, const MethodCall *call, Value *result) {
    String *string = as_string(call->receiver);
    Text text = string_text(string);
    Text part = text_argument(runtime, call, 0);
    switch (call->method) {
    case BUILTIN_STRING_INDEX_OF:
        return give(value_int(string_find(runtime, string, part, integer_argument(call, 1, 0))),
                    result);
    case BUILTIN_STRING_LAST_INDEX_OF:
        return last_index_of(runtime, string, part, result);
    case BUILTIN_STRING_CONTAINS:
        return give(value_bool(string_find(runtime, string, part, 0) >= 0), result);
    case BUILTIN_STRING_REPLACE:
        return replace(runtime, text, part, text_argument(runtime, call, 1), result);
    case BUILTIN_STRING_STARTS_WITH:
        return spend(runtime, part.length) &&
               give(value_bool(text_starts_with(text, part)), result);
    case BUILTIN_STRING_ENDS_WITH:
        return spend(runtime, part.length) && give(value_bool(text_ends_with(text, part)), result);
    default:
        return split(runtime, text, part, result);
    }
}

bool call_string_method(Runtime *runtime, const MethodCall *call, Value *result) {
    String *string = as_string(call->receiver);
    switch (call->method) {
    case BUILTIN_STRING_LENGTH:
        return give(value_int(string->length), result);
    case BUILTIN_STRING_SUBSTRING:
        return give_slice(runtime, string, call->arguments[0].integer,
                          integer_argument(call, 1, string->length), result);
    case BUILTIN_STRING_CHAR_AT: {
        int64_t position = call->arguments[0].integer;
        return give_slice(runtime, string, position, position + (position < INT64_MAX), result);
    }
    case BUILTIN_STRING_CONCAT:
        return join_texts(runtime, call->receiver, call->arguments[0], result);
    case BUILTIN_STRING_TRIM:
        return trim(runtime, string_text(string), result);
    case BUILTIN_STRING_TO_UPPER:
        return change_case(runtime, string_text(string), 'a', result);
    case BUILTIN_STRING_TO_LOWER:
        return change_case(runtime, string_text(string), 'A', result);
    case BUILTIN_STRING_TO_INTEGER:
        return to_integer(runtime, string_text(string), result);
    default:
        return call_with_text(runtime, call, result);
    }
}
