/* Rewrites a judged function to Core-13. Blocks are taken in reverse postorder, so every operand
 * and edge-arg is built before its use, and a Copy is only another name. The file's safepoints and
 * barriers are dropped, since the builder places its own. */
#include "compiler/mir/json/importer.h"
#include "compiler/mir/types.h"
#include "compiler/support/limits.h"

MirValueId reject_instruction(const Importer *importer, const char *cause) {
    const ClassicalFile *file = importer->file;
    const ClassicalBlock *block = &importer->function->blocks.items[importer->block];
    Text path = text_format(file->arena, "$.functions[%td].blocks[%u].instructions[%td]",
                            importer->function - file->functions.items, importer->block,
                            importer->instruction - block->instructions.items);
    classical_malformed(file, path.bytes, "", "\"%.*s\" %s",
                        TEXT_ARGUMENTS(importer->instruction->text), cause);
    return NO_ID;
}

/* Both sides are already evaluated. */
static MirValueId import_logical(Importer *importer, bool is_and) {
    MirBuilder *builder = &importer->builder;
    MirValueId right = mir_build_not(builder, mir_build_not(builder, importer->operands.items[1]));
    MirValueId decided = build_integer(importer, KIND_BOOL, !is_and);
    return mir_build_select(builder, importer->operands.items[0], is_and ? right : decided,
                            is_and ? decided : right);
}

/* Upstream writes its logical And and Or as `&` and `|`, which in Hako take no Bools. */
static MirValueId import_logical_or_bitwise(Importer *importer, Operator operation) {
    MirBuilder *builder = &importer->builder;
    const MirValueId *operands = importer->operands.items;
    MirValueId is_bool =
        mir_build_type_op(builder, TYPE_OP_CHECK, operands[0], mir_type_of(KINDS_BOOL));
    MirBlockId logical = mir_add_block(builder);
    MirBlockId bitwise = mir_add_block(builder);
    MirValueId result = NO_ID;
    MirEdge merge = {mir_add_block(builder), {LAYOUT_RESULT_PLUS_CARRIERS, {&result, 1, 1}}};
    mir_build_branch(builder, is_bool, (MirEdge){logical}, (MirEdge){bitwise});
    builder->block = logical;
    result = import_logical(importer, operation == OPERATOR_BIT_AND);
    mir_build_jump(builder, merge);
    builder->block = bitwise;
    result = mir_build_binary(builder, operation, operands[0], operands[1]);
    mir_build_jump(builder, merge);
    builder->block = merge.target;
    return mir_add_phi(builder, merge.target);
}

static MirValueId import_binary(Importer *importer) {
    Text name = importer->instruction->text;
    if (text_is(name, "and") || text_is(name, "or")) {
        return import_logical(importer, text_is(name, "and"));
    }
    Operator operation = 0;
    while (!text_is(name, operator_spelling(operation)) &&
           !text_is(name, operator_ir_name(operation))) {
        if (++operation == OPERATOR_COUNT) {
            return reject_instruction(importer, "is no binary operation");
        }
    }
    if ((operation == OPERATOR_BIT_AND || operation == OPERATOR_BIT_OR) &&
        !importer->file->extension && operand_type(importer, 0).kinds & KINDS_BOOL) {
        return import_logical_or_bitwise(importer, operation);
    }
    return mir_build_binary(&importer->builder, operation, importer->operands.items[0],
                            importer->operands.items[1]);
}

static MirValueId import_unary(Importer *importer) {
    Text name = importer->instruction->text;
    MirValueId operand = importer->operands.items[0];
    return text_is(name, "neg")      ? mir_build_negate(&importer->builder, operand)
           : text_is(name, "not")    ? mir_build_not(&importer->builder, operand)
           : text_is(name, "bitnot") ? mir_build_complement(&importer->builder, operand)
                                     : reject_instruction(importer, "is no unary operation");
}

/* Our own files give a user box by its index, as its name may also be a built-in's. */
static MirBoxId named_box(const Importer *importer) {
    const MirModule *module = importer->builder.module;
    const json_t *index = member(importer, "box_index");
    if (!importer->file->extension) {
        return classical_find_box(module, importer->instruction->text);
    }
    return index && (uint64_t)json_integer_value(index) < module->boxes.count
               ? (MirBoxId)json_integer_value(index)
               : NO_ID;
}

