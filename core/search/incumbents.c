#include "core/search/incumbents.h"

#include "core/domain/domain.h"
#include "core/domain/hunch.h"
#include "core/domain/results.h"
#include "core/search/ruler.h"
#include "core/space/geometry.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ANCHORS = 4, MOST_CONTENDERS = 600, MOST_MEMBERS = 128, STAND_INS = 64 };
/* In standard deviations. Once the goal is met, a gain over this much less is about the chance of
 * meeting it again. */
static const double NEARLY = 0.1;

PointSet pending_for(const Scorer *scorer, int k) {
    PointSet points = {.width = scorer->setup->space.count};
    point_set_add_all(&points, snapshot_awaited(scorer->snapshot, k));
    point_set_add_all(&points, scorer->scoring.pending);
    return points;
}

static bool contends_here(const Snapshot *snapshot, int id) {
    const Study *study = snapshot_study(snapshot);
    return snapshot_contends(snapshot, id) &&
           point_in_context(&study->setup.space, study_find(study, id)->point);
}

static bool lies_inside(const Snapshot *snapshot, int id) {
    const Study *study = snapshot_study(snapshot);
    return !trial_outside(&study->setup, study_find(study, id));
}

static void add_in_context(const Scorer *scorer, PointSet *points, const double *point) {
    double moved[MAX_PARAMS];
    memcpy(moved, point, points->width * sizeof *point);
    point_put_in_context(&scorer->setup->space, moved);
    point_set_add(points, moved);
}

/* With no result at all, some even draws show what is usual and where to look. */
static void add_stand_ins(const Scorer *scorer, PointSet *points) {
    Domain *domain = domain_new(scorer->setup, NULL, &(Error){0});
    Random random = random_seeded(scorer->setup->seed, 0);
    double *drawn = allocate(STAND_INS, points->width * sizeof *drawn);
    int count = domain ? domain_sample(domain, &random, STAND_INS, drawn) : 0;
    for (int i = 0; i < count; i++)
        point_set_add(points, drawn + i * points->width);
    free(drawn);
    domain_free(domain);
}

/* The results to improve on or, failing that, to search from, each as if under the context at hand.
 * Pending points follow them. Returns how many come first that any trial would improve on. */
static int gather_contenders(const Scorer *scorer, PointSet *points) {
    static const struct {
        bool (*test)(const Snapshot *, int);
        bool to_beat;
    } TIERS[] = {
        {contends_here, true},
        {snapshot_contends, false}, /* under another context */
        {lies_inside, true},        /* its outcomes break a bound */
        {NULL, false},
    };
    const Observations *known = lead_model(scorer) ? surrogate_observations(lead_model(scorer))
                                                   : snapshot_attempts(scorer->snapshot);
    bool to_beat = false;
    for (int t = 0; t < COUNT_OF(TIERS) && !points->count; t++) {
        for (int i = 0; i < known->count && points->count < MOST_CONTENDERS; i++)
            if (!TIERS[t].test || TIERS[t].test(scorer->snapshot, known->ids[i]))
                add_in_context(scorer, points, observed_point(known, i));
        to_beat = TIERS[t].to_beat;
    }
    if (!points->count)
        add_stand_ins(scorer, points);
    int beaten = to_beat ? 0 : points->count;
    PointSet pending = pending_for(scorer, max_int(scorer->lead, 0));
    for (int i = 0; !scorer->scoring.recommend && i < pending.count; i++)
        if (point_in_context(&scorer->setup->space, point_set_at(&pending, i)))
            add_in_context(scorer, points, point_set_at(&pending, i));
    point_set_free(&pending);
    return beaten;
}

/* Results that any trial improves on all count as the worst of them. */
static void lower_to_worst(double *merits, int count) {
    for (int j = 0; j < MAX_OBJECTIVES; j++) {
        double worst = INFINITY, *end = merits + count * MAX_OBJECTIVES;
        for (const double *row = merits; row != end; row += MAX_OBJECTIVES)
            worst = isfinite(row[j]) ? fmin(worst, row[j]) : worst;
        for (double *row = merits; row != end; row += MAX_OBJECTIVES)
            row[j] = fmin(row[j], worst);
    }
}

double computed_merit(const Scorer *scorer, int k, const double *values) {
    const Outcome *outcome = &scorer->setup->outcomes[k];
    double merit = outcome->goal == GOAL_BOUND ? outcome_sign(outcome) * values[k]
                                               : outcome_merit(outcome, values[k]);
    return fmax(merit / scorer->units[k], -INFINITY);
}

