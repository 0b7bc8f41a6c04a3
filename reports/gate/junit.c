/* JUnit XML, within Jenkins's junit-10.xsd, which other CI systems read too: a suite for each group
 * of cases. A divergence that does not fail the gate is shown as skipped. */
#include "reports/gate_report.h"
#include "reports/text/markup.h"

typedef struct {
    Text name;
    uint32_t tests;
    uint32_t failures;
    uint32_t skipped;
    Buffer cases;
} Suite;

typedef VECTOR(Suite) SuiteList;

static Suite *suite_named(Arena *arena, SuiteList *suites, Text name) {
    for (uint32_t index = 0; index < suites->count; index++) {
        if (text_equals(suites->items[index].name, name)) {
            return &suites->items[index];
        }
    }
    VECTOR_PUSH(arena, suites, (Suite){.name = name, .cases = {.arena = arena}});
    return &VECTOR_LAST(suites);
}

static void add_case(Arena *arena, Suite *suite, const GateCase *item) {
    suite->tests++;
    buffer_format(&suite->cases, "    <testcase classname=\"hakodiff.%s\" name=\"%s\"",
                  as_markup(arena, item->group), as_markup(arena, item->name));
    if (!item->fails && item->verdict == VERDICT_AGREE) {
        buffer_append_string(&suite->cases, "/>\n");
        return;
    }
    (*(item->fails ? &suite->failures : &suite->skipped))++;
    const char *element = item->fails ? "failure" : "skipped";
    const char *verdict = verdict_name(item->verdict);
    buffer_format(&suite->cases,
                  ">\n      <%s type=\"%s\" message=\"%s%s%s\">%s</%s>\n    </testcase>\n", element,
                  verdict, verdict, item->finding_id.length ? ": finding " : "",
                  as_markup(arena, item->finding_id), as_markup(arena, item->detail), element);
}

void gate_report_junit(const GateReport *report, Buffer *out) {
    Arena arena = {0};
    SuiteList suites = {0};
    uint32_t tests = report->cases.count;
    uint32_t failures = 0;
    for (uint32_t index = 0; index < report->cases.count; index++) {
        const GateCase *item = &report->cases.items[index];
        add_case(&arena, suite_named(&arena, &suites, item->group), item);
        failures += item->fails;
    }
    if (!report->passed && !failures) {
        /* It checked nothing, say. A CI system must still see a failure. */
        GateCase decision = {TEXT("gate"), TEXT("decision"), VERDICT_INCONCLUSIVE, true,
                             .detail = report->reason};
        add_case(&arena, suite_named(&arena, &suites, decision.group), &decision);
        tests++;
        failures++;
    }
    buffer_format(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"hakodiff gate\" "
                  "tests=\"%u\" failures=\"%u\" errors=\"0\" time=\"%.3f\">\n",
                  tests, failures, report->totals.seconds);
    for (uint32_t index = 0; index < suites.count; index++) {
        Suite *suite = &suites.items[index];
        buffer_format(out,
                      "  <testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"0\" "
                      "skipped=\"%u\">\n%s  </testsuite>\n",
                      as_markup(&arena, suite->name), suite->tests, suite->failures, suite->skipped,
                      buffer_text(&suite->cases).bytes);
    }
    buffer_append_string(out, "</testsuites>\n");
    arena_destroy(&arena);
}
