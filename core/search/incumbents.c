#include "core/search/incumbents.h"

#include "core/domain/domain.h"
#include "core/domain/hunch.h"
#include "core/domain/results.h"
#include "core/space/geometry.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ANCHORS = 4, MOST_CONTENDERS = 600, STAND_INS = 64 };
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
            if (model ? snapshot_chance_kept(scorer->snapshot, k, model, sure) < 0.25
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
    double ceilings[MAX_OBJECTIVES] = {0};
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
    if (feasible)
        frontier_build(&scorer->frontier, sorted, feasible, scorer->objective_count);
    /* A modelled objective may turn out better than expected, but a computed one beyond the
     * reference would never gain, and the front's far end would never be found. */
    for (int j = 0; feasible && j < scorer->objective_count; j++)
        if (!scorer->models[scorer->objectives[j]])
            scorer->frontier.levels[j][0] =
                fmin(scorer->frontier.levels[j][0], scorer->usual[scorer->objectives[j]]);
    scorer->anchors.width = points.width;
    for (int i = 0; i + 1 < scorer->frontier.level_count; i++)
        point_set_add(&scorer->anchors, point_set_at(&points, order[scorer->frontier.members[i]]));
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
