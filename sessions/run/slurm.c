/* Trials as Slurm jobs. A job never opens the study: it writes to the trial's log and leaves its
 * Ending in a file. sbatch prints the job's number straight into another file and is not stopped
 * with cairn, so no job is ever unknown. One squeue, seldom, tells of jobs that left no Ending. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/run/backend.h"
#include "sessions/run/folder.h"
#include "sessions/run/template.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Seconds. */
static const double COMMAND_LIMIT = 300, SHORTEST_WAIT = 1, LONGEST_WAIT = 30, FILE_LAG = 60;

/* The same for every job: settings reach it as arguments, which its shell never interprets. */
_Static_assert(ENDING_EXITED == 0 && ENDING_TIMED_OUT == 2 && ENDING_UNSTARTED == 3 &&
                   ENOENT == 2 && EACCES == 13,
               "the job script writes these numbers");
static const char SCRIPT[] =
    "#!/bin/sh\n"
    "# RECORD SECONDS NAME=VALUE... -- +COMMAND +ARGUMENT...\n"
    "cairn_record=$1 cairn_limit=$2\n"
    "shift 2\n"
    "while [ \"$1\" != -- ]; do export \"$1\"; shift; done\n"
    "shift\n"
    "for cairn_word; do shift; set -- \"$@\" \"${cairn_word#+}\"; done\n"
    "leave() {\n"
    "    echo \"$1 $2\" >\"$cairn_record.new\" && mv \"$cairn_record.new\" \"$cairn_record\"\n"
    "    exit \"$2\"\n"
    "}\n"
    "case $1 in\n"
    "*/*) [ -e \"$1\" ] || leave 3 2; [ -x \"$1\" ] || leave 3 13 ;;\n"
    "*) command -v -- \"$1\" >/dev/null || leave 3 2 ;;\n"
    "esac\n"
    "[ \"$cairn_limit\" = 0 ] || set -- timeout -k 3 -- \"$cairn_limit\" \"$@\"\n"
    "(exec \"$@\")\n"
    "status=$?\n"
    "[ $status = 124 ] && [ \"$cairn_limit\" != 0 ] && leave 2 124\n"
    "leave 0 $status\n";

typedef struct {
    char *const *options;
    Process squeue;
    int answer;     /* squeue's output while it runs */
    double asked;   /* when the latest squeue began */
    double changed; /* when a job was last submitted */
    char *listing;  /* lines of "JOB STATE" from the last squeue that worked, or NULL */
    double listed;  /* when that one began */
} Cluster;

bool slurm_check(char *const *options, Error *error) {
    static const char *const REFUSED[] = {"--array", "-a",          "--wait",     "-W",
                                          "--wrap",  "-M",          "--clusters", "--output",
                                          "-o",      "--test-only", "--quiet",    "-Q"};
    for (; options && *options; options++) {
        const char *option = *options;
        size_t name = option[0] && option[1] == '-' ? strcspn(option, "= ") : 2;
        if (option[0] != '-' || !option[1] || !strcmp(option, "--"))
            return fail_usage(error, "sbatch needs one whole option, such as --mem=8G, not '%s'",
                              option);
        for (int i = 0; i < COUNT_OF(REFUSED); i++)
            if (strlen(REFUSED[i]) == name && !strncmp(option, REFUSED[i], name))
                return fail_usage(error, "cairn could not follow a job that is submitted with %s",
                                  REFUSED[i]);
    }
    return process_can_start("sbatch", error) && process_can_start("squeue", error) &&
           process_can_start("scancel", error);
}

/* Slurm expands % in the name, unless there is a backslash, which then escapes. */
static char *output_option(const Task *task) {
    char *log = trial_log(task->runs, task->trial);
    char special = strchr(log, '\\') ? '\\' : '%';
    char *option = allocate(2 * strlen(log) + sizeof "--output=", 1);
    char *end = stpcpy(option, "--output=");
    for (const char *c = log; *c; c++) {
        if (*c == special)
            *end++ = special;
        *end++ = *c;
    }
    free(log);
    return option;
}

/* "--mem 8G" and "-p gpu" are typed as often as "--mem=8G". */
static void add_option(Texts *argv, const char *option) {
    int name = (int)strcspn(option, "= ");
    if (option[name] != ' ') {
        texts_add(argv, duplicate_text(option));
        return;
    }
    texts_add(argv, format_text("%.*s", name, option));
    texts_add(argv, duplicate_text(option + name + 1));
}

