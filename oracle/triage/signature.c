/* A signature is "VERSION|VERDICT|STAGE|CODE|CONSTRUCTS", the last sorted and joined by commas.
 * Splitting one bug in two is a nuisance, but merging two hides one. */
#include "oracle/reduce/construct.h"
#include "oracle/triage/specialist.h"

#define SIGNATURE_VERSION "1"

typedef VECTOR(Construct) ConstructList;

/* Keeps the list sorted by name, with each name once. */
static void collect_constructs(Arena *arena, const Node *node, View view, ConstructList *list) {
    Construct construct = construct_of(node, view);
    uint32_t at = 0;
    while (construct.name && at < list->count && strcmp(list->items[at].name, construct.name) < 0) {
        at++;
    }
    if (construct.name &&
        (at == list->count || strcmp(list->items[at].name, construct.name) != 0)) {
        VECTOR_INSERT(arena, list, at, construct);
    }
    if (is_hidden_value(node)) {
        node = node_child(node, 0);
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        collect_constructs(arena, node_child(node, index), view, list);
    }
}

static View view_of(StageKind stage) {
    if (stage == STAGE_NORMALIZE || stage == STAGE_TO_MIR) {
        return VIEW_CONTROL;
    }
    return stage >= STAGE_PASS && stage <= STAGE_PATCH ? VIEW_LOWERED : VIEW_SOURCE;
}

/* Of a reduced program only the most telling are named, and a loop: the lesser ones come and go
 * from one reproducer of a bug to the next. */
static void append_constructs(Buffer *signature, const Node *tree, StageKind stage, bool reduced) {
    ConstructList list = {0};
    collect_constructs(signature->arena, tree, view_of(stage), &list);
    Rank least = RANK_SCAFFOLDING;
    for (uint32_t index = 0; reduced && index < list.count; index++) {
        least = list.items[index].rank > least ? list.items[index].rank : least;
    }
    const char *separator = "";
    for (uint32_t index = 0; index < list.count; index++) {
        if (list.items[index].rank >= least || list.items[index].rank == RANK_LOOP) {
            buffer_format(signature, "%s%s", separator, list.items[index].name);
            separator = ",";
        }
    }
}

bool signature_needs_program(const Divergence *divergence) {
    return divergence->code.length == 0 || divergence->stage.kind == STAGE_EXTERNAL;
}

Text expectation_signature(Arena *arena, Text source) {
    return text_format(arena, SIGNATURE_VERSION "|wrong|expectation|%016jx|",
                       (uintmax_t)text_hash(source));
}

Text signature_of_death(Arena *arena, const Outcome *death) {
    bool hung = death->ending == ENDING_TIMEOUT;
    return text_format(arena, SIGNATURE_VERSION "|%s|%.*s|%.*s|",
                       verdict_name(hung ? VERDICT_HANG : VERDICT_CRASH),
                       TEXT_ARGUMENTS(death->stage),
                       TEXT_ARGUMENTS(hung ? TEXT(COMPILER_HANG_CODE) : death->code));
}

Text signature_of(const Divergence *divergence, const Node *tree, bool reduced) {
    Arena *arena = divergence->arena;
    if (divergence->culprit == NO_ID) {
        return expectation_signature(arena, divergence->subject.input.source);
    }
    if (specialist_for(divergence)) {
        return text_format(arena, SIGNATURE_VERSION "|%s",
                           specialist_for(divergence)->signature(divergence).bytes);
    }
    Buffer signature = {.arena = arena};
    buffer_format(&signature, SIGNATURE_VERSION "|%s|%s",
                  verdict_name(divergence->judgement.verdict),
                  stage_name(arena, divergence->stage).bytes);
    const Lane *lane = &divergence->checker->settings->table.lanes[divergence->culprit];
    if (lane->engine == ENGINE_EXTERNAL) {
        buffer_format(&signature, ":%s", lane->name);
    }
    buffer_format(&signature, "|%.*s", TEXT_ARGUMENTS(divergence->code));
    if (divergence->layout.length) {
        buffer_format(&signature, "(%s)", divergence->layout.bytes);
    }
    buffer_append_byte(&signature, '|');
    /* Quirks say what is misread; the constructs are only what lets that show. */
    bool has_quirks = divergence->layout.length && divergence->subject.tree.root;
    if (tree && signature_needs_program(divergence) && !has_quirks) {
        append_constructs(&signature, tree, divergence->stage.kind, reduced);
    }
    return buffer_text(&signature);
}

Text signature_id(Arena *arena, Text signature) {
    return text_format(arena, "%012jx", (uintmax_t)(text_hash(signature) >> 16));
}

/* Takes the constructs off `signature`. */
static Text split_constructs(Text *signature) {
    const char *bar = memrchr(signature->bytes, '|', signature->length);
    size_t head = bar ? (size_t)(bar - signature->bytes) + 1 : 0;
    Text constructs = text_slice(*signature, head, signature->length);
    signature->length = head;
    return constructs;
}

bool signature_covers(Text larger, Text known) {
    Text present = split_constructs(&larger);
    Text needed = split_constructs(&known);
    bool covers = text_equals(larger, known);
    for (Text wanted; covers && text_next_piece(&needed, ',', &wanted);) {
        covers = false;
        for (Text found; !covers && text_next_piece(&present, ',', &found);) {
            covers = text_equals(found, wanted);
        }
    }
    return covers;
}
