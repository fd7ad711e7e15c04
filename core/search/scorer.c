#include "core/search/scorer.h"

#include "core/domain/results.h"
#include "core/search/frontier.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ANCHORS = 4, MOST_CONTENDERS = 600 };
/* The distance, on the unit axes, that a point keeps from pending ones while it can. */
static const double PENDING_GAP = 0.05;
/* While failures are expected, a score falls steeply below this chance of working: the objective's
 * model knows nothing of a failing region, and expects gains there that would outweigh any gentler
 * cut. */
static const double SAFE_CHANCE = 0.75;
/* The model of failure is too sure just beyond the last success: at 75%, half of such steps fail.
 */
static const double CAUTIOUS_CHANCE = 0.995;

struct Scorer {
    const Snapshot *snapshot;
    const Setup *setup;
    Scoring scoring;
    const Surrogate *models[MAX_OUTCOMES];
    Surrogate *conditioned[MAX_OUTCOMES];            /* those of the models that it owns */
    int objectives[MAX_OBJECTIVES], objective_count; /* the outcomes that are pursued */
    double *pending;                                 /* [pending_count][width], encoded */
    double *spans;                                   /* [width]: each column's encoding_span() */
    int pending_count;
    Frontier frontier; /* no boxes while no result keeps the outcomes' bounds */
    PointSet anchors;
};

static const Surrogate *lead_model(const Scorer *scorer) {
    return scorer->models[scorer->objectives[0]];
}

/* A pending trial is taken to give what is expected of it, and a failed one no more than the best
 * result. Either way nothing is left to learn there. */
static void condition_on_open_trials(Scorer *scorer) {
    const Observations *attempts = snapshot_attempts(scorer->snapshot);
    Observations open = {.width = attempts->width};
    for (int i = 0; i < scorer->pending_count; i++)
        observations_add(&open, point_set_at(scorer->scoring.pending, i), INFINITY, 0);
    for (int i = 0; !scorer->scoring.local && i < attempts->count; i++)
        if (!attempts->values[i])
            observations_add(&open, observed_point(attempts, i), 0, 0);
    for (int j = 0; open.count && j < scorer->objective_count; j++) {
        int k = scorer->objectives[j];
        for (int i = scorer->pending_count; i < open.count; i++)
            open.values[i] = surrogate_best_fitted(scorer->models[k]);
        scorer->conditioned[k] =
            surrogate_condition(scorer->models[k], open.points, open.values, open.count);
        if (scorer->conditioned[k])
            scorer->models[k] = scorer->conditioned[k];
    }
    observations_free(&open);
}

static bool lies_inside(const Snapshot *snapshot, int id) {
    const Study *study = snapshot_study(snapshot);
    return !trial_outside(&study->setup, study_find(study, id));
}

/* The results to improve on or, failing that, to search from: the eligible ones; or those inside
 * the space, whose outcomes then break a bound; or all. Pending points follow them. Returns how
 * many lie outside the space. */
static int gather_contenders(const Scorer *scorer, PointSet *points) {
    bool (*const tests[])(const Snapshot *, int) = {snapshot_eligible, lies_inside, NULL};
    const Observations *known = surrogate_observations(lead_model(scorer));
    int outside = 0;
    for (int t = 0; t < COUNT_OF(tests) && !points->count; t++) {
        for (int i = 0; i < known->count && points->count < MOST_CONTENDERS; i++)
            if (!tests[t] || tests[t](scorer->snapshot, known->ids[i]))
                point_set_add(points, observed_point(known, i));
        outside = tests[t] ? 0 : points->count;
    }
    for (int i = 0; i < scorer->pending_count; i++)
        point_set_add(points, point_set_at(scorer->scoring.pending, i));
    return outside;
}

/* Any trial improves on results outside the space, so they all count as the worst of them. */
static void lower_to_worst(double *merits, int count) {
    for (int j = 0; j < MAX_OBJECTIVES; j++) {
        double worst = INFINITY, *end = merits + count * MAX_OBJECTIVES;
        for (const double *row = merits; row != end; row += MAX_OBJECTIVES)
            worst = isfinite(row[j]) ? fmin(worst, row[j]) : worst;
        for (double *row = merits; row != end; row += MAX_OBJECTIVES)
            row[j] = fmin(row[j], worst);
    }
}

