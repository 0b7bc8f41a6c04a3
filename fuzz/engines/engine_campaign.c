#include "fuzz/engines/engine_campaign.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "compiler/support/file.h"
#include "corpus/discover.h"
#include "fuzz/engines/kept_inputs.h"
#include "fuzz/engines/seeds.h"

enum {
    /* Between turns the workers share what they have learnt, and it is safe on disk. */
    LONGEST_TURN_SECONDS = 30 * 60,
    /* Reading its inputs must take only a small part of an engine's round. */
    FEWEST_INPUTS = 8,
    RUNS_PER_INPUT_READ = 16,
    INPUTS_READ_PER_SECOND = 2,
};

/* The supervisor then ends the campaign. */
static void fail(const Worker *worker, Text error) {
    child_send(worker->job->self, report_to_json(&(Report){.failure = error}));
}

/* A repeated job keeps its lanes apart, but its earlier death was on some other input. */
static void begin_input(Worker *worker, const Job *job, Job *unrepeated) {
    worker_begin(worker, job);
    *unrepeated = *job;
    unrepeated->death = NULL;
    worker->job = unrepeated;
}

/* A find is kept until it is known to be no news, so that an interrupt does not lose it. */
static void take_find(const EngineCampaign *campaign, Worker *worker, const ChosenTarget *chosen,
                      Text find) {
    Arena *arena = &worker->arena;
    Text path = input_path(arena, chosen->folder, find);
    bool was_kept = access(path.bytes, F_OK) == 0;
    Text error;
    if (!input_keep(arena, chosen->folder, find, &error)) {
        fail(worker, error);
    }
    id_map_set(&campaign->failed->arena, &campaign->failed->hashes, text_hash(find), 0);
    Report report = {.job = worker->job->number,
                     .name = text_format(arena, "%s input %s", campaign->engine->name, path.bytes)};
    if (!triage_input(campaign, worker, targets[chosen->target], find, &report)) {
        fprintf(stderr, "%s stopped the engine, but does not fail by itself\n", report.name.bytes);
    } else if (!report.finding && !was_kept) {
        unlink(path.bytes);
    }
    if (report.finding_id.length) {
        child_send(worker->job->self, report_to_json(&report));
    }
}

static uint64_t share_of(uint64_t total, uint64_t part, uint64_t parts) {
    return total / parts + (part < total % parts);
}

static void take_turn(const EngineCampaign *campaign, Worker *worker, const Job *job,
                      uint64_t turn) {
    bool is_counted = campaign->count != UNLIMITED;
    uint64_t share = is_counted ? share_of(campaign->count, turn, campaign->turns.end) : UNLIMITED;
    uint64_t *inputs_run = is_counted ? &campaign->inputs_run[turn] : &(uint64_t){0};
    double turn_end = monotonic_seconds() + campaign->turn_seconds;
    Random seeds = choices_for_program(campaign->turns.seed, turn).random;
    RoundPlan plan = {.chosen = &campaign->targets.items[turn % campaign->targets.count],
                      .most_kept_inputs = UINT32_MAX,
                      .deadline = turn_end < campaign->deadline ? turn_end : campaign->deadline};
    Arena arena = {0};
    while (*inputs_run < share && monotonic_seconds() < plan.deadline) {
        Job unrepeated;
        begin_input(worker, job, &unrepeated);
        arena_reset(&arena);
        plan.seed = random_next(&seeds);
        plan.most_inputs = share - *inputs_run;
        Round round = run_round(&arena, campaign, worker, &plan);
        *inputs_run += round.inputs_run;
        if (round.error.length) {
            fail(worker, round.error);
            break;
        }
        if (round.find.bytes) {
            take_find(campaign, worker, plan.chosen, round.find);
        }
        plan.most_kept_inputs = FEWEST_INPUTS + (uint32_t)(round.inputs_run / RUNS_PER_INPUT_READ);
    }
    worker->job = job;
    arena_destroy(&arena);
}

static void run_file(const EngineCampaign *campaign, Worker *worker, Text path, Report *report) {
    Text input;
    Text error;
    if (!file_read(&worker->arena, path.bytes, &input, &error)) {
        fail(worker, error);
        return;
    }
    report->name = path;
    report->verdict = VERDICT_AGREE;
    triage_input(campaign, worker, targets[campaign->targets.items[0].target], input, report);
    Tally *tally = worker->job->tally;
    tally->programs++;
    tally->verdicts[report->verdict]++;
}

static void do_job(void *context, const Job *job) {
    Worker *worker = context;
    const Work *work = worker->work;
    const EngineCampaign *campaign = work->engine_campaign;
    uint64_t number = job->number;
    JobKind kind = job_kind(work, &number);
    if (kind == JOB_GENERATED) {
        take_turn(campaign, worker, job, number);
        return;
    }
    if (kind == JOB_REPLAY && !target_of_finding(&work->replays.items[number])) {
        worker_do_job(worker, job);
        return;
    }
    Report report = {.job = job->number};
    worker_begin(worker, job);
    if (kind == JOB_FILE) {
        run_file(campaign, worker, work->files.items[number], &report);
    } else {
        replay_in_target(campaign, worker, &work->replays.items[number], &report);
    }
    child_send(job->self, report_to_json(&report));
}

