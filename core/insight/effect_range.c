/* An average of predictions is surer than any one of them only as far as their errors are
 * unrelated, so its variance is the mean of their covariances. */
#include "core/insight/effect_range.h"

#include "core/insight/probe.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 32 };

/* How far the average of the points' values may lie below, and above, what is expected of it. */
static void find_reaches(const Surrogate *surrogate, const double *points, int count,
                         double reaches[2]) {
    double means[ROWS], spreads[ROWS], correlations[ROWS * ROWS], errors[ROWS] = {0};
    double *links = allocate(count, surrogate_link_size(surrogate) * sizeof *links);
    surrogate_link(surrogate, points, count, means, spreads, links);
    surrogate_correlations(surrogate, links, count, links, count, correlations);
    for (int side = 0; side < 2; side++) {
        double variance = 0;
        for (int i = 0; i < count; i++)
            errors[i] = standard_distance(surrogate, means[i],
                                          means[i] + (side ? Z_95 : -Z_95) * spreads[i]) /
                        count;
        for (int i = 0; i < count * count; i++)
            variance += errors[i / count] * errors[i % count] * correlations[i];
        reaches[side] = sqrt(fmax(variance, 0));
    }
    free(links);
}

void effect_ranges(const Model *model, int outcome, const Effect *effect, double *low,
                   double *high) {
    const Setup *setup = &model_study(model)->setup;
    const Snapshot *snapshot = model_snapshot(model);
    const Surrogate *surrogate = snapshot ? snapshot_surrogate(snapshot, outcome) : NULL;
    Constraints *constraints = setup->constraint_count ? constraints_new(setup, &(Error){0}) : NULL;
    size_t width = setup->space.count;
    int drawn;
    double *sample = probe_sample(setup, 4 * ROWS, &drawn);
    double *points = allocate(ROWS, width * sizeof *points);
    double(*reaches)[2] = allocate(effect->count, sizeof *reaches);
    /* They change slowly along a continuous range, so every other one is its neighbours' mean. */
    int stride =
        param_choices(&setup->space.params[effect->param]) || effect->count % 2 == 0 ? 1 : 2;
    for (int g = 0; g < effect->count; g += stride) {
        int count = 0;
        for (int s = 0; surrogate && !effect->unknown[g] && s < drawn && count < ROWS; s++) {
            double *point =
                memcpy(points + count * width, sample + s * width, width * sizeof *point);
            count += !isnan(point[effect->param]) &&
                     probe_move(&setup->space, constraints, point, effect->param, effect->values[g],
                                effect->coupled);
        }
        reaches[g][0] = reaches[g][1] = NAN;
        if (count)
            find_reaches(surrogate, points, count, reaches[g]);
        for (int side = 0; stride > 1 && g && side < 2; side++)
            reaches[g - 1][side] = (reaches[g - 2][side] + reaches[g][side]) / 2;
    }
    for (int g = 0; g < effect->count; g++) {
        low[g] = outcome_clamp(&setup->outcomes[outcome], effect->means[g] - reaches[g][0]);
        high[g] = outcome_clamp(&setup->outcomes[outcome], effect->means[g] + reaches[g][1]);
    }
    free(reaches);
    free(points);
    free(sample);
    constraints_free(constraints);
}
