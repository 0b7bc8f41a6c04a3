/* Runs a recognised loop as a scan. Guards come first: they have no effect and cannot fail, and
 * unless all of them hold, the general loop runs from the start instead. */
#include "compiler/join/lower/lowering.h"

typedef struct {
    Lowering *lowering;
    Emitter *emitter;
    const LoopScan *scan;
    Span span;
    Label general;
    JoinValueId text;
    JoinValueId digits;
} Scanner;

static void guard(Scanner *scanner, JoinValueId holds) {
    jump_to_label_if(scanner->emitter, (JoinTest){holds, false, scanner->span}, &scanner->general,
                     NO_ID);
}

static void guard_comparison(Scanner *scanner, JoinValueId left, Operator operation,
                             JoinValueId right) {
    guard(scanner, emit_binary(scanner->emitter, operation, left, right, scanner->span));
}

static void guard_kinds(Scanner *scanner, JoinValueId value, KindSet kinds) {
    guard(scanner, emit_type_op(scanner->emitter, OPERATION_CHECK, value, (MirType){kinds, NO_ID},
                                scanner->span));
}

static JoinValueId require(Scanner *scanner, JoinValueId value, KindSet kinds) {
    if (value_at(scanner->emitter, value)->kinds & ~kinds) {
        guard_kinds(scanner, value, kinds);
    }
    return value;
}

static JoinValueId require_variable(Scanner *scanner, VariableId variable, KindSet kinds) {
    return require(scanner, emitter_read(scanner->emitter, variable), kinds);
}

static JoinValueId known_as(Scanner *scanner, JoinValueId value, KindSet kinds) {
    value_at(scanner->emitter, value)->kinds = kinds;
    return value;
}

static JoinValueId call_string_method(Scanner *scanner, Text name, Operands operands) {
    return emit_box_call(scanner->emitter, SELECTOR_METHOD,
                         intern(scanner->emitter->compilation, name), operands, scanner->span);
}

static JoinValueId length_of(Scanner *scanner, JoinValueId string) {
    return known_as(scanner, call_string_method(scanner, TEXT("length"), OPERANDS(string)),
                    KINDS_INT);
}

/* An invariant expression, with the guards under which it cannot fail and has one of `kinds`. */
static JoinValueId invariant(Scanner *scanner, const Node *node, KindSet kinds) {
    JoinValueId value = NO_ID;
    if (node->kind == NODE_FIELD) {
        JoinValueId object = invariant(scanner, node_child(node, 0), KINDS_INSTANCE);
        value = lower_field_read(scanner->lowering, object, node->name, node->span);
    } else if (node->kind == NODE_METHOD_CALL) {
        value = length_of(scanner, invariant(scanner, node_child(node, 0), KINDS_STRING));
    } else if (node->kind == NODE_BINARY) {
        JoinValueId left = invariant(scanner, node_child(node, 0), KINDS_INT);
        JoinValueId right = invariant(scanner, node_child(node, 1), KINDS_INT);
        value = emit_binary(scanner->emitter, node->operation, left, right, node->span);
    } else {
        value = lower_expression(scanner->lowering, node);
    }
    return require(scanner, value, kinds);
}

static JoinValueId shifted(Scanner *scanner, JoinValueId value, int by) {
    if (by == 0) {
        return value;
    }
    return emit_binary(scanner->emitter, OPERATOR_ADD, value,
                       emit_int(scanner->emitter, by, scanner->span), scanner->span);
}

/* A scan's position is that of its next character going forward, and one more going backward. */
static int position_shift(const LoopScan *scan) {
    return scan->offset + (scan->direction < 0);
}

/* Past either end the character is "". Every test turns that away, except that `indexOf` finds it.
 */
static bool stops_at_ends(const LoopScan *scan) {
    return scan_has_test(scan, TEST_MATCH) || scan_has_test(scan, TEST_RANGE);
}

/* The operation that computes the value, if it is one of this kind. */
static const JoinOperation *computed_by(const Emitter *emitter, JoinValueId value,
                                        JoinOperationKind kind) {
    uint32_t index = value_at(emitter, value)->computed_at;
    const JoinOperation *operation =
        index == NO_ID ? NULL : &emitter->function.instructions.items[index].operation;
    return operation && operation->kind == kind ? operation : NULL;
}

/* Whether the limit is the text's length, written in place or kept in a variable. */
static bool limit_is_length(const Scanner *scanner) {
    const Node *limit = scanner->scan->limit;
    if (!names_variable(limit)) {
        return scanner->scan->limit_is_length;
    }
    const JoinOperation *call = computed_by(
        scanner->emitter, emitter_read(scanner->emitter, limit->binding_index), OPERATION_BOX_CALL);
    return call && call->variant == SELECTOR_METHOD && call->operand_count == 1 &&
           call->operands[0] == scanner->text && names_length_method(call->name->text);
}

