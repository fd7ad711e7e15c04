#include "sessions/store/database.h"

#include "models/support/memory.h"
#include "sessions/store/guard.h"
#include "sessions/store/hash.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A writer waits long enough for others to import or migrate the largest of studies. */
enum { WAIT_MS = 120000, GLANCE_MS = 50 };

struct SqlQuery {
    char *sql;
    sqlite3_stmt *statement;
    SqlValue *cells;
};

struct Database {
    sqlite3 *handle; /* NULL while the file is not open */
    char *name;
    char *path; /* absolute; NULL in memory */
    FileGuard guard;
    bool was_open, read_only, writing;
    SqlQuery **queries;
    int query_count;
    int failure; /* SQLite's code */
    Error error;
};

bool database_ok(const Database *database) {
    return !database->failure;
}

bool database_busy(const Database *database) {
    return (database->failure & 0xff) == SQLITE_BUSY;
}

bool database_unsound(const Database *database) {
    return database->failure == SQLITE_CORRUPT || database->failure == SQLITE_CANTOPEN;
}

bool database_read_only(const Database *database) {
    return database->read_only;
}

static void keep_failure(Database *database, int code, const char *verdict, const char *cause) {
    if (database->failure)
        return;
    database->failure = code;
    error_set(&database->error, STATUS_FAILED, "%.250s %s: %s", database->name, verdict, cause);
}

void database_fail(Database *database, const char *verdict, const char *cause) {
    keep_failure(database, SQLITE_CORRUPT, verdict, cause);
}

void database_damaged(Database *database, const char *cause) {
    database_fail(database, "is damaged", cause);
}

static const char MOVED[] = "it was moved, replaced or deleted while open";

static const char *cause_of(const Database *database, int code) {
    int system = sqlite3_system_errno(database->handle);
    if (database->guard.lockless)
        return "its file system has no locks; keep the study on another";
    if (code == SQLITE_READONLY_DBMOVED)
        return MOVED;
    if (code == SQLITE_READONLY_ROLLBACK)
        return "an interrupted change must first be rolled back, which needs write access to it";
    switch (code & 0xff) {
    case SQLITE_BUSY:
        return "another process is keeping it locked";
    case SQLITE_FULL:
        return "the disk is full";
    case SQLITE_READONLY:
        return "it is read-only";
    default:
        return system ? strerror(system) : sqlite3_errstr(code);
    }
}

/* Keeps the failure if `code` is one. Returns whether all is still well. */
static bool check(Database *database, int code) {
    int kind = code & 0xff;
    /* The statements are sound, so an error in one means that the tables are not. */
    if (kind == SQLITE_CORRUPT || kind == SQLITE_NOTADB || kind == SQLITE_ERROR)
        database_damaged(database, sqlite3_errmsg(database->handle));
    else if (kind != SQLITE_OK && kind != SQLITE_ROW && kind != SQLITE_DONE)
        keep_failure(database, code, database->writing ? "cannot be saved" : "cannot be read",
                     cause_of(database, code));
    return !database->failure;
}

/* A query left halfway would keep its lock, and hold up every writer. */
static void end_queries(Database *database) {
    for (int i = 0; i < database->query_count; i++)
        sqlite3_reset(database->queries[i]->statement);
}

