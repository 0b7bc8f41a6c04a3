/* MIR: Core-13 in SSA form. An instruction's index in its function is the id of its value.
 *
 * What flows into a block is recorded only in the edge-args of terminators. A Phi declares the
 * value: the k-th Phi of a block takes the k-th value of the edge taken, and all of them are
 * assigned at once. The Phis of block 0, the entry, are the function's parameters. */
#pragma once

#include "compiler/runtime/kind.h"
#include "compiler/support/execution.h"
#include "compiler/support/operator.h"

typedef uint32_t MirValueId;
typedef uint32_t MirBlockId;
typedef uint32_t MirFunctionId;
typedef uint32_t MirBoxId;

enum {
    EFFECT_NONE = 0,
    EFFECT_MAY_TRAP = 1, /* a possible run-time error: never dropped or reordered */
    EFFECT_READS = 2,    /* the contents of a mutable object */
    EFFECT_WRITES = 4,
    EFFECT_OUTPUT = 8,
    EFFECT_MAKES = 16, /* an object with a new identity: removable, but never merged or hoisted */
    EFFECT_COLLECTOR = 32,
    EFFECT_ENDS_BLOCK = 64,
    EFFECT_CALL = EFFECT_MAY_TRAP | EFFECT_READS | EFFECT_WRITES | EFFECT_OUTPUT | EFFECT_MAKES,
};

enum { ANY_COUNT = -1 };

/*    name, text, operands, the most effects that it can have */
#define MIR_OPCODES(X)                                                                             \
    X(CONST, "const", 0, EFFECT_NONE)                                                              \
    X(BINOP, "binop", 2, EFFECT_MAY_TRAP | EFFECT_READS) /* `+` may take the text of an Array */   \
    X(COMPARE, "compare", 2, EFFECT_MAY_TRAP)                                                      \
    X(BRANCH, "branch", 1, EFFECT_MAY_TRAP | EFFECT_ENDS_BLOCK) /* tests any condition */          \
    X(JUMP, "jump", 0, EFFECT_ENDS_BLOCK)                                                          \
    X(PHI, "phi", 0, EFFECT_NONE)                                                                  \
    X(RETURN, "return", 1, EFFECT_ENDS_BLOCK)                                                      \
    X(CALL, "call", ANY_COUNT, EFFECT_CALL)        /* one operand a parameter, `me` first */       \
    X(BOX_CALL, "boxcall", ANY_COUNT, EFFECT_CALL) /* the receiver first */                        \
    X(EXTERN_CALL, "externcall", ANY_COUNT, EFFECT_CALL)                                           \
    X(TYPE_OP, "typeop", 1, EFFECT_MAY_TRAP)                                                       \
    X(SAFEPOINT, "safepoint", 0, EFFECT_COLLECTOR)                                                 \
    X(BARRIER, "barrier", 2, EFFECT_COLLECTOR) /* object, value; just before their store */

#define AS_ENUMERATOR(name, text, operand_count, effects) MIR_##name,
typedef enum { MIR_OPCODES(AS_ENUMERATOR) MIR_CORE_OPCODE_COUNT } MirOpcode;
#undef AS_ENUMERATOR

/* What a BoxCall does. No program can spell a selector other than METHOD.
 *
 * METHOD finds `name` among the methods of an instance's box, and then among the built-ins. Field
 * selectors work on an instance, where a field never stored reads as null, and on a Map.
 *
 * The scans take Strings and Ints that the caller has tested, and count code points:
 *   SCAN_FORWARD(s, set, p, limit)
 *     while 0 <= p < min(limit, length) and s[p] is in set: p += 1
 *   SCAN_BACKWARD(s, set, p, limit)
 *     while max(limit, 0) < p <= length and s[p - 1] is in set: p -= 1
 *   ACCUMULATE(s, digits, from, to, total, base), where total and base are both Ints or both Floats
 *     for each p in from .. to - 1 that is inside s: total = total * base + digits.indexOf(s[p]) */
#define MIR_SELECTORS(X)                                                                           \
    X(METHOD, "method", ANY_COUNT, EFFECT_CALL)                                                    \
    X(GET_FIELD, "#get_field", 1, EFFECT_MAY_TRAP | EFFECT_READS)                                  \
    X(SET_FIELD, "#set_field", 2, EFFECT_MAY_TRAP | EFFECT_WRITES)                                 \
    X(GET_INDEX, "#get_index", 2, EFFECT_MAY_TRAP | EFFECT_READS)                                  \
    X(SET_INDEX, "#set_index", 3, EFFECT_MAY_TRAP | EFFECT_WRITES)                                 \
    X(TEXT, "#text", 1, EFFECT_READS) /* of any value, null too */                                 \
    X(AWAIT, "#await", 1, EFFECT_MAY_TRAP)                                                         \
    X(SCAN_FORWARD, "#scan_forward", 4, EFFECT_NONE)                                               \
    X(SCAN_BACKWARD, "#scan_backward", 4, EFFECT_NONE)                                             \
    X(ACCUMULATE, "#accumulate", 6, EFFECT_NONE)