/* The position at which the header test ends the loop. */
static JoinValueId lower_limit(Scanner *scanner) {
    const LoopScan *scan = scanner->scan;
    int shift = position_shift(scan) + (scan->limit_is_inclusive ? scan->direction : 0);
    if (scan->direction > 0 && shift == 0 && limit_is_length(scanner)) {
        return emit_int(scanner->emitter, INT64_MAX, scanner->span);
    }
    JoinValueId written = invariant(scanner, scan->limit, KINDS_INT);
    JoinValueId limit = shifted(scanner, written, shift);
    if (shift != 0) {
        guard_comparison(scanner, limit, shift > 0 ? OPERATOR_GREATER : OPERATOR_LESS, written);
    }
    if (!stops_at_ends(scan)) {
        guard_comparison(scanner, limit, OPERATOR_LESS_EQUAL, length_of(scanner, scanner->text));
    }
    return limit;
}

/* Whether the digits are a literal, and each of them is in this ASCII range. */
static bool range_holds_digits(const Scanner *scanner, const Symbol *range) {
    const JoinOperation *literal = computed_by(scanner->emitter, scanner->digits, OPERATION_CONST);
    if (!literal || literal->constant.kind != KIND_STRING) {
        return false;
    }
    Text digits = literal->constant.string->text;
    for (size_t index = 0; index < digits.length; index++) {
        if (!memchr(range->text.bytes, digits.bytes[index], range->text.length)) {
            return false;
        }
    }
    return true;
}

/* Each test can only bring the end nearer, so the end that one finds is the limit of the next. */
static JoinValueId find_end(Scanner *scanner, JoinValueId from, JoinValueId limit) {
    const LoopScan *scan = scanner->scan;
    MirSelector selector = scan->direction > 0 ? SELECTOR_SCAN_FORWARD : SELECTOR_SCAN_BACKWARD;
    for (uint32_t index = 0; index < scan->tests.count; index++) {
        const Symbol *literal = scan->tests.items[index].set;
        if (scan->tests.items[index].kind == TEST_RANGE && scan_has_test(scan, TEST_DIGIT) &&
            range_holds_digits(scanner, literal)) {
            continue;
        }
        JoinValueId set =
            literal ? emit_string(scanner->emitter, literal, scanner->span) : scanner->digits;
        limit = emit_box_call(scanner->emitter, selector, NULL,
                              OPERANDS(scanner->text, set, from, limit), scanner->span);
    }
    return known_as(scanner, limit, KINDS_INT);
}

static KindSet total_kinds(const LoopScan *scan) {
    return scan->shape == SHAPE_ATOF ? KINDS_FLOAT : KINDS_INT;
}

static void guard_carriers(Scanner *scanner) {
    const LoopScan *scan = scanner->scan;
    JoinValueId index = require_variable(scanner, scan->index, KINDS_INT);
    if (!stops_at_ends(scan)) {
        guard_comparison(scanner, index, OPERATOR_GREATER_EQUAL,
                         emit_int(scanner->emitter, 0, scanner->span));
    }
    if (scan->collected != NO_ID) {
        require_variable(scanner, scan->collected, KINDS_STRING);
    }
    if (scan->total != NO_ID) {
        require_variable(scanner, scan->total, total_kinds(scan));
    }
}

static void collect(Scanner *scanner, JoinValueId from, JoinValueId end) {
    Emitter *emitter = scanner->emitter;
    VariableId collected = scanner->scan->collected;
    JoinValueId piece =
        call_string_method(scanner, TEXT("substring"), OPERANDS(scanner->text, from, end));
    known_as(scanner, piece, KINDS_STRING);
    JoinValueId before = emitter_read(emitter, collected);
    const JoinOperation *literal = computed_by(emitter, before, OPERATION_CONST);
    bool was_empty = literal && literal->constant.kind == KIND_STRING &&
                     literal->constant.string->text.length == 0;
    emitter_assign(emitter, collected,
                   was_empty ? piece
                             : emit_binary(emitter, OPERATOR_ADD, before, piece, scanner->span));
}

static void accumulate(Scanner *scanner, JoinValueId from, JoinValueId end) {
    Emitter *emitter = scanner->emitter;
    const LoopScan *scan = scanner->scan;
    JoinValueId base = lower_expression(scanner->lowering, scan->base);
    JoinValueId start = emitter_read(emitter, scan->total);
    JoinValueId total = emit_box_call(
        emitter, SELECTOR_ACCUMULATE, NULL,
        OPERANDS(scanner->text, scanner->digits, from, end, start, base), scanner->span);
    emitter_assign(emitter, scan->total, known_as(scanner, total, total_kinds(scan)));
}

