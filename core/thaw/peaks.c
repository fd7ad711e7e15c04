#include "core/thaw/peaks.h"

#include "models/alpha/covariance.h"
#include "models/nn/simd.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>

enum { TUNED_RUNS = 56, TUNING_ROUNDS = 6, CHUNK = 128 };

/* Variances, as shares of that of the first step's part. The columns' weights follow them. */
enum { NOISE, LATE, TREND, VARIANCES };
/* Log-normal priors: the medians, and the deviations of the logarithms. */
static const double USUAL_VARIANCES[] = {[NOISE] = 0.03, [LATE] = 0.2, [TREND] = 0.15};
static const double USUAL_WEIGHTS_SUM = 16;
static const double DEVIATION = 1.1, LATE_DEVIATION = 0.7;

/* The rank of an ordinary run, as a share from the worst. */
static const double ORDINARY = 0.6;
/* Fewer runs than this seldom show which settings end well. Any may then be as good as the best,
 * give or take this much of the model's scale. */
static const double FEW_RUNS = 20, UNKNOWN_DEVIATION = 0.2;
/* A root mean square over the columns, by their relevance. */
static const double NEAR_COPY = 0.12;

typedef struct {
    int count;
    double *x, *basis, *progress; /* basis [count][2 * width] is of a quadratic trend */
} PeakInputs;

struct PeakRegression {
    int width;
    double top, lead, centre, spread; /* see warp() */
    double variances[VARIANCES], signal;
    double *cols, *weights, *late_weights; /* [width]; weights are inverse squared lengths */
    float *relevance;
    PeakInputs runs;
    double *values, *alpha, *factor;
};

/* Logarithmic below the top, where differences matter less and less, and straight above it. */
static double warp(const PeakRegression *fit, double place) {
    double above = (place - fit->top) / fit->lead;
    return ((above > 0 ? above : -log1p(-above)) - fit->centre) / fit->spread;
}

static double unwarp(const PeakRegression *fit, double value) {
    double warped = fit->centre + fit->spread * value;
    return fit->top + fit->lead * (warped > 0 ? warped : -expm1(-fmax(warped, -30)));
}

/* The slope of unwarp() where it gives that place. */
static double stretch_at(const PeakRegression *fit, double place) {
    return fit->spread * (fit->lead + fmax(fit->top - place, 0));
}

static double *numbers(size_t count) {
    return scratch(count, sizeof(double));
}

static double factor_count(const PeakRegression *fit) {
    return fit->width * mean_of(fit->cols, fit->width);
}

/* In scratch: the `count` sites from `first`, or those that `order` lists. No progress is 1. */
static PeakInputs inputs_of(const PeakRegression *fit, PeakSites sites, const int *order, int first,
                            int count) {
    long width = fit->width;
    PeakInputs inputs = {.count = count,
                         .x = numbers(count * width),
                         .basis = numbers(2 * width * count),
                         .progress = numbers(count)};
    double size = 1 / sqrt(factor_count(fit));
    for (long i = 0; i < count; i++) {
        long site = order ? order[i] : first + i;
        double *basis = inputs.basis + 2 * width * i;
        inputs.progress[i] = sites.progress ? sites.progress[site] : 1;
        for (long d = 0; d < width; d++) {
            double x = inputs.x[i * width + d] = sites.x[site * width + d],
                   z = sqrt(12) * (x - 0.5);
            basis[d] = size * (fit->cols[d] == 1 ? z : 1.5 * (x - fit->cols[d]));
            basis[width + d] = fit->cols[d] == 1 ? size * (z * z - 1) : 0;
        }
    }
    return inputs;
}

static double *squared_distances_of(const PeakRegression *fit, const double *weights, PeakInputs a,
                                    PeakInputs b) {
    double *squares = numbers((size_t)a.count * b.count);
    double *first = numbers(a.count * (fit->width + 2L)),
           *second = numbers(b.count * (fit->width + 2L));
    stretch_points(a.x, a.count, fit->width, weights, first);
    stretch_points(b.x, b.count, fit->width, weights, second);
    stretched_distances(first, a.count, second, b.count, fit->width, squares);
    return squares;
}

