/* Says what the analysis found in each loop. The facts are gathered as JSON, and the text form is
 * printed from that, so the two cannot drift apart. */
#include "compiler/join/loop/loop.h"
#include "compiler/support/json.h"

const char *loop_shape_name(LoopShape shape) {
#define AS_TEXT(name, text) text,
    static const char *const names[] = {LOOP_SHAPES(AS_TEXT)};
#undef AS_TEXT
    return names[shape];
}

LoopCensus join_loop_census(const JoinModule *module) {
    LoopCensus census = {0};
    for (uint32_t id = 0; id < module->functions.count; id++) {
        const JoinFunction *function = module->functions.items[id];
        for (uint32_t index = 0; index < function->loops.count; index++) {
            census.shapes |= 1U << function->loops.items[index]->scan.shape;
            census.patterns |= 1U << function->loops.items[index]->pattern;
        }
    }
    return census;
}

/* One walk over a loop, in source order. Each table is an object keyed by a variable's name. */
typedef struct {
    Arena arena;
    IdMap hosts; /* the variables that are carriers */
    IdMap body_locals;
    json_t *scope;
    json_t *pinned;
    json_t *updates;
    bool reads_characters;
} Reading;

static bool is_among(const IdMap *variables, uint32_t variable) {
    return id_map_get(variables, variable) != NO_ID;
}

static void note(json_t *table, const Symbol *name, const char *fact) {
    if (!json_object_get(table, name->text.bytes)) {
        json_object_set_new(table, name->text.bytes, json_string(fact));
    }
}

static const char *update_kind(const Node *assignment, uint32_t variable) {
    const Node *sum = assignment->kind == NODE_UPDATE ? assignment : node_child(assignment, 1);
    if ((sum != assignment && sum->kind != NODE_BINARY) ||
        (sum->operation != OPERATOR_ADD && sum->operation != OPERATOR_SUBTRACT)) {
        return "other";
    }
    const Node *left = node_child(sum, 0);
    const Node *right = node_child(sum, 1);
    bool adds = sum->operation == OPERATOR_ADD;
    if (adds && scaled_base(left, variable) && names_variable(right)) {
        return "NumberAccumulation";
    }
    if (!is_variable(left, variable)) {
        return "other";
    }
    if (is_number(right)) {
        return "add constant";
    }
    if (adds && right->kind == NODE_STRING) {
        return "append literal";
    }
    return adds && names_variable(right) ? "add variable" : "other";
}

/* LoopConditionScope: where a variable that decides whether the loop goes on comes from. */
static const char *scope_class(const Reading *reading, uint32_t variable, bool in_header) {
    if (is_among(&reading->body_locals, variable)) {
        return "LoopBodyLocal";
    }
    bool drives = in_header || json_object_size(reading->scope) == 0;
    return drives && is_among(&reading->hosts, variable) ? "LoopParam" : "OuterLocal";
}

typedef enum { IN_BODY, IN_INNER_LOOP, IN_HEADER, IN_EXIT_TEST } Place;

static void read_name(Reading *reading, const Node *name, Place place) {
    uint32_t variable = name->binding_index;
    if (place == IN_HEADER || place == IN_EXIT_TEST) {
        note(reading->scope, name->name, scope_class(reading, variable, place == IN_HEADER));
    }
    if (!is_among(&reading->hosts, variable) && !is_among(&reading->body_locals, variable)) {
        note(reading->pinned, name->name, "");
    }
}

static void read_node(Reading *reading, const Node *node, Place place) {
    uint32_t assigned = assigned_variable(node);
    if (names_variable(node)) {
        read_name(reading, node, place);
    } else if (node->binding == BINDING_VARIABLE) {
        id_map_set(&reading->arena, &reading->body_locals, node->binding_index, 0);
    } else if (assigned != NO_ID && is_among(&reading->hosts, assigned)) {
        note(reading->updates, node_child(node, 0)->name, update_kind(node, assigned));
    }
    reading->reads_characters |=
        node->kind == NODE_METHOD_CALL &&
        (text_is(node->name->text, "substring") || text_is(node->name->text, "charAt"));
    if (place == IN_BODY && (node->kind == NODE_LOOP || node->kind == NODE_FOR)) {
        place = IN_INNER_LOOP;
    }
    bool may_leave = place == IN_BODY && node->kind == NODE_IF &&
                     (holds_jump(node, NODE_BREAK) || holds_jump(node, NODE_CONTINUE));
    for (uint32_t index = 0; index < node->children.count; index++) {
        read_node(reading, node_child(node, index), may_leave && index == 0 ? IN_EXIT_TEST : place);
    }
}

