/* All is in units of each point's own spread. A point's value is its loadings times one standard
 * normal draw for each pending trial, plus a rest that is independent of them. So the pending
 * trials' own loadings are the Cholesky factor of their correlations. */
#include "core/surrogate/fantasies.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The variance that no pending trial explains, which keeps the factor sound in single precision. */
static const float NUGGET = 1e-3f;

struct Fantasies {
    const Surrogate *surrogate;
    int count, slots, link_size;
    int used; /* the slots up to the last that was set */
    int pending, most_pending;
    double *means, *spreads, *links; /* by slot */
    float *doubts;                   /* [slots] */
    float *loadings;                 /* [slots][most_pending] */
    float *shifts;                   /* [slots][count]: the loadings times the draws */
    double *pending_links;
    float *factor; /* [most_pending][most_pending] */
    float *draws;  /* [most_pending][count] */
};

Fantasies *fantasies_new(const Surrogate *surrogate, int count, int slots, int most_pending) {
    int link_size = surrogate_link_size(surrogate);
    Fantasies fantasies = {.surrogate = surrogate,
                           .count = count,
                           .slots = slots,
                           .link_size = link_size,
                           .most_pending = most_pending,
                           .means = allocate(slots, sizeof(double)),
                           .spreads = allocate(slots, sizeof(double)),
                           .links = allocate(slots, link_size * sizeof(double)),
                           .doubts = allocate(slots, sizeof(float)),
                           .loadings = allocate(slots, most_pending * sizeof(float)),
                           .shifts = allocate(slots, count * sizeof(float)),
                           .pending_links = allocate(most_pending, link_size * sizeof(double)),
                           .factor = allocate(most_pending, most_pending * sizeof(float)),
                           .draws = allocate(most_pending, count * sizeof(float))};
    return duplicate(&fantasies, 1, sizeof fantasies);
}

void fantasies_free(Fantasies *fantasies) {
    if (!fantasies)
        return;
    free(fantasies->means);
    free(fantasies->spreads);
    free(fantasies->links);
    free(fantasies->doubts);
    free(fantasies->loadings);
    free(fantasies->shifts);
    free(fantasies->pending_links);
    free(fantasies->factor);
    free(fantasies->draws);
    free(fantasies);
}

/* [rows][pending], in scratch. */
static float *find_loadings(const Fantasies *f, const double *links, int rows) {
    size_t size = (size_t)rows * f->pending;
    double *correlations = scratch(size, sizeof *correlations);
    float *loadings = scratch(size, sizeof *loadings);
    surrogate_correlations(f->surrogate, links, rows, f->pending_links, f->pending, correlations);
    for (size_t i = 0; i < size; i++)
        loadings[i] = (float)clamp(correlations[i], -1, 1);
    if (rows == 1) /* strsm would first copy the whole factor. */
        cblas_strsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, f->pending, f->factor,
                    f->most_pending, loadings, 1);
    else
        cblas_strsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, rows,
                    f->pending, 1, f->factor, f->most_pending, loadings, f->pending);
    return loadings;
}

typedef struct {
    Fantasies *fantasies;
    const double *points;
    const int *slots;
} Arrivals;

static void set_chunk(void *context, int first, int rows) {
    const Arrivals *arrivals = context;
    Fantasies *f = arrivals->fantasies;
    size_t size = f->link_size, width = surrogate_observations(f->surrogate)->width;
    double *means = scratch(rows, sizeof *means), *spreads = scratch(rows, sizeof *spreads);
    double *links = scratch(rows, size * sizeof *links);
    surrogate_link(f->surrogate, arrivals->points + first * width, rows, means, spreads, links);
    const float *loadings = f->pending ? find_loadings(f, links, rows) : NULL;
    float *shifts = scratch(rows, f->count * sizeof *shifts);
    if (loadings)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, f->count, f->pending, 1,
                    loadings, f->pending, f->draws, f->count, 0, shifts, f->count);
    for (size_t r = 0; r < (size_t)rows; r++) {
        size_t slot = arrivals->slots[first + r];
        f->means[slot] = means[r];
        f->spreads[slot] = spreads[r];
        f->doubts[slot] = 1;
        memcpy(f->links + slot * size, links + r * size, size * sizeof *links);
        if (!loadings)
            continue;
        const float *own = loadings + r * f->pending;
        f->doubts[slot] -= cblas_sdot(f->pending, own, 1, own, 1);
        memcpy(f->loadings + slot * f->most_pending, own, f->pending * sizeof *own);
        memcpy(f->shifts + slot * f->count, shifts + r * f->count, f->count * sizeof *shifts);
    }
}

void fantasies_set(Fantasies *fantasies, const double *points, const int *slots, int count) {
    for (int i = 0; i < count; i++)
        fantasies->used = max_int(fantasies->used, slots[i] + 1);
    for_each_chunk(count, set_chunk,
                   &(Arrivals){.fantasies = fantasies, .points = points, .slots = slots});
}

double fantasies_doubt(const Fantasies *fantasies, int slot) {
    return fmax(fantasies->doubts[slot], 1e-6);
}

double fantasies_at(const Fantasies *fantasies, int slot, double *means) {
    const float *shifts = fantasies->shifts + (size_t)slot * fantasies->count;
    double mean = fantasies->means[slot], spread = fantasies->spreads[slot];
    for (int s = 0; s < fantasies->count; s++)
        means[s] = mean + spread * shifts[s];
    return spread * sqrt(fantasies_doubt(fantasies, slot));
}

/* In opposite pairs and of unit variance, which takes out much of the error of so few. */
static void draw(Random *random, int count, float *draws) {
    for (int s = 0; s + 1 < count; s += 2) {
        draws[s] = (float)random_normal(random);
        draws[s + 1] = -draws[s];
    }
    if (count > 1)
        cblas_sscal(count, sqrtf((float)count) / cblas_snrm2(count, draws, 1), draws, 1);
}

void fantasies_suppose(Fantasies *fantasies, int slot, Random *random) {
    Fantasies *f = fantasies;
    size_t last = f->pending, stride = f->most_pending, size = f->link_size;
    if (last == stride)
        return;
    ScratchMark mark = scratch_mark();
    const double *link =
        memcpy(f->pending_links + last * size, f->links + slot * size, size * sizeof *link);
    float *own = memcpy(f->factor + last * stride, f->loadings + slot * stride, last * sizeof *own);
    own[last] = sqrtf((float)fantasies_doubt(f, slot) + NUGGET);
    double *correlations = scratch(f->used, sizeof *correlations);
    float *column = scratch(f->used, sizeof *column), *draws = f->draws + last * f->count;
    surrogate_correlations(f->surrogate, link, 1, f->links, f->used, correlations);
    for (int i = 0; i < f->used; i++)
        column[i] = (float)clamp(correlations[i], -1, 1);
    cblas_sgemv(CblasRowMajor, CblasNoTrans, f->used, f->pending, -1, f->loadings, f->most_pending,
                own, 1, 1, column, 1);
    for (int i = 0; i < f->used; i++) {
        /* Round-off must not explain more than is left. */
        float most = sqrtf((float)fantasies_doubt(f, i));
        column[i] = (float)clamp(column[i] / own[last], -most, most);
        f->loadings[i * stride + last] = column[i];
        f->doubts[i] -= column[i] * column[i];
    }
    draw(random, f->count, draws);
    cblas_sger(CblasRowMajor, f->used, f->count, 1, column, 1, draws, 1, f->shifts, f->count);
    f->pending++;
    scratch_release(mark);
}
