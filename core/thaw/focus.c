#include "core/thaw/focus.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

/* The share of decisions that leave an objective free, to push the curve's end of the front. */
static const double FREE_SHARE = 0.2;

Study *focus_new(const Study *study, const double *fixed) {
    Study *focus = duplicate(study, 1, sizeof *study);
    Space *space = &focus->setup.space;
    space->params = duplicate(space->params, space->count, sizeof *space->params);
    for (int i = 0; fixed && i < space->count; i++)
        if (space->params[i].context && !isnan(fixed[i]))
            study_set_context(focus, i, fixed[i]);
    return focus;
}

void focus_free(Study *focus) {
    if (focus)
        free(focus->setup.space.params);
    free(focus);
}

static void require_merit(Outcome *outcome, double merit) {
    if (outcome->goal == GOAL_MAXIMIZE) {
        outcome->low = fmax(outcome->low, merit);
    } else if (outcome->goal == GOAL_MINIMIZE) {
        outcome->high = fmin(outcome->high, -merit);
    } else {
        double end = outcome->has_range ? outcome->target_end : outcome->target;
        outcome->low = fmax(outcome->low, outcome->target + merit);
        outcome->high = fmin(outcome->high, end - merit);
    }
}

/* The merit at `share` of the way from the best curve's to the best of all; NAN if no run is
 * eligible. Quantiles alone would keep to where runs already crowd, and even steps alone would pass
 * over the small end of a range of decades. */
static double merit_along_front(const Study *study, int outcome, double share) {
    const Setup *setup = &study->setup;
    const Trial *best = study_best(study, 0);
    if (!best)
        return NAN;
    const Outcome *spec = &setup->outcomes[outcome];
    double least = outcome_merit(spec, trial_result(setup, best, outcome, NULL));
    double *merits = allocate(study->count, sizeof *merits);
    bool *eligible = allocate(study->count, sizeof *eligible);
    study_eligible(study, eligible);
    int count = 0;
    for (int i = 0; i < study->count; i++) {
        merits[count] = outcome_merit(spec, trial_result(setup, &study->trials[i], outcome, NULL));
        count += eligible[i] && merits[count] >= least;
    }
    sort_ascending(merits, count);
    double top = merits[count - 1], even = least + share * (top - least);
    double merit = fmin(even + (quantile_of(merits, count, share) - even) * 0.7, top);
    free(merits);
    free(eligible);
    return merit;
}

void focus_trade_off(Study *focus) {
    /* Irrational steps, whose multiples spread evenly over a line or a square. */
    static const double STEPS[MAX_OBJECTIVES] = {0, 0.6180339887, 0.4142135624};
    for (int k = 1; k < MAX_OBJECTIVES && k < setup_objectives(&focus->setup); k++) {
        double share = (fmod(STEPS[k] * focus->stint_count, 1) - FREE_SHARE) / (1 - FREE_SHARE);
        double merit = share < 0 ? NAN : merit_along_front(focus, k, share);
        if (!isnan(merit))
            require_merit(&focus->setup.outcomes[k], merit);
    }
}

bool at_context(const Space *space, const double *point) {
    for (int i = 0; i < space->count; i++)
        if (space->params[i].context && fabs(point[i] - space->params[i].now) > 0)
            return false;
    return true;
}
