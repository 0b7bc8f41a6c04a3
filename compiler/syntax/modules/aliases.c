#include "compiler/syntax/modules/aliases.h"

typedef struct {
    const Symbol *box;      /* that this name is an alias of */
    const Symbol *variable; /* the name's new spelling as a variable, which must not hide a box */
    uint32_t declared_at;   /* its innermost entry in the scope plus one, or 0 */
} Renaming;

typedef struct {
    Renaming *renaming;
    uint32_t shadowed_at;
} Declared;

typedef struct {
    Compilation *compilation;
    Renaming *names; /* by symbol id */
    VECTOR(Declared) scope;
    uint32_t visible_from; /* boxes and functions do not see the script's variables */
} Replacer;

static const Symbol *box_name(const Replacer *replacer, const Symbol *name) {
    const Symbol *box = replacer->names[name->id].box;
    return box ? box : name;
}

static void rename_variable(const Renaming *renaming, Node *node) {
    node->name = renaming->variable ? renaming->variable : node->name;
}

static void declare(Replacer *replacer, Node *node) {
    Renaming *renaming = &replacer->names[node->name->id];
    VECTOR_PUSH(&replacer->compilation->scratch, &replacer->scope,
                (Declared){renaming, renaming->declared_at});
    renaming->declared_at = replacer->scope.count;
    rename_variable(renaming, node);
}

static void replace_own_name(Replacer *replacer, Node *node) {
    if (node->kind == NODE_NAME &&
        replacer->names[node->name->id].declared_at > replacer->visible_from) {
        rename_variable(&replacer->names[node->name->id], node);
    } else if (node->kind == NODE_NAME || node->kind == NODE_NEW || node->kind == NODE_PARENT) {
        node->name = box_name(replacer, node->name);
    } else if (node->kind == NODE_FROM_CALL) {
        node->parent = box_name(replacer, node->parent);
    } else if (node->kind == NODE_LOCAL || node->kind == NODE_NOWAIT ||
               node->kind == NODE_PARAMETER) {
        declare(replacer, node);
    }
}

static void replace_in(Replacer *replacer, Node *node) {
    bool is_routine = node->kind >= NODE_PROPERTY && node->kind <= NODE_FUNCTION;
    uint32_t scope_size = replacer->scope.count;
    uint32_t visible_from = replacer->visible_from;
    if (is_routine || node->kind == NODE_BOX) {
        replacer->visible_from = scope_size;
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        if (node->kind == NODE_FOR && index == 2) {
            declare(replacer, node);
        }
        /* A routine's body comes before its parameters in the tree, so it is taken last. */
        replace_in(replacer, node_child(node, (index + is_routine) % node->children.count));
    }
    while (node->kind != NODE_TYPE_PATTERN && replacer->scope.count > scope_size) {
        Declared declared = VECTOR_POP(&replacer->scope);
        declared.renaming->declared_at = declared.shadowed_at;
    }
    replacer->visible_from = visible_from;
    replace_own_name(replacer, node);
}

void replace_aliases(Compilation *compilation, Node *program, AliasList aliases) {
    if (!aliases.count) {
        return;
    }
    Replacer replacer = {compilation,
                         ARENA_ARRAY(&compilation->scratch, Renaming, compilation->symbols.count)};
    for (uint32_t index = 0; index < aliases.count; index++) {
        Alias alias = aliases.items[index];
        replacer.names[alias.alias->id].box = alias.box;
        if (alias.alias != alias.box) {
            replacer.names[alias.box->id].variable = fresh_name(compilation, alias.box->text);
        }
    }
    for (uint32_t index = 0; index < program->children.count; index++) {
        if (node_child(program, index)->kind == NODE_BOX) {
            replacer.names[node_child(program, index)->name->id].box = NULL;
        }
    }
    replace_in(&replacer, program);
}
