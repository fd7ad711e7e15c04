/* Run sheets and exports as files. Each appears whole or not at all, and replaces only a
 * file that holds nothing of its own: never a study. */
#pragma once

#include "sessions/table/export/export.h"

/* A name that ends in .xlsx makes it a workbook. It replaces an earlier sheet or export only if the
 * study has everything in that. */
bool save_table(const Study *study, ExportOptions options, const char *path, Error *error);
/* Whether that would be allowed now. */
bool save_check(const Study *study, const char *path, Error *error);
