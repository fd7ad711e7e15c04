/* The numbers behind charts, as one tidy table: a row for each point, bar or sample, in the
 * user's units. No text in it becomes a formula in a spreadsheet. */
#pragma once

#include "ui/present/chart/chart.h"

#include <stdio.h>

void csv_heading(FILE *out);
/* Every series that has a name. */
void csv_chart(FILE *out, const char *panel, const Chart *chart);
/* A figure that no chart holds, such as a cell of a table. `item` says which row, or is NULL. */
void csv_value(FILE *out, const char *panel, const char *series, const char *item,
               const char *value);
