/* Which files open, and that those that do not are left alone. */
#include "models/support/memory.h"
#include "models/support/random.h"
#include "sessions/store/change.h"
#include "sessions/store/publish.h"
#include "sessions/store/writer.h"
#include "tests/sessions/store/helpers.h"

#include <errno.h>
#include <glob.h>
#include <math.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(files, .timeout = 300);

/* Makes a.cairn and returns its text. */
static const char *make_study(void) {
    Session *session = session_of("a.cairn", WORDS("x=0..1", "s=a,b"), 0);
    for (int i = 0; i < 3; i++)
        SUCCEEDS(action_add(session, WORDS("x=0.25", "s=b", "y=81.2"), false, NULL, &error));
    const char *text = text_of(session);
    session_close(session);
    return text;
}

static void assert_refused_untouched(const char *name, const char *cause) {
    size_t size, size_after;
    const char *path = temp_path(name), *before = file_content(path, &size);
    REFUSED(session_open(path, &error), cause);
    assert_contains(error.message, name);
    const char *after = file_content(path, &size_after);
    cr_assert(size == size_after && !memcmp(before, after, size), "%s was changed", name);
    glob_t beside;
    cr_assert_eq(glob(until_end(format_text("%s-*", path)), 0, NULL, &beside), GLOB_NOMATCH);
}

Test(files, a_missing_file_is_not_created) {
    REFUSED(session_open(temp_path("none.cairn"), &error), "No such file");
    cr_assert(access(temp_path("none.cairn"), F_OK));
    REFUSED(session_open(temp_path(""), &error), "not a file");
    cr_assert_eq(mkfifo(temp_path("pipe"), 0600), 0);
    REFUSED(session_open(temp_path("pipe"), &error), "not a file");
}

Test(files, foreign_files_are_refused) {
    temp_file("empty", "");
    assert_refused_untouched("empty", "not a cairn study");
    temp_file("table.csv", "x,y\n1,2\n");
    assert_refused_untouched("table.csv", "not a cairn study");
    run_sql("optuna.db", "PRAGMA journal_mode = WAL; CREATE TABLE trials (id)");
    assert_refused_untouched("optuna.db", "another program's");
}

Test(files, a_newer_file_is_refused) {
    make_study();
    run_sql("a.cairn", "PRAGMA user_version = 3");
    assert_refused_untouched("a.cairn", "newer cairn");
}

Test(files, changed_or_lost_rows_are_noticed) {
    static const char *const HARMS[] = {
        "DELETE FROM trial_versions WHERE trial = 2",
        "DELETE FROM history WHERE position = 2",
        "DELETE FROM history",
        "DELETE FROM setups",
        "UPDATE trial_versions SET y1 = 80 WHERE trial = 1",
        "UPDATE trial_versions SET p1 = 'warm'",
        "UPDATE trial_versions SET p1 = p2, p2 = p1",
        "UPDATE trial_versions SET note = origin, origin = 'a'",
        "UPDATE trial_versions SET seconds = 3",
        "UPDATE trial_versions SET source = 1",
        "UPDATE trial_versions SET details = '{\"labels\":{\"a\":\"b\"}}'",
        "UPDATE setups SET setup = '{}'",
        "INSERT INTO flips VALUES (4, 99, 0)",
        "INSERT INTO curve_versions VALUES (2, 0, 9, 1, 1, 0.5)",
        "DROP TABLE curve_versions",
        "ALTER TABLE flips RENAME TO old; CREATE VIEW flips AS SELECT * FROM old",
    };
    for (int i = 0; i < COUNT_OF(HARMS); i++) {
        make_study();
        run_sql("a.cairn", HARMS[i]);
        assert_refused_untouched("a.cairn", "is damaged");
        unlink(temp_path("a.cairn"));
    }
}

Test(files, a_cut_file_is_refused) {
    size_t size;
    make_study();
    const char *bytes = file_content(temp_path("a.cairn"), &size);
    for (size_t kept = 100; kept < size - 4096; kept += 3000) {
        temp_bytes("cut.cairn", bytes, kept);
        assert_refused_untouched("cut.cairn", "is damaged");
    }
}

Test(files, a_flipped_bit_is_refused_or_harmless) {
    const char *text = make_study();
    size_t size;
    char *bytes = (char *)file_content(temp_path("a.cairn"), &size);
    Random random = random_seeded(2, 0);
    int refused = 0;
    for (int i = 0; i < 600; i++) {
        int at, bit = 1 << random_below(&random, 8);
        do
            at = random_below(&random, (int)size);
        while (!bytes[at]);
        bytes[at] ^= bit;
        Session *session = session_open(temp_bytes("b.cairn", bytes, size), &error);
        bytes[at] ^= bit;
        if (session)
            cr_assert_str_eq(text_of(session), text, "byte %d", at);
        bool saved = session && action_note(session, 1, "on", &error);
        const char *after = saved ? text_of(session) : NULL;
        refused += !saved;
        session_close(session);
        session = saved ? reopened("b.cairn") : NULL;
        if (session)
            cr_assert_str_eq(text_of(session), after, "byte %d", at);
        session_close(session);
    }
    cr_assert_gt(refused, 300);
}

