#include "models/alpha/scales.h"

#include "models/alpha/likelihood.h"
#include "models/nn/kernels.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STATE = KERNEL_STATE };
/* The main effects' usual variance, all together and for unit signal; and how many levels' worth of
 * evidence that is. */
static const double USUAL_EFFECTS = 1.5, USUAL_LEVELS = 4;

/* The data's say on each feature of the trend, in scratch. */
typedef struct {
    int terms;
    double *pull, *precision;
} TrendEvidence;

static TrendEvidence weigh_trend(const Likelihood *p, const Scales *scales, const double *basis) {
    int n = p->data->count, features = trend_terms(scales, p->data->cols);
    TrendEvidence trend = {.terms = features,
                           .pull = scratch(features, sizeof(double)),
                           .precision = scratch(features, sizeof(double))};
    double *solved = scratch((size_t)n * features, sizeof(double));
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, features, n, 1, p->inverse, n, basis,
                features, 0, solved, features);
    for (int f = 0; f < features; f++) {
        trend.pull[f] = cblas_ddot(n, basis + f, features, p->alpha, 1);
        trend.precision[f] = fmax(0, cblas_ddot(n, basis + f, features, solved + f, features));
    }
    return trend;
}

/* What the marginal likelihood says of each column: [COLUMN_EVIDENCE][width]. Each gradient comes
 * as its two terms, the gain in fit and the cost in complexity. Uses up the likelihood's slopes. */
static void column_evidence(Likelihood *p, TrendEvidence said, const Scales *scales,
                            float *evidence) {
    int n = p->data->count, width = p->data->width;
    double *column = scratch(n, sizeof(double)), *fits = scratch(width, sizeof(double)),
           *costs = scratch(width, sizeof(double));
    likelihood_gradients(p, fits, costs);
    for (int d = 0, square_at = width; d < width; d++) {
        bool number = p->data->cols[d] == 1;
        double fit = fits[d], cost = costs[d], linear = said.pull[d];
        double curved = number ? said.pull[square_at] : 0,
               curved_precision = number ? said.precision[square_at++] : 0;
        cblas_dcopy(n, p->data->x + d, width, column, 1);
        double features[COLUMN_EVIDENCE] = {
            asinh(fit),
            asinh(cost),
            asinh(fit - cost),
            (fit - cost) / (fabs(fit) + fabs(cost) + 1e-3),
            scales->log_weight[d] / 3,
            asinh(fabs(linear) / sqrt(said.precision[d] + 1e-9)),
            asinh(curved / sqrt(curved_precision + 1e-9)),
            4 * deviation_of(column, n),
            log1p(p->variances.trend * (square(linear) + square(curved))),
            p->data->cols[d] < 1,
            log(fmax(p->data->cols[d], 1e-3)) / 2,
        };
        for (int f = 0; f < COLUMN_EVIDENCE; f++)
            evidence[f * width + d] = (float)features[f];
    }
}

static double count_factors(const Dataset *data) {
    return data->width * mean_of(data->cols, data->width);
}

static void whole_evidence(const Likelihood *p, TrendEvidence said, float *evidence) {
    int n = p->data->count;
    double noise = p->variances.noise, trend = p->variances.trend;
    double fit = 0, cost = 0, skew = 0, tails = 0, surprise_tails = 0, surprise_trend = 0;
    for (long i = 0; i < n; i++) {
        double y = p->data->y[i], diagonal = p->inverse[i * n + i];
        double surprise = square(p->alpha[i]) / (diagonal + 1e-12);
        fit += noise * square(p->alpha[i]);
        cost += noise * diagonal;
        skew += y * y * y / n;
        tails += square(y * y) / n;
        surprise_tails += square(surprise) / n;
        surprise_trend += surprise * y / n;
    }
    double trend_fit = trend * cblas_ddot(said.terms, said.pull, 1, said.pull, 1);
    double trend_cost = trend * said.terms * mean_of(said.precision, said.terms);
    double features[WHOLE_EVIDENCE] = {
        asinh(fit),
        asinh(cost),
        asinh(fit - cost),
        (fit - cost) / (fit + cost + 1e-3),
        asinh(trend_fit),
        asinh(trend_cost),
        asinh(trend_fit - trend_cost),
        log(noise) / 5,
        log(trend) / 3,
        log(p->signal) / 2,
        (log(p->signal) + p->log_determinant / n) / 3,
        log(n) - 3,
        log(count_factors(p->data)) - 1.5,
        asinh(skew),
        log(tails + 0.1),
        log(surprise_tails + 0.1),
        asinh(surprise_trend),
    };
    for (int f = 0; f < WHOLE_EVIDENCE; f++)
        evidence[f] = (float)features[f];
}

/* The tokens, and their normed forms. `summary` is the pooled columns, the whole, and evidence. */
typedef struct {
    float *columns, *normed; /* [STATE][width]; `normed` starts a column's input */
    float whole[STATE];
    float summary[2 * STATE + WHOLE_EVIDENCE];
} Tokens;

static void summarise(Tokens *t, const Dataset *data) {
    double factors = count_factors(data);
    rms_norm(t->columns, STATE, data->width, t->normed);
    for (int f = 0; f < STATE; f++) {
        double sum = 0;
        for (int d = 0; d < data->width; d++)
            sum += t->normed[f * data->width + d] * data->cols[d];
        t->summary[f] = (float)(sum / fmax(factors, 1));
    }
    rms_norm(t->whole, STATE, 1, t->summary + STATE);
}

