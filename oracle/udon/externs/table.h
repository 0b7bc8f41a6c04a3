/* The one table of externs. Each family declares its rows much as C# would, and a row stands for
 * every signature that it expands to:
 *
 *   static  no instance is pushed; a constructor is the static method `ctor`
 *   T       the owner; P is T promoted to at least Int32, and E is the element of an array T
 *   N       each of the row's `types`; in a row with no N, `types` restricts the owner
 *   Type?   the list of parameters may end before this one
 *   Type&   an `out` parameter; Type^ is read as well as written, and Type* is only read */
#pragma once

#include "oracle/udon/emulator.h"
#include "oracle/udon/net/runtime.h"

enum { NET_MOST_INPUTS = 6 };

typedef struct {
    NetRuntime *runtime;
    UdonMachine *machine;
    const NetExtern *target;
    /* The instance, if any, and the arguments: all of the declared types, and an instance is not
     * null. An extern sets its `out` parameter here. */
    NetValue in[NET_MOST_INPUTS];
} NetCall;

/* The result of a void extern is ignored. */
typedef NetValue NetFunction(NetCall *call);

struct NetExtern {
    NetFunction *function;
    int variant; /* tells apart the rows that share a function */
    uint32_t input_count;
    uint32_t out_parameter; /* an index into the inputs, or NO_ID */
    NetType inputs[NET_MOST_INPUTS];
    uint32_t by_reference; /* a bit for each input */
    NetType result;
    bool has_instance;
    bool reads_out_parameter;
    uint32_t id; /* dense */
    Text name;
    Text signature;
};

static inline uint32_t net_operand_count(const NetExtern *target) {
    return target->input_count + (target->result != NET_VOID);
}

typedef uint64_t NetTypeSet;
#define ONLY(TYPE) ((NetTypeSet)1 << NET_##TYPE)
#define FROM_TO(FIRST, LAST) (2 * ONLY(LAST) - ONLY(FIRST))
#define INTEGERS FROM_TO(SBYTE, UINT64)
#define REALS FROM_TO(SINGLE, DOUBLE)
#define NUMBERS FROM_TO(SBYTE, DOUBLE)
#define PRIMITIVES FROM_TO(BOOLEAN, DOUBLE)
#define SCALARS (PRIMITIVES | ONLY(DECIMAL))

typedef struct {
    const char *declaration; /* NULL ends a family's rows */
    NetFunction *function;
    int variant;
    NetTypeSet types;
} NetRow;

/* A zeroed cache is empty. */
typedef struct {
    Arena arena;
    SymbolTable signatures;
    VECTOR(const NetExtern *) externs;
} NetExternCache;

/* NULL if the emulator lacks it. The result lasts as long as the cache's arena. */
const NetExtern *net_find_extern(NetExternCache *cache, Text signature);

/* Runs an event at once, inside the running one. Does nothing if no such label is exported. */
void udon_send_event(UdonMachine *machine, Text event);
