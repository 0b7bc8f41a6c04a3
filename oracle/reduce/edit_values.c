/* Edits that make an expression a literal, and a literal a simpler one. */
#include <math.h>
#include <stdlib.h>

#include "compiler/syntax/parser.h"
#include "compiler/syntax/resolve.h"
#include "oracle/reduce/edit.h"
#include "oracle/reference/reference.h"

enum { PROBE_MEMORY = 64 << 20, PROBE_OUTPUT = 1 << 20, LONGEST_VALUE = 200 };

static Node *draft_string(const Draft *draft, Text text) {
    return draft_node(draft, NODE_STRING, intern(draft->compilation, text), NULL, NULL);
}

static Node *draft_float(const Draft *draft, double value) {
    Node *node = draft_node(draft, NODE_FLOAT, NULL, NULL, NULL);
    node->real = value;
    return node;
}

/* `[value][0]` hides the value from the optimiser, and a second element hides its kind too. */
static Node *hidden(const Draft *draft, Node *value, bool hides_kind) {
    Node *other =
        value->kind == NODE_STRING ? draft_integer(draft, 0) : draft_string(draft, TEXT(""));
    return draft_node(draft, NODE_INDEX, NULL,
                      draft_node(draft, NODE_ARRAY, NULL, value, hides_kind ? other : NULL),
                      draft_integer(draft, 0));
}

/* The plainest expressions: literals, one that fails, and the variables at hand. NULL after those.
 */
static Node *plain_expression(const Draft *draft, const Site *site, uint32_t variant) {
    enum {
        EMPTY_STRING = 3,
        EMPTY_ARRAY,
        FAILING,
        HIDDEN_ZERO,
        HIDDEN_ONE,
        VARIABLE,
        MOST_VARIABLES = 3
    };
    if (variant < EMPTY_STRING) {
        return draft_integer(draft, variant);
    }
    if (variant <= EMPTY_ARRAY) {
        return variant == EMPTY_STRING ? draft_string(draft, TEXT(""))
                                       : draft_node(draft, NODE_ARRAY, NULL, NULL, NULL);
    }
    if (!draft->reduction->canonical) {
        return NULL;
    }
    if (variant == FAILING) {
        return draft_binary(draft, OPERATOR_SUBTRACT, draft_integer(draft, 0),
                            draft_string(draft, TEXT("")));
    }
    if (variant < VARIABLE) {
        return hidden(draft, draft_integer(draft, variant - HIDDEN_ZERO), false);
    }
    const Symbol *name = earlier_variable(site, variant - VARIABLE);
    return name && variant < VARIABLE + MOST_VARIABLES ? draft_name(draft, name) : NULL;
}

EditResult replace_with_literal(const Draft *draft, const Site *site, uint32_t variant) {
    Node *plain = site_is_operand(site) ? plain_expression(draft, site, variant) : NULL;
    if (!plain) {
        return EDIT_DONE;
    }
    if (tree_weight(plain, true) >= tree_weight(site->node, true)) {
        return EDIT_SKIPPED;
    }
    site_replace(site, plain);
    return EDIT_MADE;
}

static size_t next_character(Text text, size_t at) {
    do {
        at++;
    } while (at < text.length && (text.bytes[at] & 0xC0) == 0x80);
    return at < text.length ? at : text.length;
}

/* Each half; then, of a short text, each character dropped, and each made an `a`. */
static EditResult shrink_text(const Draft *draft, Node *node, uint32_t variant) {
    enum { HALVES = 2, LONGEST_BY_CHARACTER = 48 };
    Text text = node->name->text;
    size_t start = 0;
    size_t end = next_character(text, text.length / 2 - (text.length > 1));
    Text replacement = TEXT("");
    if (variant == 1) {
        start = end;
        end = text.length;
    } else if (variant >= HALVES) {
        for (uint32_t passed = 0; passed < (variant - HALVES) / 2; passed++) {
            start = next_character(text, start);
        }
        if (start >= text.length || text.length > LONGEST_BY_CHARACTER) {
            return EDIT_DONE;
        }
        end = next_character(text, start);
        replacement = variant % 2 ? TEXT("a") : TEXT("");
    }
    Buffer shorter = {.arena = &draft->compilation->arena};
    buffer_append(&shorter, text_slice(text, 0, start));
    buffer_append(&shorter, replacement);
    buffer_append(&shorter, text_slice(text, end, text.length));
    node->name = intern(draft->compilation, buffer_text(&shorter));
    return EDIT_MADE;
}

