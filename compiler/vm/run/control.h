/* The fast paths of moves, tests, jumps and calls. */
#pragma once

#include "compiler/runtime/strings.h"
#include "compiler/support/limits.h"
#include "compiler/vm/run/machine.h"

FAST_PATH Go do_GENERIC(Cursor *cursor) {
    (void)cursor;
    return GO_SLOW;
}

FAST_PATH Go do_MOVE(Cursor *cursor) {
    return set_result(cursor, *operand_b(cursor));
}

FAST_PATH Go do_LOAD(Cursor *cursor) {
    return set_result(cursor, (Value){.integer = cursor->pc->integer, .kind = cursor->pc->c});
}

FAST_PATH Go do_JUMP(Cursor *cursor) {
    return take_jump(cursor);
}

FAST_PATH Go end_test(Cursor *cursor, bool holds) {
    return holds == cursor->pc->d ? take_jump(cursor) : GO_NEXT;
}

FAST_PATH Go do_IF_TRUE(Cursor *cursor) {
    const Value *condition = operand_b(cursor);
    return LIKELY(condition->kind == KIND_BOOL || condition->kind == KIND_INT)
               ? end_test(cursor, condition->integer != 0)
               : GO_SLOW;
}

FAST_PATH Go do_IF_KIND(Cursor *cursor) {
    return end_test(cursor, kinds_hold((KindSet)cursor->pc->c, operand_b(cursor)->kind));
}

FAST_PATH bool has_tested_type(const Cursor *cursor) {
    return value_has_type(operand_b(cursor), (KindSet)cursor->pc->c, (MirBoxId)cursor->pc->integer);
}

FAST_PATH Go do_IF_TYPE(Cursor *cursor) {
    return end_test(cursor, has_tested_type(cursor));
}

FAST_PATH Go do_CAST(Cursor *cursor) {
    return LIKELY(has_tested_type(cursor)) ? do_MOVE(cursor) : GO_SLOW;
}

SIDE_PATH int string_order(Runtime *runtime, const String *left, const String *right) {
    if (left->size && right->size && *left->bytes != *right->bytes) {
        return (uint8_t)*left->bytes - (uint8_t)*right->bytes;
    }
    runtime->steps += left->size < right->size ? left->size : right->size;
    return text_compare(string_text(left), string_text(right));
}

FAST_PATH Go test_order(Cursor *cursor, bool or_equal) {
    const Value *low = operand_b(cursor);
    const Value *high = operand_c(cursor);
    bool holds;
    if (UNLIKELY(low->kind != high->kind)) {
        return GO_SLOW;
    }
    if (LIKELY(low->kind == KIND_INT)) {
        holds = or_equal ? low->integer <= high->integer : low->integer < high->integer;
    } else if (low->kind == KIND_FLOAT) {
        holds = or_equal ? low->real <= high->real : low->real < high->real;
    } else if (low->kind == KIND_STRING) {
        holds = string_order(cursor->runtime, as_string(*low), as_string(*high)) < (int)or_equal;
    } else {
        return GO_SLOW;
    }
    return end_test(cursor, holds);
}

FAST_PATH Go do_IF_LESS(Cursor *cursor) {
    return test_order(cursor, false);
}

FAST_PATH Go do_IF_AT_MOST(Cursor *cursor) {
    return test_order(cursor, true);
}

FAST_PATH Go do_IF_LESS_INT(Cursor *cursor) {
    return end_test(cursor, operand_b(cursor)->integer < operand_c(cursor)->integer);
}

FAST_PATH Go do_IF_LESS_INT_K(Cursor *cursor) {
    return end_test(cursor, operand_b(cursor)->integer < cursor->pc->integer);
}

FAST_PATH Go do_IF_LESS_K(Cursor *cursor) {
    return LIKELY(operand_b(cursor)->kind == KIND_INT) ? do_IF_LESS_INT_K(cursor) : GO_SLOW;
}

