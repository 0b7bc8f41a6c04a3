/* `cleanup` and `fini`, and the `return`, `break` and `continue` that pass through them.
 *
 * A cleanup's body is written once, as the join point k_cleanup. Each way out of the guarded code
 * jumps there with its value and an action, and after the body a test of the action resumes it. */
#include "compiler/join/lower/lowering.h"

void open_cleanup(Lowering *lowering, const Node *body) {
    Emitter *emitter = lowering->emitter;
    Cleanup *cleanup = ARENA_NEW(emitter->scratch, Cleanup);
    cleanup->body = body;
    cleanup->action = emitter_add_variable(emitter, intern(emitter->compilation, TEXT("action")));
    emitter_declare(emitter, cleanup->action, NO_ID);
    open_label(emitter, &cleanup->label, POINT_CLEANUP, body->span);
    VECTOR_PUSH(emitter->scratch, &lowering->cleanups, cleanup);
}

static void enter_cleanup(Emitter *emitter, Cleanup *cleanup, LeaveKind kind, JoinValueId value,
                          Span span) {
    if (!emitter->reachable) {
        return;
    }
    cleanup->leaves |= 1U << kind;
    emitter_assign(emitter, cleanup->action, emit_int(emitter, kind, span));
    jump_to_label(emitter, &cleanup->label, value == NO_ID ? emit_null(emitter, span) : value,
                  span);
    /* The action has a value on this edge alone, so no loop on the way has to carry it. */
    emitter_assign(emitter, cleanup->action, NO_ID);
}

Label *direct_target(const Lowering *lowering, LeaveKind kind) {
    if (lowering->cleanups.count > lowering->loop->cleanup_count) {
        return NULL;
    }
    return kind == LEAVE_BREAK ? lowering->loop->exit : lowering->loop->next;
}

void lower_leave(Lowering *lowering, LeaveKind kind, JoinValueId value, Span span) {
    Label *target = kind == LEAVE_RETURN ? NULL : direct_target(lowering, kind);
    if (target) {
        jump_to_label(lowering->emitter, target, NO_ID, span);
    } else if (lowering->cleanups.count > 0) {
        enter_cleanup(lowering->emitter, VECTOR_LAST(&lowering->cleanups), kind, value, span);
    } else {
        emit_ret(lowering->emitter, value, span);
    }
}

static void resume_leaving(Lowering *lowering, const Cleanup *cleanup, JoinValueId action,
                           JoinValueId value) {
    Emitter *emitter = lowering->emitter;
    Span span = cleanup->body->span;
    for (LeaveKind kind = 0; kind < LEAVE_BY_END; kind++) {
        if (!(cleanup->leaves & 1U << kind)) {
            continue;
        }
        Label other;
        open_label(emitter, &other, POINT_ELSE, span);
        bool is_last = cleanup->leaves >> kind == 1;
        if (!is_last) {
            JoinValueId chosen =
                emit_binary(emitter, OPERATOR_EQUAL, action, emit_int(emitter, kind, span), span);
            jump_to_label_if(emitter, (JoinTest){chosen, false, span}, &other, NO_ID);
        }
        lower_leave(lowering, kind, kind == LEAVE_RETURN ? value : NO_ID, span);
        close_label(emitter, &other);
    }
}

static JoinValueId close_cleanup(Lowering *lowering, JoinValueId value) {
    Emitter *emitter = lowering->emitter;
    Cleanup *cleanup = VECTOR_POP(&lowering->cleanups);
    if (cleanup->leaves == 0) {
        lower_block(lowering, cleanup->body, false);
        return value;
    }
    enter_cleanup(emitter, cleanup, LEAVE_BY_END, value, cleanup->body->span);
    JoinValueId carried = close_label_with(emitter, &cleanup->label, NO_ID);
    JoinValueId action = emitter_read(emitter, cleanup->action);
    lower_block(lowering, cleanup->body, false);
    resume_leaving(lowering, cleanup, action, carried);
    return value == NO_ID ? NO_ID : carried;
}

JoinValueId close_cleanups(Lowering *lowering, uint32_t count, JoinValueId value) {
    while (lowering->cleanups.count > count) {
        value = close_cleanup(lowering, value);
    }
    return value;
}
