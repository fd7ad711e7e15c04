/* A safetensors file is an 8-byte length, a JSON header, and little-endian data. */
#include "models/nn/weights.h"

#include "models/nn/shipped.h"
#include "models/nn/simd.h"
#include "models/support/memory.h"

#include <assert.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_HEADER = 1 << 20, SLAB = 2 << 20 };

struct Weights {
    json_t *header; /* the tensors not yet asked for */
    const unsigned char *data;
    size_t data_size;
    void *mapping; /* of a file, or NULL */
    size_t mapping_size;
    char **slabs; /* where the tensors lie */
    int slab_count;
    size_t slab_used;
    Error fault; /* the first */
};

Weights *weights_parse(const unsigned char *bytes, size_t size, Error *error) {
    uint64_t length = UINT64_MAX;
    if (size >= sizeof length)
        memcpy(&length, bytes, sizeof length);
    length = le64toh(length);
    json_t *header = NULL;
    if (length <= MAX_HEADER && length <= size - sizeof length)
        header = json_loadb((const char *)bytes + 8, length, JSON_REJECT_DUPLICATES, NULL);
    if (!json_is_object(header)) {
        json_decref(header);
        error_set(error, STATUS_FAILED, "not a safetensors file, or its header is damaged");
        return NULL;
    }
    json_object_del(header, "__metadata__");
    Weights *weights = allocate(1, sizeof *weights);
    *weights =
        (Weights){.header = header, .data = bytes + 8 + length, .data_size = size - 8 - length};
    return weights;
}

static Weights *map_file(const char *path, Error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat about;
    if (file < 0 || fstat(file, &about) != 0) {
        error_set(error, STATUS_FAILED, "%s", strerror(errno));
        return NULL;
    }
    void *bytes = mmap(NULL, about.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED) {
        error_set(error, STATUS_FAILED, "empty, or not a plain file");
        return NULL;
    }
    Weights *weights = weights_parse(bytes, about.st_size, error);
    if (!weights) {
        munmap(bytes, about.st_size);
        return NULL;
    }
    weights->mapping = bytes;
    weights->mapping_size = about.st_size;
    return weights;
}

/* Opens `folder`/`network`.safetensors, or the linked-in copy if `folder` is NULL. */
static Weights *weights_open(const char *folder, const char *network, Error *error) {
    if (!folder) {
        size_t size = 0;
        const unsigned char *bytes = shipped_weights(network, &size);
        return weights_parse(bytes, size, error);
    }
    char *path = format_text("%s/%s.safetensors", folder, network);
    Weights *weights = map_file(path, error);
    free(path);
    return weights;
}

/* Moves the exponent and mantissa into place, then corrects the bias. False unless all finite. */
VECTORISED static bool widen_halves(const unsigned char *bytes, size_t count, float *values) {
    uint32_t special = 0;
#pragma omp simd reduction(| : special)
    for (size_t i = 0; i < count; i++) {
        uint32_t half = bytes[2 * i] | (uint32_t)bytes[2 * i + 1] << 8;
        union {
            uint32_t bits;
            float value;
        } moved = {(half & 0x8000) << 16 | (half & 0x7fff) << 13};
        special |= (half & 0x7c00) == 0x7c00;
        values[i] = moved.value * 0x1p112f;
    }
    return !special;
}

static bool copy_floats(const unsigned char *bytes, size_t count, float *values) {
    memcpy(values, bytes, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static bool read_tensor(const Weights *weights, json_t *entry, int rows, int columns, float *values,
                        Error *error) {
    const char *type;
    json_t *shape;
    json_int_t start, end;
    if (!entry)
        return fail(error, "missing");
    if (json_unpack(entry, "{s:s, s:o, s:[II!]}", "dtype", &type, "shape", &shape, "data_offsets",
                    &start, &end))
        return fail(error, "malformed in the header");
    if (json_array_size(shape) != (columns ? 2 : 1) ||
        json_integer_value(json_array_get(shape, 0)) != rows ||
        json_integer_value(json_array_get(shape, 1)) != columns)
        return fail(error, "its shape is not %d by %d", rows, columns ? columns : 1);
    bool halves = !strcmp(type, "F16");
    if (!halves && strcmp(type, "F32") != 0)
        return fail(error, "its type is %s, not F16 or F32", type);
    size_t count = (size_t)rows * (columns ? columns : 1);
    if (start < 0 || end < start || (uint64_t)end > weights->data_size ||
        (size_t)(end - start) != count * (halves ? 2 : 4))
        return fail(error, "its data does not fit the file, which may be cut short");
    return (halves ? widen_halves : copy_floats)(weights->data + start, count, values) ||
           fail(error, "a value is not finite");
}

/* Zeroed room for a tensor. Slabs are huge pages where the kernel allows, as faulting small pages
 * in one by one slows a cold `cairn ask`. */
static float *make_room(Weights *weights, size_t count) {
    size_t bytes = (count * sizeof(float) + 63) / 64 * 64;
    assert(bytes <= SLAB);
    if (!weights->slab_count || weights->slab_used + bytes > SLAB) {
        char *slab = allocate_aligned(SLAB, SLAB);
        madvise(slab, SLAB, MADV_HUGEPAGE);
        APPEND(weights->slabs, weights->slab_count, slab);
        weights->slab_used = 0;
    }
    weights->slab_used += bytes;
    return memset(weights->slabs[weights->slab_count - 1] + weights->slab_used - bytes, 0, bytes);
}

const float *weights_tensor(Weights *weights, int rows, int columns, const char *format, ...) {
    char name[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);

    float *values = make_room(weights, (size_t)rows * (columns ? columns : 1));
    json_t *entry = json_object_get(weights->header, name);
    if (!weights->fault.status &&
        !read_tensor(weights, entry, rows, columns, values, &weights->fault))
        error_prefix(&weights->fault, "tensor %s", name);
    json_object_del(weights->header, name);
    return values;
}

static void release_file(Weights *weights) {
    json_decref(weights->header);
    if (weights->mapping)
        munmap(weights->mapping, weights->mapping_size);
    weights->header = weights->mapping = NULL;
}

bool weights_close(Weights *weights, Error *error) {
    const char *unused = json_object_iter_key(json_object_iter(weights->header));
    if (unused && !weights->fault.status)
        error_set(&weights->fault, STATUS_FAILED, "tensor %s: no part of this network", unused);
    release_file(weights);
    if (weights->fault.status)
        *error = weights->fault;
    return !weights->fault.status;
}

void weights_free(Weights *weights) {
    if (!weights)
        return;
    release_file(weights);
    for (int i = 0; i < weights->slab_count; i++)
        free(weights->slabs[i]);
    free(weights->slabs);
    free(weights);
}

bool network_load(NetworkSlot *slot, const char *folder, Error *error) {
    Weights *weights = weights_open(folder, slot->name, error);
    if (weights)
        slot->bind(weights, slot->network);
    weights_free(slot->weights);
    slot->weights = NULL;
    if (!weights || !weights_close(weights, error)) {
        weights_free(weights);
        error_prefix(error, "%s/%s.safetensors", folder ? folder : "share/weights", slot->name);
        return false;
    }
    slot->weights = weights;
    return true;
}

const void *network_get(NetworkSlot *slot) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    Error error;
    pthread_mutex_lock(&lock);
    if (!slot->weights && !network_load(slot, NULL, &error)) {
        fprintf(stderr, "cairn: built with %s\n", error.message);
        abort();
    }
    pthread_mutex_unlock(&lock);
    return slot->network;
}
