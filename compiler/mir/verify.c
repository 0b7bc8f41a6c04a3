/* Checks the module's entries, and runs the sweeps under verify/ over each function. */
#include "compiler/mir/verify.h"

#include "compiler/mir/verify/verifier.h"

void verifier_report(const Verifier *verifier, const char *rule, const char *format, ...) {
    Compilation *compilation = verifier->module->compilation;
    va_list arguments;
    va_start(arguments, format);
    Text problem = text_format_list(&compilation->arena, format, arguments);
    va_end(arguments);
    Span span = verifier->function->span;
    if (verifier->instruction && span_is_inside(compilation, verifier->instruction->span)) {
        span = verifier->instruction->span;
    }
    report_invariant(compilation, rule, span_is_inside(compilation, span) ? span : (Span){0},
                     "in %s, b%u: %s", verifier->function->name->text.bytes, verifier->block,
                     problem.bytes);
}

static bool verify_function(Verifier *verifier, Arena *arena) {
    MirFunction *function = verifier->function;
    REQUIRE(verifier, function->blocks.count > 0 && mir_block(function, 0)->instructions.count > 0,
            "M3", "the function has no entry");
    verifier->scopes = ARENA_ARRAY(arena, Scope, function->instructions.count);
    verifier->facts = ARENA_ARRAY(arena, BlockFacts, function->blocks.count);
    if (!verify_graph(verifier)) {
        return false;
    }
    verifier->flow = mir_current_flow(verifier->module, function);
    return verify_values(verifier) && (verifier->imported || verify_safepoints(verifier, arena));
}

static bool verify_entries(const MirModule *module) {
    if (module->start >= module->functions.count ||
        module->functions.items[module->start]->parameter_count != 0) {
        return report_invariant(module->compilation, "M10", (Span){0},
                                "the module must start at a function with no parameters");
    }
    for (MirBoxId id = 0; id < module->boxes.count; id++) {
        const MirBox *box = &module->boxes.items[id];
        for (uint32_t index = 0; index < box->methods.count; index++) {
            MirMethod method = box->methods.items[index];
            if (method.function >= module->functions.count ||
                module->functions.items[method.function]->parameter_count == 0) {
                return report_invariant(module->compilation, "M10", (Span){0},
                                        "the method %s.%s is not a function that takes `me`",
                                        box->name->text.bytes, method.name->text.bytes);
            }
        }
    }
    return true;
}

static bool verify_module(const MirModule *module, bool imported) {
    Arena *scratch = &module->compilation->scratch;
    bool valid = verify_entries(module);
    for (MirFunctionId id = 0; valid && id < module->functions.count; id++) {
        ArenaMark mark = arena_mark(scratch);
        Verifier verifier = {
            .module = module, .function = module->functions.items[id], .imported = imported};
        valid = verify_function(&verifier, scratch);
        arena_rewind(scratch, mark);
    }
    return valid;
}

bool mir_verify(const MirModule *module) {
    return verify_module(module, false);
}

bool mir_verify_imported(const MirModule *module) {
    return verify_module(module, true);
}
