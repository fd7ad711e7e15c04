/* Run sheets and exports as files. Each appears whole or not at all, and replaces only a
 * file that holds nothing of its own: never a study. */
#pragma once

#include "core/study/study.h"

/* As export_sheet() and export_csv() write them. Each replaces an earlier sheet or export only if
 * the study has everything in it. */
bool save_sheet(const Study *study, const int *ids, int count, const char *path, Error *error);
bool save_table(const Study *study, const char *path, Error *error);
