#include "cli/console.h"
#include "cli/settings.h"
#include "compiler/support/json.h"
#include "oracle/external/command_line.h"
#include "oracle/lane_table.h"
#include "oracle/reduce/by_command.h"
#include "oracle/triage/divergence.h"
#include "oracle/workers/child.h"
#include "oracle/workers/interrupt.h"
#include "reports/text/markup.h"

typedef struct {
    const Invocation *invocation;
    CheckSettings settings;
    Input input;
    bool isolated;
    Console console;
    double started;
} Reducing;

static void show_progress(void *context, uint64_t tests, Text best) {
    Reducing *reducing = context;
    double seconds = monotonic_seconds() - reducing->started;
    if (console_wants_status(&reducing->console, seconds)) {
        Arena arena = {0};
        console_status(&reducing->console, seconds,
                       text_format(&arena, "%s after %s", as_count(&arena, best.length, "byte"),
                                   as_count(&arena, tests, "test")));
        arena_destroy(&arena);
    }
}

static void print_json(const Reducing *reducing, Text reduced, const Finding *finding) {
    json_t *result = finding ? finding_to_json(finding) : json_object();
    json_object_set_new(result, "program", json_from_text(reducing->input.path));
    json_object_set_new(result, "original", json_from_text(reducing->input.source));
    json_object_set_new(result, "reproducer", json_from_text(reduced));
    Buffer line = {.arena = reducing->invocation->arena};
    buffer_append_json(&line, result, JSON_COMPACT);
    stream_write(stdout, buffer_text(&line));
}

/* `finding` is NULL when a test decided. */
static int finish(Reducing *reducing, Text reduced, const Finding *finding) {
    const Invocation *invocation = reducing->invocation;
    Arena *arena = invocation->arena;
    console_write(&reducing->console, stderr,
                  text_format(arena, "%s from %s to %s in %.2f s\n",
                              interrupt_signal() ? "interrupted, having got" : "reduced",
                              as_count(arena, reducing->input.source.length, "byte"),
                              as_grouped(arena, reduced.length),
                              monotonic_seconds() - reducing->started));
    const char *path = option_value(invocation, "output", NULL);
    bool json = option_given(invocation, "json");
    if (json) {
        print_json(reducing, reduced, finding);
    }
    return path || !json ? write_result(invocation->arena, path, reduced) : EXIT_CLEAN;
}

static int reduce_with_test(Reducing *reducing, const char *command) {
    Arena *arena = reducing->invocation->arena;
    CommandReduction reduction = {.input = reducing->input,
                                  .timeout = reducing->settings.timeout,
                                  .progress = show_progress,
                                  .context = reducing};
    Text reduced;
    Text error;
    if (!command_line_parse(arena, text_of(command), &reduction.words, &error) ||
        !reduce_by_command(arena, &reduction, &reduced, &error)) {
        console_clear(&reducing->console);
        return interrupt_signal() ? finish(reducing, reducing->input.source, NULL)
                                  : complain(EXIT_BAD_INPUT, "--test: %s", error.bytes);
    }
    return finish(reducing, reduced, NULL);
}

/* Gives a finding, or a text that says why there is none. */
static json_t *shrink_divergence(void *context, Breadcrumb *breadcrumb) {
    const Reducing *reducing = context;
    Checker checker = {&reducing->settings, breadcrumb, reducing->isolated};
    Divergence divergence = {&checker,
                             reducing->invocation->arena,
                             {reducing->input},
                             default_trial(&reducing->settings)};
    interrupt_catch();
    divergence.judgement =
        checker_check(&checker, divergence.arena, &divergence.subject, &divergence.trial);
    Verdict verdict = divergence.judgement.verdict;
    if (!verdict_is_failure(verdict)) {
        return json_from_text(
            verdict == VERDICT_INVALID
                ? divergence.judgement.reference.message
                : text_format(divergence.arena,
                              "hakodiff: nothing to reduce: the verdict on %s is '%s'",
                              reducing->input.path.bytes, verdict_name(verdict)));
    }
    Compilation reduced = {0};
    divergence_blame(&divergence);
    divergence_shrink(&divergence, &reduced,
                      (ShrinkOptions){.keep_error = true, .interrupted = interrupt_signal});
    Finding finding = divergence_to_finding(&divergence, reducing->input.path, TEXT(""));
    return finding_to_json(&finding);
}

static int reduce_divergence(Reducing *reducing) {
    Arena *arena = reducing->invocation->arena;
    Outcome death = {0};
    json_t *reply = run_isolated(arena, shrink_divergence, reducing, &death);
    if (!reply && !interrupt_signal()) {
        reducing->isolated = true;
        reply = run_isolated(arena, shrink_divergence, reducing, &death);
    }
    /* A lane that was cut short says nothing, so neither does a verdict with no failure. */
    if (interrupt_signal() && !json_is_object(reply)) {
        json_decref(reply);
        return finish(reducing, reducing->input.source, NULL);
    }
    if (!reply) {
        return complain(EXIT_HARNESS_FAILED, "the reducer died: %s", death.message.bytes);
    }
    Finding finding;
    bool found = json_is_object(reply) && finding_from_json(arena, reply, &finding);
    Buffer explanation = {.arena = arena};
    buffer_append_indented(&explanation, json_text(reply), 0);
    json_decref(reply);
    if (found) {
        buffer_format(&explanation, "%s in %s\n", verdict_name(finding.verdict),
                      finding.stage.bytes);
        lane_table_render(&finding.expected, &finding.outcomes, &explanation);
    }
    console_write(&reducing->console, stderr, buffer_text(&explanation));
    return found ? finish(reducing, finding.reproducer, &finding) : EXIT_BAD_INPUT;
}

static int reduce(const Invocation *invocation) {
    Reducing reducing = {invocation, .input = {.path = invocation->operands.items[0]},
                         .started = monotonic_seconds()};
    if (!read_check_settings(invocation, &reducing.settings) ||
        !read_entry(invocation, &reducing.input)) {
        return EXIT_BAD_INPUT;
    }
    Text error;
    if (!input_load(invocation->arena, &reducing.input, &error)) {
        return complain(EXIT_BAD_INPUT, "%s", error.bytes);
    }
    interrupt_catch();
    const char *command = option_value(invocation, "test", NULL);
    return command ? reduce_with_test(&reducing, command) : reduce_divergence(&reducing);
}

static const OptionSpec reduce_options[] = {
    {"output", 'o', "FILE", "write the result here, and not to stdout"},
    {"test", 0, "COMMAND", "keep what COMMAND exits 0 on; {} is the candidate's path"},
    {0}};

const Command reduce_command = {
    .name = "reduce",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "shrink a program that diverges, or one that a test finds interesting",
    .examples = "hakodiff reduce big.hako -o small.hako\n"
                "hakodiff reduce big.hako --test './still-crashes.sh {}'\n",
    .options = {reduce_options, lane_options, entry_options, compile_options, json_options,
                unrecorded_options},
    .run = reduce,
};
