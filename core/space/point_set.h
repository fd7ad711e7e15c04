/* A hash set of points, numbered in the order in which they were added. */
#pragma once

typedef struct {
    int width, count;
    double *points; /* [count][width] */
    int *slots;     /* index + 1, or 0 */
    int capacity;
} PointSet;

/* Start from (PointSet){.width = n}. Points match when they are equal, NAN matching NAN. */
void point_set_free(PointSet *set);
/* The point's index, which equals the old count if it is new. */
int point_set_add(PointSet *set, const double *point);
/* `from` may be NULL. */
void point_set_add_all(PointSet *set, const PointSet *from);
/* The point's index, or -1. */
int point_set_find(const PointSet *set, const double *point);

static inline double *point_set_at(const PointSet *set, int index) {
    return set->points + (long)index * set->width;
}
