/* Whether what was read from a table is what the study holds. */
#pragma once

#include "core/study/study.h"

/* NAN where it does not apply: a trial from before a condition keeps a value that no row has. */
double setting_of(const Space *space, const double *point, int index);
/* Whether that measurement has a number, or failed. */
bool has_value(const Trial *trial, int outcome);
/* Whether its status follows from its measurements, each on its own, so that more may be added. A
 * trial that was dropped, or failed as a whole, is not so. */
bool goes_by_values(const Trial *trial);
/* The number of measured values that both have; -1 if one of those differs. */
int shared_values(const Setup *setup, const Trial *read, const Trial *stored);
/* Likewise over every epoch of every curve. */
int shared_epochs(const Trial *read, const Trial *stored);
bool has_curves(const Trial *trial);
/* Whether the row has a value, at some epoch or at all, where the trial has a gap. */
bool fills_gaps(const Setup *setup, const Trial *read, const Trial *stored);

/* Whether `read` is `stored`, though a spreadsheet may have dropped its last digits. */
bool same_number(double read, double stored);
bool same_point(const Space *space, const double *read, const double *stored);
/* Whether a row's settings are those that the trial ran or planned. */
bool same_settings(const Space *space, const Trial *read, const Trial *stored);
/* Likewise, but a pending trial's context was only a forecast, and may differ. */
bool meets_plan(const Space *space, const Trial *read, const Trial *stored);
/* Whether nothing in its status and values contradicts the trial's. Either may have gaps. */
bool same_results(const Setup *setup, const Trial *read, const Trial *stored);
