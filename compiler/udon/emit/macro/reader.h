/* Expands macro UASM, one line at a time. A name must be defined before it is used, so no routine
 * can recurse, and each variable can have a slot of its own. The text is part of the build: a
 * mistake in it is an assertion failure. */
#pragma once

#include <assert.h>

#include "compiler/udon/emit/library.h"

typedef struct {
    Text name;
    SlotId slot;
} Local;

typedef struct {
    SupportLibrary *library;
    Arena *arena;
    const char *rest;
    Text token; /* an LF ends a line; empty at the end of the file */
    /* The procedure being read. */
    Procedure procedure;
    Code *code;
    VECTOR(Local) locals;
    IdList temporaries;
    uint32_t temporaries_used;
    LabelId exit;
} MacroReader;

/* Gives the current token, and moves to the next. */
Text take_token(MacroReader *reader);

static inline bool take_if(MacroReader *reader, const char *token) {
    bool found = text_is(reader->token, token);
    if (found) {
        take_token(reader);
    }
    return found;
}

static inline void skip_token(MacroReader *reader, const char *token) {
    bool found = take_if(reader, token);
    assert(found);
}

/* Gives the type THIS if the token is no literal. */
UdonConstant literal_of_token(MacroReader *reader, Text token);
Meaning *meaning_of_name(MacroReader *reader, Text name);
Text join_names(MacroReader *reader, Text prefix, Text name);

/* Without a name, the slot is called after its number. */
SlotId add_library_slot(MacroReader *reader, Text name, UdonConstant value);
SlotId add_library_variable(MacroReader *reader, Text name);
/* A local, a global or a literal. NO_ID if it is none. */
SlotId find_named_slot(MacroReader *reader, Text name);
/* The same, but a new name becomes a local. */
SlotId local_variable(MacroReader *reader, Text name);
/* Lasts until the end of the line. */
SlotId take_temporary(MacroReader *reader);

/* Stops before `end` or `else`. */
void read_statements(MacroReader *reader);
/* An entry with no value to give gives null. */
void leave_procedure(MacroReader *reader, bool gave_value);

/* Adds all that a file declares to the library. */
void read_macro_file(MacroReader *reader, const char *text);