EditResult shrink_literal(const Draft *draft, const Site *site, uint32_t variant) {
    enum { NUMBER_VARIANTS = 4 };
    Node *node = site->node;
    if (node->kind == NODE_STRING || node->kind == NODE_MAP_ENTRY) {
        return shrink_text(draft, node, variant);
    }
    if (node->kind == NODE_INT && variant < NUMBER_VARIANTS) {
        int64_t value = node->integer;
        const int64_t simpler[] = {value / 65536, value / 2, value > 0 ? value - 1 : -(value / 2),
                                   value < 0 ? value + 1 : 0};
        node->integer = simpler[variant];
        return EDIT_MADE;
    }
    if (node->kind == NODE_FLOAT && variant < NUMBER_VARIANTS) {
        const double simpler[] = {0.0, 1.0, trunc(node->real), 0.5};
        node->real = simpler[variant];
        return EDIT_MADE;
    }
    return EDIT_DONE;
}

#define PROBE_MARK "<reducer's probe>"

/* Ends the program the first time that the expression, put in place of the 0, has a value. */
static Node *make_probe(const Draft *draft, Node *expression) {
    static const char source[] =
        "print({ local v = 0\n"
        "  print(\"" PROBE_MARK "\" + (v.is('String') ? 's' : v.is('Float') ? 'f' : 'o'))\n"
        "  print(v)\n"
        "  exit(0) })";
    Node *program = parse_program(draft->compilation, TEXT(""), text_of(source));
    if (!program) {
        return expression;
    }
    Node *probe = node_child(node_child(program, 0), 0);
    node_child(probe, 0)->children.items[0] = expression;
    return probe;
}

/* NULL if the text is not a scalar's. */
static Node *literal_from_text(const Draft *draft, char kind, Text text) {
    if (kind == 's') {
        return draft_string(draft, text);
    }
    if (text_is(text, "null") || text_is(text, "true") || text_is(text, "false")) {
        Node *node = draft_integer(draft, text_is(text, "true"));
        node->kind = text_is(text, "null") ? NODE_NULL : NODE_BOOL;
        return node;
    }
    char *end = NULL;
    Node *number = kind == 'f' ? draft_float(draft, strtod(text.bytes, &end))
                               : draft_integer(draft, strtoll(text.bytes, &end, 10));
    return end == text.bytes + text.length && (kind != 'f' || isfinite(number->real)) ? number
                                                                                      : NULL;
}

/* What the reference computes there. Unlike a guess, it leaves the rest of the run as it was. */
EditResult replace_with_value(const Draft *draft, const Site *site, uint32_t variant) {
    uint64_t steps = draft->reduction->evaluation_steps;
    bool may_hide = draft->reduction->canonical && site->size > 1;
    if (variant > (may_hide ? 2U : 0U) || !steps || !site_is_operand(site) ||
        node_is_literal(site->node)) {
        return EDIT_DONE;
    }
    site_replace(site, make_probe(draft, site->node));
    Output output = {.buffer = {.arena = &draft->compilation->arena}, .limit = PROBE_OUTPUT};
    RunRequest request = {.budget = {steps, PROBE_MEMORY, PROBE_OUTPUT}, .output = &output};
    /* Not all that stands as a receiver is a value: `env`, or an unknown box. */
    bool ended =
        resolve_program(draft->compilation, draft->sites->node) &&
        reference_run(draft->runtime, draft->compilation, draft->sites->node, &request).ending ==
            RUN_EXITED;
    draft->compilation->error = (Diagnostic){0};
    site_replace(site, site->node);
    Text printed = buffer_text(&output.buffer);
    const char *mark = memmem(printed.bytes, printed.length, PROBE_MARK, strlen(PROBE_MARK));
    if (!mark || !ended) {
        return EDIT_DONE;
    }
    size_t kind_at = (size_t)(mark - printed.bytes) + strlen(PROBE_MARK);
    Text text = text_slice(printed, kind_at + 2, printed.length - 1);
    Node *literal = text.length <= LONGEST_VALUE
                        ? literal_from_text(draft, printed.bytes[kind_at], text)
                        : NULL;
    if (!literal) {
        return EDIT_DONE;
    }
    site_replace(site, variant ? hidden(draft, literal, variant > 1) : literal);
    return EDIT_MADE;
}
