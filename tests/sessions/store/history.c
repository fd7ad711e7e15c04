/* Undo, redo, rewind and fork; by example, and against a model under random actions. */
#include "models/support/memory.h"
#include "models/support/random.h"
#include "tests/sessions/store/helpers.h"

#include <string.h>

TestSuite(history, .timeout = 300);

Test(history, trial_numbers_are_never_reused) {
    Session *session = session_of("a.cairn", WORDS("x=0..1"), 0);
    REFUSED(action_undo(session, &error), "nothing to undo");
    cr_assert_eq(planned(session, 0.1, 0), 1);
    SUCCEEDS(action_undo(session, &error));
    session_close(session);
    session = reopened("a.cairn");
    REFUSED(told(session, 1, WORDS("1")), "no trial 1 any more");
    cr_assert_eq(planned(session, 0.1, 0), 2);
    REFUSED(action_redo(session, &error), "nothing to redo");
    session_close(session);
}

Test(history, a_fork_goes_its_own_way_from_a_position) {
    Session *session = session_of("a.cairn", WORDS("x=0..1"), 0);
    int trial = planned(session, 0.1, 0), position = session_position(session);
    const char *pending = text_of(session);
    SUCCEEDS(told(session, trial, WORDS("1")));
    REFUSED(session_fork(session, temp_path("b.cairn"), 9, &error), "no position 9");
    SUCCEEDS(session_fork(session, temp_path("b.cairn"), position, &error));
    Session *copy = reopened("b.cairn");
    cr_assert_str_eq(text_of(copy), pending);
    SUCCEEDS(told(copy, trial, WORDS("2")));
    bool changed;
    SUCCEEDS(session_refresh(session, &changed, &error));
    cr_assert(!changed && trial_of(session, trial)->values[0] == 1);
    session_close(copy);
    session_close(session);
}

Test(history, a_fork_holds_nothing_from_after_its_moment) {
    Session *session = session_of("a.cairn", WORDS("x=0..10"), 5);
    int run, first = planned(session, 1, 2);
    SUCCEEDS(told(session, first, WORDS("0.5")));
    SUCCEEDS(action_undo(session, &error));
    int moment = session_position(session);
    SUCCEEDS(session_fork(session, temp_path("then.cairn"), 0, &error));

    SUCCEEDS(action_note(session, first, "confidential", &error));
    SUCCEEDS(action_setup(session, &(SetupEdit){SETUP_PARAM, "dopant=Eu,Tb", "Eu"}, 1, &error));
    SUCCEEDS(action_add(session, WORDS("x=7", "dopant=Tb", "y=0.9,0.8"), false, NULL, &error));
    SUCCEEDS(run_begin(session, &run, &error));
    SUCCEEDS(action_ask(session, run, &(Request){0}, NULL, &error));
    SUCCEEDS(session_fork(session, temp_path("later.cairn"), moment, &error));

    /* But for its identity, it is byte for byte the fork that was made at that moment. */
    run_sql("then.cairn", "UPDATE file SET identity = 0; VACUUM");
    size_t size;
    const char *bytes = file_content(temp_path("later.cairn"), &size);
    cr_assert(!memmem(bytes, size, "confidential", 12) && !memmem(bytes, size, "dopant", 6));
    cr_assert_str_eq(run_sql("later.cairn", "PRAGMA freelist_count"), "0\n");
    run_sql("later.cairn", "UPDATE file SET identity = 0; VACUUM");
    cr_assert(same_bytes("then.cairn", "later.cairn"));

    Session *copy = reopened("later.cairn");
    SUCCEEDS(action_redo(copy, &error));
    cr_assert_eq(trial_of(copy, first)->curve_count, 1);
    cr_assert_eq(planned(copy, 2, 0), first + 1);
    session_close(copy);
    session_close(session);
}

Test(history, a_fork_names_no_host_and_reuses_no_runs_id) {
    Session *session = session_of("a.cairn", WORDS("x=0..1"), 0);
    int run, next;
    SUCCEEDS(run_begin(session, &run, &error));
    leased(session, run, 0.5, 0);
    SUCCEEDS(session_fork(session, temp_path("b.cairn"), 0, &error));
    cr_assert_str_eq(run_sql("b.cairn", "SELECT * FROM runs; SELECT * FROM leases"), "1||0||0|0\n");
    Session *copy = reopened("b.cairn");
    SUCCEEDS(run_begin(copy, &next, &error));
    cr_assert_gt(next, run);
    session_close(copy);
    session_close(session);
}

static const char *word(const char *prefix, int number) {
    return until_end(format_text("%s%d", prefix, number));
}

static bool change_space(Session *session, Random *random) {
    int kind = random_below(random, 3), number = 1 + random_below(random, 3);
    const SetupEdit edits[] = {{SETUP_PARAM, word("x=0..", 9 + number)},
                               {SETUP_PARAM, word("s=a,b", number)},
                               {SETUP_PARAM, "t=0..9", "5"}};
    return action_setup(session, &edits[kind], 1, &error);
}

