/* The objects that `history --json` and `show --json` print. */
#include "compiler/support/json.h"
#include "compiler/support/memory.h"
#include "reports/finding_report.h"
#include "reports/text/markup.h"

static void append_string(Buffer *out, Text text) {
    if (text_is_printable_ascii(text) && !text_contains(text, TEXT("\"")) &&
        !text_contains(text, TEXT("\\"))) {
        buffer_append_byte(out, '"');
        buffer_append(out, text);
        buffer_append_byte(out, '"');
    } else {
        buffer_append_json(out, json_from_text(text), 0);
        out->length--; /* its LF */
    }
}

/* Written directly: building a tree for each of 10,000 findings would double the command's time. */
void finding_summary_json(const FindingSummary *summary, const char *change, Buffer *out) {
    const Finding *finding = &summary->finding;
    const struct {
        const char *prefix;
        Text value;
        bool is_optional;
    } members[] = {
        {"{\"id\":", finding->id},
        {",\"change\":", text_of(change), true},
        {",\"status\":", text_of(finding_status_name(summary->status))},
        {",\"branch\":", summary->branch},
        {",\"verdict\":", text_of(verdict_name(finding->verdict))},
        {",\"stage\":", finding->stage},
        {",\"first_seen\":", summary->first_seen.time},
        {",\"first_commit\":", summary->first_seen.commit},
        {",\"last_seen\":", summary->last_seen.time},
        {",\"last_commit\":", summary->last_seen.commit},
        {",\"duplicate_of\":", summary->duplicate_of, true},
        {",\"reproducer\":", finding->reproducer},
    };
    for (size_t index = 0; index < COUNT_OF(members); index++) {
        if (members[index].value.length || !members[index].is_optional) {
            buffer_append_string(out, members[index].prefix);
            append_string(out, members[index].value);
        }
    }
    buffer_append_string(out, ",\"lanes\":[");
    for (uint32_t index = 0; index < finding->lanes.count; index++) {
        buffer_append_string(out, index ? "," : "");
        append_string(out, finding->lanes.items[index]);
    }
    buffer_format(out, "],\"hits\":%jd,\"dialect\":%s}\n", (intmax_t)summary->hits,
                  finding->is_dialect ? "true" : "false");
}

static json_t *moment_json(Moment moment) {
    return json_pack("{s:o, s:o, s:o}", "run", json_from_text(moment.run), "time",
                     json_from_text(moment.time), "commit", json_from_text(moment.commit));
}

json_t *finding_record_json(const FindingRecord *record) {
    Buffer summary = {0};
    finding_summary_json(&record->summary, "", &summary);
    json_t *json = json_loadb(summary.bytes, summary.length, JSON_ALLOW_NUL, NULL);
    buffer_destroy(&summary);
    json_object_update_missing_new(json, finding_to_json(&record->summary.finding));
    json_t *branches = json_array();
    for (uint32_t index = 0; index < record->branches.count; index++) {
        const BranchStatus *branch = &record->branches.items[index];
        json_array_append_new(branches,
                              json_pack("{s:o, s:s}", "branch", json_from_text(branch->branch),
                                        "status", finding_status_name(branch->status)));
    }
    json_t *timeline = json_array();
    for (uint32_t index = 0; index < record->periods.count; index++) {
        const Period *period = &record->periods.items[index];
        json_array_append_new(timeline, json_pack("{s:o, s:b, s:I, s:o, s:o}", "branch",
                                                  json_from_text(period->branch), "seen",
                                                  period->seen, "runs", (json_int_t)period->runs,
                                                  "first", moment_json(period->first), "last",
                                                  moment_json(period->last)));
    }
    json_t *notes = json_array();
    for (uint32_t index = 0; index < record->notes.count; index++) {
        const Note *note = &record->notes.items[index];
        json_array_append_new(notes, json_pack("{s:o, s:o}", "time", json_from_text(note->time),
                                               "text", json_from_text(note->text)));
    }
    json_object_set_new(json, "branches", branches);
    json_object_set_new(json, "timeline", timeline);
    json_object_set_new(json, "notes", notes);
    return json;
}
