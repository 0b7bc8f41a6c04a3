/* A short String holds its bytes. A long one is a prefix of a Storage, which gives `s = s + x` room
 * to grow into and keeps the index of its code points. */
#include "compiler/runtime/strings.h"

static char *inline_bytes(String *string) {
    return (char *)string + offsetof(String, storage);
}

void strings_preallocate(Runtime *runtime) {
    const Object header = {.kind = KIND_STRING, .age = AGE_PERMANENT};
    runtime->empty = (String){.header = header, .bytes = ""};
    for (int code = 0; code < ASCII_COUNT; code++) {
        String *string = &runtime->characters[code];
        *string = (String){header, inline_bytes(string), .size = 1, .length = 1};
        *inline_bytes(string) = (char)code;
    }
}

uint32_t count_code_points(Text text) {
    size_t continuations = 0;
    size_t offset = 0;
    for (uint64_t word; offset + sizeof word <= text.length; offset += sizeof word) {
        memcpy(&word, text.bytes + offset, sizeof word);
        /* One bit for each byte that starts with 10, summed into the top byte. */
        continuations +=
            ((word & ~(word << 1)) >> 7 & 0x0101010101010101) * 0x0101010101010101 >> 56;
    }
    for (; offset < text.length; offset++) {
        continuations += continues_code_point(text.bytes[offset]);
    }
    return (uint32_t)(text.length - continuations);
}

/* Most pieces are a few bytes, for which a call of memcpy costs more than the copy. */
static inline void copy_text(char *target, Text text) {
    size_t size = text.length;
    if (size > 16) {
        memcpy(target, text.bytes, size);
    } else if (size >= 8) {
        memcpy(target, text.bytes, 8);
        memcpy(target + size - 8, text.bytes + size - 8, 8);
    } else if (size >= 4) {
        memcpy(target, text.bytes, 4);
        memcpy(target + size - 4, text.bytes + size - 4, 4);
    } else if (size) {
        target[0] = text.bytes[0];
        target[size / 2] = text.bytes[size / 2];
        target[size - 1] = text.bytes[size - 1];
    }
}

static inline String *new_header(Runtime *runtime, uint32_t size, uint32_t length) {
    bool has_more_inline = size > sizeof(Storage *) && size <= STRING_MOST_INLINE;
    String *string = object_new(
        runtime, KIND_STRING, has_more_inline ? offsetof(String, storage) + size : sizeof(String));
    string->size = size;
    string->length = length;
    return string;
}

static inline String *new_inline(Runtime *runtime, Text head, Text tail, uint32_t length) {
    size_t size = head.length + tail.length;
    if (size < 2) {
        const char *bytes = head.length ? head.bytes : tail.bytes;
        return size ? &runtime->characters[*bytes & (ASCII_COUNT - 1)] : &runtime->empty;
    }
    String *string = new_header(runtime, (uint32_t)size, length);
    string->bytes = memset(inline_bytes(string), 0, sizeof(uint64_t));
    copy_text(inline_bytes(string), head);
    copy_text(inline_bytes(string) + head.length, tail);
    return string;
}

static Storage *new_storage(Runtime *runtime, Text text, size_t capacity) {
    Storage *storage = object_new(runtime, OBJECT_STORAGE, sizeof(Storage));
    *storage = (Storage){.header = storage->header,
                         .bytes = block_new(runtime, capacity),
                         .used = (uint32_t)text.length,
                         .capacity = (uint32_t)capacity};
    copy_text(storage->bytes, text);
    return storage;
}

/* The String of all that `storage` holds so far. */
static inline String *new_view(Runtime *runtime, Storage *storage, uint32_t length) {
    String *string = new_header(runtime, storage->used, length);
    string->bytes = storage->bytes;
    string->storage = storage;
    return string;
}

static String *new_string(Runtime *runtime, Text text, uint32_t length) {
    if (text.length <= STRING_MOST_INLINE) {
        return new_inline(runtime, text, TEXT(""), length);
    }
    return new_view(runtime, new_storage(runtime, text, text.length), length);
}

static bool pay_for_copy(Runtime *runtime, size_t size) {
    return spend(runtime, size) && (size <= STRING_MOST_INLINE || runtime_afford(runtime, size));
}

String *string_from_text(Runtime *runtime, Text text) {
    return pay_for_copy(runtime, text.length) ? new_string(runtime, text, count_code_points(text))
                                              : NULL;
}

Value runtime_new_string(Runtime *runtime, Text text) {
    return value_string(new_string(runtime, text, count_code_points(text)));
}

Text runtime_string_text(Value string) {
    return string_text(as_string(string));
}

