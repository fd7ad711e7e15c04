#include "models/support/memory.h"

#include <malloc.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory) {
    if (!memory) {
        fputs("cairn: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *allocate(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *reallocate(void *items, size_t count, size_t size) {
    return checked(reallocarray(items, count ? count : 1, size ? size : 1));
}

void *duplicate(const void *items, size_t count, size_t size) {
    void *copy = reallocate(NULL, count, size);
    return count && size ? memcpy(copy, items, count * size) : copy;
}

void *allocate_aligned(size_t alignment, size_t size) {
    return checked(aligned_alloc(alignment, size));
}

char *duplicate_text(const char *text) {
    return text ? checked(strdup(text)) : NULL;
}

char *format_text(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

void *grow(void *items, size_t count, size_t size) {
    bool fits = malloc_usable_size(items) >= (count + 1) * size;
    return fits ? items : reallocate(items, count ? 2 * count : 1, size);
}

enum { ALIGNMENT = 64, FIRST_BLOCK = 1 << 20, MAX_BLOCKS = 24 };

/* Block i holds FIRST_BLOCK << i bytes and is made on first use. */
static _Thread_local char *blocks[MAX_BLOCKS];
static _Thread_local ScratchMark top;
static pthread_key_t thread_exit;

static void free_blocks(void *owned) {
    for (int i = 0; i < MAX_BLOCKS; i++)
        free(((char **)owned)[i]);
}

static void make_key(void) {
    pthread_key_create(&thread_exit, free_blocks);
}

ScratchMark scratch_mark(void) {
    return top;
}

void *scratch(size_t count, size_t size) {
    size_t bytes = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    while (top.used + bytes > (size_t)FIRST_BLOCK << top.block) {
        top = (ScratchMark){.block = top.block + 1};
        if (top.block == MAX_BLOCKS)
            checked(NULL);
    }
    if (!blocks[top.block]) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, make_key);
        pthread_setspecific(thread_exit, blocks);
        blocks[top.block] = allocate_aligned(ALIGNMENT, (size_t)FIRST_BLOCK << top.block);
    }
    top.used += bytes;
    return blocks[top.block] + top.used - bytes;
}

void scratch_release(ScratchMark mark) {
    top = mark;
}
