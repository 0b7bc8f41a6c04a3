/* The Store's connection, and a thin layer over SQLite's statements. A failure is sticky: once one
 * statement fails the rest do nothing, so a caller runs several and asks once, at the end. */
#pragma once

#include <sqlite3.h>

#include "compiler/support/id_map.h"
#include "compiler/support/memory.h"
#include "reports/store.h"

struct Store {
    sqlite3 *connection;
    const char *path;
    StoreError *error;
    bool failed;
    Arena arena;
    Arena scratch; /* emptied when a transaction ends */
    VECTOR(sqlite3_stmt *) statements;
    IdMap statement_by_address;
    int64_t run; /* the number of the run being recorded */
    Text run_id;
    Text branch;
};

/* These keep the first failure, and return false. `store_fail` describes SQLite's last error. */
bool store_fail(Store *store);
PRINTF_LIKE(2, 3) bool store_refuse(Store *store, const char *format, ...);

/* A quick commit survives the death of the process. A durable one survives a power cut too. */
typedef enum { COMMIT_QUICK, COMMIT_DURABLE } CommitKind;

/* Forgets an earlier failure, and takes the write lock. */
void transaction_begin(Store *store, CommitKind kind);
/* Commits, or after a failure rolls back and returns false. */
bool transaction_end(Store *store);

int64_t microseconds_now(void);

typedef struct {
    int type; /* SQLITE_INTEGER, SQLITE_FLOAT or SQLITE_TEXT */
    union {
        int64_t integer;
        double real;
        Text text; /* borrowed until the query ends */
    };
} SqlValue;

static inline SqlValue sql_integer(int64_t integer) {
    return (SqlValue){SQLITE_INTEGER, .integer = integer};
}

static inline SqlValue sql_real(double real) {
    return (SqlValue){SQLITE_FLOAT, .real = real};
}

static inline SqlValue sql_text(Text text) {
    return (SqlValue){SQLITE_TEXT, .text = text};
}

/* Releases `json`. The text lasts until the transaction ends. */
SqlValue sql_json(Store *store, json_t *json);

typedef struct {
    Store *store;
    sqlite3_stmt *statement; /* NULL after a failure */
    int column;              /* the next to be read */
} Query;

/* `sql` must be a constant: it is prepared once, and found again by its address. */
Query query_start(Store *store, const char *sql, const SqlValue *values, size_t count);
#define QUERY(store, sql, ...)                                                                     \
    query_start((store), (sql), (SqlValue[]){__VA_ARGS__}, COUNT_OF(((SqlValue[]){__VA_ARGS__})))

/* Moves to the next row. A query that is not read to its end must be given to `query_stop`. */
bool query_next(Query *query);
void query_stop(Query *query);
/* Runs to the end, and gives the first column of the last row, or 0. */
int64_t query_finish(Query query);
#define EXECUTE(store, sql, ...) query_finish(QUERY((store), (sql), __VA_ARGS__))
/* Several statements with no parameters. */
void sql_script(Store *store, const char *sql);

/* Each reads the row's next column. NULL reads as 0 or as empty. */
int64_t row_integer(Query *query);
double row_real(Query *query);
Text row_borrow(Query *query); /* valid until the next row */
Text row_text(Query *query, Arena *arena);
json_t *row_json(Query *query); /* the caller releases it */
