#include "oracle/lanes/runner.h"

#include "compiler/vm/vm.h"
#include "oracle/evaluators/evaluate.h"
#include "oracle/lanes/round_trip.h"
#include "oracle/reference/reference.h"

/* Budgets end a run. The watchdog is only for an engine that is stuck and counts nothing, so it
 * allows far more than a step ever takes. */
static const double SECONDS_PER_STEP = 1e-6;
static const double SECONDS_PER_STRESSED_STEP = 1e-4;

void engines_destroy(Engines *engines) {
    if (engines->runtime) {
        runtime_destroy(engines->runtime);
    }
    if (engines->uasm) {
        uasm_engine_destroy(engines->uasm);
    }
    compilation_destroy(&engines->read_back);
    *engines = (Engines){0};
}

static Runtime *runtime_of(Engines *engines) {
    engines->runtime = engines->runtime ? engines->runtime : runtime_create();
    return engines->runtime;
}

static void start_engine(Build *build, StageKind stage, const RunRequest *request) {
    build->breadcrumb->stage = (Stage){.kind = stage};
    breadcrumb_extend(build->breadcrumb,
                      (double)request->budget.steps *
                          (request->gc_stress ? SECONDS_PER_STRESSED_STEP : SECONDS_PER_STEP));
}

static const RunResult not_built = {.ending = RUN_NOT_BUILT};

static RunResult run_reference(Engines *engines, Build *build, GivenTree tree,
                               const RunRequest *request) {
    if (!tree.root) {
        if (!build_program(build)) {
            return not_built;
        }
        tree = (GivenTree){build->compilation, build->program->tree};
    }
    start_engine(build, STAGE_REFERENCE, request);
    return reference_run(runtime_of(engines), tree.compilation, tree.root, request);
}

static RunResult run_join_ir(Engines *engines, Build *build, Route route,
                             const RunRequest *request) {
    if (route == ROUTE_STRUCTURED ? !build_structured(build) : !build_normalized(build)) {
        return not_built;
    }
    start_engine(build, route == ROUTE_STRUCTURED ? STAGE_STRUCTURED : STAGE_NORMALIZE, request);
    return route == ROUTE_STRUCTURED
               ? structured_evaluate(runtime_of(engines), build->structured, request)
               : normalized_evaluate(runtime_of(engines), build->normalized, request);
}

static RunResult run_on_vm(Engines *engines, Build *build, const MirModule *module,
                           const RunRequest *request) {
    start_engine(build, STAGE_VM, request);
    Bytecode *bytecode = bytecode_compile(module);
    return bytecode ? vm_run(runtime_of(engines), bytecode, request) : not_built;
}

static RunResult run_as_uasm(Engines *engines, Build *build, const MirModule *module,
                             UasmRoute route, const RunRequest *request) {
    start_engine(build, STAGE_UASM, request);
    engines->uasm = engines->uasm ? engines->uasm : uasm_engine_create();
    RunResult result = uasm_engine_run(engines->uasm, module, route, request);
    DiagnosticKind failure = build->compilation->error.kind;
    if (failure == DIAGNOSTIC_PATCH || failure == DIAGNOSTIC_INVARIANT) {
        build->breadcrumb->stage.kind = STAGE_PATCH;
    }
    return result;
}

RunResult run_lane(Engines *engines, Build *build, const Lane *lane, GivenTree tree,
                   const RunRequest *request) {
    build->compilation->error = (Diagnostic){0};
    request->output->limit = request->budget.output;
    if (lane->engine == ENGINE_REFERENCE) {
        return run_reference(engines, build, tree, request);
    }
    if (lane->engine == ENGINE_JOIN_IR) {
        return run_join_ir(engines, build, lane->route, request);
    }
    const MirModule *module = lane->via == VIA_NOTHING || lane->via == VIA_UASM_TEXT
                                  ? build_mir(build, lane->route, lane->passes)
                                  : round_trip(build, lane, &engines->read_back);
    if (!module) {
        return not_built;
    }
    if (lane->engine == ENGINE_MIR) {
        start_engine(build, STAGE_TO_MIR, request);
        return mir_evaluate(runtime_of(engines), module, request);
    }
    if (lane->engine == ENGINE_VM) {
        return run_on_vm(engines, build, module, request);
    }
    return run_as_uasm(engines, build, module,
                       lane->via == VIA_UASM_TEXT ? UASM_FULL_TEXT : UASM_LINKED, request);
}

static void describe_failed_build(Arena *arena, const Build *build, Outcome *outcome) {
    const Diagnostic *error = &build->compilation->error;
    Buffer message = {.arena = arena};
    diagnostic_render(build->compilation, error, &message);
    outcome->message = buffer_text(&message);
    outcome->stage = stage_name(arena, build->breadcrumb->stage);
    switch (error->kind) {
    case DIAGNOSTIC_INPUT:
        outcome->ending = ENDING_COMPILE_ERROR;
        outcome->status = STATUS_COMPILE_ERROR;
        return;
    case DIAGNOSTIC_REFUSAL:
        outcome->ending = ENDING_REFUSED;
        outcome->status = STATUS_COMPILE_ERROR;
        return;
    case DIAGNOSTIC_ASSEMBLY:
        outcome->code = TEXT("assembly");
        break;
    case DIAGNOSTIC_PATCH:
        outcome->code = TEXT("patch");
        break;
    default:
        outcome->code = text_copy(arena, text_of(error->rule ? error->rule : "unexplained"));
    }
    outcome->ending = ENDING_INVARIANT;
    outcome->status = STATUS_BROKEN;
}

Outcome outcome_of_run(Arena *arena, const Build *build, const Lane *lane,
                       const RunResult *result) {
    Outcome outcome = {.lane = text_of(lane->name),
                       .status = STATUS_RUN_ERROR,
                       .message = text_copy(arena, result->message)};
    switch (result->ending) {
    case RUN_EXITED:
        outcome.status = result->status;
        break;
    case RUN_ERROR:
        outcome.ending = ENDING_ERROR;
        outcome.error = result->error;
        if (lane->precision == TELLS_ERROR_LINE && !format_is_json(build->input->format)) {
            outcome.line = result->span.line;
            outcome.file = result->span.file;
        }
        break;
    case RUN_OUT_OF_STEPS:
        outcome.ending = ENDING_OUT_OF_STEPS;
        break;
    case RUN_OUT_OF_MEMORY:
        outcome.ending = ENDING_OUT_OF_MEMORY;
        break;
    case RUN_OUT_OF_OUTPUT:
        outcome.ending = ENDING_OUT_OF_OUTPUT;
        break;
    case RUN_FAULT:
        outcome.ending = ENDING_CRASH;
        outcome.status = STATUS_BROKEN;
        outcome.stage = stage_name(arena, build->breadcrumb->stage);
        outcome.code = text_copy(arena, text_of(result->fault ? result->fault : "fault"));
        break;
    case RUN_NOT_BUILT:
        describe_failed_build(arena, build, &outcome);
        break;
    }
    return outcome;
}