/* Each [a.count][b.count], in scratch. `slopes` is minus the derivative of the whole by the squared
 * distance under the first step's weights. */
typedef struct {
    double *whole, *late, *trend, *slopes;
} PeakCovariances;

/* Both parts are Matérn 5/2. */
VECTORISED static PeakCovariances covariances_of(const PeakRegression *fit, PeakInputs a,
                                                 PeakInputs b) {
    size_t size = (size_t)a.count * b.count;
    PeakCovariances c = {.whole = squared_distances_of(fit, fit->weights, a, b),
                         .late = squared_distances_of(fit, fit->late_weights, a, b),
                         .trend = numbers(size),
                         .slopes = numbers(size)};
    inner_products(a.basis, a.count, b.basis, b.count, 2 * fit->width, c.trend);
    double late = fit->variances[LATE], trend = fit->variances[TREND];
    for (long i = 0; i < a.count; i++) {
        double own = a.progress[i];
#pragma omp simd
        for (long j = 0; j < b.count; j++) {
            long at = i * b.count + j;
            double shared = late * (own < b.progress[j] ? own : b.progress[j]);
            double r = sqrt(5 * fabs(c.whole[at])), fall = bounded_exp((float)-r);
            double s = sqrt(5 * fabs(c.late[at])), late_fall = shared * bounded_exp((float)-s);
            c.late[at] = (1 + s + s * s / 3) * late_fall;
            c.trend[at] *= trend;
            c.whole[at] = 1 + (1 + r + r * r / 3) * fall + c.late[at] + c.trend[at];
            c.slopes[at] = 5.0 / 6 * ((1 + r) * fall + (1 + s) * late_fall / 2);
        }
    }
    return c;
}

/* From their logarithms over their usual values. A parameter that the first step does not feel,
 * such as a weight decay, may still matter later, so the later weights lie halfway to the usual. */
static void set_scales(PeakRegression *fit, const double *logs) {
    for (int i = 0; i < VARIANCES; i++)
        fit->variances[i] = USUAL_VARIANCES[i] * exp(logs[i]);
    double of_number = USUAL_WEIGHTS_SUM / factor_count(fit);
    for (int d = 0; d < fit->width; d++) {
        double usual = of_number / (fit->cols[d] == 1 ? 1 : 4);
        fit->weights[d] = usual * exp(logs[VARIANCES + d]);
        fit->late_weights[d] = (fit->weights[d] + usual) / 2;
    }
}

/* For the first `count` runs. Leaves the factor in `gram`. */
static void solve(PeakRegression *fit, double *gram, int count) {
    factorise(gram, count, &fit->variances[NOISE]);
    solve_factor(gram, count, memcpy(fit->alpha, fit->values, count * sizeof *fit->alpha));
    fit->signal = (2 + cblas_ddot(count, fit->alpha, 1, fit->values, 1)) / (2 + count);
}

/* Of the log marginal likelihood, by the scales' logarithms (Rasmussen and Williams, 5.9). */
VECTORISED static void evidence_slopes(PeakRegression *fit, PeakInputs runs, double *slopes) {
    ScratchMark mark = scratch_mark();
    int n = runs.count, width = fit->width;
    PeakCovariances c = covariances_of(fit, runs, runs);
    double *pull = c.whole, *sums = numbers(n), *products = numbers((size_t)n * width);
    solve(fit, pull, n);
    invert_factor(pull, n);
    cblas_dscal(n * n, -0.5, pull, 1);
    cblas_dger(CblasRowMajor, n, n, 0.5 / fit->signal, fit->alpha, 1, fit->alpha, 1, pull, n);
    memset(slopes, 0, (VARIANCES + width) * sizeof *slopes);
    slopes[LATE] = cblas_ddot(n * n, pull, 1, c.late, 1);
    slopes[TREND] = cblas_ddot(n * n, pull, 1, c.trend, 1);
    for (long i = 0; i < n; i++) {
        slopes[NOISE] += fit->variances[NOISE] * pull[i * n + i];
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (long j = i * n; j < (i + 1) * n; j++)
            sum += pull[j] *= c.slopes[j];
        sums[i] = sum;
    }
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, width, n, 1, pull, n, runs.x, width,
                0, products, width);
    for (long i = 0; i < n; i++)
        for (long d = 0, at = i * width; d < width; d++, at++)
            slopes[VARIANCES + d] +=
                2 * fit->weights[d] * runs.x[at] * (products[at] - sums[i] * runs.x[at]);
    scratch_release(mark);
}

