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
} LIKENESS[] = {{0, 0.1}, {0.4, 0.08}, {0.65, 0.22}, {0.82, 0.32}, {0.94, 0.22}, {0.995, 0.06}};
enum { LIKENESSES = COUNT_OF(LIKENESS), SCALE_STEPS = 8, DRAWN_BLENDS = 96 };
static const double SCALE_STEP = 0.35;
/* The prior's standard deviations: of the scale's logarithm, and of a slope as a share of itself.
 */
static const double SCALE_DOUBT = 0.7, SLOPE_DOUBT = 0.35;
/* The likelihood ignores the results' level. Where the sources foresaw it, they probably share the
 * study's units, and a close likeness gains up to this much. */
static const double AGREED_SCALE_DOUBT = 0.3, AGREEMENT_NATS = 2;

/* The correlation that sources are taken to have with each other. Their differences cancel in a
 * blend, which therefore varies less than any of them. */
static const double KINSHIP = 0.5;

/* The variance across the space of a draw from kernel 0, for unit signal. */
static double kernel_variance(const Regression *own) {
    const KernelSolution *kernel = &own->kernels[0];
    int width = own->data.width;
    double r2 = 0, trend = 0, factors = width * mean_of(own->data.cols, width);
    double *origin = memset(scratch(3L * width, sizeof *origin), 0, width * sizeof *origin);
    double *basis = origin + width; /* a level's feature there is its size times its share */
    trend_basis(own->scales, own->data.cols, origin, 1, basis);
    for (int d = 0; d < width; d++) {
        double share = own->data.cols[d], level = share * (1 - share);
        r2 += 2 * kernel->weight[d] * (share == 1 ? 1.0 / 12 : level);
        trend += share == 1 ? 1.8 / factors : square(basis[d] / share) * level;
    }
    covariances(MATERN_52, &r2, &(double){0}, 0, 1);
    return 2 - r2 + kernel->variances.trend * trend + kernel->variances.noise;
}

/* Inner products under the kernel, of the values y and a blend m of the sources. */
typedef struct {
    double yy, ym, mm;
    double chance; /* the blend's, beforehand */
    double doubt, credence, freedom, agreement;
} Fit;

/* A blend at one likeness and scale. The slope's moments are its posterior's. */
typedef struct {
    double log_chance, slope, slope_variance, log_rest;
} Cell;

static Cell weigh_cell(const Fit *fit, int likeness, double log_scale) {
    double scale_doubt = SCALE_DOUBT + fit->agreement * (AGREED_SCALE_DOUBT - SCALE_DOUBT);
    double shared = square(LIKENESS[likeness].correlation), rest = 1 - shared + shared * fit->doubt;
    double chance = LIKENESS[likeness].chance * fit->credence + (likeness ? 0 : 1 - fit->credence);
    double scale = exp(log_scale), variance = square(scale) * rest, log_rest = log(rest);
    /* The slope is normal about this, and is integrated out. */
    double slope = scale * LIKENESS[likeness].correlation;
    double before = square(SLOPE_DOUBT * slope), ratio = 1 + before * fit->mm / variance;
    double pull = (fit->ym - slope * fit->mm) / variance, after = before / ratio;
    double misfit =
        (fit->yy - 2 * slope * fit->ym + square(slope) * fit->mm) / variance - after * square(pull);
    return (Cell){.log_chance = log(fit->chance * chance / sqrt(ratio)) +
                                AGREEMENT_NATS * fit->agreement * shared -
                                fit->freedom * (log_scale + log_rest / 2) -
                                (square(log_scale / scale_doubt) + misfit) / 2,
                  .slope = fmax(0, slope + after * pull),
                  .slope_variance = after,
                  .log_rest = log_rest};
}

/* Turns log odds into chances. */
static void normalise(double *odds, int count) {
    double top = -INFINITY;
    for (int i = 0; i < count; i++)
        top = fmax(top, odds[i]);
    for (int i = 0; i < count; i++)
        odds[i] = exp(odds[i] - top);
    cblas_dscal(count, 1 / cblas_dasum(count, odds, 1), odds, 1);
}

