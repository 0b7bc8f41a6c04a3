/* The evaluator of Structured against the reference: on the corpus, and on every spelling of a scan
 * loop with inputs at the edges of what a scan may take. */
#include "oracle/evaluators/evaluate.h"

#include <glob.h>

#include "compiler/support/file.h"
#include "compiler/syntax/parser.h"
#include "oracle/reference/reference.h"
#include "tests/unit/testing.h"

enum { REFERENCE_STEPS = 300000, STEPS_FOR_EACH_OF_ITS = 100, MOST_BYTES = 1 << 26 };

static Compilation compilation;
static Runtime *runtime;

static RunRequest request_for(Output *output, uint64_t steps) {
    *output = (Output){.buffer = {.arena = &compilation.arena}, .limit = MOST_BYTES};
    return (RunRequest){{steps, MOST_BYTES, MOST_BYTES}, output};
}

static Text describe(RunResult result, Output *output) {
    bool failed = result.ending == RUN_ERROR;
    buffer_format(&output->buffer, "ending %d, %d at line %u", (int)result.ending,
                  failed ? (int)result.error : result.status, failed ? result.span.line : 0);
    return buffer_text(&output->buffer);
}

/* Returns the shapes of the program's loops and one more bit, or 0 if nothing could be compared. */
static uint32_t compare_with_reference(Text path, Text source) {
    Node *tree = parse_program(&compilation, path, source);
    const Program *program = tree ? resolve_program(&compilation, tree) : NULL;
    if (!program) {
        return 0;
    }
    Output output;
    RunRequest request = request_for(&output, REFERENCE_STEPS);
    RunResult reference = reference_run(runtime, &compilation, tree, &request);
    if (reference.ending != RUN_EXITED && reference.ending != RUN_ERROR) {
        return 0;
    }
    Text expected = describe(reference, &output);
    const JoinModule *module = join_lower(&compilation, program, true);
    assert_true(join_verify(module));
    request = request_for(&output, (uint64_t)REFERENCE_STEPS * STEPS_FOR_EACH_OF_ITS);
    Text actual = describe(structured_evaluate(runtime, module, &request), &output);
    if (!text_equals(actual, expected)) {
        fail_msg("%s\ngave\n%s\nand not\n%s", source.bytes, actual.bytes, expected.bytes);
    }
    return join_loop_census(module).shapes | 1U << SHAPE_COUNT;
}

TEST(agrees_on_the_corpus) {
    glob_t files;
    assert_int_equal(glob(PROJECT_ROOT "/corpus/programs/*/*.hako", 0, NULL, &files), 0);
    size_t compared = 0;
    for (size_t index = 0; index < files.gl_pathc; index++) {
        compilation_reset(&compilation);
        Text source = {0};
        Text error = {0};
        assert_true(file_read(&compilation.arena, files.gl_pathv[index], &source, &error));
        compared += compare_with_reference(text_of(files.gl_pathv[index]), source) != 0;
    }
    assert_true(compared > files.gl_pathc / 2);
    globfree(&files);
}

/* Each start is tried with each limit, unless the general loop might then run for ever. */
static const char scan_program[] =
    "function f(s, i, n) {\n"
    "    local text = '#'  local total = 1  local real = 0.5  local count = 0\n"
    "    local size = s.length()  local other = text.length()\n"
    "    loop(%s) {\n"
    "        local ch = %s\n"
    "        %s\n"
    "        %s\n"
    "    }\n"
    "    print([i, text, total, real, count])\n"
    "}\n"
    "local edges = [-2, -1, 0, 1, 2, 4, 5, 6, 9223372036854775807, -9223372036854775807 - 1]\n"
    "for a in 0..%d { for b in 0..%d { f('10é01', edges[a], edges[b]) } }\n"
    "f('11', 0, 2.0)\n";

static uint32_t compare_scans(const char *header, const char *step) {
    enum { SMALL_EDGES = 8, ALL_EDGES = 10 };
    static const char *const reads[] = {"s.substring(i, i + 1)", "s.charAt(i - 1)"};
    static const char *const bodies[] = {
        "if !(ch == '1' || 'é' == ch || ch == '0') { break }",
        "if ch != '1' && ch != '0' { break } count = count + 2",
        "if ch >= '0' && ch <= '1' { text = text + ch } else { break }",
        "local d = '0é1'.indexOf(ch) if d < 0 { break } total = total * 3 + d",
        "local d = '1'.indexOf(ch) if ch < '0' || ch > '9' { break } real = real * 2.0 + d",
        "if ch < '0' || ch > '9' { break } if '01'.indexOf(ch) < 0 { break }",
        "if ch < '1' || ch > '9' { break } if '01'.indexOf(ch) < 0 { break }",
        "if '01'.indexOf(ch) >= 0 { text += ch  count -= 1 } else { break }",
        "local on = 0 if ch == '1' { on = 2 } else if ch == '0' { on = 2 } if on == 0 { break }",
        "local on = true if ch == '1' { on = false } if ch == 'é' { on = false } if on { break }",
    };
    uint32_t shapes = 0;
    for (size_t index = 0; index < COUNT_OF(reads) * COUNT_OF(bodies); index++) {
        const char *body = bodies[index / COUNT_OF(reads)];
        int edges = strstr(body, "'1'") || strstr(body, "'0'") ? ALL_EDGES : SMALL_EDGES;
        compilation_reset(&compilation);
        Text source = text_format(&compilation.arena, scan_program, header,
                                  reads[index % COUNT_OF(reads)], body, step, edges, edges);
        uint32_t found = compare_with_reference(TEXT(""), source);
        assert_int_not_equal(found, 0);
        shapes |= found;
    }
    return shapes;
}

TEST(scans_agree_with_their_loops_at_every_edge) {
    static const char *const forward[] = {
        "i < n",        "i <= n",   "n > i",     "i < s.length()", "i <= s.size() - 1",
        "i <= s.len()", "i < size", "i <= size", "i < other"};
    static const char *const backward[] = {"i > n", "i >= n", "n <= i", "i > 0", "i >= 0"};
    for (size_t index = 0; index < COUNT_OF(forward); index++) {
        assert_int_equal(compare_scans(forward[index], "i = i + 1"), (2 << SHAPE_COUNT) - 1);
    }
    assert_true(compare_scans("i < n && s.charAt(i) == '1'", "i += 1") & 1 << SHAPE_ATOI);
    for (size_t index = 0; index < COUNT_OF(backward); index++) {
        assert_true(compare_scans(backward[index], "i -= 1") & 1 << SHAPE_TRIM);
    }
}

TEST(stops_when_its_steps_are_spent) {
    compilation_reset(&compilation);
    Node *tree = parse_program(&compilation, TEXT(""), TEXT("loop { }"));
    const JoinModule *module = join_lower(&compilation, resolve_program(&compilation, tree), true);
    Output output;
    RunRequest request = request_for(&output, REFERENCE_STEPS);
    assert_int_equal(structured_evaluate(runtime, module, &request).ending, RUN_OUT_OF_STEPS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_on_the_corpus),
        cmocka_unit_test(scans_agree_with_their_loops_at_every_edge),
        cmocka_unit_test(stops_when_its_steps_are_spent),
    };
    runtime = runtime_create();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    runtime_destroy(runtime);
    compilation_destroy(&compilation);
    return failures;
}