static MirValueId import_constant(Importer *importer) {
    MirBoxId box = importer->file->extension ? named_box(importer) : NO_ID;
    if (box == NO_ID) {
        return mir_build_const(&importer->builder, importer->instruction->constant);
    }
    return importer->builder.module->boxes.items[box].is_static
               ? mir_build_const(&importer->builder,
                                 (MirConstant){KIND_INSTANCE, .static_box = box})
               : reject_instruction(importer, "has the \"box_index\" of a box that is not static");
}

static MirValueId import_new_box(Importer *importer) {
    MirBuilder *builder = &importer->builder;
    MirBoxId box = named_box(importer);
    if (box != NO_ID) {
        return mir_build_new_box(builder, box);
    }
    if (json_is_true(member(importer, ARGUMENTS_KEY))) {
        return mir_build_extern_call(builder, EXTERN_ARGUMENTS, NULL, 0);
    }
    KindSet kinds = kinds_named(importer->instruction->text);
    if (kinds == 0) {
        Text message = text_format(importer->file->arena, "there is no box %.*s",
                                   TEXT_ARGUMENTS(importer->instruction->text));
        return mir_build_raise(builder, ERROR_NO_METHOD, symbol_of(importer, message));
    }
    ValueKind kind = (ValueKind)__builtin_ctz(kinds);
    if (importer->operands.count > (kinds & KINDS_SCALAR ? 1U : 0U)) {
        return build_arity_error(importer);
    }
    if (importer->operands.count) {
        return mir_build_type_op(builder, TYPE_OP_CAST, importer->operands.items[0],
                                 mir_type_of(kinds));
    }
    if (kind == KIND_ARRAY || kind == KIND_MAP) {
        return mir_build_extern_call(builder, kind == KIND_MAP ? EXTERN_NEW_MAP : EXTERN_NEW_ARRAY,
                                     NULL, 0);
    }
    return kind == KIND_STRING
               ? mir_build_const(builder,
                                 (MirConstant){kind, .string = symbol_of(importer, TEXT(""))})
               : build_integer(importer, kind, 0);
}

static MirValueId import_type_op(Importer *importer) {
    MirType tested = {0, named_box(importer)};
    Text names = importer->instruction->text;
    for (Text name; text_next_piece(&names, '|', &name);) {
        tested.kinds |= text_is(name, FUTURE_NAME)         ? KINDS_FUTURE
                        : text_is(name, ANY_INSTANCE_NAME) ? KINDS_INSTANCE
                                                           : kinds_named(name);
    }
    tested.kinds |= tested.box != NO_ID ? KINDS_INSTANCE : 0;
    Text operation = json_text(member(importer, "operation"));
    if (!text_is(operation, "check") && !text_is(operation, "cast")) {
        return reject_instruction(importer, "needs an \"operation\" of check or cast");
    }
    return mir_build_type_op(&importer->builder,
                             text_is(operation, "cast") ? TYPE_OP_CAST : TYPE_OP_CHECK,
                             importer->operands.items[0], tested);
}

static MirEdge import_edge(Importer *importer, uint32_t successor) {
    const ClassicalFunction *function = importer->function;
    uint32_t target = mir_block(&function->graph, importer->block)->successors[successor];
    MirEdge edge = {importer->blocks[target]};
    for (const ClassicalInstruction *phi = function->blocks.items[target].instructions.items;
         phi->op == CLASSICAL_PHI; phi++) {
        uint32_t input = id_map_get(&function->phi_inputs, id_pair(phi->result, importer->block));
        VECTOR_PUSH(importer->file->arena, &edge.args.values, id_map_get(&importer->values, input));
    }
    return edge;
}

