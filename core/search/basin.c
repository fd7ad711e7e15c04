#include "core/search/basin.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* A peak's unrest is how far its best few results lie apart in value. These are shares of the gap
 * between the best peak and a rival. Below the first the best has converged, and below the second
 * it is not worth even one turn in four. Below the third the rival will not catch up. */
static const double CONVERGED = 0.05, POLISHED = 1e-6, HOPELESS = 0.2;
static const double LEAST_DIP = 0.05; /* in standard deviations of the values, beyond the noise */
static const double CROWDED = 0.1;    /* in length scales */
enum { MOST_RESULTS = 1000 };         /* as a second model is fitted */

typedef struct {
    double shortfall; /* from the best, halved */
    int uphill;       /* the nearest better result with the same levels, or itself */
    double distance;  /* to that, in length scales */
    int peak;         /* where such steps end, as none crosses a valley */
} Footing;

typedef struct {
    const Space *space;
    const Surrogate *model;
    Observations results; /* best first */
    Footing *footings;
    int few; /* the settings that it takes to pin a peak down */
} Landscape;

static void rank_results(Landscape *land, const Observations *all, double sign) {
    assert(all->count > 0);
    int *order = allocate(all->count, sizeof *order);
    double *merits = allocate(all->count, sizeof *merits);
    for (int i = 0; i < all->count; i++)
        merits[i] = sign * all->values[i] / 2;
    order_descending(merits, all->count, order);
    land->results.width = all->width;
    land->footings = allocate(all->count, sizeof *land->footings);
    for (int rank = 0; rank < all->count; rank++) {
        int i = order[rank];
        observations_add(&land->results, observed_point(all, i), all->values[i], all->ids[i]);
        land->footings[rank] = (Footing){
            .shortfall = merits[order[0]] - merits[i], .uphill = rank, .distance = INFINITY};
    }
    free(merits);
    free(order);
}

static double squared_distance(const Space *space, const double *a, const double *b) {
    double sum = 0;
    for (int p = 0; p < space->count; p++) {
        double gap = isnan(a[p]) ? 0 : a[p] - b[p];
        if (isnan(a[p]) != isnan(b[p]) || (gap && space->params[p].kind == PARAM_CATEGORY))
            return INFINITY;
        sum += square(gap);
    }
    return sum;
}

static void find_ways_up(Landscape *land) {
    const Space *space = land->space;
    size_t width = space->count, count = land->results.count;
    double *scaled = duplicate(land->results.points, count, width * sizeof *scaled);
    for (int p = 0; p < space->count; p++) {
        const Param *param = &space->params[p];
        double length = surrogate_length(land->model, p);
        for (size_t at = p; param->kind != PARAM_CATEGORY && at < count * width; at += width)
            if (!isnan(scaled[at]))
                scaled[at] = length ? param_to_unit(param, scaled[at]) / length : 0;
    }
    for (size_t i = 1; i < count; i++) {
        Footing *own = &land->footings[i];
        for (size_t j = 0; j < i; j++) {
            double distance = sqrt(squared_distance(space, scaled + i * width, scaled + j * width));
            own->uphill = distance < own->distance ? (int)j : own->uphill;
            own->distance = fmin(own->distance, distance);
        }
    }
    free(scaled);
}

/* A result is a peak unless the model is fairly sure that its way up does not dip halfway. */
static void find_peaks(Landscape *land) {
    int width = land->space->count, count = land->results.count;
    double *halfway = duplicate(land->results.points, count, width * sizeof *halfway);
    for (int i = 0; i < count; i++)
        for (int p = 0; p < width; p++) {
            const Param *param = &land->space->params[p];
            double *own = halfway + (size_t)i * width + p;
            double other = observed_point(&land->results, land->footings[i].uphill)[p];
            if (fabs(*own - other) > 0)
                *own = param_from_unit(
                    param, (param_to_unit(param, *own) + param_to_unit(param, other)) / 2);
        }
    double *fitted = allocate(count, 3 * sizeof *fitted), *means = fitted + count,
           *spreads = means + count;
    surrogate_moments(land->model, land->results.points, count, fitted, NULL);
    surrogate_moments(land->model, halfway, count, means, spreads);
    for (int i = 0; i < count; i++) {
        Footing *own = &land->footings[i];
        double dip = fmin(fitted[i], fitted[own->uphill]) - (means[i] - spreads[i]);
        bool parted = own->distance && dip > LEAST_DIP + surrogate_noise(land->model);
        own->peak = parted || own->uphill == i ? i : land->footings[own->uphill].peak;
    }
    free(fitted);
    free(halfway);
}

