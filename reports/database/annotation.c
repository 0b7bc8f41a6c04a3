/* What people add to a finding: notes, and the mark of a duplicate. */
#include "reports/database/rows.h"
#include "reports/history.h"

/* Always later than the finding's other annotations, whatever clocks they were made by. */
static void annotate(Store *store, Text id, const char *kind, Text text) {
    EXECUTE(store,
            "INSERT INTO annotation SELECT ?1, max(?2, coalesce(max(created), 0) + 1), ?3, ?4 "
            "FROM annotation WHERE finding = ?1",
            sql_integer(finding_number(store, id)), sql_integer(microseconds_now()),
            sql_text(text_of(kind)), sql_text(text));
}

bool history_add_note(Store *store, Text id, Text note) {
    transaction_begin(store, COMMIT_DURABLE);
    annotate(store, id, "note", note);
    return transaction_end(store);
}

bool history_mark_duplicate(Store *store, Text id, Text original) {
    transaction_begin(store, COMMIT_DURABLE);
    if (EXECUTE(store,
                "WITH RECURSIVE chain (id) AS (SELECT ? UNION "
                "SELECT duplicate_of FROM chain JOIN findings USING (id)) "
                "SELECT count(*) FROM chain WHERE id = ?",
                sql_text(original), sql_text(id))) {
        store_refuse(store, "that would make %.*s a duplicate of itself", TEXT_ARGUMENTS(id));
    }
    annotate(store, id, "duplicate", original);
    return transaction_end(store);
}
