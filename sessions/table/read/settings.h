/* A table's cells as the values of parameters. */
#pragma once

#include "sessions/table/read/table.h"
#include "sessions/table/read/text_set.h"

/* One column and its parameter, both borrowed. Each distinct label is looked up once. Start with
 * the other fields zeroed. */
typedef struct {
    const Table *table;
    int column; /* or -1, which reads as empty */
    const Param *param;
    TextSet labels;
    double *levels; /* [labels.count] */
} SettingColumn;

void setting_column_free(SettingColumn *column);

/* NAN for an empty cell. */
bool setting_read(SettingColumn *column, int row, double *value, Error *error);

/* A row's point, through columns[space->count]. `defaults`, which may be NULL, fills what is
 * empty. What does not apply is cleared; what does must have a value. */
bool settings_read(const Space *space, SettingColumn *columns, int row, const double *defaults,
                   double *point, Error *error);

/* With accents joined to their letters and as text_narrow() leaves it. The caller frees it. */
char *label_tidy(const char *text);
