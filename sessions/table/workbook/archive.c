#include "sessions/table/workbook/archive.h"

#include "models/support/memory.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

// clang-format off
#define LIBZIP_FUNCTIONS(X) \
    X(zip_open_from_source) X(zip_close) X(zip_discard) X(zip_stat_index) X(zip_fopen_index) \
    X(zip_fread) X(zip_fclose) X(zip_file_add) X(zip_file_set_dostime) \
    X(zip_set_file_compression) X(zip_source_buffer_create) X(zip_source_keep) \
    X(zip_source_open) X(zip_source_read) X(zip_source_free)
// clang-format on

static struct {
#define DECLARE(name) __typeof__ (&(name))(name);
    LIBZIP_FUNCTIONS(DECLARE)
    bool loaded;
} libzip;

/* Debian 12 numbers the library 4, and others 5. */
static void load_once(void) {
    void *library = dlopen("libzip.so.5", RTLD_LAZY);
    library = library ? library : dlopen("libzip.so.4", RTLD_LAZY);
#define FIND(name) &&(libzip.name = dlsym(library, #name))
    libzip.loaded = library LIBZIP_FUNCTIONS(FIND);
}

static bool load_libzip(Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    return libzip.loaded || fail(error, "workbooks need libzip 1.7 or later; install it");
}

typedef struct {
    char *name;
    zip_uint64_t index, size;
    bool encrypted, counted;
} ArchivePart;

struct ArchiveReader {
    zip_t *zip;
    zip_file_t *open;
    ArchivePart *parts; /* [count], in order of name */
    int count;
    zip_uint64_t unpacked, unread; /* of all the parts that were read, and of the open one */
};

static int by_name(const void *a, const void *b) {
    return strcasecmp(((const ArchivePart *)a)->name, ((const ArchivePart *)b)->name);
}

static void list_parts(ArchiveReader *archive) {
    zip_stat_t status;
    while (!libzip.zip_stat_index(archive->zip, archive->count, 0, &status) && status.name) {
        ArchivePart part = {.name = duplicate_text(status.name + (*status.name == '/')),
                            .index = status.index,
                            .size = status.size,
                            .encrypted = status.encryption_method != ZIP_EM_NONE};
        for (char *slash = part.name; (slash = strchr(slash, '\\'));)
            *slash = '/';
        APPEND(archive->parts, archive->count, part);
    }
    if (archive->count)
        qsort(archive->parts, archive->count, sizeof *archive->parts, by_name);
}

ArchiveReader *archive_open(const void *bytes, size_t size, Error *error) {
    if (!load_libzip(error))
        return NULL;
    ArchiveReader *archive = allocate(1, sizeof *archive);
    zip_source_t *source = libzip.zip_source_buffer_create(bytes, size, 0, NULL);
    archive->zip = libzip.zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (archive->zip)
        list_parts(archive);
    else
        libzip.zip_source_free(source);
    if (archive->count)
        return archive;
    archive_close(archive);
    (void)fail_damaged(error, "its list of parts is lost, as when a copy is cut short");
    return NULL;
}

void archive_close(ArchiveReader *archive) {
    if (archive->open)
        libzip.zip_fclose(archive->open);
    libzip.zip_discard(archive->zip);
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
    if (archive->open)
        libzip.zip_fclose(archive->open);
    archive->open = libzip.zip_fopen_index(archive->zip, part->index, 0);
    return archive->open || fail_damaged(error, "its part %.100s cannot be unpacked", name);
}

/* libzip compares the checksum at the end, but would first unpack more than was declared. */
int archive_read(ArchiveReader *archive, void *bytes, int room) {
    zip_int64_t size = libzip.zip_fread(archive->open, bytes, room);
    if (size < 0 || (zip_uint64_t)size > archive->unread)
        return -1;
    archive->unread -= size;
    return (int)size;
}

typedef struct {
    char *name, *bytes;
    size_t size, room;
} NewPart;

struct ArchiveWriter {
    NewPart *parts; /* [count] */
    int count;
};

/* In memory, only a lack of it can make libzip or stdio fail. */
static void require(bool done) {
    if (!done)
        abort();
}

ArchiveWriter *archive_create(void) {
    return allocate(1, sizeof(ArchiveWriter));
}

/* open_memstream() would need three times the memory as it grew. */
static ssize_t write_part(void *context, const char *bytes, size_t size) {
    NewPart *part = context;
    if (part->size + size > part->room)
        part->bytes = reallocate(part->bytes, part->room = 2 * part->room + size, 1);
    memcpy(part->bytes + part->size, bytes, size);
    part->size += size;
    return size;
}

FILE *archive_add(ArchiveWriter *archive, const char *name) {
    APPEND(archive->parts, archive->count, (NewPart){.name = duplicate_text(name)});
    FILE *out = fopencookie(&archive->parts[archive->count - 1], "w",
                            (cookie_io_functions_t){.write = write_part});
    require(out);
    return out;
}

/* A fixed date gives the same table the same bytes. */
static void pack(const ArchiveWriter *archive, FILE *out) {
    enum { FASTEST = 1, JANUARY_1_1980 = 1 << 5 | 1 };
    zip_source_t *packed = libzip.zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *zip = libzip.zip_open_from_source(packed, ZIP_TRUNCATE, NULL);
    require(zip);
    libzip.zip_source_keep(packed);
    for (int i = 0; i < archive->count; i++) {
        const NewPart *part = &archive->parts[i];
        zip_source_t *source = libzip.zip_source_buffer_create(part->bytes, part->size, 0, NULL);
        require(libzip.zip_file_add(zip, part->name, source, 0) == i &&
                !libzip.zip_set_file_compression(zip, i, ZIP_CM_DEFLATE, FASTEST) &&
                !libzip.zip_file_set_dostime(zip, i, 0, JANUARY_1_1980, 0));
    }
    require(!libzip.zip_close(zip) && !libzip.zip_source_open(packed));
    char chunk[BUFSIZ];
    for (zip_int64_t size; (size = libzip.zip_source_read(packed, chunk, sizeof chunk)) > 0;)
        fwrite(chunk, 1, size, out);
    libzip.zip_source_free(packed);
}

bool archive_finish(ArchiveWriter *archive, FILE *out, Error *error) {
    bool written = out && load_libzip(error);
    if (written)
        pack(archive, out);
    for (int i = 0; i < archive->count; i++) {
        free(archive->parts[i].name);
        free(archive->parts[i].bytes);
    }
    free(archive->parts);
    free(archive);
    return written;
}
