/* Trials as rows of text. Each table picks its kinds of column, and only draws the cells. */
#pragma once

#include "core/study/computed.h"
#include "ui/present/flags.h"

typedef enum {
    SHOW_END,
    SHOW_NUMBER,
    SHOW_STATUS,
    SHOW_OUTCOMES, /* a column for each */
    SHOW_RESULT,   /* the table's own outcome */
    SHOW_BEST_EPOCH,
    SHOW_EPOCHS_RUN,
    SHOW_SECONDS, /* left out if no trial has any */
    SHOW_PARAMS,  /* a column for each, context too */
    SHOW_FLAGS,
    SHOW_REPLICATES, /* in short */
    SHOW_REMARKS,    /* best, the flags, the replicates and the planned settings, in words */
    SHOW_LABELS,     /* a column for each that is declared or that a trial has */
    SHOW_NOTE,
} TrialColumnKind;

typedef struct {
    TrialColumnKind kind;
    int index;         /* of its outcome or parameter */
    const char *label; /* its name, for SHOW_LABELS */
    bool numeric;      /* and so aligned to the right */
} TrialColumn;

typedef struct {
    const Study *study; /* borrowed */
    TrialColumn *columns;
    int column_count;
    TrialFlags *flags;  /* [study->count]; NULL unless flags or remarks are shown */
    Computed *computed; /* for pending trials; NULL if there is no formula */
    bool exact;         /* set this for every digit of a value */
} TrialTable;

/* `kinds` ends in SHOW_END. Replicates are summed up for `outcome`. */
TrialTable trial_table_new(const Study *study, const TrialColumnKind *kinds, int outcome);
void trial_table_free(TrialTable *table);

const char *trial_table_title(const TrialTable *table, TrialColumn column);
/* For the index-th trial. The text may lie in `buffer`, and is "" where there is nothing to say.
 * A value may be "awaited" or "failed". */
const char *trial_table_cell(const TrialTable *table, int index, TrialColumn column,
                             Phrase *buffer);
