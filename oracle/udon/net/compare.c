/* Comparison by culture is approximate: texts are decomposed, and then ordered by their letters,
 * their accents and their case in turn, with symbols before digits and digits before letters. */
#include "oracle/udon/net/compare.h"

#include <math.h>
#include <utf8proc.h>

#include "oracle/udon/net/decimal.h"

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

double net_as_double(NetValue number) {
    if (net_is_real(number.type)) {
        return number.real;
    }
    if (number.type == NET_DECIMAL) {
        return net_decimal_to_double(net_decimal(number));
    }
    return number.type == NET_UINT64 ? (double)(uint64_t)number.integer : (double)number.integer;
}

bool net_equals(NetRuntime *runtime, NetValue left, NetValue right) {
    NetType type = left.type & NET_PAYLOAD_TYPE;
    if (left.type != right.type || left.integer == right.integer) {
        return left.type == right.type;
    }
    if (type == NET_STRING) {
        int32_t length = left.object->length;
        if (length != right.object->length) {
            return false;
        }
        net_charge(runtime, length);
        return memcmp(left.object->items, right.object->items, 2 * (size_t)length) == 0;
    }
    if (type == NET_DECIMAL) {
        return net_decimal_compare(net_decimal(left), net_decimal(right)) == 0;
    }
    if (type == NET_VECTOR3) {
        return net_vector_axis(left, 0) == net_vector_axis(right, 0) &&
               net_vector_axis(left, 1) == net_vector_axis(right, 1) &&
               net_vector_axis(left, 2) == net_vector_axis(right, 2);
    }
    return net_is_real(type) &&
           (left.real == right.real || (isnan(left.real) && isnan(right.real)));
}

uint64_t net_hash(NetRuntime *runtime, NetValue value) {
    NetType type = value.type & NET_PAYLOAD_TYPE;
    if (type == NET_STRING) {
        net_charge(runtime, value.object->length);
        return text_hash(
            (Text){(const char *)value.object->items, 2 * (size_t)value.object->length});
    }
    if (type == NET_VECTOR3 || type == NET_DECIMAL ||
        (net_is_real(type) && (value.real == 0 || isnan(value.real)))) {
        return 0;
    }
    uint64_t bits = (uint64_t)value.integer;
    return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15U >> 32;
}

static int compare_reals(double left, double right) {
    return isnan(left) || isnan(right) ? ORDER(!isnan(left), !isnan(right)) : ORDER(left, right);
}

/* Numbers by value, and any other two kinds by their types. */
static int64_t compare_tokens(NetRuntime *runtime, NetValue left, NetValue right) {
    left.type &= NET_PAYLOAD_TYPE;
    right.type &= NET_PAYLOAD_TYPE;
    if (left.type == right.type) {
        return left.type <= NET_DOUBLE || left.type == NET_STRING
                   ? net_compare(runtime, left, right)
                   : 0;
    }
    return net_is_number(left.type) && net_is_number(right.type)
               ? compare_reals(net_as_double(left), net_as_double(right))
               : ORDER(left.type, right.type);
}

int64_t net_compare(NetRuntime *runtime, NetValue left, NetValue right) {
    NetType type = net_type_of(left);
    if (type == NET_NULL || right.type == NET_NULL) {
        return ORDER(type != NET_NULL, right.type != NET_NULL);
    }
    if (type != net_type_of(right) ||
        (type > NET_TOKEN && type != NET_STRING && type != NET_DECIMAL)) {
        net_throw(runtime, "ArgumentException", "a %s cannot be ordered against a %s",
                  net_type_name(type, NET_FULL_NAME).text,
                  net_type_name(net_type_of(right), NET_FULL_NAME).text);
    }
    switch (type) {
    case NET_TOKEN:
        return compare_tokens(runtime, left, right);
    case NET_STRING:
        return net_compare_text(runtime, net_text(left), net_text(right), NET_BY_CULTURE);
    case NET_SINGLE:
    case NET_DOUBLE:
        return compare_reals(left.real, right.real);
    case NET_DECIMAL:
        return net_decimal_compare(net_decimal(left), net_decimal(right));
    case NET_UINT64:
        return ORDER((uint64_t)left.integer, (uint64_t)right.integer);
    default:
        /* The narrow types give the difference. */
        return type < NET_INT32 ? left.integer - right.integer : ORDER(left.integer, right.integer);
    }
}

static void swap(NetValue *keys, NetValue *items, int64_t first, int64_t second) {
    NetValue key = keys[first];
    keys[first] = keys[second];
    keys[second] = key;
    if (items) {
        swap(items, NULL, first, second);
    }
}

static void sift_down(NetRuntime *runtime, NetValue *keys, NetValue *items, int64_t root,
                      int64_t count) {
    for (int64_t child; (child = 2 * root + 1) < count; root = child) {
        net_charge_values(runtime, 8);
        child += child + 1 < count && net_compare(runtime, keys[child], keys[child + 1]) < 0;
        if (net_compare(runtime, keys[root], keys[child]) >= 0) {
            return;
        }
        swap(keys, items, root, child);
    }
}

