/* Register allocation, in three steps.
 *
 * Each value gets the ranges of the block layout in which it is live. A Phi is then joined into one
 * web with each of its inputs whose ranges do not meet the web's, so that most edges need no move.
 * Last, a linear scan gives each web a register from its first range to its last. A value made only
 * to be an argument skips all this: it is computed straight into the callee's frame. */
#include "compiler/mir/analysis/liveness.h"
#include "compiler/vm/compile/compiler.h"

/* It ends at the last use, so an instruction's result may take the register of its operand. */
typedef struct {
    uint32_t start;
    uint32_t end;
} Range;

typedef struct {
    VECTOR(Range) ranges; /* ascending; complete only in the value that names the web */
    Range first_range;    /* where `ranges` lives until there are two */
    MirValueId parent;    /* itself, if it names the web */
    MirValueId next_to_expire;
} Web;

typedef struct {
    Compiler *compiler;
    /* By value. */
    Web *webs;
    bool *needs_no_register;
    uint32_t *argument_numbers; /* or NO_ID */
} Allocator;

/* Values made since the last call of the block are marked with that call in `made_after`. */
static void find_direct_arguments(Allocator *allocator, IdList values, uint32_t *made_after) {
    const Compiler *compiler = allocator->compiler;
    MirValueId last_call = VECTOR_LAST(&values); /* a mark that no other block has */
    for (uint32_t index = 0; index < values.count; index++) {
        MirValueId value = values.items[index];
        const MirInstruction *mir = mir_instruction(compiler->function, value);
        const Choice *choice = &compiler->choices[value];
        for (uint32_t number = 0; passes_arguments(choice) && number < mir->operand_count;
             number++) {
            MirValueId argument = mir->operands[number];
            if (made_after[argument] == last_call && compiler->use_counts[argument] == 1) {
                allocator->argument_numbers[argument] = number;
                allocator->needs_no_register[argument] = true;
            }
        }
        if (passes_arguments(choice) || choice->may_invoke) {
            last_call = value;
        }
        if (choice->emits) {
            made_after[value] = last_call;
        }
        allocator->needs_no_register[value] =
            !mir_gives_value(mir) || (mir->opcode == MIR_CONST && !choice->emits);
    }
}

static void keep_alive(Allocator *allocator, MirValueId value, uint32_t block_start, uint32_t end) {
    if (allocator->needs_no_register[value]) {
        return;
    }
    Web *web = &allocator->webs[value];
    if (VECTOR_LAST(&web->ranges).end >= block_start) {
        VECTOR_LAST(&web->ranges).end = end;
    } else {
        VECTOR_PUSH(allocator->compiler->scratch, &web->ranges, (Range){block_start, end});
    }
}

/* Positions number the instructions in layout order. The Phis of a block all start with it. */
static uint32_t find_ranges(Allocator *allocator) {
    const Compiler *compiler = allocator->compiler;
    MirLiveness liveness = mir_liveness(compiler->scratch, compiler->function, &compiler->flow,
                                        allocator->needs_no_register);
    uint32_t position = 0;
    for (uint32_t place = 0; place < compiler->flow.count; place++) {
        MirBlockId block = compiler->loops.layout[place];
        IdList values = mir_block(compiler->function, block)->instructions;
        uint32_t block_start = position;
        for (uint32_t index = 0; index < values.count; index++) {
            const MirInstruction *mir = mir_instruction(compiler->function, values.items[index]);
            position += mir->opcode != MIR_PHI;
            MIR_FOR_EACH_USE(use, mir) {
                keep_alive(allocator, *use, block_start, position);
            }
            Web *web = &allocator->webs[values.items[index]];
            *web = (Web){{&web->first_range, 1, 1}, {position, position + 1}, values.items[index]};
        }
        position++;
        for (uint32_t index = 0; index < liveness.live_out[block].count; index++) {
            keep_alive(allocator, liveness.live_out[block].items[index], block_start, position);
        }
    }
    return position;
}

static MirValueId web_of(Web *webs, MirValueId value) {
    while (webs[value].parent != value) {
        webs[value].parent = webs[webs[value].parent].parent;
        value = webs[value].parent;
    }
    return value;
}