/* Climbs the posterior by the slopes' signs, halving a step whenever it turns back. */
static void tune_scales(PeakRegression *fit) {
    long size = VARIANCES + fit->width;
    PeakInputs runs = fit->runs;
    runs.count = min_int(runs.count, TUNED_RUNS);
    double *logs = allocate(3 * size, sizeof *logs), *slopes = logs + size, *steps = slopes + size;
    set_scales(fit, logs);
    for (int round = 0; round < TUNING_ROUNDS; round++) {
        evidence_slopes(fit, runs, slopes);
        for (int i = 0; i < size; i++) {
            double slope = slopes[i] - logs[i] / square(i == LATE ? LATE_DEVIATION : DEVIATION);
            double length = !round ? 0.7 : fabs(steps[i]) / (slope * steps[i] > 0 ? 1 : 2);
            steps[i] = copysign(length, slope);
            logs[i] += fabs(slope) > 1e-6 ? steps[i] : 0;
        }
        set_scales(fit, logs);
    }
    free(logs);
    double sum = fit->width * mean_of(fit->late_weights, fit->width);
    for (int d = 0; d < fit->width; d++)
        fit->relevance[d] = (float)sqrt(fit->late_weights[d] / sum);
}

static void set_values(PeakRegression *fit, const double *peaks, const int *order) {
    int count = fit->runs.count;
    sort_ascending(memcpy(fit->values, peaks, count * sizeof *peaks), count);
    fit->top = fit->values[count - 1];
    /* That a few runs are alike does not show that all will be. */
    fit->lead =
        fmax(fit->top - quantile_of(fit->values, count, ORDINARY), 1e-3 + 0.25 / square(count));
    fit->spread = 1;
    for (int i = 0; i < count; i++)
        fit->values[i] = warp(fit, peaks[order[i]]);
    fit->centre = mean_of(fit->values, count);
    fit->spread = fmax(deviation_of(fit->values, count), 0.1 + 0.5 / count);
    for (int i = 0; i < count; i++)
        fit->values[i] = (fit->values[i] - fit->centre) / fit->spread;
}

/* In scratch. The scales are tuned on the first few: the longest runs, and a sample of the rest. */
static int *tuning_order(PeakSites runs) {
    int *order = scratch(runs.count, sizeof *order);
    double *keys = numbers(runs.count);
    for (int i = 0; i < runs.count; i++)
        keys[i] = 8 * fmax(runs.progress[i] - 0.4, 0) + fmod(0.6180339887 * i, 1);
    order_descending(keys, runs.count, order);
    return order;
}

PeakRegression *peaks_fit(const double *cols, int width, PeakSites runs, const double *peaks) {
    size_t count = runs.count;
    PeakRegression *fit = allocate(1, sizeof *fit);
    *fit = (PeakRegression){.width = width,
                            .cols = duplicate(cols, width, sizeof(double)),
                            .weights = allocate(width, sizeof(double)),
                            .late_weights = allocate(width, sizeof(double)),
                            .relevance = allocate(width, sizeof(float)),
                            .values = allocate(count, sizeof(double)),
                            .alpha = allocate(count, sizeof(double))};
    ScratchMark mark = scratch_mark();
    const int *order = tuning_order(runs);
    PeakInputs inputs = inputs_of(fit, runs, order, 0, runs.count);
    fit->runs = (PeakInputs){.count = runs.count,
                             .x = duplicate(inputs.x, count * width, sizeof(double)),
                             .basis = duplicate(inputs.basis, 2 * count * width, sizeof(double)),
                             .progress = duplicate(inputs.progress, count, sizeof(double))};
    set_values(fit, peaks, order);
    tune_scales(fit);
    fit->factor =
        duplicate(covariances_of(fit, inputs, inputs).whole, count * count, sizeof(double));
    solve(fit, fit->factor, runs.count);
    scratch_release(mark);
    return fit;
}

