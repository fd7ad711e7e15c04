/* Decides what each imported row is to the study: news of one of its trials, or a new one. */
#pragma once

#include "sessions/table/import/rows.h"

typedef enum {
    FATE_NEW,
    FATE_KNOWN,   /* the trial has this result already, or a part of this curve */
    FATE_CLOSES,  /* the trial was waiting for it */
    FATE_CORRECTS /* the user said that the table is right */
} Fate;

typedef struct {
    Fate fate;
    const Trial *trial; /* the study's; NULL for FATE_NEW */
    bool former;        /* the row is the trial as it was before a correction */
} Pairing;

/* `formers` is [former_count]: trials as they were before they were corrected. Fills
 * pairings[rows->count]. No trial is paired twice, so replicates within a table stay apart. */
bool match_rows(const Rows *rows, const Trial *formers, int former_count, Pairing *pairings,
                Error *error);

/* Whether `read` is `stored`, though a spreadsheet may have dropped its last digits. */
bool same_number(double read, double stored);
bool same_point(const Space *space, const double *read, const double *stored);
/* Whether a row's settings are those that the trial ran or planned. */
bool same_settings(const Space *space, const Trial *read, const Trial *stored);
/* Whether it has the same status and values or, for curves, none that differs. */
bool same_results(const Setup *setup, const Trial *read, const Trial *stored);
