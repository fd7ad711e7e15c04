/* The actions that change a study, for the screen and the command line alike. Each is checked
 * under the write lock and saved in one durable transaction; one that fails changes nothing.
 * An `int *id` may be NULL. change.h makes other actions, and report.h has a run's. */
#pragma once

#include "core/model/model.h"
#include "sessions/actions/entry.h"
#include "sessions/actions/setup_edit.h"
#include "sessions/store/session.h"

/* Asking */

/* A request with room for what it points to, so it must not be copied. It starts zeroed. */
typedef struct {
    Request request;
    double fixed[MAX_PARAMS];
    bool shared[MAX_PARAMS];
} Question;

/* Holds parameters at the values of NAME=VALUE words. */
bool question_fix(Question *question, const Space *space, Words settings, Error *error);
/* Gives each of the named parameters one value for the whole batch. */
bool question_share(Question *question, const Space *space, Words names, Error *error);

/* The trials that were made pending. One that is freeze-thaw runs from epochs_run to to_epoch. */
typedef struct {
    int ids[MAX_BATCH];
    int count;
} Asked;

/* Suggests without a lock, and again for any trial that another process took meanwhile. `run` is 0
 * for a user; a run gets a lease on each trial in the same transaction. Fails as study_suggest()
 * does. */
bool action_ask(Session *session, int run, const Request *request, Asked *asked, Error *error);
/* A user's ask, with parameters held and context given by NAME=VALUE words in place of the
 * request's `fixed`. A new level of a context is added in the same action. */
bool action_ask_at(Session *session, const Request *request, Words settings, Asked *asked,
                   Error *error);
/* The same, but the trials are queued: the next run takes them first. */
bool action_ask_queued(Session *session, const Request *request, Words settings, Asked *asked,
                       Error *error);
/* Adds such levels as an action of its own, if there are any: for what asks many times. */
bool action_add_levels(Session *session, Words settings, Error *error);
/* As action_ask(), for proposals computed elsewhere, from the study at `position`. Fails if the
 * history has since moved so that one no longer holds: it is pending already, or the setup has
 * changed. */
bool action_accept(Session *session, int run, const Proposals *proposals, int position,
                   Asked *asked, Error *error);
/* A user's own point becomes pending, as it is: see domain_settle(). It may repeat another. In a
 * freeze-thaw study it is to run until `to_epoch`, or to the end if that is 0. */
bool action_propose(Session *session, const double *point, int to_epoch, int *id, Error *error);
/* A replicate: a new pending trial at another's settings. */
bool action_repeat(Session *session, int trial, int *id, Error *error);
/* Several at once, up to MAX_BATCH. */
bool action_replicate(Session *session, int trial, int count, Asked *asked, Error *error);
/* Likewise under the context that NAME=VALUE words give. */
bool action_replicate_at(Session *session, int trial, int count, Words context, Asked *asked,
                         Error *error);
bool action_replicate_queued(Session *session, int trial, int count, Words context, Asked *asked,
                             Error *error);

/* Results */

typedef struct {
    /* NAME=VALUE for any of the outcomes, or a VALUE for each measured one in order; nan is a
     * measurement that failed, and - one still awaited. Freeze-thaw: the next epochs' values, where
     * nan is divergence and - is an epoch without validation; and NAME=VALUE,... for others. */
    Words values;
    bool failed;
    Words settings; /* NAME=VALUE: what was really run, its context and its labels */
    /* Only for action_tell(). */
    const char *note; /* added to the trial's note; or NULL */
    int run;          /* that holds the trial, and lets go once it is not pending; 0 for a user */
    double seconds;   /* that the result took; 0 if unknown */
    bool whole_run; /* the run has no checkpoint, so it goes on past to_epoch until it is stopped */
} Entry;

/* Values that a trial does not have yet, or more epochs. A freeze-thaw trial stays pending
 * until it reaches to_epoch. */
bool action_tell(Session *session, int trial, const Entry *entry, Error *error);
/* A result that cairn did not suggest: NAME=VALUE for every parameter that applies, and for any
 * outcomes and labels. A curve is loss=0.9,0.7,-,0.5. With no outcome it is pending. */
bool action_add(Session *session, Words words, bool failed, int *id, Error *error);
/* Likewise a pending one that is queued. */
bool action_add_queued(Session *session, Words words, int *id, Error *error);
/* Where the objective is built in: tells a pending trial its problem_measure(), or trains a drawn
 * task's stint. */
bool action_measure(Session *session, int trial, Error *error);
/* Likewise, action_accept() and action_measure() as one action, which one undo takes back. */
bool action_step(Session *session, const Proposals *proposals, int position, Asked *asked,
                 Error *error);

/* Corrections */

/* Replaces what the entry gives: all values or those named, failure, settings. In a freeze-thaw
 * study the values replace those from `epoch` on, and - removes one; otherwise `epoch` is 0. */
bool action_edit(Session *session, int trial, const Entry *entry, int epoch, Error *error);
bool action_exclude(Session *session, const int *trials, int count, bool excluded, Error *error);
/* An empty text removes the note. */
bool action_note(Session *session, int trial, const char *text, Error *error);
/* Pending or frozen trials are never run further. */
bool action_drop(Session *session, const int *trials, int count, Error *error);
/* Makes a frozen, dropped or failed run pending until `to_epoch`, or moves a pending one's stop.
 * 0 means a tenth of a whole run further. */
bool action_thaw(Session *session, int trial, int to_epoch, Error *error);
/* Stops a pending run at the epochs told so far. */
bool action_freeze(Session *session, int trial, Error *error);
/* Applies the edits in order. A new parameter needs its backfill if there are trials. */
bool action_setup(Session *session, const SetupEdit *edits, int count, Error *error);
/* Applies only those that are about sources, if there are any: for a study that was just made. */
bool action_learn(Session *session, const SetupEdit *edits, int count, Error *error);
/* Learns from a study that is in memory. */
bool action_add_source(Session *session, const char *name, const Study *source, Error *error);

/* The history */

/* Takes back the last live action, or a run's reports of one stint together; refused while its
 * trial is running. During a run, a user's action made since the run began goes first, if nothing
 * later touched its trials. */
bool action_undo(Session *session, Error *error);
/* Takes back the last undo, if no later action stands in the way. */
bool action_redo(Session *session, Error *error);
/* Makes the study what it was at `position`. Can be undone; refused while a trial is running. */
bool action_rewind(Session *session, int position, Error *error);
