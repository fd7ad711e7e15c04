#include "core/surrogate/quadratic.h"

#include "models/alpha/covariance.h"
#include "models/nn/simd.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <cblas.h>
#include <lapack.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST = MOST_QUADRATIC_COLUMNS, MOST_NEAR = 200 };
/* The kernel is a sum of these, and a constant. */
enum { SLOPE, CURVATURE, REMAINDER, NOISE, TERMS };

/* In the metric's coordinates: the remainder's length scale, and the trust region's radius. */
static const double LENGTH = 8, REACH = 0.8;
/* The metric is fitted to the same results that it is to explain, so the model is too sure. */
static const double WIDENING = 2;
/* The remainder's say in the metric. With all of it, the metric is slower to find a valley. */
static const double REMAINDER_SAY = 0.5;

typedef double Square[WIDEST * WIDEST];

/* Box and Cox's: the shortfall plus exp(log_shift), to this power. */
typedef struct {
    double power, log_shift;
} Transform;

/* Points in the metric's coordinates, where the nearest results fill about the unit ball. */
typedef struct {
    int count;
    double *z;                 /* [count][width] */
    double *lengths, *heights; /* [count]: squared, and the remainder's scale there */
} Placed;

struct Quadratic {
    int width;
    Square whiten; /* an offset times this is in the metric's coordinates */
    Square to_offset, to_step;
    Placed near; /* nearest first, so the best result leads */
    double unit, shortfalls[MOST_NEAR];
    Transform transform;
    double variances[TERMS], signal;
    double *factor, alpha[MOST_NEAR];
    double centre_mean;
};

static double *numbers(size_t count) {
    return scratch(count, sizeof(double));
}

static void multiply(const double *left, int rows, int inner, const double *right, int columns,
                     double *product) {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, columns, inner, 1, left, inner,
                right, columns, 0, product, columns);
}

static void multiply_by(double *matrix, const double *right, int width) {
    Square product;
    multiply(matrix, width, width, right, width, product);
    memcpy(matrix, product, sizeof(double) * width * width);
}

static void add_outer(double *matrix, int width, double weight, const double *vector) {
    cblas_dger(CblasRowMajor, width, width, weight, vector, 1, vector, 1, matrix, width);
}

static double squared_length(const double *vector, int width) {
    return cblas_ddot(width, vector, 1, vector, 1);
}

/* Raises a symmetric matrix to a power, with its eigenvalues first held between two limits. */
static void raise_matrix(double *matrix, int width, double least, double most, double power) {
    Square axes;
    double values[WIDEST], work[8 * WIDEST];
    int work_size = COUNT_OF(work), info;
    memcpy(axes, matrix, sizeof(double) * width * width);
    memset(matrix, 0, sizeof(double) * width * width);
    LAPACK_dsyev("V", "U", &width, axes, &width, values, work, &work_size, &info);
    for (int i = 0; i < width; i++)
        add_outer(matrix, width, pow(fmin(fmax(values[i], least), most), power), axes + i * width);
}

static void measure(Placed *points, int width) {
    for (int i = 0; i < points->count; i++) {
        points->lengths[i] = squared_length(points->z + i * width, width);
        points->heights[i] = sqrt(1 + points->lengths[i]);
    }
}

/* The kernel between the results and some points, [near.count][points.count]. */
typedef struct {
    double *products, *remainder;
    double *slopes; /* the remainder's derivative by the squared distance */
    double *sum;
} Covariances;

VECTORISED static void covary(const Quadratic *model, const Placed *points, Covariances out) {
    const Placed *near = &model->near;
    const double *variances = model->variances, *lengths = points->lengths,
                 *heights = points->heights;
    double weight = 5 / square(LENGTH);
    long rows = points->count;
    inner_products(near->z, near->count, points->z, points->count, model->width, out.products);
    for (long i = 0; i < near->count; i++) {
        double length = near->lengths[i], height = near->heights[i];
#pragma omp simd
        for (long j = 0; j < rows; j++) {
            long at = i * rows + j;
            double product = out.products[at], r2 = weight * (length + lengths[j] - 2 * product);
            double r = sqrt(r2 < 0     ? 0
                            : r2 > 1e4 ? 1e4
                                       : r2),
                   decay = exp(-r) * height * heights[j];
            out.remainder[at] = variances[REMAINDER] * (1 + r + r * r / 3) * decay;
            out.slopes[at] = -variances[REMAINDER] * weight / 6 * (1 + r) * decay;
            out.sum[at] = 1 + product * (variances[SLOPE] + variances[CURVATURE] * product) +
                          out.remainder[at];
        }
    }
}

static Covariances covariances_new(size_t size) {
    return (Covariances){.products = numbers(size),
                         .remainder = numbers(size),
                         .slopes = numbers(size),
                         .sum = numbers(size)};
}

