/* A MIR JSON file as it is written: Phis list their inputs, and values keep the file's numbers.
 * parse.c checks its form, judge.c its invariants, and import.c rewrites it to Core-13. */
#pragma once

#include "compiler/mir/analysis/flow.h"
#include "compiler/support/id_map.h"
#include "compiler/support/json.h"

/* The key of what our own files add to the format, and its version. Upstream skips it. */
#define EXTENSION_KEY "hakodiff"
enum { EXTENSION_VERSION = 1 };
/* Marks the new Array that holds the program's arguments. To upstream it is empty. */
#define ARGUMENTS_KEY "holds_arguments"
/* Names for the kinds that `is` cannot test for. */
#define ANY_INSTANCE_NAME "#instance"
#define FUTURE_NAME "#future"

typedef enum { NO_RESULT, MAY_GIVE_RESULT, GIVES_RESULT } ResultUse;

/*    name  op  result  the keys of its operands  the key of its text */
#define CLASSICAL_OPS(X)                                                                           \
    X(CONST, "const", GIVES_RESULT, "", NULL)                                                      \
    X(COPY, "copy", GIVES_RESULT, "src", NULL)                                                     \
    X(BINOP, "binop", GIVES_RESULT, "lhs rhs", "operation")                                        \
    X(COMPARE, "compare", GIVES_RESULT, "lhs rhs", "operation")                                    \
    X(UNOP, "unop", GIVES_RESULT, "src", "operation")                                              \
    X(PHI, "phi", GIVES_RESULT, "", NULL)                                                          \
    X(SELECT, "select", GIVES_RESULT, "cond then_val else_val", NULL)                              \
    X(NEW_BOX, "newbox", GIVES_RESULT, "args", "type")                                             \
    X(FIELD_GET, "field_get", GIVES_RESULT, "box", "field")                                        \
    X(FIELD_SET, "field_set", MAY_GIVE_RESULT, "box value", "field")                               \
    X(TYPE_OP, "typeop", GIVES_RESULT, "src", "target_type")                                       \
    X(CALL, "call", MAY_GIVE_RESULT, "", NULL)                                                     \
    X(MIR_CALL, "mir_call", MAY_GIVE_RESULT, "", NULL) /* parsed into one of the other calls */    \
    X(BOX_CALL, "boxcall", MAY_GIVE_RESULT, "box args", "method")                                  \
    X(EXTERN_CALL, "externcall", MAY_GIVE_RESULT, "args", "func")                                  \
    X(KEEP_ALIVE, "keepalive", NO_RESULT, "values", NULL)                                          \
    X(RELEASE, "release_strong", NO_RESULT, "values", NULL)                                        \
    X(BARRIER, "barrier", NO_RESULT, "ptr", NULL)                                                  \
    X(SAFEPOINT, "safepoint", NO_RESULT, "", NULL)                                                 \
    X(NOP, "nop", NO_RESULT, "", NULL)                                                             \
    X(BRANCH, "branch", NO_RESULT, "cond", NULL) /* terminators come last */                       \
    X(JUMP, "jump", NO_RESULT, "", NULL)                                                           \
    X(RETURN, "ret", NO_RESULT, "", NULL)

#define AS_ENUMERATOR(name, op, result, operands, text) CLASSICAL_##name,
typedef enum { CLASSICAL_OPS(AS_ENUMERATOR) CLASSICAL_OP_COUNT } ClassicalOp;
#undef AS_ENUMERATOR

typedef struct {
    ClassicalOp op;
    const json_t *json;
    uint32_t result; /* or NO_ID */
    IdList operands;
    IdList blocks;        /* a terminator's targets, or the source of each operand of a Phi */
    Text text;            /* an operation, a type, a field, a method or a callee */
    Text box_name;        /* what a method call says of its receiver */
    uint32_t named_by;    /* for a call with no `text`, the value that holds its callee's name */
    uint32_t callee;      /* judged: the index of a call's function */
    MirConstant constant; /* judged */
} ClassicalInstruction;

typedef struct {
    uint32_t number;
    VECTOR(ClassicalInstruction) instructions;
} ClassicalBlock;

typedef struct {
    const Symbol *name;
    const json_t *json;
    IdList parameters;
    VECTOR(ClassicalBlock) blocks; /* the entry first */
    /* The rest is judged. */
    IdMap block_index; /* by number */
    IdMap phi_inputs;  /* by id_pair(the Phi's value, the index of a predecessor) */
    MirFunction graph; /* only the blocks' successors and predecessors */
    MirFlow flow;
} ClassicalFunction;

typedef struct {
    Compilation *compilation;
    Arena *arena; /* for all of this, which is dropped after the import */
    Span span;    /* stands for the whole file */
    const json_t *root;
    const json_t *extension; /* NULL in a file from another compiler */
    VECTOR(ClassicalFunction) functions;
    IdMap function_index; /* by the id of the name */
} ClassicalFile;

/* These return false after an error. */
bool classical_parse(ClassicalFile *file);
bool classical_judge(ClassicalFile *file);
/* An input error, about the member `key` of the JSON at `path`. */
PRINTF_LIKE(4, 5)
bool classical_malformed(const ClassicalFile *file, const char *path, const char *key,
                         const char *format, ...);

/* The index of the function with that name, or NO_ID. */
uint32_t classical_find_function(const ClassicalFile *file, Text name);
/* The same for `box`.`method`/`count`. */
uint32_t classical_find_method(const ClassicalFile *file, Text box, Text method, uint32_t count);

/* Rewrites one judged function into the function of `module` that has the same index. */
bool classical_import(const ClassicalFile *file, MirModule *module, uint32_t function);
/* The box of that name, or NO_ID. */
MirBoxId classical_find_box(const MirModule *module, Text name);
MirBoxId classical_add_box(MirModule *module, Text name, bool is_static);
/* Of two methods with one name, the first stays. */
void classical_add_method(MirModule *module, MirBoxId box, Text name, MirFunctionId function);
