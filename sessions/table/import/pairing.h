/* Pairs of a table's rows and a study's trials, and the search for them by content. */
#pragma once

#include "sessions/table/import/compare.h"
#include "sessions/table/import/rows.h"

typedef enum {
    FATE_NEW,
    FATE_KNOWN,   /* the trial has this result already, or a part of this curve */
    FATE_CLOSES,  /* the trial was waiting for it */
    FATE_CORRECTS /* the row is a corrected version of the trial */
} Fate;

typedef struct {
    Fate fate;
    const Trial *trial; /* the study's; NULL for FATE_NEW */
    bool former;        /* the row is the trial as it was before a correction */
} Pairing;

/* No trial is paired twice, so replicates within a table stay apart. */
typedef struct {
    const Rows *rows;
    const Study *study;
    const Trial *formers; /* [former_count]: trials as they were before they were corrected */
    int former_count;
    Pairing *pairings; /* [rows->count] */
    bool *taken;       /* [study->count] */
    uint64_t series;   /* of the earlier table that this one is a version of, if `continues` */
    bool continues;
} Matcher;

/* Borrows its arguments. */
Matcher matcher_new(const Rows *rows, const Trial *formers, int former_count);
void matcher_free(Matcher *matcher);

void matcher_pair(Matcher *matcher, int row, const Trial *trial, Fate fate);
void matcher_unpair(Matcher *matcher, int row);

/* Rows and trials meet where they agree in their settings, and in whatever else is asked for. */
typedef struct {
    Fate fate;
    bool (*fits)(const Setup *setup, const Trial *read, const Trial *stored);
    bool by_result, by_identity;
    bool any_conditions; /* they need not agree in a context that is a number */
    bool picky;          /* many that meet may not fit */
    bool skips;
    int skipped;          /* with `skips`, a setting in which they need not agree */
    const bool *eligible; /* [study->count], or NULL for every trial */
} ContentSearch;

/* Pairs each row that is still free with the first free trial that it meets and that fits it. */
void matcher_search(Matcher *matcher, ContentSearch search);

/* Whether the row has the trial's settings, and some of its values and none other. */
bool same_content(const Setup *setup, const Trial *read, const Trial *stored);

static inline bool lacks_result(const Trial *trial) {
    return trial->status == TRIAL_PENDING && !has_curves(trial);
}
