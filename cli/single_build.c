#include "cli/single_build.h"

#include <stdio.h>

#include "cli/settings.h"
#include "compiler/support/escape.h"

bool single_build_open(const Invocation *invocation, Text path, SingleBuild *single) {
    *single = (SingleBuild){.input = {.path = path}};
    single->build =
        (Build){&single->compilation, &single->input, &single->settings, &single->breadcrumb};
    if (!read_compile_settings(invocation, &single->settings) ||
        !read_entry(invocation, &single->input)) {
        return false;
    }
    Text error;
    if (!input_load(invocation->arena, &single->input, &error)) {
        complain(EXIT_BAD_INPUT, "%s", error.bytes);
        return false;
    }
    return true;
}

static void show(Compilation *compilation, const Diagnostic *diagnostic) {
    Buffer rendered = {.arena = &compilation->arena};
    Buffer visible = {.arena = &compilation->arena};
    diagnostic_render(compilation, diagnostic, &rendered);
    buffer_append_visible(&visible, buffer_text(&rendered));
    fputs(buffer_text(&visible).bytes, stderr);
}

void single_build_warn(SingleBuild *single) {
    while (single->warnings_shown < single->compilation.warnings.count) {
        show(&single->compilation, &single->compilation.warnings.items[single->warnings_shown++]);
    }
}

int single_build_close(SingleBuild *single) {
    Compilation *compilation = &single->compilation;
    Diagnostic error = compilation->error;
    single_build_warn(single);
    if (error.kind == DIAGNOSTIC_INVARIANT) {
        error.message =
            text_format(&compilation->arena, "%.*s (stage: %s)", TEXT_ARGUMENTS(error.message),
                        stage_name(&compilation->arena, single->breadcrumb.stage).bytes);
    }
    if (error.kind != DIAGNOSTIC_NONE) {
        show(compilation, &error);
    }
    compilation_destroy(compilation);
    return error.kind == DIAGNOSTIC_NONE      ? EXIT_CLEAN
           : error.kind <= DIAGNOSTIC_REFUSAL ? EXIT_BAD_INPUT
                                              : EXIT_DIVERGENCE;
}
