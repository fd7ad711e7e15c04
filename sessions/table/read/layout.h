/* Which of a file's records are its header and its data, and which are only there for the eye. */
#pragma once

#include "core/study/setup.h"
#include "sessions/table/read/records.h"
#include "sessions/table/read/units.h"

/* The names are in one record, but units or more names may stand in those next to it. */
typedef struct {
    int names;      /* that record, or -1 if the file has no header */
    int first, end; /* all the records of the header */
} Heading;

/* Fails where the file seems to have no header. `setup` may be NULL. */
bool layout_find_names(const Records *records, const Setup *setup, Heading *heading, Error *error);

/* How much the records look like a table of the setup, which may be NULL. Each parameter counts,
 * and having any outcome counts as one more; having rows below the header counts for less. */
int layout_score(const Records *records, const Setup *setup);

/* Completes `heading` and marks data[records->count]. `width` is the number of columns. Fails on a
 * record that does not fit them. */
bool layout_find_data(const Records *records, Heading *heading, int width, const Setup *setup,
                      bool *data, Error *error);

/* The column's name, put together from two records where it spans them. The caller frees it. */
char *layout_name(const Records *records, const Heading *heading, int column);
/* The unit that the header's other records give the column, if any. */
UnitSuffix layout_unit(const Records *records, const Heading *heading, int column);
