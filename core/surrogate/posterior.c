#include "core/surrogate/posterior.h"

#include "models/support/stats.h"

#include <float.h>
#include <math.h>

static double excess_over(Marginal marginal, double threshold) {
    return marginal.bars
               ? bars_excess(marginal.bars, threshold)
               : marginal.spread * normal_excess((marginal.mean - threshold) / marginal.spread);
}

static double chance_above(Marginal marginal, double threshold) {
    if (isinf(threshold))
        return threshold < 0;
    return marginal.bars ? bars_above(marginal.bars, threshold)
                         : normal_below((marginal.mean - threshold) / marginal.spread);
}

double standard_merit(const Surrogate *model, const Outcome *outcome, double standard) {
    return outcome->goal == GOAL_TARGET
               ? -fabs(standard - surrogate_to_standard(model, outcome->target))
               : standard;
}

double merit_excess(const Surrogate *model, const Outcome *outcome, Marginal marginal,
                    double threshold) {
    if (outcome->goal != GOAL_TARGET)
        return excess_over(marginal, threshold);
    /* A triangle around the target, as the sum of three ramps. */
    double target = surrogate_to_standard(model, outcome->target), radius = fmax(-threshold, 0);
    return fmax(0, excess_over(marginal, target - radius) - 2 * excess_over(marginal, target) +
                       excess_over(marginal, target + radius));
}

double chance_between(const Surrogate *model, Marginal marginal, double low, double high) {
    double a = surrogate_to_standard(model, low), b = surrogate_to_standard(model, high);
    return fmax(0, chance_above(marginal, fmin(a, b)) - chance_above(marginal, fmax(a, b)));
}

double standard_distance(const Surrogate *model, double from, double to) {
    return fmin(fabs(surrogate_to_user(model, to) - surrogate_to_user(model, from)), DBL_MAX);
}

static void central_range(const Surrogate *model, const Bars *bars, double *low, double *high) {
    double a = surrogate_to_user(model, bars_quantile(bars, 0.05));
    double b = surrogate_to_user(model, bars_quantile(bars, 0.95));
    *low = fmin(a, b);
    *high = fmax(a, b);
}

Posterior posterior_of(const Surrogate *model, const Bars *f) {
    Posterior posterior = {.mean = surrogate_to_user(model, bars_mean(f))};
    central_range(model, f, &posterior.low, &posterior.high);
    posterior.spread = (posterior.high / 2 - posterior.low / 2) / Z_95;
    return posterior;
}

void describe_measurement(const Surrogate *model, const Bars *y, Detail *detail) {
    bool reversed = surrogate_to_standard(model, INFINITY) < 0;
    for (int i = 0; i <= VALUE_BARS; i++)
        detail->borders[i] =
            surrogate_to_user(model, bars_border(y, reversed ? VALUE_BARS - i : i));
    for (int i = 0; i < VALUE_BARS; i++)
        detail->mass[i] = y->mass[reversed ? VALUE_BARS - 1 - i : i];
    central_range(model, y, &detail->measured_low, &detail->measured_high);
}
