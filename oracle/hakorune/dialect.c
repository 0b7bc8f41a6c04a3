#include "oracle/hakorune/dialect.h"

#include "compiler/support/memory.h"
#include "compiler/syntax/grammar/lexer.h"
#include "compiler/syntax/parser.h"
#include "oracle/hakorune/queries.h"
#include "oracle/reference/reference.h"

/* Watching adds a call to some of a program's steps. */
enum { WATCHING_MULTIPLE = 8, WATCH_MEMORY = 1 << 30, WATCH_OUTPUT = 32 << 20 };

#define ROW(name) DIALECT_PREFIX name

/* Each call of a method `m` that is listed here goes through `watched_m`, with its receiver first,
 * and the object of each field that is read through `watched_field`. A row that only the receiver's
 * kind or contents can show is then printed. */
#define WATCHER(name, parameters, pattern, row, result)                                            \
    "function watched_" name "(" parameters ") {\n"                                                \
    "  match r { " pattern " => { print('<" ROW(row) ">') 0 }, _ => 0 }\n"                         \
                                                     "  return " result " }\n"

/* They test by pattern, since a box may have an `is` of its own. */
static const char *const watchers[] = {
    WATCHER("get", "r, k", "MapBox(m) if !m.has(k)", "missing-key", "r.get(k)"),
    WATCHER("field", "r, k", "MapBox(m) if !m.has(k)", "missing-key", "r"),
    WATCHER("values", "r", "MapBox(m) if m.size() > 1", "values-order", "r.values()"),
    WATCHER("length", "r", "MapBox(m)", "extra-method", "r.length()"),
    WATCHER("size", "r", "String(s)", "extra-method", "r.size()"),
    WATCHER("len", "r", "String(s)", "extra-method", "r.len()"),
};

static void add_row(Traits *traits, const char *row) {
    traits_add(traits, row);
    traits->dialect_touches++;
}

static bool is_named(const Node *node, const char *name) {
    return node->name && text_is(node->name->text, name);
}

static bool is_me(const Node *node) {
    return node->kind == NODE_ME;
}

static bool declares(const Program *program, RoutineKind kind, const Symbol *name) {
    for (uint32_t index = 0; index < program->routines.count; index++) {
        const Routine *routine = &program->routines.items[index];
        if (routine->kind == kind && routine->node->name == name) {
            return true;
        }
    }
    return false;
}

static bool has_effect(const Program *program, const Node *node) {
    bool found = node->kind == NODE_METHOD_CALL || node->kind == NODE_CALL ||
                 node->kind == NODE_NEW || node->kind == NODE_ASSIGN_VALUE ||
                 node->kind == NODE_BLOCK_VALUE ||
                 (node->kind == NODE_FIELD && declares(program, ROUTINE_PROPERTY, node->name));
    for (uint32_t index = 0; !found && index < node->children.count; index++) {
        found = has_effect(program, node_child(node, index));
    }
    return found;
}

static bool makes_map(const Node *node) {
    return node->kind == NODE_MAP || (node->kind == NODE_NEW && is_named(node, "MapBox"));
}

/* Upstream may run what we would skip, so a call that does not fit counts even in dead code. */
static bool fits_a_method(const Program *program, const Node *call) {
    for (uint32_t index = 0; index < program->routines.count; index++) {
        const Routine *routine = &program->routines.items[index];
        if (routine->node->name == call->name &&
            routine->parameter_count == call->children.count - 1) {
            return true;
        }
    }
    return false;
}

static bool gives_status(const Program *program, const Node *node) {
    return node->kind == NODE_METHOD_CALL &&
           (is_named(node, "set") || is_named(node, "delete") || is_named(node, "remove") ||
            is_named(node, "clear")) &&
           (!declares(program, ROUTINE_METHOD, node->name) || tree_holds(program->tree, makes_map));
}

static const char *row_of_method_call(const Node *call) {
    if (node_child(call, 0)->binding == BINDING_BUILT_IN && is_named(node_child(call, 0), "env")) {
        return ROW("env");
    }
    /* Program JSON's lowering leaves out the prefix here. */
    if (node_child(call, 0)->kind == NODE_NEW && is_named(node_child(call, 0), "ConsoleBox")) {
        return ROW("console-prefix");
    }
    return is_named(call, "charAt") || (is_named(call, "substring") && call->children.count == 2)
               ? ROW("extra-method")
               : NULL;
}

