/* The bytes of a workbook as the records of one worksheet. */
#pragma once

#include "core/study/setup.h"
#include "sessions/table/read/records.h"

/* With no `name`, it takes the one worksheet that looks most like a table of the setup, which may
 * be NULL. `records` starts zeroed; free it even on failure. */
bool worksheet_records(const void *bytes, size_t size, const char *name, const Setup *setup,
                       Records *records, Error *error);
