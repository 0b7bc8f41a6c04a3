/* Functions and boxes. Each gets its name when a rule first uses it, and its code once that rule's
 * routine is done. A box gets only those ranked methods that something calls. */
#include <assert.h>

#include "fuzz/generator/generator.h"

enum { INSTANCES_PER_WORD = 3, NEW_INSTANCE_ODDS = 4, NAMESAKE_ODDS = 64 };

static bool names_entry(const Symbol *word) {
    return text_is(word->text, "Main") || text_is(word->text, "main");
}

static Node *new_instance(Generator *generator, const Symbol *word, bool is_first) {
    const NodeList *patterns = &grammar_word(generator->grammar, word)->declarations;
    const Node *pattern = patterns->items[choose(generator->choices, patterns->count)];
    Node *node = generator_node(generator, pattern->kind);
    node->flags = pattern->flags;
    node->name = is_first && !generator->is_guest
                     ? copy_name(generator, word)
                     : numbered_name(generator, text_format(&generator->compilation->arena, "%s_",
                                                            word->text.bytes));
    VECTOR_PUSH(&generator->compilation->arena, &generator->instances,
                (Instance){pattern, node, 0});
    return node;
}

static Node *choose_instance(Generator *generator, const Symbol *word) {
    Node *existing[INSTANCES_PER_WORD];
    uint32_t count = 0;
    for (uint32_t index = 0; index < generator->instances.count; index++) {
        if (generator->instances.items[index].pattern->name == word) {
            existing[count++] = generator->instances.items[index].node;
        }
    }
    bool may_add = count < INSTANCES_PER_WORD && !names_entry(word);
    if (count == 0 || (may_add && one_in(generator->choices, NEW_INSTANCE_ODDS * count))) {
        return new_instance(generator, word, count == 0);
    }
    return existing[choose(generator->choices, count)];
}

const Symbol *use_name(Generator *generator, const Symbol *word) {
    if (grammar_word(generator->grammar, word)->declarations.count == 0) {
        return copy_name(generator, word);
    }
    Node *bound = find_bound_word(generator, word);
    if (!bound) {
        bound = reference_to(generator, choose_instance(generator, word)->name);
        bind_word(generator, word, bound);
    }
    return bound->name;
}

/* Routines */

static uint32_t rank_of(const Generator *generator, const Node *pattern) {
    uint32_t rank = grammar_word(generator->grammar, pattern->name)->rank;
    return names_entry(pattern->name) ? ENTRY_RANK : rank == NO_RANK ? 0 : rank;
}

/* Within its own text, the names of a declaration and of its parents mean just those. */
static void begin_member(Generator *generator, const Instance *owner, const Node *pattern) {
    uint32_t rank = rank_of(generator, pattern);
    uint32_t helper_size = (uint32_t)generator->entry_size * (rank + 1) / 8;
    reset_for_routine(generator, rank,
                      rank == ENTRY_RANK ? generator->entry_size
                                         : (int32_t)choose(generator->choices, helper_size + 1));
    generator->place.meets = owner->pattern->kind == NODE_BOX && owner->pattern->flags & FLAG_STATIC
                                 ? NEEDS_STATIC_BOX
                                 : 0;
    bind_word(generator, owner->pattern->name, reference_to(generator, owner->node->name));
    for (uint32_t index = 0; index < owner->node->children.count; index++) {
        const Node *parent = node_child(owner->node, index);
        if (parent->kind == NODE_PARENT) {
            bind_word(generator, node_child(owner->pattern, index)->name,
                      reference_to(generator, parent->name));
        }
    }
}

/* A body that ends in `return HOLE` may return the same kind of thing early. */
static void allow_early_return(Generator *generator, const Node *body) {
    const Node *last = body->children.count ? VECTOR_LAST(&body->children) : body;
    const Node *value = last->kind == NODE_RETURN ? node_optional_child(last, 0) : NULL;
    if (value && value->kind == NODE_NAME) {
        generator->routine.result = grammar_word(generator->grammar, value->name)->category;
        generator->place.meets |= generator->routine.result ? NEEDS_RETURN : 0;
    }
}

