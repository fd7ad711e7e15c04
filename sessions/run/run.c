/* Hands out work: trials that earlier runs left come first, then new suggestions. */
#include "sessions/run/run.h"

#include "core/thaw/timeline.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/actions/actions.h"
#include "sessions/run/state.h"
#include "sessions/run/template.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { HEARTBEAT_SECONDS = 60 };

static bool check_command(const Run *run, Error *error) {
    const RunOptions *options = &run->options;
    const Space *space = &session_study(run->session)->setup.space;
    bool used[MAX_PARAMS] = {0};
    if (!template_check(options->command, space, used, error))
        return false;
    const char *program = options->command[0];
    bool templated = strcspn(program, "{") < strcspn(program, " ");
    /* A node may have programs that this host lacks. */
    if (options->slurm ? !slurm_check(options->sbatch, error)
                       : !templated && !process_can_start(program, error))
        return false;
    for (int i = 0; i < space->count; i++)
        if (!used[i] && !space->params[i].context)
            run_notify(run, RUN_WARNING, 0,
                       "the command has no {%s}, so that setting has no effect",
                       space->params[i].name);
    return true;
}

static bool open_folder(Run *run, Error *error) {
    char *moved;
    run->launcher.runs = runs_open(run->session, &moved, error);
    if (moved)
        run_notify(run, RUN_WARNING, 0, "the runs of an earlier study of this name are now in %s",
                   moved);
    free(moved);
    return run->launcher.runs;
}

static bool prepare(Run *run, Error *error) {
    if (run->events < 0)
        return fail(error, "cannot start the run: %s", strerror(errno));
    if (run->options.command)
        return check_command(run, error) && run_begin(run->session, &run->id, error) &&
               open_folder(run, error);
    if (!session_study(run->session)->setup.problem || run->options.slurm)
        return fail_usage(error, "there is no command to run");
    return run_begin(run->session, &run->id, error);
}

static void run_free(Run *run) {
    for (int i = 0; i < run->job_count; i++)
        process_stop(&run->jobs[i]->task.process);
    for (int i = 0; i < run->job_count; i++)
        job_free(run->jobs[i]);
    /* Should this fail, the leases lapse with the process. */
    if (run->id)
        run_end(run->session, run->id, &(Error){0});
    slurm_backend_free(&run->launcher.slurm);
    close(run->events);
    free(run->pruner.no_checkpoint);
    free(run->launcher.runs);
    free(run);
}

/* An earlier run's command may still be going on Slurm, or have left values in its log, though a
 * user has since dropped, frozen or told its trial. */
static bool adopt_orphans(Run *run, Error *error) {
    int count;
    Lease *leases = leases_list(run->session, &count, error);
    if (!leases)
        return false;
    const Study *study = session_study(run->session);
    for (int i = 0, next = 0; i < study->count && run->job_count < MAX_WORKERS; i++) {
        int id = study->trials[i].id;
        while (next < count && leases[next].trial < id)
            next++;
        TrialState state;
        if (study->trials[i].status == TRIAL_PENDING ||
            (next < count && leases[next].trial == id) ||
            !trial_state_read(run->launcher.runs, id, &state) || !state.attempt.open)
            continue;
        run->jobs[run->job_count] = job_new(&run->launcher, id, state.attempt.worker, 0, false);
        run->jobs[run->job_count++]->orphan = true;
    }
    free(leases);
    return true;
}

Run *run_start(Session *session, const RunOptions *options, Error *error) {
    Run *run = allocate(1, sizeof *run);
    *run = (Run){
        .session = session,
        .options = *options,
        .launcher = {.command = options->command,
                     .timeout = options->timeout,
                     .on_slurm = options->slurm,
                     .local = local_backend(),
                     .slurm = slurm_backend(options->sbatch),
                     .first_epoch = NO_EPOCH},
        .pruner = {.hopeless = options->prune, .keep = options->keep, .fixed = options->fixed},
        .events = epoll_create1(EPOLL_CLOEXEC),
        .began = seconds_now(),
        .heartbeat = seconds_now(),
        .eager = true,
    };
    if (prepare(run, error) && (!run->launcher.runs || adopt_orphans(run, error)))
        return run;
    run_free(run);
    return NULL;
}

