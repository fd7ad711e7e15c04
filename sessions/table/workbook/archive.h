/* The zip archive that holds a workbook's parts, in memory. Only this module knows minizip. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct ArchiveWriter ArchiveWriter;

ArchiveWriter *archive_create(void);
/* Starts the next part. Close the stream before starting another. */
FILE *archive_add(ArchiveWriter *archive, const char *name);
/* Writes the archive to `out`, unless that is NULL, and frees it. */
void archive_finish(ArchiveWriter *archive, FILE *out);
