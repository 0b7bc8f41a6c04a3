#include "oracle/lanes/lane.h"

static const Lane built_in_lanes[BUILT_IN_LANE_COUNT] = {
    {"ref", TELLS_ERROR_LINE, ENGINE_REFERENCE},
    {"structured-vm", TELLS_ERROR_LINE, ENGINE_VM, ROUTE_STRUCTURED},
    {"structured-uasm", TELLS_ERROR_LINE, ENGINE_UASM, ROUTE_STRUCTURED},
    {"structured-vm-opt", TELLS_ERROR_LINE, ENGINE_VM, ROUTE_STRUCTURED, ALL_PASSES},
    {"structured-uasm-opt", TELLS_ERROR_LINE, ENGINE_UASM, ROUTE_STRUCTURED, ALL_PASSES},
    {"normalized-vm", TELLS_ERROR_LINE, ENGINE_VM, ROUTE_NORMALIZED},
    {"normalized-uasm", TELLS_ERROR_LINE, ENGINE_UASM, ROUTE_NORMALIZED},
    {"normalized-vm-opt", TELLS_ERROR_LINE, ENGINE_VM, ROUTE_NORMALIZED, ALL_PASSES},
    {"normalized-uasm-opt", TELLS_ERROR_LINE, ENGINE_UASM, ROUTE_NORMALIZED, ALL_PASSES},
    {"via-uasm-text", TELLS_ERROR_LINE, ENGINE_UASM, ROUTE_NORMALIZED, ALL_PASSES, VIA_UASM_TEXT},
    {"via-mir-text", TELLS_ERROR_LINE, ENGINE_VM, ROUTE_NORMALIZED, ALL_PASSES, VIA_MIR_TEXT},
    {"via-mir-json", TELLS_ERROR_KIND, ENGINE_VM, ROUTE_STRUCTURED, 0, VIA_MIR_JSON, true},
    {"via-program-json", TELLS_ERROR_KIND, ENGINE_VM, ROUTE_STRUCTURED, 0, VIA_PROGRAM_JSON, true},
};

void lanes_begin(LaneTable *table) {
    memcpy(table->lanes, built_in_lanes, sizeof built_in_lanes);
    table->count = BUILT_IN_LANE_COUNT;
}

uint32_t lanes_find(const LaneTable *table, Text name) {
    for (uint32_t lane = 0; lane < table->count; lane++) {
        if (text_is(name, table->lanes[lane].name)) {
            return lane;
        }
    }
    return NO_ID;
}

Text lanes_names(Arena *arena, const LaneTable *table, LaneSet set) {
    Buffer names = {.arena = arena};
    for (; set; set &= set - 1) {
        buffer_format(&names, "%s%s", names.length ? "," : "", table->lanes[first_lane(set)].name);
    }
    return buffer_text(&names);
}