static Reading read_loop(const JoinLoop *loop) {
    Reading reading = {.scope = json_object(), .pinned = json_object(), .updates = json_object()};
    const Node *node = loop->node;
    for (uint32_t index = 0; index < loop->carriers.count; index++) {
        id_map_set(&reading.arena, &reading.hosts, loop->carriers.items[index].host_slot, 0);
    }
    if (node->kind == NODE_FOR) {
        id_map_set(&reading.arena, &reading.hosts, node->binding_index, 0);
        note(reading.scope, node->name, "LoopParam");
        note(reading.updates, node->name, "add constant");
    } else if (loop_header_test(node)) {
        read_node(&reading, loop_header_test(node), IN_HEADER);
    }
    read_node(&reading, loop_body(node), IN_BODY);
    arena_destroy(&reading.arena);
    return reading;
}

static json_t *names_of(json_t *table) {
    json_t *names = json_array();
    for (void *entry = json_object_iter(table); entry;
         entry = json_object_iter_next(table, entry)) {
        json_array_append_new(names, json_string(json_object_iter_key(entry)));
    }
    json_decref(table);
    return names;
}

static const char *role_name(Carrier carrier) {
    if (carrier.role == ROLE_CONDITION_ONLY) {
        return "ConditionOnly";
    }
    return carrier.host_slot == NO_ID ? "LoopState derived" : "LoopState";
}

static void describe_carriers(const JoinLoop *loop, json_t *facts) {
    json_t *carriers = json_array();
    json_t *roles = json_object();
    json_t *exits = json_array();
    for (uint32_t index = 0; index < loop->carriers.count; index++) {
        Carrier carrier = loop->carriers.items[index];
        json_array_append_new(carriers, json_from_text(carrier.name->text));
        note(roles, carrier.name, role_name(carrier));
    }
    for (uint32_t index = 0; index < loop->exit_bindings.count; index++) {
        json_array_append_new(exits,
                              json_from_text(loop->exit_bindings.items[index].carrier_name->text));
    }
    json_object_set_new(facts, "carriers", carriers);
    json_object_set_new(facts, "roles", roles);
    json_object_set_new(facts, "exit_bindings", exits);
}

static void describe_schedule(const JoinLoop *loop, json_t *facts) {
    static const char *const names[] = {"BodyInit", "BreakCheck", "Updates"};
    json_t *steps = json_array();
    bool has_initialised = false;
    bool is_init_first = false;
    if (loop->node->kind == NODE_FOR || loop_header_test(loop->node)) {
        json_array_append_new(steps, json_string("HeaderCond"));
    }
    for (uint32_t index = 0; index < loop->schedule.count; index++) {
        StepKind kind = loop->schedule.items[index].kind;
        if (index == 0 || kind != loop->schedule.items[index - 1].kind) {
            json_array_append_new(steps, json_string(names[kind]));
        }
        is_init_first |= has_initialised && kind == STEP_BREAK_CHECK;
        has_initialised |= kind == STEP_BODY_INIT;
    }
    json_array_append_new(steps, json_string("Tail"));
    json_object_set_new(facts, "schedule", json_string(is_init_first ? "init-first" : "standard"));
    json_object_set_new(facts, "steps", steps);
}

/* ShapeGuard's class: the least loops with a `break` are P2-Core, those that read numbers P2-Mid.
 */
static const char *guard_class(const JoinLoop *loop) {
    enum { MOST_CORE_CARRIERS = 3 };
    if (loop->scan.shape != SHAPE_GENERAL) {
        return loop->scan.shape == SHAPE_TRIM ? "P2-Core" : "P2-Mid";
    }
    bool is_least = loop->pattern == PATTERN_BREAK && loop->carriers.count <= MOST_CORE_CARRIERS;
    return is_least ? "P2-Core" : "none";
}

