#include "core/thaw/prior.h"

#include "core/study/sources.h"
#include "core/surrogate/surrogate.h"
#include "core/thaw/timeline.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A source is modelled by its leading results and an even sample of the rest. Many sources share
 * the time, and make up for each other's gaps. */
enum { MOST_EACH = 100, MOST_IN_ALL = 300, LEAST_EACH = 30, OFFERED = 6, COMPARED_RUNS = 64 };

/* Just under the trust that a source starts with, so the first evidence against it counts. */
static const double LEAST_TRUST = 0.4;

/* What is believed of a source before any run: the chance of each correlation. */
static const struct {
    double correlation, chance;
} BELIEFS[] = {{-0.7, 0.06}, {-0.3, 0.06}, {0, 0.13},  {0.3, 0.15},
               {0.6, 0.25},  {0.8, 0.25},  {0.92, 0.1}};

typedef struct {
    Observations ranks; /* the best first, as normal scores */
    bool matched[MAX_PARAMS];
    Encoding *encoding;
    Surrogate *surrogate; /* NULL if it says nothing */
    double trust;
} RankedSource;

struct ThawPrior {
    const Study *study;
    RankedSource *sources;
    const Trial *runs[COMPARED_RUNS];
    int run_count;
    Observations points;                            /* theirs */
    signed char wins[COMPARED_RUNS][COMPARED_RUNS]; /* see compare_runs() */
    Observations leaders;
};

/* Tukey's approximation to a standard normal's quantile. */
static double normal_score(double share) {
    return 4.91 * (pow(share, 0.14) - pow(1 - share, 0.14));
}

static Observations rank_results(const Setup *setup, const SourceMap *map, int most) {
    double *merits = allocate(map->count, sizeof *merits);
    int *order = allocate(map->count, sizeof *order), count = 0;
    for (int i = 0; i < map->count; i++) {
        double value = map->values[(long)i * setup->outcome_count];
        merits[i] = isnan(value) ? -INFINITY : outcome_merit(&setup->outcomes[0], value);
        count += !isnan(value);
    }
    order_descending(merits, map->count, order);
    Observations ranks = {.width = setup->space.count};
    int leading = 2 * most / 5;
    for (int i = 0, first = 0, end = 0; i < min_int(count, most); i++) {
        int rank = i < leading || count <= most
                       ? i
                       : leading + (i - leading) * (count - 1 - leading) / (most - 1 - leading);
        /* Equal results share the middle of their ranks. */
        while (end <= rank)
            for (first = end; end < count && merits[order[end]] == merits[order[first]];)
                end++;
        observations_add(&ranks, map->points + (long)order[rank] * ranks.width,
                         normal_score(1 - (first + end) / 2.0 / count), i);
    }
    free(merits);
    free(order);
    return ranks;
}

/* The source's normal scores, and their standard deviations unless `spreads` is NULL. A parameter
 * that it lacks is hidden from it, or it would favour the middle of that range. */
static void predict(const RankedSource *source, const double *points, int count, double *means,
                    double *spreads) {
    int width = source->ranks.width;
    ScratchMark mark = scratch_mark();
    double *seen = scratch((size_t)count * width, sizeof *seen);
    for (long row = 0; row < (long)count * width; row += width)
        for (int i = 0; i < width; i++)
            seen[row + i] = source->matched[i] ? points[row + i] : NAN;
    surrogate_moments(source->surrogate, seen, count, means, spreads);
    for (int i = 0; i < count; i++)
        means[i] = surrogate_to_user(source->surrogate, means[i]);
    scratch_release(mark);
}

/* 1 if the first is ahead at the latest epoch that both have reached, -1 if the second is, and 0 if
 * they are level or cannot be compared. */
static int compare_runs(const Setup *setup, const Trial *a, const Trial *b) {
    for (int i = 0; i < setup->space.count; i++) {
        const Param *param = &setup->space.params[i];
        double alike = param->kind == PARAM_CATEGORY ? 0 : (param->high - param->low) / 10;
        if (param->context && fabs(a->point[i] - b->point[i]) > alike)
            return 0;
    }
    int epoch = min_int(a->epochs_run, b->epochs_run);
    double first = merit_by(setup, a, epoch), second = merit_by(setup, b, epoch);
    return (first > second) - (first < second);
}

static void compare_all(ThawPrior *prior) {
    const Study *study = prior->study;
    int stride = 1 + study->count / (COMPARED_RUNS + 1);
    for (int i = 0; i < study->count && prior->run_count < COMPARED_RUNS; i += stride) {
        const Trial *run = &study->trials[i];
        if (run->excluded || !(run->curve_count || run->status == TRIAL_DIVERGED))
            continue;
        for (int j = 0; j < prior->run_count; j++)
            prior->wins[prior->run_count][j] =
                (signed char)compare_runs(&study->setup, run, prior->runs[j]);
        prior->runs[prior->run_count++] = run;
        observations_add(&prior->points, run->point, 0, run->id);
    }
}

/* The posterior mean of the correlation, given which of each two runs is ahead. Two that the source
 * ranks alike say nothing, so it is not blamed for failing to order its own favourites. */