static void find_units(Scorer *scorer) {
    PointSet points = {.width = scorer->setup->space.count};
    add_stand_ins(scorer, &points);
    double *values =
        snapshot_compute(scorer->snapshot, scorer->formulas, points.points, points.count);
    for (int k = 0; k < scorer->setup->outcome_count; k++) {
        double merits[STAND_INS];
        int count = 0;
        for (int i = 0; i < points.count; i++) {
            merits[count] =
                outcome_merit(&scorer->setup->outcomes[k], values[i * MAX_OUTCOMES + k]);
            count += !isnan(merits[count]);
        }
        double deviation = count ? deviation_of(merits, count) : 0;
        scorer->units[k] = deviation > 0 && isfinite(deviation) ? deviation : 1;
        scorer->usual[k] = count ? mean_of(merits, count) / scorer->units[k] : INFINITY;
    }
    free(values);
    point_set_free(&points);
}

/* The expected merits [count][MAX_OBJECTIVES], whose first is -INFINITY where a bound is broken.
 * The caller frees them. */
static double *expected_merits(const Scorer *scorer, const PointSet *points) {
    double *means = allocate(points->count, sizeof *means);
    double *merits = allocate(points->count, sizeof(double[MAX_OBJECTIVES]));
    double *computed =
        snapshot_compute(scorer->snapshot, scorer->formulas, points->points, points->count);
    for (int k = 0; k < scorer->setup->outcome_count; k++) {
        const Outcome *outcome = &scorer->setup->outcomes[k];
        const Surrogate *model = scorer->models[k];
        if (model)
            surrogate_moments(model, points->points, points->count, means, NULL);
        for (int i = 0; (model || outcome_is_computed(outcome)) && i < points->count; i++) {
            const double *values = model ? NULL : computed + i * MAX_OUTCOMES;
            for (int j = 0; j < scorer->objective_count; j++)
                if (scorer->objectives[j] == k)
                    merits[i * MAX_OBJECTIVES + j] += model
                                                          ? standard_merit(model, outcome, means[i])
                                                          : computed_merit(scorer, k, values);
            Marginal sure = {.mean = means[i], .spread = 1e-9};
            if (model ? snapshot_chance_kept(scorer->snapshot, k, model, sure) < LEAST_CHANCE_KEPT
                      : values[k] < outcome->low || values[k] > outcome->high)
                merits[i * MAX_OBJECTIVES] = -INFINITY;
        }
    }
    free(means);
    free(computed);
    return merits;
}

static double ceiling_of(const Scorer *scorer, int k) {
    const Outcome *outcome = &scorer->setup->outcomes[k];
    return scorer->models[k]    ? merit_ceiling(scorer->models[k], outcome)
           : outcome->has_range ? 0
                                : INFINITY;
}

/* Nothing beats a point that is at every objective's limit, or in its range. The search then looks
 * for other settings that are as good. */
static void allow_for_ceilings(Scorer *scorer, const PointSet *points, double *merits) {
    double *ceilings = scorer->ceilings;
    for (int j = 0; j < scorer->objective_count; j++)
        ceilings[j] = ceiling_of(scorer, scorer->objectives[j]);
    for (int i = 0; i < points->count; i++) {
        bool met = true;
        for (int j = 0; j < scorer->objective_count; j++)
            met &= merits[i * MAX_OBJECTIVES + j] >= ceilings[j] - 0.01 * NEARLY;
        if (met)
            point_set_add(&scorer->avoided, point_set_at(points, i));
        scorer->met |= met;
    }
    for (int i = 0; scorer->met && i < points->count; i++)
        for (int j = 0; j < scorer->objective_count; j++)
            merits[i * MAX_OBJECTIVES + j] =
                fmin(merits[i * MAX_OBJECTIVES + j], ceilings[j] - NEARLY);
}

double merit_to_beat(const Scorer *scorer, int j, double value) {
    int k = scorer->objectives[j];
    if (scorer->models[k])
        value = standard_merit(scorer->models[k], &scorer->setup->outcomes[k], value);
    return scorer->met ? fmin(value, scorer->ceilings[j] - NEARLY) : value;
}

/* The settings that have given an outcome's best value, up to round-off. A best of 0 looks like a
 * limit from the first, and counts once more. */
