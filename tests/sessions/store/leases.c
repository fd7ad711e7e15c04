/* Runs: their leases, their reports, and undo beside them. */
#include "tests/sessions/store/helpers.h"

#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static Session *session;
static int run;

static void begin(void) {
    session = session_of("a.cairn", WORDS("x=0..1"), 10);
    SUCCEEDS(run_begin(session, &run, &error));
}

static void end(void) {
    session_close(session);
}

TestSuite(leases, .init = begin, .fini = end, .timeout = 300);

/* Reports the epochs after `after` up to `last`, each with its own number as its value. */
static void report(int trial, int after, int last, ReportEnd ending) {
    EpochValues epochs[10];
    for (int epoch = after + 1; epoch <= last; epoch++)
        epochs[epoch - after - 1] = (EpochValues){epoch, {epoch}};
    Report made = {trial, .epochs = epochs, last - after, after, .end = ending};
    SUCCEEDS(action_report(session, run, &made, &error));
}

/* The trial's lease, or a zeroed one. */
static Lease lease_of(int trial) {
    int count;
    Lease *leases = until_end(leases_list(session, &count, &error));
    SUCCEEDS(leases);
    while (count--)
        if (leases[count].trial == trial)
            return leases[count];
    return (Lease){0};
}

Test(leases, a_running_trial_is_not_undone_rewound_or_told) {
    int trial = leased(session, run, 0.5, 3);
    report(trial, 0, 1, REPORT_GOING);
    REFUSED(action_undo(session, &error), "trial 1 is running");
    REFUSED(action_rewind(session, 1, &error), "trial 1 is running");
    REFUSED(told(session, trial, WORDS("1")), "trial 1 is running");
    SUCCEEDS(session_fork(session, temp_path("b.cairn"), 1, &error));
    SUCCEEDS(run_end(session, run, &error));
    SUCCEEDS(action_undo(session, &error));
    cr_assert_eq(trial_of(session, trial)->epochs_run, 0);
}

Test(leases, undo_takes_back_a_whole_stint_and_no_other_trial) {
    int first = leased(session, run, 0.1, 3), second = leased(session, run, 0.2, 3);
    report(first, 0, 1, REPORT_GOING);
    report(second, 0, 3, REPORT_ENDED);
    report(first, 1, 3, REPORT_ENDED);
    const char *before = text_of(session);
    SUCCEEDS(action_undo(session, &error));
    cr_assert_eq(trial_of(session, first)->curve_count, 0);
    cr_assert_eq(trial_of(session, second)->curve_count, 3);
    cr_assert(lease_of(first).run == run && !lease_of(first).live, "it is still the run's");
    SUCCEEDS(action_redo(session, &error));
    cr_assert_str_eq(text_of(session), before);
}

Test(leases, during_a_run_undo_prefers_the_users_own_action) {
    int done = leased(session, run, 0.1, 2);
    report(done, 0, 2, REPORT_ENDED);
    SUCCEEDS(action_exclude(session, &done, 1, true, &error));
    int running = leased(session, run, 0.2, 3);
    report(running, 0, 1, REPORT_GOING);
    SUCCEEDS(action_undo(session, &error));
    cr_assert(!trial_of(session, done)->excluded && trial_of(session, running)->curve_count == 1);
    report(running, 1, 2, REPORT_GOING);
    SUCCEEDS(action_redo(session, &error));
    cr_assert(trial_of(session, done)->excluded && trial_of(session, running)->curve_count == 2);

    SUCCEEDS(action_undo(session, &error));
    report(done, 2, 3, REPORT_ENDED);
    REFUSED(action_redo(session, &error), "a run has gone on");
}

Test(leases, a_change_of_space_that_a_run_built_on_stays) {
    SUCCEEDS(action_setup(session, &(SetupEdit){SETUP_PARAM, "x=0..9"}, 1, &error));
    leased(session, run, 7, 3);
    REFUSED(action_undo(session, &error), "is running");
}

Test(leases, a_killed_runs_trial_can_be_taken_up_and_one_by_hand_is_no_runs) {
    int by_hand = planned(session, 0.1, 3), trial = planned(session, 0.2, 3);
    const char *path = temp_path("a.cairn");
    bool taken = false;
    pid_t child = fork();
    if (!child) {
        Session *own = session_open(path, &error);
        _exit(!own || !run_begin(own, &run, &error) ||
              !lease_take(own, &(Lease){trial, run}, &taken, &error));
    }
    siginfo_t ended;
    waitid(P_PID, child, &ended, WEXITED | WNOWAIT); /* and so it stays a zombie */
    cr_assert_eq(ended.si_status, 0);
    cr_assert(lease_of(trial).run == run + 1 && !lease_of(trial).live);
    cr_assert_eq(lease_of(by_hand).trial, 0);
    SUCCEEDS(lease_take(session, &(Lease){trial, run}, &taken, &error));
    cr_assert(taken && lease_of(trial).live);
    int rival;
    SUCCEEDS(run_begin(session, &rival, &error));
    SUCCEEDS(lease_take(session, &(Lease){trial, rival}, &taken, &error));
    cr_assert_not(taken);
    waitpid(child, NULL, 0);
}

Test(leases, a_run_on_another_host_is_live_while_its_heartbeat_lasts) {
    int trial = leased(session, run, 0.5, 3);
    run_sql("a.cairn", "UPDATE runs SET host = 'elsewhere', seen = seen - 601");
    cr_assert_not(lease_of(trial).live);
    SUCCEEDS(run_heartbeat(session, run, &error));
    cr_assert(lease_of(trial).live);
}