static double learn_trust(const ThawPrior *prior, const RankedSource *source) {
    int count = prior->run_count;
    double means[COMPARED_RUNS], spreads[COMPARED_RUNS], total = 0, sum = 0;
    predict(source, prior->points.points, count, means, spreads);
    for (int b = 0; b < COUNT_OF(BELIEFS); b++) {
        double r = BELIEFS[b].correlation, evidence = 0;
        for (int i = 0; i < count; i++)
            for (int j = 0; j < i; j++) {
                double doubt = 2 + r * r * (square(spreads[i]) + square(spreads[j]) - 2);
                double lead = prior->wins[i][j] * r * (means[i] - means[j]) / sqrt(doubt);
                evidence += log(0.04 + 1.92 * normal_below(lead));
            }
        /* The pairs are far from independent: n runs are worth about n of them. */
        double weight = BELIEFS[b].chance * exp(2 * evidence / max_int(count, 2));
        total += weight;
        sum += weight * r;
    }
    return fmax(sum / total, 0);
}

static void fit_source(void *context, int index) {
    ThawPrior *prior = context;
    const Setup *setup = &prior->study->setup;
    RankedSource *source = &prior->sources[index];
    SourceMap *map = source_map(setup, prior->study->sources[index].study);
    source->ranks = rank_results(
        setup, map, clamp_int(MOST_IN_ALL / prior->study->source_count, LEAST_EACH, MOST_EACH));
    bool chosen = false;
    for (int i = 0; i < setup->space.count; i++) {
        source->matched[i] = map->params[i].kind == MATCH_FOUND;
        chosen |= source->matched[i] && !setup->space.params[i].context;
    }
    source_map_free(map);
    if (!chosen || !observations_vary(&source->ranks))
        return;
    source->encoding = encoding_of_setup(setup, &source->ranks, NULL, 0);
    source->surrogate =
        surrogate_fit(source->encoding, &source->ranks,
                      (FitOptions){.preference.sign = 1, .keep_shape = true, .kernels_only = true});
    source->trust = learn_trust(prior, source);
}

ThawPrior *prior_fit(const Study *study) {
    if (!study->source_count)
        return NULL;
    ThawPrior *prior = allocate(1, sizeof *prior);
    prior->study = study;
    prior->sources = allocate(study->source_count, sizeof *prior->sources);
    prior->points.width = prior->leaders.width = study->setup.space.count;
    compare_all(prior);
    parallel_for(study->source_count, fit_source, prior);
    for (const RankedSource *source = prior->sources; source < prior->sources + study->source_count;
         source++)
        for (int i = 0; source->surrogate && i < min_int(OFFERED, source->ranks.count); i++)
            observations_add(&prior->leaders, observed_point(&source->ranks, i), 0, 0);
    if (prior->leaders.count)
        return prior;
    prior_free(prior);
    return NULL;
}

void prior_free(ThawPrior *prior) {
    if (!prior)
        return;
    for (int i = 0; i < prior->study->source_count; i++) {
        surrogate_free(prior->sources[i].surrogate);
        encoding_free(prior->sources[i].encoding);
        observations_free(&prior->sources[i].ranks);
    }
    observations_free(&prior->points);
    observations_free(&prior->leaders);
    free(prior->sources);
    free(prior);
}

void thaw_source_weights(const Study *study, double *weights) {
    ThawPrior *prior = prior_fit(study);
    for (int i = 0; i < study->source_count; i++)
        weights[i] = prior ? prior->sources[i].trust : 0;
    prior_free(prior);
}

double prior_trust(const ThawPrior *prior) {
    double most = 0;
    for (int i = 0; prior && i < prior->study->source_count; i++)
        most = fmax(most, prior->sources[i].trust);
    /* Until the first start that it did not choose, a source is compared only with itself. */
    return prior && prior->run_count >= 4 && most < LEAST_TRUST ? 0 : most;
}

const double *prior_leaders(const ThawPrior *prior, int *count) {
    *count = prior->leaders.count;
    return prior->leaders.points;
}

void prior_standings(const ThawPrior *prior, const double *points, int count, int turn,
                     double *standings) {
    int sources = prior->study->source_count;
    double *means = allocate(count, sizeof *means), total = 0;
    memset(standings, 0, count * sizeof *standings);
    for (int s = 0; s < sources; s++) {
        double weight = square(prior->sources[s].trust);
        if (!(weight > 0))
            continue;
        weight *= turn % 2 && s == turn / 2 % sources ? 2 * sources : 1;
        predict(&prior->sources[s], points, count, means, NULL);
        total += weight;
        for (int i = 0; i < count; i++)
            standings[i] += weight / total * (means[i] - standings[i]);
    }
    free(means);
}

const StudySource *prior_advocate(const ThawPrior *prior, const double *point) {
    const StudySource *advocate = NULL;
    double most = 0;
    for (int s = 0; prior && s < prior->study->source_count; s++) {
        double trust = prior->sources[s].trust, standing = 0;
        if (prior_trust(prior) > 0 && trust >= prior_trust(prior) / 2)
            predict(&prior->sources[s], point, 1, &standing, NULL);
        /* In about its best quarter. */
        if (standing > 0.7 && trust * standing > most) {
            most = trust * standing;
            advocate = &prior->study->sources[s];
        }
    }
    return advocate;
}
