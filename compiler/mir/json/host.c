#include "compiler/mir/json/host.h"

#include "compiler/mir/types.h"
#include "compiler/support/memory.h"

#define ENV_BOX "#env"

static void add_console(const ClassicalFile *file, MirModule *module) {
    static const char *const methods[][2] = {
        {"log", "LOG"}, {"println", "LOG"}, {"warn", "WARN"}, {"error", "ERROR"}};
    Compilation *compilation = module->compilation;
    MirBoxId box = classical_add_box(module, TEXT(CONSOLE_BOX), false);
    for (size_t index = 0; index < COUNT_OF(methods); index++) {
        Text name = text_format(file->arena, CONSOLE_BOX ".%s", methods[index][0]);
        Text prefix = text_format(file->arena, "[Console %s] ", methods[index][1]);
        MirFunctionId function =
            mir_add_function(module, intern(compilation, name), 2, false, file->span);
        MirBuilder builder = mir_begin_function(module, function);
        MirValueId start = mir_build_const(
            &builder, (MirConstant){KIND_STRING, .string = intern(compilation, prefix)});
        MirValueId text = mir_build_box_call(&builder, SELECTOR_TEXT, NULL, (MirValueId[]){1}, 1);
        MirValueId line = mir_build_binary(&builder, OPERATOR_ADD, start, text);
        mir_build_return(&builder, mir_build_extern_call(&builder, EXTERN_PRINT, &line, 1), NULL);
        classical_add_method(module, box, text_of(methods[index][0]), function);
    }
}

void add_upstream_host(const ClassicalFile *file, MirModule *module) {
    Text text = file->compilation->sources.items[file->span.file].text;
    if (text_contains(text, TEXT(CONSOLE_BOX)) &&
        classical_find_box(module, TEXT(CONSOLE_BOX)) == NO_ID) {
        add_console(file, module);
    }
    if (text_contains(text, TEXT("env.get")) || text_contains(text, TEXT("env.set"))) {
        classical_add_box(module, TEXT(ENV_BOX), true);
    }
}

bool has_env_table(const MirModule *module) {
    MirBoxId box = classical_find_box(module, TEXT(ENV_BOX));
    return box != NO_ID && module->boxes.items[box].is_static;
}

static MirValueId build_env_instance(MirBuilder *builder) {
    MirBoxId box = classical_find_box(builder->module, TEXT(ENV_BOX));
    return mir_build_const(builder, (MirConstant){KIND_INSTANCE, .static_box = box});
}

static const Symbol *table_field(const MirBuilder *builder) {
    return intern(builder->module->compilation, TEXT("#table"));
}

void start_upstream_host(MirBuilder *builder) {
    if (has_env_table(builder->module)) {
        MirValueId env = build_env_instance(builder);
        MirValueId operands[] = {env, mir_build_extern_call(builder, EXTERN_NEW_MAP, NULL, 0)};
        mir_build_box_call(builder, SELECTOR_SET_FIELD, table_field(builder), operands, 2);
    }
}

MirValueId build_env_access(MirBuilder *builder, const MirValueId *operands, uint32_t count) {
    MirValueId env = build_env_instance(builder);
    MirValueId access[3] = {
        mir_build_box_call(builder, SELECTOR_GET_FIELD, table_field(builder), &env, 1),
        operands[0]};
    if (count == 1) {
        return mir_build_box_call(builder, SELECTOR_GET_INDEX, NULL, access, 2);
    }
    MirValueId scalar =
        mir_build_type_op(builder, TYPE_OP_CAST, operands[1], mir_type_of(KINDS_SCALAR));
    access[2] = mir_build_box_call(builder, SELECTOR_TEXT, NULL, &scalar, 1);
    mir_build_box_call(builder, SELECTOR_SET_INDEX, NULL, access, 3);
    return mir_build_const(builder, (MirConstant){KIND_NULL});
}