static void expand_parameter(Generator *generator, const Symbol *word, Node *routine) {
    if (text_ends_with(word->text, TEXT("_me"))) {
        offer_variable(generator, word, generator_node(generator, NODE_ME));
    } else if (!text_is(word->text, "optional")) {
        Node *parameter = generator_node(generator, NODE_PARAMETER);
        bool is_typed = grammar_word(generator->grammar, word)->is_variable;
        parameter->name =
            is_typed ? introduce_variable(generator, word, false) : copy_name(generator, word);
        node_add(generator->compilation, routine, parameter);
    }
}

static void expand_routine(Generator *generator, const Node *pattern, Node *routine) {
    node_add(generator->compilation, routine, NULL);
    for (uint32_t index = 1; index < pattern->children.count; index++) {
        expand_parameter(generator, node_child(pattern, index)->name, routine);
    }
    allow_early_return(generator, node_child(pattern, 0));
    Node *body = expand_node(generator, node_child(pattern, 0));
    routine->children.items[0] = body;
}

/* Boxes */

static bool is_optional(const Node *member) {
    const Node *tag = node_optional_child(member, 1);
    return tag && text_is(tag->name->text, "optional");
}

/* Neighbours of one name are alternatives, except constructors that differ in their count. */
static uint32_t count_alternatives(const Node *box, uint32_t first) {
    const Node *member = node_child(box, first);
    uint32_t count = 1;
    for (const Node *next; (next = node_optional_child(box, first + count)); count++) {
        if (next->name != member->name ||
            (member->kind == NODE_CONSTRUCTOR && next->children.count != member->children.count)) {
            break;
        }
    }
    return count;
}

static void expand_member(Generator *generator, const Instance *box, const Node *pattern) {
    if (is_optional(pattern) && !one_in(generator->choices, 2)) {
        return;
    }
    begin_member(generator, box, pattern);
    Node *member;
    if (pattern->kind == NODE_PARENT || pattern->kind == NODE_FIELD_DECLARATION) {
        member = expand_node(generator, pattern);
    } else {
        member = generator_node(generator, pattern->kind);
        member->flags = pattern->flags;
        member->name = copy_name(generator, pattern->name);
        expand_routine(generator, pattern, member);
    }
    node_add(generator->compilation, box->node, member);
}

/* Adds what the declaration still lacks. Returns whether there was anything. */
static bool continue_instance(Generator *generator, uint32_t index) {
    Instance instance = generator->instances.items[index];
    const Node *pattern = instance.pattern;
    uint64_t finished = instance.finished_members;
    if (pattern->kind == NODE_FUNCTION && !finished) {
        begin_member(generator, &instance, pattern);
        expand_routine(generator, pattern, instance.node);
        finished = 1;
    }
    assert(pattern->children.count <= 64);
    for (uint32_t first = 0, count; pattern->kind == NODE_BOX && first < pattern->children.count;
         first += count) {
        count = count_alternatives(pattern, first);
        const Symbol *word = node_child(pattern, first)->name;
        bool is_wanted =
            grammar_word(generator->grammar, word)->rank == NO_RANK || generator->names[word->id];
        if (is_wanted && !(finished >> first & 1)) {
            finished |= (uint64_t)1 << first;
            expand_member(generator, &instance,
                          node_child(pattern, first + choose(generator->choices, count)));
        }
    }
    generator->instances.items[index].finished_members = finished;
    return finished != instance.finished_members;
}

/* Anywhere in the file. Now and then an empty namesake goes first, for this one to replace. */
static void place_declaration(Generator *generator, Node *declaration, Node *program) {
    Compilation *compilation = generator->compilation;
    uint32_t position = choose(generator->choices, program->children.count + 1);
    VECTOR_INSERT(&compilation->arena, &program->children, position, declaration);
    if (generator->grammar->is_upstream || !one_in(generator->choices, NAMESAKE_ODDS)) {
        return;
    }
    Node *namesake = node_new_named(compilation, declaration->kind, (Span){0}, declaration->name);
    if (declaration->kind == NODE_FUNCTION) {
        node_add(compilation, namesake, generator_node(generator, NODE_BLOCK));
    }
    VECTOR_INSERT(&compilation->arena, &program->children, 0, namesake);
}

void finish_declarations(Generator *generator, Node *program) {
    for (bool added = true; added;) {
        added = false;
        for (uint32_t index = 0; index < generator->instances.count; index++) {
            added |= continue_instance(generator, index);
        }
    }
    for (uint32_t index = 0; index < generator->instances.count; index++) {
        place_declaration(generator, generator->instances.items[index].node, program);
    }
    generator->instances.count = 0;
}
