/* The table of passes, the default pipeline, and the loop that runs and verifies them. */
#include "compiler/mir/optimise.h"

#include "compiler/mir/passes/pass.h"
#include "compiler/mir/verify.h"

/*    name, text, function, whether it works on one function at a time */
#define PASSES(X)                                                                                  \
    X(PHIS, "redundant-phis", mir_remove_redundant_phis, true)                                     \
    X(INFER, "infer-types", mir_infer_types, false)                                                \
    X(DEVIRTUALISE, "devirtualise", mir_devirtualise, true)                                        \
    X(INLINE, "inline", mir_inline_calls, false)                                                   \
    X(DROP, "drop-functions", mir_drop_functions, false)                                           \
    X(FOLD, "fold", mir_fold_constants, true)                                                      \
    X(SIMPLIFY, "simplify-cfg", mir_simplify_cfg, true)                                            \
    X(NUMBER, "number-values", mir_number_values, true)                                            \
    X(HOIST, "hoist", mir_hoist_invariants, true)                                                  \
    X(DEAD_CODE, "dead-code", mir_remove_dead_code, true)

#define AS_ENUMERATOR(name, text, run, per_function) PASS_##name,
enum { PASSES(AS_ENUMERATOR) PASS_COUNT };
#undef AS_ENUMERATOR

#define AS_ROW(name, text, run, per_function) {text, run, per_function},
static const struct {
    const char *name;
    bool (*run)(MirPass *pass);
    bool per_function;
} passes[] = {PASSES(AS_ROW)};
#undef AS_ROW

static const MirPassId default_pipeline[] = {
    PASS_PHIS,         /* so that what a test proves of a value holds for all its uses */
    PASS_INFER,        /* exact boxes, */
    PASS_DEVIRTUALISE, /* which make Calls, */
    PASS_INLINE,       /* which are inlined */
    PASS_DROP,         PASS_FOLD,
    PASS_SIMPLIFY,     PASS_INFER, /* again, now that each inlined copy has its own arguments */
    PASS_HOIST,        PASS_NUMBER,
    PASS_FOLD, /* on the new types, and on stored values that loads were replaced by */
    PASS_DEAD_CODE,    PASS_SIMPLIFY,
};

uint32_t mir_pass_count(void) {
    return PASS_COUNT;
}

const char *mir_pass_name(MirPassId pass) {
    return passes[pass].name;
}

MirPipeline mir_default_pipeline(void) {
    return (MirPipeline){default_pipeline, sizeof default_pipeline / sizeof *default_pipeline};
}

bool mir_pass_enter(MirPass *pass, MirFunction *function) {
    pass->function = function;
    pass->flow = *mir_current_flow(pass->module, function);
    bool removed = false;
    for (MirBlockId block = 0; block < function->blocks.count; block++) {
        if (!mir_is_reachable(&pass->flow, block) &&
            mir_block(function, block)->instructions.count) {
            mir_take_instructions(function, block);
            removed = true;
        }
    }
    return removed;
}

static bool run_pass(MirPass *pass, MirPassId id) {
    ArenaMark mark = arena_mark(pass->scratch);
    bool changed = false;
    if (passes[id].per_function) {
        for (MirFunctionId function = 0; function < pass->module->functions.count; function++) {
            changed |= mir_pass_enter(pass, pass->module->functions.items[function]);
            changed |= passes[id].run(pass);
            arena_rewind(pass->scratch, mark);
        }
    } else {
        changed = passes[id].run(pass);
        arena_rewind(pass->scratch, mark);
    }
    return changed;
}

bool mir_optimise(MirModule *module, MirPipeline pipeline, const MirPassObserver *observer) {
    MirPass pass = {.module = module, .scratch = &module->compilation->scratch};
    bool valid = true;
    for (uint32_t index = 0; valid && index < pipeline.count; index++) {
        MirPassId id = pipeline.passes[index];
        if (observer && observer->before) {
            observer->before(observer->context, id);
        }
        bool changed = run_pass(&pass, id);
        if (observer && observer->after) {
            observer->after(observer->context, id, module, changed);
        }
        valid = mir_verify(module);
    }
    runtime_destroy(pass.runtime);
    return valid;
}