Value runtime_literal(Runtime *runtime, const Symbol *text) {
    if (text->text.length < 2) {
        return runtime_new_string(runtime, text->text);
    }
    uint32_t index = id_map_get(&runtime->literal_indexes, text->id);
    if (index == NO_ID) {
        /* Taken off the young list, the String and its Storage are never swept. */
        ObjectList *young = &runtime->collector.young;
        size_t young_before = young->count;
        String *string = as_string(runtime_new_string(runtime, text->text));
        while (young->count > young_before) {
            young->items[--young->count]->age = AGE_PERMANENT;
        }
        index = runtime->literals.count;
        VECTOR_PUSH(&runtime->heap.arena, &runtime->literals, string);
        id_map_set(&runtime->heap.arena, &runtime->literal_indexes, text->id, index);
    }
    return value_string(runtime->literals.items[index]);
}

/* A Storage that holds just `head`, with room for `size` bytes in all. */
static Storage *storage_to_extend(Runtime *runtime, const String *head, size_t size) {
    bool is_longest = head->size > STRING_MOST_INLINE && head->storage->used == head->size;
    if (LIKELY(is_longest && size <= head->storage->capacity)) {
        return head->storage;
    }
    if (!spend(runtime, head->size) || !runtime_afford(runtime, size)) {
        return NULL;
    }
    return new_storage(runtime, string_text(head), is_longest ? size * 2 : size + size / 4);
}

String *string_append(Runtime *runtime, String *head, Text tail, uint32_t tail_length) {
    size_t size = head->size + tail.length;
    uint32_t length = head->length + tail_length;
    if (!tail.length) {
        return head;
    }
    if (size <= STRING_MOST_INLINE) {
        return spend(runtime, size) ? new_inline(runtime, string_text(head), tail, length) : NULL;
    }
    Storage *storage = spend(runtime, tail.length) ? storage_to_extend(runtime, head, size) : NULL;
    if (!storage) {
        return NULL;
    }
    copy_text(storage->bytes + storage->used, tail);
    storage->used = (uint32_t)size;
    return new_view(runtime, storage, length);
}

static uint32_t skip_code_points(const char *bytes, uint32_t offset, uint32_t count) {
    while (count--) {
        offset += code_point_size(bytes[offset]);
    }
    return offset;
}

static void extend_index(Runtime *runtime, Storage *storage, uint32_t wanted) {
    if (wanted > storage->offset_capacity) {
        storage->offsets =
            heap_grow(&runtime->heap, storage->offsets, storage->offset_capacity * sizeof(uint32_t),
                      wanted * sizeof(uint32_t) * 2);
        storage->offset_capacity = wanted * 2;
        watch_heap(runtime);
    }
    for (uint32_t index = storage->offset_count; index < wanted; index++) {
        storage->offsets[index] =
            index
                ? skip_code_points(storage->bytes, storage->offsets[index - 1], STRING_INDEX_STRIDE)
                : 0;
    }
    storage->offset_count = wanted;
}

uint32_t string_offset_by_index(Runtime *runtime, const String *string, uint32_t position) {
    if (string->size <= STRING_MOST_INLINE || position < STRING_INDEX_STRIDE) {
        return skip_code_points(string->bytes, 0, position);
    }
    Storage *storage = string->storage;
    uint32_t entry = position / STRING_INDEX_STRIDE;
    if (entry >= storage->offset_count) {
        extend_index(runtime, storage, entry + 1);
    }
    return skip_code_points(string->bytes, storage->offsets[entry], position % STRING_INDEX_STRIDE);
}

String *string_slice(Runtime *runtime, String *string, int64_t start, int64_t end) {
    uint32_t first = clamp_position(start, string->length);
    uint32_t last = clamp_position(end, string->length);
    if (first >= last) {
        return &runtime->empty;
    }
    if (last - first == string->length) {
        return string;
    }
    uint32_t from = string_offset(runtime, string, first);
    uint32_t to = last - first == 1 ? from + code_point_size(string->bytes[from])
                                    : string_offset(runtime, string, last);
    Text text = {string->bytes + from, to - from};
    return pay_for_copy(runtime, text.length) ? new_string(runtime, text, last - first) : NULL;
}

int64_t string_find(Runtime *runtime, const String *string, Text part, int64_t start) {
    if (start > string->length) {
        return -1;
    }
    uint32_t first = clamp_position(start, string->length);
    if (!part.length) {
        return first;
    }
    Text rest =
        text_slice(string_text(string), string_offset(runtime, string, first), string->size);
    const char *found = part.length == 1 ? memchr(rest.bytes, *part.bytes, rest.length)
                                         : memmem(rest.bytes, rest.length, part.bytes, part.length);
    Text skipped = {rest.bytes, found ? (size_t)(found - rest.bytes) : rest.length};
    runtime->steps += skipped.length + part.length;
    if (!found) {
        return -1;
    }
    return first + (int64_t)(string_is_ascii(string) ? skipped.length : count_code_points(skipped));
}