static Texts submission(const Cluster *cluster, const Task *task, const ProcessPlan *plan,
                        char *script) {
    Texts argv = {0};
    texts_add(&argv, duplicate_text("sbatch"));
    texts_add(&argv, format_text("--job-name=cairn-%d", task->trial));
    for (char *const *option = cluster->options; option && *option; option++)
        add_option(&argv, *option);
    texts_add(&argv, output_option(task));
    texts_extend(&argv, (char *[]){"--open-mode=append", "--parsable", "--no-requeue", script,
                                   (char *)plan->record, number_exact(plan->limit).text, NULL});
    texts_extend(&argv, plan->variables);
    texts_add(&argv, duplicate_text("--"));
    /* sbatch takes a bare : for the start of another job's options, even among these. */
    for (char *const *word = plan->argv; *word; word++)
        texts_add(&argv, format_text("+%s", *word));
    return argv;
}

static bool start(Backend *backend, Task *task, const ProcessPlan *plan, Error *error) {
    char *script = format_text("%s/.cairn/job.sh", task->runs);
    char *receipt = trial_file(task->runs, task->trial, "job");
    Texts argv = submission(backend->state, task, plan, script);
    ProcessPlan sbatch = {.argv = argv.items,
                          .limit = COMMAND_LIMIT,
                          .patient = true,
                          .held = plan->held,
                          .output = open(receipt, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)};
    bool ok =
        (sbatch.output >= 0 || fail(error, "cannot write %s: %s", receipt, strerror(errno))) &&
        file_replace(script, SCRIPT, error) && process_start(&task->process, &sbatch, error);
    close(sbatch.output);
    texts_free(&argv);
    free(receipt);
    free(script);
    return ok;
}

/* The job's number is on a line of its own, perhaps among warnings. Without it, what sbatch said
 * becomes the task's problem. */
static void read_receipt(Task *task) {
    char *path = trial_file(task->runs, task->trial, "job"), *text = file_text(path);
    for (char *rest = text, *line, *end; !task->job && (line = strsep(&rest, "\n"));) {
        long number = strtol(line, &end, 10);
        size_t used = strlen(task->problem);
        if (number > 0 && (!*end || *end == ';'))
            task->job = number;
        else if (*line)
            snprintf(task->problem + used, sizeof task->problem - used, "%s%s", used ? "; " : "",
                     line);
    }
    if (task->job)
        *task->problem = '\0';
    free(text);
    free(path);
}

/* Runs squeue soon after a submission, then ever less often, to spare the shared controller. */
static void follow_queue(Cluster *cluster, bool urgent) {
    Ending ending;
    if (process_ended(&cluster->squeue, &ending)) {
        /* Where there is no squeue, the study has been copied away from its jobs. */
        if (ending_clean(ending) || (ending.kind == ENDING_EXITED && ending.code == 127)) {
            free(cluster->listing);
            cluster->listing = descriptor_text(cluster->answer);
            cluster->listed = cluster->asked;
        }
        close(cluster->answer);
    }
    double now = seconds_now();
    double wait = clamp((now - cluster->changed) / 2, 5 * SHORTEST_WAIT, LONGEST_WAIT);
    if (cluster->squeue.guard || now - cluster->asked < (urgent ? SHORTEST_WAIT : wait))
        return;
    cluster->asked = now;
    cluster->answer = memfd_create("squeue", MFD_CLOEXEC);
    /* Filters that the user has set for their own view would hide jobs. */
    char *argv[] = {"env",
                    "-uSQUEUE_PARTITION",
                    "-uSQUEUE_ACCOUNT",
                    "-uSQUEUE_QOS",
                    "-uSQUEUE_NAMES",
                    "squeue",
                    "--me",
                    "--all",
                    "--states=all",
                    "--noheader",
                    "--format=<%A> %T",
                    NULL};
    ProcessPlan plan = {.argv = argv, .output = cluster->answer, .limit = COMMAND_LIMIT};
    if (!process_start(&cluster->squeue, &plan, &(Error){0}))
        close(cluster->answer);
}

/* The job's state, at the start of the rest of the listing; or NULL. */
static const char *find_job(const Cluster *cluster, const Task *task) {
    char key[32];
    int length = snprintf(key, sizeof key, "<%ld> ", task->job);
    const char *line = strstr(cluster->listing, key);
    return line ? line + length : NULL;
}

