/* What a fuzzing engine can be pointed at: the generator, or one of our parsers. */
#pragma once

#include "fuzz/batch/worker.h"

enum { LONGEST_TARGET_INPUT = 64 * 1024 };

/* Between the files of an input that holds several. */
#define PART_SEPARATOR "\n---\n"

typedef struct Target Target;

struct Target {
    const char *name;
    const char *suffix; /* of a reproducer, unless it is a program */
    StageKind stage;    /* blamed for a death outside any lane */
    Format format;      /* for a target whose input is a program; otherwise FORMAT_COUNT */
    uint32_t longest_input;

    /* Counts the input, and returns how it failed, or NULL. */
    const Outcome *(*run)(const Target *target, Worker *worker, Text input, Tally *counted);
    /* For inputs that go through the lanes: makes a finding as any campaign would. False if the
     * input does not fail. */
    bool (*investigate)(const Target *target, Worker *worker, Text input, Report *report);

    /* Either or both of these give seeds. */
    bool (*seed_from_program)(Build *build, Buffer *seed);
    const char *sample;
    /* Appends the words, with blanks between, that the dictionary needs beyond the seeds' own. */
    void (*add_words)(Buffer *words);
};

extern const Target generator_target, source_target, program_json_target, mir_text_target,
    mir_json_target, modules_target, uasm_target, patches_target, fixtures_target, baseline_target;

enum { TARGET_COUNT = 10 };
extern const Target *const targets[TARGET_COUNT];

/* NO_ID for an unknown name. */
uint32_t target_named(Text name);
/* Joined by commas. */
Text target_names(Arena *arena);

/* Runs one input under the watchdog, in a worker that has begun a job. */
const Outcome *target_run(const Target *target, Worker *worker, Text input, Tally *counted);

/* For the targets themselves. */

/* The budget of a mutated text, which often loops for ever. */
Budget mutant_budget(const Work *work);
/* Runs `input` in every lane. Returns how it failed, or NULL. */
const Outcome *run_in_lanes(Worker *worker, const Input *input, Tally *counted);
/* For an input that goes through no lane. */
void count_parsed_input(Tally *counted, Text input, bool accepted);
/* Takes what precedes the next PART_SEPARATOR off `rest`. The result is followed by a NUL. */
Text take_part(Arena *arena, Text *rest);