#define AS_ENUMERATOR(name, text, operand_count, effects) SELECTOR_##name,
typedef enum { MIR_SELECTORS(AS_ENUMERATOR) SELECTOR_COUNT } MirSelector;
#undef AS_ENUMERATOR

/* What an ExternCall does. One with nothing to give gives null. */
#define MIR_EXTERNS(X)                                                                             \
    X(PRINT, "env.console.log", 1, EFFECT_OUTPUT | EFFECT_READS)                                   \
    X(NEW_BOX, "env.box.new", 0, EFFECT_MAKES) /* of `new_box`; runs no constructor */             \
    X(NEW_ARRAY, "env.array.new", ANY_COUNT, EFFECT_MAKES)                                         \
    X(NEW_MAP, "env.map.new", 0, EFFECT_MAKES)                                                     \
    X(NEW_FUTURE, "env.future.new", 1, EFFECT_MAKES)                                               \
    X(ARGUMENTS, "env.arguments", 0, EFFECT_MAKES) /* a new Array of Strings */                    \
    X(RAISE, "env.raise", 0, EFFECT_MAY_TRAP)      /* always fails, with `raise` */                \
    X(EXIT, "env.exit", 1, EFFECT_MAY_TRAP | EFFECT_OUTPUT)                                        \
    X(CHECK_DEPTH, "env.depth.check", 0, EFFECT_MAY_TRAP) /* fails as a call here would */

#define AS_ENUMERATOR(name, text, operand_count, effects) EXTERN_##name,
typedef enum { MIR_EXTERNS(AS_ENUMERATOR) EXTERN_COUNT } MirExtern;
#undef AS_ENUMERATOR

/* A check gives a Bool. A cast gives its operand, or raises `type`. */
typedef enum { TYPE_OP_CHECK, TYPE_OP_CAST } MirTypeOp;

/* The values of some kinds. With a `box`, the only instances among them are of exactly that box. */
typedef struct {
    KindSet kinds;
    MirBoxId box; /* or NO_ID */
} MirType;

typedef struct {
    ValueKind kind; /* null, Bool, Int, Float, String, or the instance of a static box */
    union {
        int64_t integer; /* a Bool is 0 or 1 */
        double real;
        const Symbol *string;
        MirBoxId static_box;
    };
} MirConstant;

typedef enum { LAYOUT_CARRIERS_ONLY, LAYOUT_RESULT_PLUS_CARRIERS } EdgeLayout;

typedef struct {
    EdgeLayout layout; /* with a result, it is the first value and feeds the first Phi */
    IdList values;
} EdgeArgs;

typedef struct {
    MirBlockId target;
    EdgeArgs args;
} MirEdge;

typedef struct {
    uint8_t opcode;    /* a MirOpcode */
    uint8_t operation; /* by opcode: an Operator, MirSelector, MirExtern or MirTypeOp */
    /* For a call or a depth check, the inlined calls that are active around it. A callee runs at
     * its caller's depth, plus this, plus one if it counts; past LIMIT_CALL_DEPTH is `depth`. */
    uint16_t inlined_depth;
    MirBlockId block; /* NO_ID once removed */
    MirType type;     /* all that the value can be; back ends rely on it without checking */
    Span span;
    uint32_t operand_count;
    MirValueId *operands;
    union {
        MirConstant constant;
        const Symbol *name; /* a BoxCall's method or field */
        MirFunctionId callee;
        MirBoxId new_box;
        MirType tested;
        struct {
            ErrorKind kind;
            const Symbol *message;
        } raise;
        MirEdge *edges;       /* one for a Jump; then and else for a Branch */
        EdgeArgs *return_env; /* NULL for most Returns; its values count as uses */
    };
} MirInstruction;

typedef struct {
    IdList instructions; /* Phis first, one terminator last; empty once the block is removed */
    /* Caches of the terminators, which the setters keep true: one entry an edge. */
    IdList predecessors;
    MirBlockId successors[2];
    uint32_t successor_count;
} MirBlock;

typedef struct MirKeptFlow MirKeptFlow;

typedef struct {
    const Symbol *name;
    Span span;
    uint32_t parameter_count; /* `me` included */
    bool counts_depth;        /* false for code that stands for a built-in */
    VECTOR(MirInstruction) instructions;
    VECTOR(MirBlock) blocks;
    MirKeptFlow *kept_flow; /* see mir_current_flow */
} MirFunction;

typedef struct {
    const Symbol *name;
    MirFunctionId function; /* takes `me` first */
} MirMethod;

/* Inheritance, properties, constructors and the `toString` fallbacks are lowered before MIR. */
typedef struct {
    const Symbol *name;
    bool is_static; /* its instance exists before `start` runs */
    VECTOR(MirMethod) methods;
} MirBox;

typedef struct {
    Compilation *compilation;
    VECTOR(MirFunction *) functions;
    VECTOR(MirBox) boxes;
    /* Runs at depth 0 with no parameters; its result gives the exit status. */
    MirFunctionId start;
} MirModule;

