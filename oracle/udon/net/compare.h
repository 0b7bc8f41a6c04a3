/* Equality, order and searching, as .NET defines them. */
#pragma once

#include "oracle/udon/net/text.h"

/* The values of StringComparison. The odd ones ignore case. */
enum { NET_BY_CULTURE = 0, NET_IGNORE_CASE = 1, NET_ORDINAL = 4 };

/* Object.Equals: the same type and value. */
bool net_equals(NetRuntime *runtime, NetValue left, NetValue right);
/* Equal values hash alike. */
uint64_t net_hash(NetRuntime *runtime, NetValue value);
/* CompareTo, with null first. Throws if the two have no order. */
int64_t net_compare(NetRuntime *runtime, NetValue left, NetValue right);
/* Sorts `keys`, and `items` along with them if it is not NULL. */
void net_sort(NetRuntime *runtime, NetValue *keys, NetValue *items, int64_t count);
/* The index, or the complement of where `value` belongs, in sorted values from `start` on. */
int64_t net_binary_search(NetRuntime *runtime, const NetValue *values, int64_t start, int64_t count,
                          NetValue value);

int32_t net_compare_text(NetRuntime *runtime, NetText left, NetText right, int64_t comparison);
/* Whether `text` starts with `part`, and if so in how many units. */
bool net_match(NetRuntime *runtime, NetText text, NetText part, int64_t comparison,
               int32_t *length);
/* The first or last index at which `part` matches, or -1. */
int32_t net_find(NetRuntime *runtime, NetText text, NetText part, int64_t comparison, bool last);

/* Any number as a Double. */
double net_as_double(NetValue number);
