/* Trials as Slurm jobs. A job never opens the study: it writes to the trial's log and leaves its
 * Ending in a file. sbatch prints the job's number straight into another file and is not stopped
 * with cairn. The queue tells how a job ended, and finds one that sbatch gave no number for. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/run/folder.h"
#include "sessions/run/sbatch.h"
#include "sessions/run/squeue.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Seconds. A busy controller may take a job some time after sbatch has given up on it. */
static const double SBATCH_LIMIT = 300, SCANCEL_LIMIT = 30, CANCEL_AGAIN = 30, FILE_LAG = 60,
                    SUBMISSION_LAG = 20;
/* Failures of squeue in a row, after which a job's fate is settled without it where it can be. */
enum { SQUEUE_PATIENCE = 3 };

typedef struct {
    char *const *options;
    bool submits;
    Queue *queues;
    int queue_count;
} Slurm;

static Queue *queue_of(Slurm *slurm, const Task *task) {
    for (int i = 0; i < slurm->queue_count; i++)
        if (!strcmp(slurm->queues[i].cluster, task->cluster))
            return &slurm->queues[i];
    int last = APPEND(slurm->queues, slurm->queue_count, (Queue){0});
    memcpy(slurm->queues[last].cluster, task->cluster, sizeof task->cluster);
    return &slurm->queues[last];
}

/* Gives whether the listing is late enough to have the task's job. */
static bool consult(Backend *backend, Queue *queue, const Task *task, bool urgent) {
    int failures = queue->failures;
    queue_follow(queue, urgent || !queue->listing);
    if (queue->failures == 1 && !failures)
        snprintf(backend->warning, sizeof backend->warning,
                 "squeue failed, and is tried less often until it answers: %s", queue->problem);
    return queue->listing && queue->listed >= task->submitted;
}

/* Each submission has a script of its own name, which the file N.script holds. The caller frees it.
 */
static char *script_name(const Task *task) {
    char *path = trial_file(task->runs, task->trial, "script"), *name = file_text(path);
    name[strcspn(name, "/\n")] = '\0';
    free(path);
    return name;
}

/* Should a job of the latest submission still start, it does nothing. */
static void withdraw_script(const Task *task) {
    char *name = script_name(task), *path = trial_file(task->runs, task->trial, name);
    unlink(path);
    free(path);
    free(name);
}

static bool start(Backend *backend, Task *task, const ProcessPlan *plan, Error *error) {
    const Slurm *slurm = backend->state;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    withdraw_script(task);
    char *name = format_text("%lx-%lx.sh", (long)now.tv_sec, now.tv_nsec);
    char *script = trial_file(task->runs, task->trial, name);
    char *pointer = trial_file(task->runs, task->trial, "script");
    char *receipt = trial_file(task->runs, task->trial, "job");
    Texts argv = sbatch_command(slurm->options, task, plan, script);
    ProcessPlan sbatch = {.argv = argv.items,
                          .hidden = SBATCH_HIDDEN,
                          .limit = SBATCH_LIMIT,
                          .patient = true,
                          .held = plan->held,
                          .output = open(receipt, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)};
    bool ok =
        (sbatch.output >= 0 || fail(error, "cannot write %s: %s", receipt, strerror(errno))) &&
        file_replace(pointer, name, error) && file_replace(script, JOB_SCRIPT, error) &&
        process_start(&task->process, &sbatch, error);
    close(sbatch.output);
    texts_free(&argv);
    free(receipt);
    free(pointer);
    free(script);
    free(name);
    return ok;
}

/* "JOB" or "JOB;CLUSTER" is on a line of its own, perhaps among warnings. Without it, what sbatch
 * said becomes the task's problem. */
static void read_receipt(Task *task) {
    char *path = trial_file(task->runs, task->trial, "job"), *text = file_text(path);
    for (char *rest = text, *line, *end; !task->job && (line = strsep(&rest, "\n"));) {
        long number = strtol(line, &end, 10);
        size_t used = strlen(task->problem);
        if (number > 0 && (!*end || *end == ';')) {
            task->job = number;
            snprintf(task->cluster, sizeof task->cluster, "%s", end + (*end == ';'));
        } else if (*line) {
            snprintf(task->problem + used, sizeof task->problem - used, "%s%s", used ? "; " : "",
                     line);
        }
    }
    if (task->job)
        *task->problem = '\0';
    free(text);
    free(path);
}

/* sbatch also fails when only the controller's answer is lost. Gives whether the search is over. */
static bool search_queue(Backend *backend, Task *task) {
    Queue *queue = queue_of(backend->state, task);
    if (!consult(backend, queue, task, true))
        return queue->absent || queue->failures >= (task->stopping ? 1 : SQUEUE_PATIENCE);
    char *name = script_name(task);
    task->job = *name ? queue_find_script(queue, name) : 0;
    free(name);
    if (task->job) {
        char *path = trial_file(task->runs, task->trial, "job"),
             *text = format_text("%ld\n", task->job);
        file_replace(path, text, &(Error){0});
        *task->problem = '\0';
        free(text);
        free(path);
    }
    bool unanswered = strcasestr(task->problem, "timed out") && !task->stopping;
    return task->job || !unanswered || queue->listed > task->submitted + SUBMISSION_LAG;
}

