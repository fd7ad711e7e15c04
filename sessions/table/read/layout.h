/* Which of a file's records are its header and its data, and which are only there for the eye. */
#pragma once

#include "core/study/setup.h"
#include "sessions/table/read/records.h"

/* The header's index, or -1 with a message. `setup` may be NULL. */
int layout_header(const Records *records, const Setup *setup, Error *error);

/* Marks data[records->count]. `header` is -1 if there is none; `width` is the number of columns.
 * Fails on a record that does not fit them. */
bool layout_data(const Records *records, int header, int width, const Setup *setup, bool *data,
                 Error *error);
