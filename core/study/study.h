/* A study in memory: its setup and its trials, as they stood at one point of its history.
 *
 *             ask                tell
 *     (none) -----> PENDING ------------> DONE, FAILED or DIVERGED
 *                    |   ^
 *      some epochs   |   | thaw           Any trial can be DROPPED: it is never run further.
 *          are told  v   |                `add` and `import` make a trial in any state.
 *                    FROZEN
 */
#pragma once

#include "core/study/setup.h"

enum { MAX_TRIALS = 200000 };

typedef enum {
    TRIAL_PENDING,
    TRIAL_DONE,
    TRIAL_FAILED,
    TRIAL_DROPPED,
    TRIAL_FROZEN,
    TRIAL_DIVERGED,
    TRIAL_STATUS_COUNT,
} TrialStatus;

typedef struct {
    int epoch;    /* from 1 */
    double value; /* finite */
} CurvePoint;

typedef struct {
    int id; /* from 1; never reused, so there may be gaps */
    TrialStatus status;
    bool excluded;   /* kept and shown, but no part of the model or the best */
    double *point;   /* the settings that were run */
    double *planned; /* the settings that were suggested, or NULL if they are the same */
    double values[MAX_OUTCOMES]; /* finite if DONE, else NAN; all NAN in a freeze-thaw study */
    char *note;                  /* the user's, or NULL */
    char *reason;                /* why it was last suggested; NULL if the user brought it */
    /* Freeze-thaw only. */
    CurvePoint *curve; /* ascending; epochs without validation are absent */
    int curve_count;
    int epochs_run;
    int to_epoch;     /* while PENDING, the epoch to stop after */
    int epochs_spent; /* epochs_run, plus those that a restarted script repeated */
} Trial;

/* One decision to train a configuration further. */
typedef struct {
    int trial, from_epoch, to_epoch;
    char *reason;
} Stint;

typedef struct {
    Setup setup;
    Trial *trials; /* by ascending id */
    int count;
    Stint *stints; /* freeze-thaw only, oldest first */
    int stint_count;
} Study;

/* Takes over what `setup` holds and leaves it empty. */
Study *study_new(Setup *setup);
Study *study_copy(const Study *study);
void study_free(Study *study);

/* Takes over `setup` likewise, and gives old trials the backfill of any new parameter. */
void study_replace_setup(Study *study, Setup *setup);
/* A new PENDING trial with a copy of `point`. Adding invalidates pointers to other trials. */
Trial *study_add(Study *study, int id, const double *point);
void study_add_stint(Study *study, int trial, int from_epoch, int to_epoch, const char *reason);
/* NULL if there is none. */
Trial *study_find(const Study *study, int id);
int study_count(const Study *study, TrialStatus status);

void trial_copy(Trial *to, const Trial *from, int params);
void trial_free(Trial *trial);
/* Gives it other settings. What was planned is kept, if it had a plan: cairn's, or a user's that is
 * still pending. */
void trial_move(const Space *space, Trial *trial, const double *point);
/* Sets the value at an epoch, in order; NAN removes it. */
void trial_set_epoch(Trial *trial, int epoch, double value);
const char *trial_status_name(TrialStatus status);
