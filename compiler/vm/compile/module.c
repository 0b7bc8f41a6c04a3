/* Compiles a module: its tables of boxes and methods, then each function. */
#include "compiler/mir/analysis/liveness.h"
#include "compiler/vm/compile/compiler.h"

static void copy_boxes(Bytecode *bytecode, const MirModule *module) {
    Arena *arena = &module->compilation->arena;
    bytecode->box_count = module->boxes.count;
    bytecode->boxes = ARENA_ARRAY(arena, MirBox, module->boxes.count);
    for (MirBoxId id = 0; id < module->boxes.count; id++) {
        const MirBox *box = &module->boxes.items[id];
        bytecode->boxes[id] = (MirBox){.name = box->name, .is_static = box->is_static};
        for (uint32_t index = box->methods.count; index-- > 0;) {
            MirMethod method = box->methods.items[index];
            id_map_set(arena, &bytecode->methods, id_pair(id, method.name->id), method.function);
            id_map_set(arena, &bytecode->method_names, method.name->id, method.function);
        }
    }
}

static void compile_function(Bytecode *bytecode, const MirModule *module, MirFunctionId id) {
    MirFunction *source = module->functions.items[id];
    Function *function = &bytecode->functions[id];
    Arena *scratch = &bytecode->compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    Compiler compiler = {.bytecode = bytecode,
                         .arena = &bytecode->compilation->arena,
                         .scratch = scratch,
                         .function = source,
                         .flow = *mir_current_flow(module, source),
                         .constant_indexes = new_id_table(scratch, source->instructions.count)};
    compiler.loops = mir_loops(scratch, source, &compiler.flow);
    compiler.use_counts = mir_use_counts(scratch, source, &compiler.flow);
    select_instructions(&compiler);
    allocate_registers(&compiler);
    function->register_count = compiler.spare_register + 1;
    function->first = bytecode->code.count;
    lay_out_blocks(&compiler);
    function->end = bytecode->code.count;
    if (compiler.first_argument > bytecode->frame_extent) {
        bytecode->frame_extent = compiler.first_argument;
    }
    arena_rewind(scratch, mark);
}

/* Returns how many MIR instructions they have. */
static uint32_t declare_functions(Bytecode *bytecode, const MirModule *module) {
    uint32_t instruction_count = 0;
    bytecode->function_count = module->functions.count;
    bytecode->functions =
        ARENA_ARRAY(&module->compilation->arena, Function, module->functions.count);
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        const MirFunction *source = module->functions.items[id];
        bytecode->functions[id] = (Function){.name = source->name,
                                             .parameter_count = source->parameter_count,
                                             .counts_depth = source->counts_depth};
        for (MirBlockId block = 0; block < source->blocks.count; block++) {
            instruction_count += mir_block(source, block)->instructions.count;
        }
    }
    return instruction_count;
}

Bytecode *bytecode_compile(const MirModule *module) {
    Arena *arena = &module->compilation->arena;
    Bytecode *bytecode = ARENA_NEW(arena, Bytecode);
    bytecode->compilation = module->compilation;
    bytecode->start = module->start;
    copy_boxes(bytecode, module);
    uint32_t expected_count = declare_functions(bytecode, module);
    VECTOR_RESERVE(arena, &bytecode->code, expected_count);
    VECTOR_RESERVE(arena, &bytecode->sites, expected_count);
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        compile_function(bytecode, module, id);
    }
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        bytecode->functions[id].entry = bytecode->code.items + bytecode->functions[id].first;
    }
    bytecode->frame_extent += bytecode->most_operands;
    return bytecode;
}