/* Many of these are refused, as a user's would be. */
static bool act_at_random(Session *session, Random *random) {
    const Study *study = session_study(session);
    int trial = study->count ? study->trials[random_below(random, study->count)].id : 1;
    const char *value = random_below(random, 8) ? word("0.", random_below(random, 999)) : "nan";
    const char *x = word("x=", random_below(random, 12));
    Words added = WORDS(x, "s=a", value, "t=1");
    added.count -= study->setup.space.count < 3;
    switch (random_below(random, 12)) {
    case 0:
        return action_ask(session, 0, &(Request){2, ACQUISITION_RANDOM}, NULL, &error);
    case 1:
        return action_add(session, added, false, NULL, &error);
    case 2:
        return action_tell(session, trial, &(Entry){WORDS(value), false, WORDS(x)}, &error);
    case 3:
        return action_edit(session, trial, &(Entry){WORDS(value)}, study->setup.epochs > 0, &error);
    case 4:
        return action_exclude(session, &trial, 1, random_below(random, 2), &error);
    case 5:
        return action_note(session, trial, value, &error);
    case 6:
        return action_drop(session, &trial, 1, &error);
    case 7:
        return action_thaw(session, trial, 0, &error);
    case 8:
        return action_freeze(session, trial, &error);
    case 9:
        return change_space(session, random);
    case 10:
        return action_repeat(session, trial, NULL, &error);
    default:
        return told(session, trial, WORDS(value));
    }
}

enum { STEPS = 150 };

/* An editor's stack of states: undo and redo move along it, and any other action cuts it short. */
typedef struct {
    const char *states[STEPS + 1];
    int now, last;
    const char *at[STEPS + 2]; /* by position */
} Expected;

static void step(Session *session, Random *random, Expected *model) {
    int choice = random_below(random, 20), position = session_position(session);
    if (choice < 4) {
        cr_assert_eq(action_undo(session, &error), model->now > 0, "%s", error.message);
        model->now -= model->now > 0;
    } else if (choice < 7) {
        cr_assert_eq(action_redo(session, &error), model->now < model->last, "%s", error.message);
        model->now += model->now < model->last;
    } else {
        int target = 1 + random_below(random, position);
        if (choice == 7) {
            SUCCEEDS(action_rewind(session, target, &error));
            cr_assert_str_eq(text_of(session), model->at[target]);
        } else if (!act_at_random(session, random)) {
            cr_assert_not(strstr(error.message, "damaged") || strstr(error.message, "be saved"),
                          "%s", error.message);
        }
        if (session_position(session) > position)
            model->states[model->last = ++model->now] = text_of(session);
    }
    cr_assert_str_eq(text_of(session), model->states[model->now]);
    model->at[session_position(session)] = model->states[model->now];
}

Test(history, undo_redo_and_rewind_restore_exactly) {
    for (int seed = 0; seed < 4; seed++) {
        const char *name = word("study", seed);
        Session *session = session_of(name, WORDS("x=0..10", "s=a,b"), seed % 2 * 4);
        Session *watcher = reopened(name);
        Random random = random_seeded(seed, 0);
        Expected model = {{text_of(session)}, .at[1] = text_of(session)};
        for (int i = 0; i < STEPS; i++) {
            step(session, &random, &model);
            if (random_below(&random, 3))
                continue;
            SUCCEEDS(session_refresh(watcher, NULL, &error));
            cr_assert_str_eq(text_of(watcher), model.states[model.now]);
        }
        cr_assert_gt(session_position(session), STEPS / 3);
        for (int position = 1; position <= session_position(session); position++) {
            Study *past = session_study_at(watcher, position, &error);
            if (position <= session_position(watcher))
                cr_assert_str_eq(study_text(past), model.at[position]);
            study_free(past);
        }
        session_close(watcher);
        session_close(session);
    }
}

static void ask_and_tell(Session *session) {
    Asked asked;
    SUCCEEDS(action_ask(session, 0, &(Request){0}, &asked, &error));
    const Trial *trial = trial_of(session, asked.ids[0]);
    double x = trial->point[0];
    int epochs = trial->to_epoch;
    do
        SUCCEEDS(
            told(session, asked.ids[0], WORDS(number_exact(x * (1 - x) + 0.01 * epochs).text)));
    while (trial_of(session, asked.ids[0])->status == TRIAL_PENDING);
}

Test(history, a_resumed_study_goes_on_as_an_unbroken_one) {
    for (int epochs = 0; epochs <= 6; epochs += 6) {
        const char *name = word("study", epochs);
        Session *unbroken = session_of(NULL, WORDS("x=0..1", "s=a,b"), epochs);
        session_close(session_of(name, WORDS("x=0..1", "s=a,b"), epochs));
        for (int i = 0; i < 12; i++) {
            Session *resumed = reopened(name);
            ask_and_tell(resumed);
            ask_and_tell(unbroken);
            cr_assert_str_eq(text_of(resumed), text_of(unbroken));
            session_close(resumed);
        }
        session_close(unbroken);
    }
}
