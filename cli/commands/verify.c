#include "cli/settings.h"
#include "cli/single_build.h"
#include "compiler/support/json.h"
#include "oracle/lane_table.h"

static void print_result(const Invocation *invocation, Text path, const Diagnostic *error) {
    const char *verdict = error->kind == DIAGNOSTIC_NONE        ? "ok"
                          : error->kind == DIAGNOSTIC_INVARIANT ? "invariant"
                                                                : "invalid";
    Buffer line = {.arena = invocation->arena};
    if (option_given(invocation, "json")) {
        buffer_append_json(&line,
                           json_pack("{s:o, s:s, s:s?, s:o}", "program", json_from_text(path),
                                     "verdict", verdict, "rule", error->rule, "message",
                                     json_from_text(error->message)),
                           JSON_COMPACT);
    } else {
        buffer_append_indented(&line,
                               text_format(invocation->arena, "%s: %s%s%s", path.bytes, verdict,
                                           error->rule ? " " : "", error->rule ? error->rule : ""),
                               0);
    }
    write_result(invocation->arena, NULL, buffer_text(&line));
    stdout_flush();
}

static int verify_file(const Invocation *invocation, Text path) {
    SingleBuild single;
    if (!single_build_open(invocation, path, &single)) {
        return EXIT_BAD_INPUT;
    }
    if (build_mir(&single.build, ROUTE_NORMALIZED, ALL_PASSES) &&
        !format_is_mir(single.input.format)) {
        build_mir(&single.build, ROUTE_STRUCTURED, ALL_PASSES);
    }
    print_result(invocation, path, &single.compilation.error);
    return single_build_close(&single);
}

static int verify(const Invocation *invocation) {
    TextList files = {0};
    if (!discover_operands(invocation, invocation->operands, &files)) {
        return EXIT_BAD_INPUT;
    }
    int status = EXIT_CLEAN;
    for (uint32_t index = 0; index < files.count; index++) {
        ArenaMark mark = arena_mark(invocation->arena);
        status = graver_status(status, verify_file(invocation, files.items[index]));
        arena_rewind(invocation->arena, mark);
    }
    return status;
}

const Command verify_command = {
    .name = "verify",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = NO_ID,
    .summary = "check the invariants of each IR, running nothing",
    .examples = "hakodiff verify program.hako\nhakodiff verify theirs.mir.json\n",
    .options = {compile_options, json_options, unrecorded_options},
    .run = verify,
};
