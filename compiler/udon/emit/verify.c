/* Holds the heap patches against the Consts that they stand for. It does not use the emitter's own
 * conversion of a Const, which is what it checks. */
#include <math.h>

#include "compiler/udon/emit/emit.h"

static bool patch_fits(const UdonConstant *patch, const MirConstant *constant) {
    if (!patch) {
        return constant->kind == KIND_NULL || constant->kind == KIND_INSTANCE;
    }
    /* Both unions put a Float's bits where the integer is, so -0.0 is told from 0.0. */
    bool same_bits = patch->integer == constant->integer;
    switch (patch->type) {
    case UDON_CONSTANT_BOOL:
        return constant->kind == KIND_BOOL && same_bits;
    case UDON_CONSTANT_I64:
        return constant->kind == KIND_INT && same_bits;
    case UDON_CONSTANT_F64:
        return constant->kind == KIND_FLOAT &&
               (same_bits || (isnan(patch->real) && isnan(constant->real)));
    case UDON_CONSTANT_STRING:
        return constant->kind == KIND_STRING && text_equals(patch->text, constant->string->text);
    default:
        return false;
    }
}

bool uasm_verify_patches(Compilation *compilation, const UasmText *emitted) {
    for (uint32_t index = 0; index < emitted->constants.count; index++) {
        ConstantUse use = emitted->constants.items[index];
        uint32_t at = emitted->patch_of_slot[use.slot];
        const UdonConstant *patch =
            at < emitted->patches.count ? &emitted->patches.items[at].value : NULL;
        if (!patch_fits(patch, &use.constant->constant)) {
            return report_invariant(compilation, "M10", use.constant->span,
                                    "a Const of kind %s differs from its heap patch (%s)",
                                    kind_name(use.constant->constant.kind),
                                    patch ? heap_patch_type_name(patch->type) : "missing");
        }
    }
    return true;
}
