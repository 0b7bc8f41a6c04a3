/* Loops are found from the inside out, by walking back from each back edge to its header. The walk
 * steps over a loop already found, so each block is visited once. */
#include "compiler/mir/analysis/loops.h"

typedef struct {
    Arena *arena;
    const MirFunction *function;
    const MirFlow *flow;
    MirLoops loops;
    IdList pending;
} LoopFinder;

static void push_predecessors(LoopFinder *finder, MirBlockId block, MirBlockId header) {
    IdList predecessors = mir_block(finder->function, block)->predecessors;
    for (uint32_t index = 0; index < predecessors.count; index++) {
        MirBlockId source = predecessors.items[index];
        if (mir_is_reachable(finder->flow, source) && mir_dominates(finder->flow, header, source)) {
            VECTOR_PUSH(finder->arena, &finder->pending, source);
        }
    }
}

static void find_loop(LoopFinder *finder, MirBlockId header) {
    push_predecessors(finder, header, header);
    if (finder->pending.count == 0) {
        return;
    }
    MirLoops *loops = &finder->loops;
    uint32_t id = loops->all.count;
    VECTOR_PUSH(finder->arena, &loops->all,
                (MirLoop){.header = header, .parent = NO_ID, .block_count = 1});
    loops->innermost[header] = id;
    MirLoop *loop = &loops->all.items[id];
    while (finder->pending.count > 0) {
        MirBlockId block = VECTOR_POP(&finder->pending);
        if (loops->innermost[block] == NO_ID) {
            loops->innermost[block] = id;
            loop->block_count++;
            push_predecessors(finder, block, header);
            continue;
        }
        MirLoop *inner = &loops->all.items[loops->innermost[block]];
        while (inner->parent != NO_ID) {
            inner = &loops->all.items[inner->parent];
        }
        if (inner != loop) {
            inner->parent = id;
            loop->block_count += inner->block_count;
            push_predecessors(finder, inner->header, header);
        }
    }
}

/* A header reserves room for its whole loop, which the loop's blocks then fill in order. */
static void lay_out(Arena *arena, MirLoops *loops, const MirFlow *flow) {
    uint32_t *next_in_loop = ARENA_ARRAY(arena, uint32_t, loops->all.count);
    uint32_t next_outside = 0;
    for (uint32_t index = 0; index < flow->count; index++) {
        MirBlockId block = flow->order[index];
        uint32_t id = loops->innermost[block];
        if (id < loops->all.count && loops->all.items[id].header == block) {
            MirLoop *loop = &loops->all.items[id];
            bool outermost = loop->parent == NO_ID;
            uint32_t *next = outermost ? &next_outside : &next_in_loop[loop->parent];
            loop->first = next_in_loop[id] = *next;
            *next += loop->block_count;
        }
        uint32_t position = id == NO_ID ? next_outside++ : next_in_loop[id]++;
        loops->layout[position] = block;
        loops->layout_position[block] = position;
    }
}

MirLoops mir_loops(Arena *arena, const MirFunction *function, const MirFlow *flow) {
    size_t size = function->blocks.count * sizeof(uint32_t);
    LoopFinder finder = {.arena = arena, .function = function, .flow = flow};
    finder.loops = (MirLoops){.layout = arena_take(arena, size),
                              .innermost = memset(arena_take(arena, size), 0xFF, size),
                              .layout_position = arena_take(arena, size)};
    for (uint32_t index = flow->count; index-- > 1;) {
        find_loop(&finder, flow->order[index]);
    }
    lay_out(arena, &finder.loops, flow);
    return finder.loops;
}
