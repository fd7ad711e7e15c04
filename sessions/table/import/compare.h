/* Whether what was read from a table is what the study holds. */
#pragma once

#include "core/study/study.h"

/* NAN where it does not apply: a trial from before a condition keeps a value that no row has. */
double setting_of(const Space *space, const double *point, int index);
/* The number of epochs at which both curves have a value; -1 if one of those differs. */
int shared_epochs(const Trial *read, const Trial *stored);

/* Whether `read` is `stored`, though a spreadsheet may have dropped its last digits. */
bool same_number(double read, double stored);
bool same_point(const Space *space, const double *read, const double *stored);
/* Whether a row's settings are those that the trial ran or planned. */
bool same_settings(const Space *space, const Trial *read, const Trial *stored);
/* Whether it has the same status and values or, for curves, none that differs. */
bool same_results(const Setup *setup, const Trial *read, const Trial *stored);
