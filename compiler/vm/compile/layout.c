/* Writes a function's blocks in an order that keeps loops whole, and the jumps between them.
 *
 * A jump to a short block is replaced by a copy of that block. At the end of a loop this repeats
 * the header's test, which inverts the loop: an iteration then takes one jump instead of two. */
#include "compiler/vm/compile/compiler.h"

enum { MOST_COPIED_INSTRUCTIONS = 3, MOST_COPIED_BLOCKS = 2, MOST_SKIPPED_BLOCKS = 4 };

typedef struct {
    uint32_t jump;
    MirBlockId target;
} PendingJump;

typedef struct {
    Compiler *compiler;
    /* By block. */
    uint32_t *starts; /* NO_ID until it is written */
    uint32_t *sizes;  /* the instructions that emit code, without the terminator */
    VECTOR(PendingJump) jumps;
} Layout;

static void emit_block(Layout *layout, MirBlockId block, MirBlockId next, uint32_t copies_left);

/* Looks through blocks that do nothing but jump on. */
static MirBlockId destination(const Layout *layout, MirBlockId block) {
    for (int skipped = 0; skipped < MOST_SKIPPED_BLOCKS && layout->sizes[block] == 0; skipped++) {
        MirEdges edges = mir_out_edges(layout->compiler->function, block);
        if (edges.count != 1 || edge_needs_moves(layout->compiler, &edges.items[0])) {
            break;
        }
        block = edges.items[0].target;
    }
    return block;
}

static void aim_at_block(Layout *layout, uint32_t jump, MirBlockId target) {
    VECTOR_PUSH(layout->compiler->scratch, &layout->jumps,
                (PendingJump){jump, destination(layout, target)});
}

/* `next` is the block that will be written after this code, or NO_ID. */
static void follow_edge(Layout *layout, const MirEdge *edge, MirBlockId next,
                        uint32_t copies_left) {
    emit_edge_moves(layout->compiler, edge);
    MirBlockId target = destination(layout, edge->target);
    if (edge->target == next || target == next) {
        return;
    }
    if (copies_left > 0 && layout->sizes[target] <= MOST_COPIED_INSTRUCTIONS) {
        emit_block(layout, target, next, copies_left - 1);
    } else {
        aim_at_block(layout, emit(layout->compiler, OP_JUMP, (Instruction){0}), target);
    }
}

/* Which arm the test should jump to. The other follows it, and has room there for its moves. */
static uint32_t arm_to_jump_to(const Layout *layout, const MirEdge *arms, MirBlockId next) {
    if (edge_needs_moves(layout->compiler, &arms[0])) {
        return 1;
    }
    if (edge_needs_moves(layout->compiler, &arms[1])) {
        return 0;
    }
    bool only_else_loops =
        layout->starts[arms[1].target] != NO_ID && layout->starts[arms[0].target] == NO_ID;
    return arms[0].target == next || only_else_loops;
}

static void emit_branch(Layout *layout, MirValueId test, const MirEdge *arms, MirBlockId next) {
    Compiler *compiler = layout->compiler;
    uint32_t taken = arm_to_jump_to(layout, arms, next);
    uint32_t jump = emit_test(compiler, test, taken == 0);
    if (edge_needs_moves(compiler, &arms[taken])) {
        follow_edge(layout, &arms[!taken], NO_ID, 0);
        aim_jump(compiler, jump, next_instruction(compiler));
        follow_edge(layout, &arms[taken], next, 0);
    } else {
        aim_at_block(layout, jump, arms[taken].target);
        follow_edge(layout, &arms[!taken], next, 0);
    }
}

/* The condition itself if it is a test that only the Branch uses, with no code between the two. */
static MirValueId test_of_branch(const Compiler *compiler, IdList values) {
    MirValueId branch = VECTOR_LAST(&values);
    MirValueId condition = mir_instruction(compiler->function, branch)->operands[0];
    for (uint32_t index = values.count - 1; index-- > 0;) {
        const Choice *choice = &compiler->choices[values.items[index]];
        if (choice->emits) {
            bool fuses = values.items[index] == condition && opcode_is_test(choice->opcode) &&
                         compiler->use_counts[condition] == 1;
            return fuses ? condition : branch;
        }
    }
    return branch;
}

static void emit_block(Layout *layout, MirBlockId block, MirBlockId next, uint32_t copies_left) {
    Compiler *compiler = layout->compiler;
    IdList values = mir_block(compiler->function, block)->instructions;
    MirEdges edges = mir_out_edges(compiler->function, block);
    MirValueId last = edges.count == 2 ? test_of_branch(compiler, values) : VECTOR_LAST(&values);
    for (uint32_t index = 0; values.items[index] != last; index++) {
        emit_instruction(compiler, values.items[index]);
    }
    if (edges.count == 2) {
        emit_branch(layout, last, edges.items, next);
    } else if (edges.count == 1) {
        follow_edge(layout, &edges.items[0], next, copies_left);
    } else {
        emit_instruction(compiler, last);
    }
}

static uint32_t block_size(const Compiler *compiler, MirBlockId block) {
    IdList values = mir_block(compiler->function, block)->instructions;
    uint32_t size = 0;
    for (uint32_t index = 0; index + 1 < values.count; index++) {
        const Choice *choice = &compiler->choices[values.items[index]];
        /* A call brings a move for each argument, and is never worth a copy. */
        size += passes_arguments(choice) ? MOST_COPIED_INSTRUCTIONS + 1 : choice->emits;
    }
    return size;
}

void lay_out_blocks(Compiler *compiler) {
    uint32_t block_count = compiler->function->blocks.count;
    const MirBlockId *order = compiler->loops.layout;
    Layout layout = {compiler, new_id_table(compiler->scratch, block_count),
                     new_id_table(compiler->scratch, block_count)};
    for (uint32_t place = 0; place < compiler->flow.count; place++) {
        layout.sizes[order[place]] = block_size(compiler, order[place]);
    }
    for (uint32_t place = 0; place < compiler->flow.count; place++) {
        layout.starts[order[place]] = next_instruction(compiler);
        emit_block(&layout, order[place],
                   place + 1 < compiler->flow.count ? order[place + 1] : NO_ID, MOST_COPIED_BLOCKS);
    }
    for (uint32_t index = 0; index < layout.jumps.count; index++) {
        PendingJump pending = layout.jumps.items[index];
        aim_jump(compiler, pending.jump, layout.starts[pending.target]);
    }
}
