#include "oracle/hakorune/triggers.h"

#include "oracle/hakorune/queries.h"

#define TRIGGER(name) TRIGGER_PREFIX name

/* Where a node stands. */
typedef struct {
    Traits *traits;
    const Node *program;
    uint32_t declaration; /* the place, in the program, of the one that holds it */
    const Node *loop;     /* the innermost, or NULL */
    bool in_inner_loop;
    bool in_branch;     /* of that loop */
    bool steers_branch; /* its value only chooses which block runs */
} Place;

static bool is_jump(const Node *node) {
    return node->kind == NODE_BREAK || node->kind == NODE_CONTINUE || node->kind == NODE_RETURN;
}

static bool is_name(const Node *node) {
    return node->kind == NODE_NAME;
}

static bool is_logic(const Node *node) {
    return node->kind == NODE_AND || node->kind == NODE_OR;
}

static bool is_call(const Node *node) {
    return node->kind == NODE_METHOD_CALL || node->kind == NODE_CALL || node->kind == NODE_INDEX ||
           node->kind == NODE_FIELD;
}

static bool is_not_plain(const Node *node) {
    return is_call(node) || (node->kind >= NODE_NEW && node->kind <= NODE_MATCH);
}

static bool may_vary(const Node *node) {
    return is_name(node) || is_not_plain(node);
}

/* Running it when it should not run can be seen. */
static bool may_show(const Node *node) {
    return is_not_plain(node) || (node->kind == NODE_BINARY && node->operation < OPERATOR_EQUAL);
}

static bool is_bool(const Node *node) {
    return node->kind == NODE_BOOL || node->kind == NODE_NOT || is_logic(node) ||
           (node->kind == NODE_BINARY && operator_compares(node->operation));
}

/* Upstream keeps a hidden variable for each of these. */
static bool makes_temporary(const Node *node) {
    return is_logic(node) || node->kind == NODE_FIELD;
}

/* Upstream gives each variable a new value inside these, even one that they do not assign. */
static bool branches(const Node *node) {
    return is_logic(node) || node->kind == NODE_TERNARY || node->kind == NODE_IF;
}

/* Arithmetic on a literal that is no number, which is what a type error reduces to. */
static bool is_ill_typed(const Node *node) {
    if (node->kind != NODE_BINARY || operator_compares(node->operation)) {
        return false;
    }
    NodeKind left = node_child(node, 0)->kind;
    NodeKind right = node_child(node, 1)->kind;
    if (left == NODE_STRING || right == NODE_STRING) {
        return node->operation != OPERATOR_ADD;
    }
    return left <= NODE_BOOL || right <= NODE_BOOL;
}

static bool always_jumps(const Node *statement) {
    if (statement->kind == NODE_IF) {
        return statement->children.count > 2 && always_jumps(node_child(statement, 1)) &&
               always_jumps(node_child(statement, 2));
    }
    bool jumps = is_jump(statement);
    for (uint32_t index = 0;
         !jumps && statement->kind == NODE_BLOCK && index < statement->children.count; index++) {
        jumps = always_jumps(node_child(statement, index));
    }
    return jumps;
}

/* `v = ...`, where a NULL name is any variable. */
static bool sets(const Node *statement, const Symbol *name) {
    return (statement->kind == NODE_ASSIGN || statement->kind == NODE_UPDATE) &&
           node_child(statement, 0)->kind == NODE_NAME &&
           (!name || node_child(statement, 0)->name == name);
}

static bool increments(const Node *statement, const Symbol *name) {
    return sets(statement, name) && (statement->kind == NODE_UPDATE ||
                                     mentions_assigned(node_child(statement, 1), statement, NULL));
}

/* Upstream makes selects, and no branch, of an `if` that only assigns plain values. */
static bool is_select(const Node *choice) {
    bool selects = tree_assigns(choice, NULL);
    for (uint32_t side = 1; side < choice->children.count; side++) {
        const Node *arm = node_child(choice, side);
        for (uint32_t index = 0; selects && index < arm->children.count; index++) {
            const Node *statement = node_child(arm, index);
            selects = is_jump(statement) ||
                      (sets(statement, NULL) && !tree_holds(statement, is_not_plain));
        }
    }
    return selects;
}

static bool is_operand(const Node *code, const Symbol *name) {
    bool found = false;
    for (uint32_t index = 0; !found && index < code->children.count; index++) {
        const Node *child = node_child(code, index);
        found = (code->kind == NODE_BINARY && is_name(child) && child->name == name) ||
                is_operand(child, name);
    }
    return found;
}