/* Adds the directions of the parameters' axes, each with its weight. */
static void add_axes(const Quadratic *model, const double *weights, double *matrix) {
    for (int d = 0; d < model->width; d++) {
        const double *axis = model->whiten + d * model->width;
        add_outer(matrix, model->width, weights[d] / squared_length(axis, model->width), axis);
    }
}

/* Earlier steps were taken in earlier metrics, so the spread of the best results remembers them.
 * This is Tyler's estimate of its shape, drawn towards a ball and the axes. */
static void recall_metric(Quadratic *model, const Dataset *data) {
    int width = model->width, count = min_int(data->count - 1, 3 * width);
    int *order = scratch(data->count, sizeof *order);
    order_descending(data->y, data->count, order);
    double ones[WIDEST], z[WIDEST];
    for (int d = 0; d < width; d++)
        ones[d] = model->whiten[d * width + d] = 1;
    for (int round = 0; round < 4; round++) {
        Square spread = {0};
        for (int i = data->count - 1 - count; i < data->count; i++) {
            multiply(data->x + order[i] * width, 1, width, model->whiten, width, z);
            add_outer(spread, width, width / (squared_length(z, width) + 1e-100), z);
        }
        add_axes(model, ones, spread);
        for (int d = 0; d < width; d++)
            spread[d * width + d] += 0.3 * width;
        raise_matrix(spread, width, 1e-3, INFINITY, -0.5);
        multiply_by(model->whiten, spread, width);
    }
}

/* Takes the nearest results by the present metric, and rescales it and their values. */
static bool gather(Quadratic *model, const Dataset *data) {
    int width = model->width, inner = min_int(model->near.count - 1, 2 * width);
    ScratchMark mark = scratch_mark();
    double *z = numbers((size_t)data->count * width), *nearness = numbers(data->count);
    int *order = scratch(data->count, sizeof *order);
    multiply(data->x, data->count, width, model->whiten, width, z);
    for (int i = 0; i < data->count; i++)
        nearness[i] = -squared_length(z + (size_t)i * width, width);
    order_descending(nearness, data->count, order);
    double radius = sqrt(-nearness[order[inner]]), sorted[2 * WIDEST];
    for (int i = 0; i < inner; i++)
        sorted[i] = data->y[order[i + 1]];
    sort_ascending(sorted, inner);
    model->unit = sorted[inner / 2];
    bool varies = model->unit > 0 && radius > 0;
    for (int i = 0; varies && i < model->near.count; i++) {
        model->shortfalls[i] = fmin(data->y[order[i]] / model->unit, 1e30);
        for (int d = 0; d < width; d++)
            model->near.z[i * width + d] = z[(size_t)order[i] * width + d] / radius;
    }
    cblas_dscal(width * width, 1 / radius, model->whiten, 1);
    measure(&model->near, width);
    scratch_release(mark);
    return varies;
}

/* Leaves the transformed values in alpha, and the signal's variance. Gives the log posterior. */
static double try_transform(Quadratic *model, Transform transform) {
    int n = model->near.count;
    double shift = exp(transform.log_shift), power = fmax(transform.power, 1e-6);
    double scale = expm1(power * log1p(1 / shift)), solved[MOST_NEAR];
    double log_slopes = (n - 1) * log(power / (scale * shift));
    for (int i = 0; i < n; i++) {
        double logarithm = log1p(model->shortfalls[i] / shift);
        solved[i] = model->alpha[i] = expm1(power * logarithm) / scale;
        log_slopes += (power - 1) * logarithm;
    }
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, n, model->factor, n, solved,
                1);
    model->signal = squared_length(solved, n) / (n - 1);
    return log_slopes - 0.5 * (n - 1) * log(model->signal) - 3 * square(power - 1) -
           0.2 * square(transform.log_shift + 1);
}

/* One step of a compass search. */
static void refine_transform(Quadratic *model, double step) {
    double best = try_transform(model, model->transform);
    for (int move = 0; move < 4; move++) {
        Transform other = model->transform;
        double signed_step = move % 2 ? step : -step;
        if (move < 2)
            other.power = clamp(other.power + signed_step, 0, 2);
        else
            other.log_shift += 5 * signed_step;
        double score = try_transform(model, other);
        if (score > best) {
            best = score;
            model->transform = other;
            move |= 1;
        }
    }
    try_transform(model, model->transform);
}

static void solve(Quadratic *model, Covariances gram, double step) {
    int n = model->near.count;
    covary(model, &model->near, gram);
    for (int i = 0; i < n; i++)
        gram.sum[i * n + i] *= 1 + 1e-12;
    factorise(gram.sum, n, &model->variances[NOISE]);
    refine_transform(model, step);
    solve_factor(model->factor, n, model->alpha);
}

