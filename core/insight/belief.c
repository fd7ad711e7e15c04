#include "core/insight/belief.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

/* The predictions that must hold are chances of events: that the headroom falls in each of some
 * equally likely bins, and that a measurement at each of some probes falls between two quantiles.
 */
enum { HEADROOM_BINS = 16, PROBES = 64, PROBE_BINS = 6, ROUNDS = 100 };
enum { EVENTS = HEADROOM_BINS + PROBES * PROBE_BINS };
/* Finer towards the top, where the optimum shows. */
static const double PROBE_SHARES[PROBE_BINS + 1] = {0, 0.15, 0.5, 0.85, 0.96, 0.99, 1};
/* How much the probes together count, and the proposals' own odds, against the headroom's 1. */
static const double PROBES_SAY = 10, ODDS_SAY = 0.2;
static const double LEAST_CHANCE = 1e-6;

struct OptimumBelief {
    Surrogate *untold;
    int count;
    double *weights;           /* [count] */
    double (*chances)[EVENTS]; /* [count]: given each place */
};

/* The lower border of each event, and the chance of it when nothing is told, times its say. */
typedef struct {
    const double *probes;
    int probe_count;
    double borders[EVENTS], targets[EVENTS];
} Events;

static void define_events(const Surrogate *untold, Events *events) {
    PfnOutput outputs[PROBES];
    surrogate_predict(untold, events->probes, events->probe_count, outputs);
    int event = 0;
    for (; event < HEADROOM_BINS; event++) {
        events->borders[event] = surrogate_headroom(untold, (double)event / HEADROOM_BINS);
        events->targets[event] = 1.0 / HEADROOM_BINS;
    }
    for (int probe = 0; probe < events->probe_count; probe++)
        for (int bin = 0; bin < PROBE_BINS; bin++, event++) {
            events->borders[event] = bars_quantile(&outputs[probe].y, PROBE_SHARES[bin]);
            events->targets[event] =
                PROBES_SAY / events->probe_count * (PROBE_SHARES[bin + 1] - PROBE_SHARES[bin]);
        }
}

static double headroom_above(const Surrogate *model, double headroom) {
    double low = 0, high = 1;
    while (high - low > 1e-5) {
        double middle = (low + high) / 2;
        *(surrogate_headroom(model, middle) < headroom ? &low : &high) = middle;
    }
    return 1 - (low + high) / 2;
}

/* Turns the chance of passing each bin's lower border into that of falling in the bin. */
static void share_out(double *chances, int bins) {
    chances[0] = 1;
    for (int bin = 0; bin < bins; bin++)
        chances[bin] = fmax(chances[bin] - (bin + 1 < bins ? chances[bin + 1] : 0), LEAST_CHANCE);
}

static void find_chances(const Surrogate *told, const Events *events, double *chances) {
    PfnOutput outputs[PROBES];
    surrogate_predict(told, events->probes, events->probe_count, outputs);
    for (int bin = 1; bin < HEADROOM_BINS; bin++)
        chances[bin] = headroom_above(told, events->borders[bin]);
    share_out(chances, HEADROOM_BINS);
    for (int probe = 0; probe < events->probe_count; probe++) {
        int first = HEADROOM_BINS + probe * PROBE_BINS;
        for (int event = first + 1; event < first + PROBE_BINS; event++)
            chances[event] = bars_above(&outputs[probe].y, events->borders[event]);
        share_out(chances + first, PROBE_BINS);
    }
}

/* Expectation maximisation of the mixture's likelihood. */
static void fit_weights(OptimumBelief *belief, const Events *events, const double *odds) {
    int used = HEADROOM_BINS + events->probe_count * PROBE_BINS;
    double total = belief->count * mean_of(odds, belief->count), *weights = belief->weights;
    for (int i = 0; i < belief->count; i++)
        weights[i] = odds[i] / total;
    for (int round = 0; round < ROUNDS; round++) {
        double mixed[EVENTS] = {0}, shortfalls[EVENTS];
        for (int i = 0; i < belief->count; i++)
            for (int event = 0; event < used; event++)
                mixed[event] += weights[i] * belief->chances[i][event];
        for (int event = 0; event < used; event++)
            shortfalls[event] = events->targets[event] / mixed[event];
        for (int i = 0; i < belief->count; i++) {
            double credit = 0;
            for (int event = 0; event < used; event++)
                credit += belief->chances[i][event] * shortfalls[event];
            weights[i] =
                (weights[i] * credit + ODDS_SAY * odds[i] / total) / (1 + PROBES_SAY + ODDS_SAY);
        }
    }
}

OptimumBelief *belief_new(const Surrogate *model, const double *places, const double *odds,
                          int count, const atomic_bool *cancel) {
    size_t width = surrogate_observations(model)->width;
    OptimumBelief *belief = allocate(1, sizeof *belief);
    *belief = (OptimumBelief){.untold = surrogate_condition_on_optimum(model, NULL, NAN),
                              .count = count,
                              .weights = allocate(count, sizeof *belief->weights),
                              .chances = allocate(count, sizeof *belief->chances)};
    /* A measurement depends most on x* where x* may be. */
    Events events = {.probes = places, .probe_count = min_int(count, PROBES)};
    define_events(belief->untold, &events);
    for (int i = 0; i < count; i++) {
        if (cancel && *cancel) {
            belief_free(belief);
            return NULL;
        }
        Surrogate *told = surrogate_condition_on_optimum(model, places + i * width, NAN);
        find_chances(told, &events, belief->chances[i]);
        surrogate_free(told);
    }
    fit_weights(belief, &events, odds);
    return belief;
}

void belief_free(OptimumBelief *belief) {
    if (!belief)
        return;
    surrogate_free(belief->untold);
    free(belief->weights);
    free(belief->chances);
    free(belief);
}

double belief_headroom(const OptimumBelief *belief, double share) {
    return surrogate_headroom(belief->untold, share);
}

int belief_place(const OptimumBelief *belief, double share, double chance) {
    int bin = min_int((int)(share * HEADROOM_BINS), HEADROOM_BINS - 1), place = 0;
    double left = 0;
    for (int i = 0; i < belief->count; i++)
        left += chance * belief->weights[i] * belief->chances[i][bin];
    while (place < belief->count - 1 &&
           (left -= belief->weights[place] * belief->chances[place][bin]) > 0)
        place++;
    return place;
}
