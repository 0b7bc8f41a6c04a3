#include "oracle/finding.h"

#include "compiler/support/json.h"

// clang-format off
#define TEXT_MEMBERS(X)                                                                            \
    X(id) X(signature) X(stage) X(program) X(suffix) X(original) X(reproducer) X(options)          \
    X(ir_before) X(ir_after) X(mir)
// clang-format on

json_t *finding_to_json(const Finding *finding) {
    json_t *json = json_object();
#define WRITE_MEMBER(name) json_object_set_new(json, #name, json_from_text(finding->name));
    TEXT_MEMBERS(WRITE_MEMBER)
    json_t *lanes = json_array();
    for (uint32_t index = 0; index < finding->lanes.count; index++) {
        json_array_append_new(lanes, json_from_text(finding->lanes.items[index]));
    }
    json_object_set_new(json, "verdict", json_string(verdict_name(finding->verdict)));
    json_object_set_new(json, "lanes", lanes);
    json_object_set_new(json, "expected", outcome_to_json(&finding->expected));
    json_object_set_new(json, "outcomes", outcomes_to_json(&finding->outcomes));
    json_object_set_new(json, "dialect", json_boolean(finding->is_dialect));
    return json;
}

bool finding_from_json(Arena *arena, const json_t *json, Finding *finding) {
    *finding = (Finding){.verdict = verdict_named(json_text(json_object_get(json, "verdict"))),
                         .is_dialect = json_is_true(json_object_get(json, "dialect"))};
#define READ_MEMBER(name) finding->name = json_member_text(arena, json, #name);
    TEXT_MEMBERS(READ_MEMBER)
    const json_t *lanes = json_object_get(json, "lanes");
    for (size_t index = 0; index < json_array_size(lanes); index++) {
        VECTOR_PUSH(arena, &finding->lanes,
                    text_copy(arena, json_text(json_array_get(lanes, index))));
    }
    return finding->id.length && finding->verdict < VERDICT_COUNT &&
           outcome_from_json(arena, json_object_get(json, "expected"), &finding->expected) &&
           outcomes_from_json(arena, json_object_get(json, "outcomes"), &finding->outcomes);
}
