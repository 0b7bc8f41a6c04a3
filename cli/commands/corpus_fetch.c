/* `corpus fetch`: downloads a manifest's pinned fixtures. */
#include <stdlib.h>

#include "cli/command.h"
#include "cli/console.h"
#include "compiler/support/json.h"
#include "compiler/support/limits.h"
#include "corpus/fetch/fetch.h"
#include "oracle/workers/breadcrumb.h"
#include "reports/text/markup.h"

enum { DEFAULT_JOBS = 8, MOST_JOBS = 64, DEFAULT_RETRIES = 3, MOST_RETRIES = 20 };

typedef struct {
    const Invocation *invocation;
    double started;
    uint32_t total;
    uint32_t settled;
    uint32_t counts[FIXTURE_STATE_COUNT];
    Console console;
} Tally;

static void print_json(Tally *tally, const Fixture *fixture, FixtureState state, Text cause) {
    static const char *const names[] = {"present", "cached", "downloaded", "wrong", "failed"};
    Buffer line = {.arena = tally->invocation->arena};
    buffer_append_json(&line,
                       json_pack("{s:o, s:s, s:o*}", "path", json_from_text(fixture->path), "state",
                                 names[state], "cause",
                                 cause.length ? json_from_text(cause) : NULL),
                       JSON_COMPACT);
    console_write(&tally->console, stdout, buffer_text(&line));
}

static void report_fixture(void *context, const Fixture *fixture, FixtureState state, Text cause) {
    Tally *tally = context;
    tally->counts[state]++;
    tally->settled++;
    if (option_given(tally->invocation, "json")) {
        print_json(tally, fixture, state, cause);
    }
    if (cause.length) {
        console_clear(&tally->console);
        complain(EXIT_BAD_INPUT, "%s: %.*s", fixture->path.bytes, TEXT_ARGUMENTS(cause));
    }
    double seconds = monotonic_seconds() - tally->started;
    if (console_wants_status(&tally->console, seconds)) {
        console_status(&tally->console, seconds,
                       text_format(tally->invocation->arena, "fetching: %u of %u", tally->settled,
                                   tally->total));
    }
}

/* NULL if there is no home for one. */
static const char *default_cache(Arena *arena) {
    const char *base = getenv("XDG_CACHE_HOME");
    if (base && base[0] == '/') {
        return text_format(arena, "%s/hakodiff/fixtures", base).bytes;
    }
    base = getenv("HOME");
    return base && base[0] ? text_format(arena, "%s/.cache/hakodiff/fixtures", base).bytes : NULL;
}

static const char *default_folder(Arena *arena, const char *manifest) {
    const char *name = basename(manifest);
    return text_format(arena, "fixtures/%.*s", (int)strcspn(name, "."), name).bytes;
}

static bool read_options(const Invocation *invocation, const Manifest *manifest,
                         FetchOptions *options) {
    Arena *arena = invocation->arena;
    const char *path = invocation->operands.items[0].bytes;
    const char *mirror = option_value(invocation, "mirror", NULL);
    options->url = mirror ? text_of(mirror) : manifest->url;
    options->folder = option_value(invocation, "into", default_folder(arena, path));
    options->cache = option_given(invocation, "no-cache")
                         ? NULL
                         : option_value(invocation, "cache", default_cache(arena));
    if (!text_starts_with(options->url, TEXT("https://")) &&
        !text_starts_with(options->url, TEXT("http://")) &&
        !(mirror && text_starts_with(options->url, TEXT("file://")))) {
        complain(EXIT_BAD_INPUT, "%s",
                 mirror ? "--mirror takes an https://, http:// or file:// URL"
                        : "the manifest needs a line '# url: https://...' or http://; for file://, "
                          "give --mirror");
        return false;
    }
    uint64_t jobs = DEFAULT_JOBS;
    uint64_t retries = DEFAULT_RETRIES;
    options->most_bytes = LIMIT_FILE_BYTES;
    bool valid = option_number(invocation, "jobs", 1, MOST_JOBS, &jobs) &&
                 option_number(invocation, "retries", 0, MOST_RETRIES, &retries) &&
                 option_number(invocation, "max-size", 1, LIMIT_FILE_BYTES, &options->most_bytes);
    options->jobs = (uint32_t)jobs;
    options->retries = (uint32_t)retries;
    return valid;
}

static int run_fetch(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    Manifest manifest;
    Text error;
    if (!manifest_read(arena, invocation->operands.items[0].bytes, &manifest, &error)) {
        return complain(EXIT_BAD_INPUT, "%s", error.bytes);
    }
    Tally tally = {invocation, monotonic_seconds(), manifest.fixtures.count};
    FetchOptions options = {.context = &tally, .report = report_fixture};
    if (!read_options(invocation, &manifest, &options)) {
        return EXIT_BAD_INPUT;
    }
    bool tried_all = fetch_fixtures(arena, &manifest, &options, &error);
    console_clear(&tally.console);
    if (!tried_all) {
        return complain(EXIT_HARNESS_FAILED, "%s", error.bytes);
    }
    const uint32_t *counts = tally.counts;
    if (!option_given(invocation, "json")) {
        printf("%s: %u downloaded, %u from the cache, %u already there, %u failed\n",
               as_line(arena, text_of(options.folder)), counts[FIXTURE_DOWNLOADED],
               counts[FIXTURE_CACHED], counts[FIXTURE_PRESENT],
               counts[FIXTURE_WRONG] + counts[FIXTURE_FAILED]);
    }
    if (counts[FIXTURE_FAILED]) {
        return EXIT_HARNESS_FAILED;
    }
    return counts[FIXTURE_WRONG] ? EXIT_BAD_INPUT : EXIT_CLEAN;
}

static const OptionSpec fetch_options[] = {
    {"into", 0, "DIR", "the target folder (default fixtures/NAME, after the manifest)"},
    {"mirror", 0, "URL", "fetch from here, and not from the manifest's url"},
    {"cache", 0, "DIR", "keep downloads here (default ~/.cache/hakodiff/fixtures)"},
    {"no-cache", 0, NULL, "neither read nor fill the cache"},
    {"jobs", 'j', "N", "transfers at once (default 8)"},
    {"retries", 0, "N", "further attempts after a broken transfer (default 3)"},
    {"max-size", 0, "BYTES", "the limit on one file (default and at most 64MiB)"},
    {0}};

const Command corpus_fetch_command = {
    .name = "corpus fetch",
    .operands = "MANIFEST",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "download the fixtures that a manifest pins",
    .examples = "hakodiff corpus fetch corpus/manifests/upstream.sha256\n"
                "hakodiff corpus fetch my.sha256 --into fixtures --mirror file:///srv/fixtures\n",
    .options = {fetch_options, json_options},
    .run = run_fetch,
};
