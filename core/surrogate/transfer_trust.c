#include "core/surrogate/transfer_trust.h"

#include "models/alpha/covariance.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The posterior is summed over a grid: a blend of the sources, the correlation of the outcome with
 * that blend, and the outcome's scale. Each cell's likelihood needs only three inner products. */
static const struct {
    double correlation, chance;
} LIKENESS[] = {{0, 0.2}, {0.4, 0.12}, {0.65, 0.25}, {0.82, 0.25}, {0.94, 0.13}, {0.995, 0.05}};
enum { SCALE_STEPS = 8, DRAWN_BLENDS = 96 };
static const double SCALE_STEP = 0.35;
/* The prior's standard deviations: of the scale's logarithm, and of a slope as a share of itself.
 */
static const double SCALE_DOUBT = 0.7, SLOPE_DOUBT = 0.35;
/* The likelihood ignores the results' level. Where the sources foresaw it, they probably share the
 * study's units, and a close likeness gains up to this much. */
static const double AGREED_SCALE_DOUBT = 0.3, AGREEMENT_NATS = 2;

/* The variance across the space of a draw from kernel 0, for unit signal. */
static double kernel_variance(const Regression *own) {
    const KernelSolution *kernel = &own->kernels[0];
    double r2 = 0, trend = 0, factors = 0;
    for (int d = 0; d < own->data.width; d++) {
        double share = own->data.cols[d], level = share * (1 - share);
        r2 += 2 * kernel->weight[d] * (share == 1 ? 1.0 / 12 : level);
        trend += share == 1 ? 1.8 : 2.25 * level;
        factors += share;
    }
    covariances(MATERN_52, &r2, &(double){0}, 0, 1);
    return 2 - r2 + kernel->variances.trend * trend / factors + kernel->variances.noise;
}

/* Sums of chance times each moment, all to be multiplied by exp(top). */
typedef struct {
    double top, chance, slope, slope2, log_variance, shared;
} Moments;

/* Inner products under the kernel, of the values y and a blend m of the sources. */
typedef struct {
    double yy, ym, mm;
    double doubt, credence, freedom, agreement;
} Fit;

static Moments weigh_blend(Fit fit) {
    enum { CELLS = COUNT_OF(LIKENESS) * (2 * SCALE_STEPS + 1) };
    Moments cells[CELLS], *cell = cells, sum = {.top = -INFINITY};
    double scale_doubt = SCALE_DOUBT + fit.agreement * (AGREED_SCALE_DOUBT - SCALE_DOUBT);
    for (int i = 0; i < COUNT_OF(LIKENESS); i++) {
        double shared = square(LIKENESS[i].correlation), rest = 1 - shared + shared * fit.doubt;
        double chance = LIKENESS[i].chance * fit.credence + (i ? 0 : 1 - fit.credence);
        double log_rest = log(rest);
        double base =
            log(chance) + AGREEMENT_NATS * fit.agreement * shared - fit.freedom * log_rest / 2;
        for (int step = -SCALE_STEPS; step <= SCALE_STEPS; step++, cell++) {
            double log_scale = step * SCALE_STEP, scale = exp(log_scale);
            double variance = square(scale) * rest, slope = scale * LIKENESS[i].correlation;
            /* The slope is normal about that, and is integrated out. */
            double before = square(SLOPE_DOUBT * slope), ratio = 1 + before * fit.mm / variance;
            double pull = (fit.ym - slope * fit.mm) / variance, after = before / ratio;
            double misfit = (fit.yy - 2 * slope * fit.ym + square(slope) * fit.mm) / variance -
                            after * square(pull);
            slope = fmax(0, slope + after * pull);
            *cell = (Moments){.top = base - fit.freedom * log_scale -
                                     (square(log_scale / scale_doubt) + misfit + log(ratio)) / 2,
                              .slope = slope,
                              .slope2 = square(slope) + after,
                              .log_variance = log_rest + 2 * log_scale,
                              .shared = shared};
            sum.top = fmax(sum.top, cell->top);
        }
    }
    for (cell = cells; cell != cells + CELLS; cell++) {
        double chance = exp(cell->top - sum.top);
        sum.chance += chance;
        sum.slope += chance * cell->slope;
        sum.slope2 += chance * cell->slope2;
        sum.log_variance += chance * cell->log_variance;
        sum.shared += chance * cell->shared;
    }
    return sum;
}

