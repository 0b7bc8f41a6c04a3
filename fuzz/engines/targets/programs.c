/* The targets whose input gives a program: the generator's choices, or a program in one of the
 * formats that we read. Whatever is accepted goes through the lanes. */
#include "compiler/mir/legacy.h"
#include "compiler/syntax/grammar/lexer.h"
#include "fuzz/engines/targets/target.h"
#include "oracle/lanes/dump.h"

enum { LONGEST_CHOICES = 4096, LONGEST_SOURCE = 8192, SEED_CHOICES = 1024 };
/* MIR's reference is the VM, whose step is a whole pass of a loop. */
enum { ENDLESS_STEPS = 1000, ENDLESS_MIR_STEPS = 10 };

static const Outcome *failure_of(const Judgement *judgement) {
    return verdict_is_failure(judgement->verdict)
               ? judgement_outcome(judgement, judgement_culprit(judgement))
               : NULL;
}

/* The first byte takes the place of a campaign's index, which chooses the lanes. */
static uint64_t index_of(Text input) {
    return (uint8_t)input.bytes[0];
}

static TestCase generate(Worker *worker, Text input) {
    Choices choices = {.bytes = text_slice(input, 1, input.length)};
    return generate_test_case(&worker->generated, &choices, &(GeneratorOptions){0});
}

static const Outcome *run_choices(const Target *target, Worker *worker, Text input,
                                  Tally *counted) {
    (void)target;
    TestCase test_case = generate(worker, input);
    Divergence divergence = judge_test_case(worker, &test_case, index_of(input), counted);
    return failure_of(&divergence.judgement);
}

static bool investigate_choices(const Target *target, Worker *worker, Text input, Report *report) {
    (void)target;
    TestCase test_case = generate(worker, input);
    Divergence suspect = judge_test_case(worker, &test_case, index_of(input), &(Tally){0});
    bool fails = verdict_is_failure(suspect.judgement.verdict);
    if (fails) {
        investigate_test_case(worker, &test_case, &suspect, index_of(input), report);
    }
    return fails;
}

/* Any bytes will do, so the program only seeds them. */
static bool seed_choices(Build *build, Buffer *seed) {
    Random random = {text_hash(build->input->source)};
    while (seed->length < SEED_CHOICES) {
        buffer_append_byte(seed, (char)random_next(&random));
    }
    return true;
}

/* MIR that breaks a rule as it is written, or that the importer refuses, is just bad input. */
static bool is_bad_input(const Judgement *judgement) {
    const Outcome *first = &judgement->reference;
    return judgement->verdict == VERDICT_INVALID ||
           (stage_kind_named(first->stage) == STAGE_EXTERNAL && first->ending < ENDING_CRASH);
}

/* The reference goes first, alone: most mutants stop there, and an endless one is cut short. */
static Divergence judge_program(Worker *worker, const Input *input) {
    const CheckSettings *settings = &worker->work->settings;
    Subject subject = {.input = *input};
    Trial trial = {.budget = mutant_budget(worker->work), .timeout = settings->timeout};
    Divergence alone = worker_judge(worker, &subject, &trial);
    if (is_bad_input(&alone.judgement)) {
        alone.judgement.verdict = VERDICT_INVALID;
        return alone;
    }
    if (alone.judgement.verdict == VERDICT_INCONCLUSIVE) {
        trial.budget.steps = format_is_mir(input->format) ? ENDLESS_MIR_STEPS : ENDLESS_STEPS;
    }
    trial.lanes = settings->lanes | settings->sampled_lanes;
    trial.stressed = default_trial(settings).stressed | LANE_BIT(LANE_STRUCTURED_VM) |
                     LANE_BIT(LANE_NORMALIZED_VM_OPT);
    return worker_judge(worker, &subject, &trial);
}

const Outcome *run_in_lanes(Worker *worker, const Input *input, Tally *counted) {
    Divergence divergence = judge_program(worker, input);
    tally_program(counted, &worker->checker, &divergence.subject, &divergence.judgement);
    return failure_of(&divergence.judgement);
}

