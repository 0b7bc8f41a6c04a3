/* The one target that both engines call. It aborts on an input that fails. */
#include "fuzz/targets/entry.h"

#include <stdio.h>
#include <stdlib.h>

#include "fuzz/engines/board.h"
#include "fuzz/engines/targets/piece_mutator.h"
#include "oracle/stack.h"

enum { BYTE_MUTATION_ODDS = 5 };

/* The engines' interface passes no context. */
static Board *board;
static Work work;
static Worker worker = {.work = &work};

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    static Breadcrumb breadcrumb;
    static Job job;
    static Child self = {.breadcrumb = &breadcrumb};
    job.self = &self;
    worker.job = &job;
    stack_reserve();
    board = board_attach(&work);
    if (!board) {
        fputs("set " TARGET_VARIABLE " to a target's name, or use `hakodiff fuzz --engine`\n",
              stderr);
        exit(EXIT_FAILURE);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Text input = {(const char *)bytes, length};
    if (!board_begin_input(board, input)) {
        return 0;
    }
    Tally counted = {0};
    worker_begin(&worker, worker.job);
    const Outcome *failure = target_run(targets[board->target], &worker, input, &counted);
    tally_add(&board->tally, &counted);
    if (failure) {
        fprintf(stderr, "%s in %s: %.*s\n", verdict_name(failure->verdict), failure->lane.bytes,
                TEXT_ARGUMENTS(failure->message));
        abort();
    }
    board->is_running = false;
    return 0;
}

/* Only libFuzzer calls this. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed) {
    static Buffer mutant;
    Random random = {seed};
    mutant.length = 0;
    if (targets[board->target] == &generator_target ||
        random_below(&random, BYTE_MUTATION_ODDS) == 0 ||
        !mutate_pieces((Text){(const char *)bytes, length}, &random, &mutant) ||
        mutant.length == 0 || mutant.length > capacity) {
        return LLVMFuzzerMutate(bytes, length, capacity);
    }
    memcpy(bytes, mutant.bytes, mutant.length);
    return mutant.length;
}
