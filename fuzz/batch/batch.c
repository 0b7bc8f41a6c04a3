#include "fuzz/batch/batch.h"

#include <assert.h>
#include <errno.h>

#include "compiler/support/id_map.h"
#include "fuzz/batch/worker.h"
#include "oracle/hakorune/modes.h"
#include "oracle/workers/interrupt.h"

static const double RECORD_EVERY_SECONDS = 2;

typedef struct {
    Batch *batch;
    Worker worker; /* each worker starts as a copy, so a restarted one knows the findings */
    Arena scratch; /* of one message or tick */
    IdMap seen;    /* from the hash of an id to its place in the batch's findings */
    FindingList stored;
    IdMap stored_expectations; /* from the hash of an id or a program's name to its place in
                                  `stored` */
    json_t **waiting;          /* the reports of files and replays that ended out of turn */
    uint64_t listed_jobs;
    uint64_t next_turn;
    double started;
    double recorded;
    bool store_failed;
    bool cancelled;
} Supervisor;

static bool can_record(const Supervisor *supervisor) {
    return supervisor->batch->store && !supervisor->store_failed;
}

static void check_store(Supervisor *supervisor, bool succeeded) {
    if (!succeeded) {
        Batch *batch = supervisor->batch;
        supervisor->store_failed = true;
        batch->failure = text_copy(batch->arena, text_of(batch->store_error->message));
    }
}

static SeenFinding *find_seen(const Supervisor *supervisor, Text id) {
    uint32_t place = id_map_get(&supervisor->seen, text_hash(id));
    if (place == NO_ID) {
        return NULL;
    }
    assert(supervisor->batch->findings.items);
    return &supervisor->batch->findings.items[place];
}

static void announce(Supervisor *supervisor, SeenFinding seen) {
    Batch *batch = supervisor->batch;
    id_map_set(batch->arena, &supervisor->seen, text_hash(seen.finding.id), batch->findings.count);
    VECTOR_PUSH(batch->arena, &batch->findings, seen);
    steering_learn(&supervisor->worker.steering, seen.finding.signature,
                   seen.finding.reproducer.length);
    if (batch->listener.finding_seen && !supervisor->store_failed) {
        batch->listener.finding_seen(batch->listener.context, &seen);
    }
}

/* Ties are broken by the text and then the job, so that no worker wins by being first. */
static bool is_better_reproducer(Text candidate, uint64_t job, const SeenFinding *seen) {
    Text best = seen->finding.reproducer;
    if (candidate.length != best.length) {
        return candidate.length < best.length;
    }
    int order = text_compare(candidate, best);
    return order ? order < 0 : job < seen->job;
}

static void take_finding(Supervisor *supervisor, const Report *report, const json_t *message) {
    Batch *batch = supervisor->batch;
    SeenFinding *seen = find_seen(supervisor, report->finding_id);
    if (!report->finding ||
        (seen && !is_better_reproducer(report->finding->reproducer, report->job, seen))) {
        if (seen) {
            seen->hits++;
            seen->unrecorded_hits++;
        }
        return;
    }
    Finding finding = *report_from_json(batch->arena, message).finding;
    FindingStatus status = STATUS_NEW;
    if (can_record(supervisor)) {
        check_store(supervisor, store_add_finding(batch->store, &finding, &status));
    }
    if (seen) {
        seen->finding = finding;
        seen->job = report->job;
        seen->hits++;
    } else {
        announce(supervisor, (SeenFinding){finding, status, .hits = 1, .job = report->job});
    }
}

static bool is_stored(const Supervisor *supervisor, Text id) {
    for (uint32_t low = 0, high = supervisor->stored.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order = text_compare(id, supervisor->stored.items[middle].id);
        if (order == 0) {
            return true;
        }
        *(order < 0 ? &high : &low) = middle + (order > 0);
    }
    return false;
}

static void record_fix(Supervisor *supervisor, Text id) {
    Batch *batch = supervisor->batch;
    FindingStatus status = STATUS_FIXED;
    if (can_record(supervisor) && is_stored(supervisor, id) && !find_seen(supervisor, id)) {
        check_store(supervisor, store_add_replay(batch->store, id, false, &status));
    }
}

static void take_replay(Supervisor *supervisor, const Report *report, const Finding *finding) {
    Batch *batch = supervisor->batch;
    if (!report->reproduces) {
        record_fix(supervisor, finding->id);
        return;
    }
    SeenFinding seen = {*finding, STATUS_KNOWN, .job = report->job};
    if (can_record(supervisor)) {
        /* One that is only in the baseline is new to this database. */
        check_store(supervisor,
                    is_stored(supervisor, finding->id)
                        ? store_add_replay(batch->store, finding->id, true, &seen.status)
                        : store_add_finding(batch->store, finding, &seen.status));
    }
    SeenFinding *earlier = find_seen(supervisor, finding->id);
    if (!earlier) {
        announce(supervisor, seen);
    } else if (is_better_reproducer(finding->reproducer, seen.job, earlier)) {
        earlier->finding = *finding;
        earlier->job = seen.job;
    }
}