static void cancel(Task *task) {
    char number[24], cluster[sizeof task->cluster + sizeof "--clusters="];
    snprintf(number, sizeof number, "%ld", task->job);
    snprintf(cluster, sizeof cluster, "--clusters=%s", task->cluster);
    task->answer = memfd_create("scancel", MFD_CLOEXEC);
    task->cancel_due = seconds_now() + CANCEL_AGAIN;
    ProcessPlan plan = {.argv = *task->cluster ? (char *[]){"scancel", cluster, number, NULL}
                                               : (char *[]){"scancel", number, NULL},
                        .hidden = QUEUE_HIDDEN,
                        .limit = SCANCEL_LIMIT,
                        .output = task->answer,
                        .patient = true};
    if (!process_start(&task->process, &plan, &(Error){0}))
        close(task->answer);
}

/* Some versions of scancel exit with 0 whatever went wrong, and only print it. */
static void take_cancellation(Backend *backend, Task *task, Ending ending) {
    char problem[256];
    slurm_problem(task->answer, ending, problem, sizeof problem);
    close(task->answer);
    bool too_late = strstr(problem, "already complet") || strstr(problem, "Invalid job id");
    task->cancelled = too_late || (ending_clean(ending) && !strstr(problem, "error"));
    queue_of(backend->state, task)->changed = seconds_now();
    if (task->cancelled)
        return;
    if (!task->cancel_failures)
        snprintf(backend->warning, sizeof backend->warning,
                 "cannot cancel job %ld yet, and trying again: %s", task->job, problem);
    task->cancel_due = seconds_now() + fmin(exp2(task->cancel_failures++), CANCEL_AGAIN);
}

/* It ended well, so its files are on their way, unless the node cannot see this folder. */
static bool files_are_overdue(Task *task, Ending *ending) {
    task->vanished = task->vanished ?: seconds_now();
    if (seconds_now() - task->vanished < FILE_LAG)
        return false;
    *ending = (Ending){.kind = ENDING_UNSTARTED};
    snprintf(task->problem, sizeof task->problem,
             "job %ld left no files; keep the study in a folder that the nodes share", task->job);
    return true;
}

static bool job_ended(Backend *backend, Task *task, Ending *ending) {
    Slurm *slurm = backend->state;
    Queue *queue = queue_of(slurm, task);
    char *path = trial_file(task->runs, task->trial, "ending");
    Ending recorded = {.kind = ENDING_STOPPED};
    bool has_record = ending_read(path, &recorded);
    free(path);
    *ending = recorded;
    /* Any status may be the work of scancel, a limit or pre-emption, which only the queue knows: a
     * script can catch the signal and exit with 0. */
    if (has_record && recorded.kind != ENDING_EXITED)
        return true;
    if (has_record && !task->recorded)
        queue->changed = seconds_now();
    task->recorded = has_record;
    bool listed = consult(backend, queue, task, has_record || task->stopping);
    if (!listed || !queue_ending(queue, task->job, ending)) {
        *ending = recorded;
        if (queue->absent && !slurm->submits) /* The study was copied away from its jobs. */
            return true;
        if (task->stopping && !has_record && seconds_now() >= task->cancel_due)
            cancel(task);
        return !task->process.guard &&
               (task->cancelled ? queue->failures > 0
                                : has_record && queue->failures >= SQUEUE_PATIENCE);
    }
    /* A job that Slurm lists as pre-empted or lost was interrupted, whatever its script said. */
    if (has_record && (ending->kind == ENDING_EXITED || !queue_lists(queue, task->job)))
        *ending = recorded;
    else if (task->stopping)
        *ending = (Ending){.kind = ENDING_STOPPED};
    ending->seconds = recorded.seconds;
    return has_record || !ending_clean(*ending) || files_are_overdue(task, ending);
}

static bool follow(Backend *backend, Task *task, Ending *ending) {
    bool running = task->process.guard;
    if (running && !process_ended(&task->process, ending))
        return false;
    if (running && task->job)
        take_cancellation(backend, task, *ending);
    if (!task->submitted) {
        read_receipt(task);
        task->refused = running && !task->job;
        task->submitted = queue_of(backend->state, task)->changed = seconds_now();
    }
    if (!task->job && !search_queue(backend, task))
        return false;
    if (task->job)
        return job_ended(backend, task, ending);
    *ending =
        (Ending){.kind = task->refused ? ENDING_UNSTARTED : ENDING_STOPPED, .code = ETIMEDOUT};
    return true;
}

static bool ended(Backend *backend, Task *task, Ending *ending) {
    if (!follow(backend, task, ending))
        return false;
    withdraw_script(task);
    return true;
}

Backend slurm_backend(char *const *options, bool submits) {
    Slurm *slurm = allocate(1, sizeof *slurm);
    *slurm = (Slurm){.options = options, .submits = submits};
    return (Backend){.start = start, .ended = ended, .tick = 0.25, .state = slurm};
}

void slurm_backend_free(Backend *backend) {
    Slurm *slurm = backend->state;
    for (int i = 0; i < slurm->queue_count; i++)
        queue_close(&slurm->queues[i]);
    free(slurm->queues);
    free(slurm);
}
