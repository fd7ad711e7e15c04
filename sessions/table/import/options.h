/* What the user says about how a table's rows are to be taken. */
#pragma once

#include <stdbool.h>

typedef enum { EPOCHS_FROM_TABLE, EPOCHS_FROM_0, EPOCHS_FROM_1 } EpochBase;

/* A zeroed one suits most tables. */
typedef struct {
    const char **settings; /* [setting_count]: NAME=VALUE, for settings that the table lacks */
    int setting_count;
    EpochBase epoch_base;
    bool again;     /* add rows even if the study has them, as new replicates */
    bool overwrite; /* a row that has a trial's number, or is a revision of one, corrects it */
    bool as_new;    /* such a row is another experiment */
    bool lenient;   /* pass over a row that lacks a setting */
    bool inferred; /* the study was just made from this table, whose other columns are accounted for
                    */
} ImportOptions;
