#include "sessions/run/job.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/run/template.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A step reads a few milliseconds' worth of a log, so that a flood cannot hold up the rest. */
enum { CHUNK = 16 * MAX_RESULT_LINE, CHUNKS_PER_STEP = 32 };

Job *job_new(const Launcher *launcher, int trial, int worker, int allowance, bool fresh) {
    Job *job = allocate(1, sizeof *job);
    *job = (Job){.worker = worker,
                 .fresh = fresh,
                 .allowance = allowance,
                 .log = -1,
                 .task = {.runs = launcher->runs, .trial = trial},
                 .began = seconds_now()};
    return job;
}

void job_free(Job *job) {
    process_close(&job->task.process);
    collector_free(&job->collector);
    if (job->log >= 0)
        close(job->log);
    free(job);
}

void job_stop(Job *job, const char *reason) {
    if (!job->task.stopping)
        snprintf(job->stop_reason, sizeof job->stop_reason, "%s", reason);
    job->task.stopping = true;
}

static Backend *backend_of(const Job *job, Launcher *launcher) {
    return job->state.attempt.slurm ? &launcher->slurm : &launcher->local;
}

static Texts variables_of(const Job *job, const Launcher *launcher, const Setup *setup) {
    char *folder = trial_folder(job->task.runs, job->task.trial);
    Texts variables = {0};
    texts_add(&variables, format_text("CAIRN_TRIAL=%d", job->task.trial));
    texts_add(&variables, format_text("CAIRN_WORKER=%d", job->worker));
    texts_add(&variables, format_text("CAIRN_DIR=%s", folder));
    if (setup->epochs) {
        texts_add(&variables, format_text("CAIRN_FROM_EPOCH=%d", job->state.attempt.from_epoch));
        texts_add(&variables, format_text("CAIRN_TO_EPOCH=%d", job->state.attempt.to_epoch));
    }
    int gpu_count = 0;
    while (launcher->gpus && launcher->gpus[gpu_count])
        gpu_count++;
    if (gpu_count)
        texts_add(&variables,
                  format_text("CUDA_VISIBLE_DEVICES=%s", launcher->gpus[job->worker % gpu_count]));
    /* Python otherwise holds back what it prints to a file, and loses it when killed. */
    texts_add(&variables, duplicate_text("PYTHONUNBUFFERED=1"));
    free(folder);
    return variables;
}

