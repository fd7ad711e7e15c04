#include "sessions/table/workbook/archive.h"

#include "models/support/memory.h"

#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <stdlib.h>

/* minizip hands its "path" to this, and works on the stream with stdio. */
static void *use_stream(void *unused, const void *stream, int mode) {
    (void)unused;
    (void)mode;
    return (void *)stream;
}

static zlib_filefunc64_def stream_functions(void) {
    zlib_filefunc64_def functions;
    fill_fopen64_filefunc(&functions);
    functions.zopen64_file = use_stream;
    return functions;
}

/* In memory, only a lack of it can make minizip or stdio fail. */
static void require(bool done) {
    if (!done)
        abort();
}

struct ArchiveWriter {
    zipFile zip;
    char *bytes;
    size_t size;
};

ArchiveWriter *archive_create(void) {
    ArchiveWriter *archive = allocate(1, sizeof *archive);
    zlib_filefunc64_def functions = stream_functions();
    archive->zip = zipOpen2_64(open_memstream(&archive->bytes, &archive->size),
                               APPEND_STATUS_CREATE, NULL, &functions);
    require(archive->zip);
    return archive;
}

static ssize_t write_part(void *zip, const char *bytes, size_t size) {
    require(zipWriteInFileInZip(zip, bytes, size) == ZIP_OK);
    return size;
}

FILE *archive_add(ArchiveWriter *archive, const char *name) {
    /* A fixed date gives the same table the same bytes. */
    zip_fileinfo info = {.tmz_date = {.tm_year = 1980, .tm_mday = 1}};
    require(zipOpenNewFileInZip(archive->zip, name, &info, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                Z_BEST_SPEED) == ZIP_OK);
    FILE *part = fopencookie(archive->zip, "w", (cookie_io_functions_t){.write = write_part});
    require(part);
    return part;
}

void archive_finish(ArchiveWriter *archive, FILE *out) {
    require(zipClose(archive->zip, NULL) == ZIP_OK);
    if (out)
        fwrite(archive->bytes, 1, archive->size, out);
    free(archive->bytes);
    free(archive);
}
