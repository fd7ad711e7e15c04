/* Hands out work: queued trials and those that earlier runs left come first, then suggestions. */
#include "core/thaw/timeline.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/actions/actions.h"
#include "sessions/actions/results.h"
#include "sessions/run/budget.h"
#include "sessions/run/whole_runs.h"

#include <stdlib.h>

static bool worker_busy(const Run *run, int worker) {
    for (int i = 0; i < run->job_count; i++)
        if (run->jobs[i]->worker == worker)
            return true;
    return false;
}

/* How many more trials may start now. */
static int vacancies(const Run *run) {
    if (budget_seconds_left(run) <= 0 || run->job_count >= run->options.workers)
        return 0;
    int count = min_int(run->options.workers - run->job_count, budget_left(run));
    return run->paused ? min_int(count, run->permits) : count;
}

int run_least_epochs(const Run *run) {
    int epochs = session_study(run->session)->setup.epochs;
    if (!epochs || !run->options.least_epochs)
        return epochs ? pace_least_epochs(&run->pace, epochs) : 0;
    return min_int(max_int(run->options.least_epochs, run->pace.epochs_to_report), epochs);
}

/* The epoch from which a trial's command can be relied on to train. */
static int sure_epoch(const Study *study, const TrialState *state) {
    return thaws_restart(study) ? 0 : state->saved_epoch;
}

static bool must_restart(const Run *run, const Trial *trial) {
    return run->options.command && trial->epochs_run &&
           !job_can_resume(&run->launcher, &session_study(run->session)->setup.space, trial);
}

/* Takes on a trial that this run has the lease of. `left` is the attempt that an earlier run left
 * open, or NULL. */
static bool take_on(Run *run, int id, bool suggested, const Attempt *left, Error *error) {
    const Trial *trial = study_find(session_study(run->session), id);
    int granted = suggested ? 0 : trial_granted_epochs(trial);
    /* Training on from nothing would splice a new curve onto the old one. */
    if (!left && must_restart(run, trial)) {
        if (!action_restart(run->session, run->id, id, &id, error))
            return false;
        run_notify(run, RUN_RESULT, id, "%s",
                   session_action(run->session, session_position(run->session))->summary);
        suggested = true;
    }
    const Study *study = session_study(run->session);
    trial = study_find(study, id);
    run->eager = true;
    run->permits -= run->permits && !left;
    if (!run->options.command)
        return record_measurement(run, id, error);
    int worker = left ? left->worker : 0;
    while (worker_busy(run, worker))
        worker++;
    TrialState state;
    trial_state_read(run->launcher.runs, id, &state);
    int from = left || !trial->epochs_run ? trial->epochs_run : sure_epoch(study, &state);
    int cost = study->setup.epochs ? max_int(trial->to_epoch - from, 0) : 1;
    Job *job = job_new(&run->launcher, id, worker, left ? cost : min_int(cost, budget_left(run)),
                       suggested && !trial->epochs_run);
    job->restarts = !from;
    job->whole = !trial->epochs_run && runs_are_whole(run);
    job->granted_epochs = granted;
    if (study->setup.epochs && run->options.timeout)
        job->longest =
            max_int(pace_most_epochs(&run->pace, run->options.timeout), run_least_epochs(run));
    run->jobs[run->job_count++] = job;
    return true;
}

/* Whether the budget pays for more than the epochs that the trial has to repeat. */
static bool can_gain(const Run *run, int id, const TrialState *state) {
    const Study *study = session_study(run->session);
    const Trial *trial = study_find(study, id);
    int from = must_restart(run, trial) ? 0 : sure_epoch(study, state);
    return !run->options.command || trial->epochs_run - from < budget_left(run);
}

/* An attempt that is still open is followed whatever the budget, as it may hold results. */
static bool take_up(Run *run, int trial, Error *error) {
    TrialState state = {0};
    bool open = run->launcher.runs && trial_state_read(run->launcher.runs, trial, &state) &&
                state.attempt.open;
    if (open ? run->job_count == MAX_WORKERS : vacancies(run) <= 0 || !can_gain(run, trial, &state))
        return true;
    bool taken;
    if (!lease_take(run->session, &(Lease){.trial = trial, .run = run->id}, &taken, error))
        return false;
    return !taken || take_on(run, trial, false, open ? &state.attempt : NULL, error);
}

static bool attempt_is_open(const Run *run, int trial) {
    TrialState state;
    return run->launcher.runs && trial_state_read(run->launcher.runs, trial, &state) &&
           state.attempt.open;
}

