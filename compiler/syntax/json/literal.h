#pragma once

#include "compiler/support/json.h"
#include "compiler/syntax/ast.h"

/* The expression that has the same value: an array becomes an Array, and an object a Map. */
Node *literal_from_json(Compilation *compilation, json_t *value);