static bool open_log(Job *job, Error *error) {
    char *path = trial_log(job->task.runs, job->task.trial);
    job->log = open(path, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
    bool ok = job->log >= 0 || fail(error, "cannot write %s: %s", path, strerror(errno));
    free(path);
    return ok;
}

/* Where the next attempt's output will start, on a line of its own. */
static long end_log(int log) {
    long size = lseek(log, 0, SEEK_END);
    char last = '\n';
    bool open_line = size > 0 && pread(log, &last, 1, size - 1) == 1 && last != '\n';
    return size + (open_line && write(log, "\n", 1) == 1);
}

static void forget(const Job *job, const char *kind) {
    char *path = trial_file(job->task.runs, job->task.trial, kind);
    unlink(path);
    free(path);
}

static void plan_attempt(Job *job, const Launcher *launcher, const Trial *trial) {
    TrialState *state = &job->state;
    int from = min_int(state->saved_epoch, trial->epochs_run);
    int to = min_int(trial->to_epoch, (job->restarts ? 0 : from) + job->allowance);
    job->stop_epoch = trial->to_epoch;
    /* The rest is left for another start, which a script with no checkpoint cannot use. */
    if (job->longest && !job->whole && from + job->longest < to && !(job->restarts && from))
        job->stop_epoch = to = from + job->longest;
    state->attempt = (Attempt){.open = true,
                               .slurm = launcher->on_slurm,
                               .whole = job->whole,
                               .worker = job->worker,
                               .from_epoch = from,
                               .to_epoch = to,
                               .epochs_run = trial->epochs_run,
                               .epochs_spent = trial->epochs_spent,
                               .seconds = trial->seconds,
                               .offset = end_log(job->log)};
    state->pruned = false;
    state->validates_first |= launcher->validates_first;
    if (launcher->first_epoch != NO_EPOCH)
        state->first_epoch = launcher->first_epoch;
}

static bool launch(Job *job, Launcher *launcher, const Setup *setup, const Trial *trial, int lock,
                   Error *error) {
    plan_attempt(job, launcher, trial);
    forget(job, "ending");
    forget(job, "job");
    Texts argv = template_fill(launcher->command, &setup->space, trial->point);
    Texts variables = variables_of(job, launcher, setup);
    char *record = trial_file(launcher->runs, trial->id, "ending");
    ProcessPlan plan = {.argv = argv.items,
                        .variables = variables.items,
                        .output = job->log,
                        .limit = launcher->timeout,
                        .record = record,
                        .held = lock};
    Backend *backend = backend_of(job, launcher);
    bool ok = (argv.count || fail(error, "the command comes to nothing in trial %d", trial->id)) &&
              trial_state_write(launcher->runs, trial->id, &job->state, error) &&
              settings_write(launcher->runs, &setup->space, trial, error) &&
              backend->start(backend, &job->task, &plan, error);
    free(record);
    texts_free(&variables);
    texts_free(&argv);
    return ok;
}

/* The study may have lost epochs to an undo, or gained some that were trained elsewhere. */
static bool trained_here(const TrialState *state, const Trial *trial) {
    const Attempt *last = &state->attempt;
    int furthest = max_int(state->saved_epoch, max_int(last->epochs_run, last->to_epoch));
    return state->saved_epoch <= trial->epochs_run && (last->open || trial->epochs_run <= furthest);
}

bool job_can_resume(const Launcher *launcher, const Space *space, const Trial *trial) {
    char *folder = trial_folder(launcher->runs, trial->id);
    TrialState state;
    bool can = !trial->no_checkpoint && access(folder, F_OK) == 0 &&
               trial_state_read(launcher->runs, trial->id, &state) && !state.pruned &&
               trained_here(&state, trial) && !settings_changed(launcher->runs, space, trial);
    free(folder);
    return can;
}

/* An attempt that is still open is seen to its end, even if the folder is then of no use. */
static bool prepare_folder(Job *job, const Launcher *launcher, const Space *space,
                           const Trial *trial, Error *error) {
    trial_state_read(launcher->runs, trial->id, &job->state);
    bool usable = !job->fresh && job_can_resume(launcher, space, trial);
    job->inherited = !job->fresh && job->state.attempt.open;
    job->outdated = job->inherited && !usable;
    job->task.stopping |= job->outdated;
    bool fresh = !usable && !job->inherited;
    if (fresh)
        job->state = (TrialState){.first_epoch = NO_EPOCH};
    return folder_prepare(launcher->runs, trial->id, fresh, error) && open_log(job, error);
}

static bool begin(Job *job, Launcher *launcher, const Study *study, Error *error) {
    const Trial *trial = study_find(study, job->task.trial);
    if (!trial || (job->task.stopping && !job->orphan))
        return true;
    int lock = trial_lock(launcher->runs, trial->id);
    if (lock < 0)
        return errno == EWOULDBLOCK ||
               fail(error, "cannot write in %s: %s", launcher->runs, strerror(errno));
    bool ok =
        prepare_folder(job, launcher, &study->setup.space, trial, error) &&
        (job->inherited || job->orphan || launch(job, launcher, &study->setup, trial, lock, error));
    close(lock);
    if (!ok || (job->orphan && !job->inherited))
        return ok;
    collector_start(&job->collector, &study->setup, trial, &job->state, launcher->patterns);
    if (job->inherited)
        job->stop_epoch = job->state.attempt.to_epoch;
    job->charged = job->collector.counted;
    job->offset = job->state.attempt.offset;
    job->began = seconds_now();
    job->phase = JOB_RUNNING;
    return true;
}

/* On NFS, only opening a file again is sure to show what another host wrote. */
static void reopen_log(Job *job) {
    int old = job->log;
    if (open_log(job, &(Error){0}))
        close(old);
    else
        job->log = old;
}

static void read_log(Job *job) {
    /* A killed command may have been cut off in the middle of a number. */
    bool exited =
        job->phase == JOB_DRAINING && job->ending.kind == ENDING_EXITED && job->ending.code < 128;
    /* `> /dev/stdout` in a shell script empties the file. */
    if (lseek(job->log, 0, SEEK_END) < job->offset)
        job->offset = 0;
    ScratchMark mark = scratch_mark();
    char *chunk = scratch(CHUNK, 1);
    job->behind = true;
    for (int i = 0; i < CHUNKS_PER_STEP && job->behind; i++) {
        int size = max_int((int)pread(job->log, chunk, CHUNK, job->offset), 0);
        job->behind = size == CHUNK;
        job->offset += (long)collector_read(&job->collector, chunk, size, exited && !job->behind);
    }
    scratch_release(mark);
}

static void time_reports(Job *job) {
    const Collector *collector = &job->collector;
    int epoch = collector->count ? collector->points[collector->count - 1].epoch : 0;
    if (!collector->count || (job->last.time && epoch == job->last.epoch))
        return;
    job->last.time = seconds_now();
    job->last.epoch = epoch;
    if (!job->first.time)
        job->first = job->last;
}

/* Shells, and the job script, report a signal as 128 more than its number. */
static bool died_of_interruption(Ending ending) {
    int signal = ending.kind == ENDING_SIGNALLED ? ending.code
                 : ending.kind == ENDING_EXITED  ? ending.code - 128
                                                 : 0;
    return signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
}

bool job_advance(Job *job, Launcher *launcher, const Study *study, Error *error) {
    if (job->phase == JOB_WAITING && !begin(job, launcher, study, error))
        return false;
    if (job->phase == JOB_WAITING)
        return true;
    Backend *backend = backend_of(job, launcher);
    if (job->phase == JOB_RUNNING && backend->ended(backend, &job->task, &job->ending)) {
        job->phase = JOB_DRAINING;
        job->ended = seconds_now();
        /* A shutdown or a `pkill` can reach the command before cairn's own signal does. */
        if (job->outdated || (job->task.stopping && died_of_interruption(job->ending)))
            job->ending = (Ending){.kind = ENDING_STOPPED, .seconds = job->ending.seconds};
        if (job->state.attempt.slurm)
            reopen_log(job);
    }
    if (!job->outdated)
        read_log(job);
    if (!job->first_output && job->offset > job->state.attempt.offset)
        job->first_output = seconds_now();
    time_reports(job);
    if (job->phase == JOB_DRAINING && !job->behind)
        job->phase = JOB_ENDED;
    return true;
}

bool job_close(Job *job, Launcher *launcher, Error *error) {
    job->state.attempt.open = false;
    job->state.attempt.whole = collector_is_whole(&job->collector);
    job->state.attempt.to_epoch = job->collector.reached;
    job->state.first_epoch = job->collector.first_epoch;
    job->state.validates_first = job->collector.validates_first;
    if (ending_clean(job->ending))
        job->state.saved_epoch = job->collector.reached;
    if (!job->inherited && job->collector.first_epoch != NO_EPOCH)
        launcher->first_epoch = job->collector.first_epoch;
    return trial_state_write(launcher->runs, job->task.trial, &job->state, error);
}

double job_seconds(const Job *job) {
    if (job->phase != JOB_RUNNING && job->ending.seconds)
        return job->ending.seconds;
    /* A job that is cancelled leaves no record, and has waited in the queue before its output. */
    double since = job->state.attempt.slurm ? job->first_output : job->began;
    return job->inherited || !since ? 0 : (job->ended ?: seconds_now()) - since;
}

double job_epoch_seconds(const Job *job) {
    return job->last.epoch > job->first.epoch
               ? (job->last.time - job->first.time) / (job->last.epoch - job->first.epoch)
               : 0;
}

StintTiming job_timing(const Job *job, const Launcher *launcher) {
    const Collector *collector = &job->collector;
    StintTiming timing = {
        .seconds = (job->ended ?: seconds_now()) - job->began,
        .epoch_seconds = job_epoch_seconds(job),
        .epochs = max_int(collector->reached - collector->attempt.from_epoch, 1),
        .repeated = collector->restarted ? collector->attempt.from_epoch : 0,
        .silent =
            !collector_has_value(collector) && collector->reached > collector->attempt.epochs_run,
    };
    if (!timing.epoch_seconds && collector->count > 1) /* They all came between two looks. */
        timing.epoch_seconds = launcher->local.tick / timing.epochs;
    return timing;
}