/* Those that may still be going have their share of the budget first. */
static bool take_up_pending(Run *run, Error *error) {
    int count, *trials = NULL, trial_count = 0;
    Lease *leases = leases_list(run->session, &count, error);
    if (!leases)
        return false;
    budget_note_rivals(run, leases, count);
    bool silent = false;
    for (int i = 0; i < count; i++)
        silent |= leases[i].live && leases[i].heartbeat && leases[i].heartbeat <= run->silent_rival;
    run->silent_rival = silent ? run->silent_rival : 0;
    for (int i = 0; i < count; i++)
        if (!leases[i].live && attempt_is_open(run, leases[i].trial)) {
            APPEND(trials, trial_count, leases[i].trial);
            leases[i].live = true;
        }
    int waiting_count;
    int *waiting = leases_waiting(session_study(run->session), leases, count, run->options.fixed,
                                  &waiting_count);
    for (int i = 0; i < waiting_count; i++)
        APPEND(trials, trial_count, waiting[i]);
    free(waiting);
    bool ok = true;
    for (int i = 0; ok && i < trial_count; i++)
        ok = take_up(run, trials[i], error);
    free(trials);
    free(leases);
    return ok;
}

/* A trial that a user has just frozen must not be thawed while its command is still stopping. */
static bool any_freezing(const Run *run) {
    for (int i = 0; i < run->job_count; i++) {
        const Trial *trial = study_find(session_study(run->session), run->jobs[i]->task.trial);
        if (trial && trial->status == TRIAL_FROZEN)
            return true;
    }
    return false;
}

/* One at a time: the step stays short, and each suggestion knows of those before it. */
static bool ask(Run *run, Error *error) {
    if (vacancies(run) <= 0 || any_freezing(run) ||
        run->exhausted_at == session_position(run->session))
        return true;
    Request request = budget_request(run, budget_left(run));
    request.least_epochs = run_least_epochs(run);
    request.whole_runs = runs_are_whole(run);
    Asked asked;
    run->exhausted_at = 0;
    if (action_ask(run->session, run->id, &request, &asked, error))
        return take_on(run, asked.ids[0], true, NULL, error);
    if (error->status != STATUS_EXHAUSTED)
        return false;
    run->exhausted_at = session_position(run->session);
    run->exhaustion = *error;
    return true;
}

bool assign_work(Run *run, Error *error) {
    if (run->stopping || run->failure.status ||
        (run->job_count && vacancies(run) <= 0 && !run->promised_elsewhere && !run->silent_rival))
        return true;
    return take_up_pending(run, error) && ask(run, error);
}

static void mention(const Run *run, const int *trials, int count, const char *why) {
    if (count)
        run_notify(run, RUN_WARNING, 0, "leaving pending %s alone: %s",
                   trials_phrase(trials, count).text, why);
}

/* An earlier run's command may still be going on Slurm, or have left values in its log, though a
 * user has since dropped, frozen or told its trial. */
static void adopt_orphan(Run *run, int id) {
    TrialState state;
    if (!run->launcher.runs || !trial_state_read(run->launcher.runs, id, &state))
        return;
    run->launcher.validates_first = state.attempt.whole && state.validates_first;
    if (!state.attempt.open || run->job_count == MAX_WORKERS)
        return;
    run->jobs[run->job_count] = job_new(&run->launcher, id, state.attempt.worker, 0, false);
    run->jobs[run->job_count++]->orphan = true;
}

bool assign_leftovers(Run *run, Error *error) {
    int count, manual_count = 0, waiting_count = 0, elsewhere_count = 0;
    int *manual = NULL, *waiting = NULL, *elsewhere = NULL;
    Lease *leases = leases_list(run->session, &count, error);
    if (!leases)
        return false;
    const Study *study = session_study(run->session);
    for (int i = 0, next = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        while (next < count && leases[next].trial < trial->id)
            next++;
        const Lease *lease = next < count && leases[next].trial == trial->id ? &leases[next] : NULL;
        if (lease && lease->live && lease->heartbeat > run->silent_rival)
            run->silent_rival = lease->heartbeat;
        if (lease && lease->live)
            APPEND(elsewhere, elsewhere_count, trial->id);
        else if (trial->status != TRIAL_PENDING)
            adopt_orphan(run, trial->id);
        else if (!lease && !trial->queued)
            APPEND(manual, manual_count, trial->id);
        else if (!trial_suits(&study->setup.space, trial, run->options.fixed))
            APPEND(waiting, waiting_count, trial->id);
    }
    mention(run, manual, manual_count, "asked for or added by hand, and not queued");
    mention(run, waiting, waiting_count, "meant for another context");
    if (run->silent_rival)
        run_notify(run, RUN_WARNING, 0,
                   "a run on another host holds %s; if it gives no sign of life within %d seconds, "
                   "this run takes over",
                   trials_phrase(elsewhere, elsewhere_count).text, HEARTBEAT_LASTS);
    else
        mention(run, elsewhere, elsewhere_count, "under way in another run");
    free(manual);
    free(waiting);
    free(elsewhere);
    free(leases);
    return true;
}