void peaks_free(PeakRegression *regression) {
    if (!regression)
        return;
    free(regression->cols);
    free(regression->weights);
    free(regression->late_weights);
    free(regression->relevance);
    free(regression->runs.x);
    free(regression->runs.basis);
    free(regression->runs.progress);
    free(regression->values);
    free(regression->alpha);
    free(regression->factor);
    free(regression);
}

double peaks_lead(const PeakRegression *regression) {
    return regression->lead;
}

double peaks_doubt(const PeakRegression *regression) {
    return 1 / (1 + pow(regression->runs.count / FEW_RUNS, 4));
}

const float *peaks_relevance(const PeakRegression *regression) {
    return regression->relevance;
}

/* Evenly spaced logistics, whose sum is like a normal distribution, but narrower and with longer
 * tails. */
static Forecast as_mixture(const PeakRegression *fit, double mean, double deviation) {
    Forecast forecast = {
        .count = FORECAST_COMPONENTS,
        .weight = {0.012f, 0.066f, 0.167f, 0.255f, 0.255f, 0.167f, 0.066f, 0.012f}};
    for (int k = 0; k < forecast.count; k++) {
        double centre = unwarp(fit, mean + 0.56 * deviation * (k - 3.5));
        forecast.centre[k] = (float)centre;
        forecast.scale[k] = (float)(0.22 * deviation * stretch_at(fit, centre));
    }
    return forecast;
}

static void forecast_chunk(const PeakRegression *fit, PeakInputs at, Forecast *forecasts) {
    int n = fit->runs.count, terms = 2 * fit->width;
    double *cross = covariances_of(fit, fit->runs, at).whole;
    double *means = memset(numbers(at.count), 0, at.count * sizeof(double));
    double doubt = peaks_doubt(fit), top = warp(fit, fit->top);
    double unknown = doubt * UNKNOWN_DEVIATION / stretch_at(fit, fit->top);
    cblas_dgemv(CblasRowMajor, CblasTrans, n, at.count, 1, cross, at.count, fit->alpha, 1, 1, means,
                1);
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, n, at.count, 1,
                fit->factor, n, cross, at.count);
    for (long i = 0; i < at.count; i++) {
        const double *basis = at.basis + i * terms;
        double prior = 2 + fit->variances[LATE] +
                       fit->variances[TREND] * cblas_ddot(terms, basis, 1, basis, 1);
        double left = fmax(prior - cblas_ddot(n, cross + i, at.count, cross + i, at.count), 0);
        double deviation = sqrt(fit->signal * (left + fit->variances[NOISE]));
        forecasts[i] =
            as_mixture(fit, means[i] + doubt * fmax(top - means[i], 0), hypot(deviation, unknown));
    }
}

void peaks_forecast(const PeakRegression *regression, const float *x, int count,
                    Forecast *forecasts) {
    for (int first = 0; first < count; first += CHUNK) {
        ScratchMark mark = scratch_mark();
        PeakInputs at = inputs_of(regression, (PeakSites){.count = count, .x = x}, NULL, first,
                                  min_int(CHUNK, count - first));
        forecast_chunk(regression, at, forecasts + first);
        scratch_release(mark);
    }
}

VECTORISED void peaks_crowding(const PeakRegression *regression, const float *x, int count,
                               double *crowds) {
    if (!count)
        return;
    ScratchMark mark = scratch_mark();
    PeakInputs at = inputs_of(regression, (PeakSites){.count = count, .x = x}, NULL, 0, count);
    const double *squares =
        squared_distances_of(regression, regression->late_weights, at, regression->runs);
    double reach = square(NEAR_COPY) * regression->width *
                   mean_of(regression->late_weights, regression->width);
    long runs = regression->runs.count;
    for (long i = 0; i < count; i++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (long j = 0; j < runs; j++)
            sum += bounded_exp((float)(-squares[i * runs + j] / reach));
        crowds[i] = sum;
    }
    scratch_release(mark);
}
