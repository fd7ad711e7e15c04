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

/* The two ends of a target on the standard scale, which are the same unless it is a range. */
static void target_ends(const Surrogate *model, const Outcome *outcome, double *from, double *to) {
    *from = surrogate_to_standard(model, outcome->target);
    *to = outcome->has_range ? surrogate_to_standard(model, outcome->target_end) : *from;
}

double standard_merit(const Surrogate *model, const Outcome *outcome, double standard) {
    if (outcome->goal != GOAL_TARGET)
        return fmin(standard, merit_ceiling(model, outcome));
    double from, to;
    target_ends(model, outcome, &from, &to);
    return -fabs(standard - clamp(standard, from, to));
}

double merit_ceiling(const Surrogate *model, const Outcome *outcome) {
    if (outcome->goal == GOAL_TARGET)
        return outcome->has_range ? 0 : INFINITY;
    return outcome->has_limits ? fmax(surrogate_to_standard(model, outcome->least),
                                      surrogate_to_standard(model, outcome->most))
                               : INFINITY;
}

double merit_excess(const Surrogate *model, const Outcome *outcome, Marginal marginal,
                    double threshold) {
    if (outcome->goal != GOAL_TARGET) {
        double ceiling = merit_ceiling(model, outcome), excess = excess_over(marginal, threshold);
        return isinf(ceiling) ? excess : fmax(0, excess - excess_over(marginal, ceiling));
    }
    /* A trapezium over the target, as the sum of four ramps. */
    double from, to, radius = fmax(-threshold, 0);
    target_ends(model, outcome, &from, &to);
    double top = excess_over(marginal, from);
    top += from == to ? top : excess_over(marginal, to);
    return fmax(0, excess_over(marginal, from - radius) - top + excess_over(marginal, to + radius));
}

double merit_expected(const Surrogate *model, const Outcome *outcome, Marginal marginal) {
    if (outcome->goal != GOAL_TARGET) {
        double ceiling = merit_ceiling(model, outcome);
        return marginal.mean - (isinf(ceiling) ? 0 : excess_over(marginal, ceiling));
    }
    /* A near miss that is sure beats a lucky guess, and the middle of a range is the safest. */
    double from, to;
    target_ends(model, outcome, &from, &to);
    return -hypot(marginal.mean - (from + (to - from) / 2), marginal.spread);
}

double chance_between(const Surrogate *model, Marginal marginal, double low, double high) {
    double a = surrogate_to_standard(model, low), b = surrogate_to_standard(model, high);
    return fmax(0, chance_above(marginal, fmin(a, b)) - chance_above(marginal, fmax(a, b)));
}

double chance_within(const Surrogate *model, const Outcome *outcome, Marginal marginal, double low,
                     double high) {
    if (low > high || (outcome->has_limits && (low > outcome->most || high < outcome->least)))
        return 0;
    low = outcome->has_limits && low <= outcome->least ? -INFINITY : low;
    high = outcome->has_limits && high >= outcome->most ? INFINITY : high;
    return chance_between(model, marginal, low, high);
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

double share_of_signal(const Surrogate *model, const Bars *f) {
    double variance = square((bars_quantile(f, 0.84) - bars_quantile(f, 0.16)) / 2);
    return variance / (variance + square(surrogate_noise(model)));
}

Posterior posterior_of(const Surrogate *model, const Bars *f) {
    Posterior posterior = {.mean = surrogate_to_user(model, bars_mean(f))};
    central_range(model, f, &posterior.low, &posterior.high);
    posterior.spread = (posterior.high / 2 - posterior.low / 2) / Z_95;
    return posterior;
}

void posterior_limit(Posterior *posterior, const Outcome *outcome) {
    posterior->mean = outcome_clamp(outcome, posterior->mean);
    posterior->low = outcome_clamp(outcome, posterior->low);
    posterior->high = outcome_clamp(outcome, posterior->high);
    posterior->spread = (posterior->high / 2 - posterior->low / 2) / Z_95;
}

/* Folds the bars beyond a limit into the last one that reaches it, which they then share evenly, so
 * that each keeps a width. `side` is 1 for the upper limit and -1 for the lower. */
static void fold_bars(Detail *detail, double limit, int side) {
    double *end = side > 0 ? &detail->borders[VALUE_BARS] : detail->borders, total = 0;
    double *mass = side > 0 ? &detail->mass[VALUE_BARS - 1] : detail->mass;
    int count = 0;
    for (; count < VALUE_BARS && side * (end[-side * count] - limit) >= 0; count++)
        total += mass[-side * count];
    double inner = end[-side * count];
    if (side * (inner - limit) >= 0)
        inner = end[-side * count] = limit;
    for (int i = 0; i < count; i++) {
        end[-side * i] = limit + (inner - limit) * i / count;
        mass[-side * i] = total / count;
    }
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

void measurement_limit(Detail *detail, const Outcome *outcome) {
    if (!outcome->has_limits)
        return;
    fold_bars(detail, outcome->most, 1);
    fold_bars(detail, outcome->least, -1);
    detail->measured_low = outcome_clamp(outcome, detail->measured_low);
    detail->measured_high = outcome_clamp(outcome, detail->measured_high);
}
