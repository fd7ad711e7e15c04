/* Learning curves as DABO's networks take them: in [0, 1], higher is better, on a fixed grid. */
#pragma once

enum { GRID_POINTS = 50 };

/* Borrows its arrays. */
typedef struct {
    int count, dims;
    const float *x;    /* [count][dims], in the unit cube */
    const float *y;    /* [count][GRID_POINTS]; only the first `length` of each are read */
    const int *length; /* [count]; 0 for a configuration that has not started */
} Curves;

static inline const float *curves_x(const Curves *curves, int index) {
    return curves->x + (long)index * curves->dims;
}

static inline const float *curves_y(const Curves *curves, int index) {
    return curves->y + (long)index * GRID_POINTS;
}

/* The step, from 1, that a grid point shows when a whole run has `steps` <= GRID_POINTS. */
static inline int grid_step(int point, int steps) {
    return 1 + (2 * point * (steps - 1) + GRID_POINTS - 1) / (2 * (GRID_POINTS - 1));
}
