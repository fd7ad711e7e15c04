/* A study as a table. What is written here imports again unchanged, and no text in it becomes a
 * formula in a spreadsheet. The caller checks the stream for errors. */
#pragma once

#include "core/study/study.h"

#include <stdio.h>

/* A row for each trial, or for each epoch of each trial in a freeze-thaw study. */
void export_csv(const Study *study, FILE *out);

/* A run sheet: pending trials with empty cells for their results, to fill in and import. `ids` is
 * [count], or NULL for every pending trial. */
void export_sheet(const Study *study, const int *ids, int count, FILE *out);
