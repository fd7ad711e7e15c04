/* What a Scorer holds, and the part of its making that finds the results to improve on. */
#pragma once

#include "core/search/frontier.h"
#include "core/search/scoring.h"

/* A trial that is less likely than this to keep the bounds is nothing to beat. */
static const double LEAST_CHANCE_KEPT = 0.25;
/* How much a bold scoring widens the kernels' spread. */
static const double BOLDNESS = 1.5;

struct Scorer {
    const Snapshot *snapshot;
    const Setup *setup;
    Scoring scoring;
    const Surrogate *models[MAX_OUTCOMES]; /* of the outcomes that have a say */
    Surrogate *conditioned[MAX_OUTCOMES];  /* those of the models that it owns */
    Surrogate *refitted[MAX_OUTCOMES];     /* likewise: a bound's local model, or an exact one */
    int objectives[MAX_OBJECTIVES], objective_count; /* the outcomes that are pursued */
    int lead;           /* the outcome whose model knows the most results, or -1 if none has one */
    Computed *formulas; /* NULL unless it pursues a computed outcome */
    double units[MAX_OUTCOMES]; /* about a standard deviation of such a one */
    double usual[MAX_OUTCOMES]; /* and its mean merit over the domain */
    PointSet avoided;           /* the points to keep PENDING_GAP from */
    double *avoided_x;          /* [avoided.count][width], encoded */
    double *spans;              /* [width]: how much of an axis each column is */
    int trials;                 /* done or under way, by which a hunch fades */
    double best_favour; /* the best result's hunch_weight(): to miss by as much costs nothing */
    Merits ceilings;    /* see merit_ceiling() */
    bool met;
    Frontier frontier; /* empty while no result keeps the outcomes' bounds */
    PointSet anchors;
};

static inline const Surrogate *lead_model(const Scorer *scorer) {
    return scorer->lead < 0 ? NULL : scorer->models[scorer->lead];
}

/* There is nothing to learn about an optimum that is known to be at a limit. */
static inline bool seeks_information(const Scorer *scorer) {
    return scorer->scoring.acquisition != ACQUISITION_EI && !scorer->met;
}

/* What a result of objective j sets to beat, from its standard value or its computed_merit(). */
double merit_to_beat(const Scorer *scorer, int j, double value);
/* The settings of the trials whose value of this outcome is still to come. The caller frees them.
 */
PointSet pending_for(const Scorer *scorer, int k);
/* In its unit, from one point's computed outcomes. -INFINITY where the formula has no value. */
double computed_merit(const Scorer *scorer, int k, const double *values);
/* Once the models are chosen, fills in the units, the frontier, the anchors, `met` and
 * `best_favour`. It may add to the points that are avoided. */
void find_incumbents(Scorer *scorer);