/* MacKay's update of each main effect's variance, drawn towards the usual one. */
static void update_effects(const Dataset *data, TrendEvidence said, Scales *scales) {
    double factors = count_factors(data);
    float *effect = scales->effects;
    for (int first = 0, end; first < data->width; first = end) {
        end = first + factor_width(data->cols, data->width, first);
        if (data->cols[first] == 1)
            continue;
        double squares = USUAL_LEVELS * USUAL_EFFECTS / factors, levels = USUAL_LEVELS;
        for (int d = first; d < end; d++) {
            squares += square(*effect * said.pull[d]) / level_share(factors);
            levels += *effect * said.precision[d] / level_share(factors);
        }
        *effect++ = (float)(squares / levels);
    }
}

static bool has_effects(const Scales *scales) {
    return scales->effects[0] > 0;
}

/* A column's input ends with the summary. That is the same for all, so it is multiplied once. */
static void update_columns(const Mlp *mlp, int width, Tokens *t) {
    enum { OWN = STATE + COLUMN_EVIDENCE };
    const Linear *up = &mlp->up;
    ScratchMark mark = scratch_mark();
    float *shared =
        memcpy(scratch(up->outputs, sizeof(float)), up->bias, up->outputs * sizeof(float));
    float *hidden = scratch(up->outputs, width * sizeof(float));
    cblas_sgemv(CblasRowMajor, CblasNoTrans, up->outputs, COUNT_OF(t->summary), 1, up->weight + OWN,
                up->inputs, t->summary, 1, 1, shared, 1);
    broadcast(shared, up->outputs, width, hidden);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, up->outputs, width, OWN, 1, up->weight,
                up->inputs, t->normed, width, 1, hidden, width);
    gelu(hidden, up->outputs * width);
    linear_add(&mlp->down, hidden, width, t->columns);
    scratch_release(mark);
}

/* `basis` is the trend's without main effects, and `products` are of the one with them. */
static void run_round(const Round *round, const Dataset *data, const double *basis,
                      double *products, Tokens *t, Scales *scales) {
    int width = data->width;
    ScratchMark mark = scratch_mark();
    if (has_effects(scales))
        trend_products(scales, data, products);
    Likelihood likelihood = likelihood_solve(scales, data, products);
    TrendEvidence trend = weigh_trend(&likelihood, scales, basis);
    whole_evidence(&likelihood, trend, t->summary + 2 * STATE);
    column_evidence(&likelihood, trend, scales, t->normed + STATE * width);
    if (has_effects(scales))
        update_effects(data, trend, scales);
    scratch_release(mark);

    update_columns(&round->column, width, t);
    summarise(t, data);
    mlp_add(&round->whole, t->summary, 1, t->whole);
    rms_norm(t->whole, STATE, 1, t->summary + STATE);
    float rest[2];
    linear_apply(&round->rest, t->summary + STATE, 1, rest);
    linear_add(&round->weight, t->normed, width, scales->log_weight);
    scales->log_noise[0] += 2 * rest[0];
    scales->log_trend[0] += rest[1];
    if (data->noise)
        scales->log_noise[0] = (float)log(square(data->noise) / likelihood.signal);
}

/* Each kernel starts from what the rounds found for the first. Main effects are held as a part of
 * the trend, so with those the kernels share one. */
static void spread_to_kernels(const KernelLayers *layers, const Tokens *t, Scales *scales) {
    float rest[3][KERNELS];
    mlp_apply(&layers->rest, t->summary + STATE, 1, rest[0]);
    for (int k = KERNELS - 1; k >= 0; k--) {
        memmove(scales->log_weight + k * scales->width, scales->log_weight,
                scales->width * sizeof(float));
        scales->log_noise[k] = scales->log_noise[0] + rest[0][k];
        scales->log_trend[k] = scales->log_trend[0] + (has_effects(scales) ? 0 : rest[1][k]);
        scales->odds[k] = rest[2][k];
    }
    mlp_add(&layers->weight, t->normed, scales->width, scales->log_weight);
    memcpy(scales->state, t->summary, sizeof scales->state);
}

Scales *scales_infer(const KernelLayers *layers, const Dataset *data) {
    int n = data->count, width = data->width;
    Scales *scales = allocate(1, sizeof *scales);
    *scales = (Scales){.width = width,
                       .log_weight = allocate(KERNELS * width, sizeof(float)),
                       .log_noise = {-4},
                       .log_trend = {-2.5f}};
    double usual = 2 - log(count_factors(data));
    for (int d = 0; d < width; d++)
        scales->log_weight[d] = (float)(usual - 2 * (data->cols[d] < 1));

    ScratchMark mark = scratch_mark();
    double *basis = scratch((size_t)n * 2 * width, sizeof *basis);
    double *products = scratch((size_t)n * n, sizeof *products);
    trend_basis(scales, data->cols, data->x, n, basis);
    for (int d = 0, category = 0; !data->as_trained && d < width;
         d += factor_width(data->cols, width, d))
        if (data->cols[d] < 1)
            scales->effects[category++] = (float)(USUAL_EFFECTS / count_factors(data));
    if (!has_effects(scales))
        trend_products(scales, data, products);
    Tokens tokens = {.columns = scratch(STATE * width, sizeof(float)),
                     .normed = scratch((STATE + COLUMN_EVIDENCE) * width, sizeof(float))};
    broadcast(layers->start, STATE, width, tokens.columns);
    memcpy(tokens.whole, layers->start + STATE, sizeof tokens.whole);
    summarise(&tokens, data);
    for (int i = 0; i < KERNEL_ROUNDS; i++)
        run_round(&layers->rounds[i], data, basis, products, &tokens, scales);
    spread_to_kernels(layers, &tokens, scales);
    scratch_release(mark);
    return scales;
}

void scales_free(Scales *scales) {
    if (scales)
        free(scales->log_weight);
    free(scales);
}
