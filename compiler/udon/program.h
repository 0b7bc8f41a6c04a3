/* An assembled Udon program: code as 32-bit words, and the heap's starting values. */
#pragma once

#include "compiler/support/compilation.h"

/*    name  number  bytes */
#define UDON_OPCODES(X)                                                                            \
    X(NOP, 0, 4)                                                                                   \
    X(PUSH, 1, 8)                                                                                  \
    X(POP, 2, 4)                                                                                   \
    X(JUMP_IF_FALSE, 4, 8)                                                                         \
    X(JUMP, 5, 8)                                                                                  \
    X(EXTERN, 6, 8)                                                                                \
    X(ANNOTATION, 7, 8)                                                                            \
    X(JUMP_INDIRECT, 8, 8)                                                                         \
    X(COPY, 9, 4)

#define AS_ENUMERATOR(name, number, bytes) UDON_##name = (number),
typedef enum { UDON_OPCODES(AS_ENUMERATOR) UDON_OPCODE_LIMIT } UdonOpcode;
#undef AS_ENUMERATOR

enum { UDON_MOST_SLOTS = 1024 * 1024 };

/* The size in bytes, or 0 if `word` is no opcode. */
static inline uint32_t udon_opcode_size(uint32_t word) {
#define AS_SIZE(name, number, bytes) [number] = (bytes),
    static const uint8_t sizes[] = {UDON_OPCODES(AS_SIZE)};
#undef AS_SIZE
    return word < UDON_OPCODE_LIMIT ? sizes[word] : 0;
}

const char *udon_opcode_name(UdonOpcode opcode);

/*    name  in a manifest  in Udon Assembly; the comments name fields of UdonConstant */
#define UDON_CONSTANT_TYPES(X)                                                                     \
    X(BOOL, "bool", "SystemBoolean") /* integer, 0 or 1 */                                         \
    X(CHAR, "char", "SystemChar")    /* integer, one UTF-16 unit */                                \
    X(I8, "i8", "SystemSByte")       /* integer, as are the next seven */                          \
    X(U8, "u8", "SystemByte")                                                                      \
    X(I16, "i16", "SystemInt16")                                                                   \
    X(U16, "u16", "SystemUInt16")                                                                  \
    X(I32, "i32", "SystemInt32")                                                                   \
    X(U32, "u32", "SystemUInt32")                                                                  \
    X(I64, "i64", "SystemInt64")                                                                   \
    X(U64, "u64", "SystemUInt64")                                                                  \
    X(F32, "f32", "SystemSingle")       /* real */                                                 \
    X(F64, "f64", "SystemDouble")       /* real */                                                 \
    X(STRING, "string", "SystemString") /* text, in UTF-8 */                                       \
    X(TYPE, "type", "SystemType")       /* text names the type, such as "SystemInt64" */           \
    X(ENUM, "enum", "SystemEnum")       /* text names the type; integer is the value */

#define AS_ENUMERATOR(name, manifest_name, udon_name) UDON_CONSTANT_##name,
typedef enum {
    UDON_CONSTANT_TYPES(AS_ENUMERATOR)
    /* No patch has these two. Their `text` is the declared type, unless it is Object or String. */
    UDON_CONSTANT_NULL,
    UDON_CONSTANT_THIS,
} UdonConstantType;
#undef AS_ENUMERATOR

typedef struct {
    UdonConstantType type;
    union {
        int64_t integer;
        double real;
    };
    Text text;
} UdonConstant;

/* Whether `integer` is a value of `type`, which is one of BOOL to U64. */
bool udon_integer_fits(UdonConstantType type, int64_t integer);

typedef struct {
    const Symbol *name; /* NULL for a string operand */
    UdonConstant value;
    uint32_t line;
    bool exported;
    bool pushed;       /* some PUSH names it */
    bool names_extern; /* some EXTERN names it */
} UdonVariable;

typedef struct {
    const Symbol *name;
    uint32_t address; /* NO_ID while it is only mentioned */
    uint32_t line;
    bool exported;
} UdonLabel;

typedef struct UdonProgram UdonProgram;

/* A program linked to a library continues it: its slots and addresses follow the library's. */
struct UdonProgram {
    const UdonProgram *library; /* or NULL */
    uint32_t first_slot;
    uint32_t first_address;
    uint16_t file; /* the Span.file of its errors */
    /* Declared variables, indexed by their symbols' ids, and then the string operands. */
    VECTOR(UdonVariable) variables;
    SymbolTable variable_names;
    IdList library_externs; /* the operand of each EXTERN that names a variable of the library */
    VECTOR(UdonLabel) labels;
    SymbolTable label_names;
    uint32_t *words;
    uint32_t *lines; /* for each word that is an opcode; 0 for an operand */
    uint32_t word_count;
};

static inline uint32_t udon_end_address(const UdonProgram *program) {
    return program->first_address + 4 * program->word_count;
}

static inline uint32_t udon_end_slot(const UdonProgram *program) {
    return program->first_slot + program->variables.count;
}

/* These look in the library too. They give NO_ID or NULL if there is no such one. */
uint32_t udon_find_slot(const UdonProgram *program, Text name);
const UdonLabel *udon_find_label(const UdonProgram *program, Text name);
const UdonVariable *udon_variable(const UdonProgram *program, uint32_t slot);
