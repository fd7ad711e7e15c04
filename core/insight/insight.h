/* Answers to what users ask of a model, as numbers in the user's units. Each function needs the
 * outcome's model (see model_unready()). */
#pragma once

#include "core/model/model.h"

/* Should I stop? */
typedef enum {
    HEADROOM_UNMODELLED,   /* with epochs, the network gives no bound */
    HEADROOM_COMPUTED,     /* the outcome is known everywhere */
    HEADROOM_NO_BEST,      /* no result is eligible */
    HEADROOM_TO_TARGET,    /* `gain` is the best result's distance from the target, or its range */
    HEADROOM_AT_LIMIT,     /* the best result is all that the outcome can be, and `gain` is 0 */
    HEADROOM_ALL_TRIED,    /* no point is left, and `gain` is 0 */
    HEADROOM_TOO_EARLY,    /* fewer than HEADROOM_RESULTS results lie in today's space */
    HEADROOM_BARELY_TRIED, /* see `gap` */
    HEADROOM_TOO_WIDE,     /* the bound would say nothing */
    HEADROOM_BOUNDED,
} HeadroomKind;

/* A part of the space: where a parameter has one level, or lies in one stretch of its range. */
typedef struct {
    int param;
    double low, high;
    int tried; /* distinct settings there that have been run */
} SpacePart;

typedef struct {
    HeadroomKind kind;
    int results, inside; /* all that are not excluded, and those in today's space */
    int since_best;      /* results in a like context since the best one; -1 if there is no best */
    /* The estimate of the best result, the bound on the optimum, and the distance between them.
     * NAN where there is no figure. */
    double leader, ceiling, gain;
    SpacePart gap; /* the part that has been tried least */
} Headroom;

/* `predicted` is model_best()'s, or NULL if the caller does not have it. */
Headroom insight_headroom(const Model *model, int outcome, const Prediction *predicted);
/* The bound itself, however wide, and the estimate of the best result that it counts from. The
 * outcome must have a surrogate, and be maximised or minimised. */
double insight_ceiling(const Model *model, int outcome, const Prediction *predicted,
                       double *leader);

/* Which parameters matter, and how? */
typedef struct {
    int param; /* a context too, which the others' effects hold at its value at hand */
    int count;
    double share;   /* of the variation in the predictions, interactions included; they sum to 1 */
    double *values; /* [count]: numbers in ascending order, or levels */
    double *means;  /* [count]: the prediction there, averaged over the other parameters */
    double *low, *high; /* NULL, or [count]: the central 90% of each mean; see effect_range.h */
    bool *unknown; /* [count]: a level with no result and no descriptors, which is never the peak */
    int peak;      /* the index of the best mean */
    bool coupled;  /* it cannot move alone, as a part of a mixture cannot, so others gave way */
} Effect;

typedef struct {
    Effect *items; /* the largest share first; a parameter with one value has none */
    int count;
} Importance;

Importance insight_importance(const Model *model, int outcome);
void importance_free(Importance *importance);
/* The mean at a value: a level's own, or between a number's neighbours. NAN beyond its values. */
double effect_at(const Effect *effect, const Param *param, double value);
/* The same, but a number beyond them gets the nearest one's. */
double effect_near(const Effect *effect, const Param *param, double value);

/* Can I trust the model? */
typedef struct {
    HeldOut *points; /* the caller frees it */
    int count;
    int epoch;    /* at which runs are compared, or 0 */
    int covered;  /* results within their central 90% */
    double error; /* root mean square */
    /* The share of the results' variance, negative if worse than their mean. With epochs, the
     * squared correlation. */
    double explained;
} Trust;

/* Empty for a computed outcome. */
Trust insight_trust(const Model *model, int outcome);

/* Is the best pressed against a bound? Fills pressed[space.count] with -1 or 1 for each number that
 * `best`, the best predicted point, has at its lower or upper bound, where the prediction is still
 * improving and nothing else stops it from going further; and otherwise with 0. */
void insight_pressed(const Model *model, int outcome, const double *best, int *pressed);
