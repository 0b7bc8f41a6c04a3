/* Escaping, diffs, graph layout, and what the gate writes and reads. */
#include <stdlib.h>
#include <unistd.h>

#include "compiler/support/escape.h"
#include "compiler/support/file.h"
#include "compiler/support/random.h"
#include "reports/gate_report.h"
#include "reports/site/layout.h"
#include "reports/text/line_diff.h"
#include "reports/text/markup.h"
#include "tests/unit/sample_finding.h"
#include "tests/unit/testing.h"

static Arena arena;

TEST(markup_stays_text) {
    assert_string_equal(as_markup(&arena, TEXT("<a b=\"&\">\x1b\0\xff\xef\xbf\xbf\xef\xbc\x81")),
                        "&lt;a b=&quot;&amp;&quot;&gt;\\x1b\\x00\\xff\\uffff！");
    assert_string_equal(as_line(&arena, TEXT("a\nb\tc\r")), "a\\nb\\tc\\x0d");
    assert_string_equal(as_code_span(&arena, TEXT("`a``\n<b>")), "``` `a``\\n<b> ```");
    assert_string_equal(as_code_block(&arena, TEXT("````\nx"), 100), "`````\n````\nx\n`````\n\n");
    assert_string_equal(as_code_block(&arena, TEXT("aé"), 2),
                        "```\na\n```\n\nLeft out: 2 more bytes.\n\n");
    assert_string_equal(as_count(&arena, 1002003, "run"), "1,002,003 runs");
}

/* Each row as its two line numbers, with `=` between them if they are equal. */
static Text diff_shape(const char *left, const char *right) {
    DiffRowList rows = line_diff(&arena, text_of(left), text_of(right));
    Buffer shape = {.arena = &arena};
    for (uint32_t index = 0; index < rows.count; index++) {
        const DiffRow *row = &rows.items[index];
        buffer_format(&shape, "%u%c%u ", row->left.number, row->differs ? '/' : '=',
                      row->right.number);
    }
    return buffer_text(&shape);
}

TEST(a_diff_aligns_equal_lines) {
    assert_text_equal(diff_shape("a\nb\nc\nd\n", "x\nb\nd\ne\n"), "1/1 2=2 3/0 4=3 0/4 ");
    assert_text_equal(diff_shape("a\na\n", "a\n"), "1=1 2/0 ");
    assert_text_equal(diff_shape("a\n", "a"), "1/1 ");
    assert_text_equal(diff_shape("", "\n"), "0/1 ");
    assert_text_equal(diff_shape("", ""), "");
}

static bool overlaps(const LayoutBox *box, Point from, Point to) {
    return (from.x > box->corner.x || to.x > box->corner.x) &&
           (from.x < box->corner.x + box->width || to.x < box->corner.x + box->width) &&
           (from.y > box->corner.y || to.y > box->corner.y) &&
           (from.y < box->corner.y + box->height || to.y < box->corner.y + box->height);
}

static void assert_box_is_clear(const Layout *layout, const LayoutBox *box) {
    Point far = {box->corner.x + box->width, box->corner.y + box->height};
    assert_true(box->corner.x >= 0 && far.x <= layout->size.x && far.y <= layout->size.y);
    for (const LayoutBox *other = layout->boxes.items; other < box; other++) {
        assert_false(overlaps(other, box->corner, far));
    }
    for (uint32_t index = 0; index < layout->edges.count; index++) {
        const LayoutEdge *edge = &layout->edges.items[index];
        for (uint32_t at = 1; at < edge->route.count; at++) {
            assert_false(overlaps(box, edge->route.items[at - 1], edge->route.items[at]));
        }
    }
}

TEST(nothing_crosses_a_box_of_a_random_graph) {
    Random random = {1};
    for (int round = 0; round < 300; round++) {
        Layout layout = {0};
        uint32_t count = 1 + random_below(&random, 14);
        for (uint32_t box = 0; box < count; box++) {
            VECTOR_PUSH(&arena, &layout.boxes,
                        (LayoutBox){.width = 40 + random_below(&random, 300)});
            VECTOR_LAST(&layout.boxes).height = 20 + random_below(&random, 200);
            for (uint32_t arm = random_below(&random, 3); arm > 0; arm--) {
                VECTOR_PUSH(&arena, &layout.edges,
                            (LayoutEdge){box, random_below(&random, count), arm / 3.0});
            }
        }
        layout_arrange(&arena, &layout);
        for (uint32_t box = 0; box < count; box++) {
            assert_box_is_clear(&layout, &layout.boxes.items[box]);
        }
        for (uint32_t index = 0; index < layout.edges.count; index++) {
            const LayoutEdge *edge = &layout.edges.items[index];
            const LayoutBox *from = &layout.boxes.items[edge->from];
            assert_true(edge->route.items[0].y == from->corner.y + from->height);
            assert_true(VECTOR_LAST(&edge->route).y == layout.boxes.items[edge->to].corner.y);
        }
    }
}

static Text rendered(void (*render)(const GateReport *, Buffer *), const GateReport *report) {
    Buffer out = {.arena = &arena};
    render(report, &out);
    Text text = buffer_text(&out);
    assert_true(text_is_utf8(text) && strlen(text.bytes) == text.length);
    assert_null(strpbrk(text.bytes, "\x1b\x07\r"));
    return text;
}

