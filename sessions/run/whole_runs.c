#include "sessions/run/whole_runs.h"

#include "core/thaw/timeline.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/run/budget.h"

#include <stdio.h>
#include <stdlib.h>

bool runs_are_whole(const Run *run) {
    const Study *study = session_study(run->session);
    return run->options.command && study->setup.epochs && (run->overran || thaws_restart(study));
}

void whole_run_review(Run *run, Job *job) {
    const Study *study = session_study(run->session);
    int reached = job->collector.reached, rest = study->setup.epochs - reached;
    if (rest <= 0 || job->task.stopping)
        return;
    job->allowance += clamp_int(budget_left(run), 0, max_int(rest - job->allowance, 0));
    if (!job->allowance) {
        /* One that keeps to its stop is about to exit, and may be saving its model. */
        if (run->overran || reached > job->state.attempt.to_epoch)
            job_stop(job, "Stopped: the budget was spent.");
        return;
    }
    Request request = budget_request(run, budget_unspent(run));
    char *reason = trial_reason_to_stop(study, &request, job->task.trial, job->granted_epochs);
    if (reason)
        job_stop(job, reason);
    free(reason);
}

static Job *job_of(const Run *run, int trial) {
    for (int i = 0; i < run->job_count; i++)
        if (run->jobs[i]->task.trial == trial)
            return run->jobs[i];
    return NULL;
}

/* Gives whether the trial's curve has to move. */
static bool recount(Run *run, int trial) {
    Job *job = job_of(run, trial);
    TrialState stored, *state = job ? &job->state : &stored;
    bool mistaken = job ? job->phase != JOB_WAITING && job->collector.first_epoch == 0
                        : trial_state_read(run->launcher.runs, trial, state) &&
                              state->attempt.whole && !state->attempt.open && !state->first_epoch;
    if (!mistaken)
        return false;
    if (job)
        collector_renumber(&job->collector);
    if (job && job->charged) {
        job->charged--;
        run->spent--;
    }
    state->first_epoch = 1;
    state->validates_first = true;
    return trial_state_write(run->launcher.runs, trial, state, &(Error){0});
}

bool whole_runs_renumber(Run *run, Error *error) {
    const Study *study = session_study(run->session);
    int *trials = NULL, count = 0;
    for (int i = 0; i < study->count; i++)
        if (recount(run, study->trials[i].id))
            APPEND(trials, count, study->trials[i].id);
    run->launcher.first_epoch = 1;
    run->launcher.validates_first = true;
    bool ok = action_renumber(run->session, run->id, trials, count, error);
    free(trials);
    return ok;
}
