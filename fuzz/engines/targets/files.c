/* The targets whose readers take a path. Each input is written to a folder of its own. */
#include <stdio.h>
#include <stdlib.h>

#include "compiler/support/memory.h"
#include "corpus/fetch/manifest.h"
#include "fuzz/engines/targets/target.h"
#include "oracle/external/scratch.h"
#include "reports/gate_report.h"

/* A target has no way to say that its surroundings have failed. */
static void require(bool succeeded, const Text *error) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", error->bytes);
        _Exit(EXIT_FAILURE);
    }
}

/* Writes a part of `input` under each name, and gives the path of the first. */
static Text write_parts(Arena *arena, Scratch *scratch, Text input, const char *const *names,
                        size_t count) {
    Text error;
    Text first = {0};
    require(scratch_open(arena, scratch, &error), &error);
    for (size_t index = 0; index < count; index++) {
        Text part = index + 1 < count ? take_part(arena, &input) : input;
        Text path;
        require(scratch_write(arena, scratch, names[index], part, &path, &error), &error);
        first = index ? first : path;
    }
    return first;
}

/* Whether every path that the text could spell stays inside its folder. */
static bool stays_in_folder(Text input) {
    for (size_t at = 0; at < input.length; at++) {
        char before = (char)(at ? input.bytes[at - 1] : ' ');
        char byte = input.bytes[at];
        if (byte == '\\' || (byte == '.' && before == '.') ||
            (byte == '/' && (before < 'a' || before > 'z'))) {
            return false;
        }
    }
    return true;
}

static const Outcome *run_modules(const Target *target, Worker *worker, Text input,
                                  Tally *counted) {
    (void)target;
    static const char *const names[] = {"main.hako", "hako.toml", "member.toml", "a.hako",
                                        "b.hako"};
    if (!stays_in_folder(input)) {
        count_parsed_input(counted, input, false);
        return NULL;
    }
    Scratch scratch;
    Input program = {.path = write_parts(&worker->arena, &scratch, input, names, COUNT_OF(names)),
                     .source = take_part(&worker->arena, &input)};
    const Outcome *failure = run_in_lanes(worker, &program, counted);
    scratch_close(&scratch);
    return failure;
}

static bool read_fixtures(Arena *arena, const char *path) {
    Manifest manifest;
    Text error;
    return manifest_read(arena, path, &manifest, &error);
}

static bool read_baseline(Arena *arena, const char *path) {
    FindingList findings = {0};
    Text error;
    bool accepted = baseline_read(arena, path, &findings, &error);
    if (accepted) {
        baseline_write(&findings, &(Buffer){.arena = arena});
    }
    return accepted;
}

static const Outcome *run_reader(const Target *target, Worker *worker, Text input, Tally *counted) {
    Scratch scratch;
    Text path = write_parts(&worker->arena, &scratch, input, &target->name, 1);
    bool accepted =
        (target == &baseline_target ? read_baseline : read_fixtures)(&worker->arena, path.bytes);
    scratch_close(&scratch);
    count_parsed_input(counted, input, accepted);
    return NULL;
}

static void add_toml_words(Buffer *words) {
    buffer_append_string(words, "[[ ]] \"\"\" ''' = true 1979-05-27T07:32:00Z 0x1F inf main.hako");
}

static void add_outcome_words(Buffer *words) {
#define AS_WORD(name, text) "\"" text "\" "
    buffer_append_string(words, ENDINGS(AS_WORD) VERDICTS(AS_WORD) ERROR_KINDS(AS_WORD));
    buffer_append_string(words, "\"stdout_hex\" \"outcomes\" \\u0000 null");
}

const Target modules_target = {
    .name = "modules",
    .suffix = ".modules",
    .stage = STAGE_SYNTAX,
    .format = FORMAT_COUNT,
    .longest_input = 4096,
    .run = run_modules,
    .sample = "using first as One\nusing tools.second\nusing \"package\" as Two\nusing alias\n"
              "using root.a\nusing \"b.hako\"\nprint(One.get() + Two.get())" PART_SEPARATOR
              "[using.aliases]\nalias = \"first\"\n[modules]\nfirst = \"a.hako\"\n"
              "[modules.workspace]\nmembers = [\"member.toml\"]\n"
              "[using.package]\npath = \".\"\nmain = \"b.hako\"\n"
              "[module_roots]\nroot = \".\"" PART_SEPARATOR
              "[module]\nname = \"tools\"\n[exports]\nsecond = \"b.hako\"" PART_SEPARATOR
              "static box A { get() { return 1 } }" PART_SEPARATOR
              "using first\nstatic box B { get() { return A.get() } }\n",
    .add_words = add_toml_words,
};

const Target fixtures_target = {
    .name = "fixtures",
    .suffix = ".manifest",
    .stage = STAGE_INTERCHANGE,
    .format = FORMAT_COUNT,
    .longest_input = 1024,
    .run = run_reader,
    .sample = "# url: https://example.org/fixtures\n"
              "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef  a/b.hako\r\n"
              "0123456789ABCDEF0123456789ABCDEF0123456789ABCDEF0123456789ABCDEF *./hako.toml\n",
};

const Target baseline_target = {
    .name = "baseline",
    .suffix = ".json",
    .stage = STAGE_INTERCHANGE,
    .format = FORMAT_COUNT,
    .longest_input = 4096,
    .run = run_reader,
    .sample = "{\"hakodiff_baseline\": 1, \"findings\": [{\"id\": \"0123456789ab\",\n"
              "\"signature\": \"1|wrong|vm||\", \"verdict\": \"wrong\", \"stage\": \"vm\",\n"
              "\"lanes\": [\"structured-vm\"], \"suffix\": \".hako\", \"options\": \"\",\n"
              "\"dialect\": false, \"reproducer\": [\"print(1 / 0)\", \"\"],\n"
              "\"expected\": {\"lane\": \"ref\", \"verdict\": \"agree\", \"ending\": \"error\",\n"
              "\"status\": 1, \"error\": \"div-zero\", \"line\": 1, \"stdout\": \"\"}}]}\n",
    .add_words = add_outcome_words,
};