static const Outcome *run_program(const Target *target, Worker *worker, Text input,
                                  Tally *counted) {
    return run_in_lanes(worker, &(Input){.source = input, .format = target->format}, counted);
}

static bool investigate_program(const Target *target, Worker *worker, Text input, Report *report) {
    Divergence divergence =
        judge_program(worker, &(Input){.source = input, .format = target->format});
    bool fails = verdict_is_failure(divergence.judgement.verdict);
    if (fails) {
        divergence_blame(&divergence);
        worker_file_finding(worker, &divergence, report);
    }
    return fails;
}

static bool seed_source(Build *build, Buffer *seed) {
    buffer_append(seed, build->input->source);
    return build->input->format == FORMAT_HAKO;
}

static const Lane plain_lane = {.route = ROUTE_NORMALIZED};

static bool seed_program_json(Build *build, Buffer *seed) {
    return dump_form(build, DUMP_PROGRAM_JSON, &plain_lane, seed);
}

static bool seed_mir_json(Build *build, Buffer *seed) {
    return dump_form(build, DUMP_MIR_JSON, &plain_lane, seed);
}

/* Half are optimised, as only those hold types. */
static bool seed_mir_text(Build *build, Buffer *seed) {
    Lane lane = plain_lane;
    lane.passes = build->input->source.length % 2 ? ALL_PASSES : 0;
    return dump_form(build, DUMP_MIR, &lane, seed);
}

#define AS_WORD(name, text, ...) text " "
#define AS_KEYWORD(name, text) text " "
#define EDGE_NUMBERS "9223372036854775807 -9223372036854775808 4294967295 65536 1e308 -0.0 "

static void add_source_words(Buffer *words) {
    buffer_append_string(words, KEYWORDS(AS_KEYWORD) DOUBLE_MARKS(AS_WORD) EDGE_NUMBERS
                         "/* */ // \\n \\u00e9 é 箱 😀");
}

static void add_mir_words(Buffer *words) {
    buffer_append_string(words, MIR_LEGACY_OPCODES(AS_WORD) EDGE_NUMBERS);
}

static void add_json_words(Buffer *words) {
    buffer_append_string(words, "null true false [] {} \"\" \\u0000 \\ud83d " EDGE_NUMBERS);
}

const Target generator_target = {
    .name = "generator",
    .suffix = ".choices",
    .stage = STAGE_REFERENCE,
    .format = FORMAT_COUNT,
    .longest_input = LONGEST_CHOICES,
    .run = run_choices,
    .investigate = investigate_choices,
    .seed_from_program = seed_choices,
};

#define PROGRAM_TARGET(target_name, its_format, its_stage, longest, seed, words)                   \
    {                                                                                              \
        .name = (target_name), .stage = (its_stage), .format = (its_format),                       \
        .longest_input = (longest), .run = run_program, .investigate = investigate_program,        \
        .seed_from_program = (seed), .add_words = (words)                                          \
    }

const Target source_target = PROGRAM_TARGET("source", FORMAT_HAKO, STAGE_SYNTAX, LONGEST_SOURCE,
                                            seed_source, add_source_words);
const Target program_json_target =
    PROGRAM_TARGET("program-json", FORMAT_PROGRAM_JSON, STAGE_INTERCHANGE, 2 * LONGEST_SOURCE,
                   seed_program_json, add_json_words);
const Target mir_text_target = PROGRAM_TARGET("mir", FORMAT_MIR_TEXT, STAGE_INTERCHANGE,
                                              LONGEST_SOURCE, seed_mir_text, add_mir_words);
const Target mir_json_target = PROGRAM_TARGET("mir-json", FORMAT_MIR_JSON, STAGE_INTERCHANGE,
                                              2 * LONGEST_SOURCE, seed_mir_json, add_json_words);