/* The expected merits [count][MAX_OBJECTIVES], whose first is -INFINITY where a bound is broken.
 * The caller frees them. */
static double *expected_merits(const Scorer *scorer, const PointSet *points) {
    double *means = allocate(points->count, sizeof *means);
    double *merits = allocate(points->count, sizeof(double[MAX_OBJECTIVES]));
    for (int k = 0; k < scorer->setup->outcome_count; k++) {
        const Outcome *outcome = &scorer->setup->outcomes[k];
        const Surrogate *model = scorer->models[k];
        if (!model)
            continue;
        surrogate_moments(model, points->points, points->count, means, NULL);
        for (int i = 0; i < points->count; i++) {
            for (int j = 0; j < scorer->objective_count; j++)
                if (scorer->objectives[j] == k)
                    merits[i * MAX_OBJECTIVES + j] += standard_merit(model, outcome, means[i]);
            Marginal sure = {.mean = means[i], .spread = 1e-9};
            if (chance_between(model, sure, outcome->low, outcome->high) < 0.5)
                merits[i * MAX_OBJECTIVES] = -INFINITY;
        }
    }
    free(means);
    return merits;
}

static void find_incumbents(Scorer *scorer) {
    PointSet points = {.width = scorer->setup->space.count};
    int outside = gather_contenders(scorer, &points);
    double *merits = expected_merits(scorer, &points), *sums = allocate(points.count, sizeof *sums);
    double *sorted = allocate(points.count, sizeof(double[MAX_OBJECTIVES]));
    int *order = allocate(points.count, sizeof *order), feasible = 0;
    for (int i = 0; i < points.count; i++) {
        sums[i] = mean_of(merits + i * MAX_OBJECTIVES, MAX_OBJECTIVES);
        feasible += isfinite(sums[i]);
    }
    order_descending(sums, points.count, order);
    lower_to_worst(merits, outside);
    for (int i = 0; i < feasible; i++)
        memcpy(sorted + i * MAX_OBJECTIVES, merits + order[i] * MAX_OBJECTIVES,
               sizeof(double[MAX_OBJECTIVES]));
    if (feasible)
        frontier_build(&scorer->frontier, sorted, feasible, scorer->objective_count);
    scorer->anchors.width = points.width;
    for (int i = 0; i + 1 < scorer->frontier.level_count; i++)
        point_set_add(&scorer->anchors, point_set_at(&points, order[scorer->frontier.members[i]]));
    for (int i = 0; i < points.count && scorer->anchors.count < MOST_ANCHORS; i++)
        point_set_add(&scorer->anchors, point_set_at(&points, order[i]));
    free(merits);
    free(sums);
    free(sorted);
    free(order);
    point_set_free(&points);
}

Scorer *scorer_new(const Snapshot *snapshot, Scoring scoring) {
    Scorer *scorer = allocate(1, sizeof *scorer);
    const Setup *setup = &snapshot_study(snapshot)->setup;
    *scorer = (Scorer){.snapshot = snapshot, .setup = setup, .scoring = scoring};
    for (int k = 0; k < setup->outcome_count; k++) {
        scorer->models[k] = !k && scoring.local ? scoring.local : snapshot_surrogate(snapshot, k);
        if (scorer->models[k] &&
            (scoring.recommend ? k == scoring.outcome : k < setup_objectives(setup)))
            scorer->objectives[scorer->objective_count++] = k;
    }
    if (!scorer->objective_count) {
        free(scorer);
        return NULL;
    }
    if (scoring.pending) {
        scorer->pending_count = scoring.pending->count;
        const Encoding *encoding = snapshot_encoding(snapshot);
        scorer->pending = allocate(scorer->pending_count, encoding->width * sizeof(double));
        encode(encoding, scoring.pending->points, scorer->pending_count, scorer->pending);
        scorer->spans = allocate(encoding->width, sizeof *scorer->spans);
        for (int p = 0; p < setup->space.count; p++)
            for (int d = encoding->first[p]; d < encoding->first[p + 1]; d++)
                scorer->spans[d] = encoding_span(encoding, p);
    }
    if (!scoring.recommend)
        condition_on_open_trials(scorer);
    find_incumbents(scorer);
    return scorer;
}

