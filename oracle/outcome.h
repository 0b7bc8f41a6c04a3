/* How a lane ended, and the verdict over all the lanes of a program. */
#pragma once

#include <jansson.h>

#include "compiler/support/execution.h"

#define ENDINGS(X)                                                                                 \
    X(EXIT, "exit")                                                                                \
    X(ERROR, "error")                 /* at run time */                                            \
    X(COMPILE_ERROR, "compile-error") /* the front end says that the program is invalid */         \
    X(REFUSED, "refused")                                                                          \
    X(INVARIANT, "invariant")                                                                      \
    X(CRASH, "crash")                                                                              \
    X(OUT_OF_STEPS, "out-of-steps")                                                                \
    X(OUT_OF_MEMORY, "out-of-memory")                                                              \
    X(OUT_OF_OUTPUT, "out-of-output")                                                              \
    X(TIMEOUT, "timeout")

#define AS_ENUMERATOR(name, text) ENDING_##name,
typedef enum { ENDINGS(AS_ENUMERATOR) ENDING_COUNT } Ending;
#undef AS_ENUMERATOR

/* The first five are failures, the gravest first. */
#define VERDICTS(X)                                                                                \
    X(CRASH, "crash")                                                                              \
    X(INVARIANT, "invariant")                                                                      \
    X(WRONG, "wrong")                                                                              \
    X(HANG, "hang")                                                                                \
    X(REFUSED, "refused")                                                                          \
    X(INVALID, "invalid")                                                                          \
    X(INCONCLUSIVE, "inconclusive")                                                                \
    X(EMPTY, "empty")                                                                              \
    X(AGREE, "agree")

#define AS_ENUMERATOR(name, text) VERDICT_##name,
typedef enum { VERDICTS(AS_ENUMERATOR) VERDICT_COUNT } Verdict;
#undef AS_ENUMERATOR

/* The statuses of `run` that are not the program's own. */
enum {
    STATUS_RUN_ERROR = 1,
    STATUS_COMPILE_ERROR = 2,
    STATUS_HARNESS_FAILED = 3,
    STATUS_BROKEN = 70
};

typedef struct {
    Text lane;
    Ending ending;
    int status;      /* what `run` would exit with */
    ErrorKind error; /* ERROR_NONE when there is none, or the lane does not tell */
    uint32_t line;   /* 0 when there is none, or the lane does not tell */
    uint32_t file;
    Text output; /* any bytes: a broken or external lane need not print UTF-8 */
    Text stage;  /* where a compilation failed, or where the lane died */
    Text code;   /* a rule's code, a fault's code, or the frames of a crash */
    Text message;
    Verdict verdict; /* of this lane against what was expected */
} Outcome;

typedef VECTOR(Outcome) OutcomeList;

const char *ending_name(Ending ending);
const char *verdict_name(Verdict verdict);
/* VERDICT_COUNT for an unknown name. */
Verdict verdict_named(Text name);

static inline bool verdict_is_failure(Verdict verdict) {
    return verdict <= VERDICT_REFUSED;
}

static inline bool ending_is_spent_budget(Ending ending) {
    return ending >= ENDING_OUT_OF_STEPS;
}

/* A few words, such as "exit 0" or "div-zero error at line 7". */
Text outcome_summary(Arena *arena, const Outcome *outcome);

/* The number of the first line in which two outputs differ, or 0; a missing line has NULL bytes. */
uint32_t first_differing_line(Text left, Text right, Text *left_line, Text *right_line);

/* The one JSON form of an outcome, for `--json`, the database and the baseline. It loses nothing:
 * output that is not UTF-8 is also given in hex. Parse with JSON_ALLOW_NUL. */
json_t *outcome_to_json(const Outcome *outcome);
bool outcome_from_json(Arena *arena, const json_t *json, Outcome *outcome);
json_t *outcomes_to_json(const OutcomeList *outcomes);
bool outcomes_from_json(Arena *arena, const json_t *array, OutcomeList *outcomes);
