/* What people and tools write in a cell in place of a number, or as a trial's state or a header. */
#pragma once

#include "core/study/study.h"

#include <time.h>

#define PLANNED_PREFIX "planned "
#define REASON_NAME "reason"
#define PLATE_NAME "plate"
#define WELL_NAME "well"
#define NOTE_NAMES "cairn:note|note|notes|comment|comments|remark|remarks"

/* `words` is a list such as "yes|no". Ignores case, and a final stop. */
bool word_among(const char *text, const char *words);

/* Empty, PENDING, n/a and the like: there is no value, or none yet. */
bool word_missing(const char *text);
bool word_failed(const char *text);
/* Such as <LOD or n.d.: a measurement that only the user can put a number to. */
bool word_censored(const char *text);

/* Whether a status says that another tool is at work on the trial. */
bool word_running(const char *text);
/* Our own states, and those of Optuna, Ax and others. */
bool word_status(const char *text, TrialStatus *status);

/* Reads the date that starts the text, and returns the rest; or NULL. A year of two digits gets no
 * century. `*ambiguous` says that the day and the month could be the other way round. */
const char *date_read(const char *text, struct tm *date, bool *ambiguous);

/* Whether two names are the same but for case, spacing, underscores and hyphens. */
bool names_alike(const char *a, const char *b);
/* Where in `a` a plain letter or digit first shows them to differ, or SIZE_MAX. It is quick. */
size_t names_common_start(const char *a, const char *b);

/* Whether the file's name is that of a spreadsheet's own format. */
bool named_as_workbook(const char *path);

/* Whether a text, put in a cell, needs an apostrophe before it to keep a spreadsheet from taking it
 * for a formula. Reading takes that apostrophe off again. */
bool cell_needs_guard(const char *text);