/* A file that now agrees fixes the finding about its expectation, whichever of the two changed. */
static void take_agreement(Supervisor *supervisor, const Report *report) {
    uint32_t same_text =
        id_map_get(&supervisor->stored_expectations, text_hash(report->replayed_id));
    uint32_t same_name = id_map_get(&supervisor->stored_expectations, text_hash(report->name));
    if (same_text != NO_ID) {
        record_fix(supervisor, supervisor->stored.items[same_text].id);
    }
    if (same_name != NO_ID && same_name != same_text) {
        record_fix(supervisor, supervisor->stored.items[same_name].id);
    }
}

/* With `all`, passes over the turns of jobs that never ended. */
static void list_in_turn(Supervisor *supervisor, bool all) {
    const Batch *batch = supervisor->batch;
    for (; supervisor->next_turn < supervisor->listed_jobs; supervisor->next_turn++) {
        json_t *message = supervisor->waiting[supervisor->next_turn];
        if (!message && !all) {
            return;
        }
        if (message && batch->listener.job_done) {
            ArenaMark mark = arena_mark(&supervisor->scratch);
            Report report = report_from_json(&supervisor->scratch, message);
            JobKind kind = job_kind(batch->work, &report.job);
            batch->listener.job_done(batch->listener.context, kind, &report);
            arena_rewind(&supervisor->scratch, mark);
        }
        json_decref(message);
    }
}

static void receive(void *context, json_t *message) {
    Supervisor *supervisor = context;
    const Work *work = supervisor->batch->work;
    arena_reset(&supervisor->scratch);
    Report report = report_from_json(&supervisor->scratch, message);
    if (report.failure.length) {
        supervisor->batch->failure = text_copy(supervisor->batch->arena, report.failure);
        supervisor->cancelled = true;
        return;
    }
    uint64_t number = report.job;
    JobKind kind = job_kind(work, &number);
    if (report.finding_id.length) {
        take_finding(supervisor, &report, message);
    } else if (report.replayed_id.length && kind == JOB_REPLAY) {
        take_replay(supervisor, &report, &work->replays.items[number]);
    } else if (report.replayed_id.length) {
        take_agreement(supervisor, &report);
    }
    if (kind != JOB_GENERATED && !report.is_further && report.job >= supervisor->next_turn &&
        !supervisor->waiting[report.job]) {
        supervisor->waiting[report.job] = json_incref(message);
        list_in_turn(supervisor, false);
    }
}

static void abandon(void *context, uint64_t job, const Outcome *death) {
    Batch *batch = ((Supervisor *)context)->batch;
    const Work *work = batch->work;
    Text name = TEXT("its way out");
    if (job != NO_JOB) {
        JobKind kind = job_kind(work, &job);
        name = kind == JOB_FILE     ? work->files.items[job]
               : kind == JOB_REPLAY ? work->replays.items[job].id
                                    : campaign_program_name(batch->arena, work->campaign,
                                                            campaign_index(work->campaign, job));
    }
    batch->failure = text_format(batch->arena, "a worker could not get through %.*s: %.*s",
                                 TEXT_ARGUMENTS(name), TEXT_ARGUMENTS(death->message));
}

uint32_t count_findings(const Batch *batch) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < batch->findings.count; index++) {
        count += !batch->findings.items[index].finding.is_dialect;
    }
    return count;
}

bool a_compiler_refused_all(const Batch *batch) {
    const CheckSettings *settings = &batch->work->settings;
    LaneSet refused_some = 0;
    LaneSet accepted_some = 0;
    for (LaneSet lanes = settings->lanes; lanes; lanes &= lanes - 1) {
        uint32_t lane = first_lane(lanes);
        uint64_t refused = batch->tally.lane_refusals[lane];
        refused_some |= refused ? LANE_BIT(lane) : 0;
        accepted_some |= refused < batch->tally.lane_runs[lane] ? LANE_BIT(lane) : 0;
    }
    /* Upstream's modes are one compiler. */
    LaneSet upstream = hakorune_lanes(&settings->table);
    accepted_some |= accepted_some & upstream ? upstream : 0;
    return (refused_some & ~accepted_some) != 0;
}

RunTotals batch_totals(Arena *arena, const Batch *batch) {
    RunTotals totals = tally_totals(arena, &batch->tally);
    totals.seconds = batch->seconds;
    totals.cpu_seconds = batch->cpu_seconds;
    totals.next_index = batch->next_index;
    return totals;
}

