#include "oracle/lanes/dump.h"

#include "compiler/mir/json.h"
#include "compiler/mir/text.h"
#include "compiler/syntax/printer.h"
#include "compiler/syntax/program_json.h"
#include "compiler/vm/vm.h"

DumpForm dump_form_named(Text name) {
#define AS_NAME(name, text) text,
    static const char *const names[] = {DUMP_FORMS(AS_NAME)};
    DumpForm form = 0;
    while (form < DUMP_FORM_COUNT && !text_is(name, names[form])) {
        form++;
    }
    return form;
}

static bool dump_from_mir(const MirModule *module, DumpForm form, Buffer *out) {
    if (form == DUMP_MIR_JSON) {
        return mir_json_write(module, out);
    }
    if (form == DUMP_MIR) {
        mir_print(module, out);
        return true;
    }
    if (form == DUMP_DOT) {
        mir_print_dot(module, out);
        return true;
    }
    const Bytecode *bytecode = bytecode_compile(module);
    if (bytecode) {
        bytecode_print(bytecode, out);
    }
    return bytecode != NULL;
}

bool dump_form(Build *build, DumpForm form, const Lane *lane, Buffer *out) {
    switch (form) {
    case DUMP_AST:
        if (build_program(build)) {
            print_tree(build->program->tree, out);
        }
        return build->program != NULL;
    case DUMP_PROGRAM_JSON:
        return build_program(build) &&
               program_json_write(build->compilation, build->program->tree, out);
    case DUMP_SHAPES:
        if (build_structured(build)) {
            join_print_shapes(build->structured, false, out);
        }
        return build->structured != NULL;
    case DUMP_STRUCTURED:
        if (build_structured(build)) {
            join_print(build->structured, out);
        }
        return build->structured != NULL;
    case DUMP_NORMALIZED:
        if (build_normalized(build)) {
            normal_print(build->normalized, out);
        }
        return build->normalized != NULL;
    default: {
        const MirModule *module = build_mir(build, lane->route, lane->passes);
        return module && dump_from_mir(module, form, out);
    }
    }
}
