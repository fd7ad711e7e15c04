/* Answers to what users ask of a model, as data and as sentences, for the command line, the report
 * and the screen alike. Everything is in the user's units. Each function that takes an outcome
 * needs its model (see snapshot_unready()). The caller frees every sentence. */
#pragma once

#include "core/surrogate/snapshot.h"

/* With enough digits to tell apart values that differ by `scale`, however far from zero. */
Numeral insight_number(double value, double scale);

/* Should I stop? */
typedef struct {
    int results;    /* that the model has */
    int since_best; /* results since the best one; -1 if none keeps the outcomes' bounds */
    /* NAN before HEADROOM_RESULTS results. `gain` is never negative; it is infinite, and `ceiling`
     * NAN, where the bound is too wide to say anything. */
    double leader, ceiling, gain;
} Headroom;

Headroom insight_headroom(const Snapshot *snapshot, int outcome);
char *headroom_sentence(const Headroom *headroom, const Outcome *outcome);

/* Which parameters matter, and how? */
typedef struct {
    int param;
    double share; /* of the variation in the predictions, interactions included; they sum to 1 */
    int count;
    double *values; /* [count]: numbers in ascending order, or levels */
    double *means;  /* [count]: the prediction there, averaged over the other parameters */
    int best;       /* the index of the best mean */
} Effect;

typedef struct {
    Effect *items; /* the largest share first; a parameter with one value has none */
    int count;
} Effects;

Effects insight_effects(const Snapshot *snapshot, int outcome);
void insight_effects_free(Effects *effects);
/* "best near 61; the average runs from 40 to 78" */
char *effect_sentence(const Effect *effect, const Space *space);

/* Can I trust the model? */
typedef struct {
    HeldOut *points; /* the caller frees it */
    int count;
    int covered;      /* results within their central 90% */
    double error;     /* root mean square */
    double explained; /* the share of the results' variance; negative if worse than their mean */
} Trust;

Trust insight_trust(const Snapshot *snapshot, int outcome);
char *trust_sentence(const Trust *trust, const Outcome *outcome);

/* What would happen at these settings, and so why this point? */
char *prediction_sentence(const Detail *detail, const Outcome *outcome);

/* Why a trial's entry deserves a second look, as a typing error would; or NULL. Needs no model. */
const char *trial_doubt(const Study *study, const Trial *trial);

/* Is the best pressed against a bound? */
typedef struct {
    int param;
    bool high; /* the upper bound, or else the lower */
} Pressed;

/* The numbers that `best`, the best predicted point, has at a bound towards which the prediction
 * is still improving. Fills pressed[space.count] and returns how many there are. */
int insight_pressed(const Snapshot *snapshot, int outcome, const double *best, Pressed *pressed);
char *pressed_sentence(const Pressed *pressed, const Space *space);