/* A stranger's file can carry a right checksum. */
Test(files, impossible_contents_are_refused_whatever_the_checksum) {
    for (int flaw = 0; flaw < 7; flaw++) {
        Setup setup = setup_of(WORDS("x=0..1", "s=a,b"), 0);
        Trial trial = {1,
                       TRIAL_DONE,
                       .point = (double[]){0.5, flaw == 0 ? 2 : 1},
                       .values = {flaw == 1 ? INFINITY : 1},
                       .note = flaw == 2 ? "\xff" : NULL,
                       .seconds = -(flaw == 3)};
        setup.space.params[0].log = flaw == 4;
        setup.space.params[1].levels[0].retired = setup.space.params[1].levels[1].retired =
            flaw == 5;
        if (flaw == 6) { /* x depends on itself */
            setup.space.params[0].when = allocate(1, sizeof(double));
            setup.space.params[0].when_count = 1;
        }
        StudyHistory history = {0};
        history_add_trial(&history, history_add_setup(&history, 0, NULL, &setup, NULL), &trial,
                          NULL);
        history_add_action(&history, ACTION_NEW, "made", 0);
        Database *database = database_new("a");
        history_write(database, &history, 0, 1);
        history_free(&history);
        SUCCEEDS(database_publish(database, temp_path("a.cairn"), &error));
        assert_refused_untouched("a.cairn", "is damaged");
        cr_assert_not(strstr(error.message, "checksum"));
        unlink(temp_path("a.cairn"));
        database_close(database);
        setup_free(&setup);
    }
}

Test(files, a_strangers_trigger_does_not_run) {
    make_study();
    run_sql("a.cairn",
            "CREATE TRIGGER t AFTER INSERT ON history BEGIN DELETE FROM trial_versions; END");
    Session *session = reopened("a.cairn");
    SUCCEEDS(action_note(session, 1, "fine", &error));
    session_close(session);
    session = reopened("a.cairn");
    cr_assert_eq(session_study(session)->count, 3);
    session_close(session);
}

Test(files, a_read_only_study_opens_for_viewing_and_forking) {
    const char *text = make_study();
    chmod(temp_path("a.cairn"), 0444);
    Session *session = reopened("a.cairn");
    cr_assert(session_read_only(session));
    REFUSED(action_undo(session, &error), "read-only");
    cr_assert_str_eq(text_of(session), text);
    SUCCEEDS(session_fork(session, temp_path("b.cairn"), 0, &error));
    Session *copy = reopened("b.cairn");
    cr_assert_str_neq(session_identity(copy), session_identity(session));
    SUCCEEDS(action_undo(copy, &error));
    session_close(copy);
    session_close(session);
}

Test(files, nothing_is_ever_overwritten) {
    Session *session = session_of(NULL, WORDS("x=0..1"), 0);
    REFUSED(session_fork(session, temp_file("notes", "mine"), 0, &error), "already exists");
    cr_assert_str_eq(file_content(temp_path("notes"), NULL), "mine");
    temp_file("a.cairn-journal", "an interrupted change");
    REFUSED(session_fork(session, temp_path("a.cairn"), 0, &error), "earlier study");
    REFUSED(session_fork(session, temp_path("no/a.cairn"), 0, &error), "No such file");
    session_close(session);
}

static int without_locks(int descriptor, int command, ...) {
    (void)descriptor, (void)command;
    errno = ENOLCK;
    return -1;
}

Test(files, a_file_system_without_locks_is_named_at_once) {
    make_study();
    sqlite3_vfs *vfs = sqlite3_vfs_find(NULL);
    vfs->xSetSystemCall(vfs, "fcntl", (sqlite3_syscall_ptr)(void (*)(void))without_locks);
    assert_refused_untouched("a.cairn", "its file system has no locks");
}

/* Each NAME.txt is what NAME.cairn held when its format was released. Never remake a .cairn. */
Test(files, every_fixture_opens_whole) {
    glob_t found;
    cr_assert_eq(glob("tests/sessions/fixtures/*.cairn", 0, NULL, &found), 0);
    cr_assert_geq(found.gl_pathc, 4);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size;
        const char *path = found.gl_pathv[i], *bytes = file_content(path, &size);
        temp_bytes("a.cairn", bytes, size);
        Session *session = reopened("a.cairn");
        char *expected = until_end(format_text("%.*s.txt", (int)strlen(path) - 6, path));
        cr_assert_str_eq(text_of(session), file_content(expected, NULL), "%s", path);
        history_text(session, session_position(session));
        SUCCEEDS(action_ask(session, 0, &(Request){0}, NULL, &error));
        session_close(session);
    }
    globfree(&found);
}
