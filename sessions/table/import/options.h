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
    bool overwrite; /* the table's trial numbers are the study's, and its rows correct them */
} ImportOptions;
