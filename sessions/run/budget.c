#include "sessions/run/budget.h"

#include "models/support/stats.h"

#include <limits.h>
#include <math.h>

int study_total(const Study *study) {
    int total = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        total += max_int(trial->epochs_run, trial->status != TRIAL_PENDING &&
                                                trial->status != TRIAL_DROPPED &&
                                                trial->status != TRIAL_FROZEN);
    return total;
}

void budget_note_rivals(Run *run, const Lease *leases, int count) {
    const Study *study = session_study(run->session);
    run->promised_elsewhere = 0;
    for (int i = 0; i < count; i++) {
        const Trial *trial = study_find(study, leases[i].trial);
        if (leases[i].live && leases[i].run != run->id && trial->status == TRIAL_PENDING)
            run->promised_elsewhere +=
                study->setup.epochs ? max_int(trial->to_epoch - trial->epochs_run, 0) : 1;
    }
}

int budget_unspent(const Run *run) {
    int left = run->options.budget == NO_BUDGET ? INT_MAX : run->options.budget - run->spent;
    return run->options.total
               ? min_int(left, run->options.total - study_total(session_study(run->session)))
               : left;
}

int budget_left(const Run *run) {
    int left = budget_unspent(run);
    if (left == INT_MAX)
        return left;
    for (int i = 0; i < run->job_count; i++)
        left -= run->jobs[i]->allowance;
    return left - (run->options.total ? run->promised_elsewhere : 0);
}

double budget_seconds_left(const Run *run) {
    return run->options.time ? run->began + run->options.time - seconds_now() : INFINITY;
}

void budget_charge(Run *run, Job *job, int total) {
    int more = max_int(total - job->charged, 0);
    job->charged += more;
    job->allowance = max_int(job->allowance - more, 0);
    run->spent += more;
}

Request budget_request(const Run *run, int left) {
    bool epochs = session_study(run->session)->setup.epochs;
    return (Request){
        .count = 1,
        .fixed = run->options.fixed,
        .epochs_left = epochs && left < INT_MAX ? max_int(left, 1) : 0,
        .seconds_left = run->options.time ? fmax(budget_seconds_left(run), 1e-3) : 0,
        .restart_seconds = run->pace.restart_seconds,
    };
}
