/* Asking while other processes write. */
#include "core/space/point_set.h"
#include "tests/sessions/store/disk.h"
#include "tests/sessions/store/helpers.h"

#include <sqlite3.h>
#include <time.h>

static Session *session, *rival;
static void (*rival_acts)(void);
static int rival_turns;
static clock_t locked_at, time_locked, time_of_rival;

/* The rival acts before every transaction, so the history has always moved. */
static void on_lock(int level) {
    clock_t now = clock();
    if (level == SQLITE_LOCK_RESERVED) {
        locked_at = now;
    } else if (locked_at && level <= SQLITE_LOCK_SHARED) {
        time_locked += now - locked_at;
        locked_at = -1;
    }
    static bool holding;
    if (level == SQLITE_LOCK_SHARED && !holding) {
        rival_acts();
        rival_turns++;
        time_of_rival += clock() - now;
    }
    holding = level != SQLITE_LOCK_NONE;
    locked_at = locked_at < 0 ? 0 : locked_at;
}

static void begin(Words specs, int epochs, void (*acts)(void)) {
    use_faulty_disk();
    session = session_of("a.cairn", specs, epochs);
    Asked asked;
    SUCCEEDS(action_ask(session, 0, &(Request){.count = 8}, &asked, &error));
    for (int i = 0; i < asked.count; i++)
        SUCCEEDS(told(session, asked.ids[i],
                      WORDS(number_exact(trial_of(session, asked.ids[i])->point[0]).text)));
    rival = reopened("a.cairn");
    rival_acts = acts;
    disk_hooks.lock = on_lock;
}

static void end(void) {
    disk_hooks.lock = NULL;
    session_close(rival);
    session_close(session);
}

TestSuite(rivals, .fini = end, .timeout = 300);

static void rival_asks(void) {
    SUCCEEDS(action_ask(rival, 0, &(Request){0}, NULL, &error));
}

static void rival_notes(void) {
    SUCCEEDS(action_note(rival, 1, number_exact(rival_turns).text, &error));
}

static void rival_narrows(void) {
    SetupEdit edit = {.part = SETUP_PARAM, .text = rival_turns % 2 ? "x=0..0.5" : "x=0..0.4"};
    SUCCEEDS(action_setup(rival, &edit, 1, &error));
}

static void assert_no_point_is_pending_twice(void) {
    const Study *study = session_study(session);
    PointSet pending = {.width = study->setup.space.count};
    for (int i = 0; i < study->count; i++)
        if (study->trials[i].status == TRIAL_PENDING)
            point_set_add(&pending, study->trials[i].point);
    cr_assert_eq(pending.count, study_count(study, TRIAL_PENDING));
    point_set_free(&pending);
}

Test(rivals, a_long_ask_holds_the_lock_only_to_save) {
    begin(WORDS("x=0..1", "z=0..1"), 0, rival_notes);
    Asked asked;
    clock_t start = clock();
    SUCCEEDS(action_ask(session, 0, &(Request){.count = 60}, &asked, &error));
    cr_assert_eq(asked.count, 60);
    cr_assert_gt(rival_turns, 1);
    cr_assert_gt(time_locked, 0);
    cr_assert_lt(time_locked, (clock() - start - time_of_rival) / 10);
}

Test(rivals, an_ask_finishes_though_a_rival_always_takes_its_point) {
    begin(WORDS("x=0..1:0.05", "z=1..5:int"), 0, rival_asks);
    for (int count = 1; count <= 6; count += 5) {
        Asked asked;
        bool shared[] = {false, true};
        SUCCEEDS(
            action_ask(session, 0, &(Request){.count = count, .shared = shared}, &asked, &error));
        cr_assert_eq(asked.count, count);
        for (int i = 1; i < count; i++)
            cr_assert_eq(trial_of(session, asked.ids[i])->point[1],
                         trial_of(session, asked.ids[0])->point[1]);
        SUCCEEDS(action_ask(session, 0, &(Request){.count = count}, &asked, &error));
        cr_assert_eq(asked.count, count);
        assert_no_point_is_pending_twice();
    }
}

Test(rivals, a_trial_is_thawed_once_and_the_budget_holds) {
    begin(WORDS("x=0..1"), 20, rival_asks);
    Asked asked;
    SUCCEEDS(action_ask(session, 0, &(Request){.count = 3, .epochs_left = 12}, &asked, &error));
    int epochs = 0;
    for (int i = 0; i < asked.count; i++) {
        const Trial *trial = trial_of(session, asked.ids[i]);
        epochs += trial->to_epoch - trial->epochs_run;
    }
    cr_assert(asked.count && epochs <= 12, "%d epochs", epochs);
    cr_assert_eq(study_count(session_study(session), TRIAL_PENDING), asked.count + rival_turns);
    assert_no_point_is_pending_twice();
}

Test(rivals, an_ask_finishes_inside_a_space_that_keeps_changing) {
    begin(WORDS("x=0..1", "z=0..1"), 0, rival_narrows);
    Asked asked;
    SUCCEEDS(action_ask(session, 0, &(Request){.count = 2}, &asked, &error));
    for (int i = 0; i < 2; i++)
        cr_assert(param_contains(session_study(session)->setup.space.params,
                                 trial_of(session, asked.ids[i])->point[0]));
}