/* An inner `loop(true)` has the recipe of an outer one, whatever that of the loop around it. */
static bool is_in_inner_endless(const Place *place) {
    return place->in_inner_loop && loop_is_endless(place->loop);
}

static void add_arm(const Place *place, const Node *arm, bool selects) {
    const Symbol *counter = loop_variable(place->loop);
    traits_add_if(place->traits, arm->kind == NODE_BLOCK && arm->children.count > 1,
                  TRIGGER("long-arm"));
    for (uint32_t index = 0; index < arm->children.count; index++) {
        const Node *statement = node_child(arm, index);
        traits_add_if(place->traits, counter && increments(statement, counter),
                      TRIGGER("step-in-arm"));
        if (!selects || !sets(statement, NULL)) {
            continue;
        }
        const Node *value = node_child(statement, 1);
        traits_add_if(place->traits,
                      is_name(value) && is_operand(place->loop, node_child(statement, 0)->name),
                      TRIGGER("selected-operand"));
        traits_add_if(place->traits, tree_holds(value, is_ill_typed), TRIGGER("failing-select"));
        for (uint32_t earlier = 0; earlier < index; earlier++) {
            traits_add_if(place->traits, mentions_assigned(value, node_child(arm, earlier), NULL),
                          TRIGGER("chained-select"));
        }
    }
}

/* Returns whether it stays a branch, as each does in `loop(true)` or in another `if`. */
static bool add_if_in_loop(const Place *place, const Node *choice) {
    bool selects = !loop_is_endless(place->loop) && !place->in_branch && is_select(choice);
    traits_add_if(place->traits, selects, TRIGGER("select"));
    traits_add_if(place->traits, !tree_holds(node_child(choice, 0), may_vary),
                  TRIGGER("constant-if"));
    traits_add_if(place->traits, !tree_holds(choice, is_jump), TRIGGER("plain-if"));
    traits_add_if(place->traits, is_in_inner_endless(place) && !tree_holds(choice, is_jump),
                  TRIGGER("inner-endless-if"));
    for (uint32_t side = 1; side < choice->children.count; side++) {
        add_arm(place, node_child(choice, side), selects);
    }
    return !selects;
}

static void add_steps(Traits *traits, const Node *body, const Symbol *counter) {
    bool has_step = false;
    for (uint32_t index = 0; index < body->children.count; index++) {
        traits_add_if(traits, increments(node_child(body, index), NULL), TRIGGER("increment"));
        if (counter && sets(node_child(body, index), counter)) {
            has_step = true;
            traits_add(traits, index + 1 < body->children.count ? TRIGGER("early-step")
                                                                : TRIGGER("final-step"));
        }
    }
    traits_add_if(traits, !has_step, TRIGGER("no-step"));
    const Node *last = body->children.count ? VECTOR_LAST(&body->children) : body;
    traits_add_if(traits, sets(last, NULL) && !(counter && sets(last, counter)),
                  TRIGGER("late-assignment"));
}

static void add_inner_loop(Traits *traits, const Node *loop, const Node *outer) {
    const Node *body = node_child(loop, 0);
    const Symbol *outer_counter = loop_variable(outer);
    traits_add_if(traits,
                  loop_variable(loop) && !mentions_assigned(node_child(loop, 1), body, NULL),
                  TRIGGER("idle-inner-test"));
    traits_add_if(traits, outer_counter && tree_assigns(body, outer_counter),
                  TRIGGER("inner-step"));
    traits_add_if(traits, mentions_assigned(body, body, outer_counter), TRIGGER("inner-carrier"));
    if (!loop_is_endless(outer)) {
        return;
    }
    traits_add(traits, TRIGGER("loop-in-endless"));
    const NodeList *around = &node_child(outer, 0)->children;
    for (uint32_t index = 0; index < around->count; index++) {
        traits_add_if(traits,
                      around->items[index] != loop &&
                          mentions_assigned(around->items[index], body, NULL),
                      TRIGGER("endless-uses-inner"));
    }
}

static void add_loop(const Place *place, const Node *loop) {
    Traits *traits = place->traits;
    const Node *body = node_child(loop, 0);
    /* Those of a plain inner loop would be taken for the outer one's. */
    if (!place->loop || tree_holds(body, is_jump)) {
        add_steps(traits, body, loop_variable(loop));
    }
    traits_add_if(traits, always_jumps(body), TRIGGER("always-jumps"));
    traits_add_if(traits, body->children.count && node_child(body, 0)->kind == NODE_LOCAL,
                  TRIGGER("leading-local"));
    traits_add_if(traits, !loop_variable(loop), TRIGGER("constant-test"));
    if (place->loop) {
        add_inner_loop(traits, loop, place->loop);
    }
}

