/* The zip archive that holds a workbook's parts, in memory. Only this module knows libzip.
 *
 * It is loaded on first use, since it brings libcrypto, which would add 0.7 ms to the start of
 * every command. minizip 1.1 is lighter, but misreads the Zip64 records that some programs write.
 */
#pragma once

#include "models/support/error.h"

#include <stdio.h>

enum { MAX_UNPACKED_BYTES = 512 << 20 };

#define fail_damaged(error, ...) fail(error, "the workbook is damaged: " __VA_ARGS__)

typedef struct ArchiveReader ArchiveReader;

/* Borrows the bytes. */
ArchiveReader *archive_open(const void *bytes, size_t size, Error *error);
void archive_close(ArchiveReader *archive);
/* Parts' names ignore case. */
bool archive_has(const ArchiveReader *archive, const char *name);
/* Starts to read a part. Refuses one that takes those read so far past MAX_UNPACKED_BYTES. */
bool archive_seek(ArchiveReader *archive, const char *name, Error *error);
/* The count of bytes read: 0 at the part's end, and negative if it is damaged. */
int archive_read(ArchiveReader *archive, void *bytes, int room);

typedef struct ArchiveWriter ArchiveWriter;

ArchiveWriter *archive_create(void);
/* Starts the next part. Close the stream before starting another. */
FILE *archive_add(ArchiveWriter *archive, const char *name);
/* Writes the archive to `out` and frees it. With no `out` it only frees it, and returns false. */
bool archive_finish(ArchiveWriter *archive, FILE *out, Error *error);
