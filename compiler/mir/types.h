/* The lattice of types, and the type that an instruction gives for the types of its operands.
 *
 * A value may flow into a Phi, a parameter or a call's result whose type is narrower than its own:
 * something on the way proved it, so no check is needed. */
#pragma once

#include "compiler/mir/mir.h"
#include "compiler/runtime/builtins.h"

static inline MirType mir_type_of(KindSet kinds) {
    return (MirType){kinds, NO_ID};
}

static inline MirType mir_value_type(const MirFunction *function, MirValueId value) {
    return mir_instruction(function, value)->type;
}

static inline bool kinds_within(KindSet kinds, KindSet allowed) {
    return (kinds & ~allowed) == 0;
}

static inline bool mir_type_within(MirType type, MirType outer) {
    return kinds_within(type.kinds, outer.kinds) &&
           (!(type.kinds & KINDS_INSTANCE) || outer.box == NO_ID || outer.box == type.box);
}

static inline MirType mir_type_join(MirType left, MirType right) {
    MirType joined = {left.kinds | right.kinds, left.box};
    if (!(left.kinds & KINDS_INSTANCE)) {
        joined.box = right.box;
    } else if ((right.kinds & KINDS_INSTANCE) && left.box != right.box) {
        joined.box = NO_ID;
    }
    return joined;
}

static inline MirType mir_type_meet(MirType left, MirType right) {
    MirType met = {left.kinds & right.kinds, left.box == NO_ID ? right.box : left.box};
    if (right.box != NO_ID && right.box != met.box) {
        met.kinds &= (KindSet)~KINDS_INSTANCE;
    }
    return met.kinds & KINDS_INSTANCE ? met : mir_type_of(met.kinds);
}

/* What is left of `type` when a check for `tested` fails. */
MirType mir_type_without(MirType type, MirType tested);

static inline MirType mir_constant_type(MirConstant constant) {
    return (MirType){1U << constant.kind,
                     constant.kind == KIND_INSTANCE ? constant.static_box : NO_ID};
}

/* The kinds that `operation` takes on one side, when the other has one of `kinds`. */
KindSet mir_partner_kinds(Operator operation, KindSet kinds);

/* The built-in that a method call runs on a receiver of that kind. NULL if the call must fail. */
const Builtin *mir_called_builtin(const MirInstruction *call, ValueKind receiver);

/* No result depends on more operands than this. */
enum { MIR_TYPED_OPERANDS = 6 };

/* All that the instruction can give, judged by itself: no kind at all if it never gives a value.
 * `operands` has the types of its first MIR_TYPED_OPERANDS operands. */
MirType mir_result_type(const MirInstruction *instruction, const MirType *operands);

/* The same for the types that its operands have in `function`, but never empty. */
MirType mir_evident_type(const MirFunction *function, const MirInstruction *instruction);