void scorer_free(Scorer *scorer) {
    if (!scorer)
        return;
    for (int k = 0; k < MAX_OUTCOMES; k++)
        surrogate_free(scorer->conditioned[k]);
    point_set_free(&scorer->anchors);
    free(scorer->pending);
    free(scorer->spans);
    free(scorer);
}

/* One outcome's predictions at a chunk's points. The arrays are scratch. */
typedef struct {
    PfnOutput *outputs; /* NULL if they are the kernels' alone */
    double *means, *spreads;
} Marginals;

static Marginals predict(const Surrogate *model, const double *points, int rows,
                         bool kernels_only) {
    Marginals marginals = {0};
    if (kernels_only || !surrogate_has_transformer(model)) {
        marginals.means = scratch(rows, sizeof(double));
        marginals.spreads = scratch(rows, sizeof(double));
        surrogate_moments(model, points, rows, marginals.means, marginals.spreads);
    } else {
        marginals.outputs = scratch(rows, sizeof(PfnOutput));
        surrogate_predict(model, points, rows, marginals.outputs);
    }
    return marginals;
}

static Marginal marginal_at(const Marginals *marginals, int row) {
    if (marginals->outputs) {
        const Bars *f = &marginals->outputs[row].f;
        return (Marginal){.bars = f, .mean = bars_mean(f), .spread = f->scale};
    }
    assert(marginals->means);
    return (Marginal){.mean = marginals->means[row], .spread = marginals->spreads[row]};
}

static double expected_gain(const Scorer *scorer, const Marginals *marginals, int row) {
    const Frontier *frontier = &scorer->frontier;
    double excess[MAX_OBJECTIVES][MAX_FRONT + 2];
    for (int j = 0; j < scorer->objective_count; j++) {
        int k = scorer->objectives[j];
        Marginal marginal = marginal_at(&marginals[k], row);
        /* Entropy search looks further afield than improvement does, and so must the kernels
         * that stand in for it. */
        if (scorer->scoring.acquisition != ACQUISITION_EI)
            marginal.spread *= 1.5;
        for (int i = scorer->objective_count == 1; i < frontier->level_count; i++)
            excess[j][i] = merit_excess(scorer->models[k], &scorer->setup->outcomes[k], marginal,
                                        frontier->levels[j][i]);
        excess[j][frontier->level_count] = 0;
    }
    return frontier_gain(frontier, excess);
}

static double worth(const Scorer *scorer, const Marginals *marginals, int row) {
    const Marginals *lead = &marginals[scorer->objectives[0]];
    if (!scorer->frontier.box_count)
        return 1;
    if (scorer->scoring.acquisition == ACQUISITION_EI || !lead->outputs)
        return expected_gain(scorer, marginals, row);
    return gain_mean(lead->outputs[row].gains[acquisition_gain(scorer->scoring.acquisition)]);
}

/* A point that would probably fail or break a bound is recommended only if all would. */
static double recommendation(const Scorer *scorer, const Marginals *marginals, int row,
                             double chance) {
    int k = scorer->scoring.outcome;
    const Outcome *outcome = &scorer->setup->outcomes[k];
    Marginal marginal = marginal_at(&marginals[k], row);
    double merit = standard_merit(scorer->models[k], outcome, marginal.mean);
    if (outcome->goal == GOAL_TARGET) /* A near miss that is sure beats a lucky guess. */
        merit = -hypot(merit, marginal.spread);
    return chance >= SAFE_CHANCE ? merit : -1e6 * (2 - chance);
}

