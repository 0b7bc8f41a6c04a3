/* Each scan as the loop that mir.h describes. */
#include "compiler/mir/json/scans.h"

#include "compiler/mir/builder.h"

/* The parameters. */
enum { STRING, SET, START, LIMIT, TOTAL, BASE };

static MirValueId build_integer(MirBuilder *builder, int64_t integer) {
    return mir_build_const(builder, (MirConstant){KIND_INT, .integer = integer});
}

static MirValueId call_method(MirBuilder *builder, const char *name, const MirValueId *operands,
                              uint32_t count) {
    return mir_build_box_call(builder, SELECTOR_METHOD,
                              intern(builder->module->compilation, text_of(name)), operands, count);
}

/* Goes on in a new block if the comparison holds, and otherwise to `done`. */
static void require(MirBuilder *builder, MirValueId left, Operator operation, MirValueId right,
                    MirBlockId done) {
    MirBlockId next = mir_add_block(builder);
    mir_build_branch(builder, mir_build_binary(builder, operation, left, right), (MirEdge){next},
                     (MirEdge){done});
    builder->block = next;
}

static void build_scan(MirBuilder *builder, MirSelector selector) {
    bool accumulates = selector == SELECTOR_ACCUMULATE;
    bool backward = selector == SELECTOR_SCAN_BACKWARD;
    MirValueId zero = build_integer(builder, 0);
    MirValueId one = build_integer(builder, 1);
    MirValueId length = call_method(builder, "length", (MirValueId[]){STRING}, 1);
    MirValueId carried[] = {START, TOTAL};
    if (accumulates) {
        carried[0] = mir_build_select(
            builder, mir_build_binary(builder, OPERATOR_LESS, START, zero), zero, START);
    }
    MirEdge loop = {mir_add_block(builder), {LAYOUT_CARRIERS_ONLY, {carried, 1 + accumulates}}};
    MirBlockId done = mir_add_block(builder);
    mir_build_jump(builder, loop);
    builder->block = loop.target;
    MirValueId position = mir_add_phi(builder, loop.target);
    MirValueId result = accumulates ? mir_add_phi(builder, loop.target) : position;
    require(builder, position, backward ? OPERATOR_GREATER : OPERATOR_GREATER_EQUAL, zero, done);
    require(builder, position, backward ? OPERATOR_LESS_EQUAL : OPERATOR_LESS, length, done);
    require(builder, position, backward ? OPERATOR_GREATER : OPERATOR_LESS, LIMIT, done);
    MirValueId next =
        mir_build_binary(builder, backward ? OPERATOR_SUBTRACT : OPERATOR_ADD, position, one);
    MirValueId character = call_method(
        builder, "substring",
        (MirValueId[]){STRING, backward ? next : position, backward ? position : next}, 3);
    MirValueId index = call_method(builder, "indexOf", (MirValueId[]){SET, character}, 2);
    if (accumulates) {
        carried[1] =
            mir_build_binary(builder, OPERATOR_ADD,
                             mir_build_binary(builder, OPERATOR_MULTIPLY, result, BASE), index);
    } else {
        require(builder, index, OPERATOR_GREATER_EQUAL, zero, done);
    }
    carried[0] = next;
    mir_build_jump(builder, loop);
    builder->block = done;
    mir_build_return(builder, result, NULL);
}

MirModule mir_with_scan_functions(const MirModule *module,
                                  MirFunctionId functions[SELECTOR_COUNT]) {
    MirModule extended = *module;
    extended.functions.capacity = extended.functions.count; /* so that a push copies the list */
    bool is_added[SELECTOR_COUNT] = {0};
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        const MirFunction *function = module->functions.items[id];
        for (MirValueId value = 0; value < function->instructions.count; value++) {
            const MirInstruction *call = mir_instruction(function, value);
            if (call->block == NO_ID || !mir_is_scan(call) || is_added[call->operation]) {
                continue;
            }
            const Symbol *name =
                intern(module->compilation, text_of(mir_selectors[call->operation].name + 1));
            functions[call->operation] =
                mir_add_function(&extended, name, call->operand_count, false, call->span);
            is_added[call->operation] = true;
            MirBuilder builder = mir_begin_function(&extended, functions[call->operation]);
            build_scan(&builder, call->operation);
        }
    }
    return extended;
}
