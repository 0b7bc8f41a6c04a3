/* The support library: the files under embedded/, expanded from macro UASM into Udon code.
 * docs/uasm-back-end.md describes their notation.
 *
 * Entries and a program's functions are called alike. The caller pushes the slot of its return
 * address and then its arguments. The callee pops the arguments, and leaves the return address on
 * the stack until it returns, with its result in `result`. So an error always finds the place of
 * the failing call on top of the stack. */
#pragma once

#include "compiler/runtime/kind.h"
#include "compiler/udon/emit/code.h"

/* What is known of an operand: a KindSet, and these. */
typedef uint16_t Traits;

enum {
    TRAIT_POSITIVE = 1 << KIND_COUNT, /* a constant integer above zero */
    TRAIT_ATOM = 2 << KIND_COUNT,     /* Object.Equals tells whether a value equals it */
};

/* A string of fewer UTF-16 units than this, with no surrogate, is always a System.String. */
enum { LONG_STRING = 256 };

/* The elements of an instance and of a frame that come before their fields and saved slots. */
enum { INSTANCE_HEADER = 3, FRAME_HEADER = 2 };

typedef enum {
    PROCEDURE_EXTERN,
    PROCEDURE_MACRO,
    PROCEDURE_ROUTINE,
    PROCEDURE_ENTRY
} ProcedureKind;

typedef struct {
    ProcedureKind kind;
    Text label;
    Code code;
    uint32_t parameter_count;
    SlotId parameters[MOST_PARAMETERS];
    Traits wanted[MOST_PARAMETERS]; /* for an inline form */
    SlotId slot;                    /* an extern's signature, or a routine's return address */
    SlotId result;                  /* a routine's */
    bool gives_value;
    bool may_decline; /* it has a `require` */
} Procedure;

/* What a name stands for. One name may be several of these at once; the rest are NO_ID. */
typedef struct {
    SlotId slot;
    uint32_t callable; /* an extern, macro or routine */
    uint32_t entry;
    IdList inline_forms; /* macros that do an entry's work for some operands */
} Meaning;

typedef struct {
    Compilation compilation;
    SlotList slots;
    VECTOR(Procedure) procedures;
    VECTOR(Meaning) meanings; /* by symbol */
    SlotId result;
    SlotId return_address;
} SupportLibrary;

SupportLibrary *support_library_create(void);
void support_library_destroy(SupportLibrary *library);

/* NULL if the library has no such name. */
const Meaning *support_library_find(const SupportLibrary *library, Text name);

/* Appends the return of an entry or of a program's function. */
static inline void code_return(Code *code, const SupportLibrary *library) {
    code_take(code, library->return_address);
    code_add(code, STEP_JUMP_INDIRECT, library->return_address);
}
