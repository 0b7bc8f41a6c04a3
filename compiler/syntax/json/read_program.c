/* The root of Program JSON: its defs, its boxes and the body of `Main.main`. The format does not
 * say which boxes are static. Each one without `birth` is read so, which loses nothing: `new` works
 * on a static box too. */
#include "compiler/syntax/json/reader.h"
#include "compiler/syntax/printer.h"
#include "compiler/syntax/program_json.h"

typedef struct {
    Reader reader;
    Node *program;
    IdMap box_positions; /* by symbol id, in the program */
    bool defines_main;
    bool has_other_main; /* which would run if there were no `Main.main` */
} ProgramReader;

static Node *box_named(ProgramReader *self, const Symbol *name) {
    if (id_map_get(&self->box_positions, name->id) == NO_ID) {
        id_map_set(&self->reader.compilation->scratch, &self->box_positions, name->id,
                   self->program->children.count);
        with(&self->reader, self->program, make(&self->reader, NODE_BOX, name));
        VECTOR_LAST(&self->program->children)->flags = FLAG_STATIC;
    }
    return node_child(self->program, id_map_get(&self->box_positions, name->id));
}

static void read_def(ProgramReader *self, Place def) {
    Reader *reader = &self->reader;
    Text name = read_text(reader, member_of(&def, "name"));
    Place owner = member_of(&def, "box");
    Node *parent = is_present(&owner) ? box_named(self, read_name(reader, owner)) : self->program;
    Node *routine = make(reader, is_present(&owner) ? NODE_METHOD : NODE_FUNCTION,
                         spellable_name(reader, name));
    if (is_present(&owner) && text_is(name, "birth")) {
        routine = make(reader, NODE_CONSTRUCTOR, intern(reader->compilation, name));
        parent->flags = 0;
    }
    self->defines_main |= text_is(name, "main") && text_is(json_text(owner.value), "Main");
    self->has_other_main |= text_is(name, "main");
    Place body = member_of(&def, "body");
    read_routine(reader, routine, member_of(&def, "params"),
                 json_is_object(body.value) ? member_of(&body, "body") : body);
    with(reader, parent, routine);
}

static void read_main(ProgramReader *self, Place body) {
    Reader *reader = &self->reader;
    const Symbol *box_name = intern(reader->compilation, TEXT("Main"));
    bool has_box = id_map_get(&self->box_positions, box_name->id) != NO_ID;
    bool needs_entry = (has_box || self->has_other_main) && !self->defines_main;
    if (!read_length(reader, &body, true) && !needs_entry) {
        return;
    }
    Node *method = make(reader, NODE_METHOD, intern(reader->compilation, TEXT("main")));
    json_t *parameters = json_pack("[s]", "args");
    json_t *no_statements = json_array();
    read_routine(reader, method, (Place){parameters},
                 is_present(&body) ? body : (Place){no_statements});
    json_decref(parameters);
    json_decref(no_statements);
    with(reader, box_named(self, box_name), method);
}

static void read_root(ProgramReader *self, Place root) {
    Reader *reader = &self->reader;
    Place kind = member_of(&root, "kind");
    Place version = member_of(&root, "version");
    if (!text_is(json_text(kind.value), "Program")) {
        reject_place(reader, &kind, "expected \"Program\"");
    } else if (!json_is_integer(version.value) || json_integer_value(version.value) != 0) {
        reject_place(reader, &version, "only version 0 is known");
    }
    Place defs = member_of(&root, "defs");
    for (size_t index = 0, count = read_length(reader, &defs, true); index < count; index++) {
        read_def(self, element_of(&defs, index));
    }
    Place boxes = member_of(&root, "user_box_decls");
    for (size_t index = 0, count = read_length(reader, &boxes, true); index < count; index++) {
        Place box = element_of(&boxes, index);
        box_named(self, read_name(reader, member_of(&box, "name")));
    }
    read_main(self, member_of(&root, "body"));
}

static void move_to_file(Node *node, uint16_t file) {
    node->span.file = file;
    for (uint32_t index = 0; index < node->children.count; index++) {
        move_to_file(node_child(node, index), file);
    }
}

/* JSON has no lines worth showing, so later diagnostics point into the program printed as Hako. */
static bool add_printed_source(Compilation *compilation, Text path, Node *program) {
    Buffer source = {.arena = &compilation->scratch};
    print_source(program, &(Layout){0}, &source);
    Text name = text_format(&compilation->scratch, "%.*s (as Hako)", TEXT_ARGUMENTS(path));
    uint32_t file = compilation_add_source(compilation, name, buffer_text(&source));
    if (file == NO_ID) {
        return false;
    }
    /* The printer stamps file 0, and the compilation may hold other sources already. */
    move_to_file(program, (uint16_t)file);
    return true;
}

Node *program_json_read(Compilation *compilation, Text path, Text bytes) {
    bytes = text_without_mark(bytes);
    json_error_t error;
    json_t *root = json_loadb(bytes.bytes, bytes.length, JSON_ALLOW_NUL, &error);
    if (!root) {
        /* The source decoder is the one that can name a wrong encoding. */
        compilation_add_source(compilation, path, bytes);
        report_error(compilation, DIAGNOSTIC_INPUT, (Span){0}, "%.*s:%d:%d: malformed JSON: %s",
                     TEXT_ARGUMENTS(path), error.line, error.column, json_error_cause(&error));
        return NULL;
    }
    ArenaMark mark = arena_mark(&compilation->scratch);
    ProgramReader self = {{compilation, path}, node_new(compilation, NODE_PROGRAM, (Span){0})};
    read_root(&self, (Place){root});
    json_decref(root);
    bool valid = compilation->error.kind == DIAGNOSTIC_NONE &&
                 tree_check_depth(compilation, self.program) &&
                 add_printed_source(compilation, path, self.program);
    arena_rewind(&compilation->scratch, mark);
    return valid ? self.program : NULL;
}
