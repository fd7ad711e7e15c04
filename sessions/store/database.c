#include "sessions/store/database.h"

#include "models/support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "blobs hold little-endian doubles");

/* A writer waits long enough for 32 others to compute a suggestion each on a large study. */
enum { WAIT_MS = 120000, GLANCE_MS = 50 };

/* share/doc/format.md explains the tables. The application id spells "Crn1". */
static const char APPLICATION_ID[4] = {'C', 'r', 'n', '1'};
static const char SCHEMA[] =
    "PRAGMA application_id = 0x43726e31;"
    "PRAGMA user_version = 1;"
    "CREATE TABLE history (position INTEGER PRIMARY KEY, time INTEGER NOT NULL,"
    " kind TEXT NOT NULL, summary TEXT NOT NULL, run INTEGER NOT NULL, digest INTEGER NOT NULL)"
    " STRICT;"
    "CREATE TABLE flips (position INTEGER, target INTEGER, live INTEGER NOT NULL,"
    " PRIMARY KEY (position, target)) STRICT, WITHOUT ROWID;"
    "CREATE TABLE setups (position INTEGER PRIMARY KEY, setup TEXT NOT NULL, candidates BLOB)"
    " STRICT;"
    "CREATE TABLE trials (position INTEGER, trial INTEGER, status TEXT NOT NULL,"
    " excluded INTEGER NOT NULL, point BLOB NOT NULL, planned BLOB, outcomes BLOB NOT NULL,"
    " note TEXT, reason TEXT, epochs_run INTEGER NOT NULL, to_epoch INTEGER NOT NULL,"
    " epochs_spent INTEGER NOT NULL, PRIMARY KEY (position, trial)) STRICT, WITHOUT ROWID;"
    "CREATE TABLE curves (position INTEGER, trial INTEGER, epoch INTEGER, value REAL,"
    " PRIMARY KEY (position, trial, epoch)) STRICT, WITHOUT ROWID;"
    "CREATE TABLE runs (run INTEGER PRIMARY KEY, host TEXT NOT NULL, pid INTEGER NOT NULL,"
    " birth TEXT NOT NULL, position INTEGER NOT NULL, seen INTEGER NOT NULL) STRICT;"
    "CREATE TABLE leases (trial INTEGER PRIMARY KEY, run INTEGER NOT NULL,"
    " held INTEGER NOT NULL) STRICT;"
    "CREATE TABLE file (identity INTEGER NOT NULL) STRICT;"
    "INSERT INTO file VALUES (random());";

typedef struct {
    const char *sql;
    Query *query;
} Statement;

struct Database {
    sqlite3 *handle;
    char *name;
    bool read_only, writing;
    Statement *statements;
    int statement_count;
    int failure; /* SQLite's code */
    Error error;
};

bool database_ok(const Database *database) {
    return !database->failure;
}

