#include "core/search/scorer.h"

#include "core/domain/hunch.h"
#include "core/search/gain.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* The distance, on the unit axes, that a point keeps from pending ones while it can. */
static const double PENDING_GAP = 0.05, FINEST_AXIS = 0.01;
/* While failures are expected, a score falls steeply below this chance of working: the objective's
 * model knows nothing of a failing region, and expects gains there that would outweigh any gentler
 * cut. */
static const double SAFE_CHANCE = 0.75;
/* The model of failure is too sure just beyond the last success: at 75%, half of such steps fail.
 */
static const double CAUTIOUS_CHANCE = 0.995;
/* Of keeping the bounds: see weight_of_keeping(). */
static const double LONG_SHOT = 0.25, EVEN_CHANCE = 0.5;
/* What a point loses at an end of a range, and the share of the range over which that fades. */
static const double END_COST = 0.4, END_ZONE = 0.25;
/* In nats: what a model with ripples pays for the variances that it has fitted. */
static const double COST_OF_RIPPLES = 3;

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

/* Ripples in a front pass for noise, and then nothing looks between the results. So an objective is
 * taken for exact, with ripples, where that is likelier. */
static const Surrogate *choose_model(Scorer *scorer, int k) {
    const Surrogate *whole = snapshot_surrogate(scorer->snapshot, k);
    Scoring scoring = scorer->scoring;
    int objectives = setup_objectives(scorer->setup);
    if (!k && scoring.local)
        return scoring.local;
    if (!whole || scoring.recommend)
        return whole;
    if (scoring.local)
        scorer->refitted[k] = snapshot_fit_local_to(scorer->snapshot, k);
    else if (objectives > 1 && k < objectives)
        scorer->refitted[k] = snapshot_fit_exact(scorer->snapshot, k);
    const Surrogate *own = scorer->refitted[k];
    if (!own)
        return whole;
    bool likelier = surrogate_evidence(own) - COST_OF_RIPPLES > surrogate_evidence(whole);
    return scoring.local || likelier ? own : whole;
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
        scorer->models[k] = choose_model(scorer, k);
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
    for (int p = 0; p < scorer->setup->space.count; p++) {
        bool fine = scorer->scoring.fine && scorer->setup->space.params[p].kind != PARAM_CATEGORY;
        double axis = fine ? clamp(surrogate_length(scorer->scoring.local, p), FINEST_AXIS, 1) : 1;
        for (int d = encoding->first[p]; d < encoding->first[p + 1]; d++)
            scorer->spans[d] = encoding_span(encoding, p) / axis;
    }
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
    point_set_add_all(&scorer->avoided, scoring.pending);
    scorer->trials = snapshot_attempts(snapshot)->count + scorer->avoided.count;
    for (int k = 0; !scoring.recommend && k < setup->outcome_count; k++) {
        if (scorer->models[k])
            point_set_add_all(&scorer->avoided, snapshot_awaited(snapshot, k));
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
    for (int k = 0; k < MAX_OUTCOMES; k++) {
        surrogate_free(scorer->conditioned[k]);
        surrogate_free(scorer->refitted[k]);
    }
    frontier_free(&scorer->frontier);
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

static double worth(const Scorer *scorer, const Marginals *marginals, int row) {
    const Marginals *lead = &marginals[scorer->objectives[0]];
    if (!scorer->frontier.size)
        return 1;
    if (seeks_information(scorer) && lead->outputs)
        return gain_mean(lead->outputs[row].gains[acquisition_gain(scorer->scoring.acquisition)]) *
               share_of_signal(scorer->models[scorer->objectives[0]], &lead->outputs[row].f);
    Marginal objectives[MAX_OBJECTIVES];
    for (int j = 0; j < scorer->objective_count; j++) {
        objectives[j] = marginal_at(&marginals[scorer->objectives[j]], row);
        /* Entropy search looks further afield than improvement does, and so must the kernels
         * that stand in for it. */
        if (seeks_information(scorer) || scorer->scoring.bold)
            objectives[j].spread *= BOLDNESS;
    }
    return expected_gain(scorer, objectives);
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

void scorer_avoid(Scorer *scorer, const double *point) {
    const Encoding *encoding = snapshot_encoding(scorer->snapshot);
    size_t count = scorer->avoided.count, width = encoding->width;
    if (point_set_add(&scorer->avoided, point) < (int)count)
        return;
    scorer->avoided_x = reallocate(scorer->avoided_x, count + 1, width * sizeof(double));
    encode(encoding, point, 1, scorer->avoided_x + count * width);
}

double scorer_room(const Scorer *scorer, const double *point, int first) {
    if (first == scorer->avoided.count)
        return 1;
    const Encoding *encoding = snapshot_encoding(scorer->snapshot);
    ScratchMark mark = scratch_mark();
    double nearest = square(PENDING_GAP), *x = scratch(encoding->width, sizeof *x);
    encode(encoding, point, 1, x);
    for (size_t i = first; i < (size_t)scorer->avoided.count; i++) {
        const double *other = scorer->avoided_x + i * encoding->width;
        double distance = 0;
        for (int d = 0; d < encoding->width && distance < nearest; d++)
            distance += square((x[d] - other[d]) * scorer->spans[d]);
        nearest = distance < nearest ? distance : nearest;
    }
    scratch_release(mark);
    return sqrt(nearest / square(PENDING_GAP));
}

/* By the hunches. Negative outside a local model's region. */
static double favour_of(const Scorer *scorer, const double *point) {
    for (int k = 0; scorer->scoring.local && k < scorer->setup->outcome_count; k++)
        if (scorer->models[k] && !surrogate_covers(scorer->models[k], point))
            return -2;
    return scorer->scoring.impartial
               ? 1
               : fmin(1, hunch_weight(scorer->setup, point, scorer->trials) / scorer->best_favour);
}

static double nearness_to_end(double distance) {
    return distance < END_ZONE ? square(1 - distance / END_ZONE) : 0;
}

/* A model is least sure at the ends of a range, so exploring is drawn there, though half of such a
 * trial's neighbourhood lies outside. An end that the best result is near costs nothing. */
static double weight_of_ends(const Scorer *scorer, const double *point) {
    const Space *space = &scorer->setup->space;
    const double *best = point_set_at(&scorer->anchors, 0);
    double weight = 1;
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (param->kind != PARAM_RANGE || isnan(point[i] + best[i]))
            continue;
        double own = param_to_unit(param, point[i]), theirs = param_to_unit(param, best[i]);
        double excess = own < 0.5 ? nearness_to_end(own) - nearness_to_end(theirs)
                                  : nearness_to_end(1 - own) - nearness_to_end(1 - theirs);
        weight *= excess > 0 ? 1 - END_COST * excess : 1;
    }
    return weight;
}

/* Negative for a point that should be taken only if there is no other. */
static double acquisition(const Scorer *scorer, const Marginals *marginals, int row, double chance,
                          const double *point) {
    double favour = favour_of(scorer, point);
    if (favour < 0)
        return favour;
    if (scorer->scoring.inward && scorer->anchors.count)
        favour *= weight_of_ends(scorer, point);
    const EpochCosts *costs = scorer->scoring.costs;
    if (costs)
        favour *= costs_usual_seconds(costs) / costs_epoch_seconds(costs, NULL, point);
    double room = scorer_room(scorer, point, 0);
    return room < 1 ? room - 1
                    : (fmax(worth(scorer, marginals, row), 0) + 1e-200) * chance * favour;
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

/* The chance of keeping the bounds, as it weighs on a score. The models are independent, so they
 * credit a long shot with the whole gain that breaking a bound would buy. It is marked down, but
 * mildly when exploring, as that is how another region in spec is found. */
static double weight_of_keeping(const Scorer *scorer, double chance) {
    if (scorer->scoring.recommend || !scorer->frontier.size)
        return chance;
    double odds = fmin(1, chance / (scorer->scoring.cautious ? EVEN_CHANCE : LONG_SHOT));
    return chance * (scorer->scoring.cautious ? odds * odds * odds : odds);
}

void scorer_weights(const Scorer *scorer, const double *points, int count, double *weights) {
    ScratchMark mark = scratch_mark();
    const double *chances = chances_of_working(scorer, points, count);
    for (size_t i = 0; i < (size_t)count; i++) {
        double favour = favour_of(scorer, points + i * scorer->setup->space.count);
        weights[i] = favour < 0 ? favour : favour * chances[i];
    }
    scratch_release(mark);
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
    double *chances = chances_of_working(scorer, points, rows), *kept = scratch(rows, sizeof *kept);
    for (int r = 0; r < rows; r++)
        kept[r] = 1;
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
        marginals[k] = predict(scorer->models[k], points, rows,
                               pass->kernels_only || scorer->objective_count > 1);
        for (int r = 0; outcome_has_bounds(outcome) && r < rows; r++)
            kept[r] *= snapshot_chance_kept(scorer->snapshot, k, scorer->models[k],
                                            marginal_at(&marginals[k], r));
    }
    for (int r = 0; r < rows; r++)
        chances[r] *= weight_of_keeping(scorer, kept[r]);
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

bool scorer_is_front(const Scorer *scorer) {
    return scorer->objective_count > 1;
}

bool scorer_is_bounded(const Scorer *scorer) {
    bool bounded = false;
    for (int k = 0; k < scorer->setup->outcome_count; k++)
        bounded |= scorer->models[k] && outcome_has_bounds(&scorer->setup->outcomes[k]);
    return bounded;
}

bool scorer_goal_is_met(const Scorer *scorer) {
    return scorer->met;
}