static inline MirInstruction *mir_instruction(const MirFunction *function, MirValueId value) {
    return &function->instructions.items[value];
}

static inline MirBlock *mir_block(const MirFunction *function, MirBlockId block) {
    return &function->blocks.items[block];
}

static inline MirInstruction *mir_terminator(const MirFunction *function, MirBlockId block) {
    return mir_instruction(function, VECTOR_LAST(&mir_block(function, block)->instructions));
}

typedef struct {
    MirEdge *items;
    uint32_t count;
} MirEdges;

/* These two are the only way to read edges. */
static inline MirEdges mir_out_edges(const MirFunction *function, MirBlockId block) {
    const MirInstruction *terminator = mir_terminator(function, block);
    if (terminator->opcode == MIR_RETURN) {
        return (MirEdges){NULL, 0};
    }
    return (MirEdges){terminator->edges, terminator->opcode == MIR_BRANCH ? 2 : 1};
}

/* Both arms of a Branch may go to `target`, so `occurrence` picks one. NULL if there is none. */
EdgeArgs *mir_edge_args_to(const MirFunction *function, MirBlockId block, MirBlockId target,
                           uint32_t occurrence);

/* The Phis of a block are its first instructions. */
static inline uint32_t mir_phi_count(const MirFunction *function, MirBlockId block) {
    const IdList *instructions = &mir_block(function, block)->instructions;
    uint32_t count = 0;
    while (count < instructions->count &&
           mir_instruction(function, instructions->items[count])->opcode == MIR_PHI) {
        count++;
    }
    return count;
}

enum {
    MIR_TERMINATORS = 1 << MIR_JUMP | 1 << MIR_BRANCH | 1 << MIR_RETURN,
    MIR_WITHOUT_VALUE = MIR_TERMINATORS | 1 << MIR_SAFEPOINT | 1 << MIR_BARRIER,
};

/* `opcodes` has a bit for each. */
static inline bool mir_opcode_is_among(const MirInstruction *instruction, uint64_t opcodes) {
    return (instruction->opcode < MIR_CORE_OPCODE_COUNT) & opcodes >> instruction->opcode % 64;
}

static inline bool mir_is_terminator(const MirInstruction *instruction) {
    return mir_opcode_is_among(instruction, MIR_TERMINATORS);
}

static inline bool mir_gives_value(const MirInstruction *instruction) {
    return !mir_opcode_is_among(instruction, MIR_WITHOUT_VALUE);
}

static inline bool mir_is_box_call(const MirInstruction *instruction, MirSelector selector) {
    return instruction->opcode == MIR_BOX_CALL && instruction->operation == selector;
}

static inline bool mir_is_extern_call(const MirInstruction *instruction, MirExtern which) {
    return instruction->opcode == MIR_EXTERN_CALL && instruction->operation == which;
}

/* NULL unless the value is a Const. */
static inline const MirConstant *mir_constant(const MirFunction *function, MirValueId value) {
    const MirInstruction *instruction = mir_instruction(function, value);
    return instruction->opcode == MIR_CONST ? &instruction->constant : NULL;
}

/* The one thing besides its kind that tells a constant from another. */
uint64_t mir_constant_bits(MirConstant constant);

/* NO_ID if the box has no such method. */
MirFunctionId mir_find_method(const MirModule *module, MirBoxId box, const Symbol *name);

/* What an instruction uses is in lists: first its operands, then its edge-args or `return_env`. */
static inline uint32_t mir_use_list_count(const MirInstruction *instruction) {
    return 1 + (instruction->opcode == MIR_JUMP) + 2 * (instruction->opcode == MIR_BRANCH) +
           (instruction->opcode == MIR_RETURN && instruction->return_env);
}

static inline IdList mir_use_list(const MirInstruction *instruction, uint32_t list) {
    if (list == 0) {
        return (IdList){instruction->operands, instruction->operand_count};
    }
    return instruction->opcode == MIR_RETURN ? instruction->return_env->values
                                             : instruction->edges[list - 1].args.values;
}

/* Runs the statement that follows with `use` pointing at each value in those lists. `break` does
 * not leave it. */
#define MIR_FOR_EACH_USE(use, instruction)                                                         \
    for (uint32_t use_list = mir_use_list_count(instruction), uses_left;                           \
         use_list-- > 0 && (uses_left = mir_use_list(instruction, use_list).count, true);)         \
        for (MirValueId * (use) = mir_use_list(instruction, use_list).items; uses_left-- > 0;      \
             (use)++)

/* A row of the tables above. */
typedef struct {
    const char *name;
    int operand_count; /* or ANY_COUNT */
    unsigned effects;  /* the most that it can have */
} MirSignature;

extern const MirSignature mir_opcodes[MIR_CORE_OPCODE_COUNT];
extern const MirSignature mir_selectors[SELECTOR_COUNT];
extern const MirSignature mir_externs[EXTERN_COUNT];

static inline bool mir_selector_has_name(MirSelector selector) {
    return selector == SELECTOR_METHOD || selector == SELECTOR_GET_FIELD ||
           selector == SELECTOR_SET_FIELD;
}
