#include "oracle/lanes/build.h"

#include "compiler/mir/json.h"
#include "compiler/mir/text.h"
#include "compiler/mir/verify.h"
#include "compiler/syntax/entry.h"
#include "compiler/syntax/parser.h"
#include "compiler/syntax/program_json.h"

static void enter(Build *build, StageKind stage) {
    build->breadcrumb->stage = (Stage){.kind = stage};
}

static Node *read_tree(Build *build) {
    Compilation *compilation = build->compilation;
    const Input *input = build->input;
    if (format_is_mir(input->format)) {
        report_error(compilation, DIAGNOSTIC_INPUT, (Span){0},
                     "%.*s is MIR: it has no syntax tree and no JoinIR",
                     TEXT_ARGUMENTS(input->path));
        return NULL;
    }
    Node *tree = input->format == FORMAT_HAKO
                     ? parse_program(compilation, input->path, input->source)
                     : program_json_read(compilation, input->path, input->source);
    if (tree && input->format == FORMAT_PROGRAM_JSON && input->arguments.length == 0) {
        tree_warn_of_fixture(compilation, tree);
    }
    if (!tree || input->arguments.length == 0) {
        return tree;
    }
    NodeList arguments = {0};
    return arguments_from_json(compilation, input->arguments, &arguments) &&
                   tree_call_entry(compilation, tree, input->entry, arguments)
               ? tree
               : NULL;
}

const Program *build_program(Build *build) {
    if (!build->program) {
        enter(build, build->input->format == FORMAT_HAKO ? STAGE_SYNTAX : STAGE_INTERCHANGE);
        Node *tree = read_tree(build);
        build->program = tree ? resolve_program(build->compilation, tree) : NULL;
    }
    return build->program;
}

const JoinModule *build_structured(Build *build) {
    if (!build->structured && build_program(build)) {
        enter(build, STAGE_STRUCTURED);
        JoinModule *module =
            join_lower(build->compilation, build->program, build->settings->use_shapes);
        if (module && join_verify(module)) {
            build->structured = module;
        } else if (module && build->rejected) {
            join_print(module, build->rejected);
        }
    }
    return build->structured;
}

const NormalModule *build_normalized(Build *build) {
    if (!build->normalized && build_structured(build)) {
        enter(build, STAGE_NORMALIZE);
        NormalModule *module = normalize(build->structured);
        if (module && normal_verify(module, build->structured)) {
            build->normalized = module;
        } else if (module && build->rejected) {
            normal_print(module, build->rejected);
        }
    }
    return build->normalized;
}

static MirModule *import_mir(Build *build) {
    Compilation *compilation = build->compilation;
    const Input *input = build->input;
    MirEntry entry = {.name = input->entry};
    bool has_entry = input->arguments.length > 0;
    /* What is wrong with the file as it was written is its writer's fault. */
    enter(build, STAGE_EXTERNAL);
    if (has_entry && input->format == FORMAT_MIR_TEXT) {
        report_error(compilation, DIAGNOSTIC_INPUT, (Span){0},
                     "MIR text takes no --entry or --args");
        return NULL;
    }
    if (has_entry && !arguments_from_json(compilation, input->arguments, &entry.arguments)) {
        return NULL;
    }
    MirModule *module =
        input->format == FORMAT_MIR_TEXT
            ? mir_read_text(compilation, input->path, input->source)
            : mir_json_read(compilation, input->path, input->source, has_entry ? &entry : NULL);
    if (module) {
        enter(build, STAGE_INTERCHANGE);
    }
    return module;
}

static MirModule *lower_to_mir(Build *build, Route route) {
    if (format_is_mir(build->input->format)) {
        return import_mir(build);
    }
    if (route == ROUTE_STRUCTURED ? !build_structured(build) : !build_normalized(build)) {
        return NULL;
    }
    enter(build, STAGE_TO_MIR);
    return route == ROUTE_STRUCTURED ? join_to_mir(build->structured)
                                     : normal_to_mir(build->normalized);
}

static void enter_pass(void *context, MirPassId pass) {
    Build *build = context;
    build->breadcrumb->stage = (Stage){STAGE_PASS, pass};
}

static void leave_pass(void *context, MirPassId pass, const MirModule *module, bool changed) {
    const Build *build = context;
    if (build->observer.after) {
        build->observer.after(build->observer.context, pass, module, changed);
    }
}

const MirModule *build_mir(Build *build, Route route, uint32_t passes) {
    MirPipeline pipeline = build->settings->pipeline;
    pipeline.count = passes < pipeline.count ? passes : pipeline.count;
    MirModule *module = build->routes[route].module;
    if (module && build->routes[route].passes == pipeline.count) {
        return module;
    }
    bool sound = true;
    if (!module || build->routes[route].passes > 0) {
        module = lower_to_mir(build, route);
        sound = module && mir_verify(module);
    }
    MirPassObserver observer = {enter_pass, leave_pass, build};
    if (!sound || (pipeline.count && !mir_optimise(module, pipeline, &observer))) {
        if (module && build->rejected) {
            mir_print(module, build->rejected);
        }
        module = NULL;
    }
    build->routes[route].module = module;
    build->routes[route].passes = pipeline.count;
    return module;
}