/* The likelihood's gradient is the difference of two such parts: the gain in fit, and the cost in
 * complexity. Each is the trace of a matrix times the kernel's derivative. */
typedef struct {
    double terms[TERMS];
    Square metric;
} Gradient;

/* Uses up `pairs`. */
VECTORISED static void differentiate(const Quadratic *model, Covariances gram, double *pairs,
                                     Gradient *out) {
    const Placed *near = &model->near;
    long n = near->count;
    double slope = model->variances[SLOPE], curvature = model->variances[CURVATURE];
    memset(out->terms, 0, sizeof out->terms);
    for (long i = 0; i < n; i++) {
        double linear = 0, quadratic = 0, remainder = 0, pull = 0;
        out->terms[NOISE] += model->variances[NOISE] * pairs[i * n + i];
#pragma omp simd reduction(+ : linear, quadratic, remainder, pull)
        for (long at = i * n; at < (i + 1) * n; at++) {
            double pair = pairs[at], product = gram.products[at];
            linear += pair * product;
            quadratic += pair * product * product;
            remainder += pair * gram.remainder[at];
            pull += pair * gram.slopes[at];
            pairs[at] *= slope + 2 * curvature * product - 2 * REMAINDER_SAY * gram.slopes[at];
        }
        pairs[i * n + i] += REMAINDER_SAY * (2 * pull + remainder / (1 + near->lengths[i]));
        out->terms[SLOPE] += slope * linear;
        out->terms[CURVATURE] += curvature * quadratic;
        out->terms[REMAINDER] += remainder;
    }
    int width = model->width;
    double *mixed = numbers(n * width);
    multiply(pairs, (int)n, (int)n, near->z, width, mixed);
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, width, width, (int)n, 1, near->z, width,
                mixed, width, 0, out->metric, width);
}

/* The metric's prior: a log-normal one on the parameters' scales, and Lewandowski, Kurowicka and
 * Joe's on the correlations between them. */
static void add_prior(const Quadratic *model, double strength, Gradient *fit, Gradient *cost) {
    int width = model->width;
    double logs[WIDEST], up[WIDEST], down[WIDEST], damping = 0.3;
    for (int d = 0; d < width; d++)
        logs[d] = log(squared_length(model->whiten + d * width, width));
    for (int d = 0; d < width; d++) {
        double excess = 0.1 * (logs[d] - mean_of(logs, width));
        up[d] = fmax(-excess, 0);
        down[d] = fmax(excess, 0) + strength;
        fit->metric[d * width + d] += strength + damping;
        cost->metric[d * width + d] += damping;
    }
    add_axes(model, up, fit->metric);
    add_axes(model, down, cost->metric);
}

/* MacKay's update, which multiplies each variance by its fit over its cost, and the metric too. */
static void improve(Quadratic *model, Covariances gram, double strength) {
    int n = model->near.count, width = model->width;
    ScratchMark mark = scratch_mark();
    Gradient fit, cost;
    double *pairs = memset(numbers((size_t)n * n), 0, sizeof(double) * n * n);
    add_outer(pairs, n, 1 / model->signal, model->alpha);
    differentiate(model, gram, pairs, &fit);
    invert_factor(model->factor, n);
    differentiate(model, gram, model->factor, &cost);
    scratch_release(mark);
    for (int t = 0; t < TERMS; t++) {
        /* The noise starts so low that any real damping would hold it there. */
        double damping = t == NOISE ? 0.01 : 0.5;
        model->variances[t] *=
            clamp((fmax(fit.terms[t], 0) + damping) / (fmax(cost.terms[t], 0) + damping), 0.1, 10);
    }
    add_prior(model, strength, &fit, &cost);
    Square ratio;
    raise_matrix(cost.metric, width, 1e-3, INFINITY, -0.5);
    multiply(cost.metric, width, width, fit.metric, width, ratio);
    multiply_by(ratio, cost.metric, width);
    raise_matrix(ratio, width, 1.0 / 30, 30, 0.5);
    multiply_by(model->whiten, ratio, width);
}

/* The trust region is a ball that reaches most of the way to the result that has `width` nearer.
 * Steps that fail fill it and so shrink it, and one that succeeds leaves them behind. */
static void place_region(Quadratic *model) {
    int width = model->width, pivots[WIDEST], work_size = WIDEST * WIDEST, info;
    double radius = REACH * sqrt(model->near.lengths[width]);
    Square work;
    for (int i = 0; i < width * width; i++)
        model->to_offset[i] = model->to_step[i] = model->whiten[i] / radius;
    LAPACK_dgetrf(&width, &width, model->to_offset, &width, pivots, &info);
    LAPACK_dgetri(&width, model->to_offset, &width, pivots, work, &work_size, &info);
}