void database_execute(Database *database, const char *sql) {
    end_queries(database);
    if (!database->failure)
        check(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

/* Nothing in a stranger's file may run: no views, no triggers, no functions in its schema. */
static void connect(Database *database, const char *file) {
    int access = database->read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    if (!check(database,
               sqlite3_open_v2(file, &database->handle, access | SQLITE_OPEN_NOMUTEX, NULL)))
        return;
    sqlite3_extended_result_codes(database->handle, true);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
}

static void disconnect(Database *database) {
    while (database->query_count) {
        SqlQuery *query = database->queries[--database->query_count];
        sqlite3_finalize(query->statement);
        free(query->sql);
        free(query->cells);
        free(query);
    }
    sqlite3_close(database->handle);
    database->handle = NULL;
    guard_free(&database->guard);
}

void database_close(Database *database) {
    if (!database)
        return;
    disconnect(database);
    free(database->queries);
    free(database->name);
    free(database->path);
    free(database);
}

static Database *named(const char *name) {
    Database *database = allocate(1, sizeof *database);
    database->name = duplicate_text(name);
    return database;
}

Database *database_new(const char *name) {
    Database *database = named(name);
    connect(database, ":memory:");
    return database;
}

Database *database_at(const char *path) {
    /* Absolute, so that SQLite takes no name for :memory: or a URI. Links are followed anew at each
     * opening, as they too can be replaced. */
    Database *database = named(path);
    char *here = *path == '/' || !*path ? NULL : getcwd(NULL, 0);
    database->path = here ? format_text("%s/%s", here, path) : duplicate_text(path);
    free(here);
    return database;
}

static void check_version(Database *database, int64_t version) {
    if (version > FORMAT_VERSION)
        database_fail(database, "is from a newer cairn", "upgrade to open it");
    else if (version < 1)
        database_damaged(database, "its format has no version");
}

/* Reads the header before any statement runs, as one could recover or checkpoint another program's
 * database. It uses SQLite's descriptor, because closing a second would drop this process's locks.
 */
static void check_header(Database *database, sqlite3_file *file) {
    enum { VERSION_AT = 60, APPLICATION_AT = 68 };
    unsigned char header[100] = {0};
    int code = file->pMethods->xRead(file, header, sizeof header, 0);
    check(database, code == SQLITE_IOERR_SHORT_READ ? SQLITE_OK : code);
    uint32_t version = 0;
    for (int i = 0; i < 4; i++)
        version = version << 8 | header[VERSION_AT + i];
    if (memcmp(header + APPLICATION_AT, "Crn1", 4) != 0)
        database_fail(database, "is not a cairn study",
                      memcmp(header, "SQLite", 6) ? "it is empty or some other kind of file"
                                                  : "it is another program's database");
    check_version(database, version);
}

/* The mode is read as well, so that a file made read-only stays as it is under root too. The
 * journal needs the folder. */
static bool can_write(const char *path, const struct stat *status) {
    char *copy = duplicate_text(path);
    bool can = (status->st_mode & 0222) && !access(path, W_OK) && !access(dirname(copy), W_OK);
    free(copy);
    return can;
}

static void open_file(Database *database, int wait) {
    char real[PATH_MAX];
    struct stat status;
    sqlite3_file *file;
    if (!realpath(database->path, real) || stat(real, &status) || access(real, R_OK)) {
        database->failure = SQLITE_CANTOPEN;
        error_set(&database->error, STATUS_FAILED, "cannot open %.250s: %s", database->name,
                  database->was_open && errno == ENOENT ? "it was moved or deleted while open"
                                                        : strerror(errno));
        return;
    }
    if (!S_ISREG(status.st_mode)) {
        database_fail(database, "is not a cairn study", "it is not a file");
        return;
    }
    database->was_open = true;
    database->read_only = !can_write(real, &status);
    connect(database, real);
    if (database->failure ||
        !check(database,
               sqlite3_file_control(database->handle, "main", SQLITE_FCNTL_FILE_POINTER, &file)))
        return;
    guard_attach(&database->guard, file, database->path, &status);
    check_header(database, file);
    sqlite3_busy_timeout(database->handle, wait);
    /* Nothing is written before the commit, so that the guard's check comes as late as it can. */
    database_execute(database, "PRAGMA synchronous = EXTRA; PRAGMA cache_spill = OFF");
}

bool database_copy_to(Database *database, const char *path, const char *name, Error *error) {
    Database *file = named(name);
    file->writing = true;
    connect(file, path);
    database_execute(file, "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = FULL");
    if (!file->failure) {
        sqlite3_backup *backup =
            sqlite3_backup_init(file->handle, "main", database->handle, "main");
        int code = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(file->handle);
        sqlite3_backup_finish(backup);
        check(file, code);
    }
    bool ok = !file->failure;
    if (!ok)
        *error = file->error;
    database_close(file);
    return ok;
}

/* Another process may still be saving to the file that was replaced. Its journal now lies beside
 * the new file, with no lock on that, and SQLite would roll it back into it. */
static void await_journal(const Database *database) {
    enum { LOOKS = 200, PAUSE_MICROSECONDS = 10000 };
    char *journal = format_text("%s-journal", sqlite3_db_filename(database->handle, "main"));
    for (int i = 0; i < LOOKS && !access(journal, F_OK); i++)
        usleep(PAUSE_MICROSECONDS);
    free(journal);
}

int database_begin(Database *database, Access access) {
    int wait = access == ACCESS_GLANCE ? GLANCE_MS : WAIT_MS;
    /* SQLite trusts its cached pages and schema if two counters are as they were, and another copy
     * of the study can have the same counts. */
    bool stale = database->path &&
                 (!database->handle || database->failure || !guard_untouched(&database->guard));
    database->failure = 0;
    database->writing = access == ACCESS_WRITE;
    if (stale) {
        if (database->guard.file && !guard_in_place(&database->guard))
            await_journal(database);
        disconnect(database);
        open_file(database, wait);
    }
    if (database->writing && database->read_only && !database->failure) {
        check(database, SQLITE_READONLY);
        error_advise(&database->error, REMEDY_FORK, "for a copy that can be changed", "copy.cairn");
    }
    if (database->failure)
        return 0;
    sqlite3_db_release_memory(database->handle);
    sqlite3_busy_timeout(database->handle, wait);
    database->guard.watching = database->writing;
    database_run(database, database->writing ? "BEGIN IMMEDIATE" : "BEGIN", NULL);
    int64_t version = database_run(database, "PRAGMA user_version", NULL);
    if (database->path)
        check_version(database, version);
    return (int)version;
}

bool database_abandon(Database *database, Error *error) {
    end_queries(database);
    if (database->handle && !sqlite3_get_autocommit(database->handle))
        sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    if (database->failure)
        *error = database->error;
    return false;
}

bool database_commit(Database *database, Error *error) {
    end_queries(database);
    database_run(database, "COMMIT", NULL);
    if (database->path && database->writing && !database->failure) {
        if (database->guard.tripped || !guard_in_place(&database->guard))
            database_fail(database, "cannot be saved", MOVED);
        guard_accept(&database->guard);
    }
    return !database->failure || database_abandon(database, error);
}

void database_check(Database *database) {
    SqlRow row;
    if (!database_next(database, database_query(database, "PRAGMA quick_check(1)", NULL), &row) ||
        !row.cells[0].text || strcmp(row.cells[0].text, "ok") != 0)
        database_damaged(database, "its pages are not sound");
}

SqlValue sql_integer(int64_t value) {
    return (SqlValue){.type = SQL_INTEGER, .integer = value};
}

SqlValue sql_real(double value) {
    return isnan(value) ? (SqlValue){0} : (SqlValue){.type = SQL_REAL, .real = value};
}

SqlValue sql_text(const char *text) {
    return text ? (SqlValue){.type = SQL_TEXT, .text = text, .size = strlen(text)} : (SqlValue){0};
}

SqlValue sql_blob(const void *bytes, size_t size) {
    return (SqlValue){.type = SQL_BLOB, .blob = size ? bytes : "", .size = size};
}

int sql_count(const SqlValue *cell) {
    bool fits = cell->type == SQL_INTEGER && cell->integer >= 0 && cell->integer <= INT_MAX;
    return fits ? (int)cell->integer : -1;
}

double sql_number(const SqlValue *cell) {
    return cell->type == SQL_INTEGER ? (double)cell->integer : cell->type ? cell->real : NAN;
}

uint64_t sql_hash(uint64_t hash, const SqlValue *cell) {
    uint64_t word = cell->integer + cell->size;
    /* SQLite does not promise to keep the sign of a zero. */
    if (cell->type == SQL_REAL && cell->real)
        memcpy(&word, &cell->real, sizeof word);
    hash = hash_word(hash_word(hash, cell->type), word);
    return cell->size ? hash_bytes(hash, cell->text ? cell->text : cell->blob, cell->size) : hash;
}

static int bind(sqlite3_stmt *query, int index, const SqlValue *cell) {
    switch (cell->type) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(query, index, cell->integer);
    case SQL_REAL:
        return sqlite3_bind_double(query, index, cell->real);
    case SQL_TEXT:
        return sqlite3_bind_text64(query, index, cell->text, cell->size, SQLITE_STATIC,
                                   SQLITE_UTF8);
    case SQL_BLOB:
        return sqlite3_bind_blob64(query, index, cell->blob, cell->size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(query, index);
    }
}

static SqlValue column(sqlite3_stmt *query, int index) {
    sqlite3_value *value = sqlite3_column_value(query, index);
    switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
        return sql_integer(sqlite3_value_int64(value));
    case SQLITE_FLOAT:
        return sql_real(sqlite3_value_double(value));
    case SQLITE_TEXT:
        return sql_text((const char *)sqlite3_value_text(value));
    case SQLITE_BLOB:
        return (SqlValue){.type = SQL_BLOB,
                          .blob = sqlite3_value_blob(value),
                          .size = sqlite3_value_bytes(value)};
    default:
        return (SqlValue){0};
    }
}

static SqlQuery *prepare(Database *database, const char *sql) {
    for (int i = database->query_count - 1; i >= 0; i--)
        if (!strcmp(database->queries[i]->sql, sql))
            return database->queries[i];
    sqlite3_stmt *statement;
    if (!check(database, sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL)))
        return NULL;
    SqlQuery *query = allocate(1, sizeof *query);
    *query = (SqlQuery){.sql = duplicate_text(sql),
                        .statement = statement,
                        .cells = allocate(sqlite3_column_count(statement), sizeof(SqlValue))};
    APPEND(database->queries, database->query_count, query);
    return query;
}

SqlQuery *database_query(Database *database, const char *sql, const SqlRow *parameters) {
    SqlQuery *query = database->failure ? NULL : prepare(database, sql);
    if (!query)
        return NULL;
    sqlite3_reset(query->statement);
    for (int i = 0; parameters && i < parameters->count; i++)
        check(database, bind(query->statement, i + 1, &parameters->cells[i]));
    return query;
}

bool database_next(Database *database, SqlQuery *query, SqlRow *row) {
    int code = database->failure ? SQLITE_DONE : sqlite3_step(query->statement);
    if (!check(database, code) || code != SQLITE_ROW)
        return false;
    *row = (SqlRow){query->cells, sqlite3_column_count(query->statement)};
    for (int i = 0; i < row->count; i++)
        query->cells[i] = column(query->statement, i);
    return true;
}

int64_t database_run(Database *database, const char *sql, const SqlRow *parameters) {
    SqlRow row;
    SqlQuery *query = database_query(database, sql, parameters);
    int64_t first = database_next(database, query, &row) ? row.cells[0].integer : 0;
    if (query)
        check(database, sqlite3_reset(query->statement));
    return first;
}
