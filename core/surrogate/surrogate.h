/* The α-PFN fitted to one series of values, behind the guards that its training calls for:
 * equal repeats are merged, extremes are tamed, and a long series is thinned. */
#pragma once

#include "core/surrogate/warp.h"
#include "models/alpha/context.h"

/* Encoded points and their values, in the user's units. */
typedef struct {
    int count, width;
    const double *cols;
    double *x;      /* [count][width] */
    double *values; /* [count] */
    int *trials;    /* [count]: the id of each one's trial */
} Series;

void series_add(Series *series, const double *x, double value, int trial);
void series_free(Series *series);
/* Whether it holds two different values, without which there is nothing to model. */
bool series_varies(const Series *series);

typedef struct {
    double sign;       /* -1 if less is better */
    bool keep_shape;   /* never bend the values */
    bool kernels_only; /* leave out the transformer */
    /* NULL, or [width + 1][width]: a close-up's view of a point x is [x, 1] times this. */
    const double *lens;
} Fitting;

/* The transformer attends to this many of the most telling observations. */
enum { MOST_KEYS = 256 };

/* Read-only once made. */
typedef struct Surrogate {
    Series series; /* as the network sees it: zoomed, warped, the most telling first */
    Warp warp;
    double *lens;
    double evidence; /* how likely the values are under this model, as a logarithm */
    Scales *scales;  /* NULL if they are borrowed */
    Regression *regression;
    Context *context; /* NULL if kernels_only */
} Surrogate;

/* The series must vary. */
Surrogate *surrogate_new(const Series *series, Fitting fitting);

/* The same, as if the points x [count][width] had given the values that it expects of them, or
 * `most` [count] (as the network sees values) where that is less. Borrows `base`. NULL if it has
 * so many observations that refitting is not worth the time. */
Surrogate *surrogate_supposing(const Surrogate *base, const double *x, const double *most,
                               int count);
void surrogate_free(Surrogate *surrogate);

/* These take encoded points [rows][width], up to CHUNK_ROWS for speed, on the calling thread. */
void surrogate_sketch(const Surrogate *surrogate, const double *x, int rows, double *mean,
                      double *spread);
void surrogate_predict(const Surrogate *surrogate, const double *x, int rows,
                       PfnOutput *predictions);

/* Whether the encoded point lies in a close-up's view, as every point does in the whole's. */
bool surrogate_sees(const Surrogate *surrogate, const double *x);

/* A column's length scale, on the encoded axis. */
double surrogate_length(const Surrogate *surrogate, int column);

/* The noise, in standard deviations of the values. */
double surrogate_noise(const Surrogate *surrogate);
