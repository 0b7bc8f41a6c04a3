/* Between a Finding and its two rows. */
#include "reports/database/rows.h"

#include "reports/finding_report.h"
#include "reports/text/markup.h"

static TextList row_words(Query *query, Arena *arena) {
    TextList words = {0};
    Text rest = row_borrow(query);
    for (Text word; text_next_piece(&rest, ',', &word);) {
        VECTOR_PUSH(arena, &words, text_copy(arena, word));
    }
    return words;
}

static void refuse_damaged(Store *store, const Finding *finding) {
    store_refuse(store, "%s is damaged: finding %.*s is malformed", store->path,
                 TEXT_ARGUMENTS(finding->id));
}

void row_finding(Query *query, Arena *arena, Finding *finding) {
    *finding = (Finding){.id = row_text(query, arena)};
    finding->signature = row_text(query, arena);
    finding->verdict = verdict_named(row_borrow(query));
    finding->stage = row_text(query, arena);
    finding->lanes = row_words(query, arena);
    finding->is_dialect = row_integer(query);
    finding->program = row_text(query, arena);
    finding->suffix = row_text(query, arena);
    finding->options = row_text(query, arena);
    finding->reproducer = row_text(query, arena);
    if (finding->verdict == VERDICT_COUNT || !finding_has_safe_names(finding)) {
        refuse_damaged(query->store, finding);
    }
}

void row_outcomes(Query *query, Arena *arena, Finding *finding) {
    json_t *expected = row_json(query);
    json_t *outcomes = row_json(query);
    if (!outcome_from_json(arena, expected, &finding->expected) ||
        !outcomes_from_json(arena, outcomes, &finding->outcomes)) {
        refuse_damaged(query->store, finding);
    }
    json_decref(expected);
    json_decref(outcomes);
}

void row_evidence(Query *query, Arena *arena, Finding *finding) {
    row_outcomes(query, arena, finding);
    finding->original = row_text(query, arena);
    finding->ir_before = row_text(query, arena);
    finding->ir_after = row_text(query, arena);
    finding->mir = row_text(query, arena);
}

int64_t finding_save(Store *store, const Finding *finding, int64_t generation, Text recorded) {
    if (EXECUTE(store,
                "SELECT (?2, length(CAST(reproducer AS BLOB)), reproducer, ?5) <= "
                "(generation, ?3, ?4, recorded) FROM finding WHERE id = ?1",
                sql_text(finding->id), sql_integer(generation),
                sql_integer((int64_t)finding->reproducer.length), sql_text(finding->reproducer),
                sql_text(recorded))) {
        return finding_number(store, finding->id);
    }
    int64_t number = EXECUTE(
        store,
        "INSERT OR REPLACE INTO finding VALUES ((SELECT number FROM finding WHERE id = ?1), "
        "?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING number",
        sql_text(finding->id), sql_text(finding->signature),
        sql_text(text_of(verdict_name(finding->verdict))), sql_text(finding->stage),
        sql_text(text_join(&store->scratch, &finding->lanes, ",")),
        sql_integer(finding->is_dialect), sql_text(finding->program), sql_text(finding->suffix),
        sql_text(finding->options), sql_integer(generation), sql_text(recorded),
        sql_text(finding->reproducer));
    EXECUTE(store, "INSERT OR REPLACE INTO evidence VALUES (?, ?, ?, ?, ?, ?, ?)",
            sql_integer(number), sql_json(store, outcome_to_json(&finding->expected)),
            sql_json(store, outcomes_to_json(&finding->outcomes)), sql_text(finding->original),
            sql_text(finding->ir_before), sql_text(finding->ir_after), sql_text(finding->mir));
    return number;
}

int64_t finding_number(Store *store, Text id) {
    int64_t number = EXECUTE(store, "SELECT number FROM finding WHERE id = ?", sql_text(id));
    if (!number) {
        store_refuse(store, "%s has no finding %.*s", store->path, TEXT_ARGUMENTS(id));
    }
    return number;
}
