/* One run of an engine, in a folder that is gone when it ends. */
#include <errno.h>

#include "compiler/support/file.h"
#include "fuzz/engines/board.h"
#include "fuzz/engines/engine_campaign.h"
#include "fuzz/engines/kept_inputs.h"
#include "oracle/external/scratch.h"

/* A round on a sample is cut short, so that a larger sample soon follows. */
enum { INPUTS_PER_SAMPLED_ONE = 32 };

typedef struct {
    Arena *arena;
    const EngineCampaign *campaign;
    const Worker *worker;
    const RoundPlan *plan;
    Scratch scratch;
    Board *board;
    Tally earlier; /* the worker's, before this round */
    Round result;
} Running;

static Text in_folder(const Running *running, const char *name) {
    return text_format(running->arena, "%s/%s", running->scratch.path.bytes, name);
}

static bool copy_kept_inputs(Running *running, Text into) {
    const RoundPlan *plan = running->plan;
    Arena *arena = running->arena;
    Text *error = &running->result.error;
    TextList paths = inputs_list(arena, plan->chosen->folder);
    uint32_t longest = targets[plan->chosen->target]->longest_input;
    Random random = {plan->seed};
    uint32_t copied = 0;
    while (paths.count && copied < plan->most_kept_inputs) {
        Text *drawn = &paths.items[random_below(&random, paths.count)];
        Text input;
        Text ignored; /* another worker may have just removed it */
        if (file_read(arena, drawn->bytes, &input, &ignored) && input.length &&
            input.length <= longest &&
            id_map_get(&running->campaign->failed->hashes, text_hash(input)) == NO_ID) {
            if (!input_keep(arena, into, input, error)) {
                return false;
            }
            copied++;
        }
        *drawn = VECTOR_POP(&paths);
    }
    running->result.is_partial = paths.count > 0;
    /* AFL++ cannot start from nothing. */
    return copied ||
           input_keep(arena, into, text_format(arena, "%ju", (uintmax_t)plan->seed), error);
}

static bool lay_out_folder(Running *running) {
    const RoundPlan *plan = running->plan;
    Arena *arena = running->arena;
    Text *error = &running->result.error;
    Text inputs = in_folder(running, ENGINE_INPUTS);
    if (!file_make_folders(arena, inputs.bytes, error) ||
        !file_make_folders(arena, in_folder(running, ENGINE_OUTPUT).bytes, error) ||
        !file_write(arena, in_folder(running, ENGINE_DICTIONARY).bytes, plan->chosen->dictionary,
                    error) ||
        !copy_kept_inputs(running, inputs)) {
        return false;
    }
    uint64_t brief = (uint64_t)plan->most_kept_inputs * INPUTS_PER_SAMPLED_ONE;
    bool is_cut_short = running->result.is_partial && brief < plan->most_inputs;
    Text path = in_folder(running, "board");
    running->board = board_create(path.bytes, running->worker->work, plan->chosen->target,
                                  is_cut_short ? brief : plan->most_inputs);
    if (!running->board) {
        *error = text_format(arena, "cannot make %s: %s", path.bytes, strerror(errno));
    }
    return running->board != NULL;
}

static void publish_tally(const Running *running) {
    Tally sum = running->earlier;
    tally_add(&sum, &running->board->tally);
    *(Tally *)running->worker->job->tally = sum;
}

static bool should_stop(void *context) {
    const Running *running = context;
    publish_tally(running);
    return running->board->is_over || monotonic_seconds() > running->plan->deadline;
}

static LaunchEnding run_engine(Running *running) {
    const EngineCampaign *campaign = running->campaign;
    const ChosenTarget *chosen = running->plan->chosen;
    Arena *arena = running->arena;
    EngineRequest request = {.program = engine_program(arena, campaign->engine, campaign->home),
                             .driver = campaign->driver,
                             /* To libFuzzer, 0 means a seed of its own choice. */
                             .seed = (uint32_t)(running->plan->seed % INT32_MAX) + 1,
                             .longest_input = targets[chosen->target]->longest_input,
                             .timeout_seconds =
                                 (uint32_t)running->worker->work->settings.timeout + 1,
                             .has_dictionary = chosen->dictionary.length > 0};
    Launch launch = {.folder = running->scratch.path.bytes,
                     .log = in_folder(running, "log").bytes,
                     .should_stop = should_stop,
                     .context = running};
    VECTOR_PUSH(arena, &launch.environment, TEXT(BOARD_VARIABLE "=board"));
    VECTOR_PUSH(arena, &launch.environment, text_format(arena, "TMPDIR=%s", launch.folder));
    campaign->engine->describe(arena, &request, &launch);
    return launch_run(arena, &launch);
}

static void read_result(Running *running, LaunchEnding ending) {
    const Board *board = running->board;
    Round *result = &running->result;
    bool ended_itself = ending != LAUNCH_STOPPED;
    publish_tally(running);
    result->inputs_run = board->inputs_begun;
    /* libFuzzer looks for a leak once the input has run. */
    bool may_have_leaked =
        ended_itself && board->inputs_begun && running->campaign->engine == &libfuzzer_engine;
    if ((board->is_running && (board->is_over || ended_itself)) || may_have_leaked) {
        result->find = text_copy(running->arena, (Text){board->input, board->input_length});
    } else if (ended_itself) {
        result->error =
            text_format(running->arena, "%s stopped by itself: %s", running->campaign->engine->name,
                        log_ending(running->arena, in_folder(running, "log").bytes).bytes);
    }
    if (board->tally.programs < board->inputs_begun && result->find.bytes) {
        Tally *tally = running->worker->job->tally;
        tally->programs++;
        tally->verdicts[VERDICT_CRASH]++;
    }
}

Round run_round(Arena *arena, const EngineCampaign *campaign, const Worker *worker,
                const RoundPlan *plan) {
    Running running = {arena, campaign, worker, plan, .earlier = *(Tally *)worker->job->tally};
    Round *result = &running.result;
    if (!scratch_open(arena, &running.scratch, &result->error)) {
        return *result;
    }
    if (lay_out_folder(&running)) {
        read_result(&running, run_engine(&running));
        board_release(running.board);
        /* Beside a sample, much looks new that is not. */
        if (!result->is_partial) {
            inputs_keep_all(arena, plan->chosen->folder,
                            in_folder(&running, campaign->engine->new_inputs), &result->error);
        }
    }
    scratch_close(&running.scratch);
    return *result;
}
