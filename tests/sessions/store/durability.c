/* Nothing that was acknowledged is lost, and no change shows in part: under kills, failing disks
 * and many processes at once. */
#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "sessions/store/change.h"
#include "tests/sessions/store/disk.h"
#include "tests/sessions/store/helpers.h"

#include <glob.h>
#include <signal.h>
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

Test(durability, a_failing_or_full_disk_leaves_the_study_whole, .init = use_faulty_disk) {
    Session *session = session_of("a.cairn", WORDS("x=0..1"), 0);
    int failures = 0;
    for (Fault fault = 0; fault <= FAULT_READING; fault++)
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
    Setup setup = setup_of(WORDS("x=0..1:0.05", "z=1..5:int"), 0);
    setup.outcomes[0].has_noise = true; /* of 0, so that no point is repeated on purpose */
    Session *watcher = session_create(temp_path("a.cairn"), &setup, NULL, 0, &error);
    cr_assert(watcher, "%s", error.message);
    setup_free(&setup);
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
