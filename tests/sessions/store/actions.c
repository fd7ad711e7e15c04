/* What each action does to a study, and what it refuses. */
#include "core/domain/results.h"
#include "core/simulation/demo.h"
#include "core/space/spec.h"
#include "tests/sessions/store/helpers.h"

#include <math.h>

static Session *session;

static void end(void) {
    session_close(session);
}

TestSuite(actions, .fini = end, .timeout = 300);

static bool added(Words words) {
    return action_add(session, words, false, NULL, &error);
}

static bool changed(SetupPart part, const char *text, const char *backfill) {
    return action_setup(session, &(SetupEdit){part, text, backfill}, 1, &error);
}

Test(actions, values_are_kept_to_the_last_bit) {
    static const char *const VALUES[] = {"0.30000000000000004", "5e-324",
                                         "-1.7976931348623157e308"};
    for (int epochs = 0; epochs <= 2; epochs += 2) {
        session_close(session);
        session = session_of(epochs ? "curves" : "plain", WORDS("x=0..1"), epochs);
        for (int i = 0; i < 3; i++) {
            double value;
            SUCCEEDS(entry_value(VALUES[i], &value, &error) && added(WORDS("x=0.1", VALUES[i])));
            cr_assert_eq(
                trial_result(&session_study(session)->setup, trial_of(session, i + 1), 0, NULL),
                value);
        }
        SUCCEEDS(added(WORDS("x=-0", "-0.0")));
    }
}

Test(actions, a_refused_entry_changes_nothing) {
    session = session_of(NULL, WORDS("x=0..1"), 0);
    int trial = planned(session, 0.5, 0), position = session_position(session);
    REFUSED(told(session, trial, WORDS("85,3")), "has a comma");
    REFUSED(told(session, trial, WORDS("high")), "not a number");
    REFUSED(told(session, trial, WORDS("-")), "not a number");
    REFUSED(told(session, trial, WORDS("1", "2")), "one value too many");
    REFUSED(told(session, trial, WORDS("x=0.7")), "give a value for y");
    REFUSED(told(session, trial, WORDS("1", "z=3")), "there are: x, y");
    REFUSED(told(session, 9, WORDS("1")), "no trial 9");
    REFUSED(action_tell(session, trial, &(Entry){WORDS("1"), true}, &error), "not both");
    REFUSED(added(WORDS("y=1")), "x needs a value");
    REFUSED(added(WORDS("x=1", "X=2", "y=1")), "x is given twice");
    REFUSED(action_note(session, trial, "\xff", &error), "UTF-8");
    REFUSED(action_exclude(session, (int[]){trial, 9}, 2, true, &error), "no trial 9");
    REFUSED(action_thaw(session, trial, 0, &error), "no epochs");
    REFUSED(action_measure(session, trial, &error), "no built-in objective");
    cr_assert_eq(session_position(session), position);
    SUCCEEDS(told(session, trial, WORDS("85%")));
    REFUSED(told(session, trial, WORDS("86")), "is not pending");
    REFUSED(action_drop(session, &trial, 1, &error), "only a pending or frozen");
    cr_assert_eq(error.advice[0].remedy, REMEDY_EXCLUDE);
    REFUSED(action_edit(session, trial, &(Entry){WORDS("85")}, 0, &error), "change nothing");
}

Test(actions, executed_settings_stand_beside_the_planned_ones) {
    session = session_of(NULL, WORDS("mass=1..2"), 0);
    int id = planned(session, 1.5, 0);
    SUCCEEDS(action_tell(session, id, &(Entry){WORDS("7"), false, WORDS("mass=1.62")}, &error));
    const Trial *trial = trial_of(session, id);
    cr_assert(trial->status == TRIAL_DONE && *trial->point == 1.62 && *trial->planned == 1.5);
    SUCCEEDS(action_edit(session, id, &(Entry){.settings = WORDS("mass=1.7")}, 0, &error));
    cr_assert_eq(*trial_of(session, id)->planned, 1.5);
    SUCCEEDS(action_edit(session, id, &(Entry){.settings = WORDS("mass=1.5")}, 0, &error));
    cr_assert_null(trial_of(session, id)->planned);
}

