/* Calls of methods and of the environment, some of which stand for other instructions. */
#include "compiler/mir/json/host.h"
#include "compiler/mir/json/importer.h"

MirValueId import_as_selector(Importer *importer, MirSelector selector) {
    const Symbol *name =
        mir_selector_has_name(selector) ? symbol_of(importer, importer->instruction->text) : NULL;
    return mir_build_box_call(&importer->builder, selector, name, importer->operands.items,
                              importer->operands.count);
}

/* A box may have a `birth` for each count of arguments, so it is called directly. */
static MirValueId import_birth(Importer *importer) {
    MirType receiver = operand_type(importer, 0);
    uint32_t count = importer->operands.count;
    Text box = receiver.box != NO_ID
                   ? importer->builder.module->boxes.items[receiver.box].name->text
                   : importer->instruction->box_name;
    uint32_t birth = classical_find_method(importer->file, box, TEXT("birth"), count - 1);
    if (birth != NO_ID && importer->file->functions.items[birth].parameters.count == count) {
        return mir_build_call(&importer->builder, birth, importer->operands.items, count);
    }
    if (receiver.box == NO_ID && receiver.kinds & KINDS_INSTANCE && count > 1) {
        return import_as_selector(importer, SELECTOR_METHOD);
    }
    return receiver.box != NO_ID && count > 1 ? build_arity_error(importer) : build_null(importer);
}

/* The field in a legacy `getField(name)` or `setField(name, value)`. NULL for any other call, and
 * if a box of the file has such a method itself. */
static const Symbol *legacy_field(const Importer *importer) {
    const MirModule *module = importer->builder.module;
    Text method = importer->instruction->text;
    uint32_t count = importer->operands.count;
    if (!(count == 2 && text_is(method, "getField")) &&
        !(count == 3 && text_is(method, "setField"))) {
        return NULL;
    }
    for (MirBoxId box = 0; box < module->boxes.count; box++) {
        if (mir_find_method(module, box, symbol_of(importer, method)) != NO_ID) {
            return NULL;
        }
    }
    const MirInstruction *name =
        mir_instruction(importer->builder.function, importer->operands.items[1]);
    return name->opcode == MIR_CONST && name->constant.kind == KIND_STRING ? name->constant.string
                                                                           : NULL;
}

static void drop_first_argument(IdList *operands) {
    operands->count--;
    memmove(operands->items + 1, operands->items + 2, (operands->count - 1) * sizeof(MirValueId));
}

static MirValueId import_upstream_method(Importer *importer) {
    IdList *operands = &importer->operands;
    if (text_is(importer->instruction->text, "birth")) {
        return import_birth(importer);
    }
    const Symbol *field = legacy_field(importer);
    if (field) {
        drop_first_argument(operands);
        return mir_build_box_call(&importer->builder,
                                  operands->count == 1 ? SELECTOR_GET_FIELD : SELECTOR_SET_FIELD,
                                  field, operands->items, operands->count);
    }
    /* Version 1 gives a ConsoleBox's method its receiver twice. */
    if (text_is(importer->instruction->box_name, CONSOLE_BOX) && operands->count == 3 &&
        operands->items[0] == operands->items[1]) {
        drop_first_argument(operands);
    }
    return import_as_selector(importer, SELECTOR_METHOD);
}

MirValueId import_box_call(Importer *importer) {
    Text name = importer->instruction->text;
    for (MirSelector selector = SELECTOR_GET_INDEX; selector <= SELECTOR_AWAIT; selector++) {
        if (!text_is(name, mir_selectors[selector].name)) {
            continue;
        }
        if ((int)importer->operands.count != mir_selectors[selector].operand_count) {
            return reject_instruction(importer, "has the wrong number of arguments");
        }
        return import_as_selector(importer, selector);
    }
    return importer->file->extension ? import_as_selector(importer, SELECTOR_METHOD)
                                     : import_upstream_method(importer);
}

static MirValueId import_raise(Importer *importer) {
    for (ErrorKind kind = ERROR_NONE + 1; kind < ERROR_KIND_COUNT; kind++) {
        if (text_is(json_text(member(importer, "error")), error_kind_name(kind))) {
            return mir_build_raise(&importer->builder, kind,
                                   symbol_of(importer, json_text(member(importer, "message"))));
        }
    }
    return reject_instruction(importer, "needs the kind of its \"error\"");
}

MirValueId import_extern_call(Importer *importer) {
    Text spelling = importer->instruction->text;
    Text name = spelling;
    text_next_piece(&spelling, '/', &name); /* upstream may append the count of arguments */
    bool sets = text_is(name, "env.set");
    if ((sets || text_is(name, "env.get")) && has_env_table(importer->builder.module)) {
        return importer->operands.count == (sets ? 2 : 1)
                   ? build_env_access(&importer->builder, importer->operands.items,
                                      importer->operands.count)
                   : build_arity_error(importer);
    }
    bool prints = text_is(name, "print") || text_is(name, "nyash.console.log");
    for (MirExtern which = 0; which < EXTERN_COUNT; which++) {
        if (which == EXTERN_NEW_BOX ||
            !(prints ? which == EXTERN_PRINT : text_is(name, mir_externs[which].name))) {
            continue;
        }
        int count = mir_externs[which].operand_count;
        if (count != ANY_COUNT && count != (int)importer->operands.count) {
            return build_arity_error(importer);
        }
        return which == EXTERN_RAISE
                   ? import_raise(importer)
                   : mir_build_extern_call(&importer->builder, which, importer->operands.items,
                                           importer->operands.count);
    }
    report_error(importer->file->compilation, DIAGNOSTIC_INPUT, importer->file->span,
                 "%s calls the extern \"%s\", which hakodiff lacks",
                 importer->function->name->text.bytes, importer->instruction->text.bytes);
    return NO_ID;
}