static const char *row_of_block_value(const Program *program, const Node *block) {
    const Node *last = block->children.count ? VECTOR_LAST(&block->children) : block;
    if (last->kind != NODE_EXPRESSION) {
        return ROW("block-without-value");
    }
    return gives_status(program, node_child(last, 0)) ? ROW("update-result") : NULL;
}

static const char *row_of_node(const Program *program, const Node *node, const Node *parent) {
    switch (node->kind) {
    case NODE_METHOD_CALL:
        if (node_child(node, 0)->kind == NODE_NAME && node_child(node, 0)->binding == BINDING_BOX) {
            return fits_a_method(program, node) ? NULL : ROW("arity-error");
        }
        if (parent->kind != NODE_EXPRESSION && gives_status(program, node)) {
            return ROW("update-result");
        }
        return declares(program, ROUTINE_METHOD, node->name) ? NULL : row_of_method_call(node);
    case NODE_UPDATE:
    case NODE_COALESCE:
        return has_effect(program, node_child(node, 0)) ? ROW("evaluated-twice") : NULL;
    case NODE_METHOD:
        return is_named(node, "str") || is_named(node, "stringify") ? ROW("stringify") : NULL;
    case NODE_BLOCK_VALUE:
        return row_of_block_value(program, node);
    case NODE_RETURN:
        return node->children.count == 0 && VECTOR_LAST(&parent->children) != node
                   ? ROW("line-break")
                   : NULL;
    default:
        return NULL;
    }
}

static void add_written_rows(Traits *traits, const Program *program, const Node *parent) {
    for (uint32_t index = 0; index < parent->children.count; index++) {
        const char *row = row_of_node(program, node_child(parent, index), parent);
        if (row) {
            add_row(traits, row);
        }
        add_written_rows(traits, program, node_child(parent, index));
    }
}

static bool may_end_statement(TokenKind kind) {
    return (kind > TOKEN_END && kind <= TOKEN_WHILE) || kind == TOKEN_RIGHT_PARENTHESIS ||
           kind == TOKEN_RIGHT_BRACKET || kind == TOKEN_RIGHT_BRACE;
}

/* Upstream reads a bracket after a line break or a `;` as going on with what is before, and takes
 * `@` for `local` only at the start of a line. */
static void add_layout_rows(Traits *traits, Text source) {
    Compilation compilation = {0};
    uint32_t file = compilation_add_source(&compilation, TEXT(""), source);
    Lexer lexer = lexer_start(&compilation, file,
                              file == NO_ID ? TEXT("") : compilation.sources.items[file].text);
    Token token = {0};
    do {
        TokenKind last = token.kind;
        lexer_next(&lexer, &token);
        bool opens = token.kind == TOKEN_LEFT_PARENTHESIS || token.kind == TOKEN_LEFT_BRACKET;
        bool runs_on = last == TOKEN_SEMICOLON
                           ? opens || token.kind == TOKEN_MINUS
                           : opens && token.after_line_break && may_end_statement(last);
        if (runs_on ||
            (token.kind == TOKEN_AT && strspn(lexer.line_start, " \t") + 1 < token.span.column)) {
            add_row(traits, ROW("line-break"));
        }
    } while (token.kind != TOKEN_END);
    compilation_destroy(&compilation);
}

static void add_entry_rows(Traits *traits, const Program *program) {
    const Routine *entry = &program->routines.items[program->entry];
    const Node *body = entry->kind == ROUTINE_SCRIPT ? entry->node : node_child(entry->node, 0);
    const Node *last = body->children.count ? VECTOR_LAST(&body->children) : body;
    if (last->kind != NODE_RETURN || last->children.count == 0) {
        traits_add(traits, DIALECT_ENTRY_RESULT);
    }
    const Node *box = entry->box == NO_ID ? NULL : program->boxes.items[entry->box].node;
    if (box && (!is_named(box, "Main") || (!(box->flags & FLAG_STATIC) &&
                                           (entry->parameter_count || tree_holds(body, is_me))))) {
        add_row(traits, ROW("entry"));
    }
}

static void route_fields_through(Compilation *compilation, const Node *watcher, Node *node) {
    for (uint32_t index = 0; index < node->children.count; index++) {
        Node *field = node_child(node, index);
        route_fields_through(compilation, watcher, field);
        if (field->kind != NODE_FIELD || (index == 0 && node->kind == NODE_ASSIGN)) {
            continue;
        }
        /* A box's name and `env` are no values. */
        Node *object = node_child(field, 0);
        if (object->kind != NODE_NAME || object->binding == BINDING_VARIABLE) {
            Node *call = node_wrap(compilation, NODE_CALL, object);
            call->name = watcher->name;
            field->children.items[0] =
                node_add(compilation, call,
                         node_new_named(compilation, NODE_STRING, field->span, field->name));
        }
    }
}

