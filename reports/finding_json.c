/* The objects that `history --json` and `show --json` print. */
#include "compiler/support/json.h"
#include "reports/finding_report.h"

/* Keys are literals, so Jansson need not check them. */
static void set_member(json_t *object, const char *key, json_t *value) {
    json_object_set_new_nocheck(object, key, value);
}

static void set_text(json_t *object, const char *key, Text text) {
    set_member(object, key, json_from_text(text));
}

json_t *finding_summary_json(const FindingSummary *summary) {
    const Finding *finding = &summary->finding;
    json_t *lanes = json_array();
    for (uint32_t index = 0; index < finding->lanes.count; index++) {
        json_array_append_new(lanes, json_from_text(finding->lanes.items[index]));
    }
    json_t *json = json_object();
    set_text(json, "id", finding->id);
    set_member(json, "status", json_string(finding_status_name(summary->status)));
    set_text(json, "branch", summary->branch);
    set_member(json, "verdict", json_string(verdict_name(finding->verdict)));
    set_member(json, "lanes", lanes);
    set_text(json, "stage", finding->stage);
    set_member(json, "hits", json_integer((json_int_t)summary->hits));
    set_text(json, "first_seen", summary->first_seen.time);
    set_text(json, "first_commit", summary->first_seen.commit);
    set_text(json, "last_seen", summary->last_seen.time);
    set_text(json, "last_commit", summary->last_seen.commit);
    if (summary->duplicate_of.length) {
        set_text(json, "duplicate_of", summary->duplicate_of);
    }
    if (finding->is_dialect) {
        set_member(json, "dialect", json_true());
    }
    set_text(json, "reproducer", finding->reproducer);
    return json;
}

static json_t *moment_json(Moment moment) {
    return json_pack("{s:o, s:o, s:o}", "run", json_from_text(moment.run), "time",
                     json_from_text(moment.time), "commit", json_from_text(moment.commit));
}

json_t *finding_record_json(const FindingRecord *record) {
    json_t *json = finding_summary_json(&record->summary);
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
    set_member(json, "branches", branches);
    set_member(json, "timeline", timeline);
    set_member(json, "notes", notes);
    return json;
}
