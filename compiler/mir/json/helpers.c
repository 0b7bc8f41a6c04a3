#include "compiler/mir/json/helpers.h"

#include "compiler/mir/builder.h"
#include "compiler/mir/types.h"

/* The parameters of a scan. */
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

/* The loop that mir.h describes. */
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

/* `get` or `set`, on an Array or a Map and nothing else. */
static void build_indexing(MirBuilder *builder, const char *method) {
    static const MirValueId parameters[] = {0, 1, 2};
    MirBlockId other = mir_add_block(builder);
    MirEdge call = {mir_add_block(builder)};
    MirValueId is_array =
        mir_build_type_op(builder, TYPE_OP_CHECK, parameters[0], mir_type_of(KINDS_ARRAY));
    mir_build_branch(builder, is_array, call, (MirEdge){other});
    builder->block = other;
    mir_build_type_op(builder, TYPE_OP_CAST, parameters[0], mir_type_of(KINDS_MAP));
    mir_build_jump(builder, call);
    builder->block = call.target;
    mir_build_return(builder,
                     call_method(builder, method, parameters, builder->function->parameter_count),
                     NULL);
}

static MirValueId build_string(MirBuilder *builder, Text text) {
    return mir_build_const(
        builder, (MirConstant){KIND_STRING, .string = intern(builder->module->compilation, text)});
}

/* `+` takes the text of any value but null. */
static void build_text(MirBuilder *builder) {
    const MirValueId value = 0;
    MirBlockId is_null = mir_add_block(builder);
    require(builder, value, OPERATOR_NOT_EQUAL, mir_build_const(builder, (MirConstant){KIND_NULL}),
            is_null);
    MirValueId empty = build_string(builder, TEXT(""));
    mir_build_return(builder, mir_build_binary(builder, OPERATOR_ADD, empty, value), NULL);
    builder->block = is_null;
    mir_build_return(builder, build_string(builder, TEXT("null")), NULL);
}

static MirFunctionId add_helper(MirModule *module, MirHelper helper, const MirInstruction *use) {
    /* The depth check is an empty function that counts as a call. */
    bool checks_depth = helper == HELPER_CHECK_DEPTH;
    Text name = checks_depth ? TEXT("check_depth") : text_of(mir_selectors[helper].name + 1);
    MirFunctionId function = mir_add_function(module, intern(module->compilation, name),
                                              use->operand_count, checks_depth, use->span);
    MirBuilder builder = mir_begin_function(module, function);
    if (checks_depth) {
        mir_build_return(&builder, mir_build_const(&builder, (MirConstant){KIND_NULL}), NULL);
    } else if (helper == SELECTOR_GET_INDEX || helper == SELECTOR_SET_INDEX) {
        build_indexing(&builder, helper == SELECTOR_GET_INDEX ? "get" : "set");
    } else if (helper == SELECTOR_TEXT) {
        build_text(&builder);
    } else {
        build_scan(&builder, helper);
    }
    return function;
}

MirHelper mir_helper_for(const MirInstruction *instruction) {
    if (mir_is_extern_call(instruction, EXTERN_CHECK_DEPTH)) {
        return HELPER_CHECK_DEPTH;
    }
    bool needs_one = instruction->opcode == MIR_BOX_CALL &&
                     !mir_selector_has_name(instruction->operation) &&
                     instruction->operation != SELECTOR_AWAIT;
    return needs_one ? instruction->operation : NO_ID;
}

MirModule mir_with_helpers(const MirModule *module, MirFunctionId functions[HELPER_COUNT]) {
    MirModule extended = *module;
    extended.functions.capacity = extended.functions.count; /* so that a push copies the list */
    bool is_added[HELPER_COUNT] = {0};
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        const MirFunction *function = module->functions.items[id];
        for (MirValueId value = 0; value < function->instructions.count; value++) {
            const MirInstruction *use = mir_instruction(function, value);
            MirHelper helper = use->block == NO_ID ? NO_ID : mir_helper_for(use);
            if (helper != NO_ID && !is_added[helper]) {
                functions[helper] = add_helper(&extended, helper, use);
                is_added[helper] = true;
            }
        }
    }
    return extended;
}
