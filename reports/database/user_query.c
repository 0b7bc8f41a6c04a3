/* A user's own SQL. The connection is already query-only; an authorizer also rules out what reaches
 * other files or changes the connection, such as ATTACH and most pragmas. */
#include <strings.h>

#include "compiler/support/json.h"
#include "reports/database/sql.h"
#include "reports/history.h"

static bool is_reading_pragma(const char *name, const char *argument) {
    static const char *const inspections[] = {"table_info", "table_xinfo",     "table_list",
                                              "index_list", "integrity_check", "quick_check"};
    static const char *const settings[] = {"user_version", "application_id", "journal_mode",
                                           "page_count", "page_size"};
    bool reads = false;
    for (size_t index = 0; index < COUNT_OF(inspections); index++) {
        reads |= strcasecmp(name, inspections[index]) == 0;
    }
    for (size_t index = 0; index < COUNT_OF(settings); index++) {
        reads |= !argument && strcasecmp(name, settings[index]) == 0;
    }
    return reads;
}

static int authorize(void *context, int action, const char *first, const char *second,
                     const char *database, const char *view) {
    (void)context, (void)database, (void)view;
    bool denied = action == SQLITE_ATTACH || action == SQLITE_DETACH ||
                  action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT ||
                  (action == SQLITE_PRAGMA && !is_reading_pragma(first, second));
    return denied ? SQLITE_DENY : SQLITE_OK;
}

static json_t *row_value(Query *query) {
    switch (sqlite3_column_type(query->statement, query->column)) {
    case SQLITE_INTEGER:
        return json_integer(row_integer(query));
    case SQLITE_FLOAT: {
        double real = row_real(query);
        json_t *number = json_real(real); /* JSON has no infinity */
        return number ? number : json_string(real > 0 ? "Inf" : "-Inf");
    }
    case SQLITE_NULL:
        query->column++;
        return json_null();
    default:
        return json_from_text(row_borrow(query));
    }
}

static bool prepare_one(Store *store, const char *sql, sqlite3_stmt **statement) {
    const char *rest = NULL;
    int result = sqlite3_prepare_v2(store->connection, sql, -1, statement, &rest);
    if (result == SQLITE_AUTH ||
        (*statement && !sqlite3_stmt_readonly(*statement) && !sqlite3_column_count(*statement))) {
        return store_refuse(store, "sql is read-only, and this statement is not a query");
    }
    if (result != SQLITE_OK) {
        return store_refuse(store, "%s", sqlite3_errmsg(store->connection));
    }
    sqlite3_stmt *second = NULL;
    bool has_more = sqlite3_prepare_v2(store->connection, rest, -1, &second, NULL) != SQLITE_OK;
    has_more |= second != NULL;
    sqlite3_finalize(second);
    return (*statement && !has_more) || store_refuse(store, "sql takes exactly one statement");
}

static void deliver_rows(Query *query, RowHandler *handle, void *context) {
    Arena *arena = &query->store->scratch;
    TextList columns = {0};
    for (int index = 0; index < sqlite3_column_count(query->statement); index++) {
        Text name = text_of(sqlite3_column_name(query->statement, index));
        VECTOR_PUSH(arena, &columns, text_copy(arena, name));
    }
    bool wants_more = handle(context, &columns, NULL);
    while (wants_more && query_next(query)) {
        json_t *values = json_array();
        for (uint32_t index = 0; index < columns.count; index++) {
            json_array_append_new(values, row_value(query));
        }
        wants_more = handle(context, &columns, values);
        json_decref(values);
    }
}

bool history_query(Store *store, const char *sql, RowHandler *handle, void *context) {
    sqlite3_set_authorizer(store->connection, authorize, NULL);
    Query query = {.store = store};
    if (prepare_one(store, sql, &query.statement)) {
        deliver_rows(&query, handle, context);
        store->error->is_bad_input |= sqlite3_errcode(store->connection) == SQLITE_ERROR;
    }
    sqlite3_finalize(query.statement);
    sqlite3_set_authorizer(store->connection, NULL, NULL);
    return !store->failed;
}
