#include "sessions/run/squeue.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/run/folder.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Seconds. */
static const double SQUEUE_LIMIT = 120, URGENT_WAIT = 1, USUAL_WAIT = 5, LONGEST_WAIT = 30;

char *const QUEUE_HIDDEN[] = {"SQUEUE_", "SCANCEL_", "SLURM_CLUSTERS=", NULL};

void slurm_problem(int output, Ending ending, char *problem, size_t size) {
    char *text = descriptor_text(output), *said = text_trim(text);
    if (*said)
        snprintf(problem, size, "%.*s", (int)strcspn(said, "\n"), said);
    else if (ending.kind == ENDING_EXITED)
        snprintf(problem, size, "it exited with status %d", ending.code);
    else
        snprintf(problem, size, "%s",
                 ending.kind == ENDING_UNSTARTED ? strerror(ending.code) : "it gave no answer");
    free(text);
}

/* All of it, since a job that is missing from the listing is taken to be over. */
static char *read_listing(int answer) {
    size_t size = lseek(answer, 0, SEEK_END);
    char *listing = allocate(size + 1, 1);
    if (pread(answer, listing, size, 0) == (ssize_t)size)
        return listing;
    free(listing);
    return NULL;
}

static void take_answer(Queue *queue, Ending ending) {
    char *listing = ending_clean(ending) ? read_listing(queue->answer) : NULL;
    queue->absent = ending.kind == ENDING_UNSTARTED && ending.code == ENOENT;
    queue->failures = listing ? 0 : queue->failures + 1;
    if (listing) {
        free(queue->listing);
        queue->listing = listing;
        queue->listed = queue->asked;
    } else {
        slurm_problem(queue->answer, ending, queue->problem, sizeof queue->problem);
        queue->asked = seconds_now();
    }
    close(queue->answer);
}

void queue_follow(Queue *queue, bool urgent) {
    Ending ending;
    if (process_ended(&queue->squeue, &ending))
        take_answer(queue, ending);
    double now = seconds_now(), quiet = now - queue->changed;
    double wait = urgent ? fmax(quiet / 8, URGENT_WAIT) : fmax(quiet / 2, USUAL_WAIT);
    /* A controller that is in trouble is not helped by more requests. */
    wait = fmax(fmin(wait, LONGEST_WAIT),
                queue->failures ? fmin(exp2(queue->failures), 2 * LONGEST_WAIT) : 0);
    if (queue->squeue.guard || (queue->asked && now - queue->asked < wait))
        return;
    queue->asked = now;
    queue->answer = memfd_create("squeue", MFD_CLOEXEC);
    char cluster[sizeof queue->cluster + sizeof "--clusters="];
    snprintf(cluster, sizeof cluster, "--clusters=%s", queue->cluster);
    char *argv[] = {"squeue",
                    "--me",
                    "--all",
                    "--states=all",
                    "--noheader",
                    "--format=<%A> %T %o",
                    *queue->cluster ? cluster : NULL,
                    NULL};
    ProcessPlan plan = {
        .argv = argv, .hidden = QUEUE_HIDDEN, .output = queue->answer, .limit = SQUEUE_LIMIT};
    if (!process_start(&queue->squeue, &plan, &(Error){0}))
        close(queue->answer);
}

void queue_close(Queue *queue) {
    if (queue->squeue.guard) {
        process_close(&queue->squeue);
        close(queue->answer);
    }
    free(queue->listing);
}

/* The job's state, at the start of the rest of the listing; or NULL. */
static const char *find_state(const Queue *queue, long job) {
    char key[32];
    int length = snprintf(key, sizeof key, "<%ld> ", job);
    const char *line = strstr(queue->listing, key);
    return line ? line + length : NULL;
}

bool queue_lists(const Queue *queue, long job) {
    return find_state(queue, job);
}

bool queue_ending(const Queue *queue, long job, Ending *ending) {
    static const struct {
        const char *state;
        EndingKind kind;
        int code;
    } FINAL[] = {
        {.state = "COMPLETED", .kind = ENDING_EXITED},
        {.state = "FAILED", .kind = ENDING_EXITED, .code = 1},
        {.state = "CANCELLED", .kind = ENDING_CANCELLED},
        {.state = "DEADLINE", .kind = ENDING_CANCELLED},
        {.state = "TIMEOUT", .kind = ENDING_TIMED_OUT},
        {.state = "OUT_OF_MEMORY", .kind = ENDING_OUT_OF_MEMORY},
        {.state = "NODE_FAIL", .kind = ENDING_STOPPED},
        {.state = "BOOT_FAIL", .kind = ENDING_STOPPED},
        {.state = "PREEMPTED", .kind = ENDING_STOPPED},
    };
    const char *state = find_state(queue, job);
    *ending = (Ending){.kind = ENDING_STOPPED};
    for (int i = 0; state && i < COUNT_OF(FINAL); i++)
        if (!strncmp(state, FINAL[i].state, strlen(FINAL[i].state))) {
            *ending = (Ending){.kind = FINAL[i].kind, .code = FINAL[i].code};
            return true;
        }
    return !state;
}

long queue_find_script(const Queue *queue, const char *name) {
    const char *line = strstr(queue->listing, name);
    while (line && line > queue->listing && line[-1] != '\n')
        line--;
    return line && *line == '<' ? strtol(line + 1, NULL, 10) : 0;
}
