/* What a run without a screen shows of itself: a line that is redrawn, and a closing summary. */
#pragma once

#include "sessions/run/run.h"
#include "ui/present/wording.h"

/* On standard error, and only if that is a terminal. Zeroed, it is not showing. */
typedef struct {
    Phrase shown;
} ProgressLine;

/* Writes only if the text has changed. */
void progress_draw(ProgressLine *line, const Study *study, const RunProgress *progress);
/* Call before printing anything else. */
void progress_clear(ProgressLine *line);

void print_run_summary(const Study *study, const RunProgress *progress);
