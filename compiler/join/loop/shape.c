/* Reads a loop's body statement by statement. A scan reads one character, leaves unless it passes
 * some tests, and only then updates its variables. The first thing that does not fit is the reason
 * why the loop stays general. */
#include "compiler/join/loop/shape.h"

#include <utf8proc.h>

typedef struct {
    Compilation *compilation;
    IdList carriers;
    const IdMap *properties;
    LoopScan scan;
    bool has_updated;
    bool has_stepped;
} Matcher;

static bool refuse(Matcher *matcher, const Node *node, const char *reason) {
    if (!matcher->scan.reason) {
        matcher->scan.reason = reason;
        matcher->scan.reason_span = node->span;
    }
    return false;
}

static bool is_binary(const Node *node, Operator operation) {
    return node->kind == NODE_BINARY && node->operation == operation;
}

static bool is_int(const Node *node, int64_t value) {
    return node->kind == NODE_INT && node->integer == value;
}

static bool is_method_call(const Node *node, const char *name, uint32_t argument_count) {
    return node->kind == NODE_METHOD_CALL && !(node->flags & FLAG_OPTIONAL) &&
           node->children.count == argument_count + 1 && text_is(node->name->text, name);
}

static bool is_length(const Node *node) {
    return is_method_call(node, "length", 0) || is_method_call(node, "size", 0) ||
           is_method_call(node, "len", 0);
}

static bool same_expression(const Node *left, const Node *right) {
    if (left->kind != right->kind || left->name != right->name || left->binding != right->binding ||
        left->binding_index != right->binding_index) {
        return false;
    }
    return left->kind != NODE_FIELD || same_expression(node_child(left, 0), node_child(right, 0));
}

