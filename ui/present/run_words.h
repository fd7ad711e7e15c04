/* What is said of a trial that a command ran: how long it took, how it ended, which weights it
 * left, and how to run it again. */
#pragma once

#include "sessions/run/run.h"
#include "ui/present/json.h"
#include "ui/present/sentences.h"
#include "ui/present/wording.h"

/* "0.42 s", "12 s", "2:05" or "1:02:05"; "" for 0, which is unknown. */
Phrase seconds_phrase(double seconds);
/* "12 of 50 epochs", with that text `between`; or "12 epochs" if only time is limited. */
Phrase spent_phrase(const Study *study, const RunProgress *progress, const char *between);
/* That all its commands have run. */
double study_seconds(const Study *study);

/* With epochs: how the run ended, and whether its checkpoint is of the epoch that judges it. */
void describe_ending(const Setup *setup, const Trial *trial, Sentences *sentences);
/* "seconds" and "queued", where they apply, and with epochs "stints". */
void json_put_timing(JsonWriter *json, const Study *study, const Trial *trial);
/* With epochs: "status", "epochs_run", "last" and "checkpoint". */
void json_put_ending(JsonWriter *json, const Setup *setup, const Trial *trial);

/* PREFIXname=value for each parameter that applies, quoted for a shell. The caller frees it. */
char *pasted_settings(const Space *space, const double *point, const char *prefix);
