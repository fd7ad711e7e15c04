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
    CurvePoint *points; /* ascending; epochs without validation are absent */
    int count;
} OutcomeCurve;

/* What is known of one outcome of one trial, beyond its number. */
typedef enum {
    VALUE_PLAIN,  /* measured; or still awaited, if the number is NAN */
    VALUE_FAILED, /* the measurement failed, and there is no number */
    VALUE_STATE_COUNT,
} ValueState;

/* Carried along with a trial and never modelled: a date, a notebook number. */
typedef struct {
    char *name, *text;
} TrialLabel;

/* What a run's folder holds. It is never stored: see sessions/run/checkpoints.h. */
typedef enum {
    CHECKPOINT_UNKNOWN, /* nobody has looked, or no command was run for it */
    CHECKPOINT_NONE,
    CHECKPOINT_SAVED,     /* after Trial.checkpoint_epoch, when the command last exited well */
    CHECKPOINT_UNCERTAIN, /* the command was cut short since, so it may be of any later epoch */
} CheckpointState;

typedef struct {
    int id; /* from 1; never reused, so there may be gaps */
    TrialStatus status;
    bool excluded;   /* kept and shown, but no part of the model or the best */
    double *point;   /* the settings that were run */
    double *planned; /* the settings that were suggested, or NULL if they are the same */
    double values[MAX_OUTCOMES]; /* NAN unless DONE and known; with epochs, unless computed */
    char *note;                  /* the user's, or NULL */
    char *reason;                /* why it was last suggested; NULL if the user brought it */
    /* Freeze-thaw only. */
    CurvePoint *curve; /* of the first outcome, ascending; epochs without validation are absent */
    int curve_count;
    int epochs_run;
    int to_epoch;       /* while PENDING, the epoch to stop after */
    int epochs_spent;   /* epochs_run, plus those that a restarted script repeated */
    bool no_checkpoint; /* training cannot go on from the curve: it was imported, or is of other
                           settings */
    CheckpointState checkpoint;
    int checkpoint_epoch;
    OutcomeCurve *other_curves; /* NULL, or [MAX_OUTCOMES]; see trial_curve() */
    /* Both kinds. */
    uint8_t states[MAX_OUTCOMES]; /* the ValueState of each value */
    bool queued;                  /* PENDING, for the next run to take first */
    int label_count;
    TrialLabel *labels;
    char *origin;   /* by which an import knows its row again; opaque, or NULL */
    double seconds; /* that its command has run in all; 0 if unknown */
} Trial;

/* One decision to train a configuration further. */
typedef struct {
    int trial, from_epoch, to_epoch;
    char *reason;
    double seconds; /* that it took; 0 if unknown */
} Stint;

typedef struct Study Study;

/* An earlier campaign, with a setup of its own. Its results are never this study's trials. */
typedef struct {
    int number; /* from 1; never reused */
    char *name;
    Study *study;
} StudySource;

struct Study {
    Setup setup;
    Trial *trials; /* by ascending id */
    int count;
    Stint *stints; /* freeze-thaw only, oldest first */
    int stint_count;
    StudySource *sources;
    int source_count;
};

/* Takes over what `setup` holds and leaves it empty. */
Study *study_new(Setup *setup);
Study *study_copy(const Study *study);
void study_free(Study *study);

/* Takes over `setup` likewise. Old trials get the backfill of any new parameter, and their values
 * follow their outcomes' numbers. */
void study_replace_setup(Study *study, Setup *setup);
/* A new PENDING trial with a copy of `point`. Adding invalidates pointers to other trials. */
Trial *study_add(Study *study, int id, const double *point);
/* The trial with that number. If there was none, it is a zeroed one for the caller to fill. */
Trial *study_place(Study *study, int id);
void study_add_stint(Study *study, int trial, int from_epoch, int to_epoch, const char *reason);
/* NULL if there is none. */
Trial *study_find(const Study *study, int id);
int study_count(const Study *study, TrialStatus status);

/* Works out what is never stored: the computed values of trials that have a result, each context's
 * `now`, which is the latest trial's, and its bounds. A session's study has had this done; do it to
 * one that is built by hand, after adding its trials. */
void study_derive(Study *study);
/* Whether any trial has a value of the parameter, or is to be given one. */
bool study_has_values(const Study *study, int param);
/* Makes `value` the context at hand for that parameter, and widens its bounds to hold it. */
void study_set_context(Study *study, int index, double value);

/* Whether the trial is done, but that measurement has yet to come. Never so with epochs. */
bool trial_awaits(const Setup *setup, const Trial *trial, int outcome);
/* Whether it has the values of all objectives and bounded outcomes. Not for epochs. */
bool trial_is_complete(const Setup *setup, const Trial *trial);
void trial_copy(Trial *to, const Trial *from, int params);
void trial_free(Trial *trial);
/* Gives it other settings. What was planned is kept, if it had a plan: cairn's, or a user's that is
 * still pending. */
void trial_move(const Space *space, Trial *trial, const double *point);
/* Sets the value at an epoch, in order; NAN removes it. */
void trial_set_epoch(Trial *trial, int epoch, double value);
/* Likewise for any outcome. */
void trial_set_curve_value(Trial *trial, int outcome, int epoch, double value);
OutcomeCurve trial_curve(const Trial *trial, int outcome);
/* The label's text, or NULL. */
const char *trial_label(const Trial *trial, const char *name);
/* Copies both. A NULL or empty text removes the label. */
void trial_set_label(Trial *trial, const char *name, const char *text);
const char *trial_status_name(TrialStatus status);

/* Bisects ascending items that start with an int, as a Trial and a CurvePoint do. */
int first_not_below(const void *items, int count, size_t size, int key);
