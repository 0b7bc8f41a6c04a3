/* ShapeGuard: recognises, by structure alone, a loop that walks over a String while its characters
 * are in a set, and describes it well enough to run it as a scan. */
#pragma once

#include "compiler/join/join.h"
#include "compiler/join/loop/syntax.h"
#include "compiler/support/id_map.h"

typedef enum {
    TEST_MATCH, /* Trim: `ch == " " || ch == "\t"` */
    TEST_RANGE, /* `ch >= "0" && ch <= "9"` */
    TEST_DIGIT, /* DigitPos: `digits.indexOf(ch) >= 0` */
} ScanTestKind;

/* A test that a character must pass for the loop to go on. */
typedef struct {
    ScanTestKind kind;
    const Node *condition; /* as the source has it */
    bool stays_when;       /* the truth of `condition` with which the loop goes on */
    bool is_in_header;
    const Symbol *set;      /* the characters that pass; NULL for DigitPos */
    const Node *comparison; /* for DigitPos: `condition` without its `!` */
    const Symbol *promoted; /* the name of the Bool that it becomes, or NULL */
} ScanTest;

/* Expressions here are invariant: their value is the same before the loop and in every pass. */
typedef struct {
    LoopShape shape;
    const char *reason; /* for a general loop, why it is no scan */
    Span reason_span;

    const Node *text;
    uint32_t index; /* a variable, like the other ids here; NO_ID where there is none */
    int direction;  /* 1 or -1 */
    int offset;     /* the character is at index + offset: 0 or -1 */
    const Node *limit;
    bool limit_is_inclusive;
    bool limit_is_length; /* of `text` */

    VECTOR(ScanTest) tests;
    const Node *digits;
    uint32_t character;
    uint32_t digit;
    const Symbol *digit_value; /* the name of the digit as a number, if the loop adds it */

    uint32_t collected; /* `collected = collected + ch` */
    uint32_t total;     /* NumberAccumulation: `total = total * base + digit` */
    const Node *base;
    VECTOR(const Node *) counters; /* updates that read nothing but their own variable */
} LoopScan;

bool scan_has_test(const LoopScan *scan, ScanTestKind kind);

static inline bool names_length_method(Text name) {
    return text_is(name, "length") || text_is(name, "size") || text_is(name, "len");
}

/* `carriers` are the outer variables that the loop assigns. `properties` has the id of each name
 * that a property has. */
LoopScan recognise_shape(Compilation *compilation, const Node *loop, IdList carriers,
                         const IdMap *properties);