static json_t *describe_loop(const JoinSignature *signature, const JoinLoop *loop) {
    json_t *facts =
        json_pack("{s:s, s:I, s:i, s:s, s:s}", "function", signature->name->text.bytes, "line",
                  (json_int_t)loop->node->span.line, "pattern", (int)loop->pattern, "shape",
                  loop_shape_name(loop->scan.shape), "class", guard_class(loop));
    Reading reading = read_loop(loop);
    describe_carriers(loop, facts);
    json_object_set_new(facts, "updates", reading.updates);
    json_object_set_new(facts, "pinned", names_of(reading.pinned));
    json_object_set_new(facts, "condition_scope", reading.scope);
    describe_schedule(loop, facts);
    if (loop->scan.shape == SHAPE_GENERAL) {
        bool is_near_miss = reading.reads_characters;
        json_object_set_new(
            facts, "reason",
            json_string(is_near_miss ? loop->scan.reason : "it reads no character of a text"));
        json_object_set_new(
            facts, "reason_line",
            json_integer(is_near_miss ? loop->scan.reason_span.line : loop->node->span.line));
    }
    return facts;
}

static const char *string_at(const json_t *facts, const char *key) {
    return json_string_value(json_object_get(facts, key));
}

/* An array as `a, b`, and an object as `a (fact), b (fact)`. */
static void print_row(Buffer *out, const char *title, json_t *items) {
    enum { TITLE_WIDTH = 16 };
    if (json_array_size(items) + json_object_size(items) == 0) {
        return;
    }
    buffer_format(out, "  %-*s", TITLE_WIDTH, title);
    for (size_t index = 0; index < json_array_size(items); index++) {
        buffer_format(out, "%s%s", index ? ", " : "",
                      json_string_value(json_array_get(items, index)));
    }
    const char *separator = "";
    for (void *entry = json_object_iter(items); entry;
         entry = json_object_iter_next(items, entry)) {
        buffer_format(out, "%s%s (%s)", separator, json_object_iter_key(entry),
                      json_string_value(json_object_iter_value(entry)));
        separator = ", ";
    }
    buffer_append_byte(out, '\n');
}

static void print_loop(Buffer *out, const JoinLoop *loop, const json_t *facts) {
    static const char *const patterns[] = {
        [PATTERN_SIMPLE] = "simple while",   [PATTERN_BREAK] = "break",
        [PATTERN_IF_PHI] = "if-PHI",         [PATTERN_CONTINUE] = "continue",
        [PATTERN_EARLY_EXIT] = "early exit",
    };
    buffer_format(out, "%s, line %u: %s, pattern %d (%s), class %s, %s schedule\n",
                  string_at(facts, "function"), loop->node->span.line, string_at(facts, "shape"),
                  (int)loop->pattern, patterns[loop->pattern], string_at(facts, "class"),
                  string_at(facts, "schedule"));
    if (string_at(facts, "file")) {
        buffer_format(out, "  file            %s\n", string_at(facts, "file"));
    }
    print_row(out, "carriers", json_object_get(facts, "roles"));
    print_row(out, "updates", json_object_get(facts, "updates"));
    print_row(out, "pinned", json_object_get(facts, "pinned"));
    print_row(out, "conditions read", json_object_get(facts, "condition_scope"));
    print_row(out, "exit bindings", json_object_get(facts, "exit_bindings"));
    print_row(out, "steps", json_object_get(facts, "steps"));
    if (loop->scan.shape == SHAPE_GENERAL) {
        buffer_format(out, "  not a scan      %s (line %d)\n", string_at(facts, "reason"),
                      (int)json_integer_value(json_object_get(facts, "reason_line")));
    }
}

void join_print_shapes(const JoinModule *module, bool as_json, Buffer *out) {
    const Compilation *compilation = module->interface.compilation;
    for (uint32_t id = 0; id < module->functions.count; id++) {
        const JoinFunction *function = module->functions.items[id];
        for (uint32_t index = 0; index < function->loops.count; index++) {
            const JoinLoop *loop = function->loops.items[index];
            json_t *facts = describe_loop(&module->interface.signatures.items[id], loop);
            if (compilation->sources.count > 1) {
                json_object_set_new(
                    facts, "file",
                    json_from_text(compilation->sources.items[loop->node->span.file].path));
            }
            if (as_json) {
                buffer_append_json(out, facts, JSON_COMPACT);
            } else {
                print_loop(out, loop, facts);
                json_decref(facts);
            }
        }
    }
}