/* INFINITY while it has too few settings, of which a replicate is none. */
static double unrest_of(const Landscape *land, int peak) {
    const Footing *footings = land->footings;
    for (int i = peak, settings = 0; i < land->results.count; i++)
        if (footings[i].peak == peak && footings[i].distance && ++settings == land->few)
            return footings[i].shortfall - footings[peak].shortfall;
    return INFINITY;
}

/* A gap that is small beside the values' range may be a stretch of one long valley, down which
 * progress is slow but real. So it asks for far less unrest. */
static bool has_converged(const Landscape *land, double unrest, double gap, double share) {
    return unrest < share * gap * square(gap / land->footings[land->results.count - 1].shortfall);
}

static bool may_lead(const Landscape *land, const Turn *turn, int index) {
    return snapshot_eligible(turn->snapshot, land->results.ids[index]) &&
           domain_permits(turn->search->domain, observed_point(&land->results, index));
}

/* The best peak that may yet catch up, if all better ones have converged; or else 0. */
static int find_rival(const Landscape *land, const Turn *turn, double share) {
    double unrest = unrest_of(land, 0);
    for (int i = 1; i < land->results.count - land->few && isfinite(unrest); i++) {
        double gap = land->footings[i].shortfall;
        if (land->footings[i].peak != i || unrest_of(land, i) < HOPELESS * gap ||
            !may_lead(land, turn, i))
            continue;
        if (has_converged(land, unrest, gap, share))
            return i;
        unrest = fmax(unrest, unrest_of(land, i));
    }
    return 0;
}

/* Down to the median of the results below the rival. A crowd would make that look like a plain
 * that is known exactly, so one result stands for it. */
static Study *level_peaks(const Landscape *land, const Study *study, int rival) {
    Study *copy = study_copy(study);
    /* The crowd showed that there is hardly any noise, which JES would otherwise test again. */
    Outcome *outcome = &copy->setup.outcomes[0];
    outcome->noise = outcome->has_noise ? outcome->noise : 0;
    outcome->has_noise = true;
    int level = (rival + land->results.count - 1) / 2;
    for (int i = 0; i < level; i++)
        if (land->footings[i].peak < rival) {
            Trial *trial = study_find(copy, land->results.ids[i]);
            trial->values[0] = land->results.values[level];
            trial->excluded = land->footings[i].distance < CROWDED;
        }
    return copy;
}

Study *without_spent_basins(const Turn *turn) {
    const Study *study = snapshot_study(turn->snapshot);
    const Observations *results = snapshot_results(turn->snapshot, 0);
    Landscape land = {.space = &study->setup.space,
                      .model = snapshot_surrogate(turn->snapshot, 0),
                      .few = study->setup.space.count + 2};
    if (results->count <= 2 * land.few || results->count > MOST_RESULTS)
        return NULL;
    rank_results(&land, results, outcome_sign(&study->setup.outcomes[0]));
    double share = turn->tried->turn % 4 == 3 ? POLISHED : CONVERGED;
    int rival = 0;
    /* No gap is wider than this, so most turns need look no further. */
    double widest = land.footings[results->count - land.few].shortfall;
    if (has_converged(&land, land.footings[land.few - 1].shortfall, widest, share) &&
        may_lead(&land, turn, 0)) {
        find_ways_up(&land);
        find_peaks(&land);
        rival = find_rival(&land, turn, share);
    }
    Study *levelled = rival ? level_peaks(&land, study, rival) : NULL;
    observations_free(&land.results);
    free(land.footings);
    return levelled;
}
