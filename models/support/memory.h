/* Allocation that stops the program when memory runs out, and per-thread scratch space. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Zeroed. Never NULL, even for no items. Release these with free(). */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
void *duplicate(const void *items, size_t count, size_t size) __attribute__((returns_nonnull));
/* Not zeroed. `size` is a multiple of `alignment`. */
void *allocate_aligned(size_t alignment, size_t size) __attribute__((returns_nonnull));
/* NULL gives NULL. */
char *duplicate_text(const char *text);
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Room for one more item in a heap array, or NULL, that holds `count`. A full one doubles. */
void *grow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Appends a value to a heap array and counts it. */
#define APPEND(items, count, ...) \
    ((items) = grow(items, count, sizeof *(items)), (items)[count] = (__VA_ARGS__), (count)++)

/* Scratch is a per-thread stack whose blocks are kept, so hot loops never reach malloc. Memory is
 * not zeroed, is aligned for any vector, and lasts until its mark is released. */
typedef struct {
    int block;
    size_t used;
} ScratchMark;

ScratchMark scratch_mark(void);
void *scratch(size_t count, size_t size) __attribute__((returns_nonnull));
void scratch_release(ScratchMark mark);
