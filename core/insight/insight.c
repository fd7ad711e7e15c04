/* The held-out check, and the bounds that hold the best back. */
#include "core/insight/insight.h"

#include "core/domain/results.h"
#include "core/insight/probe.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double squared_correlation(const Trust *trust) {
    double *measured = allocate(2 * trust->count, sizeof *measured),
           *predicted = measured + trust->count;
    for (int i = 0; i < trust->count; i++) {
        measured[i] = trust->points[i].measured;
        predicted[i] = trust->points[i].predicted;
    }
    double correlation = correlation_of(measured, predicted, trust->count);
    free(measured);
    return square(fmax(correlation, 0));
}

Trust insight_trust(const Model *model, int outcome) {
    Trust trust = {0};
    trust.points = model_held_out(model, outcome, &trust.count, &trust.epoch);
    /* Roots of sums of squares, over the count so that none overflows. */
    double count = trust.count, mean = 0, misses = 0, variation = 0;
    for (int i = 0; i < trust.count; i++)
        mean += trust.points[i].measured / count;
    for (const HeldOut *point = trust.points; point < trust.points + trust.count; point++) {
        trust.covered += point->low <= point->measured && point->measured <= point->high;
        misses = hypot(misses, point->predicted / count - point->measured / count);
        variation = hypot(variation, mean / count - point->measured / count);
    }
    trust.error = misses * sqrt(count);
    trust.explained = variation > 0 ? fmax(1 - square(misses / variation), -1e300) : 0;
    /* An early epoch is often forecast too high or too low for all runs alike, which does no harm
     * to what is said of the parameters. */
    if (trust.epoch && variation > 0)
        trust.explained = squared_correlation(&trust);
    return trust;
}

/* A parameter is at a bound within this share of its axis, and the slope is taken over the next. */
static const double AT_BOUND = 0.02, STRETCH = 0.1;
/* What that stretch must gain, as a share of usual_difference(). */
static const double LEAST_GAIN = 0.02;

/* The distance between the quartiles of the results, or of the predictions if that is less, as it
 * is where runs of different lengths make the results differ. */
static double usual_difference(const Model *model, int outcome) {
    enum { SAMPLE = 32 };
    int count;
    double means[SAMPLE], *sample = probe_sample(&model_study(model)->setup, SAMPLE, &count);
    model_means(model, outcome, sample, count, means);
    free(sample);
    sort_ascending(means, count);
    double predicted =
        count ? quantile_of(means, count, 0.75) - quantile_of(means, count, 0.25) : 0;
    return fmin(result_spread(model_study(model), outcome, 0.25, 0.75),
                predicted > 0 ? predicted : INFINITY);
}

/* -1 or 1 if the value is at the lower or upper bound. Less than none of something is no advice,
 * so a lower bound of 0 does not count. */
static int bound_side(const Param *param, double value) {
    if (param->context || param->kind == PARAM_CATEGORY || param->low == param->high ||
        isnan(value))
        return 0;
    double unit = param_to_unit(param, value);
    if (value >= param_snap(param, param->high) || unit >= 1 - AT_BOUND)
        return 1;
    return unit <= AT_BOUND && param->low != 0 ? -1 : 0;
}

/* A STRETCH of the axis away from `value`, or a whole number of steps, and at least one. */
static double stretch_from(const Param *param, double value, int direction) {
    double moved = param_from_unit(param, param_to_unit(param, value) + direction * STRETCH);
    double steps = param->step ? fmax(1, round(fabs(moved - value) / param->step)) : 0;
    return steps ? value + direction * steps * param->step : moved;
}

/* With the objective's means at the best and further in. A target or a limit that is met needs no
 * more. */
static bool still_improves(const Outcome *goal, const double *means, double least) {
    double gain = outcome_merit(goal, means[0]) - outcome_merit(goal, means[1]);
    bool same_side = (means[0] < goal->target) == (means[1] < goal->target);
    bool at_limit =
        outcome_merit(goal, outcome_utmost(goal)) - outcome_merit(goal, means[0]) <= least;
    return gain > least && !at_limit && (goal->goal != GOAL_TARGET || same_side);
}

void insight_pressed(const Model *model, int outcome, const double *best, int *pressed) {
    const Study *study = model_study(model);
    const Space *space = &study->setup.space;
    Constraints *constraints = constraints_new(&study->setup, &(Error){0});
    double least = LEAST_GAIN * usual_difference(model, outcome);
    double pair[2 * MAX_PARAMS], *inner = pair + space->count, outer[MAX_PARAMS], means[2];
    memcpy(pair, best, space->count * sizeof *best);
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        int side = bound_side(param, best[i]);
        pressed[i] = 0;
        memcpy(inner, best, space->count * sizeof *best);
        memcpy(outer, best, space->count * sizeof *best);
        if (!side ||
            !probe_move(space, constraints, outer, i, stretch_from(param, best[i], side), true) ||
            !probe_move(space, constraints, inner, i, stretch_from(param, best[i], -side), true))
            continue;
        model_means(model, outcome, pair, 2, means);
        /* A parameter that does not matter may sit anywhere, bounds included. */
        pressed[i] = still_improves(&study->setup.outcomes[outcome], means, least) ? side : 0;
    }
    constraints_free(constraints);
}
