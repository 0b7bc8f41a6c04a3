/* Runs the files in tests/mir, whose form docs/mir.md describes, and the checks on MIR that no text
 * can express. */
#include <glob.h>

#include "compiler/mir/edit.h"
#include "compiler/mir/optimise.h"
#include "compiler/mir/text.h"
#include "compiler/mir/verify.h"
#include "compiler/support/file.h"
#include "tests/unit/testing.h"

static bool find_directive(Text line, const char *directive, Text *argument) {
    for (size_t start = 0; start < line.length; start++) {
        if (text_starts_with(text_slice(line, start, line.length), text_of(directive))) {
            *argument = text_slice(line, start + strlen(directive), line.length);
            return true;
        }
    }
    return false;
}

static MirModule *transform(Compilation *compilation, Text test, Text path, Text bytes) {
    if (text_is(test, "verify")) {
        MirModule *module = mir_parse_text(compilation, path, bytes);
        return module && mir_verify(module) ? module : NULL;
    }
    MirModule *module = mir_read_text(compilation, path, bytes);
    for (MirPassId pass = 0; module && pass < mir_pass_count(); pass++) {
        if (text_is(test, mir_pass_name(pass))) {
            return mir_optimise(module, (MirPipeline){&pass, 1}, NULL) ? module : NULL;
        }
    }
    assert_true(!module || text_is(test, "read"));
    return module;
}

static void check_file(const char *path) {
    Compilation compilation = {0};
    Text bytes;
    Text line;
    Text argument = {0};
    assert_true(file_read(&compilation.arena, path, &bytes, &line));
    Text rest = bytes;
    assert_true(text_next_piece(&rest, '\n', &line) && find_directive(line, "; test: ", &argument));
    const MirModule *module = transform(&compilation, argument, text_of(path), bytes);
    Buffer printed = {.arena = &compilation.arena};
    if (module) {
        mir_print(module, &printed);
    }
    const Diagnostic *error = &compilation.error;
    bool expects_error = false;
    for (uint32_t number = 2; text_next_piece(&rest, '\n', &line); number++) {
        bool holds = true;
        if (find_directive(line, "; error: ", &argument)) {
            expects_error = true;
            holds = error->span.line == number &&
                    text_is(argument, error->kind == DIAGNOSTIC_INVARIANT ? error->rule : "input");
        } else if (find_directive(line, "; has: ", &argument)) {
            holds = text_contains(buffer_text(&printed), argument);
        } else if (find_directive(line, "; lacks: ", &argument)) {
            holds = !text_contains(buffer_text(&printed), argument);
        }
        if (!holds) {
            fail_msg("%s:%u does not hold of\n%s%.*s", path, number, buffer_text(&printed).bytes,
                     TEXT_ARGUMENTS(error->message));
        }
    }
    assert_int_equal(module == NULL, expects_error);
    compilation_destroy(&compilation);
}

TEST(each_file_meets_its_expectations) {
    glob_t files;
    assert_int_equal(glob(PROJECT_ROOT "/tests/mir/*.mir", 0, NULL, &files), 0);
    for (size_t index = 0; index < files.gl_pathc; index++) {
        check_file(files.gl_pathv[index]);
    }
    globfree(&files);
}

TEST(core_13_has_these_names) {
    const char *names[] = {"const",  "binop",     "compare", "branch",  "jump",
                           "phi",    "return",    "call",    "boxcall", "externcall",
                           "typeop", "safepoint", "barrier"};
    assert_int_equal(MIR_CORE_OPCODE_COUNT, 13);
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        assert_string_equal(mir_opcodes[index].name, names[index]);
    }
}

TEST(stale_caches_break_m5) {
    for (int breaks_successor = 0; breaks_successor < 2; breaks_successor++) {
        Compilation compilation = {0};
        MirModule *module = mir_read_text(
            &compilation, TEXT("cycle.mir"),
            TEXT("function main(0) {\nb0: safepoint\njump b1\nb1: safepoint\njump b1\n}\n"));
        assert_non_null(module);
        MirBlock *block = mir_block(module->functions.items[0], 1);
        *(breaks_successor ? block->successors : &VECTOR_LAST(&block->predecessors)) = 0;
        assert_false(mir_verify(module));
        assert_string_equal(compilation.error.rule, "M5");
        compilation_destroy(&compilation);
    }
}

TEST(two_edges_to_one_block_keep_their_own_args) {
    Compilation compilation = {0};
    MirModule *module =
        mir_parse_text(&compilation, TEXT("twice.mir"),
                       TEXT("function main(2) {\nb0: v0 = phi\nv1 = phi\n"
                            "branch v0, b1(v0), b1(v1)\nb1: v2 = phi\nreturn v2\n}\n"));
    assert_non_null(module);
    const MirFunction *function = module->functions.items[0];
    const MirValueId *parameters = mir_block(function, 0)->instructions.items;
    assert_int_equal(mir_edge_args_to(function, 0, 1, 0)->values.items[0], parameters[0]);
    assert_int_equal(mir_edge_args_to(function, 0, 1, 1)->values.items[0], parameters[1]);
    assert_null(mir_edge_args_to(function, 0, 1, 2));
    assert_null(mir_edge_args_to(function, 1, 0, 0));
    compilation_destroy(&compilation);
}

/* Lets the Branch bypass b1, whose value b2 returns. The number of blocks stays the same. */
static void bypass_the_definition(void *context, MirPassId pass, const MirModule *module,
                                  bool changed) {
    (void)pass;
    assert_false(changed);
    MirBuilder builder = {.module = context, .function = module->functions.items[0]};
    mir_set_edge(&builder, 1, (MirEdge){.target = 2});
}

TEST(an_edit_that_no_pass_reports_is_still_verified) {
    Compilation compilation = {0};
    MirModule *module = mir_read_text(&compilation, TEXT("diamond.mir"),
                                      TEXT("function main(0) {\n"
                                           "b0: safepoint\nv0 = const int 1\nbranch v0, b1, b1\n"
                                           "b1: v1 = const int 7\njump b2\n"
                                           "b2: return v1\n}\n"));
    assert_non_null(module);
    MirPipeline first_pass = {mir_default_pipeline().passes, 1};
    assert_true(mir_optimise(module, first_pass, NULL));
    assert_false(mir_optimise(
        module, first_pass, &(MirPassObserver){.after = bypass_the_definition, .context = module}));
    assert_string_equal(compilation.error.rule, "M2");
    compilation_destroy(&compilation);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_meets_its_expectations),
        cmocka_unit_test(core_13_has_these_names),
        cmocka_unit_test(stale_caches_break_m5),
        cmocka_unit_test(two_edges_to_one_block_keep_their_own_args),
        cmocka_unit_test(an_edit_that_no_pass_reports_is_still_verified),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
