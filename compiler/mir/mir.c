/* The instruction tables, and the small queries of mir.h. */
#include "compiler/mir/mir.h"

#define AS_SIGNATURE(name, text, operand_count, effects) {text, operand_count, effects},
const MirSignature mir_opcodes[] = {MIR_OPCODES(AS_SIGNATURE)};
const MirSignature mir_selectors[] = {MIR_SELECTORS(AS_SIGNATURE)};
const MirSignature mir_externs[] = {MIR_EXTERNS(AS_SIGNATURE)};
#undef AS_SIGNATURE

EdgeArgs *mir_edge_args_to(const MirFunction *function, MirBlockId block, MirBlockId target,
                           uint32_t occurrence) {
    MirEdges edges = mir_out_edges(function, block);
    for (uint32_t index = 0; index < edges.count; index++) {
        if (edges.items[index].target == target && occurrence-- == 0) {
            return &edges.items[index].args;
        }
    }
    return NULL;
}

uint64_t mir_constant_bits(MirConstant constant) {
    switch (constant.kind) {
    case KIND_NULL:
        return 0;
    case KIND_STRING:
        return constant.string->id;
    case KIND_INSTANCE:
        return constant.static_box;
    default: /* a Float goes by its bits, which keeps 0.0 and -0.0 apart */
        return (uint64_t)constant.integer;
    }
}

MirFunctionId mir_find_method(const MirModule *module, MirBoxId box, const Symbol *name) {
    const MirBox *owner = &module->boxes.items[box];
    for (uint32_t index = 0; index < owner->methods.count; index++) {
        if (owner->methods.items[index].name == name) {
            return owner->methods.items[index].function;
        }
    }
    return NO_ID;
}
