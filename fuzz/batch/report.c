#include "fuzz/batch/report.h"

#include "compiler/support/json.h"

#define TEXT_MEMBERS(X) X(name) X(error) X(warnings) X(failure) X(finding_id) X(replayed_id)

json_t *report_to_json(const Report *report) {
    json_t *json = json_pack("{s:I, s:i, s:b, s:b}", "job", (json_int_t)report->job, "verdict",
                             report->verdict, "reproduces", report->reproduces, "is_further",
                             report->is_further);
#define WRITE_MEMBER(name)                                                                         \
    if (report->name.length) {                                                                     \
        json_object_set_new(json, #name, json_from_text(report->name));                            \
    }
    TEXT_MEMBERS(WRITE_MEMBER)
    if (report->outcomes.count) {
        json_object_set_new(json, "expected", outcome_to_json(&report->expected));
        json_object_set_new(json, "outcomes", outcomes_to_json(&report->outcomes));
    }
    if (report->finding) {
        json_object_set_new(json, "finding", finding_to_json(report->finding));
    }
    return json;
}

Report report_from_json(Arena *arena, const json_t *json) {
    Report report = {.job = (uint64_t)json_integer_value(json_object_get(json, "job")),
                     .verdict = (Verdict)json_integer_value(json_object_get(json, "verdict")),
                     .reproduces = json_is_true(json_object_get(json, "reproduces")),
                     .is_further = json_is_true(json_object_get(json, "is_further"))};
#define READ_MEMBER(name) report.name = json_member_text(arena, json, #name);
    TEXT_MEMBERS(READ_MEMBER)
    if (outcomes_from_json(arena, json_object_get(json, "outcomes"), &report.outcomes) &&
        report.outcomes.count) {
        outcome_from_json(arena, json_object_get(json, "expected"), &report.expected);
    }
    Finding finding;
    if (json_object_get(json, "finding") &&
        finding_from_json(arena, json_object_get(json, "finding"), &finding)) {
        report.finding = arena_copy(arena, &finding, sizeof finding);
    }
    return report;
}