/* In units of PENDING_GAP, and at most 1. */
static double distance_to_pending(const Scorer *scorer, const double *point) {
    if (!scorer->pending_count)
        return 1;
    const Encoding *encoding = snapshot_encoding(scorer->snapshot);
    double nearest = 1, *x = scratch(encoding->width, sizeof *x);
    encode(encoding, point, 1, x);
    for (int i = 0; i < scorer->pending_count; i++) {
        double distance = 0;
        for (int d = 0; d < encoding->width; d++)
            distance += square((x[d] - scorer->pending[i * encoding->width + d]) *
                               scorer->spans[d] / PENDING_GAP);
        nearest = fmin(nearest, distance);
    }
    return sqrt(nearest);
}

/* Negative for a point that should be taken only if there is no other. */
static double acquisition(const Scorer *scorer, const Marginals *marginals, int row, double chance,
                          const double *point) {
    if (!surrogate_covers(lead_model(scorer), point))
        return -2;
    double room = distance_to_pending(scorer, point);
    return room < 1 ? room - 1 : (fmax(worth(scorer, marginals, row), 0) + 1e-200) * chance;
}

/* As they weigh on a score, in scratch. Failures that are taken for chance must not keep the search
 * from their neighbourhood, which may hold the optimum. */
static double *chances_of_working(const Scorer *scorer, const double *points, int rows) {
    double *chances = scratch(rows, sizeof *chances);
    bool expected = snapshot_expects_failures(scorer->snapshot);
    if (expected || scorer->scoring.recommend)
        snapshot_success(scorer->snapshot, points, rows, chances);
    bool cautious = scorer->scoring.cautious && snapshot_failures_cluster(scorer->snapshot);
    double safe = cautious ? CAUTIOUS_CHANCE : SAFE_CHANCE, steepness = cautious ? 300 : 30;
    for (int r = 0; !scorer->scoring.recommend && r < rows; r++)
        chances[r] = expected ? chances[r] * pow(fmin(1, chances[r] / safe), steepness) : 1;
    return chances;
}

typedef struct {
    const Scorer *scorer;
    const double *points;
    bool kernels_only;
    double *scores;
} ScoringPass;

static void score_chunk(void *context, int first, int rows) {
    const ScoringPass *pass = context;
    const Scorer *scorer = pass->scorer;
    size_t width = scorer->setup->space.count;
    const double *points = pass->points + first * width;
    Marginals marginals[MAX_OUTCOMES] = {0};
    double *chances = chances_of_working(scorer, points, rows);
    for (int k = 0; k < scorer->setup->outcome_count; k++) {
        const Outcome *outcome = &scorer->setup->outcomes[k];
        if (!scorer->models[k])
            continue;
        marginals[k] = predict(scorer->models[k], points, rows, pass->kernels_only);
        for (int r = 0; outcome_is_bounded(outcome) && r < rows; r++)
            chances[r] *= chance_between(scorer->models[k], marginal_at(&marginals[k], r),
                                         outcome->low, outcome->high);
    }
    for (int r = 0; r < rows; r++) {
        double score = scorer->scoring.recommend
                           ? recommendation(scorer, marginals, r, chances[r])
                           : acquisition(scorer, marginals, r, chances[r], points + r * width);
        pass->scores[first + r] = isnan(score) ? -INFINITY : score;
    }
}

void scorer_score(const Scorer *scorer, const double *points, int count, bool kernels_only,
                  double *scores) {
    ScoringPass pass = {
        .scorer = scorer, .points = points, .kernels_only = kernels_only, .scores = scores};
    for_each_chunk(count, score_chunk, &pass);
}

const PointSet *scorer_anchors(const Scorer *scorer) {
    return &scorer->anchors;
}

void scorer_lengths(const Scorer *scorer, double *lengths) {
    for (int p = 0; p < scorer->setup->space.count; p++)
        lengths[p] = surrogate_length(lead_model(scorer), p);
}

int scorer_size(const Scorer *scorer) {
    return surrogate_size(lead_model(scorer));
}

bool scorer_is_local(const Scorer *scorer) {
    return surrogate_is_local(lead_model(scorer));
}
