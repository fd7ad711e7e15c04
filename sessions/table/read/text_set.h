/* A hash set of borrowed texts, numbered in the order in which they were added. */
#pragma once

#include "core/space/point_set.h"

#include <stdint.h>

typedef struct {
    const char **texts; /* [count] */
    int count;
    PointSet hashes;
} TextSet;

/* A zeroed TextSet is empty. */
void text_set_free(TextSet *set);
/* The text's index, which equals the old count if it is new. */
int text_set_add(TextSet *set, const char *text);

/* The hash of a text that follows others, whose hash is `before`. */
uint64_t text_hash(uint64_t before, const char *text);
