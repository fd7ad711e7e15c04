#include "core/space/point_set.h"

#include "models/support/memory.h"
#include "models/support/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One pattern for every NAN, and for both zeros. */
static uint64_t bits_of(double value) {
    uint64_t bits;
    value = isnan(value) ? NAN : value + 0.0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static int *slot_for(const PointSet *set, const double *point) {
    uint64_t hash = 0;
    for (int i = 0; i < set->width; i++)
        hash = mix_bits(hash + bits_of(point[i]) + 1);
    for (;; hash++) {
        int *slot = &set->slots[hash & (set->capacity - 1)], same = 0;
        if (!*slot)
            return slot;
        const double *held = point_set_at(set, *slot - 1);
        while (same < set->width && bits_of(held[same]) == bits_of(point[same]))
            same++;
        if (same == set->width)
            return slot;
    }
}

void point_set_free(PointSet *set) {
    free(set->points);
    free(set->slots);
    *set = (PointSet){.width = set->width};
}

int point_set_add(PointSet *set, const double *point) {
    if (2 * set->count >= set->capacity) {
        free(set->slots);
        set->capacity = set->capacity ? 4 * set->capacity : 64;
        set->slots = allocate(set->capacity, sizeof *set->slots);
        for (int i = 0; i < set->count; i++)
            *slot_for(set, point_set_at(set, i)) = i + 1;
    }
    int *slot = slot_for(set, point);
    if (!*slot) {
        set->points = grow(set->points, set->count, set->width * sizeof *point);
        memcpy(point_set_at(set, set->count), point, set->width * sizeof *point);
        *slot = ++set->count;
    }
    return *slot - 1;
}

void point_set_add_all(PointSet *set, const PointSet *from) {
    for (int i = 0; from && i < from->count; i++)
        point_set_add(set, point_set_at(from, i));
}

int point_set_find(const PointSet *set, const double *point) {
    return set->count ? *slot_for(set, point) - 1 : -1;
}
