/* The expressions of a scan: its limit, its character, and the tests on that character. */
#include "compiler/join/loop/matcher.h"

#include <utf8proc.h>

bool matcher_refuse(Matcher *matcher, const Node *node, const char *reason) {
    if (!matcher->scan.reason) {
        matcher->scan.reason = reason;
        matcher->scan.reason_span = node->span;
    }
    return false;
}

static bool is_binary(const Node *node, Operator operation) {
    return node->kind == NODE_BINARY && node->operation == operation;
}

bool same_invariant(const Node *left, const Node *right) {
    if (left->kind != right->kind || left->name != right->name || left->binding != right->binding ||
        left->binding_index != right->binding_index) {
        return false;
    }
    return left->kind != NODE_FIELD || same_invariant(node_child(left, 0), node_child(right, 0));
}

bool matcher_carries(const Matcher *matcher, const Node *node) {
    for (uint32_t index = 0; index < matcher->carriers.count; index++) {
        if (is_variable(node, matcher->carriers.items[index])) {
            return true;
        }
    }
    return false;
}

/* A scan stores to no object and calls no user code, so a plain field cannot change under it. */
static bool is_invariant(const Matcher *matcher, const Node *node) {
    switch (node->kind) {
    case NODE_STRING:
    case NODE_ME:
        return true;
    case NODE_NAME:
        return node->binding == BINDING_BOX ||
               (names_variable(node) && !matcher_carries(matcher, node) &&
                !is_variable(node, matcher->scan.character) &&
                !is_variable(node, matcher->scan.digit) &&
                !is_variable(node, matcher->flag.variable));
    case NODE_FIELD:
        return id_map_get(matcher->properties, node->name->id) == NO_ID &&
               is_invariant(matcher, node_child(node, 0));
    default:
        return false;
    }
}

static bool is_invariant_limit(const Matcher *matcher, const Node *node) {
    if (is_binary(node, OPERATOR_ADD) || is_binary(node, OPERATOR_SUBTRACT)) {
        return is_invariant_limit(matcher, node_child(node, 0)) &&
               is_invariant_limit(matcher, node_child(node, 1));
    }
    return node->kind == NODE_INT ||
           is_invariant(matcher, is_length(node) ? node_child(node, 0) : node);
}

bool match_scan_limit(Matcher *matcher, const Node *test) {
    LoopScan *scan = &matcher->scan;
    bool orders = test->kind == NODE_BINARY && test->operation >= OPERATOR_LESS;
    uint32_t side = orders && matcher_carries(matcher, node_child(test, 0)) ? 0 : 1;
    if (!orders || !matcher_carries(matcher, node_child(test, side))) {
        return matcher_refuse(matcher, test, "its header does not compare an index with a limit");
    }
    bool is_less = test->operation == OPERATOR_LESS || test->operation == OPERATOR_LESS_EQUAL;
    scan->index = node_child(test, side)->binding_index;
    scan->direction = is_less == (side == 0) ? 1 : -1;
    scan->limit = node_child(test, 1 - side);
    scan->limit_is_inclusive =
        test->operation == OPERATOR_LESS_EQUAL || test->operation == OPERATOR_GREATER_EQUAL;
    return is_invariant_limit(matcher, scan->limit) ||
           matcher_refuse(matcher, scan->limit, "its limit may change from pass to pass");
}

bool match_index_plus(const Matcher *matcher, const Node *node, int offset) {
    if (offset == 0) {
        return is_variable(node, matcher->scan.index);
    }
    if (!is_binary(node, offset > 0 ? OPERATOR_ADD : OPERATOR_SUBTRACT)) {
        return false;
    }
    uint32_t side = offset > 0 && is_int(node_child(node, 0), 1);
    return is_variable(node_child(node, side), matcher->scan.index) &&
           is_int(node_child(node, 1 - side), 1);
}

bool match_scan_character(Matcher *matcher, const Node *node) {
    LoopScan *scan = &matcher->scan;
    if (is_variable(node, scan->character)) {
        return true;
    }
    bool is_substring = is_method_call(node, "substring", 2);
    if (!is_substring && !is_method_call(node, "charAt", 1)) {
        return false;
    }
    int offset = match_index_plus(matcher, node_child(node, 1), 0) ? 0 : -1;
    if (!match_index_plus(matcher, node_child(node, 1), offset) ||
        (is_substring && !match_index_plus(matcher, node_child(node, 2), offset + 1))) {
        return matcher_refuse(matcher, node, "it does not read exactly the character at its index");
    }
    if (matcher->has_stepped) {
        return matcher_refuse(matcher, node, "it reads a character after its index has moved");
    }
    const Node *text = node_child(node, 0);
    if (!is_invariant(matcher, text)) {
        return matcher_refuse(matcher, node, "the text that it reads may change from pass to pass");
    }
    if (scan->text && (offset != scan->offset || !same_invariant(text, scan->text))) {
        return matcher_refuse(matcher, node, "it reads more than one character in a pass");
    }
    scan->text = text;
    scan->offset = offset;
    return true;
}