static void route_calls_through(Compilation *compilation, const Node *watcher, Node *node) {
    for (uint32_t index = 0; index < node->children.count; index++) {
        Node *child = node_child(node, index);
        route_calls_through(compilation, watcher, child);
        bool is_written = index == 0 && (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE);
        bool reads = child->kind == NODE_INDEX && !is_written && is_named(watcher, "watched_get");
        bool calls = child->kind == NODE_METHOD_CALL && !child->flags &&
                     child->children.count == watcher->children.count - 1 &&
                     !is_named(node_child(child, 0), "env") &&
                     is_named(child, watcher->name->text.bytes + strlen("watched_"));
        if (reads || calls) {
            child->kind = NODE_CALL;
            child->name = watcher->name;
        }
    }
}

/* The program itself if the watchers do not fit it, as when a receiver is an unknown box. */
static const Node *with_watchers(Compilation *compilation, const Program *program) {
    Node *tree = node_clone(compilation, program->tree);
    Node *functions[COUNT_OF(watchers)];
    for (size_t index = 0; index < COUNT_OF(watchers); index++) {
        Node *watcher =
            node_child(parse_program(compilation, TEXT(""), text_of(watchers[index])), 0);
        (is_named(watcher, "watched_field") ? route_fields_through
                                            : route_calls_through)(compilation, watcher, tree);
        functions[index] = watcher;
    }
    for (size_t index = COUNT_OF(watchers); index-- > 0;) {
        VECTOR_INSERT(&compilation->arena, &tree->children, 0, functions[index]);
    }
    return resolve_program(compilation, tree) ? tree : program->tree;
}

static void add_printed_rows(Traits *traits, Text output) {
    for (Text line; text_next_piece(&output, '\n', &line);) {
        if (text_starts_with(line, TEXT("<" DIALECT_PREFIX))) {
            add_row(traits, text_copy(traits->arena, text_slice(line, 1, line.length - 1)).bytes);
        } else {
            traits->printed_lines++;
        }
    }
}

/* Whether a method, a field, an index or a `new` is at `place`. The rules on kinds for operators
 * and conditions are upstream's own. */
static bool is_access_at(const Node *node, Span place) {
    bool found = (node->kind == NODE_METHOD_CALL || node->kind == NODE_CALL ||
                  node->kind == NODE_FIELD || node->kind == NODE_INDEX || node->kind == NODE_NEW) &&
                 memcmp(&node->span, &place, sizeof place) == 0;
    for (uint32_t index = 0; !found && index < node->children.count; index++) {
        found = is_access_at(node_child(node, index), place);
    }
    return found;
}

static void add_ending(Traits *traits, const Node *tree, const RunResult *run) {
    if (run->ending == RUN_ERROR) {
        bool is_agreed = run->error == ERROR_DIV_ZERO ||
                         (run->error == ERROR_TYPE && !is_access_at(tree, run->span));
        traits_add(traits, text_format(traits->arena, "%s%s-error", is_agreed ? "" : DIALECT_PREFIX,
                                       error_kind_name(run->error))
                               .bytes);
        traits->dialect_touches += !is_agreed;
    } else if (run->ending != RUN_EXITED) {
        traits_add(traits, "unfinished");
    }
}

void dialect_add_rows(Traits *traits, Compilation *compilation, const Program *program, Text source,
                      uint64_t steps) {
    add_written_rows(traits, program, program->tree);
    add_layout_rows(traits, source);
    add_entry_rows(traits, program);

    const Node *watched = with_watchers(compilation, program);
    Output output = {.buffer = {.arena = &compilation->arena}, .limit = WATCH_OUTPUT};
    steps = steps < UNLIMITED / WATCHING_MULTIPLE ? steps * WATCHING_MULTIPLE : steps;
    Runtime *runtime = runtime_create();
    RunResult run = reference_run(
        runtime, compilation, watched,
        &(RunRequest){.budget = {steps, WATCH_MEMORY, WATCH_OUTPUT}, .output = &output});
    traits_add_if(traits, runtime_own_texts(runtime), ROW("text"));
    traits->dialect_touches += runtime_own_texts(runtime);
    traits->steps = run.steps;
    runtime_destroy(runtime);
    add_printed_rows(traits, buffer_text(&output.buffer));
    add_ending(traits, watched, &run);
}
