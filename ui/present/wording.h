/* How a study is put into words, on the command line, on screen and in the report. */
#pragma once

#include "core/study/study.h"

/* Returned by value, so that `.text` can be an argument. Long ones are cut. */
typedef struct {
    char text[MAX_NAME + 152];
} Phrase;

Phrase phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
void phrase_add(Phrase *phrase, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Adds a text, unless it is empty, to a list that is apart by semicolons. */
void phrase_join(Phrase *phrase, const char *text);

/* "from 2 to 4", "at most 5", or "" if both are infinite. */
Phrase range_phrase(double low, double high);
/* "minimize cost, at most 5", "target ph=7..7.4", "track palladium" */
Phrase outcome_phrase(const Outcome *outcome);
/* The objectives without their bounds: "maximize yield, minimize cost" */
Phrase goal_phrase(const Setup *setup);
/* "24 trials: 1 pending, 23 done" */
Phrase statuses_phrase(const Study *study);
/* Shorter: "23 done, 1 pending", or "12 runs, 93 epochs" */
Phrase count_phrase(const Study *study);
/* "95 in trial 3" if that result beats the best but lies outside today's space; else "". */
Phrase better_outside_phrase(const Study *study, int outcome);
/* "95 in trial 3, which awaits impurity" if that result would beat the best; else "". */
Phrase better_awaiting_phrase(const Study *study, int outcome);
/* The context at hand: "humidity=78 substrate=ArCl", or "". */
Phrase context_phrase(const Space *space);
/* The same of a point. */
Phrase point_context_phrase(const Space *space, const double *point);
/* "temp=60..70", "solvent=THF" */
Phrase hunch_phrase(const Space *space, const Hunch *hunch);
/* What is still awaited, or "": "impurity for trials 7–9, 12; palladium for trial 3". */
Phrase awaited_phrase(const Study *study);
/* Of one outcome, "trials 7–9, 12"; and of one trial, "impurity and palladium". */
Phrase outcome_awaited_phrase(const Study *study, int outcome);
Phrase trial_awaited_phrase(const Setup *setup, const Trial *trial, bool tracked);
/* Why a study has no best result. */
const char *no_best_text(const Study *study);
/* The message and its advice, for the screen where no form is open. */
Phrase error_phrase(const Error *error);
/* "epochs 4–6", or "4–6" unless `named`. */
Phrase stint_phrase(int from_epoch, int to_epoch, bool named);
/* Why a trial was run, also where cairn gave no reason. */
const char *reason_text(const char *reason);
/* "5 min ago" */
Phrase age_phrase(int64_t then);

/* A measured or predicted value, to five digits or as many as it was typed with; "" for NAN. */
Numeral value_numeral(double value);
/* Every digit of a measured value; and of a computed one, all but the rounding error. */
Numeral result_numeral(const Outcome *outcome, double value);
/* In the place of a value that a trial does not have: "awaited", "failed" or "". */
const char *missing_text(const Setup *setup, const Trial *trial, int outcome);
/* A setting, with no more than `digits` digits if it is continuous. */
const char *setting_text(const Param *param, double value, int digits, Numeral *numeral);
/* "2:05" or "1:02:05" */
Numeral duration_numeral(double seconds);
/* "epochs" or "evaluations". */
const char *budget_unit(const Study *study);
/* "PES", as against the name that is typed. */
Phrase acquisition_title(Acquisition acquisition);
