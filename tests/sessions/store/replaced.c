/* A study's file that another program overwrites, replaces, moves or deletes while it is open. */
#include "sessions/store/change.h"
#include "tests/sessions/store/disk.h"
#include "tests/sessions/store/helpers.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static Session *session;

/* a.cairn and theirs.cairn part after trial 1, and have the same size, counters and position. */
static void diverge(void) {
    use_faulty_disk();
    session = session_of("a.cairn", WORDS("x=0..1"), 0);
    planned(session, 0.5, 0);
    copy_file("a.cairn", "theirs.cairn");
    copy_file("a.cairn", "older.cairn");
    CAIRN_OK("tell", "theirs.cairn", "1", "2");
    SUCCEEDS(told(session, 1, WORDS("1")));
}

static void end(void) {
    session_close(session);
}

TestSuite(replaced, .init = diverge, .fini = end, .timeout = 300);

/* Even its time stays as it was. */
static void overwrite(void) {
    struct stat before;
    stat(temp_path("a.cairn"), &before);
    copy_file("theirs.cairn", "a.cairn");
    utimensat(AT_FDCWD, temp_path("a.cairn"), (struct timespec[]){before.st_atim, before.st_mtim},
              0);
}

static void rename_over(void) {
    copy_file("theirs.cairn", "partial");
    cr_assert_eq(rename(temp_path("partial"), temp_path("a.cairn")), 0);
}

static void assert_refused_and_saveable(const char *cause) {
    const char *shown = history_text(session, 3);
    int run;
    REFUSED(action_note(session, 1, "mine", &error), cause);
    REFUSED(session_refresh(session, NULL, &error), cause);
    REFUSED(run_begin(session, &run, &error), cause);
    REFUSED(run_heartbeat(session, 1, &error), cause);
    cr_assert_eq(session_position(session), 3);
    SUCCEEDS(session_fork(session, temp_path("saved.cairn"), 0, &error));
    Session *saved = reopened("saved.cairn");
    cr_assert_str_eq(history_text(saved, 3), shown);
    cr_assert_eq(trial_of(saved, 1)->values[0], 1);
    session_close(saved);
    unlink(temp_path("saved.cairn"));
}

Test(replaced, by_a_copy_in_place) {
    overwrite();
    assert_refused_and_saveable("replaced");
    cr_assert(same_bytes("a.cairn", "theirs.cairn"));
}

Test(replaced, and_then_locked_is_not_taken_for_being_back) {
    overwrite();
    REFUSED(session_refresh(session, NULL, &error), "replaced");
    sqlite3 *other;
    sqlite3_open(temp_path("a.cairn"), &other);
    cr_assert_eq(sqlite3_exec(other, "BEGIN EXCLUSIVE", NULL, NULL, NULL), SQLITE_OK);
    REFUSED(session_refresh(session, NULL, &error), "locked");
    sqlite3_close(other);
}

Test(replaced, by_a_rename) {
    rename_over();
    assert_refused_and_saveable("replaced");
    cr_assert(same_bytes("a.cairn", "theirs.cairn"));
}

Test(replaced, by_an_older_version_a_fork_or_something_else) {
    SUCCEEDS(session_fork(session, temp_path("fork.cairn"), 0, &error));
    copy_file("older.cairn", "a.cairn");
    assert_refused_and_saveable("replaced");
    copy_file("fork.cairn", "a.cairn");
    assert_refused_and_saveable("replaced");
    cr_assert(same_bytes("a.cairn", "fork.cairn"));
    temp_file("a.cairn", "");
    assert_refused_and_saveable("not a cairn study");
    cr_assert_str_eq(file_content(temp_path("a.cairn"), NULL), "");
}

Test(replaced, by_nothing_until_it_comes_back) {
    cr_assert_eq(rename(temp_path("a.cairn"), temp_path("moved.cairn")), 0);
    assert_refused_and_saveable("moved or deleted while open");
    cr_assert(access(temp_path("a.cairn"), F_OK));
    copy_file("moved.cairn", "a.cairn");
    SUCCEEDS(action_note(session, 1, "back", &error));
    cr_assert_str_eq(run_sql("a.cairn", "SELECT note FROM trials"), "back\n");
    cr_assert_str_eq(run_sql("moved.cairn", "SELECT note FROM trials"), "\n");
}