/* Blends [*total][count], with their prior chances, in scratch: all sources alike,
 * each alone, and uneven ones. Those come in every rotation, so that no source is favoured. */
static double *list_blends(int count, int *total, double **chances) {
    int drawn = count == 1 ? 0 : (DRAWN_BLENDS + count - 1) / count * count;
    *total = 1 + count + drawn;
    double *blends = scratch((size_t)*total * count, sizeof *blends), *blend = blends;
    *chances = scratch(*total, sizeof **chances);
    Random random = random_seeded(0, 0);
    for (int b = 0; b < *total; b++, blend += count) {
        bool fresh = b > count && (b - 1) % count == 0;
        for (int s = 0; s < count; s++)
            blend[s] = !b           ? 1
                       : b <= count ? s == b - 1
                       : fresh      ? square(random_normal(&random))
                                    : blend[(s + 1) % count - count];
        (*chances)[b] = !b ? 0.4 : b <= count ? 0.1 / count : 0.5 / drawn;
    }
    return blends;
}

/* products [1 + count][1 + count] of the values and each source's means, in scratch. */
static double *inner_products_under(const Regression *own, SourceView view) {
    int n = own->data.count, size = 1 + view.count;
    double *rows = scratch((size_t)size * n, sizeof *rows);
    double *products = scratch((size_t)size * size, sizeof *products);
    memcpy(rows, own->data.y, n * sizeof *rows);
    memcpy(rows + n, view.means, sizeof *rows * view.count * n);
    cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, size, n,
                sqrt(kernel_variance(own)), own->kernels[0].factor, n, rows, n);
    inner_products(rows, size, rows, size, n, products);
    return products;
}

void trust_infer(const Regression *own, SourceView view, Trust *trust) {
    ScratchMark mark = scratch_mark();
    int count = view.count, size = 1 + count, total;
    const double *products = inner_products_under(own, view);
    double *chances, *blends = list_blends(count, &total, &chances), top = -INFINITY;
    double *mixed = scratch(count, sizeof *mixed);
    Moments *moments = scratch(total, sizeof *moments), sum = {0};
    for (int b = 0; b < total; b++) {
        double *blend = blends + (long)b * count;
        for (int s = 0; s < count; s++)
            blend[s] *= view.credences[s];
        cblas_dscal(count, 1 / cblas_dasum(count, blend, 1), blend, 1);
        cblas_dgemv(CblasRowMajor, CblasNoTrans, count, count, 1, products + size + 1, size, blend,
                    1, 0, mixed, 1);
        /* Values that are all equal say nothing of the scale. */
        moments[b] =
            weigh_blend((Fit){.agreement = view.agreement,
                              .yy = products[0],
                              .ym = cblas_ddot(count, products + 1, 1, blend, 1),
                              .mm = cblas_ddot(count, mixed, 1, blend, 1),
                              .doubt = fmin(1, cblas_ddot(count, view.doubts, 1, blend, 1)),
                              .credence = cblas_ddot(count, view.credences, 1, blend, 1),
                              .freedom = products[0] > 0 ? own->data.count - 1 : 0});
        top = fmax(top, moments[b].top);
    }
    for (int b = 0; b < total; b++) {
        chances[b] *= exp(moments[b].top - top);
        sum.chance += chances[b] * moments[b].chance;
    }
    memset(trust->weights, 0, count * sizeof(double));
    memset(trust->covariance, 0, sizeof(double) * count * count);
    for (int b = 0; b < total; b++) {
        const double *blend = blends + (long)b * count, chance = chances[b] / sum.chance;
        cblas_daxpy(count, chance * moments[b].slope, blend, 1, trust->weights, 1);
        cblas_dger(CblasRowMajor, count, count, chance * moments[b].slope2, blend, 1, blend, 1,
                   trust->covariance, count);
        sum.log_variance += chance * moments[b].log_variance;
        sum.shared += chance * moments[b].shared;
    }
    cblas_dger(CblasRowMajor, count, count, -1, trust->weights, 1, trust->weights, 1,
               trust->covariance, count);
    /* The geometric mean, as the plain one is ruled by the largest scales, however unlikely. */
    trust->variance = exp(sum.log_variance);
    trust->signal = trust->variance / kernel_variance(own);
    trust->shared = sum.shared;
    scratch_release(mark);
}