/* Gives the value, NO_ID after an error, or 0 for an instruction that has no result. */
static MirValueId import_operation(Importer *importer) {
    MirBuilder *builder = &importer->builder;
    const MirValueId *operands = importer->operands.items;
    switch (importer->instruction->op) {
    case CLASSICAL_CONST:
        return import_constant(importer);
    case CLASSICAL_COPY:
        return operands[0];
    case CLASSICAL_BINOP:
    case CLASSICAL_COMPARE:
        return import_binary(importer);
    case CLASSICAL_UNOP:
        return import_unary(importer);
    case CLASSICAL_SELECT:
        return mir_build_select(builder, operands[0], operands[1], operands[2]);
    case CLASSICAL_NEW_BOX:
        return import_new_box(importer);
    case CLASSICAL_FIELD_GET:
        return import_as_selector(importer, SELECTOR_GET_FIELD);
    case CLASSICAL_FIELD_SET:
        return import_as_selector(importer, SELECTOR_SET_FIELD);
    case CLASSICAL_TYPE_OP:
        return import_type_op(importer);
    case CLASSICAL_CALL:
        return mir_build_call(builder, importer->instruction->callee, operands,
                              importer->operands.count);
    case CLASSICAL_BOX_CALL:
        return import_box_call(importer);
    case CLASSICAL_EXTERN_CALL:
        return import_extern_call(importer);
    case CLASSICAL_BRANCH:
        mir_build_branch(builder, operands[0], import_edge(importer, 0), import_edge(importer, 1));
        return 0;
    case CLASSICAL_JUMP:
        mir_build_jump(builder, import_edge(importer, 0));
        return 0;
    case CLASSICAL_RETURN:
        mir_build_return(builder, importer->operands.count ? operands[0] : build_null(importer),
                         NULL);
        return 0;
    default:
        return 0;
    }
}

static bool import_instruction(Importer *importer, const ClassicalInstruction *instruction) {
    Arena *arena = importer->file->arena;
    importer->instruction = instruction;
    importer->operands.count = 0;
    for (uint32_t index = 0; index < instruction->operands.count; index++) {
        VECTOR_PUSH(arena, &importer->operands,
                    id_map_get(&importer->values, instruction->operands.items[index]));
    }
    MirValueId value = import_operation(importer);
    if (value == NO_ID) {
        return false;
    }
    json_int_t depth = json_integer_value(member(importer, "inlined_depth"));
    if (depth > 0 && instruction->op >= CLASSICAL_CALL &&
        instruction->op <= CLASSICAL_EXTERN_CALL) {
        mir_instruction(importer->builder.function, value)->inlined_depth =
            (uint16_t)(depth <= LIMIT_CALL_DEPTH ? depth : LIMIT_CALL_DEPTH + 1);
    }
    if (instruction->result != NO_ID) {
        id_map_set(arena, &importer->values, instruction->result, value);
    }
    return true;
}

static void declare_values(Importer *importer) {
    const ClassicalFunction *function = importer->function;
    Arena *arena = importer->file->arena;
    for (uint32_t index = 0; index < function->parameters.count; index++) {
        id_map_set(arena, &importer->values, function->parameters.items[index], index);
    }
    for (uint32_t position = 1; position < function->flow.count; position++) {
        uint32_t block = function->flow.order[position];
        importer->blocks[block] = mir_add_block(&importer->builder);
        for (const ClassicalInstruction *phi = function->blocks.items[block].instructions.items;
             phi->op == CLASSICAL_PHI; phi++) {
            id_map_set(arena, &importer->values, phi->result,
                       mir_add_phi(&importer->builder, importer->blocks[block]));
        }
    }
}

bool classical_import(const ClassicalFile *file, MirModule *module, uint32_t function) {
    const ClassicalFunction *source = &file->functions.items[function];
    Importer importer = {file, source, mir_begin_function(module, function),
                         .blocks = ARENA_ARRAY(file->arena, MirBlockId, source->blocks.count)};
    VECTOR_RESERVE(file->arena, &importer.operands, 8);
    declare_values(&importer);
    for (uint32_t position = 0; position < source->flow.count; position++) {
        importer.block = source->flow.order[position];
        importer.builder.block = importer.blocks[importer.block];
        if (mir_starts_cycle(&source->flow, &source->graph, importer.block)) {
            mir_build_safepoint(&importer.builder);
        }
        const ClassicalBlock *block = &source->blocks.items[importer.block];
        for (uint32_t at = 0; at < block->instructions.count; at++) {
            const ClassicalInstruction *instruction = &block->instructions.items[at];
            if (instruction->op != CLASSICAL_PHI && !import_instruction(&importer, instruction)) {
                return false;
            }
        }
    }
    return true;
}
