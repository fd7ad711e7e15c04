#include "sessions/table/workbook/archive.h"

#include "models/support/memory.h"

#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <stdlib.h>
#include <string.h>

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

typedef struct {
    char *name;
    unz64_file_pos position;
    ZPOS64_T size;
    bool encrypted, counted;
} ArchivePart;

struct ArchiveReader {
    unzFile zip;
    ArchivePart *parts; /* [count], in order of name */
    int count;
    ZPOS64_T unpacked, unread; /* of all the parts that were read, and of the open one */
};

static int by_name(const void *a, const void *b) {
    return strcasecmp(((const ArchivePart *)a)->name, ((const ArchivePart *)b)->name);
}

static bool list_parts(ArchiveReader *archive) {
    int status = unzGoToFirstFile(archive->zip);
    for (; status == UNZ_OK; status = unzGoToNextFile(archive->zip)) {
        char name[256] = "";
        unz_file_info64 info;
        unzGetCurrentFileInfo64(archive->zip, &info, name, sizeof name - 1, NULL, 0, NULL, 0);
        for (char *slash = name; (slash = strchr(slash, '\\'));)
            *slash = '/';
        ArchivePart part = {.name = duplicate_text(name + (*name == '/')),
                            .size = info.uncompressed_size,
                            .encrypted = info.flag & 1};
        unzGetFilePos64(archive->zip, &part.position);
        APPEND(archive->parts, archive->count, part);
    }
    if (!archive->count)
        return false;
    qsort(archive->parts, archive->count, sizeof *archive->parts, by_name);
    return status == UNZ_END_OF_LIST_OF_FILE;
}

ArchiveReader *archive_open(const void *bytes, size_t size, Error *error) {
    ArchiveReader *archive = allocate(1, sizeof *archive);
    zlib_filefunc64_def functions = stream_functions();
    archive->zip = unzOpen2_64(fmemopen((void *)bytes, size, "r"), &functions);
    if (archive->zip && list_parts(archive))
        return archive;
    archive_close(archive);
    (void)fail_damaged(error, "its list of parts is lost, as when a copy is cut short");
    return NULL;
}

void archive_close(ArchiveReader *archive) {
    if (archive->zip)
        unzClose(archive->zip);
    for (int i = 0; i < archive->count; i++)
        free(archive->parts[i].name);
    free(archive->parts);
    free(archive);
}

static ArchivePart *find_part(const ArchiveReader *archive, const char *name) {
    return bsearch(&(ArchivePart){.name = (char *)name}, archive->parts, archive->count,
                   sizeof *archive->parts, by_name);
}

bool archive_has(const ArchiveReader *archive, const char *name) {
    return find_part(archive, name);
}

/* minizip gives no more than the size that a part declares, so that can be trusted as a bound. */
bool archive_seek(ArchiveReader *archive, const char *name, Error *error) {
    ArchivePart *part = find_part(archive, name);
    if (!part)
        return fail_damaged(error, "its part %.100s is missing", name);
    if (part->encrypted)
        return fail(error, "it is encrypted; save a copy without a password");
    if (!part->counted && part->size > MAX_UNPACKED_BYTES - archive->unpacked)
        return fail(error, "it unpacks to more than the limit of %d MiB", MAX_UNPACKED_BYTES >> 20);
    archive->unpacked += part->counted ? 0 : part->size;
    archive->unread = part->size;
    part->counted = true;
    return (unzGoToFilePos64(archive->zip, &part->position) == UNZ_OK &&
            unzOpenCurrentFile(archive->zip) == UNZ_OK) ||
           fail_damaged(error, "its part %.100s cannot be unpacked", name);
}

/* minizip compares the checksum on closing, and only if the part was as long as it declared. */
int archive_read(ArchiveReader *archive, void *bytes, int room) {
    int size = unzReadCurrentFile(archive->zip, bytes, room);
    archive->unread -= size > 0 ? size : 0;
    return size || (!archive->unread && unzCloseCurrentFile(archive->zip) == UNZ_OK) ? size : -1;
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