Test(actions, epochs_are_told_in_order_until_the_stint_ends) {
    session = session_of(NULL, WORDS("x=0..1"), 6);
    int id = planned(session, 0.5, 3);
    SUCCEEDS(told(session, id, WORDS("0.1", "-")));
    cr_assert_eq(trial_of(session, id)->status, TRIAL_PENDING);
    SUCCEEDS(told(session, id, WORDS("0.3")));
    assert_contains(text_of(session), "frozen at 0.5 values nan epochs 3/3/3 1:0.1 3:0.3 note");
    REFUSED(told(session, id, WORDS("1", "2", "3", "4")), "3 of a run's 6 epochs are left");
    REFUSED(told(session, id, WORDS("y=0,5")), "may be decimal");
    SUCCEEDS(told(session, id, WORDS("0.4", "nan", "9", "9", "9")));
    assert_contains(text_of(session),
                    "diverged at 0.5 values nan epochs 5/3/5 1:0.1 3:0.3 4:0.4 note");
    SUCCEEDS(action_edit(session, id, &(Entry){WORDS("-", "0.5")}, 4, &error));
    assert_contains(text_of(session),
                    "frozen at 0.5 values nan epochs 5/3/5 1:0.1 3:0.3 5:0.5 note");
    REFUSED(action_edit(session, id, &(Entry){WORDS("1")}, 6, &error), "has run 5 epochs");
    SUCCEEDS(told(session, id, WORDS("0.6")));
    cr_assert_eq(trial_of(session, id)->status, TRIAL_DONE);
    REFUSED(action_thaw(session, id, 0, &error), "no epochs left");
}

Test(actions, labels_keep_their_meaning_when_the_space_changes) {
    session = session_of(NULL, WORDS("s=A,B"), 0);
    SUCCEEDS(added(WORDS("s=A", "y=1")));
    SUCCEEDS(changed(SETUP_PARAM, "s=C,A,B", NULL));
    REFUSED(changed(SETUP_PARAM, "time=1..9", NULL), "time is a new parameter");
    cr_assert_eq(error.advice[0].remedy, REMEDY_BACKFILL);
    SUCCEEDS(changed(SETUP_PARAM, "time=1..9", "5"));
    SUCCEEDS(changed(SETUP_PARAM, "s=C,B", NULL));
    const Setup *setup = &session_study(session)->setup;
    cr_assert_str_eq(until_end(point_write(&setup->space, trial_of(session, 1)->point)),
                     "s=A time=5");
    cr_assert(trial_outside(setup, trial_of(session, 1)));
    REFUSED(changed(SETUP_CONSTRAINT, "time>20", NULL), "infeasible");
    SUCCEEDS(changed(SETUP_REQUIRE, "cost<=5", NULL));
    SUCCEEDS(changed(SETUP_MINIMIZE, "y", NULL));
    cr_assert_eq(session_study(session)->setup.outcomes[0].goal, GOAL_MINIMIZE);
}

Test(actions, a_parameter_that_does_not_apply_has_no_value) {
    session = session_of(NULL, WORDS("optimizer=adam,sgd"), 0);
    SUCCEEDS(added(WORDS("optimizer=adam", "y=1")));
    const SetupEdit edits[] = {{SETUP_PARAM, "momentum=0..1"},
                               {SETUP_WHEN, "momentum if optimizer=sgd"}};
    SUCCEEDS(action_setup(session, edits, 2, &error));
    cr_assert(isnan(trial_of(session, 1)->point[1]));
    REFUSED(added(WORDS("optimizer=adam", "momentum=0.9", "y=1")), "does not apply");
    REFUSED(added(WORDS("optimizer=sgd", "y=1")), "momentum needs a value");
}