static bool is_carrier(const Matcher *matcher, const Node *node) {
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
               (names_variable(node) && !is_carrier(matcher, node) &&
                !is_variable(node, matcher->scan.character) &&
                !is_variable(node, matcher->scan.digit));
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

static bool match_header(Matcher *matcher, const Node *loop) {
    LoopScan *scan = &matcher->scan;
    const Node *test = loop_header_test(loop);
    if (!test || test->kind != NODE_BINARY || test->operation < OPERATOR_LESS) {
        return refuse(matcher, loop, "its header does not compare an index with a limit");
    }
    uint32_t side = is_carrier(matcher, node_child(test, 0)) ? 0 : 1;
    if (!is_carrier(matcher, node_child(test, side))) {
        return refuse(matcher, test, "its header does not compare an index with a limit");
    }
    bool is_less = test->operation == OPERATOR_LESS || test->operation == OPERATOR_LESS_EQUAL;
    scan->index = node_child(test, side)->binding_index;
    scan->direction = is_less == (side == 0) ? 1 : -1;
    scan->limit = node_child(test, 1 - side);
    scan->limit_is_inclusive =
        test->operation == OPERATOR_LESS_EQUAL || test->operation == OPERATOR_GREATER_EQUAL;
    return is_invariant_limit(matcher, scan->limit) ||
           refuse(matcher, scan->limit, "its limit may change from pass to pass");
}

/* Whether `node` is the index plus `offset`, which is -1, 0 or 1. */
static bool is_index_plus(const Matcher *matcher, const Node *node, int offset) {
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

/* The character of this pass: its local, or `substring` or `charAt` written in place. */
static bool match_character(Matcher *matcher, const Node *node) {
    LoopScan *scan = &matcher->scan;
    if (is_variable(node, scan->character)) {
        return true;
    }
    bool is_substring = is_method_call(node, "substring", 2);
    if (!is_substring && !is_method_call(node, "charAt", 1)) {
        return false;
    }
    int offset = is_index_plus(matcher, node_child(node, 1), 0) ? 0 : -1;
    if (!is_index_plus(matcher, node_child(node, 1), offset) ||
        (is_substring && !is_index_plus(matcher, node_child(node, 2), offset + 1))) {
        return refuse(matcher, node, "it does not read exactly the character at its index");
    }
    if (matcher->has_stepped) {
        return refuse(matcher, node, "it reads a character after its index has moved");
    }
    const Node *text = node_child(node, 0);
    if (!is_invariant(matcher, text)) {
        return refuse(matcher, node, "the text that it reads may change from pass to pass");
    }
    if (scan->text && (offset != scan->offset || !same_expression(text, scan->text))) {
        return refuse(matcher, node, "it reads more than one character in a pass");
    }
    scan->text = text;
    scan->offset = offset;
    return true;
}

/* The character's position among the digits: its local, or `indexOf` written in place. */
static bool match_digit(Matcher *matcher, const Node *node) {
    LoopScan *scan = &matcher->scan;
    if (is_variable(node, scan->digit)) {
        return true;
    }
    if (!(is_method_call(node, "indexOf", 1) || is_method_call(node, "find", 1)) ||
        !match_character(matcher, node_child(node, 1))) {
        return false;
    }
    const Node *digits = node_child(node, 0);
    if (!is_invariant(matcher, digits) ||
        (scan->digits && !same_expression(digits, scan->digits))) {
        return refuse(matcher, node, "it does not look its characters up in one unchanging text");
    }
    scan->digits = digits;
    return true;
}

static bool is_one_character(const Node *node) {
    utf8proc_int32_t code_point = 0;
    return node->kind == NODE_STRING && node->name->text.length > 0 &&
           utf8proc_iterate((const utf8proc_uint8_t *)node->name->text.bytes,
                            (utf8proc_ssize_t)node->name->text.length,
                            &code_point) == (utf8proc_ssize_t)node->name->text.length;
}

/* Whether `node` has the truth `truth` just when the character is one of some literals. */
static bool match_alternatives(Matcher *matcher, const Node *node, bool truth, Buffer *set) {
    if (node->kind == (truth ? NODE_OR : NODE_AND)) {
        return match_alternatives(matcher, node_child(node, 0), truth, set) &&
               match_alternatives(matcher, node_child(node, 1), truth, set);
    }
    if (!is_binary(node, truth ? OPERATOR_EQUAL : OPERATOR_NOT_EQUAL)) {
        return false;
    }
    uint32_t side = node_child(node, 0)->kind == NODE_STRING;
    const Node *literal = node_child(node, 1 - side);
    if (!match_character(matcher, node_child(node, side))) {
        return false;
    }
    if (!is_one_character(literal)) {
        return refuse(matcher, node, "it compares with what is not a literal of one character");
    }
    buffer_append(set, literal->name->text);
    return true;
}

/* The ASCII character in `ch OPERATION "c"`, or -1. */
static int match_bound(Matcher *matcher, const Node *node, Operator operation) {
    if (!is_binary(node, operation) || !match_character(matcher, node_child(node, 0))) {
        return -1;
    }
    const Node *literal = node_child(node, 1);
    bool is_ascii = literal->kind == NODE_STRING && literal->name->text.length == 1;
    return is_ascii ? literal->name->text.bytes[0] : -1;
}

/* Whether `node` has the truth `truth` just when the character is between two literals. */
static bool match_range(Matcher *matcher, const Node *node, bool truth, Buffer *set) {
    if (node->kind != (truth ? NODE_AND : NODE_OR)) {
        return false;
    }
    int low =
        match_bound(matcher, node_child(node, 0), truth ? OPERATOR_GREATER_EQUAL : OPERATOR_LESS);
    int high =
        match_bound(matcher, node_child(node, 1), truth ? OPERATOR_LESS_EQUAL : OPERATOR_GREATER);
    if (low < 0 || high < 0) {
        return false;
    }
    set->length = 0;
    for (int character = low; character <= high; character++) {
        buffer_append_byte(set, (char)character);
    }
    return true;
}

static bool match_test(Matcher *matcher, const Node *condition, bool stays_when) {
    if (matcher->has_updated) {
        return refuse(matcher, condition, "it updates a variable before a test that may leave");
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
        is_int(node_child(node, 1), 0) && match_digit(matcher, node_child(node, 0))) {
        test.kind = TEST_DIGIT;
        test.comparison = node;
    } else if (match_alternatives(matcher, node, truth, &set)) {
        test.kind = TEST_MATCH;
    } else if (match_range(matcher, node, truth, &set)) {
        test.kind = TEST_RANGE;
    } else {
        return refuse(matcher, condition,
                      "it leaves on a test that is no chain of `==` on a character, range of "
                      "characters or `indexOf(ch) < 0`");
    }
    if (test.kind != TEST_DIGIT) {
        test.set = intern(matcher->compilation, buffer_text(&set));
    }
    VECTOR_PUSH(&matcher->compilation->arena, &matcher->scan.tests, test);
    return true;
}

static bool match_local(Matcher *matcher, const Node *node) {
    LoopScan *scan = &matcher->scan;
    const Node *value = node_optional_child(node, 0);
    if (value && scan->character == NO_ID && match_character(matcher, value)) {
        scan->character = node->binding_index;
        return true;
    }
    if (value && scan->digit == NO_ID && match_digit(matcher, value)) {
        scan->digit = node->binding_index;
        return true;
    }
    return refuse(matcher, node, "a local is neither a character of a text nor its `indexOf`");
}

static bool match_step(Matcher *matcher, const Node *node) {
    LoopScan *scan = &matcher->scan;
    const Node *value = node_child(node, 1);
    Operator forward = scan->direction > 0 ? OPERATOR_ADD : OPERATOR_SUBTRACT;
    bool steps = node->kind == NODE_UPDATE ? node->operation == forward && is_int(value, 1)
                                           : is_index_plus(matcher, value, scan->direction);
    if (!steps || matcher->has_stepped) {
        return refuse(matcher, node, "its index does not move by one toward its limit");
    }
    matcher->has_stepped = true;
    return true;
}

static bool is_updated(const LoopScan *scan, uint32_t variable) {
    for (uint32_t index = 0; index < scan->counters.count; index++) {
        if (assigned_variable(scan->counters.items[index]) == variable) {
            return true;
        }
    }
    return variable == scan->collected || variable == scan->total;
}

/* `variable = variable * BASE + digit`, given the left side of its `+`. */
static bool match_accumulation(Matcher *matcher, uint32_t variable, const Node *product,
                               const Node *addend) {
    const Node *base = scaled_base(product, variable);
    if (matcher->scan.total != NO_ID || !base || !match_digit(matcher, addend)) {
        return false;
    }
    matcher->scan.total = variable;
    matcher->scan.base = base;
    return true;
}

static bool match_update(Matcher *matcher, const Node *node) {
    LoopScan *scan = &matcher->scan;
    uint32_t variable = assigned_variable(node);
    matcher->has_updated = true;
    if (variable == scan->index) {
        return match_step(matcher, node);
    }
    /* An UPDATE has the operator and operands of the BINARY that it stands for. */
    const Node *value = node->kind == NODE_UPDATE ? node : node_child(node, 1);
    if (is_carrier(matcher, node_child(node, 0)) && !is_updated(scan, variable) &&
        (value == node || value->kind == NODE_BINARY)) {
        const Node *left = node_child(value, 0);
        const Node *right = node_child(value, 1);
        bool adds = value->operation == OPERATOR_ADD;
        if (is_variable(left, variable) && is_number(right)) {
            VECTOR_PUSH(&matcher->compilation->arena, &scan->counters, node);
            return true;
        }
        if (adds && is_variable(left, variable) && scan->collected == NO_ID &&
            match_character(matcher, right)) {
            scan->collected = variable;
            return true;
        }
        if (adds && match_accumulation(matcher, variable, left, right)) {
            return true;
        }
    }
    return refuse(
        matcher, node,
        "an update is none of `s = s + ch`, `n = n * BASE + digit` and `n = n OP number`");
}

static bool is_only(const Node *block, NodeKind kind) {
    return block && block->children.count == 1 && node_child(block, 0)->kind == kind;
}

static bool match_statements(Matcher *matcher, const Node *block, uint32_t end);

static bool match_block(Matcher *matcher, const Node *block) {
    return match_statements(matcher, block, block->children.count);
}

static bool match_if(Matcher *matcher, const Node *node) {
    const Node *then_block = node_child(node, 1);
    const Node *otherwise = node_optional_child(node, 2);
    if (is_only(then_block, NODE_BREAK) && (!otherwise || otherwise->kind == NODE_BLOCK)) {
        return match_test(matcher, node_child(node, 0), false) &&
               (!otherwise || match_block(matcher, otherwise));
    }
    if (is_only(otherwise, NODE_BREAK)) {
        return match_test(matcher, node_child(node, 0), true) && match_block(matcher, then_block);
    }
    return refuse(matcher, node, "an `if` has no arm that is just `break`");
}

static bool match_statements(Matcher *matcher, const Node *block, uint32_t end) {
    for (uint32_t index = 0; index < end; index++) {
        const Node *node = node_child(block, index);
        bool fits = false;
        if (node->kind == NODE_LOCAL) {
            fits = match_local(matcher, node);
        } else if (node->kind == NODE_IF) {
            fits = match_if(matcher, node);
        } else if (assigned_variable(node) != NO_ID) {
            fits = match_update(matcher, node);
        }
        if (!fits) {
            return refuse(matcher, node, "a statement is not a local, a test or an update");
        }
    }
    return true;
}

static bool ends_with(const Node *block, NodeKind kind) {
    return block->children.count > 0 && VECTOR_LAST(&block->children)->kind == kind;
}

/* Also takes a body that ends in `if TEST { ... continue } break`. */
static bool match_body(Matcher *matcher, const Node *body) {
    uint32_t count = body->children.count;
    const Node *last_if = count >= 2 ? node_child(body, count - 2) : body;
    if (!ends_with(body, NODE_BREAK) || last_if->kind != NODE_IF || last_if->children.count > 2 ||
        !ends_with(node_child(last_if, 1), NODE_CONTINUE)) {
        return match_block(matcher, body);
    }
    const Node *staying = node_child(last_if, 1);
    return match_statements(matcher, body, count - 2) &&
           match_test(matcher, node_child(last_if, 0), true) &&
           match_statements(matcher, staying, staying->children.count - 1);
}

static bool has_digit_test(const LoopScan *scan) {
    for (uint32_t index = 0; index < scan->tests.count; index++) {
        if (scan->tests.items[index].kind == TEST_DIGIT) {
            return true;
        }
    }
    return false;
}

static bool match_whole(Matcher *matcher, const Node *loop) {
    const LoopScan *scan = &matcher->scan;
    if (scan->tests.count == 0) {
        return refuse(matcher, loop, "no test of a character leaves it");
    }
    if (!matcher->has_stepped) {
        return refuse(matcher, loop, "its index does not move by one toward its limit");
    }
    if (scan->digits && scan->total == NO_ID && !has_digit_test(scan)) {
        return refuse(matcher, loop, "it looks up a digit that it neither tests nor adds");
    }
    if ((scan->digits || scan->collected != NO_ID) && (scan->direction < 0 || scan->offset != 0)) {
        return refuse(matcher, loop, "it reads a number, but not forward from its index");
    }
    return true;
}

static LoopShape shape_of(const LoopScan *scan) {
    if (scan->total != NO_ID) {
        return scan->base->kind == NODE_FLOAT ? SHAPE_ATOF : SHAPE_ATOI;
    }
    return scan->digits || scan->collected != NO_ID ? SHAPE_PARSE_NUMBER : SHAPE_TRIM;
}

LoopScan recognise_shape(Compilation *compilation, const Node *loop, IdList carriers,
                         const IdMap *properties) {
    const LoopScan nothing = {
        .index = NO_ID, .character = NO_ID, .digit = NO_ID, .collected = NO_ID, .total = NO_ID};
    Matcher matcher = {compilation, carriers, properties, nothing};
    LoopScan *scan = &matcher.scan;
    if (!match_header(&matcher, loop) || !match_body(&matcher, loop_body(loop)) ||
        !match_whole(&matcher, loop)) {
        LoopScan general = nothing;
        general.reason = scan->reason;
        general.reason_span = scan->reason_span;
        return general;
    }
    scan->shape = shape_of(scan);
    scan->limit_is_length =
        is_length(scan->limit) && same_expression(node_child(scan->limit, 0), scan->text);
    return *scan;
}
