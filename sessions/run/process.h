/* Starts a command so that neither it nor any descendant outlives this program, even after kill -9.
 *
 * Each command has a guard: a process of its own session that adopts the command's orphans and
 * holds one end of a socket. When the command ends, or the other end closes for whatever reason,
 * the guard ends every descendant, writes down how the command ended, and exits. */
#pragma once

#include "models/support/error.h"
#include "sessions/run/process_guard.h"

#include <sys/types.h>

static inline bool ending_clean(Ending ending) {
    return ending.kind == ENDING_EXITED && ending.code == 0;
}

/* Reads the numbers of an Ending, as a guard writes them. False if they are not there yet. */
bool ending_read(const char *path, Ending *ending);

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
