/* Reads a file, and makes what its functions need around them: the boxes and the start. */
#include "compiler/mir/json.h"
#include "compiler/mir/json/host.h"
#include "compiler/support/memory.h"

MirBoxId classical_find_box(const MirModule *module, Text name) {
    for (MirBoxId box = 0; box < module->boxes.count; box++) {
        if (text_equals(module->boxes.items[box].name->text, name)) {
            return box;
        }
    }
    return NO_ID;
}

MirBoxId classical_add_box(MirModule *module, Text name, bool is_static) {
    VECTOR_PUSH(&module->compilation->arena, &module->boxes,
                (MirBox){intern(module->compilation, name), is_static});
    return module->boxes.count - 1;
}

static MirBoxId find_or_add_box(MirModule *module, Text name) {
    MirBoxId box = classical_find_box(module, name);
    return box != NO_ID ? box : classical_add_box(module, name, false);
}

void classical_add_method(MirModule *module, MirBoxId box, Text name, MirFunctionId function) {
    const Symbol *symbol = intern(module->compilation, name);
    if (mir_find_method(module, box, symbol) == NO_ID) {
        VECTOR_PUSH(&module->compilation->arena, &module->boxes.items[box].methods,
                    (MirMethod){symbol, function});
    }
}

static bool read_own_boxes(const ClassicalFile *file, MirModule *module) {
    const json_t *boxes = json_object_get(file->extension, "boxes");
    for (size_t index = 0; index < json_array_size(boxes); index++) {
        const json_t *json = json_array_get(boxes, index);
        const json_t *methods = json_object_get(json, "methods");
        MirBoxId box = classical_add_box(module, json_text(json_object_get(json, "name")),
                                         json_is_true(json_object_get(json, "static")));
        for (size_t at = 0; at < json_array_size(methods); at++) {
            const json_t *method = json_array_get(methods, at);
            uint32_t function = classical_find_function(file, json_text(json_array_get(method, 1)));
            if (function == NO_ID || file->functions.items[function].parameters.count == 0) {
                return classical_malformed(
                    file,
                    text_format(file->arena, "$." EXTENSION_KEY ".boxes[%zu].methods[%zu]", index,
                                at)
                        .bytes,
                    "", "expected a name and a function that takes `me`");
            }
            classical_add_method(module, box, json_text(json_array_get(method, 0)), function);
        }
    }
    return true;
}

/* `Box.method/N` is an instance method if it has a parameter besides its N. */
static void read_upstream_boxes(const ClassicalFile *file, MirModule *module) {
    const json_t *declarations = json_object_get(file->root, "user_box_decls");
    for (size_t index = 0; index < json_array_size(declarations); index++) {
        find_or_add_box(module,
                        json_text(json_object_get(json_array_get(declarations, index), "name")));
    }
    for (uint32_t index = 0; index < file->functions.count; index++) {
        const ClassicalFunction *function = &file->functions.items[index];
        Text rest = function->name->text;
        Text box;
        Text method;
        if (text_next_piece(&rest, '.', &box) && text_next_piece(&rest, '/', &method) &&
            classical_find_method(file, box, method, function->parameters.count - 1) == index) {
            classical_add_method(module, find_or_add_box(module, box), method, index);
        }
    }
}

static MirValueId build_literal(MirBuilder *builder, const Node *node) {
    if (node->kind != NODE_ARRAY && node->kind != NODE_MAP) {
        static const ValueKind kinds[] = {[NODE_NULL] = KIND_NULL,
                                          [NODE_BOOL] = KIND_BOOL,
                                          [NODE_INT] = KIND_INT,
                                          [NODE_FLOAT] = KIND_FLOAT};
        return mir_build_const(builder,
                               node->kind == NODE_STRING
                                   ? (MirConstant){KIND_STRING, .string = node->name}
                                   : (MirConstant){kinds[node->kind], .integer = node->integer});
    }
    bool is_map = node->kind == NODE_MAP;
    MirValueId collection =
        mir_build_extern_call(builder, is_map ? EXTERN_NEW_MAP : EXTERN_NEW_ARRAY, NULL, 0);
    const Symbol *method =
        intern(builder->module->compilation, is_map ? TEXT("set") : TEXT("push"));
    for (uint32_t index = 0; index < node->children.count; index++) {
        const Node *child = node->children.items[index];
        MirValueId operands[3] = {collection};
        if (is_map) {
            operands[1] =
                mir_build_const(builder, (MirConstant){KIND_STRING, .string = child->name});
        }
        operands[1 + is_map] = build_literal(builder, is_map ? child->children.items[0] : child);
        mir_build_box_call(builder, SELECTOR_METHOD, method, operands, 2 + is_map);
    }
    return collection;
}

