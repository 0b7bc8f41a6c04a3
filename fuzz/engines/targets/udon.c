/* The targets for Udon Assembly and for manifests of heap patches. Both take the text, and then a
 * manifest if there is one; they differ in their seeds. What assembles is run. */
#include "compiler/udon/assembler.h"
#include "compiler/udon/emit/emit.h"
#include "fuzz/engines/targets/target.h"
#include "oracle/udon/emulator.h"

static const UdonProgram *assemble_and_patch(Compilation *compilation, Text input) {
    uint32_t file = compilation_add_source(compilation, TEXT("input.uasm"),
                                           take_part(&compilation->arena, &input));
    if (file == NO_ID) {
        return NULL;
    }
    Text text = compilation->sources.items[file].text;
    UdonProgram *program = udon_assemble(compilation, (UdonSource){text, (uint16_t)file}, NULL);
    HeapPatches patches;
    if (!program || input.length == 0) {
        return program;
    }
    return heap_manifest_read(compilation, TEXT("input.patches.json"), input, &patches) &&
                   heap_patches_apply(compilation, program, &patches) &&
                   heap_patches_match(compilation, text, &patches)
               ? program
               : NULL;
}

/* The events share one budget. A halt is how Udon answers a wrong program, and so no failure. */
static void run_events(UdonMachine *machine, const UdonProgram *program, Arena *arena,
                       Budget budget) {
    Output log = {.buffer = {.arena = arena}, .limit = budget.output};
    RunRequest request = {budget, &log};
    RunResult result = {RUN_EXITED};
    udon_machine_set_side_outputs(machine, &log, NULL);
    for (uint32_t index = 0; index < program->labels.count && result.ending == RUN_EXITED;
         index++) {
        const UdonLabel *label = &program->labels.items[index];
        if (label->exported) {
            result = udon_machine_run(machine, label->name->text, &request);
            request.budget.steps -= result.steps;
        }
    }
}

static const Outcome *run_assembly(const Target *target, Worker *worker, Text input,
                                   Tally *counted) {
    (void)target;
    Compilation *compilation = &worker->generated;
    const UdonProgram *program = assemble_and_patch(compilation, input);
    UdonMachine *machine = program ? udon_machine_create() : NULL;
    bool accepted = machine && udon_machine_load(machine, compilation, program);
    if (accepted) {
        run_events(machine, program, &worker->arena, mutant_budget(worker->work));
    } else {
        diagnostic_render(compilation, &compilation->error, &(Buffer){.arena = &worker->arena});
    }
    if (machine) {
        udon_machine_destroy(machine);
    }
    count_parsed_input(counted, input, accepted);
    return NULL;
}

static bool seed_assembly(Build *build, Buffer *seed) {
    const MirModule *module = build_mir(build, ROUTE_NORMALIZED, ALL_PASSES);
    if (!module) {
        return false;
    }
    SupportLibrary *library = support_library_create();
    UasmText emitted = uasm_emit_whole(library, module);
    /* Without the first line, which holds their hash, the patches can change. */
    Text hash_line;
    text_next_piece(&emitted.text, '\n', &hash_line);
    buffer_append(seed, emitted.text);
    buffer_append_string(seed, PART_SEPARATOR);
    heap_manifest_write(&emitted.patches, seed);
    support_library_destroy(library);
    return true;
}

static void add_assembly_words(Buffer *words) {
#define AS_WORD(name, number, bytes) #name ", "
    buffer_append_string(words, UDON_OPCODES(AS_WORD) ".sync .update_order this 0xFFFFFFFC ");
    udon_list_externs(words);
}

static void add_patch_words(Buffer *words) {
#define AS_TYPE_WORDS(name, in_manifest, in_assembly) "\"" in_manifest "\" %" in_assembly " "
    buffer_append_string(words, UDON_CONSTANT_TYPES(AS_TYPE_WORDS) "NaN -Infinity \\u0000");
}

const Target uasm_target = {
    .name = "uasm",
    .suffix = ".uasm",
    .stage = STAGE_UASM,
    .format = FORMAT_COUNT,
    .longest_input = LONGEST_TARGET_INPUT,
    .run = run_assembly,
    .seed_from_program = seed_assembly,
    .sample = ".data_start\n"
              "  text: %SystemString, \"a,b\"\n"
              "  count: %SystemInt32, 1\n"
              "  test: %SystemBoolean, null\n"
              ".data_end\n"
              ".code_start\n"
              "  .export _start\n"
              "_start:\n"
              "  PUSH, text\n  PUSH, count\n  PUSH, text\n"
              "  EXTERN, \"SystemString.__Substring__SystemInt32__SystemString\"\n"
              "  PUSH, text\n"
              "  EXTERN, \"UnityEngineDebug.__Log__SystemObject__SystemVoid\"\n"
              "  PUSH, test\n  JUMP_IF_FALSE, 0xFFFFFFFC\n  JUMP, _start\n"
              ".code_end\n",
    .add_words = add_assembly_words,
};

const Target patches_target = {
    .name = "patches",
    .suffix = ".patches",
    .stage = STAGE_PATCH,
    .format = FORMAT_COUNT,
    .longest_input = 4096,
    .run = run_assembly,
    .sample = ".data_start\n"
              "  a: %SystemInt64, null\n  b: %SystemDouble, null\n"
              "  c: %SystemObject, null\n  d: %SystemStringComparison, null\n"
              "  log: %SystemString, \"UnityEngineDebug.__Log__SystemObject__SystemVoid\"\n"
              ".data_end\n"
              ".code_start\n"
              "  .export _start\n"
              "_start:\n"
              "  PUSH, a\n  EXTERN, log\n  PUSH, b\n  EXTERN, log\n"
              "  PUSH, c\n  EXTERN, log\n  PUSH, d\n  EXTERN, log\n  JUMP, 0xFFFFFFFC\n"
              ".code_end" PART_SEPARATOR
              "{\"format\": \"hakodiff-heap-patches\", \"version\": 1, \"patches\": [\n"
              "{\"symbol\": \"a\", \"type\": \"i64\", \"value\": \"-9223372036854775808\",\n"
              " \"span\": {\"file\": \"a.hako\", \"line\": 3, \"column\": 1}},\n"
              "{\"symbol\": \"b\", \"type\": \"f64\", \"value\": \"0.5\"},\n"
              "{\"symbol\": \"c\", \"type\": \"string\", \"value\": \"箱\"},\n"
              "{\"symbol\": \"d\", \"type\": \"enum\", \"enum\": \"SystemStringComparison\",\n"
              " \"value\": \"4\"}]}\n",
    .add_words = add_patch_words,
};
