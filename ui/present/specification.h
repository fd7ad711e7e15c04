/* What is asked of an outcome, and how its results stand against that. */
#pragma once

#include "core/study/study.h"
#include "ui/present/wording.h"

/* Whether the outcome has a bound or a target range, and whether a value is within them. */
bool has_specification(const Outcome *outcome);
bool meets_specification(const Outcome *outcome, double value);
/* How far the value lies outside them. */
double specification_shortfall(const Outcome *outcome, double value);
/* "as high as possible, at least 50" */
Phrase specification_phrase(const Outcome *outcome);
/* To five digits, or all of them where fewer would put it on the wrong side of a bound. */
Numeral summary_numeral(const Outcome *outcome, double value);

/* Of the results that are not excluded. */
typedef struct {
    int results, met;
    double least, most;
} OutcomeTally;

OutcomeTally outcome_tally(const Study *study, int outcome);
