/* Finds boxes, functions and members by name. Of two with one name, the last wins. */
#include "oracle/reference/interpreter.h"

/* Inherited methods, once found, are remembered as members of this kind. */
#define INHERITED_METHOD NODE_PARENT

static uint64_t member_key(const Box *box, NodeKind kind, uint32_t key) {
    return id_pair(box->id * NODE_KIND_COUNT + kind, key);
}

static void set_member(Interpreter *self, const Box *box, NodeKind kind, uint32_t key,
                       Callee member) {
    Arena *scratch = &self->compilation->scratch;
    id_map_set(scratch, &self->member_index, member_key(box, kind, key), self->members.count);
    VECTOR_PUSH(scratch, &self->members, member);
}

/* `key` is the id of a name, or a constructor's number of parameters. */
Callee find_own_member(const Interpreter *self, const Box *box, NodeKind kind, uint32_t key) {
    uint32_t index = id_map_get(&self->member_index, member_key(box, kind, key));
    return index == NO_ID ? (Callee){0} : self->members.items[index];
}

static void collect_constructor(Interpreter *self, Box *box, const Node *constructor) {
    uint32_t count = constructor->children.count - 1;
    const Node *rival = find_own_member(self, box, NODE_CONSTRUCTOR, count).node;
    if (!rival || text_is(constructor->name->text, "birth") ||
        !text_is(rival->name->text, "birth")) {
        set_member(self, box, NODE_CONSTRUCTOR, count, (Callee){constructor, box});
    }
}

static void collect_members(Interpreter *self, Box *box) {
    Arena *scratch = &self->compilation->scratch;
    for (uint32_t index = 0; index < box->node->children.count; index++) {
        Node *member = node_child(box->node, index);
        if (member->kind == NODE_METHOD || member->kind == NODE_PROPERTY) {
            set_member(self, box, member->kind, member->name->id, (Callee){member, box});
        } else if (member->kind == NODE_CONSTRUCTOR) {
            collect_constructor(self, box, member);
        } else if (member->kind == NODE_FIELD_DECLARATION && member->children.count) {
            VECTOR_PUSH(scratch, &box->initialised_fields, member);
        }
        if (member->kind == NODE_PROPERTY && (member->flags & FLAG_BIRTH_ONCE)) {
            VECTOR_PUSH(scratch, &box->birth_properties, member);
        }
    }
}

void collect_declarations(Interpreter *self, const Node *program) {
    Arena *scratch = &self->compilation->scratch;
    for (uint32_t index = 0; index < program->children.count; index++) {
        const Node *item = node_child(program, index);
        if (item->kind == NODE_FUNCTION) {
            self->names[item->name->id].function = item;
        } else if (item->kind == NODE_BOX) {
            self->names[item->name->id].box = arena_copy(scratch, &(Box){item}, sizeof(Box));
        }
    }
    for (uint32_t index = 0; index < program->children.count; index++) {
        const Node *item = node_child(program, index);
        Box *box = item->kind == NODE_BOX ? self->names[item->name->id].box : NULL;
        if (box && box->node == item) {
            box->id = self->boxes.count;
            box->box_class = runtime_define_box(self->runtime, item->name, box->id);
            VECTOR_PUSH(scratch, &self->boxes, box);
            collect_members(self, box);
        }
    }
}

static const Node *parent_at(const Box *box, uint32_t index) {
    const Node *child = node_optional_child(box->node, index);
    return child && child->kind == NODE_PARENT ? child : NULL;
}

/* Depth first. The path is a list and not the C stack, as a chain of parents has no limit. */
static Callee search_parents(Interpreter *self, Box *heir, const Symbol *name) {
    typedef struct {
        const Box *box;
        uint32_t next_parent;
    } Visit;
    Arena *scratch = &self->compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    VECTOR(Visit) path = {0};
    VECTOR_PUSH(scratch, &path, (Visit){heir, 0});
    heir->last_search = ++self->search_count;
    Callee found = {0};
    while (path.count && !found.node) {
        Visit *visit = &VECTOR_LAST(&path);
        const Node *parent_name = parent_at(visit->box, visit->next_parent++);
        Box *parent = parent_name ? self->names[parent_name->name->id].box : NULL;
        if (!parent_name) {
            path.count--;
        } else if (parent && parent->last_search != self->search_count) {
            parent->last_search = self->search_count;
            found = find_own_member(self, parent, NODE_METHOD, name->id);
            VECTOR_PUSH(scratch, &path, (Visit){parent, 0});
        }
    }
    arena_rewind(scratch, mark);
    return found;
}

Callee find_method(Interpreter *self, Box *box, const Symbol *name) {
    Callee method = find_own_member(self, box, NODE_METHOD, name->id);
    if (method.node || !parent_at(box, 0)) {
        return method;
    }
    if (id_map_get(&self->member_index, member_key(box, INHERITED_METHOD, name->id)) == NO_ID) {
        set_member(self, box, INHERITED_METHOD, name->id, search_parents(self, box, name));
    }
    return find_own_member(self, box, INHERITED_METHOD, name->id);
}
