/* Turns "call this method with these arguments" into an ordinary program, so that every lane and
 * the reducer handle it like any other. */
#pragma once

#include "compiler/syntax/ast.h"

/* The elements of a JSON array, as literal expressions. False after an error. */
bool arguments_from_json(Compilation *compilation, Text json, NodeList *arguments);

/* The METHOD or FUNCTION that `entry` names, as `Box.method` or `function`; an empty `entry` names
 * the first. NULL after an error. */
const Node *tree_find_entry(Compilation *compilation, const Node *program, Text entry);

/* For a Program JSON that is given no arguments: warns if it is a fixture, and so runs nothing. */
void tree_warn_of_fixture(Compilation *compilation, const Node *program);

/* Makes `program` call `entry` and print the result. False after an error. */
bool tree_call_entry(Compilation *compilation, Node *program, Text entry, NodeList arguments);
