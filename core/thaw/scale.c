#include "core/thaw/scale.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

/* Where the knee goes, and the best value unless a natural limit is near. The network takes the
 * room above the best for what can still be gained, and curves that have just begun gain a lot. */
static const double KNEE_PLACE = 0.15, BEST_PLACE = 0.4;

/* The network could not tell a loss of 1e-4 from 1e-6, so the best is kept this share of the way
 * from the limit to the knee. */
static const double LEAST_GAP = 0.02;

/* Bounded so that differences stay finite. */
static double merit_of(const MetricScale *scale, double value) {
    return clamp(scale->sign * value, -1e300, 1e300);
}

/* Losses stop at 0, and accuracies at 1 or 100. Should a value pass one, the next takes over.
 * Values that are all 0 are taken for a reward that has yet to rise, and not a perfect loss. */
static double natural_limit(double best, double worst) {
    return best <= 0 && worst < 0 ? 0 : best <= 1 ? 1 : best <= 100 ? 100 : INFINITY;
}

/* The median of the runs' sorted first values, raised if most runs blew up at once. The knee must
 * lie below the best, so failing that it is the worst value, or else half of the best. */
static double find_knee(const double *firsts, int count, double best, double worst) {
    double knee = quantile_of(firsts, count, 0.5), top = firsts[count - 1];
    double size = fmax(fabs(top), best - top);
    if (knee == best)
        knee = worst;
    if (size > 0)
        knee = fmax(knee, top - 10 * size);
    return knee < best ? knee : best - (best ? fabs(best) / 2 : 1);
}

static double gap_share(const MetricScale *scale, double merit) {
    return fmax(scale->limit - merit, 0) / (scale->limit - scale->knee);
}

bool scale_fit(const Study *study, MetricScale *scale) {
    *scale = (MetricScale){.sign = study->setup.outcomes[0].goal == GOAL_MINIMIZE ? -1 : 1};
    double *firsts = allocate(study->count, sizeof *firsts), best = -INFINITY, worst = INFINITY;
    int count = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        if (trial->excluded || !trial->curve_count)
            continue;
        firsts[count++] = merit_of(scale, trial->curve[0].value);
        for (int i = 0; i < trial->curve_count; i++) {
            best = fmax(best, merit_of(scale, trial->curve[i].value));
            worst = fmin(worst, merit_of(scale, trial->curve[i].value));
        }
    }
    if (count) {
        sort_ascending(firsts, count);
        scale->knee = find_knee(firsts, count, best, worst);
        const Outcome *outcome = &study->setup.outcomes[0];
        double stated = scale->sign * outcome_clamp(outcome, scale->sign * INFINITY);
        scale->limit = isfinite(stated) && stated >= best ? stated : natural_limit(best, worst);
        scale->floor = fmin(scale->sign * outcome_clamp(outcome, -scale->sign * INFINITY), worst);
        scale->unit = fmin((best - scale->knee) / (BEST_PLACE - KNEE_PLACE),
                           (scale->limit - scale->knee) / (1 - KNEE_PLACE));
        double gap = gap_share(scale, best);
        scale->power = gap > 0 && gap < LEAST_GAP ? log(LEAST_GAP) / log(gap) : 1;
        scale->lowest = fmin(KNEE_PLACE / 4, scale_to_unit(scale, scale->sign * worst));
        scale->lowest = fmax(scale->lowest, scale_to_unit(scale, scale->sign * scale->floor));
    }
    free(firsts);
    return count > 0;
}

double scale_to_unit(const MetricScale *scale, double value) {
    double rise = fmax((merit_of(scale, value) - scale->knee) / scale->unit, -1e200);
    if (rise > 0 && scale->power < 1)
        return 1 - (1 - KNEE_PLACE) * pow(gap_share(scale, merit_of(scale, value)), scale->power);
    return rise >= 0 ? fmin(KNEE_PLACE + rise, 1) : KNEE_PLACE / (1 - rise / KNEE_PLACE);
}

double scale_from_unit(const MetricScale *scale, double place) {
    place = clamp(place, scale->lowest, 1);
    if (place > KNEE_PLACE && scale->power < 1) {
        double gap = pow((1 - place) / (1 - KNEE_PLACE), 1 / scale->power);
        return scale->sign * (scale->limit - gap * (scale->limit - scale->knee));
    }
    double rise = place >= KNEE_PLACE ? place - KNEE_PLACE : KNEE_PLACE * (1 - KNEE_PLACE / place);
    return scale->sign * clamp(scale->knee + rise * scale->unit, scale->floor, scale->limit);
}

bool scale_is_blown_up(const MetricScale *scale, double value) {
    return scale_to_unit(scale, value) < KNEE_PLACE / 16;
}
