#include "oracle/hakorune/modes.h"

#include "compiler/support/file.h"
#include "oracle/external/command_line.h"
#include "oracle/hakorune/layout.h"
#include "oracle/hakorune/messages.h"
#include "oracle/hakorune/triage.h"

#define JSON_FILE "emitted.json"
#define EMIT_MIR "--backend mir --emit-mir-json " JSON_FILE " {}"
/* Without this, a static call in emitted MIR has no receiver. */
#define PLAIN_CALLS "HAKO_MIR_BUILDER_METHODIZE=0"

/* A mode emits a file, runs something, or does one after the other. */
typedef struct {
    const char *name;
    const char *emit;
    const char *run;
    const char *variables;
} Invocation;

static const Invocation invocations[] = {
    [MODE_DEFAULT] = {"hakorune", NULL, "--backend vm {}"},
    [MODE_NO_OPTIMISER] = {"hakorune-no-opt", NULL, "--no-optimize --backend vm {}"},
    [MODE_FAST_VM] = {"hakorune-fast", NULL, "--backend vm {}", "NYASH_VM_FAST=1"},
    [MODE_MIR_JSON] = {"hakorune-mir-json", EMIT_MIR, "--mir-json-file " JSON_FILE, PLAIN_CALLS},
    [MODE_PROGRAM_JSON] = {"hakorune-program-json", "--emit-program-json-v0 " JSON_FILE " {}",
                           "--json-file " JSON_FILE},
    [MODE_EMIT_LOWERED] = {"its-lowered-mir", "--no-optimize " EMIT_MIR},
    [MODE_EMIT_OPTIMISED] = {"its-optimised-mir", EMIT_MIR},
    [MODE_PLAN] = {"its-plan", "--no-optimize " EMIT_MIR, NULL,
                   "HAKO_JOINIR_DEBUG=1 NYASH_RING0_LOG_LEVEL=DEBUG"},
};

static void add_words(Arena *arena, TextList *list, const char *words) {
    for (Text rest = text_of(words ? words : ""), word; text_next_piece(&rest, ' ', &word);) {
        VECTOR_PUSH(arena, list, text_copy(arena, word));
    }
}

static ProcessResult start(const External *external, const ExternalRun *run,
                           const char *arguments) {
    Arena *arena = run->arena;
    TextList words = {0};
    VECTOR_PUSH(arena, &words, external->words.items[0]);
    add_words(arena, &words, arguments);
    TextList variables = {0};
    add_words(arena, &variables, "NYASH_DISABLE_PLUGINS=1 NYASH_STR_CP=1");
    VECTOR_PUSH(arena, &variables,
                text_format(arena, "HAKO_VM_MAX_STEPS=%ju", (uintmax_t)run->budget.steps));
    add_words(arena, &variables, invocations[external->mode].variables);
    return external_execute(run, words, variables);
}

static Outcome execute(const External *external, const ExternalRun *run, const char *arguments) {
    ProcessResult result = start(external, run, arguments);
    return hakorune_outcome(run, &result);
}

/* On success the outcome's output is the emitted file. */
static Outcome emit(const External *external, const ExternalRun *run) {
    Outcome outcome = execute(external, run, invocations[external->mode].emit);
    Text path = text_format(run->arena, "%s/" JSON_FILE, run->scratch->path.bytes);
    outcome.output = TEXT("");
    Text error;
    if (outcome.ending == ENDING_EXIT &&
        !file_read(run->arena, path.bytes, &outcome.output, &error)) {
        outcome.ending = ENDING_REFUSED;
        outcome.code = TEXT("");
        outcome.message = outcome.message.length ? outcome.message : TEXT("it emitted nothing");
    }
    return outcome;
}

static bool compiles_in_usual_layout(const External *external, const ExternalRun *run) {
    ExternalRun again = *run;
    Text source;
    Text error;
    if (!file_read(run->arena, run->path.bytes, &source, &error)) {
        return false;
    }
    source = in_usual_layout(run->arena, source);
    if (!source.length ||
        !scratch_write(run->arena, run->scratch, "usual.hako", source, &again.path, &error)) {
        return false;
    }
    Ending ending = execute(external, &again, invocations[external->mode].run).ending;
    return ending != ENDING_COMPILE_ERROR && ending != ENDING_REFUSED;
}

/* Upstream may refuse a program. But once it has parsed one, the layout is no reason to. */
static Outcome run_source(const External *external, const ExternalRun *run) {
    Outcome outcome = execute(external, run, invocations[external->mode].run);
    if (outcome.ending == ENDING_COMPILE_ERROR && !text_is(outcome.code, PARSE_ERROR) &&
        compiles_in_usual_layout(external, run)) {
        outcome.ending = ENDING_ERROR;
        outcome.code = TEXT(WRONG_BY_LAYOUT);
    }
    return outcome;
}

static Outcome run_mode(const External *external, const ExternalRun *run) {
    const Invocation *invocation = &invocations[external->mode];
    if (external->mode == MODE_PLAN) {
        /* Its trace turns on stricter checks, so how this run ends says nothing. */
        Text trace = start(external, run, invocation->emit).errors;
        return (Outcome){.ending = ENDING_EXIT, .output = hakorune_recipes(run->arena, trace)};
    }
    if (!invocation->emit) {
        return run_source(external, run);
    }
    Outcome emitted = emit(external, run);
    return invocation->run && emitted.ending == ENDING_EXIT
               ? execute(external, run, invocation->run)
               : emitted;
}

Lane hakorune_in_mode(Arena *arena, const Lane *lane, Mode mode) {
    External *external = arena_copy(arena, lane->external, sizeof *external);
    external->mode = mode;
    Lane other = *lane;
    other.name = invocations[mode].name;
    other.external = external;
    return other;
}

bool hakorune_add_lanes(Arena *arena, LaneTable *table, const char *binary, Text *error) {
    Text *path = ARENA_NEW(arena, Text);
    if (!command_line_find_program(arena, text_of(binary), path, error)) {
        return false;
    }
    LaneSet default_lane = LANE_BIT(table->count);
    for (uint32_t mode = 0; mode < LANE_MODE_COUNT; mode++) {
        /* Program JSON has a lowering of its own. */
        bool shares_lowering = mode != MODE_DEFAULT && mode != MODE_PROGRAM_JSON;
        External external = {.words = {path, 1, 1},
                             .run = run_mode,
                             .mode = mode,
                             .builds_on = shares_lowering ? default_lane : 0,
                             .specialist = &hakorune_specialist};
        if (!external_add(arena, table, text_of(invocations[mode].name), &external, TELLS_ERROR,
                          error)) {
            return false;
        }
    }
    return true;
}

LaneSet hakorune_lanes(const LaneTable *table) {
    LaneSet lanes = 0;
    for (uint32_t lane = BUILT_IN_LANE_COUNT; lane < table->count; lane++) {
        lanes |= table->lanes[lane].external->run == run_mode ? LANE_BIT(lane) : 0;
    }
    return lanes;
}

Mode hakorune_mode(const Lane *lane) {
    return (Mode)lane->external->mode;
}