static void record_progress(Supervisor *supervisor, bool finished) {
    Batch *batch = supervisor->batch;
    for (uint32_t index = 0; index < batch->findings.count && can_record(supervisor); index++) {
        SeenFinding *seen = &batch->findings.items[index];
        if (seen->unrecorded_hits) {
            check_store(supervisor,
                        store_add_hits(batch->store, seen->finding.id, seen->unrecorded_hits));
            seen->unrecorded_hits = 0;
        }
    }
    if (can_record(supervisor)) {
        arena_reset(&supervisor->scratch);
        RunTotals totals = batch_totals(&supervisor->scratch, batch);
        check_store(supervisor, store_update_run(batch->store, &totals, finished));
    }
    supervisor->recorded = batch->seconds;
}

static void tick(void *context, Pool *pool) {
    Supervisor *supervisor = context;
    Batch *batch = supervisor->batch;
    const Campaign *campaign = batch->work->campaign;
    batch->tally = (Tally){0};
    for (uint32_t worker = 0; worker < batch->work->worker_count; worker++) {
        tally_add(&batch->tally, pool_tally(pool, worker));
    }
    batch->seconds = monotonic_seconds() - supervisor->started;
    batch->cpu_seconds = pool_cpu_seconds(pool);
    uint64_t finished = pool_finished_below(pool);
    if (campaign && finished > supervisor->listed_jobs) {
        batch->next_index = campaign_index(campaign, finished - supervisor->listed_jobs - 1) + 1;
    }
    if (campaign && campaign->seconds > 0 && batch->seconds >= campaign->seconds) {
        pool_drain(pool);
    }
    if (batch->seconds - supervisor->recorded >= RECORD_EVERY_SECONDS) {
        record_progress(supervisor, false);
    }
    if (supervisor->store_failed || supervisor->cancelled ||
        (batch->listener.progress && !batch->listener.progress(batch->listener.context, batch))) {
        supervisor->cancelled = true;
        pool_cancel(pool);
    }
}

static bool wants_another_round(void *context) {
    const Batch *batch = ((Supervisor *)context)->batch;
    return !batch->listener.has_seen_enough(batch->listener.context, batch);
}

void work_add_replays(Arena *arena, Work *work, FindingList findings) {
    IdMap held = {0};
    for (uint32_t index = 0; index < work->replays.count; index++) {
        id_map_set(arena, &held, text_hash(work->replays.items[index].id), index);
    }
    for (uint32_t index = 0; index < findings.count; index++) {
        const Finding *finding = &findings.items[index];
        if (id_map_get(&held, text_hash(finding->id)) == NO_ID && can_replay(work, finding)) {
            VECTOR_PUSH(arena, &work->replays, *finding);
        }
    }
}

static void load_stored(Supervisor *supervisor) {
    Batch *batch = supervisor->batch;
    check_store(supervisor,
                store_load_reproducers(batch->store, batch->arena, &supervisor->stored));
    work_add_replays(batch->arena, batch->work, supervisor->stored);
    for (uint32_t index = 0; index < supervisor->stored.count; index++) {
        const Finding *finding = &supervisor->stored.items[index];
        if (stage_kind_named(finding->stage) == STAGE_EXPECTATION) {
            id_map_set(batch->arena, &supervisor->stored_expectations, text_hash(finding->id),
                       index);
            id_map_set(batch->arena, &supervisor->stored_expectations, text_hash(finding->program),
                       index);
        }
    }
}

void batch_run(Batch *batch) {
    Work *work = batch->work;
    Supervisor supervisor = {.batch = batch, .worker = {work}, .started = monotonic_seconds()};
    if (batch->store) {
        load_stored(&supervisor);
    }
    supervisor.listed_jobs = (uint64_t)work->files.count + work->replays.count;
    supervisor.waiting = ARENA_ARRAY(batch->arena, json_t *, supervisor.listed_jobs);
    uint64_t job_count =
        supervisor.listed_jobs + (work->campaign ? campaign_size(work->campaign) : 0);
    batch->next_index = work->campaign ? work->campaign->first : 0;
    if (job_count < work->worker_count) {
        work->worker_count = (uint32_t)job_count;
    }
    PoolPlan plan = {.worker_count = work->worker_count,
                     .job_count = job_count,
                     .tally_size = sizeof(Tally),
                     .worker_context = &supervisor.worker,
                     .work = work->do_job ? work->do_job : worker_do_job,
                     .context = &supervisor,
                     .receive = receive,
                     .abandon = abandon,
                     .tick = tick,
                     .wants_another_round =
                         batch->listener.has_seen_enough ? wants_another_round : NULL,
                     .first_round = supervisor.listed_jobs};
    interrupt_catch();
    if (!supervisor.store_failed && !pool_run(&plan)) {
        batch->failure = text_format(batch->arena, "cannot start a worker: %s", strerror(errno));
    }
    list_in_turn(&supervisor, true);
    record_progress(&supervisor, !supervisor.cancelled && !interrupt_signal());
    arena_destroy(&supervisor.scratch);
    arena_destroy(&supervisor.worker.steering.arena);
}