/* Nothing more starts, but commands that are under way may finish. The first cause is kept. */
static void give_up(Run *run, const Error *error) {
    if (run->failure.status)
        return;
    run->failure = *error;
    if (run->job_count)
        run_notify(run, RUN_WARNING, 0, "starting no more trials: %s", error->message);
}

/* Gives whether the job is over. If its reports cannot be saved, the next run finds them. */
static bool tend(Run *run, Job *job, Error *error) {
    const Study *study = session_study(run->session);
    const Trial *trial = study_find(study, job->task.trial);
    job->task.stopping |= run->stopping || !trial || trial->status != TRIAL_PENDING;
    if (!job_advance(job, &run->launcher, study, error) ||
        (job->phase == JOB_WAITING && job->task.stopping)) {
        lease_release(run->session, run->id, job->task.trial, &(Error){0});
        return true;
    }
    if (job->phase == JOB_ENDED) {
        record_ending(run, job, error);
        return true;
    }
    if (job->task.process.guard)
        epoll_ctl(run->events, EPOLL_CTL_ADD, job->task.process.socket,
                  &(struct epoll_event){EPOLLIN});
    run->eager |= job->behind;
    return job->phase != JOB_WAITING && !record_progress(run, job, error);
}

static void tend_jobs(Run *run) {
    for (int i = 0; i < run->job_count; i++) {
        Job *job = run->jobs[i];
        Error error = {0};
        if (tend(run, job, &error)) {
            run->job_count--;
            memmove(&run->jobs[i], &run->jobs[i + 1], (run->job_count - i) * sizeof *run->jobs);
            i--;
            job_free(job);
        }
        if (error.status || run_hopeless(run, false, &error))
            give_up(run, &error);
    }
}

static bool worker_busy(const Run *run, int worker) {
    for (int i = 0; i < run->job_count; i++)
        if (run->jobs[i]->worker == worker)
            return true;
    return false;
}

/* How many more trials may start now. A command that overruns is expected to do so again. */
static int vacancies(const Run *run) {
    int left = run_budget_left(run), epochs = session_study(run->session)->setup.epochs;
    for (int i = 0; i < run->job_count; i++)
        left -= min_int(run->overrun, epochs - run->jobs[i]->collector.reached);
    int count = min_int(run->options.workers - run->job_count, left);
    return run->paused ? min_int(count, run->permits) : count;
}

static int least_epochs(const Run *run) {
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
    /* Training on from nothing would splice a new curve onto the old one. */
    if (!left && must_restart(run, study_find(session_study(run->session), id))) {
        if (!action_restart(run->session, run->id, id, &id, error))
            return false;
        run_notify(run, RUN_RESULT, id, "%s",
                   session_action(run->session, session_position(run->session))->summary);
        suggested = true;
    }
    const Study *study = session_study(run->session);
    const Trial *trial = study_find(study, id);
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
    Job *job =
        job_new(&run->launcher, id, worker, left ? cost : min_int(cost, run_budget_left(run)),
                suggested && !trial->epochs_run);
    job->restarts = !from;
    if (study->setup.epochs && run->options.timeout)
        job->longest =
            max_int(pace_most_epochs(&run->pace, run->options.timeout), least_epochs(run));
    run->jobs[run->job_count++] = job;
    return true;
}

/* Whether the budget pays for more than the epochs that the trial has to repeat. */
static bool can_gain(const Run *run, int id, const TrialState *state) {
    const Study *study = session_study(run->session);
    const Trial *trial = study_find(study, id);
    int from = must_restart(run, trial) ? 0 : sure_epoch(study, state);
    return !run->options.command || trial->epochs_run - from < run_budget_left(run);
}

/* A context is a fact about this run, so a trial that was left under another has to wait. */
static bool suits_context(const Run *run, int id) {
    const Study *study = session_study(run->session);
    const double *fixed = run->options.fixed, *point = study_find(study, id)->point;
    for (int i = 0; fixed && i < study->setup.space.count; i++)
        if (study->setup.space.params[i].context && fabs(point[i] - fixed[i]) > 0)
            return false;
    return true;
}