static MirBuilder begin_start(const ClassicalFile *file, MirModule *module) {
    module->start =
        mir_add_function(module, intern(module->compilation, TEXT("#start")), 0, false, file->span);
    MirBuilder builder = mir_begin_function(module, module->start);
    if (!file->extension) {
        start_upstream_host(&builder);
    }
    return builder;
}

static bool start_at_entry(const ClassicalFile *file, MirModule *module, const MirEntry *entry) {
    uint32_t count = entry->arguments.count;
    Text name = text_format(file->arena, "%.*s/%u", TEXT_ARGUMENTS(entry->name), count);
    uint32_t function = classical_find_function(file, name);
    uint32_t receivers =
        function == NO_ID ? NO_ID : file->functions.items[function].parameters.count - count;
    Text rest = name;
    Text box_name;
    text_next_piece(&rest, '.', &box_name);
    MirBoxId box = classical_find_box(module, box_name);
    if (receivers > (box != NO_ID)) {
        return classical_malformed(file, "$", "functions", "there is no function %s", name.bytes);
    }
    MirBuilder builder = begin_start(file, module);
    MirValueId *operands = ARENA_ARRAY(file->arena, MirValueId, count + 1);
    if (receivers) {
        operands[0] =
            module->boxes.items[box].is_static
                ? mir_build_const(&builder, (MirConstant){KIND_INSTANCE, .static_box = box})
                : mir_build_new_box(&builder, box);
    }
    for (uint32_t index = 0; index < count; index++) {
        operands[receivers + index] = build_literal(&builder, entry->arguments.items[index]);
    }
    MirValueId result = mir_build_call(&builder, function, operands, receivers + count);
    mir_build_return(&builder, mir_build_extern_call(&builder, EXTERN_PRINT, &result, 1), NULL);
    return true;
}

static bool start_at_main(const ClassicalFile *file, MirModule *module) {
    static const char *const names[] = {"Main.main/0", "Main.main", "main", "Main.main/1"};
    uint32_t main = NO_ID;
    for (size_t index = 0; index < COUNT_OF(names) && main == NO_ID; index++) {
        main = classical_find_function(file, text_of(names[index]));
    }
    uint32_t count = main == NO_ID ? NO_ID : file->functions.items[main].parameters.count;
    if (count > 1) {
        return classical_malformed(file, "$", "functions",
                                   "expected a function `main` with at most one parameter");
    }
    if (file->extension && count == 0) {
        module->start = main;
        return true;
    }
    MirBuilder builder = begin_start(file, module);
    MirValueId arguments =
        count ? mir_build_extern_call(&builder, EXTERN_ARGUMENTS, NULL, 0) : NO_ID;
    mir_build_return(&builder, mir_build_call(&builder, main, &arguments, count), NULL);
    return true;
}

static MirModule *import_file(const ClassicalFile *file, const MirEntry *entry) {
    MirModule *module = mir_new_module(file->compilation);
    for (uint32_t index = 0; index < file->functions.count; index++) {
        const ClassicalFunction *function = &file->functions.items[index];
        mir_add_function(module, function->name, function->parameters.count,
                         !json_is_false(json_object_get(function->json, "counts_depth")),
                         file->span);
    }
    if (!file->extension) {
        read_upstream_boxes(file, module);
        add_upstream_host(file, module);
    } else if (!read_own_boxes(file, module)) {
        return NULL;
    }
    for (uint32_t index = 0; index < file->functions.count; index++) {
        if (!classical_import(file, module, index)) {
            return NULL;
        }
    }
    return (entry ? start_at_entry(file, module, entry) : start_at_main(file, module)) ? module
                                                                                       : NULL;
}

MirModule *mir_json_read(Compilation *compilation, Text path, Text bytes, const MirEntry *entry) {
    uint32_t source = compilation_add_source(compilation, path, bytes);
    if (source == NO_ID) {
        return NULL;
    }
    Text text = compilation->sources.items[source].text;
    json_error_t error;
    json_t *root = json_loadb(text.bytes, text.length, JSON_ALLOW_NUL, &error);
    if (!root) {
        report_error(compilation, DIAGNOSTIC_INPUT,
                     (Span){error.line > 0 ? error.line : 1, 0, (uint16_t)source},
                     "invalid JSON at column %d: %s", error.column, json_error_cause(&error));
        return NULL;
    }
    Arena arena = {0};
    ClassicalFile file = {compilation, &arena, {1, 0, (uint16_t)source}, root};
    MirModule *module =
        classical_parse(&file) && classical_judge(&file) ? import_file(&file, entry) : NULL;
    arena_destroy(&arena);
    json_decref(root);
    return module;
}
