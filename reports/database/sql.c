/* Statements, transactions and the wording of SQLite's errors. */
#include "reports/database/sql.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>

#include "compiler/support/json.h"

bool store_refuse(Store *store, const char *format, ...) {
    if (!store->failed) {
        va_list arguments;
        va_start(arguments, format);
        Text message = text_format_list(&store->scratch, format, arguments);
        va_end(arguments);
        snprintf(store->error->message, sizeof store->error->message, "%s", message.bytes);
        store->error->is_bad_input = true;
        store->failed = true;
    }
    return false;
}

bool store_fail(Store *store) {
    if (store->failed) {
        return false;
    }
    int code = sqlite3_errcode(store->connection);
    int system_error = sqlite3_system_errno(store->connection);
    const char *cause = sqlite3_errmsg(store->connection);
    bool is_system_failure = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
    /* SQLite says SQLITE_FULL only of a write, and not when a file cannot be made or mapped. */
    bool is_full = code == SQLITE_FULL ||
                   (is_system_failure && (system_error == ENOSPC || system_error == EDQUOT));
    if (is_full) {
        store_refuse(store, "%s: the disk is full; what was recorded before is kept", store->path);
    } else if (is_system_failure && system_error != 0) {
        store_refuse(store, "%s: %s: %s", store->path, cause, strerror(system_error));
    } else if (code == SQLITE_IOERR) { /* a failed commit keeps no errno */
        store_refuse(store, "%s: %s; the disk or a quota may be full", store->path, cause);
    } else {
        store_refuse(store, "%s: %s", store->path, cause);
    }
    store->error->is_bad_input = code == SQLITE_CORRUPT || code == SQLITE_NOTADB ||
                                 (code == SQLITE_CANTOPEN && !is_full) || code == SQLITE_READONLY;
    return false;
}

void sql_script(Store *store, const char *sql) {
    if (!store->failed && sqlite3_exec(store->connection, sql, NULL, NULL, NULL) != SQLITE_OK) {
        store_fail(store);
    }
}

void transaction_begin(Store *store, CommitKind kind) {
    store->failed = false;
    sql_script(store, kind == COMMIT_DURABLE ? "PRAGMA synchronous = FULL; BEGIN IMMEDIATE"
                                             : "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE");
}

bool transaction_end(Store *store) {
    sql_script(store, "COMMIT");
    if (!sqlite3_get_autocommit(store->connection)) {
        sqlite3_exec(store->connection, "ROLLBACK", NULL, NULL, NULL);
    }
    arena_reset(&store->scratch);
    return !store->failed;
}

void store_hold_snapshot(Store *store) {
    sql_script(store, "BEGIN");
}

int64_t microseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

SqlValue sql_json(Store *store, json_t *json) {
    Buffer buffer = {.arena = &store->scratch};
    buffer_append_json(&buffer, json, JSON_COMPACT);
    return sql_text(text_slice(buffer_text(&buffer), 0, buffer.length - 1));
}

static sqlite3_stmt *prepared(Store *store, const char *sql) {
    uint32_t index = id_map_get(&store->statement_by_address, (uintptr_t)sql);
    if (index != NO_ID) {
        return store->statements.items[index];
    }
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v3(store->connection, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement,
                           NULL) != SQLITE_OK) {
        store_fail(store);
        return NULL;
    }
    id_map_set(&store->arena, &store->statement_by_address, (uintptr_t)sql,
               store->statements.count);
    VECTOR_PUSH(&store->arena, &store->statements, statement);
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int index, SqlValue value) {
    switch (value.type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value.integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, index, value.real);
    default: /* A null pointer would bind NULL, not the empty text. */
        return sqlite3_bind_text64(statement, index, value.text.bytes ? value.text.bytes : "",
                                   value.text.length, SQLITE_STATIC, SQLITE_UTF8);
    }
}

Query query_start(Store *store, const char *sql, const SqlValue *values, size_t count) {
    Query query = {store, store->failed ? NULL : prepared(store, sql), 0};
    for (size_t index = 0; query.statement && index < count; index++) {
        if (bind_value(query.statement, (int)index + 1, values[index]) != SQLITE_OK) {
            store_fail(store);
            query.statement = NULL;
        }
    }
    return query;
}

bool query_next(Query *query) {
    int result = query->store->failed ? SQLITE_DONE : sqlite3_step(query->statement);
    query->column = 0;
    if (result == SQLITE_ROW) {
        return true;
    }
    if (result != SQLITE_DONE) {
        store_fail(query->store);
    }
    query_stop(query);
    return false;
}

void query_stop(Query *query) {
    sqlite3_reset(query->statement);
}

int64_t query_finish(Query query) {
    int64_t result = 0;
    while (query_next(&query)) {
        result = row_integer(&query);
    }
    return result;
}

int64_t row_integer(Query *query) {
    return sqlite3_column_int64(query->statement, query->column++);
}

double row_real(Query *query) {
    return sqlite3_column_double(query->statement, query->column++);
}

Text row_borrow(Query *query) {
    const char *bytes = (const char *)sqlite3_column_text(query->statement, query->column);
    size_t length = (size_t)sqlite3_column_bytes(query->statement, query->column++);
    return bytes ? (Text){bytes, length} : TEXT("");
}

Text row_text(Query *query, Arena *arena) {
    return text_copy(arena, row_borrow(query));
}

json_t *row_json(Query *query) {
    Text text = row_borrow(query);
    json_t *json = json_loadb(text.bytes, text.length, JSON_ALLOW_NUL, NULL);
    if (!json) {
        store_refuse(query->store, "%s is damaged: it holds malformed JSON", query->store->path);
    }
    return json;
}