static int count_ties(const Scorer *scorer, int k) {
    const Observations *results = snapshot_results(scorer->snapshot, k);
    const Outcome *outcome = &scorer->setup->outcomes[k];
    double best = -INFINITY, worst = INFINITY;
    for (int i = 0; i < results->count; i++) {
        best = fmax(best, outcome_merit(outcome, results->values[i]));
        worst = fmin(worst, outcome_merit(outcome, results->values[i]));
    }
    PointSet tied = {.width = results->width};
    for (int i = 0; scorer->models[k] && i < results->count; i++)
        if (best - outcome_merit(outcome, results->values[i]) <= 1e-12 * (best - worst))
            point_set_add(&tied, observed_point(results, i));
    int count = tied.count + (fabs(best) <= 1e-12 * (best - worst));
    point_set_free(&tied);
    return count;
}

static Ruler find_ruler(const Scorer *scorer, int j, const Merits *all, int count,
                        const Merits *front, int size) {
    if (scorer->objective_count == 1)
        return (Ruler){.count = 1, .knots = {front[0][0]}, .slopes = {1}};
    int k = scorer->objectives[j];
    Extent extent = {
        .best = -INFINITY, .nadir = INFINITY, .worst = INFINITY, .ties = count_ties(scorer, k)};
    for (int i = 0; i < size; i++) {
        extent.best = fmax(extent.best, front[i][j]);
        extent.nadir = fmin(extent.nadir, front[i][j]);
    }
    for (int i = 0; i < count; i++)
        extent.worst = fmin(extent.worst, all[i][j]);
    /* A modelled objective may turn out better than expected, but a computed one beyond the
     * reference would never gain, and the front's far end would never be found. */
    if (!scorer->models[k]) {
        extent.nadir = fmin(extent.nadir, scorer->usual[k]);
        extent.worst = fmin(extent.worst, scorer->usual[k]);
    }
    bool bent = scorer->setup->outcomes[k].goal != GOAL_TARGET;
    return ruler_of(bent ? scorer->models[k] : NULL, extent, scorer->scoring.far);
}

/* From the merits of the points that keep the bounds, whose settings are at order[i]. */
static void find_frontier(Scorer *scorer, const Merits *merits, int count, const PointSet *points,
                          const int *order) {
    int *members = allocate(count, sizeof *members), objectives = scorer->objective_count;
    int size = front_members(merits, count, objectives, MOST_MEMBERS, members);
    Merits *front = allocate(size, sizeof *front);
    for (int i = 0; i < size; i++) {
        memcpy(front[i], merits[members[i]], sizeof *front);
        point_set_add(&scorer->anchors, point_set_at(points, order[members[i]]));
    }
    scorer->frontier.objectives = objectives;
    for (int j = 0; j < objectives; j++)
        scorer->frontier.rulers[j] = find_ruler(scorer, j, merits, count, front, size);
    frontier_add(&scorer->frontier, front, size);
    free(front);
    free(members);
}

void find_incumbents(Scorer *scorer) {
    if (scorer->formulas)
        find_units(scorer);
    PointSet points = {.width = scorer->setup->space.count};
    int beaten = gather_contenders(scorer, &points);
    double *merits = expected_merits(scorer, &points), *sums = allocate(points.count, sizeof *sums);
    double *sorted = allocate(points.count, sizeof(double[MAX_OBJECTIVES]));
    int *order = allocate(points.count, sizeof *order), feasible = 0;
    for (int i = 0; i < points.count; i++) {
        sums[i] = mean_of(merits + i * MAX_OBJECTIVES, MAX_OBJECTIVES);
        feasible += isfinite(sums[i]);
    }
    order_descending(sums, points.count, order);
    lower_to_worst(merits, beaten);
    allow_for_ceilings(scorer, &points, merits);
    for (int i = 0; i < feasible; i++)
        memcpy(sorted + i * MAX_OBJECTIVES, merits + order[i] * MAX_OBJECTIVES,
               sizeof(double[MAX_OBJECTIVES]));
    scorer->anchors.width = points.width;
    if (feasible)
        find_frontier(scorer, (const Merits *)sorted, feasible, &points, order);
    for (int i = 0; i < points.count && scorer->anchors.count < MOST_ANCHORS; i++)
        point_set_add(&scorer->anchors, point_set_at(&points, order[i]));
    scorer->best_favour =
        beaten || !feasible
            ? 1
            : hunch_weight(scorer->setup, point_set_at(&points, order[0]), scorer->trials);
    const Observations *leads = lead_model(scorer) && surrogate_has_sources(lead_model(scorer))
                                    ? surrogate_leads(lead_model(scorer))
                                    : &(Observations){0};
    for (int i = 0; i < leads->count; i++)
        add_in_context(scorer, &scorer->anchors, observed_point(leads, i));
    free(merits);
    free(sums);
    free(sorted);
    free(order);
    point_set_free(&points);
}
