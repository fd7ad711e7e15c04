#include "core/search/scorer.h"

#include "core/domain/domain.h"
#include "core/domain/hunch.h"
#include "core/domain/results.h"
#include "core/search/frontier.h"
#include "core/space/geometry.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ANCHORS = 4, MOST_CONTENDERS = 600, STAND_INS = 64 };
/* The distance, on the unit axes, that a point keeps from pending ones while it can. */
static const double PENDING_GAP = 0.05;
/* While failures are expected, a score falls steeply below this chance of working: the objective's
 * model knows nothing of a failing region, and expects gains there that would outweigh any gentler
 * cut. */
static const double SAFE_CHANCE = 0.75;
/* The model of failure is too sure just beyond the last success: at 75%, half of such steps fail.
 */
static const double CAUTIOUS_CHANCE = 0.995;
/* In standard deviations. Once the goal is met, a gain over this much less is about the chance of
 * meeting it again. */
static const double NEARLY = 0.1;

struct Scorer {
    const Snapshot *snapshot;
    const Setup *setup;
    Scoring scoring;
    const Surrogate *models[MAX_OUTCOMES];           /* of the outcomes that have a say */
    Surrogate *conditioned[MAX_OUTCOMES];            /* those of the models that it owns */
    int objectives[MAX_OBJECTIVES], objective_count; /* the outcomes that are pursued */
    int lead;           /* the outcome whose model knows the most results, or -1 if none has one */
    Computed *formulas; /* NULL unless it pursues a computed outcome */
    double units[MAX_OUTCOMES]; /* about a standard deviation of such a one */
    double usual[MAX_OUTCOMES]; /* and its mean merit over the domain */
    PointSet avoided;           /* the points to keep PENDING_GAP from */
    double *avoided_x;          /* [avoided.count][width], encoded */
    double *spans;              /* [width]: each column's encoding_span() */
    int trials;                 /* done or under way, by which a hunch fades */
    double best_favour; /* the best result's hunch_weight(): to miss by as much costs nothing */
    bool met;
    Frontier frontier; /* no boxes while no result keeps the outcomes' bounds */
    PointSet anchors;
};

static const Surrogate *lead_model(const Scorer *scorer) {
    return scorer->lead < 0 ? NULL : scorer->models[scorer->lead];
}

static void add_points(PointSet *to, const PointSet *from) {
    for (int i = 0; from && i < from->count; i++)
        point_set_add(to, point_set_at(from, i));
}

/* The settings of the trials whose value of this outcome is still to come. */
static PointSet pending_for(const Scorer *scorer, int k) {
    PointSet points = {.width = scorer->setup->space.count};
    add_points(&points, snapshot_awaited(scorer->snapshot, k));
    add_points(&points, scorer->scoring.pending);
    return points;
}

/* A pending trial is taken to give what is expected of it, and a failed one no more than the best
 * result. Either way nothing is left to learn there. */
