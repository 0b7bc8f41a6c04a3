/* A lane is one way from source to result. Each is a row of one table, external compilers too. */
#pragma once

#include "compiler/support/text.h"

typedef enum {
    ENGINE_REFERENCE,
    ENGINE_VM,
    ENGINE_UASM,
    ENGINE_EXTERNAL,
    /* Blame's evaluators, which are in no table. */
    ENGINE_JOIN_IR,
    ENGINE_MIR,
} Engine;

typedef enum { ROUTE_STRUCTURED, ROUTE_NORMALIZED, ROUTE_COUNT } Route;

/* A text form that the program is written in and read back from, on its way. */
typedef enum { VIA_NOTHING, VIA_PROGRAM_JSON, VIA_MIR_TEXT, VIA_MIR_JSON, VIA_UASM_TEXT } Via;

/* How much a lane can tell of the way that a program ended. Each includes those above it. */
typedef enum { TELLS_STATUS, TELLS_ERROR, TELLS_ERROR_KIND, TELLS_ERROR_LINE } Precision;

typedef struct External External;

enum { ALL_PASSES = INT32_MAX };

typedef struct {
    const char *name;
    Precision precision;
    Engine engine;
    Route route;
    uint32_t passes; /* how many of the pipeline's passes run */
    Via via;
    bool may_refuse; /* a refusal is counted, and is no failure */
    const External *external;
} Lane;

/* Of one route, the unoptimised lanes come first: the optimiser then works in place. */
typedef enum {
    LANE_REF,
    LANE_STRUCTURED_VM,
    LANE_STRUCTURED_UASM,
    LANE_STRUCTURED_VM_OPT,
    LANE_STRUCTURED_UASM_OPT,
    LANE_NORMALIZED_VM,
    LANE_NORMALIZED_UASM,
    LANE_NORMALIZED_VM_OPT,
    LANE_NORMALIZED_UASM_OPT,
    LANE_VIA_UASM_TEXT,
    LANE_VIA_MIR_TEXT,
    LANE_VIA_MIR_JSON,
    LANE_VIA_PROGRAM_JSON,
    BUILT_IN_LANE_COUNT,
    MOST_LANES = 63,
} LaneId;

/* Outcomes that no lane produces: that of NAME.out and NAME.exit, and one known beforehand. */
#define EXPECTATION_LANE "expectation"
#define STANDARD_LANE "known-right"

typedef uint64_t LaneSet;

#define LANE_BIT(lane) ((LaneSet)1 << (lane))
#define NINE_LANES (LANE_BIT(LANE_VIA_UASM_TEXT) - 1)
#define BUILT_IN_LANES (LANE_BIT(BUILT_IN_LANE_COUNT) - 1)
#define COMPILED_LANES (BUILT_IN_LANES & ~LANE_BIT(LANE_REF))
#define VIA_LANES (BUILT_IN_LANES & ~NINE_LANES)

typedef struct {
    Lane lanes[MOST_LANES];
    uint32_t count;
} LaneTable;

/* Fills the table with the built-in lanes. */
void lanes_begin(LaneTable *table);
/* NO_ID for an unknown name. */
uint32_t lanes_find(const LaneTable *table, Text name);
/* The names of `set`, joined by commas. */
Text lanes_names(Arena *arena, const LaneTable *table, LaneSet set);

static inline uint32_t first_lane(LaneSet set) {
    return (uint32_t)__builtin_ctzll(set);
}
