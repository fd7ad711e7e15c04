/* Nothing that was acknowledged is lost, and no change shows in part: under kills, failing disks
 * and many processes at once. */
#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "sessions/store/change.h"
#include "tests/sessions/store/helpers.h"

#include <glob.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(durability, .timeout = 300);

/* Two trials, with notes long enough that the change spans several pages. */
static bool decide_pair(Change *change, const Study *study, void *context, Error *failure) {
    (void)context, (void)failure;
    for (int i = 0; i < 2; i++) {
        Trial *trial = change_add(change, &(double){0.5});
        trial->status = TRIAL_DONE;
        trial->values[0] = study->count + i;
        trial->note = format_text("%3000d", trial->id);
    }
    return true;
}

static bool add_pair(Session *session) {
    return session_change(session, ACTION_ADD, decide_pair, NULL, &error);
}

static int whole_pairs(const Session *session) {
    const Study *study = session_study(session);
    bool whole = study->count % 2 == 0;
    for (int i = 0; i < study->count; i++)
        whole = whole && study->trials[i].values[0] == i && strlen(study->trials[i].note) == 3000;
    cr_assert(whole, "half a change shows among %d trials", study->count);
    return study->count / 2;
}

static int pairs_on_disk(const char *name) {
    Session *session = reopened(name);
    int pairs = whole_pairs(session);
    session_close(session);
    return pairs;
}

/* Returns how many changes a writer acknowledged before it was killed. */
static int write_until_killed(const char *path, int microseconds) {
    int ends[2], count = 0;
    char byte;
    cr_assert_eq(pipe(ends), 0);
    pid_t writer = fork();
    cr_assert_geq(writer, 0);
    if (!writer) {
        Session *session = session_open(path, &error);
        while (session && write(ends[1], "", 1) == 1 && add_pair(session))
            continue;
        _exit(1);
    }
    close(ends[1]);
    cr_assert_eq(read(ends[0], &byte, 1), 1);
    usleep(microseconds);
    kill(writer, SIGKILL);
    int status;
    waitpid(writer, &status, 0);
    cr_assert(WIFSIGNALED(status), "the writer failed by itself");
    while (read(ends[0], &byte, 1) == 1)
        count++;
    close(ends[0]);
    return count;
}

Test(durability, a_thousand_kills_lose_nothing_and_show_no_half_change) {
    const char *path = temp_path("a.cairn"), *journal = temp_path("a.cairn-journal");
    Random random = random_seeded(1, 0);
    int pairs = 0, interrupted = 0;
    for (int kills = 0; kills < 1000; kills++) {
        if (kills % 25 == 0) { /* keeps the study, and so the test, small */
            unlink(path);
            unlink(journal);
            session_close(session_of("a.cairn", WORDS("x=0..1"), 0));
            pairs = 0;
        }
        int acknowledged = pairs + write_until_killed(path, random_below(&random, 3000));
        interrupted += !access(journal, F_OK);
        pairs = pairs_on_disk("a.cairn");
        cr_assert(pairs == acknowledged || pairs == acknowledged + 1,
                  "%d were acknowledged, and %d are there", acknowledged, pairs);
    }
    cr_assert_gt(interrupted, 0, "no kill fell within a transaction");
}

/* A file system whose Nth operation fails, and perhaps every one after it. */

typedef enum { FAULT_ONCE, FAULT_LASTING, FAULT_FULL, FAULT_READING, FAULT_COUNT } Fault;

static struct {
    Fault fault;
    int countdown; /* 0 while the disk is well */
    bool struck;
} disk;

static bool strikes(bool applies) {
    if (!applies || !disk.countdown)
        return false;
    if (disk.countdown > 1) {
        disk.countdown--;
        return false;
    }
    disk.countdown = disk.fault == FAULT_LASTING || disk.fault == FAULT_FULL;
    return disk.struck = true;
}

static bool write_strikes(void) {
    return strikes(disk.fault == FAULT_ONCE || disk.fault == FAULT_LASTING);
}

static sqlite3_vfs *real_vfs;
static const sqlite3_io_methods *real; /* a study and its journal differ only in how they lock */

static int faulty_read(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset) {
    return strikes(disk.fault == FAULT_READING) ? SQLITE_IOERR_READ
                                                : real->xRead(file, bytes, size, offset);
}

/* A write that fails has written half. */
static int faulty_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    if (!strikes(disk.fault != FAULT_READING))
        return real->xWrite(file, bytes, size, offset);
    if (size > 1)
        real->xWrite(file, bytes, size / 2, offset);
    return disk.fault == FAULT_FULL ? SQLITE_FULL : SQLITE_IOERR_WRITE;
}

static int faulty_sync(sqlite3_file *file, int flags) {
    return write_strikes() ? SQLITE_IOERR_FSYNC : real->xSync(file, flags);
}

static int faulty_truncate(sqlite3_file *file, sqlite3_int64 size) {
    return write_strikes() ? SQLITE_IOERR_TRUNCATE : real->xTruncate(file, size);
}