FAST_PATH Go do_IF_EQUAL_INT(Cursor *cursor) {
    return end_test(cursor, operand_b(cursor)->integer == operand_c(cursor)->integer);
}

SIDE_PATH bool strings_match(const String *left, const String *right) {
    return string_equals(left, right);
}

FAST_PATH Go do_IF_EQUAL(Cursor *cursor) {
    const Value *left = operand_b(cursor);
    const Value *right = operand_c(cursor);
    bool holds;
    if (UNLIKELY(left->kind != right->kind)) {
        if (left->kind == KIND_FLOAT || right->kind == KIND_FLOAT) {
            return GO_SLOW;
        }
        holds = false;
    } else if (left->kind == KIND_STRING) {
        holds = left->object == right->object ||
                (as_string(*left)->size > 1 && strings_match(as_string(*left), as_string(*right)));
    } else if (UNLIKELY(left->kind == KIND_FLOAT)) {
        holds = left->real == right->real;
    } else {
        holds = (left->kind == KIND_NULL) | (left->integer == right->integer);
    }
    return end_test(cursor, holds);
}

FAST_PATH Go do_IF_EQUAL_K(Cursor *cursor) {
    const Value *left = operand_b(cursor);
    if (LIKELY(left->kind == (ValueKind)cursor->pc->c)) {
        return end_test(cursor, left->integer == cursor->pc->integer);
    }
    return left->kind == KIND_FLOAT ? GO_SLOW : end_test(cursor, false);
}

FAST_PATH Go do_IF_EQUAL_STRING_K(Cursor *cursor) {
    const Value *left = operand_b(cursor);
    return end_test(cursor, left->kind == KIND_STRING &&
                                string_equals(as_string(*left), (String *)cursor->pc->object));
}

FAST_PATH bool is_too_deep(const Cursor *cursor) {
    return cursor->depth + (uint32_t)cursor->pc->c > LIMIT_CALL_DEPTH;
}

FAST_PATH Go do_CHECK_DEPTH(Cursor *cursor) {
    return UNLIKELY(is_too_deep(cursor)) ? GO_SLOW : GO_NEXT;
}

/* The arguments are in the callee's first registers already. */
FAST_PATH Go do_CALL(Cursor *cursor) {
    Instruction *call = cursor->pc;
    Value *frame = register_at(cursor, call->b);
    if (UNLIKELY(is_too_deep(cursor)) || UNLIKELY(frame > cursor->machine->limit)) {
        return GO_SLOW;
    }
    uint32_t caller_depth = cursor->depth;
    cursor->depth += (uint32_t)call->c;
    cursor->frame = frame;
    cursor->pc = call->callee->entry;
    ((Link *)frame)[-1] = (Link){call, KIND_NULL, caller_depth};
    return poll_safepoint(cursor);
}

FAST_PATH Go do_INVOKE(Cursor *cursor) {
    const Value *receiver = operand_b(cursor);
    bool has_callee = LIKELY(receiver->kind == KIND_INSTANCE) &&
                      (LIKELY(receiver->object->box_id == (uint32_t)cursor->pc->d) ||
                       machine_cache_method(cursor->machine, cursor->pc, receiver->object->box_id));
    return has_callee ? do_CALL(cursor) : GO_SLOW;
}

FAST_PATH Go do_RETURN(Cursor *cursor) {
    const Value *result = operand_b(cursor);
    const Link *link = (Link *)cursor->frame - 1;
    if (UNLIKELY(!link->call)) {
        cursor->machine->result = *result;
        return GO_STOP;
    }
    cursor->pc = link->call;
    cursor->depth = link->caller_depth;
    cursor->frame = register_at(cursor, -cursor->pc->b);
    cursor->a = cursor->pc->a;
    return set_result(cursor, *result);
}

FAST_PATH Go do_SAFEPOINT(Cursor *cursor) {
    cursor->pc++;
    return poll_safepoint(cursor);
}
