/* Reads a loop's body statement by statement. A scan reads one character, leaves unless it passes
 * some tests, and only then updates its variables. The first thing that does not fit is the reason
 * why the loop stays general. */
#include "compiler/join/loop/matcher.h"

/* `index < limit`, and after it any tests joined by `&&`. */
static bool match_header(Matcher *matcher, const Node *test) {
    if (test->kind != NODE_AND) {
        return match_scan_limit(matcher, test);
    }
    if (!match_header(matcher, node_child(test, 0)) ||
        !match_scan_test(matcher, node_child(test, 1), true)) {
        return false;
    }
    VECTOR_LAST(&matcher->scan.tests).is_in_header = true;
    return true;
}

static bool match_local(Matcher *matcher, const Node *node) {
    LoopScan *scan = &matcher->scan;
    const Node *value = node_optional_child(node, 0);
    if (value && scan->character == NO_ID && match_scan_character(matcher, value)) {
        scan->character = node->binding_index;
        return true;
    }
    if (value && scan->digit == NO_ID && match_scan_digit(matcher, value)) {
        scan->digit = node->binding_index;
        return true;
    }
    if (value && matcher->flag.variable == NO_ID && is_flag_literal(value)) {
        matcher->flag =
            (Flag){node->binding_index, value, .set = {.arena = &matcher->compilation->scratch}};
        return true;
    }
    return matcher_refuse(matcher, node,
                          "a local is neither a character of a text nor its `indexOf`");
}

static bool match_step(Matcher *matcher, const Node *node) {
    LoopScan *scan = &matcher->scan;
    const Node *value = node_child(node, 1);
    Operator forward = scan->direction > 0 ? OPERATOR_ADD : OPERATOR_SUBTRACT;
    bool steps = node->kind == NODE_UPDATE ? node->operation == forward && is_int(value, 1)
                                           : match_index_plus(matcher, value, scan->direction);
    if (!steps || matcher->has_stepped) {
        return matcher_refuse(matcher, node, "its index does not move by one toward its limit");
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
    if (matcher->scan.total != NO_ID || !base || !match_scan_digit(matcher, addend)) {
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
    if (matcher_carries(matcher, node_child(node, 0)) && !is_updated(scan, variable) &&
        (value == node || value->kind == NODE_BINARY)) {
        const Node *left = node_child(value, 0);
        const Node *right = node_child(value, 1);
        bool adds = value->operation == OPERATOR_ADD;
        if (is_variable(left, variable) && is_number(right)) {
            VECTOR_PUSH(&matcher->compilation->arena, &scan->counters, node);
            return true;
        }
        if (adds && is_variable(left, variable) && scan->collected == NO_ID &&
            match_scan_character(matcher, right)) {
            scan->collected = variable;
            return true;
        }
        if (adds && match_accumulation(matcher, variable, left, right)) {
            return true;
        }
    }
    return matcher_refuse(
        matcher, node,
        "an update is none of `s = s + ch`, `n = n * BASE + digit` and `n = n OP number`");
}

static bool is_only(const Node *block, NodeKind kind) {
    return block && block->children.count == 1 && node_child(block, 0)->kind == kind;
}

static bool raises_flag(Flag *flag, const Node *block) {
    const Node *node = is_only(block, NODE_ASSIGN) ? node_child(block, 0) : NULL;
    if (!node || !is_variable(node_child(node, 0), flag->variable)) {
        return false;
    }
    const Node *value = node_child(node, 1);
    if (!flag->raised && is_flag_literal(value) && !same_flag_literal(value, flag->lowered)) {
        flag->raised = value;
    }
    return flag->raised && same_flag_literal(value, flag->raised);
}

/* An `if` or a chain of them, each of which only raises the flag for some characters. */
static bool match_flag_chain(Matcher *matcher, const Node *node) {
    while (node) {
        if (node->kind != NODE_IF || !raises_flag(&matcher->flag, node_child(node, 1)) ||
            !match_character_set(matcher, node_child(node, 0), true, &matcher->flag.set)) {
            return false;
        }
        node = node_optional_child(node, 2);
        node = is_only(node, NODE_IF) ? node_child(node, 0) : node;
    }
    return true;
}

static bool match_statements(Matcher *matcher, const Node *block, uint32_t end);

static bool match_block(Matcher *matcher, const Node *block) {
    return match_statements(matcher, block, block->children.count);
}

static bool match_if(Matcher *matcher, const Node *node) {
    const Node *then_block = node_child(node, 1);
    const Node *otherwise = node_optional_child(node, 2);
    if (is_only(then_block, NODE_BREAK) && (!otherwise || otherwise->kind == NODE_BLOCK)) {
        return match_scan_test(matcher, node_child(node, 0), false) &&
               (!otherwise || match_block(matcher, otherwise));
    }
    if (is_only(otherwise, NODE_BREAK)) {
        return match_scan_test(matcher, node_child(node, 0), true) &&
               match_block(matcher, then_block);
    }
    return match_flag_chain(matcher, node) ||
           matcher_refuse(matcher, node, "an `if` has no arm that is just `break`");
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
            return matcher_refuse(matcher, node, "a statement is not a local, a test or an update");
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
           match_scan_test(matcher, node_child(last_if, 0), true) &&
           match_statements(matcher, staying, staying->children.count - 1);
}

bool scan_has_test(const LoopScan *scan, ScanTestKind kind) {
    for (uint32_t index = 0; index < scan->tests.count; index++) {
        if (scan->tests.items[index].kind == kind) {
            return true;
        }
    }
    return false;
}

static bool match_loop(Matcher *matcher, const Node *loop) {
    const LoopScan *scan = &matcher->scan;
    if (!loop_header_test(loop)) {
        return matcher_refuse(matcher, loop, "it has no header test");
    }
    if (!match_header(matcher, loop_header_test(loop)) || !match_body(matcher, loop_body(loop))) {
        return false;
    }
    if (scan->tests.count == 0) {
        return matcher_refuse(matcher, loop, "no test of a character leaves it");
    }
    if (!matcher->has_stepped) {
        return matcher_refuse(matcher, loop, "its index does not move by one toward its limit");
    }
    if (scan->digits && scan->total == NO_ID && !scan_has_test(scan, TEST_DIGIT)) {
        return matcher_refuse(matcher, loop, "it looks up a digit that it neither tests nor adds");
    }
    if ((scan->digits || scan->collected != NO_ID) && (scan->direction < 0 || scan->offset != 0)) {
        return matcher_refuse(matcher, loop, "it reads a number, but not forward from its index");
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
    Matcher matcher = {compilation, carriers, properties, nothing, {NO_ID}};
    LoopScan *scan = &matcher.scan;
    if (!match_loop(&matcher, loop)) {
        LoopScan general = nothing;
        general.reason = scan->reason;
        general.reason_span = scan->reason_span;
        return general;
    }
    scan->shape = shape_of(scan);
    scan->limit_is_length =
        is_length(scan->limit) && same_invariant(node_child(scan->limit, 0), scan->text);
    return *scan;
}
