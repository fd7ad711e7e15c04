/* The guard that process.h starts for each command: what it is given, and what it reports. */
#pragma once

#include <stdbool.h>

/* These numbers are written to files, so new kinds go last. */
typedef enum {
    ENDING_EXITED,    /* `code` is the exit status */
    ENDING_SIGNALLED, /* `code` is the signal */
    ENDING_TIMED_OUT,
    ENDING_UNSTARTED, /* `code` is errno */
    ENDING_STOPPED,   /* interrupted, so it may be run again */
    ENDING_CANCELLED, /* by someone else, through a scheduler */
    ENDING_OUT_OF_MEMORY,
} EndingKind;

typedef struct {
    EndingKind kind;
    int code;
    double seconds; /* that the command ran; 0 if unknown */
} Ending;

typedef struct {
    char *const *argv;      /* found on PATH; no shell reads it */
    char *const *variables; /* NAME=VALUE, ending in NULL, set over this program's; or NULL */
    char *const *hidden;    /* likewise the beginnings of variables that it does not inherit */
    int output;             /* takes standard output and error. There is no input. */
    double limit;           /* seconds, or 0 */
    bool patient;           /* only the limit stops it: for commands that must not be cut short */
    const char *record;     /* NULL, or the file that gets the Ending */
    int held;               /* 0, or a descriptor that the guard keeps open, such as a lock's */
} ProcessPlan;

/* Call in a fresh fork, with all signals blocked. Sends the Ending down `socket`. */
_Noreturn void guard_run(const ProcessPlan *plan, char *const *environment, int socket);