static void condition_on_open_trials(Scorer *scorer, int k) {
    const Observations *attempts = snapshot_attempts(scorer->snapshot);
    Observations open = {.width = attempts->width};
    PointSet pending = pending_for(scorer, k);
    for (int i = 0; i < pending.count; i++)
        observations_add(&open, point_set_at(&pending, i), INFINITY, 0);
    for (int i = 0; !scorer->scoring.local && i < attempts->count; i++)
        if (!attempts->values[i])
            observations_add(&open, observed_point(attempts, i),
                             surrogate_best_fitted(scorer->models[k]), 0);
    if (open.count)
        scorer->conditioned[k] =
            surrogate_condition(scorer->models[k], open.points, open.values, open.count);
    if (scorer->conditioned[k])
        scorer->models[k] = scorer->conditioned[k];
    point_set_free(&pending);
    observations_free(&open);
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

/* `values` is one point's computed outcomes. -INFINITY where the formula has no value. */
static double computed_merit(const Scorer *scorer, int k, const double *values) {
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
    double ceilings[MAX_OBJECTIVES];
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

static void find_incumbents(Scorer *scorer) {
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

static void choose_outcomes(Scorer *scorer) {
    const Setup *setup = scorer->setup;
    Scoring scoring = scorer->scoring;
    double least_lacking = INFINITY;
    for (int k = 0; k < setup->outcome_count; k++) {
        const Outcome *outcome = &setup->outcomes[k];
        bool pursued = scoring.recommend ? k == scoring.outcome : outcome_is_objective(outcome);
        if (!pursued && !outcome_has_bounds(outcome))
            continue;
        scorer->models[k] =
            !k && scoring.local ? scoring.local : snapshot_surrogate(scorer->snapshot, k);
        if (pursued && (scorer->models[k] || outcome_is_computed(outcome)))
            scorer->objectives[scorer->objective_count++] = k;
        if (pursued && outcome_is_computed(outcome) && !scorer->formulas)
            scorer->formulas = computed_new(setup, &(Error){0});
        double lacking = snapshot_lacking(scorer->snapshot, k) + (pursued ? 0 : MAX_TRIALS);
        if (scorer->models[k] && lacking < least_lacking) {
            least_lacking = lacking;
            scorer->lead = k;
        }
    }
}

static void encode_avoided(Scorer *scorer) {
    const Encoding *encoding = snapshot_encoding(scorer->snapshot);
    scorer->avoided_x = allocate(scorer->avoided.count, encoding->width * sizeof(double));
    encode(encoding, scorer->avoided.points, scorer->avoided.count, scorer->avoided_x);
    scorer->spans = allocate(encoding->width, sizeof *scorer->spans);
    for (int p = 0; p < scorer->setup->space.count; p++)
        for (int d = encoding->first[p]; d < encoding->first[p + 1]; d++)
            scorer->spans[d] = encoding_span(encoding, p);
}

Scorer *scorer_new(const Snapshot *snapshot, Scoring scoring) {
    Scorer *scorer = allocate(1, sizeof *scorer);
    const Setup *setup = &snapshot_study(snapshot)->setup;
    *scorer = (Scorer){.snapshot = snapshot,
                       .setup = setup,
                       .scoring = scoring,
                       .lead = -1,
                       .avoided.width = setup->space.count};
    choose_outcomes(scorer);
    if (!scorer->objective_count) {
        scorer_free(scorer);
        return NULL;
    }
    if (scorer->formulas)
        find_units(scorer);
    add_points(&scorer->avoided, scoring.pending);
    scorer->trials = snapshot_attempts(snapshot)->count + scorer->avoided.count;
    for (int k = 0; !scoring.recommend && k < setup->outcome_count; k++) {
        if (scorer->models[k])
            add_points(&scorer->avoided, snapshot_awaited(snapshot, k));
        if (scorer->models[k] && outcome_is_objective(&setup->outcomes[k]))
            condition_on_open_trials(scorer, k);
    }
    find_incumbents(scorer);
    encode_avoided(scorer);
    return scorer;
}

void scorer_free(Scorer *scorer) {
    if (!scorer)
        return;
    for (int k = 0; k < MAX_OUTCOMES; k++)
        surrogate_free(scorer->conditioned[k]);
    point_set_free(&scorer->anchors);
    point_set_free(&scorer->avoided);
    computed_free(scorer->formulas);
    free(scorer->avoided_x);
    free(scorer->spans);
    free(scorer);
}

/* One outcome's predictions at a chunk's points. The arrays are scratch. */
typedef struct {
    PfnOutput *outputs;      /* NULL if they are the kernels' alone */
    double *means, *spreads; /* a computed outcome's means are its merits, and it has no spreads */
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
    return (Marginal){.mean = marginals->means[row],
                      .spread = marginals->spreads ? marginals->spreads[row] : 0};
}

/* There is nothing to learn about an optimum that is known to be at a limit. */
static bool seeks_information(const Scorer *scorer) {
    return scorer->scoring.acquisition != ACQUISITION_EI && !scorer->met;
}

static double expected_gain(const Scorer *scorer, const Marginals *marginals, int row) {
    const Frontier *frontier = &scorer->frontier;
    double excess[MAX_OBJECTIVES][MAX_FRONT + 2];
    for (int j = 0; j < scorer->objective_count; j++) {
        int k = scorer->objectives[j];
        Marginal marginal = marginal_at(&marginals[k], row);
        /* Entropy search looks further afield than improvement does, and so must the kernels
         * that stand in for it. */
        if (seeks_information(scorer))
            marginal.spread *= 1.5;
        for (int i = scorer->objective_count == 1; i < frontier->level_count; i++)
            excess[j][i] = scorer->models[k]
                               ? merit_excess(scorer->models[k], &scorer->setup->outcomes[k],
                                              marginal, frontier->levels[j][i])
                               : fmax(marginal.mean - frontier->levels[j][i], 0);
        excess[j][frontier->level_count] = 0;
    }
    return frontier_gain(frontier, excess);
}

static double worth(const Scorer *scorer, const Marginals *marginals, int row) {
    const Marginals *lead = &marginals[scorer->objectives[0]];
    if (!scorer->frontier.box_count)
        return 1;
    if (!seeks_information(scorer) || !lead->outputs)
        return expected_gain(scorer, marginals, row);
    return gain_mean(lead->outputs[row].gains[acquisition_gain(scorer->scoring.acquisition)]);
}

/* A point that would probably fail or break a bound is recommended only if all would. */
static double recommendation(const Scorer *scorer, const Marginals *marginals, int row,
                             double chance) {
    int k = scorer->scoring.outcome;
    const Outcome *outcome = &scorer->setup->outcomes[k];
    Marginal marginal = marginal_at(&marginals[k], row);
    double merit =
        scorer->models[k] ? merit_expected(scorer->models[k], outcome, marginal) : marginal.mean;
    return chance >= SAFE_CHANCE ? merit : -1e15 * (2 - chance);
}

/* In units of PENDING_GAP, and at most 1. */
static double distance_to_pending(const Scorer *scorer, const double *point) {
    if (!scorer->avoided.count)
        return 1;
    const Encoding *encoding = snapshot_encoding(scorer->snapshot);
    double nearest = 1, *x = scratch(encoding->width, sizeof *x);
    encode(encoding, point, 1, x);
    for (int i = 0; i < scorer->avoided.count; i++) {
        double distance = 0;
        for (int d = 0; d < encoding->width; d++)
            distance += square((x[d] - scorer->avoided_x[i * encoding->width + d]) *
                               scorer->spans[d] / PENDING_GAP);
        nearest = fmin(nearest, distance);
    }
    return sqrt(nearest);
}

/* Negative for a point that should be taken only if there is no other. */
static double acquisition(const Scorer *scorer, const Marginals *marginals, int row, double chance,
                          const double *point) {
    if (scorer->scoring.local && !surrogate_covers(scorer->scoring.local, point))
        return -2;
    double room = distance_to_pending(scorer, point);
    if (room < 1)
        return room - 1;
    return (fmax(worth(scorer, marginals, row), 0) + 1e-200) * chance *
           fmin(1, hunch_weight(scorer->setup, point, scorer->trials) / scorer->best_favour);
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
    const double *computed; /* NULL, or [count][MAX_OUTCOMES] */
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
        if (pass->computed && outcome_is_computed(outcome)) {
            marginals[k].means = scratch(rows, sizeof(double));
            for (size_t r = 0; r < (size_t)rows; r++)
                marginals[k].means[r] =
                    computed_merit(scorer, k, pass->computed + (first + r) * MAX_OUTCOMES);
        }
        if (!scorer->models[k])
            continue;
        marginals[k] = predict(scorer->models[k], points, rows, pass->kernels_only);
        for (int r = 0; outcome_has_bounds(outcome) && r < rows; r++)
            chances[r] *= snapshot_chance_kept(scorer->snapshot, k, scorer->models[k],
                                               marginal_at(&marginals[k], r));
    }
    if (!scorer->scoring.recommend && seeks_information(scorer) && !pass->kernels_only) {
        double *shares = scratch(rows, sizeof *shares);
        snapshot_novelty(scorer->snapshot, scorer->lead, lead_model(scorer), points, rows, shares);
        for (int r = 0; r < rows; r++)
            chances[r] *= shares[r];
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
    double *computed = scorer->formulas
                           ? snapshot_compute(scorer->snapshot, scorer->formulas, points, count)
                           : NULL;
    ScoringPass pass = {.scorer = scorer,
                        .points = points,
                        .computed = computed,
                        .kernels_only = kernels_only,
                        .scores = scores};
    for_each_chunk(count, score_chunk, &pass);
    free(computed);
}

const PointSet *scorer_anchors(const Scorer *scorer) {
    return &scorer->anchors;
}

void scorer_lengths(const Scorer *scorer, double *lengths) {
    for (int p = 0; p < scorer->setup->space.count; p++)
        lengths[p] = lead_model(scorer) ? surrogate_length(lead_model(scorer), p) : 0.5;
}

int scorer_size(const Scorer *scorer) {
    return lead_model(scorer) ? max_int(surrogate_size(lead_model(scorer)), 1) : 1;
}

bool scorer_is_local(const Scorer *scorer) {
    return scorer->scoring.local;
}

bool scorer_goal_is_met(const Scorer *scorer) {
    return scorer->met;
}