static double likeness_to_bowl(const Quadratic *model, const Dataset *data) {
    int width = model->width, count = data->count / 2;
    ScratchMark mark = scratch_mark();
    double *lengths = numbers(data->count), *distances = numbers(count), *depths = numbers(count);
    int *order = scratch(data->count, sizeof *order);
    for (size_t i = 0; i < (size_t)data->count; i++) {
        double z[WIDEST];
        multiply(data->x + i * width, 1, width, model->whiten, width, z);
        lengths[i] = squared_length(z, width);
    }
    order_descending(lengths, data->count, order);
    for (int i = 0; i < count; i++) {
        distances[i] = log(lengths[order[i]]);
        depths[i] = log(fmax(data->y[order[i]], 1e-3 * model->unit));
    }
    double likeness = correlation_of(distances, depths, count);
    scratch_release(mark);
    return likeness;
}

static bool fit_metric(Quadratic *model, const Dataset *data, QuadraticOptions options) {
    Covariances gram = covariances_new((size_t)model->near.count * model->near.count);
    gram.sum = model->factor;
    recall_metric(model, data);
    int rounds = options.bold ? 9 : 3;
    for (int round = 0; round <= rounds; round++) {
        if (!gather(model, data))
            return false;
        /* The metric seldom adds much to the likeness after its first round, so give up early. */
        double least = round == rounds ? options.likeness : options.likeness - 0.25;
        if ((round == 1 || round == rounds) && !(likeness_to_bowl(model, data) > least))
            return false;
        solve(model, gram, round < 3 ? 0.25 : round % 2 ? 0.125 : 0.0625);
        if (round < rounds)
            improve(model, gram, options.bold ? 1 : 2);
    }
    return true;
}

Quadratic *quadratic_fit(const Dataset *data, QuadraticOptions options) {
    int width = data->width, terms = (width + 1) * (width + 2) / 2;
    int n = min_int(data->count, min_int(9 * terms / 5 + 10, MOST_NEAR));
    Quadratic *model = allocate(1, sizeof *model);
    *model =
        (Quadratic){.width = width,
                    .near = {.count = n,
                             .z = allocate(n, width * sizeof(double)),
                             .lengths = allocate(n, sizeof(double)),
                             .heights = allocate(n, sizeof(double))},
                    .transform = {.power = 1, .log_shift = -1},
                    .variances = {[SLOPE] = 1, [CURVATURE] = 1, [REMAINDER] = 100, [NOISE] = 1e-6},
                    .factor = allocate(n, n * sizeof(double))};
    ScratchMark mark = scratch_mark();
    bool fitted = fit_metric(model, data, options);
    scratch_release(mark);
    if (!fitted) {
        quadratic_free(model);
        return NULL;
    }
    model->centre_mean = -model->variances[NOISE] * model->alpha[0];
    place_region(model);
    return model;
}

void quadratic_free(Quadratic *model) {
    if (!model)
        return;
    free(model->near.z);
    free(model->near.lengths);
    free(model->near.heights);
    free(model->factor);
    free(model);
}

const double *quadratic_to_offset(const Quadratic *model) {
    return model->to_offset;
}

const double *quadratic_to_step(const Quadratic *model) {
    return model->to_step;
}

void quadratic_gains(const Quadratic *model, const double *offsets, int rows, double *gains) {
    int n = model->near.count, width = model->width;
    const double *variances = model->variances;
    ScratchMark mark = scratch_mark();
    Placed points = {.count = rows,
                     .z = numbers((size_t)rows * width),
                     .lengths = numbers(rows),
                     .heights = numbers(rows)};
    multiply(offsets, rows, width, model->whiten, width, points.z);
    measure(&points, width);
    Covariances cross = covariances_new((size_t)n * rows);
    covary(model, &points, cross);
    multiply(model->alpha, 1, n, cross.sum, rows, gains);
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, n, rows, 1,
                model->factor, n, cross.sum, rows);
    for (int r = 0; r < rows; r++) {
        double length = points.lengths[r];
        double variance = 1 + length * (variances[SLOPE] + variances[CURVATURE] * length) +
                          variances[REMAINDER] * (1 + length) -
                          cblas_ddot(n, cross.sum + r, rows, cross.sum + r, rows);
        double spread = WIDENING * sqrt(model->signal * fmax(variance, 1e-16));
        double z = (model->centre_mean - gains[r]) / spread;
        /* Far down the tail only the order matters. */
        gains[r] = model->unit * (z < -5 ? 1e-12 * z : spread * normal_excess(z));
    }
    scratch_release(mark);
}

double quadratic_noise(const Quadratic *model) {
    return sqrt(model->signal * model->variances[NOISE]);
}
