/* Gives code its addresses, and writes it as Udon Assembly. */
#pragma once

#include "compiler/udon/emit/emit.h"

/* The source line of the calls that return to `label`, and to later ones up to the next place. */
typedef struct {
    LabelId label;
    Span span;
} Place;

typedef struct {
    Code code;
    SlotList slots;
    TextList notes;
    VECTOR(Place) places;
    SlotId places_slot; /* the writer gives it the table of places */
    ConstantUses constants;
} ProgramCode;

UasmText uasm_write_whole(const SupportLibrary *library, Compilation *compilation,
                          ProgramCode *program);
UasmText uasm_write_linked(const SupportLibrary *library, Compilation *compilation,
                           ProgramCode *program, uint32_t address);
