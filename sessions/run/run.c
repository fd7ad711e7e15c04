#include "sessions/run/run.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/run/budget.h"
#include "sessions/run/sbatch.h"
#include "sessions/run/whole_runs.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

/* Seconds. A command that only cairn can stop trains on for as long as nobody looks. */
static const double WATCHFUL_TICK = 0.01;

static bool check_command(Run *run, Error *error) {
    const RunOptions *options = &run->options;
    const Space *space = &session_study(run->session)->setup.space;
    bool used[MAX_PARAMS] = {0};
    if (!template_check(options->command, space, used, error))
        return false;
    if (options->match && !(run->launcher.patterns = patterns_new(
                                options->match, &session_study(run->session)->setup, error)))
        return false;
    const char *program = options->command[0];
    bool templated = strcspn(program, "{") < strcspn(program, " ");
    /* A node may have programs that this host lacks. */
    if (options->slurm ? !sbatch_check(options->sbatch, error)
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
    patterns_free(run->launcher.patterns);
    close(run->events);
    free(run->pruner.no_checkpoint);
    free(run->launcher.runs);
    free(run);
}

Run *run_start(Session *session, const RunOptions *options, Error *error) {
    Run *run = allocate(1, sizeof *run);
    *run = (Run){
        .session = session,
        .options = *options,
        .launcher = {.command = options->command,
                     .gpus = options->gpus,
                     .timeout = options->timeout,
                     .on_slurm = options->slurm,
                     .local = local_backend(),
                     .slurm = slurm_backend(options->sbatch, options->slurm),
                     .first_epoch = NO_EPOCH},
        .pruner = {.hopeless = options->prune, .keep = options->keep, .fixed = options->fixed},
        .events = epoll_create1(EPOLL_CLOEXEC),
        .began = seconds_now(),
        .heartbeat = seconds_now(),
        .eager = true,
    };
    if (prepare(run, error) && assign_leftovers(run, error))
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
    job->task.stopping |= !trial || trial->status != TRIAL_PENDING;
    if (run->stopping)
        job_stop(job, "Stopped: the run was interrupted.");
    if (budget_seconds_left(run) <= 0)
        job_stop(job, "Stopped: the time was up.");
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
    bool stopping = job->task.stopping;
    bool failed = job->phase != JOB_WAITING && !record_progress(run, job, error);
    run->eager |= job->task.stopping != stopping;
    return failed;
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
    if (*run->launcher.slurm.warning)
        run_notify(run, RUN_WARNING, 0, "%s", run->launcher.slurm.warning);
    *run->launcher.slurm.warning = '\0';
    if (!assign_work(run, &error))
        give_up(run, &error);
    bool idle = run->paused && !run->stopping && !run->failure.status && budget_left(run) > 0 &&
                budget_seconds_left(run) > 0;
    bool waiting =
        run->silent_rival && !run->stopping && !run->failure.status && budget_seconds_left(run) > 0;
    return run->job_count || run->eager || waiting || (idle && !run->exhausted_at);
}

int run_descriptor(const Run *run) {
    return run->events;
}

int run_timeout(const Run *run) {
    const Backend *backend = run->options.slurm ? &run->launcher.slurm : &run->launcher.local;
    double wait = run->job_count ? backend->tick : run->silent_rival ? 1 : HEARTBEAT_SECONDS;
    bool watchful = session_study(run->session)->setup.epochs && !run->options.slurm;
    for (int i = 0; watchful && i < run->job_count; i++)
        if (job_epoch_seconds(run->jobs[i]) < 10 * backend->tick &&
            (run->overran || run->options.match))
            wait = WATCHFUL_TICK;
    double left = budget_seconds_left(run);
    return run->eager ? 0 : (int)ceil(1000 * (left > 0 ? fmin(wait, left) : wait));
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
    int unspent = budget_unspent(run);
    *progress = (RunProgress){
        .spent = run->spent,
        .budget = unspent == INT_MAX   ? NO_BUDGET
                  : run->options.total ? run->spent + max_int(unspent, 0)
                                       : run->options.budget,
        .time = run->options.time,
        .total = run->options.total ? study_total(session_study(run->session)) : 0,
        .finished = run->finished,
        .failed = run->failed,
        .least_epochs = run_least_epochs(run),
        .seconds = seconds_now() - run->began,
        .whole_runs = runs_are_whole(run),
        .paused = run->paused,
        .stopping = run->stopping,
        .exhausted = run->exhausted_at,
        .failed_trial = hopeless ? run->failed_trial : 0,
        .failed_offset = run->failed_offset,
        .mute = hopeless && run->mute,
        .running_count = run->job_count,
    };
    for (int i = 0; i < run->job_count; i++) {
        const Job *job = run->jobs[i];
        progress->running[i] =
            (RunningTrial){.trial = job->task.trial,
                           .worker = job->worker,
                           .epoch = job->collector.reached,
                           .to_epoch = collector_is_whole(&job->collector)
                                           ? job->collector.reached + job->allowance
                                           : job->state.attempt.to_epoch,
                           .job = job->task.job,
                           .seconds = seconds_now() - job->began};
    }
}

double run_share_done(const RunProgress *progress) {
    double spent =
        progress->budget == NO_BUDGET ? 0 : (double)progress->spent / max_int(progress->budget, 1);
    return clamp(fmax(spent, progress->time ? progress->seconds / progress->time : 0), 0, 1);
}