/* An attempt that is still open is followed whatever the budget, as it may hold results. */
static bool take_up(Run *run, int trial, Error *error) {
    TrialState state = {0};
    bool open = run->launcher.runs && trial_state_read(run->launcher.runs, trial, &state) &&
                state.attempt.open;
    if (open ? run->job_count == MAX_WORKERS
             : vacancies(run) <= 0 || !can_gain(run, trial, &state) || !suits_context(run, trial))
        return true;
    bool taken;
    if (!lease_take(run->session, &(Lease){.trial = trial, .run = run->id}, &taken, error))
        return false;
    return !taken || take_on(run, trial, false, open ? &state.attempt : NULL, error);
}

static bool take_up_leases(Run *run, Error *error) {
    int count;
    Lease *leases = leases_list(run->session, &count, error);
    bool ok = leases;
    for (int i = 0; ok && i < count; i++)
        if (!leases[i].live)
            ok = take_up(run, leases[i].trial, error);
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
    Request request = {.count = 1, .fixed = run->options.fixed, .least_epochs = least_epochs(run)};
    if (request.least_epochs && run->options.budget != NO_BUDGET)
        request.epochs_left = run_budget_left(run);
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

static bool hand_out(Run *run, Error *error) {
    if (run->stopping || run->failure.status || (run->job_count && vacancies(run) <= 0))
        return true;
    return take_up_leases(run, error) && ask(run, error);
}

static bool refresh(Run *run, Error *error) {
    if (seconds_now() - run->heartbeat < HEARTBEAT_SECONDS)
        return session_refresh(run->session, NULL, error);
    run->heartbeat = seconds_now();
    return run_heartbeat(run->session, run->id, error);
}

bool run_step(Run *run) {
    Error error;
    run->eager = false;
    if (!refresh(run, &error))
        give_up(run, &error);
    tend_jobs(run);
    if (!hand_out(run, &error))
        give_up(run, &error);
    bool idle = run->paused && !run->stopping && !run->failure.status && run_budget_left(run) > 0;
    return run->job_count || run->eager || (idle && !run->exhausted_at);
}

int run_descriptor(const Run *run) {
    return run->events;
}

int run_timeout(const Run *run) {
    const Backend *backend = run->options.slurm ? &run->launcher.slurm : &run->launcher.local;
    return run->eager ? 0 : (int)(1000 * (run->job_count ? backend->tick : HEARTBEAT_SECONDS));
}

void run_pause(Run *run, bool paused) {
    run->paused = paused;
    run->permits = 0;
    run->eager = true;
}

void run_once(Run *run) {
    run->paused = run->eager = true;
    run->permits++;
}

/* A lease that is let go at once leaves the trial waiting for the first vacancy. */
void run_adopt(Run *run, int trial) {
    for (int i = 0; i < run->job_count; i++)
        if (run->jobs[i]->task.trial == trial)
            return;
    Error error;
    bool taken;
    if (!lease_take(run->session, &(Lease){.trial = trial, .run = run->id}, &taken, &error) ||
        (taken && !lease_release(run->session, run->id, trial, &error)))
        give_up(run, &error);
    run->eager = true;
}

void run_stop(Run *run) {
    run->stopping = run->eager = true;
}

bool run_finish(Run *run, Error *error) {
    if (!run->failure.status && !run->stopping && !run_hopeless(run, true, &run->failure) &&
        run->exhausted_at && !run->finished)
        run->failure = run->exhaustion;
    *error = run->failure;
    run_free(run);
    return !error->status;
}

void run_progress(const Run *run, RunProgress *progress) {
    bool hopeless = !run->stopping && run_hopeless(run, !run->job_count, &(Error){0});
    *progress = (RunProgress){
        .spent = run->spent,
        .budget = run->options.budget,
        .finished = run->finished,
        .failed = run->failed,
        .least_epochs = least_epochs(run),
        .seconds = seconds_now() - run->began,
        .paused = run->paused,
        .stopping = run->stopping,
        .exhausted = run->exhausted_at,
        .failed_trial = hopeless ? run->failed_trial : 0,
        .failed_offset = run->failed_offset,
        .running_count = run->job_count,
    };
    for (int i = 0; i < run->job_count; i++) {
        const Job *job = run->jobs[i];
        progress->running[i] = (RunningTrial){.trial = job->task.trial,
                                              .worker = job->worker,
                                              .epoch = job->collector.reached,
                                              .to_epoch = job->state.attempt.to_epoch,
                                              .job = job->task.job,
                                              .seconds = seconds_now() - job->began};
    }
}