/* Runs the counters' updates once for each position from `low` up to `high`. They alone can fail,
 * and they keep their order, so the first error is the general loop's. */
static void repeat_counters(Scanner *scanner, JoinValueId low, JoinValueId high) {
    Emitter *emitter = scanner->emitter;
    const LoopScan *scan = scanner->scan;
    Span span = scanner->span;
    VariableId position =
        emitter_add_variable(emitter, intern(emitter->compilation, TEXT("position")));
    emitter_declare(emitter, position, low);
    IdList carriers = {0};
    for (uint32_t index = 0; index < scan->counters.count; index++) {
        VECTOR_PUSH(emitter->scratch, &carriers, assigned_variable(scan->counters.items[index]));
    }
    VECTOR_PUSH(emitter->scratch, &carriers, position);
    Label exit;
    Label step;
    open_loop_label(emitter, &exit, POINT_EXIT, carriers, span);
    open_loop_label(emitter, &step, POINT_LOOP_STEP, carriers, span);
    close_label(emitter, &step);
    jump_unless_below(emitter, position, high, &exit, span);
    for (uint32_t index = 0; index < scan->counters.count; index++) {
        lower_statement(scanner->lowering, scan->counters.items[index]);
    }
    lower_increment(emitter, position, span);
    jump_to_label(emitter, &step, NO_ID, span);
    close_label(emitter, &exit);
}

void lower_scan(Lowering *lowering, const LoopScan *scan, Label *exit, Span span) {
    Emitter *emitter = lowering->emitter;
    Scanner scanner = {lowering, emitter, scan, span};
    open_label(emitter, &scanner.general, POINT_GENERAL, span);
    /* This guard is written even for an evident String, so the general loop is always there. */
    scanner.text = invariant(&scanner, scan->text, KINDS_ANY);
    guard_kinds(&scanner, scanner.text, KINDS_STRING);
    scanner.digits = scan->digits ? invariant(&scanner, scan->digits, KINDS_STRING) : NO_ID;
    guard_carriers(&scanner);
    JoinValueId limit = lower_limit(&scanner);

    JoinValueId from = shifted(&scanner, emitter_read(emitter, scan->index), position_shift(scan));
    JoinValueId end = find_end(&scanner, from, limit);
    if (scan->collected != NO_ID) {
        collect(&scanner, from, end);
    }
    if (scan->total != NO_ID) {
        accumulate(&scanner, from, end);
    }
    if (scan->counters.count > 0) {
        repeat_counters(&scanner, scan->direction > 0 ? from : end,
                        scan->direction > 0 ? end : from);
    }
    emitter_assign(emitter, scan->index, shifted(&scanner, end, -position_shift(scan)));
    jump_to_label(emitter, exit, NO_ID, span);
    close_label(emitter, &scanner.general);
}

/* DigitPos: one local gives the Bool for the test and the Int for arithmetic. */
static JoinValueId promote_digit_test(Lowering *lowering, const LoopScan *scan,
                                      const ScanTest *test) {
    Emitter *emitter = lowering->emitter;
    Span span = test->comparison->span;
    JoinValueId digit = lower_expression(lowering, node_child(test->comparison, 0));
    if (scan->digit_value) {
        value_at(emitter, digit)->name = scan->digit_value;
    }
    return emit_binary(emitter, OPERATOR_GREATER_EQUAL, digit, emit_int(emitter, 0, span), span);
}

/* Trim promotion: the chain of comparisons becomes one Bool, computed in each pass. */
static JoinValueId promote_match_test(Lowering *lowering, const ScanTest *test, Span span) {
    JoinValueId value = lower_expression(lowering, test->condition);
    if (test->stays_when) {
        return value;
    }
    return emit_operation(lowering->emitter,
                          (JoinOperation){OPERATION_NOT, 0, 1, &value, .span = span});
}

bool lower_promoted_branch(Lowering *lowering, const Node *condition, bool expected, Label *target,
                           Span span) {
    const LoopScan *scan = lowering->loop ? &lowering->loop->loop->scan : NULL;
    for (uint32_t index = 0; scan && index < scan->tests.count; index++) {
        const ScanTest *test = &scan->tests.items[index];
        if (test->condition == condition && test->promoted) {
            JoinValueId stays = test->kind == TEST_DIGIT ? promote_digit_test(lowering, scan, test)
                                                         : promote_match_test(lowering, test, span);
            value_at(lowering->emitter, stays)->name = test->promoted;
            jump_to_label_if(lowering->emitter,
                             (JoinTest){stays, expected == test->stays_when, span}, target, NO_ID);
            return true;
        }
    }
    return false;
}