/* The posterior mean of the scale's logarithm. */
static double likely_log_scale(const Fit *fits, int blends) {
    int each = blends * LIKENESSES, cells = each * (2 * SCALE_STEPS + 1);
    double *chances = scratch(cells, sizeof *chances), mean = 0;
    for (int step = -SCALE_STEPS, at = 0; step <= SCALE_STEPS; step++)
        for (int c = 0; c < each; c++)
            chances[at++] =
                weigh_cell(&fits[c / LIKENESSES], c % LIKENESSES, step * SCALE_STEP).log_chance;
    normalise(chances, cells);
    for (long step = 0; step <= 2L * SCALE_STEPS; step++)
        mean += (step - SCALE_STEPS) * SCALE_STEP * cblas_dasum(each, chances + step * each, 1);
    return mean;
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
        (*chances)[b] = !b ? 0.3 : b <= count ? 0.2 / count : 0.5 / drawn;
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

/* How many of the results say something of the scale. One goes on the level. Where the noise is
 * given, results that lie too close together for it to tell them apart count as one. */
static double freedom_of(const Regression *own) {
    long n = own->data.count;
    double freedom = (double)n - 1;
    if (own->data.noise) {
        double *inverse = scratch(n * n, sizeof *inverse);
        invert_factor(memcpy(inverse, own->kernels[0].factor, n * n * sizeof *inverse), n);
        freedom -= own->kernels[0].variances.noise * cblas_dasum(n, inverse, n + 1);
    }
    return fmax(freedom, 0);
}

/* Also weighs `blend` by the sources' credences, and scales it to unit variance. */
static Fit fit_blend(SourceView view, const double *products, double *blend) {
    int count = view.count, size = 1 + count;
    for (int s = 0; s < count; s++)
        blend[s] *= view.credences[s];
    cblas_dscal(count, 1 / cblas_dasum(count, blend, 1), blend, 1);
    Fit fit = {.agreement = cblas_ddot(count, view.agreements, 1, blend, 1),
               .doubt = fmin(1, cblas_ddot(count, view.doubts, 1, blend, 1)),
               .credence = cblas_ddot(count, view.credences, 1, blend, 1),
               .yy = products[0]};
    double variance = KINSHIP + (1 - KINSHIP) * cblas_ddot(count, blend, 1, blend, 1);
    cblas_dscal(count, 1 / sqrt(variance), blend, 1);
    fit.ym = cblas_ddot(count, products + 1, 1, blend, 1);
    for (long s = 0; s < count; s++)
        fit.mm += blend[s] * cblas_ddot(count, products + (1 + s) * size + 1, 1, blend, 1);
    return fit;
}

void trust_infer(const Regression *own, SourceView view, Trust *trust) {
    ScratchMark mark = scratch_mark();
    int count = view.count, total;
    const double *products = inner_products_under(own, view);
    double *before, *blends = list_blends(count, &total, &before);
    /* Values that are all equal say nothing of the scale. */
    double freedom = products[0] > 0 ? freedom_of(own) : 0;
    Fit *fits = scratch(total, sizeof *fits);
    for (long b = 0; b < total; b++) {
        fits[b] = fit_blend(view, products, blends + b * count);
        fits[b].freedom = freedom;
        fits[b].chance = before[b];
    }
    /* The weights are passed on as normal. With the doubt about the scale in them they would reach
     * far below 0, and a source's worst point would look worth a trial. So that is settled first.
     */
    double log_scale = likely_log_scale(fits, total), log_rest = 0;
    int size = total * LIKENESSES;
    Cell *cells = scratch(size, sizeof *cells);
    double *chances = scratch(size, sizeof *chances);
    for (int c = 0; c < size; c++) {
        cells[c] = weigh_cell(&fits[c / LIKENESSES], c % LIKENESSES, log_scale);
        chances[c] = cells[c].log_chance;
    }
    normalise(chances, size);
    memset(trust->weights, 0, count * sizeof(double));
    memset(trust->covariance, 0, sizeof(double) * count * count);
    trust->shared = 0;
    for (long b = 0, c = 0; b < total; b++) {
        double slope = 0, slope2 = 0, *blend = blends + b * count;
        for (int i = 0; i < LIKENESSES; i++, c++) {
            slope += chances[c] * cells[c].slope;
            slope2 += chances[c] * (square(cells[c].slope) + cells[c].slope_variance);
            log_rest += chances[c] * cells[c].log_rest;
            trust->shared += chances[c] * square(LIKENESS[i].correlation);
        }
        cblas_daxpy(count, slope, blend, 1, trust->weights, 1);
        cblas_dger(CblasRowMajor, count, count, slope2, blend, 1, blend, 1, trust->covariance,
                   count);
    }
    cblas_dger(CblasRowMajor, count, count, -1, trust->weights, 1, trust->weights, 1,
               trust->covariance, count);
    trust->variance = exp(2 * log_scale + log_rest);
    trust->signal = trust->variance / kernel_variance(own);
    scratch_release(mark);
}
