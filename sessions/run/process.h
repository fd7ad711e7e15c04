/* Starts a command so that neither it nor any descendant outlives this program, even after kill -9.
 *
 * Each command has a guard: a process of its own session that adopts the command's orphans and
 * holds one end of a socket. When the command ends, or the other end closes for whatever reason,
 * the guard ends every descendant, writes down how the command ended, and exits. */
#pragma once

#include "models/support/error.h"

#include <sys/types.h>

typedef enum {
    ENDING_EXITED,    /* `code` is the exit status */
    ENDING_SIGNALLED, /* `code` is the signal */
    ENDING_TIMED_OUT,
    ENDING_UNSTARTED, /* `code` is errno */
    ENDING_STOPPED,   /* interrupted, so it may be run again */
    ENDING_CANCELLED, /* by someone else, through a scheduler */
} EndingKind;

typedef struct {
    EndingKind kind;
    int code;
} Ending;

static inline bool ending_clean(Ending ending) {
    return ending.kind == ENDING_EXITED && ending.code == 0;
}

/* Reads the two numbers of an Ending, as a guard writes them. False if they are not there yet. */
bool ending_read(const char *path, Ending *ending);

typedef struct {
    char *const *argv;      /* found on PATH; no shell reads it */
    char *const *variables; /* NAME=VALUE, ending in NULL, set over this program's; or NULL */
    int output;             /* takes standard output and error. There is no input. */
    double limit;           /* seconds, or 0 */
    bool patient;           /* only the limit stops it: for commands that must not be cut short */
    const char *record;     /* NULL, or the file that gets the Ending */
    int held;               /* 0, or a descriptor that the guard keeps open, such as a lock's */
} ProcessPlan;

/* A zeroed Process is not running. */
typedef struct {
    pid_t guard;
    int socket; /* readable once the process has ended */
} Process;

/* Fails only for want of resources: a command that cannot be executed is ENDING_UNSTARTED. */
bool process_start(Process *process, const ProcessPlan *plan, Error *error);
/* Sends SIGTERM now and SIGKILL three seconds later. Does not wait. */
void process_stop(const Process *process);
/* Never waits. Gives true once, when every descendant has gone, and zeroes the Process. */
bool process_ended(Process *process, Ending *ending);
/* Stops it, if it is running, and waits for that. */
void process_close(Process *process);

/* Whether `program` names something executable, as process_start() would look for it. */
bool process_can_start(const char *program, Error *error);
