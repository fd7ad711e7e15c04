#include "core/search/gain.h"

#include "models/nn/simd.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

/* Adds `factor` times normal_excess() of each lead, many at a time. A lead is a mean less its
 * threshold. Beyond FAR spreads, the vector functions would take their slow paths. */
VECTORISED static void add_excesses(const double *leads, double spread, double factor, int count,
                                    double *sums) {
    const double FAR = 25, scale = 1 / spread;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        double z = fabs(leads[i] * scale);
        z = z > FAR ? FAR : z;
        double tail = exp(-0.5 * z * z) / sqrt(2 * M_PI) - 0.5 * z * erfc(z * M_SQRT1_2);
        sums[i] += factor * ((leads[i] > 0 ? leads[i] : 0) + spread * tail);
    }
}

/* Of objective j over each threshold. `means` has one for each, or `step` is 0. */
static void find_excesses(const Scorer *scorer, int j, Marginal marginal, const double *means,
                          int step, const double *thresholds, int count, double *excesses) {
    int k = scorer->objectives[j];
    const Outcome *outcome = &scorer->setup->outcomes[k];
    const Surrogate *model = scorer->models[k];
    if (!model || marginal.bars || outcome->goal == GOAL_TARGET) {
        for (int i = 0; i < count; i++) {
            marginal.mean = means[i * step];
            excesses[i] = model ? merit_excess(model, outcome, marginal, thresholds[i])
                                : fmax(marginal.mean - thresholds[i], 0);
        }
        return;
    }
    double *leads = scratch(count, sizeof *leads), ceiling = scorer->ceilings[j];
    for (int i = 0; i < count; i++) {
        leads[i] = means[i * step] - (thresholds[i] < ceiling ? thresholds[i] : ceiling);
        excesses[i] = 0;
    }
    add_excesses(leads, marginal.spread, 1, count, excesses);
    if (isinf(ceiling))
        return;
    for (int i = 0; i < count; i++)
        leads[i] = means[i * step] - ceiling;
    add_excesses(leads, marginal.spread, -1, count, excesses);
}

/* A model is never surer of a result than its noise, and beside a long edge of the hypervolume even
 * that doubt would be worth a repeat. So only the rest counts: half of it on the turns that fill
 * the front's gaps, and on the far turns twice it with three objectives, whose fronts lie in more
 * pieces. */
static Marginal on_front(const Scorer *scorer, int j, Marginal marginal) {
    const Surrogate *model = scorer->models[scorer->objectives[j]];
    if (!model || scorer->objective_count == 1)
        return marginal;
    double variance = square(marginal.spread) - square(surrogate_noise(model));
    double weight = scorer->scoring.far ? scorer->objective_count - 1 : 0.5;
    marginal.spread = weight * sqrt(fmax(variance, 1e-4 * square(marginal.spread)));
    return marginal;
}

double expected_gain(const Scorer *scorer, const Marginal *marginals) {
    const Frontier *frontier = &scorer->frontier;
    ScratchMark mark = scratch_mark();
    double *excess[MAX_OBJECTIVES];
    for (int j = 0; j < scorer->objective_count; j++) {
        excess[j] = scratch(frontier->level_counts[j] + 1, sizeof(double));
        find_excesses(scorer, j, on_front(scorer, j, marginals[j]), &marginals[j].mean, 0,
                      frontier->levels[j], frontier->level_counts[j], excess[j]);
    }
    double gain = frontier_gain(frontier, excess);
    scratch_release(mark);
    return gain;
}

void expected_improvements(const Scorer *scorer, const double *means, double spread,
                           const double *bests, int count, double *gains) {
    ScratchMark mark = scratch_mark();
    find_excesses(scorer, 0, (Marginal){.spread = spread}, means, 1, bests, count, gains);
    scratch_release(mark);
}
