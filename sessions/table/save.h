/* Run sheets and reports as files. Each appears whole or not at all, and replaces only a file that
 * holds nothing of its own: never a study. */
#pragma once

#include "core/study.h"

/* As export_sheet() writes it. Replaces an earlier sheet only once its results are in the study. */
bool save_sheet(const Study *study, const int *ids, int count, const char *path, Error *error);

/* As report_write() writes it. Replaces only a web page. */
bool save_report(const Study *study, const char *title, const char *path, Error *error);
