/* What a surrogate's predictions mean for an outcome: its goal, its bounds and its units. */
#pragma once

#include "core/study/setup.h"
#include "core/surrogate/surrogate.h"

/* The distribution of one value, on a surrogate's standard scale: bars, or else a normal one. */
typedef struct {
    const Bars *bars;
    double mean, spread;
} Marginal;

/* Merit is the value on the standard scale, or for a target minus its distance from that. */
double standard_merit(const Surrogate *model, const Outcome *outcome, double standard);
/* The merit that nothing can pass: that of a limit or a target range. Otherwise infinite. */
double merit_ceiling(const Surrogate *model, const Outcome *outcome);
/* E[max(merit - threshold, 0)], where merit stops at its ceiling. */
double merit_excess(const Surrogate *model, const Outcome *outcome, Marginal marginal,
                    double threshold);
/* The merit that is expected, for choosing a point to recommend. */
double merit_expected(const Surrogate *model, const Outcome *outcome, Marginal marginal);
/* The chance of a value between `low` and `high`, which are in the user's units. */
double chance_between(const Surrogate *model, Marginal marginal, double low, double high);
/* The same, where what the model puts beyond one of the outcome's limits counts as lying at it. */
double chance_within(const Surrogate *model, const Outcome *outcome, Marginal marginal, double low,
                     double high);

/* The distance in the user's units between two values on the standard scale. Always finite. */
double standard_distance(const Surrogate *model, double from, double to);

/* The rest is in the user's units. */
typedef struct {
    double mean;      /* of the noise-free value */
    double low, high; /* its central 90% */
    double spread;    /* the standard deviation of a normal distribution as wide */
    /* The chance of a new best: that a trial there works, keeps the outcomes' bounds, and measures
     * better than the best eligible result, if there is one. */
    double better;
    double success; /* the chance that it works and keeps the outcomes' bounds */
    /* Where acquisition_scores(). Gains are in nats and may be slightly negative. EI is in the
     * outcome's units, and is weighted by the chance of working and keeping the bounds. */
    double score[ACQUISITION_COUNT];
    double signal; /* share_of_signal(), by which the search weights the gains */
} Posterior;

/* The share of a measurement's variance that is not noise. Unweighted by it, entropy search keeps
 * measuring the best point again, which fixes the optimum's value and finds nothing better. */
double share_of_signal(const Surrogate *model, const Bars *f);

/* Its mean, range and spread alone. */
Posterior posterior_of(const Surrogate *model, const Bars *f);
/* Keeps those within the outcome's limits. */
void posterior_limit(Posterior *posterior, const Outcome *outcome);

typedef struct {
    Posterior posterior;
    /* The next measurement, noise included: ascending borders, and each bar's probability.
     * For a computed outcome, the borders are all its value. */
    double borders[VALUE_BARS + 1], mass[VALUE_BARS];
    double measured_low, measured_high; /* its central 90% */
    double best; /* the eligible result to beat; NAN if none, or if the outcome is no objective */
    double better_low, better_high; /* the measurements that would be a new best; may be infinite */
    /* The chance that the trial works and keeps the other outcomes' bounds. posterior.better is
     * this times the mass between better_low and better_high. */
    double others;
    /* PES, MES and JES: the probability of each gain_level(). */
    double gains[GAIN_KINDS][GAIN_BARS];
    double success; /* the chance that the trial does not fail and keeps the outcomes' bounds */
} Detail;

/* Fills in the next measurement's bars and range alone. */
void describe_measurement(const Surrogate *model, const Bars *y, Detail *detail);
/* Keeps those within the outcome's limits. */
void measurement_limit(Detail *detail, const Outcome *outcome);