Test(leases, repeated_epochs_cost_but_make_no_duplicate_points) {
    int id = leased(session, run, 0.5, 3);
    report(id, 0, 3, REPORT_ENDED);
    SUCCEEDS(action_thaw(session, id, 4, &error));
    cr_assert_eq(lease_of(id).run, run, "a run takes up what is thawed by hand");
    report(id, 0, 4, REPORT_ENDED);
    const Trial *trial = trial_of(session, id);
    cr_assert(trial->status == TRIAL_FROZEN && trial->curve_count == 4);
    cr_assert(trial->epochs_run == 4 && trial->epochs_spent == 7);
    const Study *study = session_study(session);
    cr_assert(study->stint_count == 2 && study->stints[1].from_epoch == 3);
}

Test(leases, each_ending_gives_its_status_and_keeps_the_curve) {
    static const TrialStatus STATUSES[] = {[REPORT_GOING] = TRIAL_PENDING,
                                           [REPORT_ENDED] = TRIAL_FROZEN,
                                           [REPORT_FINISHED] = TRIAL_DONE,
                                           [REPORT_FAILED] = TRIAL_FAILED,
                                           [REPORT_CANCELLED] = TRIAL_DROPPED};
    for (ReportEnd ending = REPORT_GOING; ending <= REPORT_CANCELLED; ending++) {
        int id = leased(session, run, ending / 8.0, 2);
        report(id, 0, 2, ending);
        cr_assert_eq(trial_of(session, id)->status, STATUSES[ending]);
        cr_assert_eq(trial_of(session, id)->curve_count, 2);
        cr_assert_eq(lease_of(id).live, ending == REPORT_GOING);
    }
}

Test(leases, nothing_counts_after_divergence) {
    int id = leased(session, run, 0.5, 5);
    Report diverged = {id, .epochs = (EpochValues[]){{1, {0.5}}, {2, {NAN}}}, 2, .diverged = true};
    SUCCEEDS(action_report(session, run, &diverged, &error));
    report(id, 2, 4, REPORT_ENDED);
    const Trial *trial = trial_of(session, id);
    cr_assert(trial->status == TRIAL_DIVERGED && trial->curve_count == 1 && !lease_of(id).live);
}

Test(leases, a_trial_frozen_while_running_stays_frozen_and_gains_its_epochs) {
    int id = leased(session, run, 0.5, 5);
    SUCCEEDS(action_freeze(session, id, &error));
    report(id, 0, 2, REPORT_FAILED);
    cr_assert(trial_of(session, id)->status == TRIAL_FROZEN &&
              trial_of(session, id)->epochs_run == 2);
}

Test(leases, each_stint_keeps_its_duration) {
    int id = leased(session, run, 0.5, 1), other = leased(session, run, 0.7, 1);
    Report first = {.trial = id,
                    .epochs = &(EpochValues){1, {0.5}},
                    .epoch_count = 1,
                    .end = REPORT_ENDED,
                    .seconds = 12.5};
    SUCCEEDS(action_report(session, run, &first, &error));
    SUCCEEDS(action_thaw(session, id, 2, &error));
    SUCCEEDS(action_report(session, run, &(Report){.trial = id, .end = REPORT_FAILED, .seconds = 3},
                           &error));
    Session *again = reopened("a.cairn");
    const Stint *stints = session_study(again)->stints;
    cr_assert(stints[0].seconds == 12.5 && stints[1].seconds == 0 && stints[2].seconds == 3);
    cr_assert(trial_of(again, id)->seconds == 15.5 && trial_of(again, other)->seconds == 0);
    SUCCEEDS(action_undo(again, &error));
    cr_assert(trial_of(again, id)->seconds == 12.5 && session_study(again)->stints[2].seconds == 0);
    session_close(again);
}

Test(leases, a_curve_of_other_settings_has_no_checkpoint_until_it_is_trained_further) {
    int id = leased(session, run, 0.5, 2), restarted;
    report(id, 0, 2, REPORT_ENDED);
    SUCCEEDS(action_edit(session, id, &(Entry){.values = WORDS("7")}, 1, &error));
    cr_assert_not(trial_of(session, id)->no_checkpoint);
    SUCCEEDS(action_edit(session, id, &(Entry){.settings = WORDS("x=0.6")}, 0, &error));
    cr_assert(trial_of(session, id)->no_checkpoint);
    SUCCEEDS(action_undo(session, &error));
    cr_assert_not(trial_of(session, id)->no_checkpoint);
    SUCCEEDS(action_redo(session, &error));

    SUCCEEDS(action_thaw(session, id, 5, &error));
    SUCCEEDS(action_restart(session, run, id, &restarted, &error));
    const Trial *old = trial_of(session, id), *fresh = trial_of(session, restarted);
    cr_assert(old->status == TRIAL_FROZEN && old->no_checkpoint && !lease_of(id).live);
    cr_assert(fresh->point[0] == 0.6 && fresh->to_epoch == 5 && lease_of(restarted).live);
    cr_assert(!fresh->no_checkpoint && !fresh->epochs_run);
    SUCCEEDS(told(session, id, WORDS("3")));
    cr_assert_not(trial_of(session, id)->no_checkpoint);
}
