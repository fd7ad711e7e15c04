/* Turns one attempt's result lines, and the way it ended, into reports for the study. Pure. */
#pragma once

#include "sessions/actions/report.h"
#include "sessions/run/folder.h"
#include "sessions/run/process.h"
#include "sessions/run/results.h"

typedef struct {
    int trial;
    Attempt attempt;
    int first_epoch;      /* as in a TrialState; learned here if it was unknown */
    bool validates_first; /* likewise */
    int first_value;      /* the epoch of the trial's first value before this attempt, or 0 */
    ResultLines results;

    ResultLine latest; /* without epochs: each outcome's last value */

    CurvePoint *points; /* epochs as printed, ascending; NAN without validation */
    int count, sent;
    CurvePoint *unnumbered; /* values that came without an epoch */
    int unnumbered_count;
    CurvePoint *batch; /* of the last report */
    int counted;       /* epochs of this attempt that are in the study */
    int reached;       /* the last of them, counting from 1; from_epoch before any */
    bool diverged;
    bool restarted; /* it went back before from_epoch */
    bool past_end;  /* it went on past a whole run */
    char why[400];
} Collector;

/* The trial is as the study has it now, perhaps with part of this attempt recorded. */
void collector_start(Collector *collector, const Trial *trial, const TrialState *state);
void collector_free(Collector *collector);

/* As results_scan(). */
size_t collector_read(Collector *collector, const Setup *setup, const char *text, size_t size,
                      bool whole);

/* What is new while the command runs; false if nothing is. A report borrows from the collector, and
 * counts as recorded once it is made. */
bool collector_progress(Collector *collector, const Setup *setup, Report *report);
/* The last report. REPORT_GOING means that the trial has to be run again. */
Report collector_finish(Collector *collector, const Study *study, Ending ending);
/* Whether any value was reported. */
bool collector_has_value(const Collector *collector);
