#include "models/alpha/refine.h"

#include "models/alpha/covariance.h"
#include "models/alpha/likelihood.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { STEPS = 4 };
/* Of a logarithm: its standard deviation about the layers' value, and its longest step. */
static const double DOUBT = 2, LONGEST_STEP = 2;
/* In nats. */
static const double LEAST_GAIN = 1;
/* The logarithm that a band starts from, along a smooth axis. */
static const float FAINT_BAND = -4;

/* The logarithms that are refined: one for each column's weight, then these, and then the bands'.
 */
enum { NOISE, TREND, OTHERS };

static long refined_count(const Scales *scales) {
    return scales->width + OTHERS + scales->bands;
}

static double *numbers(size_t count) {
    return memset(scratch(count, sizeof(double)), 0, count * sizeof(double));
}

/* Main effects are a part of the trend, so they move with it. */
static void shift_scales(Scales *scales, const double *step, double share) {
    for (int k = 0; k < KERNELS; k++) {
        for (int d = 0; d < scales->width; d++)
            scales->log_weight[k * scales->width + d] += (float)(share * step[d]);
        scales->log_noise[k] += (float)(share * step[scales->width + NOISE]);
        scales->log_trend[k] += (float)(share * step[scales->width + TREND]);
    }
    for (int b = 0; b < scales->bands; b++)
        scales->log_band[b] += (float)(share * step[scales->width + OTHERS + b]);
    for (int c = 0; c < MOST_CATEGORIES; c++)
        scales->effects[c] *= expf((float)(share * step[scales->width + TREND]));
}

/* Adds each band's column of the moves, and its cost in complexity to the gradient. */
static void differentiate_bands(const Scales *scales, const Likelihood *p, double *moves,
                                double *gradient) {
    long n = p->data->count, size = refined_count(scales), count = scales->bands * HARMONICS;
    long terms = trend_terms(scales, p->data->cols);
    double *basis = numbers(n * terms), *solved = numbers(n * count), trend = p->variances.trend;
    trend_basis(scales, p->data->cols, p->data->x, n, basis);
    basis += terms - count;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, count, n, 1, p->inverse, n, basis,
                terms, 0, solved, count);
    for (long f = 0; f < count; f++) {
        long at = scales->width + OTHERS + f / HARMONICS;
        gradient[at] -= trend * cblas_ddot(n, basis + f, terms, solved + f, count) / 2;
        cblas_daxpy(n, trend * cblas_ddot(n, basis + f, terms, p->alpha, 1), basis + f, terms,
                    moves + at, size);
    }
}

/* Fills the gradient [refined_count()], and returns the Gram matrix's derivative by each logarithm,
 * times alpha: [count][refined_count()], in scratch. */
static double *differentiate(const Scales *scales, Likelihood *p, const double *products,
                             double *gradient) {
    long n = p->data->count, width = p->data->width, size = refined_count(scales);
    double *costs = numbers(width), *moves = numbers(n * size);
    likelihood_moves(p, moves, size);
    likelihood_gradients(p, gradient, costs);
    cblas_daxpy(width, -1, costs, 1, gradient, 1);
    double noise = p->data->noise ? 0 : p->variances.noise - LEAST_NOISE,
           trend = p->variances.trend;
    cblas_daxpy(n, noise, p->alpha, 1, moves + width + NOISE, size);
    cblas_dgemv(CblasRowMajor, CblasNoTrans, n, n, trend, products, n, p->alpha, 1, 0,
                moves + width + TREND, size);
    gradient[width + NOISE] = -noise * cblas_dasum(n, p->inverse, n + 1) / 2;
    gradient[width + TREND] = -trend * cblas_ddot(n * n, p->inverse, 1, products, 1) / 2;
    if (scales->bands)
        differentiate_bands(scales, p, moves, gradient);
    cblas_dgemv(CblasRowMajor, CblasTrans, n, size - width, 0.5, moves + width, size, p->alpha, 1,
                1, gradient + width, 1);
    return moves;
}

/* Newton's step by the average information (Gilmour et al., 1995), with the signal profiled out.
 * Returns the gain that it expects. */
static double newton_step(const Scales *scales, Likelihood *p, const double *products,
                          const double *moved, double *step) {
    long n = p->data->count, size = refined_count(scales);
    double *gradient = numbers(size), *moves = differentiate(scales, p, products, gradient);
    double *solved = numbers(n * size), *along = numbers(size), *curvature = numbers(size * size);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, size, n, 1, p->inverse, n, moves,
                size, 0, solved, size);
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, size, size, n, 0.5, moves, size, solved,
                size, 0, curvature, size);
    cblas_dgemv(CblasRowMajor, CblasTrans, n, size, 1, moves, size, p->alpha, 1, 0, along, 1);
    cblas_dger(CblasRowMajor, size, size, -0.5 / (n + 1), along, 1, along, 1, curvature, size);
    cblas_daxpy(size, -1 / square(DOUBT), moved, 1, gradient, 1);
    factorise(curvature, size, &(double){1 / square(DOUBT)});
    solve_factor(curvature, size, memcpy(step, gradient, size * sizeof *step));
    for (long i = 0; i < size; i++)
        step[i] = clamp(step[i], -LONGEST_STEP, LONGEST_STEP);
    return cblas_ddot(size, step, 1, gradient, 1) / 2;
}

void scales_refine(Scales *scales, const Dataset *data) {
    long n = data->count, size = refined_count(scales);
    ScratchMark mark = scratch_mark();
    double *products = scratch(n * n, sizeof *products), *moved = numbers(size),
           *step = numbers(size);
    double best = -INFINITY, gain = INFINITY;
    for (int round = 0; round < STEPS && fabs(gain) > LEAST_GAIN; round++) {
        ScratchMark inner = scratch_mark();
        if (!round || scales->bands)
            trend_products(scales, data, products);
        Likelihood p = likelihood_solve(scales, data, products);
        double evidence = -0.5 * (n * log(p.signal) + p.log_determinant +
                                  cblas_ddot(size, moved, 1, moved, 1) / square(DOUBT));
        /* A step that overshot is taken halfway back, or all the way if that cannot be checked. */
        bool gained = evidence > best || square(data->noise) > LEAST_NOISE;
        if (gained) {
            best = evidence;
            gain = newton_step(scales, &p, products, moved, step);
        } else if (round + 1 < STEPS)
            cblas_dscal(size, 0.5, step, 1);
        double share = gained ? 1 : -1;
        shift_scales(scales, step, share);
        cblas_daxpy(size, share, step, 1, moved, 1);
        if (data->noise)
            scales->log_noise[0] = (float)log(square(data->noise) / p.signal);
        scratch_release(inner);
    }
    scratch_release(mark);
}

void scales_add_ripples(Scales *scales, const Dataset *data) {
    int bands = BANDS * (trend_terms(scales, data->cols) - data->width);
    if (!bands || bands > MOST_BANDS)
        return;
    /* The kernels can only explain ripples by a length scale shorter than the axis, which then
     * hides the other parameters' effects. So the bands start with that part of its weight. */
    for (int d = 0; d < data->width; d++) {
        if (data->cols[d] < 1)
            continue;
        float excess = fmaxf(0, scales->log_weight[d]);
        for (int b = 0; b < BANDS; b++)
            scales->log_band[scales->bands++] = FAINT_BAND + excess;
        for (int k = 0; k < KERNELS; k++)
            scales->log_weight[k * data->width + d] -= excess;
    }
    for (int k = 0; k < KERNELS; k++)
        scales->log_trend[k] = fmaxf(scales->log_trend[0], 0);
}
