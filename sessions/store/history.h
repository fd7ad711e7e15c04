/* Everything that was ever done to a study, in memory, and the replay that makes a Study of it.
 *
 * An action adds new versions of whatever it changes, under its position. Undo, redo and rewind add
 * flips instead, which turn earlier actions off or on. The study is what the live actions added, in
 * order. Each array is sorted by position. */
#pragma once

#include "core/study/study.h"
#include "sessions/store/action.h"

typedef struct {
    int position, target;
    bool live;
} Flip;

typedef struct SetupVersion SetupVersion;

struct SetupVersion {
    int position;
    int source;                   /* 0 for the study's own setup */
    char *name;                   /* of the source; NULL removes it, and there is no setup */
    Setup setup;                  /* it borrows the candidates, if it keeps them */
    bool keeps_candidates;        /* those of `previous` */
    const SetupVersion *previous; /* that it replaced, or NULL */
};

typedef struct {
    int position;
    const SetupVersion *under; /* gives the meaning of its point and its values */
    Trial trial;               /* its curves hold only what changed, and NAN removes an epoch */
} TrialVersion;

/* An action, and how things stood after it. */
typedef struct {
    Action action;
    const SetupVersion *setup;
    int last_trial;  /* the highest number that a trial of the study has had, undone or not */
    uint64_t digest; /* the checksum in the file */
} HistoryStep;

/* A zeroed one is before the first action. */
typedef struct {
    HistoryStep *steps; /* position p is steps[p - 1] */
    int position;
    Flip *flips;
    int flip_count;
    SetupVersion **setups; /* then sorted by source */
    int setup_count;
    TrialVersion *trials; /* then sorted by source and number */
    int trial_count;
} StudyHistory;

/* Forgets all that came after `position`. */
void history_cut(StudyHistory *history, int position);
void history_free(StudyHistory *history);

/* These add to the action that history_add_action() will end. They copy what they are given. */
SetupVersion *history_add_setup(StudyHistory *history, int source, const char *name,
                                const Setup *setup, const SetupVersion *previous);
/* `before` is NULL for a new trial. Returns whether the curves differ from its. */
bool history_add_trial(StudyHistory *history, const SetupVersion *under, const Trial *trial,
                       const Trial *before);
void history_add_action(StudyHistory *history, ActionKind kind, const char *summary, int run);
/* Appends to one of a version's curves. */
void version_add_epoch(TrialVersion *version, int outcome, CurvePoint point);

/* The index of the first that came after `position`; the count if none did. */
int history_flips_after(const StudyHistory *history, int position);
int history_setups_after(const StudyHistory *history, int position);
int history_trials_after(const StudyHistory *history, int position);
/* Whether the action at `position` made a version of the study's own trial. */
bool history_touches(const StudyHistory *history, int position, int trial);
/* Which actions were live at `position`, as live[position + 1]. The caller frees it. */
bool *history_live_at(const StudyHistory *history, int position);

/* The study as it stood at `position`; NULL if the flips have left versions that do not fit
 * together, which cairn never does. */
Study *history_replay(const StudyHistory *history, int position);
/* Brings the study up to date from `position`, after which there are no flips. */
void history_advance(const StudyHistory *history, int position, Study *study);

/* Whether training cannot go on from `trial`'s curve after such an action. `before` is NULL for a
 * new trial, and `moved` says that the settings differ from its. */
bool lacks_checkpoint(ActionKind kind, const Trial *before, const Trial *trial, bool moved);
