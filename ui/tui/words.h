/* How the screen words a study, wherever it appears. */
#pragma once

#include "core/study/study.h"
#include "ui/tui/theme.h"

/* Returned by value, so that `.text` can be an argument. Long ones are cut. */
typedef struct {
    char text[1024];
} Phrase;

void phrase_add(Phrase *phrase, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* "maximize yield, minimize cost" */
Phrase goal_phrase(const Setup *setup);
/* "23 done, 1 pending", or "12 runs, 93 epochs" */
Phrase count_phrase(const Study *study);
/* "epochs 4–6", or "4–6" unless `named`. */
Phrase stint_phrase(int from_epoch, int to_epoch, bool named);
/* Why a trial was run, also where cairn gave no reason. */
const char *reason_text(const char *reason);
/* "5 min ago" */
Phrase age_phrase(int64_t then);

/* A measured or predicted value, to five digits or as many as it was typed with; "" for NAN. */
Numeral value_numeral(double value);
/* "2:05" or "1:02:05" */
Numeral duration_numeral(double seconds);
/* "epochs" or "evaluations". */
const char *budget_unit(const Study *study);
Ink status_ink(TrialStatus status);
Ink acquisition_ink(Acquisition acquisition);
/* "PES", as against the name that is typed. */
Phrase acquisition_title(Acquisition acquisition);