TEST(the_gate_reports_each_kind_of_case) {
    GateReport report = {.reason = TEXT("1 new finding")};
    VECTOR_PUSH(&arena, &report.cases, (GateCase){TEXT("programs"), TEXT("a"), VERDICT_AGREE});
    VECTOR_PUSH(&arena, &report.cases,
                (GateCase){TEXT("reproducers"), TEXT("b"), VERDICT_WRONG, false, TEXT("bb")});
    VECTOR_PUSH(&arena, &report.cases,
                (GateCase){TEXT("programs"), TEXT("\"c\""), VERDICT_WRONG, true, TEXT("cc"),
                           AWKWARD_OUTPUT});
    VECTOR_PUSH(&arena, &report.findings, (GateFinding){sample_finding(&arena, "bb", "b"), true});
    VECTOR_PUSH(&arena, &report.findings, (GateFinding){sample_finding(&arena, "cc", "```")});
    VECTOR_PUSH(&arena, &report.stale_baseline_ids, TEXT("dd"));

    Text junit = rendered(gate_report_junit, &report);
    assert_text_contains(junit, "name=\"programs\" tests=\"2\" failures=\"1\" errors=\"0\"");
    assert_text_contains(junit, "<skipped type=\"wrong\" message=\"wrong: finding bb\">");
    assert_text_contains(junit, "name=\"&quot;c&quot;\"");
    assert_text_contains(junit, "]]&gt;&lt;/failure&gt;&amp;amp;");

    Text markdown = rendered(gate_report_markdown, &report);
    assert_text_contains(markdown, "## hakodiff gate: failed");
    assert_text_contains(markdown, "````\n```\n````\n");
    assert_text_contains(markdown, "- `bb`: `wrong in pass:fold`, in the baseline");
    assert_text_contains(markdown, "no longer reproduce\n\n- `dd`");
}

TEST(a_gate_that_checked_nothing_fails_in_junit_too) {
    Text junit = rendered(gate_report_junit, &(GateReport){.reason = TEXT("nothing to check")});
    assert_text_contains(junit, "tests=\"1\" failures=\"1\"");
    assert_text_contains(junit, ">nothing to check</failure>");
}

static bool read_baseline(Text content, FindingList *findings, Text *error) {
    char path[] = "/tmp/hakodiff-baseline-XXXXXX";
    close(mkstemp(path));
    bool read =
        file_write(&arena, path, content, error) && baseline_read(&arena, path, findings, error);
    unlink(path);
    return read;
}

TEST(a_baseline_is_sorted_and_reads_back) {
    const char *const sources[] = {"a\n\nb\n", "no final newline", "\n", ""};
    FindingList findings = {0};
    for (size_t index = 0; index < COUNT_OF(sources); index++) {
        const char *id = text_format(&arena, "%zu", COUNT_OF(sources) - index).bytes;
        VECTOR_PUSH(&arena, &findings, sample_finding(&arena, id, sources[index]));
        VECTOR_LAST(&findings).expected.output = AWKWARD_OUTPUT;
    }
    Buffer file = {.arena = &arena};
    buffer_append_string(&file, "\xEF\xBB\xBF");
    baseline_write(&findings, &file);
    FindingList again = {0};
    Text error;
    assert_true(read_baseline(buffer_text(&file), &again, &error));
    assert_int_equal(again.count, COUNT_OF(sources));
    for (uint32_t index = 0; index < again.count; index++) {
        assert_text_equal(again.items[index].reproducer, sources[again.count - 1 - index]);
        assert_true(text_equals(again.items[index].expected.output, AWKWARD_OUTPUT));
    }
}

TEST(a_bad_baseline_is_refused_with_its_cause) {
    const char *const cases[][2] = {
        {"{\n<<<<<<< HEAD", "line 2"},
        {"[]", "not a hakodiff baseline"},
        {"{\"hakodiff_baseline\": 2}", "newer hakodiff"},
        {"{\"hakodiff_baseline\": 1, \"findings\": [{}]}", "entry 1 is malformed"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Text error;
        assert_false(read_baseline(text_of(cases[index][0]), &(FindingList){0}, &error));
        assert_text_contains(error, cases[index][1]);
    }
}

TEST(the_sample_baseline_of_version_1_opens) {
    FindingList findings = {0};
    Text error;
    assert_true(
        baseline_read(&arena, PROJECT_ROOT "/tests/formats/baseline-v1.json", &findings, &error));
    assert_int_equal(findings.count, 1);
    assert_text_equal(findings.items[0].reproducer, "print(1 + 2)\n");
    assert_text_equal(findings.items[0].expected.output, "3\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markup_stays_text),
        cmocka_unit_test(a_diff_aligns_equal_lines),
        cmocka_unit_test(nothing_crosses_a_box_of_a_random_graph),
        cmocka_unit_test(the_gate_reports_each_kind_of_case),
        cmocka_unit_test(a_gate_that_checked_nothing_fails_in_junit_too),
        cmocka_unit_test(a_baseline_is_sorted_and_reads_back),
        cmocka_unit_test(a_bad_baseline_is_refused_with_its_cause),
        cmocka_unit_test(the_sample_baseline_of_version_1_opens),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_destroy(&arena);
    return failures;
}
