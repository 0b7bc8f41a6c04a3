/* Out of SSA: the moves on an edge. They must act as if all at once, so a register is written only
 * when no other move still has to read it. What is left are cycles, which the spare register opens.
 */
#include "compiler/vm/compile/compiler.h"

typedef struct {
    uint32_t target;
    uint32_t source; /* NO_ID for a constant */
} Move;

/* False if the Phi is unused, or its input is in place already. */
static bool find_move(const Compiler *compiler, const MirEdge *edge, uint32_t index, Move *move) {
    MirValueId phi = mir_block(compiler->function, edge->target)->instructions.items[index];
    *move = (Move){compiler->registers[phi], compiler->registers[edge->args.values.items[index]]};
    return compiler->use_counts[phi] > 0 && move->target != move->source;
}

bool edge_needs_moves(const Compiler *compiler, const MirEdge *edge) {
    Move move;
    for (uint32_t index = 0; index < edge->args.values.count; index++) {
        if (find_move(compiler, edge, index, &move)) {
            return true;
        }
    }
    return false;
}

/* Writes `target` if it is free, then the register that this has freed, and so on. A move from
 * `saved` reads the spare register instead. Pending sources are stored plus one. */
static void emit_chain(Compiler *compiler, uint32_t target, uint32_t saved) {
    while (compiler->pending_sources[target] && !compiler->pending_reads[target]) {
        uint32_t source = compiler->pending_sources[target] - 1;
        compiler->pending_sources[target] = 0;
        if (source == saved) {
            emit_move(compiler, target, compiler->spare_register);
            return;
        }
        emit_move(compiler, target, source);
        compiler->pending_reads[source]--;
        target = source;
    }
}

void emit_edge_moves(Compiler *compiler, const MirEdge *edge) {
    IdList inputs = edge->args.values;
    Move move;
    for (uint32_t index = 0; index < inputs.count; index++) {
        if (find_move(compiler, edge, index, &move) && move.source != NO_ID) {
            compiler->pending_sources[move.target] = move.source + 1;
            compiler->pending_reads[move.source]++;
        }
    }
    for (uint32_t index = 0; index < inputs.count; index++) {
        if (find_move(compiler, edge, index, &move)) {
            emit_chain(compiler, move.target, NO_ID);
        }
    }
    for (uint32_t index = 0; index < inputs.count; index++) {
        if (!find_move(compiler, edge, index, &move)) {
            continue;
        }
        if (move.source == NO_ID) {
            emit_copy(compiler, move.target, inputs.items[index]);
        } else if (compiler->pending_sources[move.target]) {
            emit_move(compiler, compiler->spare_register, move.target);
            compiler->pending_reads[move.target] = 0;
            emit_chain(compiler, move.target, move.target);
        }
    }
}