bool match_scan_digit(Matcher *matcher, const Node *node) {
    LoopScan *scan = &matcher->scan;
    if (is_variable(node, scan->digit)) {
        return true;
    }
    if (!(is_method_call(node, "indexOf", 1) || is_method_call(node, "find", 1)) ||
        !match_scan_character(matcher, node_child(node, 1))) {
        return false;
    }
    const Node *digits = node_child(node, 0);
    if (!is_invariant(matcher, digits) || (scan->digits && !same_invariant(digits, scan->digits))) {
        return matcher_refuse(matcher, node,
                              "it does not look its characters up in one unchanging text");
    }
    scan->digits = digits;
    return true;
}

static bool is_one_character(Text text) {
    utf8proc_int32_t code_point = 0;
    return utf8proc_iterate((const utf8proc_uint8_t *)text.bytes, (utf8proc_ssize_t)text.length,
                            &code_point) == (utf8proc_ssize_t)text.length;
}

bool match_character_set(Matcher *matcher, const Node *node, bool truth, Buffer *set) {
    if (node->kind == (truth ? NODE_OR : NODE_AND)) {
        return match_character_set(matcher, node_child(node, 0), truth, set) &&
               match_character_set(matcher, node_child(node, 1), truth, set);
    }
    if (!is_binary(node, truth ? OPERATOR_EQUAL : OPERATOR_NOT_EQUAL)) {
        return false;
    }
    uint32_t side = node_child(node, 0)->kind == NODE_STRING;
    const Node *literal = node_child(node, 1 - side);
    if (!match_scan_character(matcher, node_child(node, side))) {
        return false;
    }
    /* `""` equals what is read past either end. A longer literal equals no character. */
    if (literal->kind != NODE_STRING || literal->name->text.length == 0) {
        return matcher_refuse(matcher, node, "it compares with `\"\"`, or with no string literal");
    }
    if (is_one_character(literal->name->text)) {
        buffer_append(set, literal->name->text);
    }
    return true;
}

/* The ASCII character in `ch OPERATION "c"` or in `"c" MIRRORED ch`, or -1. */
static int match_bound(Matcher *matcher, const Node *node, Operator operation, Operator mirrored) {
    uint32_t side = is_binary(node, mirrored);
    if (!(side || is_binary(node, operation)) || node_child(node, 1 - side)->kind != NODE_STRING ||
        !match_scan_character(matcher, node_child(node, side))) {
        return -1;
    }
    const Node *literal = node_child(node, 1 - side);
    return literal->name->text.length == 1 ? literal->name->text.bytes[0] : -1;
}

/* Whether `node` has the truth `truth` just when the character is between two literals. */
static bool match_range(Matcher *matcher, const Node *node, bool truth, Buffer *set) {
    if (node->kind != (truth ? NODE_AND : NODE_OR)) {
        return false;
    }
    Operator with_low = truth ? OPERATOR_GREATER_EQUAL : OPERATOR_LESS;
    Operator with_high = truth ? OPERATOR_LESS_EQUAL : OPERATOR_GREATER;
    int low = match_bound(matcher, node_child(node, 0), with_low, with_high);
    int high = match_bound(matcher, node_child(node, 1), with_high, with_low);
    if (low < 0 || high < 0) {
        return false;
    }
    set->length = 0;
    for (int character = low; character <= high; character++) {
        buffer_append_byte(set, (char)character);
    }
    return true;
}

/* Whether `node` has the truth `truth` just when the flag is raised. */
static bool tests_flag(const Flag *flag, const Node *node, bool truth) {
    if (!flag->raised) {
        return false;
    }
    if (is_variable(node, flag->variable)) {
        return (flag->raised->integer != 0) == truth && (flag->lowered->integer != 0) != truth;
    }
    bool equals = is_binary(node, OPERATOR_EQUAL);
    return (equals || is_binary(node, OPERATOR_NOT_EQUAL)) &&
           is_variable(node_child(node, 0), flag->variable) &&
           same_flag_literal(node_child(node, 1), equals == truth ? flag->raised : flag->lowered);
}

bool match_scan_test(Matcher *matcher, const Node *condition, bool stays_when) {
    if (matcher->has_updated) {
        return matcher_refuse(matcher, condition,
                              "it updates a variable before a test that may leave");
    }
    ScanTest test = {.condition = condition, .stays_when = stays_when};
    const Node *node = condition;
    bool truth = stays_when;
    for (; node->kind == NODE_NOT; node = node_child(node, 0)) {
        truth = !truth;
    }
    Buffer set = {.arena = &matcher->compilation->scratch};
    /* `<= 0` and `> 0` would leave out the first digit: they are other tests. */
    if (is_binary(node, truth ? OPERATOR_GREATER_EQUAL : OPERATOR_LESS) &&
        is_int(node_child(node, 1), 0) && match_scan_digit(matcher, node_child(node, 0))) {
        test.kind = TEST_DIGIT;
        test.comparison = node;
    } else if (tests_flag(&matcher->flag, node, truth)) {
        test.kind = TEST_MATCH;
        set = matcher->flag.set;
    } else if (match_character_set(matcher, node, truth, &set)) {
        test.kind = TEST_MATCH;
    } else if (match_range(matcher, node, truth, &set)) {
        test.kind = TEST_RANGE;
    } else {
        return matcher_refuse(
            matcher, condition,
            "it leaves on a test that is no chain of `==` on a character, range of "
            "characters or `indexOf(ch) < 0`");
    }
    if (test.kind != TEST_DIGIT) {
        test.set = intern(matcher->compilation, buffer_text(&set));
    }
    VECTOR_PUSH(&matcher->compilation->arena, &matcher->scan.tests, test);
    return true;
}