static int faulty_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                       int *out) {
    (void)vfs;
    static sqlite3_io_methods kinds[2];
    int code = real_vfs->xOpen(real_vfs, name, file, flags, out);
    if (code != SQLITE_OK)
        return code;
    sqlite3_io_methods *methods = &kinds[!(flags & SQLITE_OPEN_MAIN_DB)];
    real = file->pMethods;
    *methods = *real;
    methods->xRead = faulty_read;
    methods->xWrite = faulty_write;
    methods->xSync = faulty_sync;
    methods->xTruncate = faulty_truncate;
    file->pMethods = methods;
    return SQLITE_OK;
}

static int faulty_delete(sqlite3_vfs *vfs, const char *name, int sync) {
    (void)vfs;
    int code = write_strikes() ? SQLITE_IOERR_DELETE : real_vfs->xDelete(real_vfs, name, sync);
    return code == SQLITE_OK && sync && write_strikes() ? SQLITE_IOERR_DIR_FSYNC : code;
}

static void use_faulty_disk(void) {
    static sqlite3_vfs vfs;
    real_vfs = sqlite3_vfs_find(NULL);
    vfs = *real_vfs;
    vfs.zName = "faulty";
    vfs.xOpen = faulty_open;
    vfs.xDelete = faulty_delete;
    sqlite3_vfs_register(&vfs, true);
}

static void break_disk(Fault fault, int nth) {
    disk.fault = fault;
    disk.countdown = nth;
    disk.struck = false;
}

/* Returns whether the fault struck. */
static bool mend_disk(void) {
    disk.countdown = 0;
    return disk.struck;
}

Test(durability, a_failing_or_full_disk_leaves_the_study_whole, .init = use_faulty_disk) {
    Session *session = session_of("a.cairn", WORDS("x=0..1"), 0);
    int failures = 0;
    for (Fault fault = 0; fault < FAULT_COUNT; fault++)
        for (int nth = 1;; nth++) {
            int before = whole_pairs(session);
            break_disk(fault, nth);
            bool saved = add_pair(session), struck = mend_disk();
            cr_assert(saved || struck, "%s", error.message);
            cr_assert_eq(whole_pairs(session), before + saved, "an unsaved change shows");
            if (!saved)
                assert_contains(error.message, fault == FAULT_FULL ? "disk is full" : "a.cairn");
            bool landed = saved || strstr(error.message, "the change is in the file");
            cr_assert_eq(pairs_on_disk("a.cairn"), before + landed, "fault %d at %d", fault, nth);
            SUCCEEDS(session_refresh(session, NULL, &error));
            failures += !saved;
            if (!struck)
                break;
        }
    cr_assert_gt(failures, 40);
    session_close(session);
}

static int files_in_folder(void) {
    glob_t found;
    glob(temp_path("*"), GLOB_PERIOD, NULL, &found);
    int count = (int)found.gl_pathc - 2; /* . and .. */
    globfree(&found);
    return count;
}

Test(durability, a_new_file_that_cannot_be_written_leaves_nothing, .init = use_faulty_disk) {
    Session *session = session_of(NULL, WORDS("x=0..1"), 0);
    SUCCEEDS(add_pair(session));
    for (Fault fault = 0; fault <= FAULT_FULL; fault++)
        for (int nth = 1;; nth++) {
            break_disk(fault, nth);
            bool saved = session_fork(session, temp_path("a.cairn"), 0, &error);
            bool struck = mend_disk();
            cr_assert_eq(saved, !struck);
            cr_assert_eq(files_in_folder(), saved);
            if (saved) {
                cr_assert_gt(nth, 5);
                cr_assert_eq(pairs_on_disk("a.cairn"), 1);
                unlink(temp_path("a.cairn"));
                break;
            }
        }
    session_close(session);
}

Test(durability, thirty_two_processes_ask_and_tell_at_once_while_one_watches) {
    static const char SCRIPT[] =
        "for round in 1 2; do trial=$(\"$0\" ask a.cairn --json) || exit;"
        " trial=${trial#*:}; trial=${trial%%,*};"
        " \"$0\" tell a.cairn $trial $((trial * 7 % 13)) >/dev/null || exit; done";
    enum { PROCESSES = 32 };
    Session *watcher = session_of("a.cairn", WORDS("x=0..1:0.05", "z=1..5:int"), 0);
    const char *program = build_path("cairn"), *folder = temp_path("");
    for (int i = 0; i < PROCESSES; i++)
        if (!fork()) {
            if (!chdir(folder))
                execl("/bin/sh", "sh", "-c", SCRIPT, program, NULL);
            _exit(127);
        }
    for (int left = PROCESSES, status; left; usleep(10000)) {
        SUCCEEDS(session_refresh(watcher, NULL, &error));
        for (; left && waitpid(-1, &status, WNOHANG) > 0; left--)
            cr_assert_eq(status, 0);
    }
    SUCCEEDS(session_refresh(watcher, NULL, &error));
    const Study *study = session_study(watcher);
    PointSet points = {.width = 2};
    cr_assert_eq(study->count, 2 * PROCESSES);
    for (int i = 0; i < study->count; i++) {
        cr_assert_eq(study->trials[i].values[0], (i + 1) * 7 % 13);
        cr_assert_eq(point_set_add(&points, study->trials[i].point), i, "a point was asked twice");
    }
    Session *fresh = reopened("a.cairn");
    cr_assert_str_eq(text_of(watcher), text_of(fresh));
    point_set_free(&points);
    session_close(fresh);
    session_close(watcher);
}
