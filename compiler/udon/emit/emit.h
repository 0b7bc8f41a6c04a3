/* The back end from Core-13 MIR to Udon Assembly. docs/uasm-back-end.md describes what it makes. */
#pragma once

#include "compiler/mir/mir.h"
#include "compiler/udon/emit/library.h"
#include "compiler/udon/patch.h"

/* The slot from which the program reads a Const. */
typedef struct {
    const MirInstruction *constant;
    SlotId slot;
} ConstantUse;

typedef VECTOR(ConstantUse) ConstantUses;

typedef struct {
    Text text; /* NUL-terminated */
    HeapPatches patches;
    ConstantUses constants;
    uint32_t *patch_of_slot; /* an index into `patches`, or NO_ID */
} UasmText;

/* The event that runs the program. */
#define UASM_START_EVENT "_start"

/* These take verified MIR, and allocate in its Compilation. */

/* A whole program, with the parts of the library that it uses and the hash of its patches. */
UasmText uasm_emit_whole(const SupportLibrary *library, const MirModule *module);
/* The program alone, to be linked to the text of uasm_emit_library, which ends at `address`. */
UasmText uasm_emit_linked(const SupportLibrary *library, const MirModule *module, uint32_t address);

/* All of the library. */
UasmText uasm_emit_library(const SupportLibrary *library, Compilation *compilation);

/* Rule M10: each Const has a patch of its own type and value. Reports a broken invariant. */
bool uasm_verify_patches(Compilation *compilation, const UasmText *emitted);