Test(replaced, by_a_version_that_goes_on_from_it_is_simply_followed) {
    void (*const ways[])(void) = {overwrite, rename_over};
    for (int i = 0; i < 2; i++) {
        copy_file("a.cairn", "theirs.cairn");
        CAIRN_OK("add", "theirs.cairn", "x=0.1", "y=5");
        ways[i]();
        planned(session, 0.2, 0);
    }
    cr_assert_str_eq(run_sql("a.cairn", "SELECT group_concat(x) FROM trials"),
                     "0.5,0.1,0.2,0.1,0.2\n");
}

static void (*interference)(void);

static void interfere_once(void) {
    disk_hooks.sync = NULL;
    interference();
}

static bool decide_while_interfered(Change *change, const Study *study, void *context,
                                    Error *failure) {
    (void)study, (void)context, (void)failure;
    change_add(change, &(double){0.3});
    interference();
    return true;
}

/* The first sync is the journal's, just before the file itself is written. */
Test(replaced, in_the_middle_of_saving) {
    copy_file("a.cairn", "mine.cairn");
    for (int i = 0; i < 4; i++) {
        interference = i % 2 ? rename_over : overwrite;
        disk_hooks.sync = i < 2 ? NULL : interfere_once;
        REFUSED(i < 2 ? session_change(session, ACTION_ASK, decide_while_interfered, NULL, &error)
                      : action_note(session, 1, "mine", &error),
                "replaced");
        cr_assert(same_bytes("a.cairn", "theirs.cairn"), "way %d", i);
        cr_assert(access(temp_path("a.cairn-journal"), F_OK),
                  "a journal would be rolled back into it");
        cr_assert_eq(session_position(session), 3);
        copy_file("mine.cairn", "a.cairn");
    }
    SUCCEEDS(action_note(session, 1, "mine", &error));
}

static int syncs, to_watcher[2];

/* The journal is synced twice, and then the file. The pause is the watcher's chance to misuse it.
 */
static void rename_under_the_watcher(void) {
    if (++syncs != 3)
        return;
    rename_over();
    cr_assert_eq(write(to_watcher[1], "", 1), 1);
    usleep(100000);
}

Test(replaced, while_one_process_saves_and_another_watches) {
    const char *path = temp_path("a.cairn");
    int ready[2], status;
    char byte;
    cr_assert(!pipe(to_watcher) && !pipe(ready));
    pid_t watcher = fork();
    if (!watcher) {
        Session *own = session_open(path, &error);
        _exit(write(ready[1], "", 1) != 1 || read(to_watcher[0], &byte, 1) != 1 ||
              session_refresh(own, NULL, &error));
    }
    cr_assert_eq(read(ready[0], &byte, 1), 1);
    disk_hooks.sync = rename_under_the_watcher;
    REFUSED(action_note(session, 1, "mine", &error), "replaced");
    waitpid(watcher, &status, 0);
    cr_assert(!status && same_bytes("a.cairn", "theirs.cairn"));
}

Test(replaced, by_itself_slowly_is_waited_for) {
    size_t size;
    const char *path = temp_path("a.cairn"), *bytes = file_content(path, &size);
    FILE *file = fopen(path, "we");
    cr_assert(file && fwrite(bytes, 1, 5000, file) == 5000 && !fflush(file));
    if (!fork()) {
        usleep(20000);
        _exit(fwrite(bytes + 5000, 1, size - 5000, file) != size - 5000 || fflush(file));
    }
    SUCCEEDS(action_note(session, 1, "waited", &error));
    wait(NULL);
    fclose(file);
}

Test(replaced, under_a_run_ends_it_and_harms_neither_version) {
    Ran ran = CAIRN("run", "a.cairn", "--budget", "3", "--", "sh", "-c",
                    "cp theirs.cairn a.cairn; echo cairn: y=3", "{x}");
    assert_refused(ran, 1, "replaced while open");
    cr_assert(same_bytes("a.cairn", "theirs.cairn"));
}