Test(actions, a_proposal_that_another_process_overtook_is_refused) {
    session = session_of("a.cairn", WORDS("x=0..1"), 0);
    Session *other = reopened("a.cairn");
    Proposals proposals = {&(Proposal){.point = &(double){0.5}}, 1};
    planned(other, 0.5, 0);
    REFUSED(action_accept(session, 0, &proposals, 1, NULL, &error), "pending already");
    SUCCEEDS(action_drop(other, &(int){1}, 1, &error));
    SUCCEEDS(action_accept(session, 0, &proposals, 1, NULL, &error));
    SUCCEEDS(action_setup(other, &(SetupEdit){SETUP_PARAM, "z=0..1", "0"}, 1, &error));
    REFUSED(action_propose(session, &(double){0.7}, 0, NULL, &error), "changed elsewhere");
    session_close(other);
}

Test(actions, a_step_of_a_drawn_task_is_one_action_with_its_stint) {
    Setup setup = {0};
    curve_problem_setup(&CURVE_PROBLEMS[0], 1, &setup);
    session = session_create(NULL, &setup, NULL, 0, &error);
    SUCCEEDS(session);
    Proposal proposal = {.point = setup.candidates, .to_epoch = 2};
    SUCCEEDS(action_step(session, &(Proposals){&proposal, 1}, 1, NULL, &error));
    cr_assert(trial_of(session, 1)->epochs_run && session_study(session)->stint_count == 1);
    SUCCEEDS(action_undo(session, &error));
    cr_assert_eq(session_study(session)->count, 0);
    setup_free(&setup);
}

Test(actions, a_typed_line_splits_at_spaces_outside_quotes) {
    int count;
    char **words = entry_split(" 81.2  \"bath temp\"=60 s='a b' l=2,2'-bipy \"\"", &count, &error);
    static const char *const EXPECTED[] = {"81.2", "bath temp=60", "s=a b", "l=2,2'-bipy", ""};
    cr_assert_eq(count, 5);
    for (int i = 0; i < count; i++)
        cr_assert_str_eq(words[i], EXPECTED[i]);
    list_free(words, count);
    REFUSED(entry_split("a \"b", &count, &error), "left open");
}

Test(actions, advice_to_widen_the_space_works_when_followed) {
    session_close(
        session_of("a.cairn", WORDS("x=1..2:log", "ph=8..9.8:0.1", "n=16,32", "s=a,b,c"), 0));
    CAIRN_OK("space", "a.cairn", "-p", "s=a,c");
    static const char *const CASES[][2] = {{"x=0.5", "x=0.5..2:log"},
                                           {"ph=7.7", "ph=7.7..9.8:0.1"},
                                           {"n=8", "n=8,16,32"},
                                           {"s=b", "s=a,b,c"}};
    for (int i = 0; i < 4; i++) {
        assert_refused(CAIRN("ask", "a.cairn", "--fix", CASES[i][0]), 2, CASES[i][1]);
        CAIRN_OK("space", "a.cairn", "-p", CASES[i][1]);
        CAIRN_OK("ask", "a.cairn", "--fix", CASES[i][0]);
    }
}

Test(actions, an_outcomes_name_may_hold_the_sign_of_its_bound_or_target) {
    Setup setup = {0};
    SUCCEEDS(setup_add_outcome(&setup, GOAL_TARGET, "OD (n=3)=5", &error));
    SUCCEEDS(setup_add_outcome(&setup, GOAL_BOUND, "p<0.05 hits>=3", &error));
    cr_assert_str_eq(setup.outcomes[0].name, "OD (n=3)");
    cr_assert_str_eq(setup.outcomes[1].name, "p<0.05 hits");
    SUCCEEDS(setup_add_outcome(&setup, GOAL_BOUND, "2000 <= visc <= 4000", &error));
    cr_assert(setup.outcomes[2].low == 2000 && setup.outcomes[2].high == 4000);
    REFUSED(setup_add_outcome(&setup, GOAL_BOUND, "1<=visc>=2", &error), "not a bound");
    REFUSED(setup_add_outcome(&setup, GOAL_BOUND, "y>=1, y<=4", &error), "by themselves");
    REFUSED(setup_add_outcome(&setup, GOAL_TARGET, "ph=7=8", &error), "each target");
    cr_assert(setup.outcomes[0].target == 5 && setup.outcomes[1].low == 3);
    setup_free(&setup);
}
