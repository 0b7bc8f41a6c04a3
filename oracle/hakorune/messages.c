#include "oracle/hakorune/messages.h"

#include "compiler/support/memory.h"

enum { LONGEST_MESSAGE = 400, LONGEST_CODE = 120 };

typedef struct {
    const char *phrase;
    Ending ending;
    const char *code; /* NULL takes it from the words after the phrase */
} Symptom;

/* The first that is found applies. Broken MIR has one code, whether the verifier or the VM met it.
 */
static const Symptom symptoms[] = {
    {"panicked at ", ENDING_CRASH},
    {"has overflowed its stack", ENDING_CRASH, "stack overflow"},
    {"Parse error in", ENDING_COMPILE_ERROR, PARSE_ERROR},
    {"parse error (Rust parser", ENDING_COMPILE_ERROR, PARSE_ERROR},
    {"[joinir/freeze]", ENDING_REFUSED, "no plan for a loop"},
    {"[plan/freeze", ENDING_REFUSED, "no plan for a loop"},
    {"MIR compilation error: ", ENDING_COMPILE_ERROR},
    {"phi pred mismatch", ENDING_INVARIANT, "phi-input"},
    {"Invalid phi function", ENDING_INVARIANT, "phi-input"},
    {"use of undefined value", ENDING_INVARIANT, "undefined-value"},
    {"detail=Undefined value", ENDING_INVARIANT, "undefined-value"},
    {"non-dominating block", ENDING_INVARIANT, "undefined-value"},
    {"predecessor-defined value", ENDING_INVARIANT, "undefined-value"},
    {"missing receiver", ENDING_INVARIANT, "missing-receiver"},
    {"route=mir detail=", ENDING_INVARIANT},
    {"MIR verification failed", ENDING_INVARIANT, "unverified"},
    {"[emit-mir/direct-verify]", ENDING_INVARIANT, "unverified"},
    {"[vm-route/verifier-gate]", ENDING_INVARIANT, "unverified"},
    {"emit-program-json-v0 error", ENDING_REFUSED, "not written"},
    {"MIR JSON emit error", ENDING_REFUSED, "not written"},
    {"MIR JSON parse error", ENDING_REFUSED, "not read"},
    {"JSON v0 bridge error", ENDING_REFUSED, "not read"},
    {"JSON v1 bridge error", ENDING_REFUSED, "not read"},
    {"vm step budget exceeded", ENDING_OUT_OF_STEPS, ""},
    /* These follow from a wrong value, which the reducer may then show more plainly. */
    {"Type error: ", ENDING_ERROR, ""},
    {"' on Void", ENDING_ERROR, ""},
    {"VM error: ", ENDING_ERROR},
    {"[vm/error] ", ENDING_ERROR},
    {"Usage:", ENDING_REFUSED, "usage"},
    /* What is left is from before the run, such as a module that is not found. */
    {"❌", ENDING_REFUSED, "other"},
};

/* NULL bytes if `text` lacks `phrase`. */
static Text text_after(Text text, const char *phrase) {
    const char *at = text.length ? memmem(text.bytes, text.length, phrase, strlen(phrase)) : NULL;
    return at ? text_slice(text, (size_t)(at - text.bytes) + strlen(phrase), text.length)
              : (Text){0};
}

static Text text_before(Text text, const char *phrase) {
    Text rest = text_after(text, phrase);
    return rest.bytes ? text_slice(text, 0, text.length - rest.length - strlen(phrase)) : text;
}

/* A panic is named by its place in upstream's source; an error by its words up to the operands. */
static Text code_from_words(Arena *arena, Text words, Ending ending) {
    static const char *const operand_marks[] = {" on ", "(", "%",         "=",
                                                "\"",   "|", "variable:", ". Available"};
    words = text_before(words, "\n");
    if (ending == ENDING_CRASH) {
        Text place = text_after(words, "', ");
        words = place.bytes ? place : words;
    }
    for (size_t mark = 0; ending != ENDING_CRASH && mark < COUNT_OF(operand_marks); mark++) {
        words = text_before(words, operand_marks[mark]);
    }
    Buffer code = {.arena = arena};
    for (size_t at = 0; at < words.length && at < LONGEST_CODE; at++) {
        char byte = words.bytes[at];
        if (byte >= ' ' && byte <= '~' && (ending == ENDING_CRASH || byte < '0' || byte > '9')) {
            buffer_append_byte(&code, byte);
        }
    }
    while (code.length && strchr(" :", code.bytes[code.length - 1])) {
        code.length--;
    }
    return buffer_text(&code);
}

/* Leaves out what every run prints, and the scratch folder's random name. */
static Text without_noise(const ExternalRun *run, Text errors) {
    Buffer kept = {.arena = run->arena};
    for (Text line; text_next_piece(&errors, '\n', &line);) {
        if (!line.length || text_contains(line, TEXT("[plugin/init]")) ||
            text_contains(line, TEXT("[deprecate")) || text_starts_with(line, TEXT("RC: "))) {
            continue;
        }
        for (Text rest; (rest = text_after(line, run->scratch->path.bytes)).bytes; line = rest) {
            buffer_append(&kept, text_before(line, run->scratch->path.bytes));
            buffer_append_byte(&kept, '.');
        }
        buffer_append(&kept, line);
        buffer_append_byte(&kept, '\n');
    }
    return buffer_text(&kept);
}

static void apply_symptom(Arena *arena, Text errors, Outcome *outcome) {
    for (const Symptom *symptom = symptoms; symptom < symptoms + COUNT_OF(symptoms); symptom++) {
        Text words = text_after(errors, symptom->phrase);
        if (words.bytes && (outcome->ending == ENDING_EXIT || symptom->ending == ENDING_CRASH)) {
            outcome->ending = symptom->ending;
            outcome->code = symptom->code ? text_of(symptom->code)
                                          : code_from_words(arena, words, symptom->ending);
            return;
        }
    }
}

Outcome hakorune_outcome(const ExternalRun *run, const ProcessResult *result) {
    ProcessResult quiet = *result;
    Text errors = without_noise(run, result->errors);
    quiet.errors =
        text_slice(errors, 0, errors.length < LONGEST_MESSAGE ? errors.length : LONGEST_MESSAGE);
    Outcome outcome = external_outcome(run->arena, &quiet);
    if (outcome.ending == ENDING_CRASH || (outcome.ending == ENDING_EXIT && outcome.status)) {
        apply_symptom(run->arena, errors, &outcome);
    }
    if (outcome.ending == ENDING_COMPILE_ERROR) {
        outcome.status = STATUS_COMPILE_ERROR;
    } else if (outcome.ending == ENDING_EXIT && outcome.status != run->reference->status &&
               text_equals(outcome.output, run->reference->output)) {
        outcome.code = TEXT(WRONG_STATUS);
    }
    return outcome;
}

Text hakorune_recipes(Arena *arena, Text trace) {
    Buffer recipes = {.arena = arena};
    while ((trace = text_after(trace, "[recipe:compose] route=")).bytes) {
        Text name = text_before(text_before(trace, "\n"), " ");
        buffer_format(&recipes, "%.*s\n", TEXT_ARGUMENTS(name));
    }
    return buffer_text(&recipes);
}
