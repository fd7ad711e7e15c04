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

/* The logarithms that are refined: one for each column's weight, and then these. */
enum { NOISE, TREND, OTHERS };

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
    for (int c = 0; c < MOST_CATEGORIES; c++)
        scales->effects[c] *= expf((float)(share * step[scales->width + TREND]));
}

/* Fills the gradient [width + OTHERS], and returns the Gram matrix's derivative by each logarithm,
 * times alpha: [count][width + OTHERS], in scratch. */
static double *differentiate(Likelihood *p, const double *products, double *gradient) {
    long n = p->data->count, width = p->data->width, size = width + OTHERS;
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
    cblas_dgemv(CblasRowMajor, CblasTrans, n, OTHERS, 0.5, moves + width, size, p->alpha, 1, 1,
                gradient + width, 1);
    return moves;
}

/* Newton's step by the average information (Gilmour et al., 1995), with the signal profiled out.
 * Returns the gain that it expects. */
static double newton_step(Likelihood *p, const double *products, const double *moved,
                          double *step) {
    long n = p->data->count, size = p->data->width + OTHERS;
    double *gradient = numbers(size), *moves = differentiate(p, products, gradient);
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
    long n = data->count, size = data->width + OTHERS;
    ScratchMark mark = scratch_mark();
    double *products = scratch(n * n, sizeof *products), *moved = numbers(size),
           *step = numbers(size);
    trend_products(scales, data, products);
    double best = -INFINITY, gain = INFINITY;
    for (int round = 0; round < STEPS && fabs(gain) > LEAST_GAIN; round++) {
        ScratchMark inner = scratch_mark();
        Likelihood p = likelihood_solve(scales, data, products);
        double evidence = -0.5 * (n * log(p.signal) + p.log_determinant +
                                  cblas_ddot(size, moved, 1, moved, 1) / square(DOUBT));
        /* A step that overshot is taken halfway back, or all the way if that cannot be checked. */
        bool gained = evidence > best || data->noise;
        if (gained) {
            best = evidence;
            gain = newton_step(&p, products, moved, step);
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