/* A heap sort, since a comparison may throw, which would leak the memory of qsort. */
void net_sort(NetRuntime *runtime, NetValue *keys, NetValue *items, int64_t count) {
    for (int64_t root = count / 2; root-- > 0;) {
        sift_down(runtime, keys, items, root, count);
    }
    while (count-- > 1) {
        swap(keys, items, 0, count);
        sift_down(runtime, keys, items, 0, count);
    }
}

int64_t net_binary_search(NetRuntime *runtime, const NetValue *values, int64_t start, int64_t count,
                          NetValue value) {
    for (int64_t last = start + count - 1; start <= last;) {
        int64_t middle = start + (last - start) / 2;
        int64_t order = net_compare(runtime, values[middle], value);
        if (order == 0) {
            return middle;
        }
        start = order < 0 ? middle + 1 : start;
        last = order > 0 ? middle - 1 : last;
    }
    return ~start;
}

/* Reads a text as the characters that a comparison sees. */
typedef struct {
    NetText text;
    int64_t comparison;
    int32_t at;
    int32_t parts[8]; /* of the unit last read */
    int part_count;
    int next_part;
} Reader;

enum { END_OF_TEXT = -1 };

static int32_t read_character(Reader *reader) {
    if (reader->next_part >= reader->part_count) {
        if (reader->at == reader->text.length) {
            return END_OF_TEXT;
        }
        uint16_t unit = reader->text.units[reader->at++];
        reader->parts[0] = unit;
        reader->next_part = 0;
        reader->part_count = 1;
        if (unit >= 0x80 && reader->comparison < NET_ORDINAL) {
            reader->part_count =
                (int)utf8proc_decompose_char(unit, reader->parts, 8, UTF8PROC_DECOMPOSE, NULL);
        }
    }
    int32_t character = reader->parts[reader->next_part++];
    return reader->comparison & NET_IGNORE_CASE ? utf8proc_toupper(character) : character;
}

static bool is_accent(int32_t character) {
    return character >= 0x300 && utf8proc_category(character) == UTF8PROC_CATEGORY_MN;
}

typedef enum { BY_LETTER, BY_ACCENT, BY_CASE, BY_UNIT } Level;

static int32_t read_weight(Reader *reader, Level level) {
    int32_t character = read_character(reader);
    while (level == BY_LETTER && is_accent(character)) {
        character = read_character(reader);
    }
    if (character == END_OF_TEXT || level == BY_UNIT) {
        return character;
    }
    int32_t lower = utf8proc_tolower(character);
    if (level == BY_CASE) {
        return lower != character;
    }
    utf8proc_category_t category = utf8proc_category(character);
    int32_t group = category <= UTF8PROC_CATEGORY_ME ? 2 : category <= UTF8PROC_CATEGORY_NO;
    return group << 24 | lower;
}

static int32_t compare_at_level(NetRuntime *runtime, Reader left, Reader right, Level level) {
    int32_t weight;
    int32_t other;
    do {
        weight = read_weight(&left, level);
        other = read_weight(&right, level);
    } while (weight == other && weight != END_OF_TEXT);
    net_charge_values(runtime, left.at);
    if (level != BY_UNIT) {
        return ORDER(weight, other);
    }
    return weight == END_OF_TEXT || other == END_OF_TEXT ? left.text.length - right.text.length
                                                         : weight - other;
}

int32_t net_compare_text(NetRuntime *runtime, NetText left, NetText right, int64_t comparison) {
    Reader left_reader = {left, comparison};
    Reader right_reader = {right, comparison};
    if (comparison >= NET_ORDINAL) {
        return compare_at_level(runtime, left_reader, right_reader, BY_UNIT);
    }
    int32_t order = 0;
    for (Level level = BY_LETTER; level <= BY_CASE && order == 0; level++) {
        order = compare_at_level(runtime, left_reader, right_reader, level);
    }
    return order;
}

bool net_match(NetRuntime *runtime, NetText text, NetText part, int64_t comparison,
               int32_t *length) {
    *length = part.length;
    if (comparison == NET_ORDINAL || part.length == 0) {
        if (part.length > text.length || (part.length && text.units[0] != part.units[0])) {
            return false;
        }
        net_charge(runtime, part.length);
        return memcmp(text.units, part.units, 2 * (size_t)part.length) == 0;
    }
    Reader text_reader = {text, comparison};
    Reader part_reader = {part, comparison};
    for (int32_t wanted; (wanted = read_character(&part_reader)) != END_OF_TEXT;) {
        net_charge_values(runtime, 2);
        if (read_character(&text_reader) != wanted) {
            return false;
        }
    }
    *length = text_reader.at;
    return comparison >= NET_ORDINAL || !is_accent(read_character(&text_reader));
}

int32_t net_find(NetRuntime *runtime, NetText text, NetText part, int64_t comparison, bool last) {
    int32_t length = 0;
    bool exact = comparison == NET_ORDINAL && part.length;
    for (int32_t tried = 0; tried <= text.length - exact; tried++) {
        int32_t at = last ? text.length - exact - tried : tried;
        if ((!exact || text.units[at] == part.units[0]) &&
            net_match(runtime, net_slice(text, at, text.length - at), part, comparison, &length)) {
            net_charge_values(runtime, tried);
            return at;
        }
    }
    net_charge_values(runtime, text.length);
    return -1;
}
