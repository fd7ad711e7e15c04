/* Studies that cairn 0.1.0 saved, in format 1. */
#include "models/support/memory.h"
#include "tests/sessions/store/disk.h"
#include "tests/sessions/store/helpers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(migration, .timeout = 300);

static const char *const FIXTURES[] = {"plain",       "candidates", "formula",
                                       "freeze-thaw", "history",    "runs"};

/* Makes a.cairn and old.cairn copies of the fixture. */
static void fetch(const char *fixture) {
    size_t size;
    const char *bytes =
        file_content(until_end(format_text("tests/sessions/fixtures/%s.cairn", fixture)), &size);
    unlink(temp_path("a.cairn"));
    temp_bytes("a.cairn", bytes, size);
    temp_bytes("old.cairn", bytes, size);
}

static int format_of(const char *name) {
    return (int)strtol(run_sql(name, "PRAGMA user_version"), NULL, 10);
}

static bool add_note(Session *session) {
    return action_note(session, 1, "migrated", &error);
}

Test(migration, reading_and_refused_changes_touch_nothing) {
    for (int i = 0; i < COUNT_OF(FIXTURES); i++) {
        fetch(FIXTURES[i]);
        static const char *const COMMANDS[] = {"list", "status", "history", "export", "space"};
        for (int k = 0; k < COUNT_OF(COMMANDS); k++)
            CAIRN_OK(COMMANDS[k], "a.cairn");
        Session *session = reopened("a.cairn");
        const char *text = text_of(session);
        REFUSED(action_note(session, 999, "none", &error), "no trial 999");
        SUCCEEDS(session_refresh(session, NULL, &error));
        SUCCEEDS(session_fork(session, temp_path(FIXTURES[i]), 0, &error));
        cr_assert_str_eq(text_of(session), text);
        cr_assert_eq(format_of(FIXTURES[i]), 2);

        chmod(temp_path("a.cairn"), 0444);
        REFUSED(add_note(session), "read-only");
        cr_assert(same_bytes("a.cairn", "old.cairn"), "%s", FIXTURES[i]);
        chmod(temp_path("a.cairn"), 0644);
        SUCCEEDS(add_note(session));
        session_close(session);
    }
}

Test(migration, the_first_change_keeps_every_moment_and_all_outside_the_history) {
    static const char OUTSIDE[] = "SELECT * FROM file; SELECT * FROM runs; SELECT * FROM leases";
    for (int i = 0; i < COUNT_OF(FIXTURES); i++) {
        fetch(FIXTURES[i]);
        Session *old = reopened("old.cairn"), *session = reopened("a.cairn");
        int positions = session_position(old);
        SUCCEEDS(add_note(session));
        session_close(session);
        session = reopened("a.cairn");
        cr_assert_eq(format_of("a.cairn"), 2);
        cr_assert_str_eq(history_text(session, positions), history_text(old, positions));
        cr_assert_str_eq(run_sql("a.cairn", OUTSIDE), run_sql("old.cairn", OUTSIDE));
        cr_assert_str_eq(run_sql("a.cairn",
                                 "SELECT name FROM sqlite_master WHERE sql LIKE '%STRICT%'"
                                 " OR name LIKE 'format1%'; PRAGMA integrity_check"),
                         "ok\n");
        SUCCEEDS(action_undo(session, &error));
        cr_assert_str_eq(text_of(session), text_of(old));
        while (action_undo(session, &error))
            continue;
        assert_contains(error.message, "nothing to undo");
        cr_assert_str_eq(text_of(session), strchr(history_text(old, 1), '\n') + 1);
        SUCCEEDS(action_rewind(session, positions, &error));
        cr_assert_str_eq(text_of(session), text_of(old));
        session_close(session);
        session_close(old);
    }
}

Test(migration, an_undo_from_before_is_redone_and_undone_numbers_stay_used) {
    fetch("history");
    assert_contains(CAIRN_OK("redo", "a.cairn"), "redid 19: edited trial 2: yield=66");
    cr_assert_str_eq(run_sql("a.cairn", "SELECT trial, solvent, ph, yield FROM trials"),
                     "1|THF||41.5\n2|DMF||66.0\n3|water|7.0|22.0\n4|water|7.0|70.0\n5|THF||\n"
                     "7|water|8.5|33.0\n");
    CAIRN_OK("rewind", "a.cairn", "6");
    cr_assert_str_eq(run_sql("a.cairn", "SELECT stirring FROM trials WHERE trial > 4"),
                     "slow\nfast\n");
    assert_contains(CAIRN_OK("ask", "a.cairn", "--repeat", "1", "--json"), "\"trial\":8");
}