/* Whether the queue says that the job is over, and how. ENDING_EXITED leaves that to its record. */
static bool left_queue(const Cluster *cluster, const Task *task, Ending *ending) {
    static const struct {
        const char *state;
        Ending ending;
    } FINAL[] = {
        {"COMPLETED", {ENDING_EXITED}},    {"FAILED", {ENDING_EXITED, 1}},
        {"CANCELLED", {ENDING_CANCELLED}}, {"DEADLINE", {ENDING_CANCELLED}},
        {"TIMEOUT", {ENDING_TIMED_OUT}},   {"OUT_OF_MEMORY", {ENDING_SIGNALLED, SIGKILL}},
        {"NODE_FAIL", {ENDING_STOPPED}},   {"BOOT_FAIL", {ENDING_STOPPED}},
        {"PREEMPTED", {ENDING_STOPPED}},
    };
    if (!cluster->listing || cluster->listed < task->submitted)
        return false;
    const char *state = find_job(cluster, task);
    if (!state) { /* Slurm forgets a job a few minutes after its end. */
        *ending = (Ending){ENDING_STOPPED};
        return true;
    }
    for (int i = 0; i < COUNT_OF(FINAL); i++)
        if (!strncmp(state, FINAL[i].state, strlen(FINAL[i].state))) {
            *ending = FINAL[i].ending;
            return true;
        }
    return false;
}

static void cancel(Task *task) {
    char number[24];
    snprintf(number, sizeof number, "%ld", task->job);
    ProcessPlan plan = {.argv = (char *[]){"scancel", number, NULL},
                        .limit = COMMAND_LIMIT,
                        .output = open("/dev/null", O_WRONLY | O_CLOEXEC),
                        .patient = true};
    task->cancelled = process_start(&task->process, &plan, &(Error){0});
    close(plan.output);
}

static bool job_ended(Cluster *cluster, Task *task, Ending *ending) {
    char *path = trial_file(task->runs, task->trial, "ending");
    Ending recorded;
    bool has_record = ending_read(path, &recorded);
    free(path);
    /* A bad status may be the work of scancel or a time limit, which only the queue knows. */
    if (has_record && (recorded.kind != ENDING_EXITED || recorded.code == 0)) {
        *ending = recorded;
        return true;
    }
    if (task->stopping && !task->cancelled && !has_record) {
        cancel(task);
        return false;
    }
    follow_queue(cluster, has_record || task->stopping || cluster->listed == 0);
    if (!left_queue(cluster, task, ending))
        return false;
    /* A job that Slurm lists as pre-empted or lost was interrupted, whatever its script said. */
    if (has_record && (ending->kind == ENDING_EXITED || !find_job(cluster, task)))
        *ending = recorded;
    else if (task->stopping)
        *ending = (Ending){ENDING_STOPPED};
    if (!ending_clean(*ending))
        return true;
    /* It ended well, so its files are on their way, unless the node cannot see this folder. */
    task->vanished = task->vanished ? task->vanished : seconds_now();
    *ending = (Ending){ENDING_UNSTARTED};
    if (seconds_now() - task->vanished < FILE_LAG)
        return false;
    snprintf(task->problem, sizeof task->problem,
             "job %ld left no files; keep the study in a folder that the nodes share", task->job);
    return true;
}

static bool ended(Backend *backend, Task *task, Ending *ending) {
    Cluster *cluster = backend->state;
    bool ours = task->process.guard;
    if (ours && !process_ended(&task->process, ending))
        return false;
    if (!task->job) {
        read_receipt(task);
        task->submitted = cluster->changed = seconds_now();
    }
    if (task->job)
        return job_ended(cluster, task, ending);
    *ending = (Ending){ours ? ENDING_UNSTARTED : ENDING_STOPPED, ETIMEDOUT};
    return true;
}

Backend slurm_backend(char *const *options) {
    Cluster *cluster = allocate(1, sizeof *cluster);
    cluster->options = options;
    return (Backend){.start = start, .ended = ended, .tick = 0.25, .state = cluster};
}

void slurm_backend_free(Backend *backend) {
    Cluster *cluster = backend->state;
    if (cluster->squeue.guard) {
        process_close(&cluster->squeue);
        close(cluster->answer);
    }
    free(cluster->listing);
    free(cluster);
}