/* Upstream lowers the boxes in their order, but Main last. */
static bool is_lowered_later(const Place *place, const Symbol *box) {
    const NodeList *parts = &place->program->children;
    const Symbol *holder = parts->items[place->declaration]->name;
    for (uint32_t index = place->declaration + 1; index < parts->count; index++) {
        if (parts->items[index]->kind == NODE_BOX && parts->items[index]->name == box) {
            return holder && !text_is(holder->text, "Main");
        }
    }
    return false;
}

static void add_value(const Place *place, const Node *node) {
    Traits *traits = place->traits;
    traits_add_if(traits, node->kind == NODE_BOOL, TRIGGER("bool"));
    traits_add_if(traits, is_call(node), TRIGGER("call"));
    traits_add_if(traits,
                  node->kind == NODE_BINARY &&
                      (is_call(node_child(node, 0)) || is_call(node_child(node, 1))),
                  TRIGGER("call-operand"));
    traits_add_if(traits, node->kind == NODE_NEW && is_lowered_later(place, node->name),
                  TRIGGER("later-box"));
    traits_add_if(traits,
                  node->kind == NODE_METHOD_CALL && node_child(node, 0)->kind == NODE_BINARY,
                  TRIGGER("call-on-sum"));
    traits_add_if(traits,
                  node->kind == NODE_METHOD_CALL && node_child(node, 0)->kind == NODE_ME &&
                      node->children.count > 1,
                  TRIGGER("me-arguments"));
    if (node->kind == NODE_ARRAY || (node->kind == NODE_NEW && node->binding == BINDING_BUILT_IN)) {
        traits_add_if(traits, traits_have(traits->words, TEXT(TRIGGER("collection"))),
                      TRIGGER("second-collection"));
        traits_add(traits, TRIGGER("collection"));
    }
}

static void add_flow(const Place *place, const Node *node) {
    Traits *traits = place->traits;
    if (is_logic(node)) {
        const Node *right = node_child(node, 1);
        traits_add_if(traits, place->steers_branch, TRIGGER("logic-test"));
        traits_add_if(traits,
                      !place->steers_branch && (tree_holds(right, may_show) || !is_bool(right) ||
                                                !is_bool(node_child(node, 0))),
                      TRIGGER("logic-value"));
        traits_add_if(traits, tree_holds(right, makes_temporary), TRIGGER("nested-logic"));
    } else if (node->kind == NODE_NOT) {
        traits_add_if(traits, place->steers_branch, TRIGGER("not-test"));
        traits_add_if(traits, !place->steers_branch && !is_bool(node_child(node, 0)),
                      TRIGGER("not-value"));
    } else if (node->kind == NODE_TERNARY) {
        traits_add_if(traits,
                      tree_holds(node_child(node, 1), may_show) ||
                          tree_holds(node_child(node, 2), may_show),
                      TRIGGER("busy-side"));
    } else if (node->kind == NODE_BLOCK_VALUE) {
        traits_add_if(traits, tree_assigns(node, NULL), TRIGGER("assigning-block"));
    } else if (node->kind == NODE_ARM) {
        traits_add_if(traits, tree_holds(node, branches), TRIGGER("branching-arm"));
    } else if (node->kind == NODE_BREAK) {
        traits_add_if(traits, !is_in_inner_endless(place), TRIGGER("outer-break"));
    }
}

static void add_node(Place place, const Node *node) {
    add_value(&place, node);
    add_flow(&place, node);
    uint32_t test = NO_ID;
    if (node->kind == NODE_IF) {
        test = !place.loop || add_if_in_loop(&place, node) ? 0 : NO_ID;
        traits_add_if(place.traits,
                      !place.loop && node->children.count > 2 && always_jumps(node_child(node, 2)),
                      TRIGGER("else-returns"));
        place.in_branch = true;
    } else if (node->kind == NODE_LOOP) {
        test = 1;
        add_loop(&place, node);
        place.in_inner_loop = place.loop != NULL;
        place.loop = node;
        place.in_branch = false;
    }
    bool hands_on = place.steers_branch && (is_logic(node) || node->kind == NODE_NOT);
    for (uint32_t index = 0; index < node->children.count; index++) {
        place.steers_branch = hands_on || index == test;
        add_node(place, node_child(node, index));
    }
}

void traits_add_triggers(Traits *traits, const Node *tree) {
    for (uint32_t index = 0; index < tree->children.count; index++) {
        add_node((Place){traits, tree, index}, node_child(tree, index));
    }
}
