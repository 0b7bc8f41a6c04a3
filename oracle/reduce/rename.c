/* Short names, in order of declaration: a, b, c for variables, f, g for routines, A, B for boxes.
 */
#include "compiler/runtime/builtins.h"
#include "compiler/support/id_map.h"
#include "compiler/support/memory.h"
#include "oracle/reduce/edit.h"

typedef enum { FAMILY_VARIABLE, FAMILY_ROUTINE, FAMILY_FIELD, FAMILY_BOX, FAMILY_COUNT } Family;

static Family family_of(NodeKind kind) {
    switch (kind) {
    case NODE_LOCAL:
    case NODE_NOWAIT:
    case NODE_FOR:
    case NODE_PARAMETER:
        return FAMILY_VARIABLE;
    case NODE_FUNCTION:
    case NODE_METHOD:
        return FAMILY_ROUTINE;
    case NODE_FIELD:
    case NODE_FIELD_DECLARATION:
    case NODE_PROPERTY:
        return FAMILY_FIELD;
    case NODE_BOX:
        return FAMILY_BOX;
    default:
        return FAMILY_COUNT;
    }
}

static bool has_meaning(Text name) {
    static const char *const special[] = {"Main", "main", "args", "str", "stringify", "console"};
    for (size_t index = 0; index < COUNT_OF(special); index++) {
        if (text_is(name, special[index])) {
            return true;
        }
    }
    return builtin_find(KIND_STRING, name) || builtin_find(KIND_ARRAY, name) ||
           builtin_find(KIND_MAP, name);
}

static const Symbol *short_name(Compilation *compilation, Family family, uint32_t number) {
    static const char *const letters[] = {"abcdeijknpqrst", "fgh", "xyzw", "ABCDEFGH"};
    uint32_t count = (uint32_t)strlen(letters[family]);
    char letter = letters[family][number % count];
    return intern(compilation, number < count ? text_format(&compilation->arena, "%c", letter)
                                              : text_format(&compilation->arena, "%c%u", letter,
                                                            number / count + 1));
}

static bool names_something(const Node *node) {
    return node->name && node->kind != NODE_STRING && node->kind != NODE_MAP_ENTRY;
}

EditResult rename_declared(const Draft *draft, uint32_t which) {
    Compilation *compilation = draft->compilation;
    IdMap positions = {0};
    VECTOR(const Symbol *) new_names = {0};
    uint32_t family_sizes[FAMILY_COUNT] = {0};
    for (uint32_t index = 0; index < draft->sites->size; index++) {
        const Node *node = draft->sites[index].node;
        Family family = family_of(node->kind);
        if (family != FAMILY_COUNT && id_map_get(&positions, node->name->id) == NO_ID &&
            !has_meaning(node->name->text)) {
            id_map_set(&compilation->arena, &positions, node->name->id, new_names.count);
            VECTOR_PUSH(&compilation->arena, &new_names,
                        short_name(compilation, family, family_sizes[family]++));
        }
    }
    if (which != NO_ID && which >= new_names.count) {
        return EDIT_DONE;
    }
    for (uint32_t index = 0; index < draft->sites->size; index++) {
        Node *node = draft->sites[index].node;
        const Symbol **names[] = {names_something(node) ? &node->name : NULL,
                                  node->kind == NODE_FROM_CALL ? &node->parent : NULL};
        for (size_t slot = 0; slot < COUNT_OF(names); slot++) {
            uint32_t position = names[slot] ? id_map_get(&positions, (*names[slot])->id) : NO_ID;
            if (position < new_names.count && (which == NO_ID || which == position)) {
                *names[slot] = new_names.items[position];
            }
        }
    }
    return EDIT_MADE;
}
