/* Opens a results database, creating or upgrading it as needed.
 *
 * Even reading a file through SQLite can change it, by recovering a journal. So the header is
 * checked first, as plain bytes, and a file that is not ours is never queried. */
#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reports/database/sql.h"

extern const char embedded_schema_1_sql[];

/* Entry N takes a file from version N to N + 1. Add to the end; never edit a released one. */
static const char *const migrations[] = {embedded_schema_1_sql};

enum {
    SCHEMA_VERSION = COUNT_OF(migrations),
    APPLICATION_ID = 0x48414B4F, /* "HAKO" */
    HEADER_BYTES = 100,
    VERSION_OFFSET = 60,
    APPLICATION_ID_OFFSET = 68,
    LOCK_WAIT_MILLISECONDS = 120000,
    LOCK_RETRY_MILLISECONDS = 10,
};

static bool is_in_writable_folder(Store *store, const char *file) {
    return access(dirname(arena_copy(&store->arena, file, strlen(file) + 1)), W_OK) == 0;
}

/* A reader of a WAL file must create two files beside it. Where it may not, and no writer has left
 * any there, SQLite can be told that the file will not change. */
static bool is_frozen(Store *store, const char *file) {
    Text log = text_format(&store->arena, "%s-wal", file);
    return (access(file, W_OK) != 0 || !is_in_writable_folder(store, file)) &&
           access(log.bytes, F_OK) != 0;
}

/* As a URI, so that no name, such as ":memory:" or "a?b", means anything but a file. */
static const char *file_uri(Store *store, bool immutable) {
    Buffer uri = {.arena = &store->arena};
    buffer_append_string(&uri, store->path[0] == '/' ? "file://" : "file:./");
    for (const unsigned char *at = (const unsigned char *)store->path; *at; at++) {
        buffer_format(&uri, isalnum(*at) || *at == '/' ? "%c" : "%%%02X", *at);
    }
    buffer_append_string(&uri, immutable ? "?immutable=1" : "");
    return buffer_text(&uri).bytes;
}

static bool connect_to_file(Store *store, StoreAccess access) {
    struct stat status;
    if (stat(store->path, &status) != 0) {
        if (access == STORE_READ || errno != ENOENT) {
            return store_refuse(store, "cannot read the database %s: %s", store->path,
                                strerror(errno));
        }
    } else if (!S_ISREG(status.st_mode)) {
        return store_refuse(store, "%s is not a hakodiff database: it is not a file", store->path);
    }
    /* SQLite follows a link, and keeps its log beside the file itself. */
    char resolved[PATH_MAX];
    const char *file = realpath(store->path, resolved) ? resolved : store->path;
    if (access == STORE_WRITE && !is_in_writable_folder(store, file)) {
        return store_refuse(store, "cannot write to the folder of the database %s: %s", store->path,
                            strerror(errno));
    }
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX |
                (access == STORE_WRITE ? SQLITE_OPEN_CREATE : 0);
    const char *uri = file_uri(store, access == STORE_READ && is_frozen(store, file));
    if (sqlite3_open_v2(uri, &store->connection, flags, NULL) != SQLITE_OK) {
        return store_fail(store);
    }
    if (access == STORE_WRITE && sqlite3_db_readonly(store->connection, "main")) {
        return store_refuse(store, "cannot write to the database %s: it is read-only", store->path);
    }
    sqlite3_busy_timeout(store->connection, LOCK_WAIT_MILLISECONDS);
    return true;
}

static bool check_version(Store *store, int64_t version) {
    if (version < 0 || version > SCHEMA_VERSION) {
        return store_refuse(store,
                            "%s is from a newer hakodiff: its schema is version %lld, and this "
                            "build reads up to %d",
                            store->path, (long long)version, SCHEMA_VERSION);
    }
    return !store->failed;
}

static uint32_t big_endian(const unsigned char *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* Reads through SQLite's own descriptor: closing another would drop this process's locks. */
static bool check_header(Store *store) {
    sqlite3_file *file = NULL;
    sqlite3_file_control(store->connection, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    struct stat status;
    if (stat(store->path, &status) == 0 && status.st_size == 0) {
        return true;
    }
    unsigned char header[HEADER_BYTES];
    if (file->pMethods->xRead(file, header, sizeof header, 0) != SQLITE_OK ||
        memcmp(header, "SQLite format 3", sizeof "SQLite format 3") != 0 ||
        big_endian(header + APPLICATION_ID_OFFSET) != APPLICATION_ID) {
        return store_refuse(store, "%s is not a hakodiff database", store->path);
    }
    return check_version(store, big_endian(header + VERSION_OFFSET));
}

static int64_t schema_version(Store *store) {
    return query_finish(query_start(store, "PRAGMA user_version", NULL, 0));
}

static bool migrate(Store *store) {
    transaction_begin(store, COMMIT_DURABLE);
    /* Asked again under the lock, as another process may have got here first. */
    int64_t version = schema_version(store);
    for (; check_version(store, version) && version < SCHEMA_VERSION; version++) {
        sql_script(store, migrations[version]);
    }
    Text stamp =
        text_format(&store->scratch, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                    APPLICATION_ID, SCHEMA_VERSION);
    sql_script(store, stamp.bytes);
    return transaction_end(store);
}

static void disconnect(Store *store) {
    while (store->statements.count) {
        sqlite3_finalize(VECTOR_POP(&store->statements));
    }
    store->statement_by_address = (IdMap){0};
    sqlite3_close(store->connection);
}

/* A reader leaves an older file as it is, and upgrades a temporary copy. */
static bool switch_to_copy(Store *store) {
    sqlite3 *copy = NULL;
    sqlite3_open("", &copy);
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->connection, "main");
    bool copied = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    sqlite3_backup_finish(backup);
    disconnect(store);
    store->connection = copy;
    return copied || store_fail(store);
}

/* Comes after the schema, so that the application id is in the file's header and not only in its
 * log. SQLite does not wait for the lock that this needs. */
static bool enter_wal_mode(Store *store) {
    for (int waited = 0;; waited += sqlite3_sleep(LOCK_RETRY_MILLISECONDS)) {
        int result = sqlite3_exec(store->connection, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
        if (result != SQLITE_BUSY || waited >= LOCK_WAIT_MILLISECONDS) {
            return result == SQLITE_OK || store_fail(store);
        }
    }
}

static bool prepare_for_use(Store *store, StoreAccess access) {
    /* A newer version may so far be only in the log, which closing must then leave alone. */
    sqlite3_db_config(store->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    int64_t version = schema_version(store);
    sqlite3_db_config(store->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, version > SCHEMA_VERSION,
                      NULL);
    if (!check_version(store, version)) {
        return false;
    }
    if (access == STORE_WRITE) {
        return (version == SCHEMA_VERSION || migrate(store)) && enter_wal_mode(store);
    }
    if (version < SCHEMA_VERSION && switch_to_copy(store)) {
        migrate(store);
    }
    sql_script(store, "PRAGMA query_only = ON");
    return !store->failed;
}

Store *store_open(const char *path, StoreAccess access, StoreError *error) {
    Store *store = memory_allocate(sizeof *store);
    store->path = text_copy(&store->arena, text_of(path)).bytes;
    store->error = error;
    if (connect_to_file(store, access) && check_header(store) && prepare_for_use(store, access)) {
        return store;
    }
    store_close(store);
    return NULL;
}

void store_close(Store *store) {
    if (store) {
        disconnect(store);
        arena_destroy(&store->arena);
        arena_destroy(&store->scratch);
        free(store);
    }
}
