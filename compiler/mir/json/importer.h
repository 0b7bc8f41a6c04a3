/* The state of rewriting one judged function. What imports an instruction gives its value, or NO_ID
 * after an error. */
#pragma once

#include "compiler/mir/builder.h"
#include "compiler/mir/json/classical.h"
#include "compiler/mir/types.h"

typedef struct {
    const ClassicalFile *file;
    const ClassicalFunction *function;
    MirBuilder builder;
    IdMap values;       /* by the file's numbers */
    MirBlockId *blocks; /* by index */
    uint32_t block;
    const ClassicalInstruction *instruction;
    IdList operands; /* of that instruction, as built */
} Importer;

/* Reports that a member of the current instruction is wrong, and returns NO_ID. */
MirValueId reject_instruction(const Importer *importer, const char *cause);

/* With the current instruction's operands and name. */
MirValueId import_as_selector(Importer *importer, MirSelector selector);
MirValueId import_box_call(Importer *importer);
MirValueId import_extern_call(Importer *importer);

static inline const json_t *member(const Importer *importer, const char *key) {
    return json_object_get(importer->instruction->json, key);
}

static inline const Symbol *symbol_of(const Importer *importer, Text text) {
    return intern(importer->file->compilation, text);
}

static inline MirValueId build_integer(Importer *importer, ValueKind kind, int64_t integer) {
    return mir_build_const(&importer->builder, (MirConstant){kind, .integer = integer});
}

static inline MirValueId build_null(Importer *importer) {
    return build_integer(importer, KIND_NULL, 0);
}

static inline MirValueId build_arity_error(Importer *importer) {
    return mir_build_raise(&importer->builder, ERROR_ARITY,
                           symbol_of(importer, TEXT("the wrong number of arguments")));
}

static inline MirType operand_type(const Importer *importer, uint32_t index) {
    return mir_value_type(importer->builder.function, importer->operands.items[index]);
}
