/* Between Jansson's values and our texts. */
#pragma once

#include <jansson.h>

#include "compiler/support/text.h"

/* A JSON string, in which each byte that is not UTF-8 becomes U+FFFD. */
json_t *json_from_text(Text text);
/* Borrows from `value`. Empty if it is not a string. */
Text json_text(const json_t *value);
/* A copy of the string at `key`. Empty if there is none. */
Text json_member_text(Arena *arena, const json_t *object, const char *key);
/* Appends `value` and an LF, and releases it. `flags` are those of json_dumps. */
void buffer_append_json(Buffer *buffer, json_t *value, size_t flags);
/* Why a text did not parse. Borrows from `error`. */
const char *json_error_cause(const json_error_t *error);

#define JSON_TOO_DEEP "nesting past the limit of 2048 levels"
_Static_assert(JSON_PARSER_MAX_DEPTH == 2048, "JSON_TOO_DEEP names Jansson's limit");