Test(migration, the_history_shows_which_curves_have_no_checkpoint) {
    fetch("runs");
    for (int migrated = 0; migrated < 2; migrated++) {
        Session *session = reopened("a.cairn");
        cr_assert_not(trial_of(session, 1)->no_checkpoint, "imported, but a run has trained it");
        cr_assert_not(trial_of(session, 2)->no_checkpoint, "its edit was undone");
        cr_assert(trial_of(session, 3)->no_checkpoint, "imported");
        cr_assert(trial_of(session, 4)->no_checkpoint, "its settings were edited");
        SUCCEEDS(migrated || add_note(session));
        session_close(session);
    }
}

Test(migration, a_run_takes_up_its_trial_from_the_old_checkpoint) {
    fetch("runs");
    char *folder = until_end(realpath("tests/sessions/fixtures/runs.cairn.runs", NULL));
    output_of(run_program((const char *[]){"cp", "-r", folder, "a.cairn.runs", NULL}));
    static const char TRAIN[] =
        "for epoch in $(seq $(($(cat \"$CAIRN_DIR/checkpoint\") + 1)) $CAIRN_TO_EPOCH); do"
        " echo cairn: epoch=$epoch loss=$((100 / epoch)); done; echo $epoch "
        ">\"$CAIRN_DIR/checkpoint\"";
    CAIRN_OK("run", "a.cairn", "--budget", "5", "--", "sh", "-c", TRAIN, "{lr}");
    cr_assert_str_eq(
        run_sql("a.cairn", "SELECT epochs_run, epochs_spent FROM trials WHERE trial = 2"), "6|6\n");
}

Test(migration, another_session_that_has_the_old_file_open_goes_on) {
    fetch("history");
    Session *watcher = reopened("a.cairn"), *writer = reopened("a.cairn");
    CAIRN_OK("note", "a.cairn", "1", "first");
    bool changed;
    SUCCEEDS(session_refresh(watcher, &changed, &error));
    cr_assert(changed);
    SUCCEEDS(action_note(writer, 2, "second", &error));
    SUCCEEDS(session_refresh(watcher, NULL, &error));
    cr_assert_str_eq(trial_of(writer, 1)->note, "first");
    cr_assert_str_eq(text_of(watcher), text_of(writer));
    copy_file("old.cairn", "a.cairn");
    REFUSED(add_note(writer), "replaced");
    session_close(watcher);
    session_close(writer);
}

Test(migration, a_run_of_the_old_release_is_not_cut_off) {
    fetch("runs");
    run_sql("a.cairn", "UPDATE runs SET seen = strftime('%s', 'now')");
    assert_refused(CAIRN("note", "a.cairn", "1", "now"), 1, "an older cairn is running");
    cr_assert_eq(format_of("a.cairn"), 1);
}

/* Returns whether the note is there. */
static bool assert_old_or_migrated(const char *before, int positions) {
    Session *session = reopened("a.cairn");
    bool saved = session_position(session) > positions;
    cr_assert_str_eq(history_text(session, positions), before);
    cr_assert_eq(format_of("a.cairn"), saved ? 2 : 1);
    cr_assert(saved || same_bytes("a.cairn", "old.cairn"));
    session_close(session);
    return saved;
}

Test(migration, a_failing_or_full_disk_leaves_the_old_study_whole, .init = use_faulty_disk) {
    int failures = 0;
    for (Fault fault = FAULT_ONCE; fault <= FAULT_READING; fault++)
        for (int nth = 1, struck = true; struck; nth++) {
            fetch("runs");
            Session *session = reopened("a.cairn");
            int positions = session_position(session);
            const char *before = history_text(session, positions);
            break_disk(fault, nth);
            bool saved = add_note(session);
            struck = mend_disk();
            bool landed = saved || strstr(error.message, "the change is in the file");
            cr_assert_eq(assert_old_or_migrated(before, positions), landed, "%d at %d", fault, nth);
            SUCCEEDS(action_note(session, 2, "and now", &error));
            failures += !saved;
            session_close(session);
        }
    cr_assert_gt(failures, 100);
}

Test(migration, a_kill_at_any_write_leaves_the_old_study_whole, .init = use_faulty_disk) {
    int kills = 0;
    for (int status = 1; status; kills++) {
        fetch("history");
        Session *session = reopened("a.cairn");
        int positions = session_position(session);
        const char *before = history_text(session, positions), *path = temp_path("a.cairn");
        session_close(session);
        if (!fork()) {
            session = session_open(path, &error);
            break_disk(FAULT_KILL, kills + 1);
            _exit(!add_note(session));
        }
        wait(&status);
        cr_assert(!status || WEXITSTATUS(status) == KILLED);
        cr_assert(assert_old_or_migrated(before, positions) || status);
        unlink(temp_path("a.cairn-journal"));
    }
    cr_assert_gt(kills, 30);
}
