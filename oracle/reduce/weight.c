/* The order in which the reducer prefers programs. Of two constructs that can stand for each other
 * the plainer is lighter, so that reductions of one bug meet in one program. */
#include <math.h>

#include "oracle/reduce/construct.h"
#include "oracle/reduce/edit.h"

enum { ORDINARY_WEIGHT = 16, LITERAL_BITS = 28 };

/* A construct that respell turns into others must outweigh what it becomes. */
static const uint8_t kind_weights[NODE_KIND_COUNT] = {
    [NODE_NULL] = 2,
    [NODE_BOOL] = 2,
    [NODE_INT] = 2,
    [NODE_FLOAT] = 2,
    [NODE_STRING] = 2,
    [NODE_NAME] = 4,
    [NODE_ME] = 6,
    [NODE_BLOCK] = 4,
    [NODE_EXPRESSION] = 9,
    [NODE_PRINT] = 8,
    [NODE_LOCAL] = 10,
    [NODE_ASSIGN] = 11,
    [NODE_RETURN] = 12,
    [NODE_BREAK] = 12,
    [NODE_CONTINUE] = 13,
    [NODE_BINARY] = 12,
    [NODE_IF] = 16,
    [NODE_LOOP] = 30,
    [NODE_PARAMETER] = 12,
    [NODE_FUNCTION] = 30,
    [NODE_METHOD] = 32,
    [NODE_BOX] = 32,
    [NODE_CONSTRUCTOR] = 40,
    [NODE_PROPERTY] = 44,
    [NODE_NOT] = 30,
    [NODE_NEGATE] = 32,
    [NODE_COMPLEMENT] = 32,
    [NODE_AND] = 32,
    [NODE_OR] = 33,
    [NODE_TERNARY] = 36,
    [NODE_COALESCE] = 40,
    [NODE_MATCH] = 50,
    [NODE_METHOD_CALL] = 24,
    [NODE_INDEX] = 26,
    [NODE_NEW] = 20,
    [NODE_MAP] = 18,
    [NODE_UPDATE] = 60,
    [NODE_FOR] = 120,
    [NODE_NOWAIT] = 30,
    [NODE_FINI] = 50,
    [NODE_CLEANUP] = 40,
    [NODE_BLOCK_VALUE] = 30,
    [NODE_ASSIGN_VALUE] = 40,
    [NODE_FROM_CALL] = 40,
};

/* Enough that a longer program without the construct is the lighter. */
static const uint16_t rank_weights[] = {[RANK_OBJECT] = 20,
                                        [RANK_BRANCH] = 20,
                                        [RANK_LOOP] = 400,
                                        [RANK_BREAK] = 100,
                                        [RANK_TELLING] = 300};

/* Of constructs that can stand for one another, those that are to give way. */
static bool is_second_choice(const Node *node) {
    static const bool kinds[NODE_KIND_COUNT] = {
        [NODE_FOR] = true,      [NODE_MATCH] = true,       [NODE_UPDATE] = true,
        [NODE_PROPERTY] = true, [NODE_CONSTRUCTOR] = true, [NODE_FIELD_DECLARATION] = true};
    return kinds[node->kind] ||
           (node->kind == NODE_METHOD_CALL && text_is(node->name->text, "charAt"));
}

static uint64_t construct_weight(const Node *node) {
    return rank_weights[construct_of(node, VIEW_SOURCE).rank] +
           (is_second_choice(node) ? rank_weights[RANK_LOOP] : 0U);
}

static uint64_t magnitude_weight(uint64_t magnitude) {
    /* Exact for small numbers; beyond them, only halving counts as progress. */
    return magnitude < 32 ? magnitude : 90 - (uint64_t)__builtin_clzll(magnitude);
}

static uint64_t literal_weight(const Node *node) {
    switch (node->kind) {
    case NODE_INT:
        return node->integer < 0 ? 2 + magnitude_weight(0 - (uint64_t)node->integer)
                                 : magnitude_weight((uint64_t)node->integer);
    case NODE_BOOL:
        return 3 + (uint64_t)node->integer;
    case NODE_NULL:
        return 5;
    case NODE_FLOAT:
        return 200 + (node->real != trunc(node->real)) * 200U + (signbit(node->real) != 0) +
               magnitude_weight(fabs(node->real) < 1e18 ? (uint64_t)fabs(node->real) : UINT64_MAX);
    case NODE_STRING:
    case NODE_MAP_ENTRY: {
        uint64_t weight = 100;
        for (size_t at = 0; at < node->name->text.length; at++) {
            weight += node->name->text.bytes[at] == 'a' ? 2 : 3;
        }
        return weight;
    }
    case NODE_BINARY:
    case NODE_UPDATE:
        return node->operation;
    case NODE_METHOD_CALL:
        return !text_is(node->name->text, "length");
    default:
        return 0;
    }
}

uint64_t tree_weight(const Node *node, bool canonical) {
    uint64_t structure = kind_weights[node->kind] ? kind_weights[node->kind] : ORDINARY_WEIGHT;
    structure += (uint64_t)__builtin_popcount(node->flags & ~FLAG_STATIC);
    structure += canonical ? construct_weight(node) : 0;
    uint64_t weight = (structure << LITERAL_BITS) + literal_weight(node);
    for (uint32_t index = 0; index < node->children.count; index++) {
        weight += tree_weight(node_child(node, index), canonical);
    }
    return weight;
}