void engine_campaign_add_replays(Arena *arena, FindingList stored, Work *work) {
    for (uint32_t index = 0; index < stored.count; index++) {
        const Finding *finding = &stored.items[index];
        Text options = text_format(arena, "%s--engine ", work->settings.compile_options.bytes);
        if (target_of_finding(finding) && text_starts_with(finding->options, options)) {
            VECTOR_PUSH(arena, &work->replays, *finding);
        }
    }
}

/* Every worker gets the same number of turns, and so does every target. */
static void plan_turns(EngineCampaign *campaign, const Campaign *limits, uint32_t worker_count) {
    uint32_t turns_each = 1;
    while (worker_count * turns_each % campaign->targets.count) {
        turns_each++;
    }
    bool is_counted = limits->end != UNLIMITED;
    uint32_t turn_count = worker_count * turns_each;
    campaign->count = is_counted ? campaign_size(limits) : UNLIMITED;
    campaign->turns = (Campaign){.seed = limits->seed + limits->shard * 0x9E3779B9U,
                                 .end = is_counted ? turn_count : UNLIMITED,
                                 .shard_count = 1,
                                 .seconds = limits->seconds};
    campaign->turn_seconds = (limits->seconds > 0 ? limits->seconds : INFINITY) / turns_each;
    if (!is_counted && campaign->turn_seconds > LONGEST_TURN_SECONDS) {
        campaign->turn_seconds = LONGEST_TURN_SECONDS;
    }
    campaign->inputs_run = shared_allocate(turn_count * sizeof(uint64_t));
}

static uint32_t count_seeds_wanted(const EngineCampaign *campaign) {
    double by_time = campaign->turn_seconds * INPUTS_READ_PER_SECOND;
    double by_count =
        campaign->count == UNLIMITED
            ? INFINITY
            : (double)campaign->count / (double)campaign->turns.end / RUNS_PER_INPUT_READ;
    return FEWEST_INPUTS + (uint32_t)fmin(fmin(by_time, by_count), UINT16_MAX);
}

/* So that the first few come from every topic. */
static int compare_by_hash(const void *left, const void *right) {
    uint64_t left_hash = text_hash(text_of(strrchr(((const Text *)left)->bytes, '/')));
    uint64_t right_hash = text_hash(text_of(strrchr(((const Text *)right)->bytes, '/')));
    return (left_hash > right_hash) - (left_hash < right_hash);
}

static bool keep_seeds(Arena *arena, Text folder, TextList seeds, Text *error) {
    bool kept = file_make_folders(arena, folder.bytes, error);
    for (uint32_t index = 0; kept && index < seeds.count; index++) {
        kept = input_keep(arena, folder, seeds.items[index], error);
    }
    return kept;
}

static bool seed_targets(EngineCampaign *campaign, Arena *arena, const CheckSettings *settings,
                         Text *error) {
    TextList programs = {0};
    if (!discover_programs(arena, text_format(arena, "%s/seeds", campaign->home.bytes), &programs,
                           error)) {
        return false;
    }
    qsort(programs.items, programs.count, sizeof(Text), compare_by_hash);
    for (uint32_t index = 0; index < campaign->targets.count; index++) {
        ChosenTarget *chosen = &campaign->targets.items[index];
        const Target *target = targets[chosen->target];
        TextList ours = make_seeds(arena, target, settings, programs, count_seeds_wanted(campaign));
        TextList given = make_seeds(arena, target, settings, campaign->given_seeds, UINT32_MAX);
        chosen->folder = text_format(arena, "%s/%s", campaign->corpus.bytes, target->name);
        chosen->dictionary = make_dictionary(arena, target, ours);
        if (!keep_seeds(arena, chosen->folder, ours, error) ||
            !keep_seeds(arena, chosen->folder, given, error)) {
            return false;
        }
    }
    return true;
}

bool engine_campaign_prepare(EngineCampaign *campaign, Arena *arena, const Campaign *limits,
                             Work *work, Text *error) {
    plan_turns(campaign, limits, work->worker_count);
    campaign->failed = ARENA_NEW(arena, FailedInputs);
    work->campaign = &campaign->turns;
    work->do_job = do_job;
    work->engine_campaign = campaign;
    if (work->files.count) {
        campaign->turns.end = 0;
        return true;
    }
    bool seeded = seed_targets(campaign, arena, &work->settings, error);
    campaign->deadline = limits->seconds > 0 ? monotonic_seconds() + limits->seconds : INFINITY;
    return seeded;
}
