/* The shape of each block, and the edges between blocks. */
#include "compiler/mir/verify/verifier.h"

static bool verify_block_shape(Verifier *verifier) {
    const MirFunction *function = verifier->function;
    IdList instructions = mir_block(function, verifier->block)->instructions;
    uint32_t phi_count = 0;
    for (uint32_t index = 0; index < instructions.count; index++) {
        MirValueId value = instructions.items[index];
        REQUIRE(verifier, value < function->instructions.count, "M1", "v%u does not exist", value);
        const MirInstruction *instruction = verifier->instruction =
            mir_instruction(function, value);
        REQUIRE(verifier,
                verifier->scopes[value].first == 0 && instruction->block == verifier->block, "M1",
                "v%u does not have exactly one definition", value);
        verifier->scopes[value].first = NO_ID; /* marks it as listed */
        REQUIRE(verifier, mir_is_terminator(instruction) == (index + 1 == instructions.count), "M3",
                "a block must have one terminator, at its end");
        bool is_phi = instruction->opcode == MIR_PHI;
        REQUIRE(verifier, !(is_phi & (phi_count != index)), "M3", "Phi v%u does not come first",
                value);
        phi_count += is_phi;
    }
    verifier->facts[verifier->block].phi_count = phi_count;
    verifier->block_count += instructions.count > 0;
    return true;
}

static uint64_t hash_source(MirBlockId block) {
    uint64_t mixed = (block + 1ULL) * 0x9E3779B97F4A7C15U;
    return mixed ^ mixed >> 29;
}

static bool verify_edge(Verifier *verifier, const MirEdge *edge) {
    MirBlockId target = edge->target;
    REQUIRE(verifier,
            target < verifier->function->blocks.count &&
                mir_block(verifier->function, target)->instructions.count > 0,
            "M5", "the target b%u does not exist", target);
    REQUIRE(verifier, target != 0, "M3", "the entry must have no predecessor");
    BlockFacts *facts = &verifier->facts[target];
    REQUIRE(verifier, edge->args.values.count == facts->phi_count, "M4",
            "the edge to b%u has %u values for %u Phis", target, edge->args.values.count,
            facts->phi_count);
    REQUIRE(verifier, edge->args.layout == LAYOUT_CARRIERS_ONLY || edge->args.values.count > 0,
            "M6", "the edge to b%u lacks the result that its layout promises", target);
    REQUIRE(verifier, !facts->first_args || facts->first_args->layout == edge->args.layout, "M7",
            "the edges into b%u differ in layout", target);
    facts->first_args = &edge->args;
    facts->edge_count++;
    facts->source_sum += hash_source(verifier->block);
    return true;
}

static bool verify_edges(Verifier *verifier) {
    const MirBlock *block = mir_block(verifier->function, verifier->block);
    MirEdges edges = {0};
    verifier->instruction = NULL;
    if (block->instructions.count > 0) {
        verifier->instruction = mir_terminator(verifier->function, verifier->block);
        edges = mir_out_edges(verifier->function, verifier->block);
    }
    REQUIRE(verifier, block->successor_count == edges.count, "M5",
            "the cached successors are stale");
    for (uint32_t index = 0; index < edges.count; index++) {
        REQUIRE(verifier, block->successors[index] == edges.items[index].target, "M5",
                "the cached successors are stale");
        if (!verify_edge(verifier, &edges.items[index])) {
            return false;
        }
    }
    return true;
}

static bool verify_predecessors(Verifier *verifier) {
    IdList predecessors = mir_block(verifier->function, verifier->block)->predecessors;
    BlockFacts *facts = &verifier->facts[verifier->block];
    for (uint32_t index = 0; index < predecessors.count; index++) {
        facts->source_sum -= hash_source(predecessors.items[index]);
    }
    verifier->instruction = NULL;
    REQUIRE(verifier, facts->edge_count == predecessors.count && facts->source_sum == 0, "M5",
            "the cached predecessors are stale");
    return true;
}

static inline bool each_block(Verifier *verifier, bool (*verify)(Verifier *)) {
    for (verifier->block = 0; verifier->block < verifier->function->blocks.count;
         verifier->block++) {
        if (!verify(verifier)) {
            return false;
        }
    }
    return true;
}

bool verify_graph(Verifier *verifier) {
    if (!each_block(verifier, verify_block_shape) || !each_block(verifier, verify_edges) ||
        !each_block(verifier, verify_predecessors)) {
        return false;
    }
    verifier->block = 0;
    REQUIRE(verifier, verifier->facts[0].phi_count == verifier->function->parameter_count, "M4",
            "the entry has %u Phis for %u parameters", verifier->facts[0].phi_count,
            verifier->function->parameter_count);
    return true;
}
