/* FILE.runs: a folder for each trial's output and checkpoints, and what a run must remember about
 * them in order to carry on after kill -9. That is kept apart, in FILE.runs/.cairn, where a script
 * that tidies its own folder cannot reach it. Functions that return a text leave it to the caller
 * to free; `runs` is the absolute path of FILE.runs. */
#pragma once

#include "sessions/store/session.h"

/* Makes the folder if need be, and gives `runs`. One that belongs to another study of the same name
 * is renamed, and `*moved` is then its new path. */
char *runs_open(const Session *session, char **moved, Error *error);

/* `runs`, or NULL if no command was ever run for the study. */
char *runs_find(const Session *session);
bool runs_exist(const Session *session);

char *trial_folder(const char *runs, int trial);
/* A private file about the trial: FILE.runs/.cairn/N.KIND. */
char *trial_file(const char *runs, int trial, const char *kind);
char *trial_log(const char *runs, int trial);
/* The same, for reading: NULL if the trial has no output, or it is another study's. */
char *trial_log_find(const Session *session, int trial, Error *error);

/* One start of the command. */
typedef struct {
    bool open; /* how it ended is not yet in the study */
    bool slurm;
    bool whole; /* the command cannot be frozen and thawed; see whole_runs.h */
    int worker;
    int from_epoch, to_epoch;     /* once it is closed, to_epoch is as far as it came */
    int epochs_run, epochs_spent; /* the trial's, when it started */
    double seconds;               /* likewise */
    long offset;                  /* where its output starts in the log */
} Attempt;

/* What runs remember about a trial. */
typedef struct {
    int saved_epoch;      /* after which the command last exited well, so its checkpoint is sure */
    int first_epoch;      /* what the command calls its first epoch: 0, 1 or NO_EPOCH if unknown */
    bool validates_first; /* the command validates before it trains */
    bool pruned;
    Attempt attempt; /* the latest */
} TrialState;

/* False, leaving that of a trial that has never run, if there is none. */
bool trial_state_read(const char *runs, int trial, TrialState *state);
bool trial_state_write(const char *runs, int trial, const TrialState *state, Error *error);

/* Notes the settings that the command is started with. */
bool settings_write(const char *runs, const Space *space, const Trial *trial, Error *error);
/* Whether the trial has been edited since, so that its output and checkpoint are not its own. */
bool settings_changed(const char *runs, const Space *space, const Trial *trial);

/* Makes the trial's folder. If `fresh`, one that is already there is renamed out of the way. */
bool folder_prepare(const char *runs, int trial, bool fresh, Error *error);
/* Whether it holds any file but those named *.log. */
bool folder_has_files(const char *runs, int trial);
/* Deletes all but the files named *.log. Follows no link. */
void folder_prune(const char *runs, int trial);

/* The descriptor that holds the trial's lock. A guard keeps it until the last of the trial's
 * processes has gone. Gives -1, with errno EWOULDBLOCK if it is held. */
int trial_lock(const char *runs, int trial);

/* Replaces a small file in one step. */
bool file_replace(const char *path, const char *text, Error *error);
/* The first megabyte of an open file, or of the one at `path`; "" if it cannot be read. */
char *descriptor_text(int descriptor);
char *file_text(const char *path);
