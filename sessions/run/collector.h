/* Turns one attempt's result lines, and the way it ended, into reports for the study. Pure. */
#pragma once

#include "sessions/actions/report.h"
#include "sessions/run/folder.h"
#include "sessions/run/pattern.h"
#include "sessions/run/process.h"

typedef struct {
    int trial;
    Setup setup; /* as at the start, since a user may add or reorder outcomes meanwhile */
    Attempt attempt;
    int first_epoch;      /* as in a TrialState; learned here if it was unknown */
    bool validates_first; /* likewise */
    int first_value;      /* the epoch of the trial's first value before this attempt, or 0 */
    ResultLines results;
    PatternReader reader; /* if it has patterns */

    ResultLine latest; /* without epochs: each outcome's last value */

    EpochValues *points; /* epochs as printed, ascending */
    int count, sent;
    EpochValues *unnumbered; /* values of the first outcome that came without an epoch */
    int unnumbered_count;
    int counting;       /* or the latest epoch, if those are numbered as they come */
    bool redrawn;       /* its value was provisional */
    EpochValues loose;  /* those of other outcomes that came so, until an epoch takes them */
    EpochValues *batch; /* of the last report */
    int counted;        /* epochs of this attempt that are in the study */
    int reached;        /* the last of them, counting from 1; from_epoch before any */
    int limit;          /* once `reached` gets to this, later epochs are held back; or 0 */
    bool unsettled;     /* values change during an epoch, so the latest epoch is held back */
    bool diverged;
    bool restarted; /* it went back before from_epoch */
    bool past_end;  /* it went on past a whole run */
    char why[400];
    char note[160];
    unsigned printed; /* a bit for each outcome that had a value, if only nan */
    /* Set at the finish: a bit for each measured outcome that the trial is left without, though
     * the command ended well and gave others. */
    unsigned omitted;
} Collector;

/* The trial is as the study has it now, perhaps with part of this attempt recorded. Borrows
 * `patterns`, which may be NULL. */
void collector_start(Collector *collector, const Setup *setup, const Trial *trial,
                     const TrialState *state, const Patterns *patterns);
void collector_free(Collector *collector);

/* As results_scan(). */
size_t collector_read(Collector *collector, const char *text, size_t size, bool whole);

/* What is new while the command runs; false if nothing is. A report borrows from the collector, and
 * counts as recorded once it is made. */
bool collector_progress(Collector *collector, Report *report);
/* The last report. REPORT_GOING means that the trial has to be run again. */
Report collector_finish(Collector *collector, const Study *study, Ending ending);
/* Whether any value was reported; with epochs, of the first outcome. */
bool collector_has_value(const Collector *collector);
/* Whether the command has gone on well past the epoch to stop at. */
bool collector_overran(const Collector *collector);
/* Whether this attempt is the trial's only one; see whole_runs.h. */
bool collector_is_whole(const Collector *collector);
/* Whether a whole run that seemed to count from 0 has ended well with one epoch too many. */
bool collector_miscounted(const Collector *collector, Ending ending);
/* Then: its epoch 0 came before training, and the study's curve is being moved back. */
void collector_renumber(Collector *collector);
