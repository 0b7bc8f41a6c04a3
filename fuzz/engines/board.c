#include "fuzz/engines/board.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static Board *map_board(const char *path) {
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        return NULL;
    }
    void *board = ftruncate(descriptor, sizeof(Board)) == 0
                      ? mmap(NULL, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                      : MAP_FAILED;
    close(descriptor);
    return board == MAP_FAILED ? NULL : board;
}

Board *board_create(const char *path, const Work *work, uint32_t target, uint64_t most_inputs) {
    Board *board = map_board(path);
    if (!board) {
        return NULL;
    }
    const CheckSettings *settings = &work->settings;
    board->target = target;
    board->most_inputs = most_inputs;
    board->lanes = settings->lanes;
    board->sampled_lanes = settings->sampled_lanes;
    board->budget = work->generated_budget;
    board->alternates_lanes = work->alternates_lanes;
    board->gc_stress = settings->gc_stress;
    board->use_shapes = settings->compile.use_shapes;
    const MirPipeline *pipeline = &settings->compile.pipeline;
    for (; board->pass_count < pipeline->count; board->pass_count++) {
        board->passes[board->pass_count] = pipeline->passes[board->pass_count];
    }
    return board;
}

void board_release(Board *board) {
    munmap(board, sizeof *board);
}

static Board *attach_alone(Work *work, Text target) {
    static Board alone = {.most_inputs = UNLIMITED};
    alone.target = target_named(target);
    work->settings.lanes = NINE_LANES;
    work->settings.sampled_lanes = VIA_LANES;
    work->settings.compile = (CompileSettings){true, mir_default_pipeline()};
    work->generated_budget = generated_program_budget;
    return alone.target == NO_ID ? NULL : &alone;
}

Board *board_attach(Work *work) {
    const char *path = getenv(BOARD_VARIABLE);
    const char *target = getenv(TARGET_VARIABLE);
    CheckSettings *settings = &work->settings;
    lanes_begin(&settings->table);
    if (!path) {
        return target ? attach_alone(work, text_of(target)) : NULL;
    }
    Board *board = map_board(path);
    if (board) {
        settings->lanes = board->lanes;
        settings->sampled_lanes = board->sampled_lanes;
        settings->gc_stress = board->gc_stress;
        settings->compile =
            (CompileSettings){board->use_shapes, {board->passes, board->pass_count}};
        work->alternates_lanes = board->alternates_lanes;
        work->generated_budget = board->budget;
    }
    return board;
}

bool board_begin_input(Board *board, Text input) {
    if (board->is_running || board->inputs_begun == board->most_inputs) {
        board->is_over = true;
    }
    if (board->is_over || input.length > sizeof board->input) {
        return false;
    }
    board->input_length = (uint32_t)input.length;
    memcpy(board->input, input.bytes, input.length);
    board->inputs_begun++;
    board->is_running = true;
    return true;
}
