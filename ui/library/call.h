/* What every call from the host goes through, so that neither side disturbs the other. */
#pragma once

#include "ui/library/cairn.h"
#include "ui/options/arguments.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <sys/types.h>

typedef struct {
    int trial;
    int granted_epochs; /* a user asked for these, so no forecast stops it before */
} HeldTrial;

struct cairn_study {
    pthread_mutex_t lock; /* over the rest */
    Session *session;
    char *path;      /* absolute; NULL in memory */
    pid_t pid;       /* of the process that opened the session */
    int run;         /* 0 unless it has started trials */
    time_t seen;     /* its last heartbeat */
    HeldTrial *held; /* the trials that it is running */
    int held_count;
};

typedef struct {
    cairn_study *study;
    Session *session; /* the study's */
    Arguments arguments;
    Error error;
    Remarks remarks;
    const Command *command;
    bool closing; /* leaves the message as it was, for a host that cleans up before it prints */
    locale_t host_locale;
    fenv_t host_arithmetic;
    int host_cancellation;
} Call;

/* Gives this thread the C locale and the usual arithmetic, and parses `words` as `command` takes
 * them; NULL takes none. Every call that begins must end, whether or not this succeeds. */
bool call_begin(Call *call, const Command *command, const char *const *words);
/* The same, and has the study to itself. */
bool call_begin_on(Call *call, cairn_study *study, const Command *command,
                   const char *const *words);
/* Fails if the host gave NULL for the argument of that name. */
static inline bool call_needs(Call *call, const void *pointer, const char *name) {
    return pointer || fail_usage(&call->error, "%s is NULL", name);
}
/* Keeps the error or the remarks for cairn_message(), and restores what the host had. */
cairn_status call_end(Call *call, bool ok);

/* As the study now stands on disk. NULL, with the call's error, if there is none. */
const Trial *call_trial(Call *call, int trial);
