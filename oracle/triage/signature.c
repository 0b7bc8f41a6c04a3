/* A signature is "VERSION|VERDICT|STAGE|CODE|CONSTRUCTS", the last sorted and joined by commas.
 * Splitting one bug in two is a nuisance, but merging two hides one. */
#include <stdlib.h>

#include "compiler/runtime/builtins.h"
#include "oracle/triage/divergence.h"

#define SIGNATURE_VERSION "1"

/* What a program needs only to hold a value, to hide it from the optimiser, or to show it. */
static bool is_scaffolding(const Node *node) {
    switch (node->kind) {
    case NODE_PROGRAM:
    case NODE_BLOCK:
    case NODE_EXPRESSION:
    case NODE_PRINT:
    case NODE_LOCAL:
    case NODE_ASSIGN:
    case NODE_NAME:
    case NODE_ME:
    case NODE_NULL:
    case NODE_BOOL:
    case NODE_INT:
    case NODE_STRING:
    case NODE_BOX:
    case NODE_FUNCTION:
    case NODE_METHOD:
    case NODE_PARAMETER:
    case NODE_CALL:
    case NODE_RETURN:
    case NODE_MAP_ENTRY:
    case NODE_ARM:
    case NODE_PATTERN:
        return true;
    case NODE_BINARY:
        return node->operation <= OPERATOR_SUBTRACT || node->operation == OPERATOR_EQUAL ||
               node->operation == OPERATOR_LESS;
    default:
        return false;
    }
}

/* NULL for what does not count. */
static const char *construct_name(const Node *node) {
    if (is_scaffolding(node)) {
        return NULL;
    }
    if (node->kind == NODE_BINARY) {
        return operator_ir_name(node->operation);
    }
    for (ValueKind kind = 0; node->kind == NODE_METHOD_CALL && kind < KIND_COUNT; kind++) {
        const Builtin *builtin = builtin_find(kind, node->name->text);
        if (builtin) {
            return builtin->name;
        }
    }
    return node->kind == NODE_METHOD_CALL ? NULL : node_kind_name(node->kind);
}

static void collect_constructs(Arena *arena, const Node *node, TextList *names) {
    const char *name = construct_name(node);
    uint32_t at = 0;
    while (name && at < names->count && text_compare(names->items[at], text_of(name)) < 0) {
        at++;
    }
    if (name && (at == names->count || !text_is(names->items[at], name))) {
        VECTOR_INSERT(arena, names, at, text_of(name));
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        collect_constructs(arena, node_child(node, index), names);
    }
}

bool signature_needs_program(const Divergence *divergence) {
    return divergence->code.length == 0 || divergence->stage.kind == STAGE_EXTERNAL;
}

Text expectation_signature(Arena *arena, Text source) {
    return text_format(arena, SIGNATURE_VERSION "|wrong|expectation|%016jx|",
                       (uintmax_t)text_hash(source));
}

Text signature_of(const Divergence *divergence, const Node *tree) {
    Arena *arena = divergence->arena;
    if (divergence->culprit == NO_ID) {
        return expectation_signature(arena, divergence->subject.input.source);
    }
    Buffer signature = {.arena = arena};
    buffer_format(&signature, SIGNATURE_VERSION "|%s|%s",
                  verdict_name(divergence->judgement.verdict),
                  stage_name(arena, divergence->stage).bytes);
    const Lane *lane = &divergence->checker->settings->table.lanes[divergence->culprit];
    if (lane->engine == ENGINE_EXTERNAL) {
        buffer_format(&signature, ":%s", lane->name);
    }
    buffer_format(&signature, "|%.*s%s|", TEXT_ARGUMENTS(divergence->code),
                  divergence->needs_layout ? "(layout)" : "");
    TextList names = {0};
    if (tree && signature_needs_program(divergence)) {
        collect_constructs(arena, tree, &names);
    }
    for (uint32_t index = 0; index < names.count; index++) {
        buffer_format(&signature, "%s%s", index ? "," : "", names.items[index].bytes);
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