static uint32_t first_range_ending_after(const Web *web, uint32_t position) {
    uint32_t low = 0;
    for (uint32_t high = web->ranges.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (web->ranges.items[middle].end > position) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static bool webs_interfere(const Web *small, const Web *large) {
    for (uint32_t index = 0; index < small->ranges.count; index++) {
        Range range = small->ranges.items[index];
        uint32_t found = first_range_ending_after(large, range.start);
        if (found < large->ranges.count && large->ranges.items[found].start < range.end) {
            return true;
        }
    }
    return false;
}

static void try_to_join(Allocator *allocator, MirValueId phi, MirValueId input) {
    Web *small = &allocator->webs[web_of(allocator->webs, input)];
    Web *large = &allocator->webs[web_of(allocator->webs, phi)];
    if (small->ranges.count > large->ranges.count) {
        Web *larger = small;
        small = large;
        large = larger;
    }
    if (small == large || webs_interfere(small, large)) {
        return;
    }
    for (uint32_t index = 0; index < small->ranges.count; index++) {
        Range range = small->ranges.items[index];
        VECTOR_INSERT(allocator->compiler->scratch, &large->ranges,
                      first_range_ending_after(large, range.start), range);
    }
    small->parent = large->parent;
}

static void coalesce_edges(Allocator *allocator, MirBlockId block) {
    const MirFunction *function = allocator->compiler->function;
    MirEdges edges = mir_out_edges(function, block);
    for (uint32_t edge = 0; edge < edges.count; edge++) {
        IdList inputs = edges.items[edge].args.values;
        const MirValueId *phis = mir_block(function, edges.items[edge].target)->instructions.items;
        for (uint32_t index = 0; index < inputs.count; index++) {
            if (!allocator->needs_no_register[inputs.items[index]]) {
                try_to_join(allocator, phis[index], inputs.items[index]);
            }
        }
    }
}

typedef struct {
    MirValueId *expiring; /* by position: a list of the webs that end there */
    uint32_t expired;     /* the lists before this position are done with */
    IdList free;
    uint32_t count;
} Scan;

static uint32_t take_register(Allocator *allocator, Scan *scan, MirValueId name) {
    Web *web = &allocator->webs[name];
    for (; scan->expired <= web->ranges.items[0].start; scan->expired++) {
        for (MirValueId ended = scan->expiring[scan->expired]; ended != NO_ID;
             ended = allocator->webs[ended].next_to_expire) {
            VECTOR_PUSH(allocator->compiler->scratch, &scan->free,
                        allocator->compiler->registers[ended]);
        }
    }
    web->next_to_expire = scan->expiring[VECTOR_LAST(&web->ranges).end];
    scan->expiring[VECTOR_LAST(&web->ranges).end] = name;
    return scan->free.count ? VECTOR_POP(&scan->free) : scan->count++;
}

/* The parameters come first and all start together, so they get the first registers in order. */
static uint32_t scan_webs(Allocator *allocator, uint32_t position_count) {
    Compiler *compiler = allocator->compiler;
    Scan scan = {.expiring = new_id_table(compiler->scratch, position_count + 1)};
    for (uint32_t place = 0; place < compiler->flow.count; place++) {
        IdList values = mir_block(compiler->function, compiler->loops.layout[place])->instructions;
        for (uint32_t index = 0; index < values.count; index++) {
            if (allocator->needs_no_register[values.items[index]]) {
                continue;
            }
            MirValueId name = web_of(allocator->webs, values.items[index]);
            if (compiler->registers[name] == NO_ID) {
                compiler->registers[name] = take_register(allocator, &scan, name);
            }
            compiler->registers[values.items[index]] = compiler->registers[name];
        }
    }
    return scan.count;
}

void allocate_registers(Compiler *compiler) {
    Arena *scratch = compiler->scratch;
    uint32_t value_count = compiler->function->instructions.count;
    Allocator allocator = {compiler, arena_take(scratch, value_count * sizeof(Web)),
                           ARENA_ARRAY(scratch, bool, value_count),
                           new_id_table(scratch, value_count)};
    uint32_t *made_after = new_id_table(scratch, value_count);
    for (uint32_t place = 0; place < compiler->flow.count; place++) {
        const MirBlock *block = mir_block(compiler->function, compiler->loops.layout[place]);
        find_direct_arguments(&allocator, block->instructions, made_after);
    }
    uint32_t position_count = find_ranges(&allocator);
    for (uint32_t place = 0; place < compiler->flow.count; place++) {
        coalesce_edges(&allocator, compiler->loops.layout[place]);
    }
    compiler->registers = new_id_table(scratch, value_count);
    compiler->spare_register = scan_webs(&allocator, position_count);
    compiler->first_argument = compiler->spare_register + 2;
    for (MirValueId value = 0; value < value_count; value++) {
        if (allocator.argument_numbers[value] != NO_ID) {
            compiler->registers[value] =
                compiler->first_argument + allocator.argument_numbers[value];
        }
    }
    compiler->pending_reads = ARENA_ARRAY(scratch, uint32_t, compiler->first_argument);
    compiler->pending_sources = ARENA_ARRAY(scratch, uint32_t, compiler->first_argument);
}
