#include "oracle/outcome.h"

#include <stdlib.h>

#include "compiler/support/escape.h"
#include "compiler/support/json.h"

#define AS_NAME(name, text) text,

const char *ending_name(Ending ending) {
    static const char *const names[] = {ENDINGS(AS_NAME)};
    return names[ending];
}

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {VERDICTS(AS_NAME)};
    return names[verdict];
}

Verdict verdict_named(Text name) {
    Verdict verdict = 0;
    while (verdict < VERDICT_COUNT && !text_is(name, verdict_name(verdict))) {
        verdict++;
    }
    return verdict;
}

Text outcome_summary(Arena *arena, const Outcome *outcome) {
    Buffer summary = {.arena = arena};
    switch (outcome->ending) {
    case ENDING_EXIT:
        buffer_format(&summary, "exit %d", outcome->status);
        break;
    case ENDING_ERROR:
        buffer_format(&summary, "%s error",
                      outcome->error ? error_kind_name(outcome->error) : "run-time");
        break;
    case ENDING_INVARIANT:
        buffer_format(&summary, "broke %.*s", TEXT_ARGUMENTS(outcome->code));
        break;
    default:
        for (const char *at = ending_name(outcome->ending); *at; at++) {
            buffer_append_byte(&summary, (char)(*at == '-' ? ' ' : *at));
        }
    }
    if (outcome->line) {
        buffer_format(&summary, " at line %u", outcome->line);
    }
    if (outcome->stage.length && outcome->ending != ENDING_COMPILE_ERROR) {
        buffer_format(&summary, " in %.*s", TEXT_ARGUMENTS(outcome->stage));
    }
    return buffer_text(&summary);
}

uint32_t first_differing_line(Text left, Text right, Text *left_line, Text *right_line) {
    if (text_equals(left, right)) {
        return 0;
    }
    for (uint32_t number = 1;; number++) {
        size_t left_size = left.length;
        size_t right_size = right.length;
        *left_line = *right_line = (Text){0};
        text_next_piece(&left, '\n', left_line);
        text_next_piece(&right, '\n', right_line);
        /* The sizes also tell a last line with an LF from one without. */
        if (left_size - left.length != right_size - right.length ||
            !text_equals(*left_line, *right_line)) {
            return number;
        }
    }
}

static void set_unless_empty(json_t *object, const char *key, Text text) {
    if (text.length) {
        json_object_set_new(object, key, json_from_text(text));
    }
}

json_t *outcome_to_json(const Outcome *outcome) {
    json_t *json =
        json_pack("{s:o, s:s, s:s, s:i, s:o}", "lane", json_from_text(outcome->lane), "verdict",
                  verdict_name(outcome->verdict), "ending", ending_name(outcome->ending), "status",
                  outcome->status, "stdout", json_from_text(outcome->output));
    if (!text_is_utf8(outcome->output)) {
        Buffer hex = {0};
        for (size_t at = 0; at < outcome->output.length; at++) {
            buffer_format(&hex, "%02x", (unsigned char)outcome->output.bytes[at]);
        }
        set_unless_empty(json, "stdout_hex", buffer_text(&hex));
        buffer_destroy(&hex);
    }
    if (outcome->error) {
        json_object_set_new(json, "error", json_string(error_kind_name(outcome->error)));
    }
    if (outcome->line) {
        json_object_set_new(json, "line", json_integer(outcome->line));
    }
    if (outcome->file) {
        json_object_set_new(json, "file", json_integer(outcome->file));
    }
    set_unless_empty(json, "stage", outcome->stage);
    set_unless_empty(json, "code", outcome->code);
    set_unless_empty(json, "message", outcome->message);
    return json;
}

static Text bytes_from_hex(Arena *arena, Text hex) {
    Buffer bytes = {.arena = arena};
    for (size_t at = 0; at + 1 < hex.length; at += 2) {
        const char pair[] = {hex.bytes[at], hex.bytes[at + 1], '\0'};
        buffer_append_byte(&bytes, (char)strtol(pair, NULL, 16));
    }
    return buffer_text(&bytes);
}

bool outcome_from_json(Arena *arena, const json_t *json, Outcome *outcome) {
    Text hex = json_text(json_object_get(json, "stdout_hex"));
    *outcome = (Outcome){
        .lane = json_member_text(arena, json, "lane"),
        .status = (int)json_integer_value(json_object_get(json, "status")),
        .line = (uint32_t)json_integer_value(json_object_get(json, "line")),
        .file = (uint32_t)json_integer_value(json_object_get(json, "file")),
        .output = hex.length ? bytes_from_hex(arena, hex) : json_member_text(arena, json, "stdout"),
        .stage = json_member_text(arena, json, "stage"),
        .code = json_member_text(arena, json, "code"),
        .message = json_member_text(arena, json, "message"),
        .verdict = verdict_named(json_text(json_object_get(json, "verdict"))),
    };
    Text ending = json_text(json_object_get(json, "ending"));
    while (outcome->ending < ENDING_COUNT && !text_is(ending, ending_name(outcome->ending))) {
        outcome->ending++;
    }
    Text error = json_text(json_object_get(json, "error"));
    while (error.length && outcome->error < ERROR_KIND_COUNT &&
           !text_is(error, error_kind_name(outcome->error))) {
        outcome->error++;
    }
    return outcome->verdict < VERDICT_COUNT && outcome->ending < ENDING_COUNT &&
           outcome->error < ERROR_KIND_COUNT;
}

json_t *outcomes_to_json(const OutcomeList *outcomes) {
    json_t *array = json_array();
    for (uint32_t index = 0; index < outcomes->count; index++) {
        json_array_append_new(array, outcome_to_json(&outcomes->items[index]));
    }
    return array;
}

bool outcomes_from_json(Arena *arena, const json_t *array, OutcomeList *outcomes) {
    *outcomes = (OutcomeList){0};
    for (size_t index = 0; index < json_array_size(array); index++) {
        Outcome outcome;
        if (!outcome_from_json(arena, json_array_get(array, index), &outcome)) {
            return false;
        }
        VECTOR_PUSH(arena, outcomes, outcome);
    }
    return true;
}
