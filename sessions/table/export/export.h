/* A study as a table. What is written here imports again unchanged, and no text in it becomes a
 * formula in a spreadsheet. The caller checks the stream for errors. */
#pragma once

#include "core/study/study.h"

#include <stdio.h>

typedef struct {
    /* An export has a row for each trial, or for each of its epochs. A run sheet has empty cells
     * for the results to come, to fill in and import. */
    bool sheet;
    const int *ids; /* [count]: a sheet's trials, or NULL for all that are outstanding */
    int count;
    int wells;     /* of the plates on a sheet's map, or 0 to go by the trials' wells */
    bool workbook; /* otherwise CSV */
} ExportOptions;

/* Fails only where a workbook cannot hold the table, and then writes nothing. */
bool export_table(const Study *study, ExportOptions options, FILE *out, Error *error);
void export_csv(const Study *study, FILE *out);

/* Whether a run sheet of the whole study has any row. It lists the trials that are pending or await
 * an objective or a bounded outcome; or if there are none, those that await a tracked one. */
bool sheet_has_rows(const Study *study);