bool database_busy(const Database *database) {
    return (database->failure & 0xff) == SQLITE_BUSY;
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

void database_damaged(Database *database, const char *what) {
    keep_failure(database, SQLITE_CORRUPT, "is damaged", what);
}

static const char *cause_of(const Database *database, int code) {
    int system = sqlite3_system_errno(database->handle);
    if (code == SQLITE_READONLY_DBMOVED)
        return "it was moved, replaced or deleted while open";
    if (code == SQLITE_READONLY_ROLLBACK)
        return "an interrupted change must first be rolled back, which needs write access to it";
    switch (code & 0xff) {
    case SQLITE_BUSY:
        return "another process is keeping it locked";
    case SQLITE_FULL:
        return "the disk is full";
    case SQLITE_READONLY:
        return "it is read-only; 'cairn fork' makes a copy that can be changed";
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

static void execute(Database *database, const char *sql) {
    if (!database->failure)
        check(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

/* Nothing in a stranger's file may run: no views, no triggers, no functions in its schema. */
static Database *connect(const char *file, const char *name, bool read_only) {
    Database *database = allocate(1, sizeof *database);
    database->name = duplicate_text(name);
    database->read_only = read_only;
    int flags = (read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) | SQLITE_OPEN_NOMUTEX |
                SQLITE_OPEN_EXRESCODE;
    if (check(database, sqlite3_open_v2(file, &database->handle, flags, NULL))) {
        sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
        sqlite3_db_config(database->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
        sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
        sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
        sqlite3_busy_timeout(database->handle, WAIT_MS);
    }
    return database;
}

/* The database, or NULL after closing one that has failed. */
static Database *unless_failed(Database *database, Error *error) {
    if (!database->failure)
        return database;
    *error = database->error;
    database_close(database);
    return NULL;
}

void database_close(Database *database) {
    if (!database)
        return;
    for (int i = 0; i < database->statement_count; i++)
        sqlite3_finalize(database->statements[i].query);
    sqlite3_close(database->handle);
    free(database->statements);
    free(database->name);
    free(database);
}

Database *database_new(const char *name, Error *error) {
    Database *database = connect(":memory:", name, false);
    execute(database, SCHEMA);
    return unless_failed(database, error);
}

/* Reads the header before any statement runs, as one could recover or checkpoint another program's
 * database. It uses SQLite's descriptor, because closing a second would drop this process's locks.
 */
static void check_header(Database *database) {
    enum { VERSION_AT = 60, APPLICATION_AT = 68 };
    unsigned char header[100] = {0};
    sqlite3_file *file = NULL;
    if (database->failure ||
        !check(database,
               sqlite3_file_control(database->handle, "main", SQLITE_FCNTL_FILE_POINTER, &file)))
        return;
    int code = file->pMethods->xRead(file, header, sizeof header, 0);
    check(database, code == SQLITE_IOERR_SHORT_READ ? SQLITE_OK : code);
    uint32_t version = 0;
    for (int i = 0; i < 4; i++)
        version = version << 8 | header[VERSION_AT + i];
    if (memcmp(header + APPLICATION_AT, APPLICATION_ID, sizeof APPLICATION_ID) != 0)
        keep_failure(database, SQLITE_NOTADB, "is not a cairn study",
                     memcmp(header, "SQLite", 6) ? "it is empty or some other kind of file"
                                                 : "it is another program's database");
    else if (version > FORMAT_VERSION)
        keep_failure(database, SQLITE_NOTADB, "is from a newer cairn", "upgrade to open it");
    else if (!version)
        database_damaged(database, "its format has no version");
}

/* The caller frees it. */
static char *folder_of(const char *path) {
    char *copy = duplicate_text(path), *folder = duplicate_text(dirname(copy));
    free(copy);
    return folder;
}

/* The mode is read as well, so that a file made read-only stays as it is under root too. The
 * journal needs the folder. */
static bool can_write(const char *path, const struct stat *status) {
    char *folder = folder_of(path);
    bool can = (status->st_mode & 0222) && !access(path, W_OK) && !access(folder, W_OK);
    free(folder);
    return can;
}

Database *database_open(const char *path, Error *error) {
    /* Absolute, so that SQLite takes no name for :memory: or a URI. */
    char full[PATH_MAX];
    struct stat status;
    if (!realpath(path, full) || stat(full, &status) || access(full, R_OK)) {
        error_set(error, STATUS_FAILED, "cannot open %.250s: %s", path, strerror(errno));
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        error_set(error, STATUS_FAILED, "%.250s is not a cairn study: it is not a file", path);
        return NULL;
    }
    Database *database = connect(full, path, !can_write(full, &status));
    check_header(database);
    execute(database, "PRAGMA synchronous = EXTRA");
    return unless_failed(database, error);
}

static void copy_pages(Database *to, Database *from) {
    if (to->failure)
        return;
    sqlite3_backup *backup = sqlite3_backup_init(to->handle, "main", from->handle, "main");
    int code = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to->handle);
    sqlite3_backup_finish(backup);
    check(to, code);
}

Database *database_copy(Database *database, Error *error) {
    Database *copy = connect(":memory:", database->name, false);
    copy_pages(copy, database);
    return unless_failed(copy, error);
}

static bool cannot_create(const char *path, Error *error) {
    if (errno == EEXIST)
        return fail(error, "%.250s already exists; choose another name", path);
    return fail(error, "cannot create %.250s: %s", path, strerror(errno));
}

static bool check_vacant(const char *path, Error *error) {
    struct stat status;
    if (!lstat(path, &status)) {
        errno = EEXIST;
        return cannot_create(path, error);
    }
    /* SQLite would roll such a journal back into the new file, and its own study may need it. */
    char *journal = format_text("%s-journal", path);
    bool ok = lstat(journal, &status)
                  ? errno == ENOENT || cannot_create(path, error)
                  : fail(error, "%.250s belongs to an earlier study of that name; move it first",
                         journal);
    free(journal);
    return ok;
}

static bool write_draft(Database *database, const char *draft, const char *path, Error *error) {
    Database *file = connect(draft, path, false);
    file->writing = true;
    execute(file, "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = FULL");
    copy_pages(file, database);
    file = unless_failed(file, error);
    bool ok = file;
    database_close(file);
    return ok;
}

/* NFS cannot rename without replacing, and FAT cannot link. */
static bool give_name(const char *draft, const char *path, Error *error) {
    return !renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE) || !link(draft, path) ||
           cannot_create(path, error);
}

bool database_publish(Database *database, const char *path, Error *error) {
    if (!check_vacant(path, error))
        return false;
    uint64_t tag;
    sqlite3_randomness(sizeof tag, &tag);
    char *folder = folder_of(path);
    char *draft = format_text("%s%s/.cairn-%llx", *folder == '/' ? "" : "./", folder,
                              (unsigned long long)tag);
    int made = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool ok = (made >= 0 && !close(made)) || cannot_create(path, error);
    ok = ok && write_draft(database, draft, path, error) && give_name(draft, path, error);
    if (made >= 0)
        unlink(draft);
    /* As in SQLite, a folder that cannot be synced is no failure: some file systems never can. */
    int entries = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (entries >= 0) {
        fsync(entries);
        close(entries);
    }
    free(draft);
    free(folder);
    return ok;
}

void database_begin(Database *database, Access access) {
    database->failure = 0;
    database->writing = access == ACCESS_WRITE;
    sqlite3_busy_timeout(database->handle, access == ACCESS_GLANCE ? GLANCE_MS : WAIT_MS);
    if (database->writing && database->read_only)
        check(database, SQLITE_READONLY);
    database_run(database, database->writing ? "BEGIN IMMEDIATE" : "BEGIN", NULL);
}

/* A query left halfway would keep its lock, and hold up every writer. */
static void end_queries(Database *database) {
    for (int i = 0; i < database->statement_count; i++)
        sqlite3_reset(database->statements[i].query);
}

bool database_abandon(Database *database, Error *error) {
    end_queries(database);
    if (!sqlite3_get_autocommit(database->handle))
        sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    if (database->failure)
        *error = database->error;
    return false;
}

bool database_commit(Database *database, Error *error) {
    end_queries(database);
    database_run(database, "COMMIT", NULL);
    return !database->failure || database_abandon(database, error);
}

void database_check(Database *database) {
    SqlRow row = {0};
    database_next(database, database_query(database, "PRAGMA quick_check(1)", NULL), &row);
    if (!row.cells[0].text || strcmp(row.cells[0].text, "ok") != 0)
        database_damaged(database, "its pages are not sound");
}

SqlValue sql_integer(int64_t value) {
    return (SqlValue){SQL_INTEGER, .integer = value};
}

SqlValue sql_real(double value) {
    /* SQLite does not keep the sign of a zero. */
    return isnan(value) ? (SqlValue){0} : (SqlValue){SQL_REAL, .real = value ? value : 0};
}

SqlValue sql_text(const char *text) {
    return text ? (SqlValue){SQL_TEXT, .text = text, .size = strlen(text)} : (SqlValue){0};
}

SqlValue sql_doubles(const double *values, size_t count) {
    return values ? (SqlValue){SQL_BLOB, .blob = values, .size = count * sizeof *values}
                  : (SqlValue){0};
}

int sql_count(const SqlValue *cell) {
    bool fits = cell->type == SQL_INTEGER && cell->integer >= 0 && cell->integer <= INT_MAX;
    return fits ? (int)cell->integer : -1;
}

static int bind(Query *query, int index, const SqlValue *cell) {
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

static SqlValue column(Query *query, int index) {
    sqlite3_value *value = sqlite3_column_value(query, index);
    switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
        return sql_integer(sqlite3_value_int64(value));
    case SQLITE_FLOAT:
        return sql_real(sqlite3_value_double(value));
    case SQLITE_TEXT:
        return sql_text((const char *)sqlite3_value_text(value));
    case SQLITE_BLOB:
        return (SqlValue){SQL_BLOB, .blob = sqlite3_value_blob(value),
                          .size = sqlite3_value_bytes(value)};
    default:
        return (SqlValue){0};
    }
}

Query *database_query(Database *database, const char *sql, const SqlRow *parameters) {
    if (database->failure)
        return NULL;
    Query *query = NULL;
    for (int i = 0; i < database->statement_count && !query; i++)
        if (database->statements[i].sql == sql)
            query = database->statements[i].query;
    if (!query) {
        if (!check(database, sqlite3_prepare_v2(database->handle, sql, -1, &query, NULL)))
            return NULL;
        APPEND(database->statements, database->statement_count, (Statement){sql, query});
    }
    sqlite3_reset(query);
    for (int i = 0; parameters && i < parameters->count; i++)
        check(database, bind(query, i + 1, &parameters->cells[i]));
    return query;
}

bool database_next(Database *database, Query *query, SqlRow *row) {
    int code = database->failure ? SQLITE_DONE : sqlite3_step(query);
    if (!check(database, code) || code != SQLITE_ROW)
        return false;
    row->count = sqlite3_column_count(query);
    for (int i = 0; i < row->count; i++)
        row->cells[i] = column(query, i);
    return true;
}

int64_t database_run(Database *database, const char *sql, const SqlRow *parameters) {
    SqlRow row = {0};
    Query *query = database_query(database, sql, parameters);
    int64_t first = database_next(database, query, &row) ? row.cells[0].integer : 0;
    check(database, sqlite3_reset(query));
    return first;
}
