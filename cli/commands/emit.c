#include "cli/commands/emit_uasm.h"
#include "cli/settings.h"
#include "cli/single_build.h"
#include "compiler/mir/text.h"
#include "oracle/lanes/dump.h"

#define AS_LISTED(name, text) text ", "
#define STAGE_LIST DUMP_FORMS(AS_LISTED) "or uasm"

static void print_after_pass(void *out, MirPassId pass, const MirModule *module, bool changed) {
    buffer_format(out, "\n; after %s%s\n", mir_pass_name(pass), changed ? "" : ": no change");
    if (changed) {
        mir_print(module, out);
    }
}

static bool dump_each_pass(Build *build, const Lane *lane, Buffer *out) {
    const MirModule *module = build_mir(build, lane->route, 0);
    if (!module) {
        return false;
    }
    buffer_append_string(out, "; before the first pass\n");
    mir_print(module, out);
    build->observer = (MirPassObserver){.after = print_after_pass, .context = out};
    return build_mir(build, lane->route, lane->passes) != NULL;
}

static bool dump_stage(const Invocation *invocation, Build *build, DumpForm form, const Lane *lane,
                       Buffer *out) {
    if (option_given(invocation, "each-pass")) {
        return dump_each_pass(build, lane, out);
    }
    if (!option_given(invocation, "json") || form != DUMP_SHAPES) {
        return dump_form(build, form, lane, out);
    }
    const JoinModule *structured = build_structured(build);
    if (structured) {
        join_print_shapes(structured, true, out);
    }
    return structured != NULL;
}

static int emit(const Invocation *invocation) {
    Text stage = text_of(option_value(invocation, "stage", ""));
    DumpForm form = dump_form_named(stage);
    if (form == DUMP_FORM_COUNT && !text_is(stage, "uasm")) {
        return complain(EXIT_BAD_INPUT, "--stage must be " STAGE_LIST "%s%s%s",
                        stage.length ? ", not '" : "", stage.bytes, stage.length ? "'" : "");
    }
    if (option_given(invocation, "each-pass") && form != DUMP_MIR) {
        return complain(EXIT_BAD_INPUT, "--each-pass goes with --stage mir");
    }
    const Lane *chosen = read_lane(invocation);
    SingleBuild single;
    if (!chosen || !single_build_open(invocation, invocation->operands.items[0], &single)) {
        return EXIT_BAD_INPUT;
    }
    const char *path = option_value(invocation, "output", NULL);
    Buffer out = {.arena = invocation->arena};
    int status = EXIT_CLEAN;
    if (form == DUMP_FORM_COUNT) {
        const MirModule *module = build_mir(&single.build, chosen->route, chosen->passes);
        status = module ? emit_uasm(invocation, module, path) : status;
        /* emit_uasm has reported its own failure. */
        single.compilation.error = module ? (Diagnostic){0} : single.compilation.error;
    } else if (dump_stage(invocation, &single.build, form, chosen, &out)) {
        status = write_result(invocation->arena, path, buffer_text(&out));
    }
    int build_status = single_build_close(&single);
    return status ? status : build_status;
}

static const OptionSpec emit_options[] = {
    {"stage", 0, "STAGE", STAGE_LIST},
    {"lane", 0, "LANE", "whose route and optimisation to use (default normalized-vm-opt)"},
    {"each-pass", 0, NULL, "print the MIR after each pass"},
    {"output", 'o', "FILE", "write here; uasm also writes its .patches.json beside it"},
    {0}};

const Command emit_command = {
    .name = "emit",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "print a program at one stage of its compilation",
    .examples = "hakodiff emit loop.hako --stage shapes\n"
                "hakodiff emit loop.hako --stage mir --lane structured-vm\n"
                "hakodiff emit loop.hako --stage uasm -o loop.uasm\n",
    .options = {emit_options, entry_options, compile_options, json_options},
    .run = emit,
};
