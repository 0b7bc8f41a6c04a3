/* The rows of each family of externs, and the checks on arguments that they share. */
#pragma once

#include "oracle/udon/externs/table.h"
#include "oracle/udon/net/compare.h"

extern const NetRow net_primitive_rows[];
extern const NetRow net_decimal_rows[];
extern const NetRow net_decimal_math_rows[];
extern const NetRow net_character_rows[];
extern const NetRow net_convert_rows[];
extern const NetRow net_bit_converter_rows[];
extern const NetRow net_math_rows[];
extern const NetRow net_mathf_rows[];
extern const NetRow net_string_rows[];
extern const NetRow net_string_search_rows[];
extern const NetRow net_builder_rows[];
extern const NetRow net_any_array_rows[];
extern const NetRow net_typed_array_rows[];
extern const NetRow net_array_class_rows[];
extern const NetRow net_object_rows[];
extern const NetRow net_inherited_rows[];
extern const NetRow net_host_rows[];
extern const NetRow net_token_rows[];
extern const NetRow net_list_rows[];
extern const NetRow net_dictionary_rows[];

#define OUT_OF_RANGE "ArgumentOutOfRangeException"

static inline NetValue net_last_input(const NetCall *call) {
    return call->in[call->target->input_count - 1];
}

/* The first input from `first` on that is declared as `type`, or NULL. */
const NetValue *net_input_of(const NetCall *call, uint32_t first, NetType type);
/* That input's integer, or `fallback`. */
int64_t net_option(const NetCall *call, uint32_t first, NetType type, int64_t fallback);
/* The input, after throwing if it is null. */
NetValue net_required(const NetCall *call, uint32_t index);
/* The text of an input that is a Char or a String. It is valid until the call returns. */
NetText net_input_text(NetCall *call, uint32_t index);

typedef struct {
    int64_t start;
    int64_t count;
} NetRange;

/* Throws unless the range lies within `length`. */
NetRange net_checked_range(const NetCall *call, int64_t start, int64_t count, int64_t length);
/* Reads an optional start and count from input `first` on. They default to all of `length`. */
NetRange net_range(const NetCall *call, uint32_t first, int64_t length);
/* The same for LastIndexOf, whose start is the last index of the range. */
NetRange net_backward_range(const NetCall *call, uint32_t first, int64_t length);

/* What a row's `variant` says of a search. */
enum { FIND_FIRST, FIND_LAST };
/* IndexOf or LastIndexOf of input 1, with an optional range after it. */
NetValue net_index_of(NetCall *call, const NetValue *values, int64_t length);
void net_reverse(NetRuntime *runtime, NetValue *values, int64_t count);

/* Of Object.ToString, Equals and CompareTo. */
NetFunction net_to_string, net_equals_extern, net_compare_extern;
/* A checked conversion between any two of Boolean, Char, Decimal and the numbers. */
NetValue net_convert(NetRuntime *runtime, NetValue value, NetType type);
/* An integer with its sign extended, or the encoding of a Single or a Double. */
uint64_t net_bits_of(NetValue value);
/* The quotient of two integers of `type`. */
NetValue net_divide(NetRuntime *runtime, NetType type, int64_t left, int64_t right);
/* Parses as `type`, or throws. */
NetValue net_parse_or_throw(NetRuntime *runtime, NetValue string, NetType type, int64_t styles);
/* Appends what String.Format gives for the format at input `index` and the inputs after it. */
void net_append_formatted(NetCall *call, uint32_t index);
/* Appends the characters of the Char[] at input `index`, within an optional range after it. */
void net_append_characters(NetCall *call, uint32_t index);
/* Whether a Char or a Char[] holds `unit`. Null and an empty array stand for white space. */
bool net_set_has(NetRuntime *runtime, NetValue set, uint16_t unit);
/* Appends `text` with each input 1 in it replaced by input 2. */
void net_append_replaced(NetCall *call, NetText text);

/* The values of DataError that the containers give. */
enum { KEY_DOES_NOT_EXIST = 1, INDEX_OUT_OF_RANGE = 2, TYPE_MISMATCH = 3 };
/* Finishes a TryGetValue: `found`, or if that is NULL an error token of `error`. */
NetValue net_give_token(NetCall *call, const NetValue *found, int error);
NetValue net_new_list(NetRuntime *runtime, const NetValue *tokens, int64_t count);
/* ShallowClone, or with a variant of 1 DeepClone, of a list or a dictionary. */
NetFunction net_clone_container;
